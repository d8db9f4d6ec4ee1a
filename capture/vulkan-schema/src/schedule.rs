//! Puts a capture's work into one order that respects every wait, so that it can run on a single queue.
//!
//! That is the order of submission, except that a batch which waits for a timeline value or a host event that has not
//! been signalled yet is held back until it is, with everything behind it on its queue.

use crate::handle::VkSemaphore;
use crate::layouts::{awaited_events, waits_for_host};
use crate::submits::batches;
use crate::view::{
    QueueSubmit, VkSemaphoreSignalInfo, vkBeginCommandBuffer, vkCmdExecuteCommands, vkQueueBindSparse, vkSetEvent,
};
use crate::{COMMANDS, Role, Script, View, cmd};
use retake_format::{Call, Error};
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

/// A batch of a submit or of a sparse bind, in its turn.
pub struct ScheduledBatch {
    pub queue: u64,
    pub waits: Vec<(u64, u64)>,
    pub signals: Vec<(u64, u64)>,
    /// That of its call, or 0.
    pub fence: u64,
    /// The position of its own call, or of the later one that it was held back for.
    pub released_by: usize,
    /// It has a [`Work::Batch`].
    pub has_work: bool,
}

struct PendingBatch {
    batch: ScheduledBatch,
    /// It runs after this call.
    host_event: Option<usize>,
    work: Option<Work>,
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
    batches: Vec<ScheduledBatch>,
}

/// The work of each frame.
pub fn schedule(script: &Script) -> Result<Vec<Vec<Work>>, Error> {
    schedule_with_batches(script).map(|(frames, _)| frames)
}

/// The same, and every batch in that order.
pub fn schedule_with_batches(script: &Script) -> Result<(Vec<Vec<Work>>, Vec<ScheduledBatch>), Error> {
    let (recordings, event_sets, timelines, queues, work, batches) = Default::default();
    let mut scheduler = Scheduler { script, recordings, event_sets, timelines, queues, commands: 0, work, batches };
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
            held.for_each(|pending| scheduler.run(pending, end));
        }
        frames.push(std::mem::take(&mut scheduler.work));
        start = end;
    }
    Ok((frames, scheduler.batches))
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
        } else if let Some((queue, fence)) = queue_and_fence(call) {
            let mut bind = (call.command == cmd::vkQueueBindSparse).then_some(Work::Host(position));
            for batch in batches(call) {
                let mut commands = Vec::new();
                for buffer in batch.command_buffers {
                    self.flatten(buffer, position, 0, &mut commands)?;
                }
                let host_event = self.host_event(&commands, position);
                let (waits, signals, has_work) = (batch.waits, batch.signals, !commands.is_empty());
                let batch = ScheduledBatch { queue, waits, signals, fence, released_by: position, has_work };
                // The layer stores each batch of binds as a call of its own.
                let work = bind.take().or(has_work.then_some(Work::Batch(commands)));
                self.queues.entry(queue).or_default().push_back(PendingBatch { batch, host_event, work });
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

    fn is_ready(&self, pending: &PendingBatch, now: usize) -> bool {
        let is_reached = |&(semaphore, value): &(u64, u64)| {
            let signalled = self.timelines.get(&semaphore).is_some_and(|reached| *reached >= value);
            signalled || VkSemaphore(semaphore).initial_value(self.script).is_none_or(|initial| initial >= value)
        };
        pending.host_event.is_none_or(|set| set <= now) && pending.batch.waits.iter().all(is_reached)
    }

    fn release(&mut self, now: usize) {
        loop {
            self.queues.retain(|_, held| !held.is_empty());
            let ready = self.queues.iter().find(|(_, held)| self.is_ready(&held[0], now)).map(|(queue, _)| *queue);
            let Some(batch) = ready.and_then(|queue| self.queues.get_mut(&queue)?.pop_front()) else { return };
            self.run(batch, now);
        }
    }

    fn run(&mut self, PendingBatch { batch, work, .. }: PendingBatch, now: usize) {
        self.timelines.extend(batch.signals.iter().copied());
        self.work.extend(work);
        self.batches.push(ScheduledBatch { released_by: now, ..batch });
    }
}

fn queue_and_fence(call: &Call) -> Option<(u64, u64)> {
    let submit = QueueSubmit::of(call).map(|submit| (submit.queue().0, submit.fence().0));
    submit.or(vkQueueBindSparse::of(call).map(|bind| (bind.queue().0, bind.fence().0)))
}

fn never_begun(position: usize) -> Error {
    Error::Damaged(format!("call {position} uses a command buffer that was never begun"))
}
