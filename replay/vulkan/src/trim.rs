//! Drops from a capture the contents of buffers that its frames do not read.
//!
//! What counts is whether bytes are read, not whether the picture shows them: hidden geometry and the arguments of
//! indirect draws take time too. The calls say what a frame can read, but for shaders that follow device addresses.
//! For those, a [replay](addressed_reads) says.

mod ranges;
mod reach;
mod reads;
mod rewrite;

pub use reads::addressed_reads;

use crate::checked_script::CheckedScript;
use reach::Reach;
use retake_format::{Capture, Writer};
use retake_replay::Error;
use retake_vulkan_schema::Script;
use retake_vulkan_schema::spirv::Requirements;
use std::ops::Range;

/// A buffer's id, and some of its bytes.
pub type BufferRange = (u64, Range<u64>);

/// What is to stay of a capture. It needs no device.
pub struct Trim<'a> {
    capture: &'a Capture,
    script: Script,
    reach: Reach,
    follows_addresses: bool,
}

impl<'a> Trim<'a> {
    /// Fails, with the reason, if the frames read in a way that cannot be followed.
    pub fn new(capture: &'a Capture) -> Result<Self, Error> {
        let script = Script::read(capture)?;
        let follows_addresses =
            CheckedScript::new(&script, Some(capture))?.shaders.iter().any(Requirements::uses_addresses);
        Ok(Self { capture, reach: Reach::of(&script)?, script, follows_addresses })
    }

    /// Whether [`Self::keep`] must be given the [`addressed_reads`].
    pub fn follows_addresses(&self) -> bool {
        self.follows_addresses
    }

    pub fn keep(&mut self, reads: Vec<BufferRange>) {
        self.reach.extend(reads);
    }

    /// How many bytes would be dropped, before compression.
    pub fn spare_bytes(&self) -> u64 {
        rewrite::spare_bytes(&self.script, &self.reach)
    }

    /// Writes everything else. `go_on` is told each call's position and their number, and may fail.
    pub fn write(
        &self,
        writer: &mut Writer,
        go_on: &mut dyn FnMut(usize, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        rewrite::write(self.capture, &self.script, &self.reach, writer, go_on)
    }
}
