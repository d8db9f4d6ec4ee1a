//! One view of `vkQueueSubmit` and `vkQueueSubmit2`.

use crate::handle::VkSemaphore;
use crate::view::{QueueSubmit, SubmitInfo, VkSemaphoreSubmitInfo, VkTimelineSemaphoreSubmitInfo};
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
    infos.map(|(info, value): (SubmitInfo, _)| {
        let timeline = info.chained::<VkTimelineSemaphoreSubmitInfo>();
        let (awaited, signalled) =
            timeline.map(|own| (own.pWaitSemaphoreValues(), own.pSignalSemaphoreValues())).unzip();
        let buffers = info.pCommandBuffers().chain(info.pCommandBufferInfos().map(|item| item.commandBuffer()));
        Batch {
            info: value,
            waits: semaphores(info.pWaitSemaphores(), awaited, info.pWaitSemaphoreInfos()),
            command_buffers: buffers.map(|buffer| buffer.0).collect(),
            signals: semaphores(info.pSignalSemaphores(), signalled, info.pSignalSemaphoreInfos()),
        }
    })
}

/// The first version gives handles and values apart, and the second together.
fn semaphores(
    handles: Items<VkSemaphore>,
    values: Option<Items<u64>>,
    infos: Items<VkSemaphoreSubmitInfo>,
) -> Vec<(u64, u64)> {
    let first = handles.map(|semaphore| semaphore.0).zip(values.into_iter().flatten().chain(std::iter::repeat(0)));
    first.chain(infos.map(|info| (info.semaphore().0, info.value()))).collect()
}
