//! Which batches must have ended before each one starts, by the program's semaphores and by its waits on the host.

use retake_format::Call;
use retake_vulkan_schema::handle::VkSemaphore;
use retake_vulkan_schema::schedule::ScheduledBatch;
use retake_vulkan_schema::view::{
    QueueSubmit, VkSemaphoreSignalInfo, VkSemaphoreWaitInfo, vkQueueWaitIdle, vkWaitForFences,
};
use retake_vulkan_schema::{Script, View, cmd};
use std::collections::{BTreeMap, HashMap, HashSet};

/// For each queue, the latest batch that is known to have ended. Batches are counted among those with work.
type Ended = BTreeMap<u64, usize>;

/// Of a batch with work.
#[derive(Debug, PartialEq)]
pub struct Precedence {
    pub queue: u64,
    pub after: Vec<usize>,
    /// The latest batch that the host had waited for by then.
    pub seen_by_host: Option<usize>,
}

struct Follower<'a> {
    script: &'a Script,
    host: Ended,
    queues: HashMap<u64, Ended>,
    fences: HashMap<u64, Ended>,
    /// Each signal, with its value.
    semaphores: HashMap<u64, Vec<(u64, Ended)>>,
}

fn merge(known: &mut Ended, more: &Ended) {
    more.iter()
        .for_each(|(queue, batch)| _ = known.entry(*queue).and_modify(|own| *own = *batch.max(own)).or_insert(*batch));
}

/// Translators have a thread that submits nothing and waits for every batch, to free what it used. Unless
/// `heeds_bystanders`, such waits hold up no later work.
pub fn precedences(script: &Script, batches: &[ScheduledBatch], heeds_bystanders: bool) -> Vec<Precedence> {
    let submitters: HashSet<_> =
        script.calls.iter().filter(|call| QueueSubmit::of(*call).is_some()).map(|call| call.thread).collect();
    let (host, queues, fences, semaphores) = Default::default();
    let (mut follower, mut found) = (Follower { script, host, queues, fences, semaphores }, Vec::new());
    let mut calls = script.calls.iter().enumerate().skip(script.setup_calls).peekable();
    for batch in batches {
        while let Some((_, call)) = calls.next_if(|(position, _)| *position <= batch.released_by) {
            follower.host_call(call, heeds_bystanders || submitters.contains(&call.thread));
        }
        let mut ended = follower.queues.remove(&batch.queue).unwrap_or_default();
        merge(&mut ended, &follower.host);
        batch.waits.iter().for_each(|wait| merge(&mut ended, &follower.awaited(*wait)));
        if batch.has_work {
            let seen_by_host = follower.host.values().copied().max();
            found.push(Precedence { queue: batch.queue, after: ended.values().copied().collect(), seen_by_host });
            ended.insert(batch.queue, found.len() - 1);
        }
        for &(semaphore, value) in &batch.signals {
            follower.semaphores.entry(semaphore).or_default().push((value, ended.clone()));
        }
        follower.fences.insert(batch.fence, ended.clone());
        follower.queues.insert(batch.queue, ended);
    }
    found
}

impl Follower<'_> {
    fn awaited(&mut self, (semaphore, value): (u64, u64)) -> Ended {
        let signals = self.semaphores.entry(semaphore).or_default();
        let signal = match VkSemaphore(semaphore).initial_value(self.script) {
            Some(initial) => signals.iter().find(|signal| initial < value && signal.0 >= value).cloned(),
            None => signals.pop(),
        };
        signal.map(|(_, ended)| ended).unwrap_or_default()
    }

    fn host_call(&mut self, call: &Call, is_heeded: bool) {
        if let Some(signal) = VkSemaphoreSignalInfo::of(call) {
            self.semaphores.entry(signal.semaphore().0).or_default().push((signal.value(), Ended::new()));
        }
        let timed_out = call.result.as_u64().is_some_and(|status| status != 0);
        let awaited: Vec<Ended> = if timed_out || !is_heeded {
            return;
        } else if let Some(wait) = vkWaitForFences::of(call) {
            wait.pFences().filter_map(|fence| self.fences.get(&fence.0).cloned()).collect()
        } else if let Some(wait) = VkSemaphoreWaitInfo::of(call) {
            wait.pSemaphores()
                .zip(wait.pValues())
                .map(|(semaphore, value)| self.awaited((semaphore.0, value)))
                .collect()
        } else if let Some(wait) = vkQueueWaitIdle::of(call) {
            self.queues.get(&wait.queue().0).into_iter().cloned().collect()
        } else {
            self.queues.values().filter(|_| call.command == cmd::vkDeviceWaitIdle).cloned().collect()
        };
        awaited.iter().for_each(|ended| merge(&mut self.host, ended));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_vulkan_schema::make;
    use retake_vulkan_schema::schedule::schedule_with_batches;

    fn submit(queue: u64, has_work: bool, waits: &[u64], signals: &[u64]) -> Vec<Call> {
        let info = make!(VkSubmitInfo {
            pWaitSemaphores: waits.to_vec(),
            pCommandBuffers: Vec::from_iter(has_work.then_some(1_u64)),
            pSignalSemaphores: signals.to_vec()
        });
        let record = [make!(vkBeginCommandBuffer(commandBuffer: 1)), make!(vkCmdDispatch(commandBuffer: 1))];
        record.into_iter().chain([make!(vkQueueSubmit(queue: queue, pSubmits: [info]))]).collect()
    }

    fn after(calls: &[Vec<Call>], heeds_bystanders: bool) -> Vec<Vec<usize>> {
        let script = Script::new(calls.concat(), 0, vec![calls.concat().len()]).unwrap();
        let all = precedences(&script, &schedule_with_batches(&script).unwrap().1, heeds_bystanders);
        all.into_iter().map(|batch| batch.after).collect()
    }

    #[test]
    fn a_wait_reaches_through_a_batch_with_no_work() {
        let calls = [
            submit(1, true, &[], &[8]),
            submit(2, true, &[], &[]),
            submit(3, false, &[8], &[9]),
            submit(2, true, &[9], &[]),
        ];
        assert_eq!(after(&calls, true), [&[][..], &[], &[0, 1]]);
    }

    #[test]
    fn a_wait_on_the_host_orders_later_work_unless_a_bystander_makes_it() {
        let calls = |thread| {
            [
                submit(1, true, &[], &[]),
                vec![Call { thread, ..make!(vkQueueWaitIdle(queue: 1)) }],
                submit(2, true, &[], &[]),
            ]
        };
        assert_eq!(
            [(0, false), (5, true), (5, false)].map(|(thread, heeds)| after(&calls(thread), heeds)[1].len()),
            [1, 1, 0]
        );
    }
}
