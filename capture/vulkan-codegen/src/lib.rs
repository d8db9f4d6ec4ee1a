//! Compiles vk.xml and the rows of `overrides.rs` into the tables of `retake-vulkan-schema`.
//!
//! A command or pointer that neither the registry nor a row explains is a panic here, and so fails the build.
#![forbid(unsafe_code)]

mod commands;
mod constants;
mod extensions;
mod overrides;
mod registry;
mod structures;
mod view_rows;
mod views;

pub struct Generated {
    /// Rust source.
    pub tables: String,
    /// What becomes of each extension, command and chained structure: a line each, with tabs between the columns.
    pub coverage: String,
}

pub fn generate() -> Generated {
    let registry = registry::Registry::load();
    let extensions = extensions::Extensions::new(&registry);
    let mut generated = Generated { tables: String::new(), coverage: String::new() };
    extensions.emit(&mut generated);
    let commands = commands::Commands::new(&registry, &extensions);
    let structures = structures::Structures::new(&registry, &extensions, commands.parameter_types());
    commands.emit(&structures, &mut generated);
    structures.emit(&mut generated);
    constants::emit(&registry, &extensions, &mut generated);
    views::emit(&registry, commands.described().chain(structures.names()), &mut generated);
    generated
}

impl Generated {
    fn line(&mut self, source: impl AsRef<str>) {
        self.tables += source.as_ref();
        self.tables.push('\n');
    }

    fn table(&mut self, name: &str, row_type: &str, rows: impl IntoIterator<Item = String>) {
        let rows: Vec<_> = rows.into_iter().collect();
        self.line(format!("pub static {name}: [{row_type}; {}] = [\n{}\n];", rows.len(), rows.join(",\n")));
    }

    /// A module with each name as a constant that holds its position.
    fn ids<'a>(&mut self, module: &str, names: impl IntoIterator<Item = &'a str>) {
        self.line(format!("#[allow(non_upper_case_globals)]\npub mod {module} {{"));
        names.into_iter().enumerate().for_each(|(id, name)| self.line(format!("pub const {name}: u32 = {id};")));
        self.line("}");
    }

    fn cover(&mut self, name: &str, fate: &str, reason: &str) {
        self.coverage += format!("{name}\t{fate}\t{reason}").trim_end();
        self.coverage.push('\n');
    }
}
