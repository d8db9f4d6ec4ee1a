//! Finds the event at which the GPU hangs, by setting a `VkEvent` after each and watching how far they get.

use crate::failed;
use crate::plan::Plan;
use crate::player::Player;
use ash::vk;
use retake_replay::Error;
use retake_vulkan_schema::{Class, make};
use std::time::Duration;

/// Set for a process that is started only to hang again.
pub const FIND_HANG_VARIABLE: &str = "RETAKE_FIND_HANG";

/// Makes a pass over a plan whose events are isolated. Its progress names the call that the GPU is at.
pub fn play(player: &mut Player, isolated: &Plan) -> Result<(), Error> {
    let (device, progress) = (player.objects.device, player.progress);
    player
        .play_stretches(isolated, false, |player, batches| {
            batches.iter().try_for_each(|units| {
                let (mut job, trail) = player.record_for(device.family, |recorder| {
                    let mut trail = Vec::new();
                    for unit in *units {
                        recorder.run(unit);
                        let Some(step) = unit.iter().find(|step| step.event.is_some()) else { continue };
                        let id = recorder
                            .objects
                            .create_own(make!(vkCreateEvent(pCreateInfo: make!(VkEventCreateInfo {}))))?;
                        let event = recorder.objects.vk(Class::Event, id)?;
                        // SAFETY: the command buffer is recording, outside a render pass.
                        unsafe {
                            device.api.cmd_set_event(recorder.job.commands, event, vk::PipelineStageFlags::ALL_COMMANDS)
                        };
                        recorder.job.barrier();
                        trail.push((event, step.position));
                    }
                    Ok::<_, Error>(trail)
                })?;
                let mut trail = trail?.into_iter().peekable();
                // SAFETY: replay has one thread.
                unsafe { job.submit(device.queue, &[]) }.map_err(failed("submitting work"))?;
                while !job.wait(Duration::from_millis(20)).map_err(failed("running the frame"))? {
                    // SAFETY: it only asks.
                    while trail
                        .next_if(|(event, _)| unsafe { device.api.get_event_status(*event) } == Ok(true))
                        .is_some()
                    {}
                    trail
                        .peek()
                        .filter(|(_, position)| progress.call() != Some(*position))
                        .inspect(|it| progress.enter_call(it.1));
                }
                Ok(())
            })
        })
        .map(drop)
}
