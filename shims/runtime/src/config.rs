use crate::keys::Chord;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The environment variable that holds the [`Config`], as JSON.
pub const CONFIG_VARIABLE: &str = "RETAKE_CONFIG";

/// What the launcher asks of every process under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Config {
    /// A private folder, with the launcher's socket and each shim's page.
    pub folder: PathBuf,
    /// Capture this frame without waiting for a request.
    pub frame: Option<u64>,
    /// How many consecutive frames a capture holds.
    pub frames: u32,
    pub boundary: Boundary,
    /// The only layer that may record; by default, the one that the program itself calls.
    pub layer: Option<Layer>,
    /// Measure every frame and send the measurements, rather than capture.
    pub monitor: bool,
    /// For Wayland. On X11 the launcher listens.
    pub hotkey: Option<Chord>,
    /// What switches the shims on. It is put back wherever a process drops it.
    pub entries: Vec<ListEntry>,
    /// The OpenGL shim exports no command, so calls that are linked directly pass it by.
    pub lookup_only: bool,
}

/// A path at the head of an environment variable that is a list with colons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListEntry {
    pub variable: String,
    /// One path, or several with colons.
    pub first: String,
    /// What the variable means when it is unset or empty.
    pub default: String,
}

impl Config {
    /// `None` outside `retake run`.
    pub fn from_environment() -> Option<Self> {
        // A program may have cleared its environment since it started.
        let at_start = || {
            let all = std::fs::read("/proc/self/environ").ok()?;
            let mut variables = all.split(|byte| *byte == 0).filter_map(|entry| str::from_utf8(entry).ok());
            variables.find_map(|entry| Some(entry.strip_prefix(CONFIG_VARIABLE)?.strip_prefix('=')?.to_owned()))
        };
        serde_json::from_str(&std::env::var(CONFIG_VARIABLE).ok().or_else(at_start)?).ok()
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.join("shims.socket")
    }
}

/// What ends a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Boundary {
    #[default]
    Auto,
    Present,
    Flush,
    Submit,
    Exit,
}

impl Boundary {
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Present => "present",
            Self::Flush => "flush",
            Self::Submit => "submit",
            Self::Exit => "exit",
        }
    }
}

/// Which shim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    Gl,
    Vulkan,
}
