//! Drops from a capture the contents of buffers and images that its frames do not read.
//!
//! What counts is whether bytes are read, not whether the picture shows them: hidden geometry and the arguments of
//! indirect draws take time too. The calls say what a frame can read, but for shaders that follow device addresses or
//! pick from large arrays of descriptors. For those, a [replay](watch_reads) says.

mod picks;
mod ranges;
mod reach;
mod reads;
mod rewrite;

pub use reads::watch_reads;

use crate::checked_script::CheckedScript;
use crate::features::FeatureSet;
use picks::Picks;
use reach::Reach;
use retake_format::{Capture, Writer};
use retake_replay::Error;
use retake_vulkan_schema::spirv::Requirements;
use retake_vulkan_schema::view::{VkDeviceCreateInfo, retakeDevice};
use retake_vulkan_schema::{Script, View, field};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A buffer's id, and some of its bytes.
type BufferRange = (u64, Range<u64>);

/// What the shaders were seen to read.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reads {
    addressed: Vec<BufferRange>,
    /// Of arrays of descriptors, in rising order. `None` if a shader picks in a way that cannot be watched.
    elements: Option<Vec<u32>>,
}

/// What is to stay of a capture. It needs no device.
pub struct Trim<'a> {
    capture: &'a Capture,
    script: Script,
    reach: Reach,
    needs_reads: bool,
}

impl<'a> Trim<'a> {
    /// Fails, with the reason, if the frames read in a way that cannot be followed.
    pub fn new(capture: &'a Capture) -> Result<Self, Error> {
        let script = Script::read(capture)?;
        let checked = CheckedScript::new(&script, Some(capture))?;
        let mut reach = Reach::of(&checked, &Picks::All)?;
        let mut needs_reads = checked.shaders.iter().any(Requirements::uses_addresses);
        // Marks are written through an address.
        if has_addresses(&script) {
            let least = Reach::of(&checked, &Picks::Only(Vec::new()))?;
            needs_reads |= rewrite::spare_bytes(&script, &least) > rewrite::spare_bytes(&script, &reach);
            reach = least;
        }
        Ok(Self { capture, reach, script, needs_reads })
    }

    /// Whether too little is kept until [`Self::keep`] has been given what [`watch_reads`] finds.
    pub fn needs_reads(&self) -> bool {
        self.needs_reads
    }

    pub fn keep(&mut self, reads: Reads) -> Result<(), Error> {
        let checked = CheckedScript::new(&self.script, Some(self.capture))?;
        self.reach = Reach::of(&checked, &reads.elements.map_or(Picks::All, Picks::Only))?;
        self.reach.extend(reads.addressed);
        Ok(())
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

fn has_addresses(script: &Script) -> bool {
    let (device, creation) =
        (script.setup().iter().find_map(retakeDevice::of), script.setup().iter().find_map(VkDeviceCreateInfo::of));
    let features =
        device.zip(creation).map(|(device, creation)| FeatureSet::of_creation(creation, device.apiVersion()));
    features.is_some_and(|features| features.has(field::bufferDeviceAddress))
}
