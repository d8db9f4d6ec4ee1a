//! What a submit leaves behind: image layouts and owners, timeline values, and perhaps the end of a frame.

use crate::commands::CommandBuffer;
use crate::effects::Effect;
use crate::raw_device::RawDevice;
use crate::tracking::Objects;
use ash::vk::{self, Handle};
use retake_format::Call;
use retake_vulkan_schema::View;
use retake_vulkan_schema::layouts::{awaited_events, transitions, waits_for_host};
use retake_vulkan_schema::submits::batches;
use retake_vulkan_schema::view::{QueueSubmit, SubmitInfo, VkFrameBoundaryEXT, vkCmdExecuteCommands};

/// The `VkFrameBoundaryEXT` with which a submit ends a frame, if it has one.
pub fn marked_boundary(submit: &Call) -> Option<VkFrameBoundaryEXT<'_>> {
    let marks = batches(submit).filter_map(|batch| SubmitInfo::of(batch.info)?.chained::<VkFrameBoundaryEXT>());
    marks.filter(|mark| mark.flags().contains(vk::FrameBoundaryFlagsEXT::FRAME_END)).last()
}

/// Tracks the effects of a submit to a queue of `family`, and returns whether it draws or dispatches.
pub fn track(objects: &mut Objects, device: &RawDevice, family: Option<u32>, submit: &Call) -> bool {
    let mut has_work = false;
    objects.structures.queue = QueueSubmit::of(submit).map_or(0, |submit| submit.queue().0);
    for batch in batches(submit) {
        batch.waits.iter().for_each(|&(semaphore, value)| objects.queues.await_value(semaphore, value));
        batch.command_buffers.iter().for_each(|buffer| has_work |= execute(objects, device, family, *buffer));
        batch.signals.iter().for_each(|&(semaphore, value)| objects.queues.signal(semaphore, value));
    }
    has_work
}

fn execute(objects: &mut Objects, device: &RawDevice, family: Option<u32>, buffer: u64) -> bool {
    // SAFETY: a buffer that is being submitted is not recording.
    let log = unsafe { CommandBuffer::of(buffer).log() };
    let (mut has_work, mut found) = (log.has_work, Vec::new());
    for effect in &log.effects {
        let call = match effect {
            Effect::Transition(transition) => {
                objects.resources.apply(transition, family);
                continue;
            }
            Effect::Handover(handover) => {
                family.inspect(|family| objects.resources.hand_over(handover, *family));
                continue;
            }
            Effect::Structure(write) => {
                objects.structures.apply(*write);
                continue;
            }
            Effect::OfCall(position) => &log.calls[*position],
        };
        if let Some(secondaries) = vkCmdExecuteCommands::of(call) {
            secondaries.pCommandBuffers().for_each(|inner| has_work |= execute(objects, device, family, inner.0));
        } else if waits_for_host(call) {
            // SAFETY: the events of a submitted buffer are live.
            let is_unset =
                |event: &u64| unsafe { device.api.get_event_status(vk::Event::from_raw(*event)) } == Ok(false);
            awaited_events(call).filter(is_unset).for_each(|event| objects.queues.await_event(event));
        }
        transitions(call, objects, &mut |transition| found.push(transition));
        found.drain(..).for_each(|transition| objects.resources.apply(&transition, family));
    }
    has_work
}
