//! What a capture says about itself. Stored as JSON, so new fields need a default.

use crate::BlobId;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Api {
    #[serde(rename = "opengl")]
    OpenGl,
    #[serde(rename = "opengl-es")]
    OpenGlEs,
    #[serde(rename = "vulkan")]
    Vulkan,
}

impl fmt::Display for Api {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::OpenGl => "OpenGL",
            Self::OpenGlEs => "OpenGL ES",
            Self::Vulkan => "Vulkan",
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Driver {
    pub vendor: String,
    pub device: String,
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub api: Api,
    pub driver: Driver,
    /// The file name of the executable.
    pub program: String,
    pub retake_version: String,
    /// Seconds since 1970.
    pub captured_at: u64,
    /// What ended each frame: `present`, `flush`, `submit` or `exit`.
    pub boundary: String,
    pub notes: Vec<Note>,
    /// Set when the program ended before the last frame did.
    #[serde(default)]
    pub incomplete: Option<Incomplete>,
}

impl Description {
    /// The attachment with the name that the program was started by, where that is not `program`. Drivers choose their
    /// settings for a game by it. Under Wine it is the name of the Windows program.
    pub const INVOKED_AS: &str = "invoked-as";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incomplete {
    pub reason: String,
    /// The command that had been called and had not returned.
    pub call_in_flight: Option<String>,
}

impl fmt::Display for Incomplete {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.call_in_flight {
            Some(call) => write!(formatter, "{}, inside {call}", self.reason),
            None => write!(formatter, "{}, with no call in flight", self.reason),
        }
    }
}

/// Something that could not be captured, replayed or measured exactly, by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    /// The command, extension, format or object concerned.
    pub subject: String,
    pub detail: String,
}

impl Note {
    pub fn new(kind: NoteKind, subject: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { kind, subject: subject.into(), detail: detail.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoteKind {
    /// The frame uses it and the replay cannot reproduce it: pictures and times may be wrong.
    Unsupported,
    /// Reproduced by a stand-in or a heuristic.
    Approximate,
    /// The driver has it, and the program was told that it has not.
    Hidden,
    /// A choice that Retake made, such as what ends a frame.
    Remark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Counted from the program's first frame.
    pub number: u64,
    /// How many frame calls there are up to the end of this frame.
    pub calls_end: usize,
    /// What was presented, if anything was.
    pub picture: Option<StoredPicture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredPicture {
    pub width: u32,
    pub height: u32,
    pub rgb: BlobId,
}
