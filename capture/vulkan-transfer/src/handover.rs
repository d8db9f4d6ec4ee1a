//! Passing an exclusive resource from one family of queues to another.

use crate::Job;
use ash::vk::{self, AccessFlags as Access, Handle, ImageLayout as Layout};
use retake_vulkan_schema::Class;
use std::ops::Range;

/// A transfer of ownership. The same barrier must run twice: on a queue of `from`, and then on one of `to`.
#[derive(Clone, Copy)]
pub struct Handover {
    pub subject: Subject,
    pub from: u32,
    pub to: u32,
}

#[derive(Clone, Copy)]
pub enum Subject {
    Buffer {
        handle: vk::Buffer,
        offset: u64,
        size: u64,
    },
    /// With the old layout and the new one.
    Image {
        handle: vk::Image,
        range: vk::ImageSubresourceRange,
        layouts: [Layout; 2],
    },
}

impl Handover {
    /// `None` unless a barrier's two families are different ones of the device's own.
    pub fn between(subject: Subject, [from, to]: [u32; 2]) -> Option<Self> {
        (from != to && from.max(to) < vk::QUEUE_FAMILY_FOREIGN_EXT).then_some(Self { subject, from, to })
    }

    /// The one that undoes it.
    pub fn reversed(&self) -> Self {
        let mut subject = self.subject;
        if let Subject::Image { layouts, .. } = &mut subject {
            layouts.reverse();
        }
        Self { subject, from: self.to, to: self.from }
    }
}

impl Subject {
    pub fn resource(&self) -> (Class, u64) {
        match self {
            Self::Buffer { handle, .. } => (Class::Buffer, handle.as_raw()),
            Self::Image { handle, .. } => (Class::Image, handle.as_raw()),
        }
    }

    /// Whether two pieces of one resource have anything in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut spans = self.spans().into_iter().zip(other.spans());
        let aspects = |subject: &Self| match subject {
            Self::Buffer { .. } => !0,
            Self::Image { range, .. } => range.aspect_mask.as_raw(),
        };
        aspects(self) & aspects(other) != 0 && spans.all(|(one, other)| one.start < other.end && other.start < one.end)
    }

    fn spans(&self) -> [Range<u64>; 2] {
        let span = |first: u64, count: u64| first..first.saturating_add(count);
        match *self {
            Self::Buffer { offset, size, .. } => [span(offset, size), 0..1],
            Self::Image { range, .. } => [
                span(range.base_mip_level.into(), range.level_count.into()),
                span(range.base_array_layer.into(), range.layer_count.into()),
            ],
        }
    }
}

impl Job {
    /// Records the release or the acquisition, whichever falls to the job's family.
    ///
    /// # Safety
    /// See the crate's contract.
    pub unsafe fn hand_over(&self, &Handover { subject, from, to }: &Handover) {
        let (written, used) = (Access::MEMORY_WRITE, Access::MEMORY_READ | Access::MEMORY_WRITE);
        let (mut buffers, mut images) = (Vec::new(), Vec::new());
        match subject {
            Subject::Buffer { handle, offset, size } => {
                let barrier = vk::BufferMemoryBarrier::default().src_access_mask(written).dst_access_mask(used);
                let barrier = barrier.src_queue_family_index(from).dst_queue_family_index(to);
                buffers.push(barrier.buffer(handle).offset(offset).size(size));
            }
            Subject::Image { handle, range, layouts: [old, new] } => {
                let barrier = vk::ImageMemoryBarrier::default().src_access_mask(written).dst_access_mask(used);
                let barrier = barrier.src_queue_family_index(from).dst_queue_family_index(to);
                images.push(barrier.image(handle).subresource_range(range).old_layout(old).new_layout(new));
            }
        }
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        // SAFETY: the caller's promise, and the command buffer is recording.
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, all, all, Default::default(), &[], &buffers, &images)
        };
    }
}
