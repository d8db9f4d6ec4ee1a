//! What the launcher's threads send to it.

use crate::event::{Captured, FailedCapture};
use crate::receive::Written;
use retake_runtime::wire::{Client, Message};
use std::path::PathBuf;
use std::time::Instant;

pub enum Input {
    /// A shim's greeting, and the message that followed it with its payload.
    Status(Client, Option<(Message, Vec<u8>)>),
    CaptureBegan(Recording),
    /// With no outcome, the capture of this number was dropped on purpose.
    CaptureEnded(u64, Option<Result<Written, FailedCapture>>),
    /// The hotkey was pressed in a window of the shim with this page.
    Hotkey(PathBuf),
}

pub type Outcome = Result<Captured, FailedCapture>;

/// A capture that has begun, and whose file is not yet complete.
#[derive(Clone)]
pub struct Recording {
    pub number: u64,
    pub client: Client,
    pub first_frame: u64,
    pub began: Instant,
    pub compression: std::sync::Arc<crate::compression::Compression>,
}
