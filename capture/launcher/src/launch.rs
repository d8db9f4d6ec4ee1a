//! What to launch, and how.

use crate::destination::Destination;
use crate::executable::{self, Obstacle};
use crate::hotkey::Hotkey;
use retake_runtime::Config;
use std::ffi::OsString;
use std::time::Duration;

const DEFAULT_LINGER: Duration = Duration::from_secs(20);

#[non_exhaustive]
pub struct Launch {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// What the shims are to do. The launcher fills in `folder`, `entries`, `manifest`, `launcher` and `hotkey`.
    pub config: Config,
    /// Without one, nothing is captured.
    pub destination: Option<Destination>,
    pub hotkey: Option<Hotkey>,
    /// Keeps standard output for the caller's own use.
    pub stdout_to_stderr: bool,
    /// Set for the program only.
    pub environment: Vec<(OsString, OsString)>,
    /// How long the processes that the program leaves behind may take to start rendering.
    pub linger: Duration,
    /// Have DXVK and vkd3d-proton pass the game's markers on. That costs them CPU time, so a monitor never does.
    pub markers: bool,
    /// Sample the program's stacks while its frames are measured, where the system allows that.
    pub sampling: bool,
}

impl Launch {
    pub fn new(command: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self {
            command: command.into_iter().map(Into::into).collect(),
            config: Config { frames: 1, ..Config::default() },
            destination: None,
            hotkey: None,
            stdout_to_stderr: false,
            environment: Vec::new(),
            linger: DEFAULT_LINGER,
            markers: true,
            sampling: true,
        }
    }

    /// Why the shims will not load into the program itself. They may still load into what it starts.
    pub fn obstacle(&self) -> Option<Obstacle> {
        executable::obstacle(self.command.first()?.as_ref())
    }
}
