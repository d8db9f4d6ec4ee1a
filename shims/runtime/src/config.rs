use crate::keys::Chord;
use crate::names;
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
    /// The names of the only programs that may attach; by default, all but the platform's [helpers](names::is_helper).
    #[serde(default)]
    pub processes: Vec<String>,
    /// The layer's usual manifest. A process that cannot see it is in a container that has taken it over.
    #[serde(default)]
    pub manifest: PathBuf,
    /// The launcher's own process id.
    #[serde(default)]
    pub launcher: u32,
    /// Measure every frame, keep the last few seconds, and capture the frame after a slow one.
    #[serde(default)]
    pub on_hitch: Option<crate::OnHitch>,
    /// Store where each captured draw was called from.
    #[serde(default)]
    pub draw_stacks: bool,
    /// The window that ends frames, from 1 in the order of their first presents; by default, the largest.
    #[serde(default)]
    pub window: Option<u32>,
    /// The Vulkan device that is recorded, from 1 in the order in which they were made; by default, that window's.
    #[serde(default)]
    pub vulkan_device: Option<u32>,
}

/// What must stand at the head of an environment variable, which is usually a list of paths with colons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListEntry {
    pub variable: String,
    /// One path, or several with colons.
    pub first: String,
    /// What the variable means when it is unset or empty.
    pub default: String,
    #[serde(default)]
    pub placement: Placement,
}

/// When an entry is added to its variable, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Placement {
    #[default]
    Always,
    /// The variable replaces a usual search, so it must not be set for Retake's sake.
    IfSet,
    /// Only where [`Config::manifest`] is masked.
    IfMasked,
    /// The variable holds one value, and the user's own is kept.
    UnlessSet,
    /// The variable lists options with commas. One that has the entry's first option is left as it is.
    Options,
}

impl ListEntry {
    pub fn separator(&self) -> &'static str {
        if self.placement == Placement::Options { "," } else { ":" }
    }

    /// Whether a variable with this value must be given the entry. Does not allocate.
    pub fn is_missing_from(&self, value: Option<&[u8]>) -> bool {
        let lacks = |part: &str| !value.unwrap_or_default().windows(part.len()).any(|found| found == part.as_bytes());
        match self.placement {
            Placement::Always | Placement::IfMasked => lacks(&self.first),
            Placement::IfSet => value.is_some() && lacks(&self.first),
            Placement::UnlessSet => value.is_none(),
            Placement::Options => self.first.split(',').next().is_some_and(lacks),
        }
    }
}

impl Config {
    /// Whether the shims are to attach to a program of this [name](names).
    pub fn wants(&self, name: &str) -> bool {
        match &self.processes[..] {
            [] => !names::is_helper(name),
            chosen => chosen.iter().any(|given| names::is_same(given, name)),
        }
    }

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

    /// While this file exists, each process that starts to render is asked for a capture. It looks for itself, since a
    /// short program could end before the launcher has heard of it.
    pub fn standing_request(&self) -> PathBuf {
        self.folder.join("request")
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
