//! Ray tracing: structures that were built before the frame, and the builds and traces in it.
//!
//! The program's data names structures by their addresses, and shader groups by their handles. Where the replay has
//! other ones, a dispatch just before the build or the trace copies that data with the replay's in their place. It
//! runs on the device because shaders may write the data, and it is left out of every time.

mod contents;
mod describe;
mod fit;
mod instances;
mod own;
mod tables;
#[cfg(test)]
mod tests;

pub use contents::Restoration;
pub use describe::{settings, work};
pub use fit::{fit, make_room};

use crate::objects::Objects;
use crate::plan::Step;
use ash::vk::{self, PipelineBindPoint};
use retake_format::{Call, Note, NoteKind, Value};
use retake_replay::Error;
use retake_vulkan_schema::rays::{is_trace, writes_structures};
use retake_vulkan_schema::view::{VkAccelerationStructureDeviceAddressInfoKHR, vkCmdBindShadersEXT};
use retake_vulkan_schema::{Fields, Kind, Resolver, View, cmd, field, make};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// What the replay has in place of the program's.
#[derive(Default)]
pub struct Rays {
    /// The addresses of structures.
    references: BTreeMap<u64, u64>,
    /// For each scratch address that does not suit this device, one of the replay's own.
    scratch: HashMap<u64, u64>,
    /// Some top level does not lie where it did in its buffer.
    has_displaced_top: bool,
}

impl Rays {
    /// The replay's address for the structure that the program had at this one.
    pub fn structure_at(&self, address: u64) -> Option<u64> {
        self.references.get(&address).copied()
    }
}

/// Learns where the structures now lie. Call once they are made.
pub fn find_structures(objects: &mut Objects) -> Result<(), Error> {
    let (source, device) = (objects.source, objects.device);
    for call in
        source.script.setup().iter().filter(|call| VkAccelerationStructureDeviceAddressInfoKHR::of(*call).is_some())
    {
        let from = call.result.as_u64().ok_or_else(|| Error::Invalid("a structure's address is missing".into()))?;
        // SAFETY: the call was checked, and the structure's buffer is bound.
        let to = unsafe {
            objects.prepare(call)?.call(device.function(call.command)?, vk::Handle::as_raw(device.api.handle()))
        };
        objects.rays.references.insert(from, to);
    }
    if objects.rays.has_displaced_top && source.shaders.iter().any(|shader| shader.converts_to_structures) {
        return Err(device.lacks("room for a top-level acceleration structure at the address by which shaders find it"));
    }
    let has_moved = objects.rays.references.iter().any(|(from, to)| from != to);
    if has_moved
        && source.script.calls.iter().any(|call| call.command == cmd::vkCmdCopyMemoryToAccelerationStructureKHR)
    {
        let detail = "structures lie at other addresses in this replay, so a top level that the frame itself \
                      deserialises may miss its bottom levels";
        objects.notes.insert(Note::new(NoteKind::Approximate, "vkCmdCopyMemoryToAccelerationStructureKHR", detail));
    }
    Ok(())
}

/// Follows the commands of a batch, and adds what its builds and traces need.
#[derive(Default)]
pub struct Translator {
    pipeline: Option<u64>,
    /// What a dispatch of the replay's own would disturb: the compute shader, and conditional rendering.
    compute: Option<Call>,
    condition: Option<Call>,
}

impl Translator {
    /// The steps that stand for one. Those that it adds are marked as preparing its event.
    pub fn steps<'a>(&mut self, objects: &mut Objects, mut step: Step<'a>) -> Result<Vec<Rc<Step<'a>>>, Error> {
        let (command, mut steps) = (step.call.command, Vec::new());
        if is_trace(command) || writes_structures(command) {
            let mut call = with_moved_addresses(objects, &step.call);
            let dispatches = match self.pipeline.filter(|_| is_trace(command)) {
                Some(pipeline) => tables::translate(objects, pipeline, &step, &mut call)?,
                None => instances::translate(objects, &step, &mut call)?,
            };
            step.prepared = objects.prepare_unmoved(&call)?;
            for call in self.around(dispatches) {
                steps.push(Rc::new(Step { prepares: step.event, ..Step::new(objects, call, step.position, None)? }));
            }
        }
        self.follow(&step);
        steps.push(Rc::new(step));
        Ok(steps)
    }

    fn around(&self, dispatches: Vec<Call>) -> Vec<Call> {
        if dispatches.is_empty() {
            return dispatches;
        }
        let pause = self.condition.iter().map(|_| make!(vkCmdEndConditionalRenderingEXT()));
        let restored = self.compute.iter().chain(&self.condition).cloned();
        pause.chain([own::barrier()]).chain(dispatches).chain([own::barrier()]).chain(restored).collect()
    }

    fn follow(&mut self, step: &Step) {
        self.pipeline = step.binds(PipelineBindPoint::RAY_TRACING_KHR).or(self.pipeline);
        if step.binds(PipelineBindPoint::COMPUTE).is_some() {
            self.compute = Some(step.call.clone());
        } else if let Some(bind) = vkCmdBindShadersEXT::of(&*step.call)
            && let Some(position) = bind.pStages().position(|stage| stage == vk::ShaderStageFlags::COMPUTE)
        {
            let shader = bind.pShaders().get(position).map_or(0, |shader| shader.0);
            self.compute =
                Some(make!(vkCmdBindShadersEXT(pStages: [vk::ShaderStageFlags::COMPUTE], pShaders: [shader])));
        } else if step.call.command == cmd::vkCmdBeginConditionalRenderingEXT {
            self.condition = Some(step.call.clone());
        } else if step.call.command == cmd::vkCmdEndConditionalRenderingEXT {
            self.condition = None;
        }
    }
}

/// From here on its addresses are the replay's, so the replay's own can stand among them.
fn with_moved_addresses(objects: &Objects, call: &Call) -> Call {
    let mut call = call.clone();
    call.visit_mut(&mut |field, value| {
        if let (Kind::Address, Value::Uint(address @ 1..)) = (field.kind, value) {
            let own = objects.rays.scratch.get(address).filter(|_| field.name == field::scratchData);
            *address = own.copied().unwrap_or_else(|| objects.address(*address));
        }
    });
    call
}
