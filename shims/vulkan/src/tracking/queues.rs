//! What submits leave behind: image layouts, timeline values, and work that waits for the program itself.

use super::Objects;
use crate::commands::CommandBuffer;
use crate::device::Device;
use crate::effects::Effect;
use ash::vk::{self, Handle};
use retake_format::Call;
use retake_vulkan_schema::layouts::{awaited_events, transitions, waits_for_host};
use retake_vulkan_schema::submits::batches;
use retake_vulkan_schema::view::vkCmdExecuteCommands;
use retake_vulkan_schema::{Class, View};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Queues {
    /// The highest value that each timeline has been given, or promised by a submit.
    timelines: FxHashMap<u64, u64>,
    /// Timeline values and events that submitted work waits for, and that nothing has signalled yet.
    unsignalled: Vec<(u64, u64)>,
    unset: Vec<u64>,
}

impl Queues {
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

impl Objects {
    /// Tracks the effects of a submit, and returns whether it draws or dispatches.
    pub fn submit(&mut self, device: &Device, submit: &Call) -> bool {
        let mut has_work = false;
        for batch in batches(submit) {
            for (semaphore, value) in batch.waits {
                if self.queues.promised(semaphore).is_some_and(|promised| promised < value) {
                    self.queues.unsignalled.retain(|wait| wait.0 != semaphore || wait.1 > value);
                    self.queues.unsignalled.push((semaphore, value));
                }
            }
            batch.command_buffers.iter().for_each(|buffer| has_work |= self.execute(device, *buffer));
            batch.signals.iter().for_each(|&(semaphore, value)| self.queues.signal(semaphore, value));
        }
        has_work
    }

    fn execute(&mut self, device: &Device, buffer: u64) -> bool {
        // SAFETY: a buffer that is being submitted is not recording.
        let log = unsafe { CommandBuffer::of(buffer).log() };
        let (mut has_work, mut found) = (log.has_work, Vec::new());
        for effect in &log.effects {
            let call = match effect {
                Effect::Transition(transition) => {
                    self.resources.apply(transition);
                    continue;
                }
                Effect::OfCall(position) => &log.calls[*position],
            };
            if let Some(execute) = vkCmdExecuteCommands::of(call) {
                execute.pCommandBuffers().for_each(|inner| has_work |= self.execute(device, inner.0));
            } else if waits_for_host(call) {
                // SAFETY: the events of a submitted buffer are live.
                let is_unset =
                    |event: &u64| unsafe { device.api.get_event_status(vk::Event::from_raw(*event)) } == Ok(false);
                for event in awaited_events(call).filter(is_unset) {
                    self.queues.set_event(event);
                    self.queues.unset.push(event);
                }
            }
            transitions(call, self, &mut |transition| found.push(transition));
            found.drain(..).for_each(|transition| self.resources.apply(&transition));
        }
        has_work
    }
}
