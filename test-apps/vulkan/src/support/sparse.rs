//! Binding sparse resources between two submits.

use super::*;
use std::slice::from_ref;

/// Puts each bind after the work so far and before the work to come, by a timeline semaphore.
pub struct Binder {
    gpu: &'static Gpu,
    queue: vk::Queue,
    timeline: vk::Semaphore,
    value: u64,
}

impl Binder {
    pub unsafe fn new(gpu: &'static Gpu) -> Self {
        let families = gpu.instance.get_physical_device_queue_family_properties(gpu.physical);
        let family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::SPARSE_BINDING));
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let timeline = gpu.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None).unwrap();
        Self { gpu, queue: gpu.get_device_queue(family.unwrap() as u32, 0), timeline, value: 0 }
    }

    pub unsafe fn bind(&mut self, info: vk::BindSparseInfo) {
        let drawn = [self.value + 1];
        let mut values = vk::TimelineSemaphoreSubmitInfo::default().signal_semaphore_values(&drawn);
        let signal = vk::SubmitInfo::default().signal_semaphores(from_ref(&self.timeline)).push_next(&mut values);
        self.gpu.queue_submit(self.gpu.queue, &[signal], vk::Fence::null()).unwrap();
        self.bind_at_next_value(info);
    }

    /// The same on an idle queue, where the bind waits for a signal that the host gives only afterwards.
    pub unsafe fn bind_before_signal(&mut self, info: vk::BindSparseInfo) {
        let signal = vk::SemaphoreSignalInfo::default().semaphore(self.timeline).value(self.value + 1);
        self.bind_at_next_value(info);
        self.gpu.signal_semaphore(&signal).unwrap();
    }

    unsafe fn bind_at_next_value(&mut self, info: vk::BindSparseInfo) {
        let (gpu, timeline, [due, bound]) =
            (self.gpu, from_ref(&self.timeline), [1, 2].map(|step| [self.value + step]));
        self.value += 2;
        let values = vk::TimelineSemaphoreSubmitInfo::default();
        let mut around = values.wait_semaphore_values(&due).signal_semaphore_values(&bound);
        let info = info.wait_semaphores(timeline).signal_semaphores(timeline).push_next(&mut around);
        gpu.queue_bind_sparse(self.queue, &[info], vk::Fence::null()).unwrap();
        let mut after = values.wait_semaphore_values(&bound);
        let wait = vk::SubmitInfo::default().wait_semaphores(timeline).wait_dst_stage_mask(&[ALL_COMMANDS]);
        gpu.queue_submit(gpu.queue, &[wait.push_next(&mut after)], vk::Fence::null()).unwrap();
    }
}
