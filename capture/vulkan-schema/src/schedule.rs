//! Puts a capture's work into one order that respects every wait, so that it can run on a single queue.
//!
//! That is the order of submission, except that a batch which waits for a timeline value or a host event that has not
//! been signalled yet is held back until it is, with everything behind it on its queue.

use crate::handle::VkSemaphore;
use crate::layouts::{awaited_events, waits_for_host};
use crate::submits::batches;
use crate::view::{
    QueueSubmit, VkSemaphoreSignalInfo, VkSemaphoreTypeCreateInfo, vkBeginCommandBuffer, vkCmdExecuteCommands,
    vkSetEvent,
};
use crate::{COMMANDS, Role, Script, View, cmd};
use ash::vk;
use retake_format::Error;
use std::collections::{BTreeMap, HashMap, VecDeque};

/// Commands in all batches together, counting a secondary command buffer each time that it runs.
const MAX_COMMANDS: usize = 1 << 26;
const MAX_NESTING: usize = 64;

#[derive(Debug, PartialEq)]
pub enum Work {
    /// The position of a call that the host makes.
    Host(usize),
    /// The positions of a batch's commands, with those of secondary command buffers in place.
    Batch(Vec<usize>),
}

struct PendingBatch {
    waits: Vec<(u64, u64)>,
    /// It runs after this call.
    host_event: Option<usize>,
    commands: Vec<usize>,
    signals: Vec<(u64, u64)>,
}

struct Scheduler<'a> {
    script: &'a Script,
    recordings: HashMap<u64, Vec<usize>>,
    /// The positions at which the host sets each event.
    event_sets: HashMap<u64, Vec<usize>>,
    timelines: HashMap<u64, u64>,
    queues: BTreeMap<u64, VecDeque<PendingBatch>>,
    commands: usize,
    work: Vec<Work>,
}

/// The work of each frame.
pub fn schedule(script: &Script) -> Result<Vec<Vec<Work>>, Error> {
    let (recordings, event_sets, timelines, queues, work) = Default::default();
    let mut scheduler = Scheduler { script, recordings, event_sets, timelines, queues, commands: 0, work };
    for (position, call) in script.calls.iter().enumerate() {
        if let Some(set) = vkSetEvent::of(call) {
            scheduler.event_sets.entry(set.event().0).or_default().push(position);
        }
    }
    let (mut frames, mut start) = (Vec::new(), script.setup_calls);
    for &end in &script.frame_ends {
        (start..end).try_for_each(|position| scheduler.add(position))?;
        if frames.len() + 1 == script.frame_ends.len() {
            let held = std::mem::take(&mut scheduler.queues).into_values().flatten();
            scheduler.work.extend(held.map(|batch| Work::Batch(batch.commands)));
        }
        frames.push(std::mem::take(&mut scheduler.work));
        start = end;
    }
    Ok(frames)
}

impl Scheduler<'_> {
    fn add(&mut self, position: usize) -> Result<(), Error> {
        let call = &self.script.calls[position];
        if let Some(begin) = vkBeginCommandBuffer::of(call) {
            self.recordings.insert(begin.commandBuffer().0, Vec::new());
        } else if COMMANDS[call.command as usize].role == Role::Record {
            // The command buffer is the first argument of them all.
            let recording = call.args[0].as_u64().and_then(|buffer| self.recordings.get_mut(&buffer));
            recording.ok_or_else(|| never_begun(position))?.push(position);
        } else if let Some(submit) = QueueSubmit::of(call) {
            for batch in batches(call) {
                let mut commands = Vec::new();
                for buffer in batch.command_buffers {
                    self.flatten(buffer, position, 0, &mut commands)?;
                }
                let host_event = self.host_event(&commands, position);
                let held = PendingBatch { waits: batch.waits, host_event, commands, signals: batch.signals };
                self.queues.entry(submit.queue().0).or_default().push_back(held);
            }
            self.release(position);
        } else if call.command != cmd::vkEndCommandBuffer {
            self.work.push(Work::Host(position));
            self.timelines.extend(VkSemaphoreSignalInfo::of(call).map(|signal| (signal.semaphore().0, signal.value())));
            if matches!(call.command, cmd::vkSignalSemaphore | cmd::vkSetEvent) {
                self.release(position);
            }
        }
        Ok(())
    }

    fn flatten(&mut self, buffer: u64, submit: usize, depth: usize, out: &mut Vec<usize>) -> Result<(), Error> {
        let recording = self.recordings.get(&buffer).ok_or_else(|| never_begun(submit))?.clone();
        self.commands += recording.len() + 1;
        if self.commands > MAX_COMMANDS || depth > MAX_NESTING {
            return Err(Error::TooLarge(format!(
                "more than {MAX_COMMANDS} commands, or command buffers nested more than {MAX_NESTING} deep"
            )));
        }
        for position in recording {
            let call = &self.script.calls[position];
            if let Some(execute) = vkCmdExecuteCommands::of(call) {
                execute.pCommandBuffers().try_for_each(|inner| self.flatten(inner.0, submit, depth + 1, out))?;
            } else {
                out.push(position);
            }
        }
        Ok(())
    }

    /// The last `vkSetEvent` that these commands wait for, if it comes after their submit.
    fn host_event(&self, commands: &[usize], submit: usize) -> Option<usize> {
        let waits = commands.iter().map(|position| &self.script.calls[*position]).filter(|call| waits_for_host(call));
        let sets = waits.flat_map(awaited_events).filter_map(|event| self.event_sets.get(&event));
        let awaited = |sets: &Vec<usize>| {
            let next = sets.partition_point(|set| *set < submit);
            // One that was set since the submit before this one is what the commands wait for.
            let is_set = next.checked_sub(1).is_some_and(|previous| {
                let mut since = self.script.calls[sets[previous]..submit].iter();
                !since.any(|call| matches!(call.command, cmd::vkQueueSubmit | cmd::vkQueueSubmit2 | cmd::vkResetEvent))
            });
            sets.get(next).copied().filter(|_| !is_set)
        };
        sets.filter_map(awaited).max()
    }

    fn is_ready(&self, batch: &PendingBatch, now: usize) -> bool {
        let is_reached = |&(semaphore, value): &(u64, u64)| {
            let kind = VkSemaphore(semaphore).info(self.script).and_then(View::chained::<VkSemaphoreTypeCreateInfo>);
            let timeline = kind.filter(|kind| kind.semaphoreType() == vk::SemaphoreType::TIMELINE);
            let signalled = self.timelines.get(&semaphore).is_some_and(|reached| *reached >= value);
            signalled || timeline.is_none_or(|timeline| timeline.initialValue() >= value)
        };
        batch.host_event.is_none_or(|set| set <= now) && batch.waits.iter().all(is_reached)
    }

    fn release(&mut self, now: usize) {
        loop {
            self.queues.retain(|_, held| !held.is_empty());
            let ready = self.queues.iter().find(|(_, held)| self.is_ready(&held[0], now)).map(|(queue, _)| *queue);
            let Some(batch) = ready.and_then(|queue| self.queues.get_mut(&queue)?.pop_front()) else { return };
            self.timelines.extend(batch.signals);
            if !batch.commands.is_empty() {
                self.work.push(Work::Batch(batch.commands));
            }
        }
    }
}

fn never_begun(position: usize) -> Error {
    Error::Damaged(format!("call {position} uses a command buffer that was never begun"))
}
