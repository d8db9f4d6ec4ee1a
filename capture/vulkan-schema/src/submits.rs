//! One view of `vkQueueSubmit`, `vkQueueSubmit2` and `vkQueueBindSparse`.

use crate::handle::VkSemaphore;
use crate::view::{QueueSubmit, SubmitInfo, VkSemaphoreSubmitInfo, VkTimelineSemaphoreSubmitInfo, vkQueueBindSparse};
use crate::{Items, View};
use retake_format::{Call, Value};

pub struct Batch<'a> {
    pub info: &'a Value,
    /// Semaphores and their values, which mean nothing for binary ones.
    pub waits: Vec<(u64, u64)>,
    pub command_buffers: Vec<u64>,
    pub signals: Vec<(u64, u64)>,
}

/// None for any other command.
pub fn batches(submit: &Call) -> impl Iterator<Item = Batch<'_>> {
    let infos = QueueSubmit::of(submit).into_iter().flat_map(|submit| submit.pSubmits().with_values());
    let submitted = infos.map(|(info, value): (SubmitInfo, _)| {
        let (awaited, signalled) = timeline_values(info.chained());
        let buffers = info.pCommandBuffers().chain(info.pCommandBufferInfos().map(|item| item.commandBuffer()));
        Batch {
            info: value,
            waits: semaphores(info.pWaitSemaphores(), awaited, info.pWaitSemaphoreInfos()),
            command_buffers: buffers.map(|buffer| buffer.0).collect(),
            signals: semaphores(info.pSignalSemaphores(), signalled, info.pSignalSemaphoreInfos()),
        }
    });
    let binds = vkQueueBindSparse::of(submit).into_iter().flat_map(|binds| binds.pBindInfo().with_values());
    submitted.chain(binds.map(|(info, value)| {
        let (awaited, signalled) = timeline_values(info.chained());
        Batch {
            info: value,
            waits: semaphores(info.pWaitSemaphores(), awaited, std::iter::empty()),
            command_buffers: Vec::new(),
            signals: semaphores(info.pSignalSemaphores(), signalled, std::iter::empty()),
        }
    }))
}

/// Those that are awaited, and those that are signalled.
fn timeline_values(
    info: Option<VkTimelineSemaphoreSubmitInfo<'_>>,
) -> (Option<Items<'_, u64>>, Option<Items<'_, u64>>) {
    info.map(|info| (info.pWaitSemaphoreValues(), info.pSignalSemaphoreValues())).unzip()
}

/// The first version gives handles and values apart, and the second together.
fn semaphores<'a>(
    handles: Items<VkSemaphore>,
    values: Option<Items<u64>>,
    infos: impl Iterator<Item = VkSemaphoreSubmitInfo<'a>>,
) -> Vec<(u64, u64)> {
    let first = handles.map(|semaphore| semaphore.0).zip(values.into_iter().flatten().chain(std::iter::repeat(0)));
    first.chain(infos.map(|info| (info.semaphore().0, info.value()))).collect()
}
