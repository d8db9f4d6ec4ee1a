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
}

impl Config {
    /// `None` outside `retake run`.
    pub fn from_environment() -> Option<Self> {
        serde_json::from_str(&std::env::var(CONFIG_VARIABLE).ok()?).ok()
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
