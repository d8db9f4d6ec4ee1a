//! Compiles `gl.xml` into the tables of `retake-gl-schema`.
//!
//! Each command is generated from the registry alone, covered by rows of [`overrides`], or listed there as
//! unsupported. Anything else fails the build, as does a row that matches nothing.
#![forbid(unsafe_code)]

mod classify;
mod emit;
mod overrides;
mod registry;
mod window_system;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the registry does not parse: {0}")]
    Xml(#[from] roxmltree::Error),
    #[error("these need a rule: {}", .0.join(", "))]
    Unruled(Vec<String>),
    #[error("these rows match nothing: {}", .0.join(", "))]
    Unmatched(Vec<&'static str>),
}

/// The generated files, by name.
pub fn generate() -> Result<Vec<(&'static str, String)>, Error> {
    let registry = registry::parse(&[include_str!("../registry/gl.xml"), include_str!("../registry/retake.xml")])?;
    let commands = classify::all(&registry)?;
    Ok(vec![
        ("commands.rs", emit::commands(&commands)),
        ("constants.rs", emit::constants(&registry)),
        ("enumerants.rs", emit::enumerants(&registry)),
        ("hidden.rs", emit::hidden_extensions(&registry)),
        ("window_system.rs", window_system::generate()?),
        ("coverage.tsv", emit::coverage(&commands)),
    ])
}
