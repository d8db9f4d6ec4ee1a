//! Submits: lavapipe runs each batch as soon as its waits are sure to end, and the model says when it ran.

use crate::commands::{Op, cpu_ns};
use crate::hooks::lavapipe;
use crate::queues::{Queue, families, queues_of};
use crate::signals::wait;
use crate::{State, linked, slice, state};
use ash::vk::{self, Handle};
use gpu_model::{Step, clock, log};

#[derive(Default)]
pub struct Batch {
    queue: vk::Queue,
    /// Semaphores, each with its value if it is a timeline.
    waits: Vec<(vk::Semaphore, u64)>,
    commands: Vec<vk::CommandBuffer>,
    signals: Vec<(vk::Semaphore, u64)>,
    fence: vk::Fence,
}

/// Adds batches, and runs all that can run.
pub unsafe fn submit(batches: impl IntoIterator<Item = Batch>) -> vk::Result {
    clock::paused(|| {
        let state = &mut *state();
        state.blocked.extend(batches);
        while let Some((position, ready_ns)) = next_to_run(state) {
            let batch = state.blocked.remove(position);
            run(state, &batch, ready_ns);
        }
    });
    vk::Result::SUCCESS
}

/// A batch that is first on its queue, and when its waits end.
fn next_to_run(state: &State) -> Option<(usize, u64)> {
    state.blocked.iter().enumerate().find_map(|(position, batch)| {
        let is_first = state.blocked[..position].iter().all(|earlier| earlier.queue != batch.queue);
        let mut times = batch.waits.iter().map(|(semaphore, value)| state.signals.time_ns(*semaphore, *value));
        let ready_ns = times.try_fold(clock::now_ns(), |latest_ns, time_ns| Some(latest_ns.max(time_ns?)))?;
        is_first.then_some((position, ready_ns))
    })
}

unsafe fn run(state: &mut State, batch: &Batch, ready_ns: u64) {
    let (device, queue) = (lavapipe(batch.queue), Queue::of(batch.queue));
    let buffers = batch.commands.iter().map(|commands| &state.commands.buffers[commands]);
    if buffers.clone().any(|buffer| buffer.family != queue.family) {
        log::fault(&format!("queue family {} is given another family's command buffer", queue.family));
    }
    let ops: Vec<Op> = buffers.flat_map(|buffer| &buffer.ops).copied().collect();
    let end_ns = if batch.commands.is_empty() {
        state.gpu.pass(batch.queue.as_raw(), ready_ns)
    } else {
        let info = vk::SubmitInfo::default().command_buffers(&batch.commands);
        device.queue_submit(queue.real, &[info], vk::Fence::null()).unwrap();
        device.queue_wait_idle(queue.real).unwrap();
        let steps: Vec<Step> = ops.iter().map(|op| step(device, op)).collect();
        let timeline = state.gpu.run(batch.queue.as_raw(), ready_ns, &steps);
        ops.iter().zip(timeline.steps_ns).for_each(|(op, time_ns)| apply(state, queue.family, op, time_ns));
        timeline.end_ns
    };
    batch.waits.iter().for_each(|(semaphore, _)| state.signals.unsignal(*semaphore));
    batch.signals.iter().for_each(|(semaphore, value)| state.signals.signal(*semaphore, *value, end_ns));
    state.signals.signal(batch.fence, 1, end_ns);
}

unsafe fn step(device: &ash::Device, op: &Op) -> Step {
    match *op {
        Op::Work { readings, items } => Step::Work { cpu_ns: cpu_ns(device, readings), items },
        Op::Step(step) => step,
        Op::Timestamp { is_top: true, .. } => Step::TopTimestamp,
        // These take no time, and come when the work before them has ended.
        _ => Step::Timestamp,
    }
}

fn apply(state: &mut State, family: u32, op: &Op, time_ns: u64) {
    match *op {
        Op::Timestamp { pool, query, .. } => state.queries.take(pool, query, time_ns),
        Op::ResetQueries { pool, first, count } => state.queries.reset(pool, first, count),
        Op::CopyResults(copy) => copy.run(state, time_ns),
        Op::Access(access) => state.resources.access(access, family),
        Op::Needs(abilities, what) if !families(0)[family as usize].queue_flags.intersects(abilities) => {
            log::fault(&format!("queue family {family} is given {what}"));
        }
        Op::Needs(..) | Op::Work { .. } | Op::Step(_) => {}
    }
}

/// When the queues run out of work, unless some of it is blocked.
fn idle_ns(state: &State, queues: &[vk::Queue]) -> Option<u64> {
    let is_blocked = state.blocked.iter().any(|batch| queues.contains(&batch.queue));
    (!is_blocked).then(|| queues.iter().map(|queue| state.gpu.idle_from_ns(queue.as_raw())).max().unwrap_or(0))
}

unsafe fn first_form(queue: vk::Queue, info: &vk::SubmitInfo) -> Batch {
    let values = linked::<vk::TimelineSemaphoreSubmitInfo>(info.p_next).map_or_else(Default::default, |values| *values);
    let paired = |semaphores: &[vk::Semaphore], values: &[u64]| {
        semaphores.iter().copied().zip(values.iter().copied().chain(std::iter::repeat(0))).collect()
    };
    let awaited = slice(values.p_wait_semaphore_values, values.wait_semaphore_value_count);
    let signalled = slice(values.p_signal_semaphore_values, values.signal_semaphore_value_count);
    Batch {
        queue,
        waits: paired(slice(info.p_wait_semaphores, info.wait_semaphore_count), awaited),
        commands: slice(info.p_command_buffers, info.command_buffer_count).to_vec(),
        signals: paired(slice(info.p_signal_semaphores, info.signal_semaphore_count), signalled),
        ..Batch::default()
    }
}

unsafe fn second_form(queue: vk::Queue, info: &vk::SubmitInfo2) -> Batch {
    let paired = |infos: &[vk::SemaphoreSubmitInfo]| infos.iter().map(|info| (info.semaphore, info.value)).collect();
    let buffers = slice(info.p_command_buffer_infos, info.command_buffer_info_count);
    Batch {
        queue,
        waits: paired(slice(info.p_wait_semaphore_infos, info.wait_semaphore_info_count)),
        commands: buffers.iter().map(|info| info.command_buffer).collect(),
        signals: paired(slice(info.p_signal_semaphore_infos, info.signal_semaphore_info_count)),
        ..Batch::default()
    }
}

fn fenced(queue: vk::Queue, fence: vk::Fence) -> Option<Batch> {
    (!fence.is_null()).then(|| Batch { queue, fence, ..Batch::default() })
}

hooks! {
    fn vkQueueSubmit(queue: vk::Queue, count: u32, infos: *const vk::SubmitInfo, fence: vk::Fence) -> vk::Result =
        |_| submit(slice(infos, count).iter().map(|info| first_form(queue, info)).chain(fenced(queue, fence)));
    fn vkQueueSubmit2(queue: vk::Queue, count: u32, infos: *const vk::SubmitInfo2, fence: vk::Fence) -> vk::Result =
        |_| submit(slice(infos, count).iter().map(|info| second_form(queue, info)).chain(fenced(queue, fence)));
    fn vkQueuePresent(queue: vk::Queue, info: &vk::PresentInfoKHR) -> vk::Result = |_, next| {
        let waits = slice(info.p_wait_semaphores, info.wait_semaphore_count).iter().map(|semaphore| (*semaphore, 0));
        _ = submit([Batch { queue, waits: waits.collect(), ..Batch::default() }]);
        // The picture is there once lavapipe has run the work, whenever that ends on the timeline.
        _ = wait(u64::MAX, |state| idle_ns(state, &[queue]).map(|_| 0));
        let present = |_turn| next(Queue::of(queue).real, &info.wait_semaphores(&[]));
        clock::paused(|| present(state()))
    };
    fn vkQueueWaitIdle(queue: vk::Queue) -> vk::Result = |_| wait(u64::MAX, |state| idle_ns(state, &[queue]));
    fn vkDeviceWaitIdle(device: vk::Device) -> vk::Result = |_| wait(u64::MAX, |state| idle_ns(state, &queues_of(device)));
}
