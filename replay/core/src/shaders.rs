//! What a driver's compiler says of a capture's shaders. Getting it needs no GPU that runs anything.

pub use crate::listing::Stage;

use retake_format::{Driver, Note};
use serde::{Deserialize, Serialize};

/// The activity, from when the device has been opened.
pub const COMPILING: &str = "compiling shaders";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compilation {
    pub driver: Driver,
    pub programs: Vec<Program>,
    /// Why statistics are missing.
    pub notes: Vec<Note>,
}

/// Shaders that draws use together: a pipeline, a linked program, or a set of separate shaders.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// Positions in the outline.
    pub events: Vec<usize>,
    /// Each with the [`identity`](crate::identity) of its source or code.
    pub shaders: Vec<(Stage, u64)>,
    pub executables: Vec<Executable>,
}

/// One piece of machine code. A driver may merge stages into one, or make several of one stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Executable {
    pub name: String,
    pub stages: Vec<Stage>,
    pub subgroup_size: Option<u32>,
    /// Under the driver's names, and in its order.
    pub statistics: Vec<(String, Figure)>,
    pub disassembly: Option<Disassembly>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Disassembly {
    /// The driver's name for it, such as "Assembly".
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Figure {
    Flag(bool),
    Unsigned(u64),
    Signed(i64),
    Real(f64),
}

impl std::fmt::Display for Figure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(out),
            Self::Unsigned(number) => number.fmt(out),
            Self::Signed(number) => number.fmt(out),
            Self::Real(number) => number.fmt(out),
        }
    }
}
