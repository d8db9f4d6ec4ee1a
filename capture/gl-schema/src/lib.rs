//! Every OpenGL command as a row of data, and the one interpreter of those rows.
//!
//! [`raise`] turns a C call into values and [`lower`] turns values into a C call, both by the rules in [`size`].

pub mod abi;
mod class;
mod command;
pub mod lower;
mod make;
pub mod pixels;
pub mod raise;
pub mod size;

#[cfg(feature = "file")]
mod catalog;
#[cfg(feature = "file")]
mod work;

pub use class::{Class, Part};
/// Another name for [`PointerBase`].
pub use command::PointerBase as Source;
pub use command::{Args, Command, Kind, Param, PointerBase, Role, Trait};
pub use make::{IntoValue, make};
pub use retake_format::{Call, Value};
pub use tables::{COMMAND_COUNT, COMMANDS, id};

#[cfg(feature = "file")]
pub use {catalog::CATALOG, work::Stream, work::Work, work::outline};

mod tables {
    use crate::size::Size;
    use crate::{Class, Command, Kind::*, Param, Part, PointerBase::*, Role, Trait};
    use retake_format::Scalar::*;
    include!(concat!(env!("OUT_DIR"), "/commands.rs"));
}

/// Every enumerant, under its name in the specification.
#[allow(non_upper_case_globals)]
pub mod constants {
    include!(concat!(env!("OUT_DIR"), "/constants.rs"));
}

/// Extensions that programs are not told about, and why.
pub const HIDDEN_EXTENSIONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/hidden.rs"));

/// A line for each command: generated, ruled or unsupported.
pub const COVERAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/coverage.tsv"));

include!(concat!(env!("OUT_DIR"), "/window_system.rs"));
