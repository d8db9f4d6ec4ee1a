//! One view of `vkQueueSubmit` and `vkQueueSubmit2`.

use crate::{Fields, st};
use retake_format::{Call, Value};

pub struct Batch<'a> {
    pub info: &'a Value,
    /// Semaphores and their values, which mean nothing for binary ones.
    pub waits: Vec<(u64, u64)>,
    pub command_buffers: Vec<u64>,
    pub signals: Vec<(u64, u64)>,
}

pub fn batches(submit: &Call) -> impl Iterator<Item = Batch<'_>> {
    submit.items("pSubmits").iter().map(|info| {
        let timeline = info.chained(st::VkTimelineSemaphoreSubmitInfo);
        let semaphores = |handles, values, infos| {
            let first = info.numbers(handles).zip(timeline.numbers(values).chain(std::iter::repeat(0)));
            first.chain(info.items(infos).iter().map(|item| (item.u64("semaphore"), item.u64("value")))).collect()
        };
        let second = info.items("pCommandBufferInfos").iter().map(|item| item.u64("commandBuffer"));
        Batch {
            info,
            waits: semaphores("pWaitSemaphores", "pWaitSemaphoreValues", "pWaitSemaphoreInfos"),
            command_buffers: info.numbers("pCommandBuffers").chain(second).collect(),
            signals: semaphores("pSignalSemaphores", "pSignalSemaphoreValues", "pSignalSemaphoreInfos"),
        }
    })
}
