//! Timeline values, open labels, and work that waits for the program itself.

use ash::vk;
use retake_format::Call;
use retake_vulkan_schema::Class;
use rustc_hash::FxHashMap;

/// A program may never end its labels.
const MAX_LABELS: usize = 256;

#[derive(Default)]
pub struct Queues {
    pub(super) by_family: FxHashMap<u32, Vec<vk::Queue>>,
    /// The highest value that each timeline has been given, or promised by a submit.
    timelines: FxHashMap<u64, u64>,
    /// Timeline values and events that submitted work waits for, and that nothing has signalled yet.
    unsignalled: Vec<(u64, u64)>,
    unset: Vec<u64>,
    /// The calls that began the labels which are open, each with its queue.
    labels: Vec<(u64, Call)>,
}

impl Queues {
    pub fn begin_label(&mut self, queue: u64, call: Call) {
        self.labels.extend((self.labels.len() < MAX_LABELS).then_some((queue, call)));
    }

    pub fn end_label(&mut self, queue: u64) {
        self.labels.iter().rposition(|label| label.0 == queue).map(|position| self.labels.remove(position));
    }

    pub fn open_labels(&self) -> Vec<Call> {
        self.labels.iter().map(|label| label.1.clone()).collect()
    }

    pub fn add_timeline(&mut self, semaphore: u64, value: u64) {
        self.timelines.insert(semaphore, value);
    }

    /// `None` for a binary semaphore.
    pub fn promised(&self, semaphore: u64) -> Option<u64> {
        self.timelines.get(&semaphore).copied()
    }

    pub fn signal(&mut self, semaphore: u64, value: u64) {
        self.timelines.entry(semaphore).and_modify(|promised| *promised = value.max(*promised));
        self.unsignalled.retain(|wait| wait.0 != semaphore || wait.1 > value);
    }

    /// Submitted work waits for this value.
    pub fn await_value(&mut self, semaphore: u64, value: u64) {
        if self.promised(semaphore).is_some_and(|promised| promised < value) {
            self.unsignalled.retain(|wait| wait.0 != semaphore || wait.1 > value);
            self.unsignalled.push((semaphore, value));
        }
    }

    /// Submitted work waits for the host to set this event.
    pub fn await_event(&mut self, event: u64) {
        self.set_event(event);
        self.unset.push(event);
    }

    pub fn set_event(&mut self, event: u64) {
        self.unset.retain(|unset| *unset != event);
    }

    pub fn remove(&mut self, class: Class, handle: u64) {
        if class == Class::Semaphore {
            self.signal(handle, u64::MAX);
            self.timelines.remove(&handle);
        } else if class == Class::Event {
            self.set_event(handle);
        }
    }

    /// Whether some work cannot finish until the program does more. Waiting for the GPU would then hang it.
    pub fn is_blocked(&self) -> bool {
        !self.unsignalled.is_empty() || !self.unset.is_empty()
    }
}
