//! Which family of queues owns each exclusive resource, and which resources are on their way to another.

use retake_vulkan_schema::Class;
use retake_vulkan_transfer::{Handover, Subject};
use rustc_hash::FxHashMap;

/// An image's owners are in its [`ImageState`](super::ImageState), part by part.
#[derive(Default)]
pub struct Owners {
    /// Only those that have changed hands. Any other is taken to belong to the queue that uses it.
    buffers: FxHashMap<u64, u32>,
    /// Released, and not yet acquired.
    released: FxHashMap<(Class, u64), Vec<Handover>>,
}

impl Owners {
    pub fn of_buffer(&self, buffer: u64) -> Option<u32> {
        self.buffers.get(&buffer).copied()
    }

    pub fn released(&self, resource: (Class, u64)) -> &[Handover] {
        self.released.get(&resource).map_or(&[], Vec::as_slice)
    }

    /// A queue of `family` runs one half of a handover.
    pub(super) fn hand_over(&mut self, handover: &Handover, family: u32) {
        self.settle(&handover.subject);
        let resource @ (class, handle) = handover.subject.resource();
        if family == handover.from {
            self.released.entry(resource).or_default().push(*handover);
        }
        if class == Class::Buffer {
            self.buffers.insert(handle, handover.to);
        }
    }

    /// A queue has taken this piece, by acquiring it or by giving up its contents.
    pub(super) fn settle(&mut self, taken: &Subject) {
        if let Some(released) = self.released.get_mut(&taken.resource()) {
            released.retain(|earlier| !earlier.subject.overlaps(taken));
        }
    }

    pub(super) fn remove(&mut self, class: Class, handle: u64) {
        self.released.remove(&(class, handle));
        if class == Class::Buffer {
            self.buffers.remove(&handle);
        }
    }
}
