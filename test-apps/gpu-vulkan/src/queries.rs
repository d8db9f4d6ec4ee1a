//! Timestamps, which come from the model. Other queries are lavapipe's, and are ready as soon as they are submitted.

use crate::commands::{Op, record};
use crate::signals::wait;
use crate::{State, slice, state};
use ash::vk::{self, CommandBuffer, QueryPool, QueryResultFlags as Flags, QueueFlags};
use gpu_model::{Trait, clock, options};
use std::collections::HashMap;
use std::ffi::c_void;

const NEEDS: Op =
    Op::Needs(QueueFlags::from_raw(QueueFlags::GRAPHICS.as_raw() | QueueFlags::COMPUTE.as_raw()), "a query");

/// For each pool of timestamps, when each is taken; `None` after a reset.
#[derive(Default)]
pub struct Queries(HashMap<QueryPool, Vec<Option<u64>>>);

#[derive(Clone, Copy)]
pub struct ResultsCopy {
    pool: QueryPool,
    first: u32,
    count: u32,
    buffer: vk::Buffer,
    offset: u64,
    stride: u64,
    flags: Flags,
}

impl Queries {
    pub fn take(&mut self, pool: QueryPool, query: u32, time_ns: u64) {
        self.0.get_mut(&pool).unwrap()[query as usize] = Some(time_ns).filter(|_| !are_stuck());
    }

    pub fn reset(&mut self, pool: QueryPool, first: u32, count: u32) {
        self.0.entry(pool).and_modify(|times| times[first as usize..][..count as usize].fill(None));
    }

    fn times(&self, pool: QueryPool, first: u32, count: u32) -> &[Option<u64>] {
        &self.0[&pool][first as usize..][..count as usize]
    }
}

fn are_stuck() -> bool {
    options().has(Trait::StuckQueries)
}

/// What reading timestamps at `now_ns` writes, each piece with its offset; and whether all were ready.
fn results(
    state: &State,
    times: &[Option<u64>],
    now_ns: u64,
    stride: u64,
    flags: Flags,
) -> (Vec<(u64, Vec<u8>)>, bool) {
    let width = if flags.contains(Flags::TYPE_64) { 8 } else { 4 };
    let (mut pieces, mut are_ready) = (Vec::new(), true);
    for (index, time_ns) in times.iter().enumerate() {
        let ticks = time_ns.filter(|time_ns| *time_ns <= now_ns).map(|time_ns| state.gpu.counter.ticks(time_ns));
        let availability = flags.contains(Flags::WITH_AVAILABILITY).then_some(u64::from(ticks.is_some()));
        for (place, value) in [(0, ticks), (width, availability)] {
            pieces.extend(
                value.map(|value| (index as u64 * stride + place, value.to_le_bytes()[..width as usize].to_vec())),
            );
        }
        are_ready &= ticks.is_some();
    }
    (pieces, are_ready)
}

impl ResultsCopy {
    pub fn run(&self, state: &mut State, time_ns: u64) {
        let (memory, start) = state.resources.place(self.buffer);
        let times = state.queries.times(self.pool, self.first, self.count);
        for (offset, bytes) in results(state, times, time_ns, self.stride, self.flags).0 {
            state.memory.write_at(time_ns, (memory, start + self.offset + offset), bytes);
        }
    }
}

fn is_of_timestamps(pool: QueryPool) -> bool {
    state().queries.0.contains_key(&pool)
}

hooks! {
    fn vkCreateQueryPool(device: vk::Device, info: &vk::QueryPoolCreateInfo, allocator: *const c_void, made: *mut QueryPool)
        -> vk::Result = |forward| {
        if let Some(pool) = crate::counters::create_pool(device, info) {
            *made = pool;
            return vk::Result::SUCCESS;
        }
        let result = forward();
        if info.query_type == vk::QueryType::TIMESTAMP {
            state().queries.0.insert(*made, vec![None; info.query_count as usize]);
        }
        result
    };
    fn vkDestroyQueryPool(device: vk::Device, pool: QueryPool, allocator: *const c_void) = |forward| {
        state().queries.0.remove(&pool);
        crate::counters::forget_pool(pool);
        forward()
    };
    fn vkResetQueryPool(device: vk::Device, pool: QueryPool, first: u32, count: u32) = |forward| {
        state().queries.reset(pool, first, count);
        forward()
    };
    fn vkCmdResetQueryPool(commands: CommandBuffer, pool: QueryPool, first: u32, count: u32) = |forward| {
        record(commands, [NEEDS, Op::ResetQueries { pool, first, count }]);
        forward()
    };
    fn vkCmdWriteTimestamp(commands: CommandBuffer, stage: vk::PipelineStageFlags, pool: QueryPool, query: u32) =
        |_| record(commands, [NEEDS, Op::Timestamp { pool, query, is_top: stage == vk::PipelineStageFlags::TOP_OF_PIPE }]);
    fn vkCmdWriteTimestamp2(commands: CommandBuffer, stage: vk::PipelineStageFlags2, pool: QueryPool, query: u32) = |_| {
        let is_top = vk::PipelineStageFlags2::TOP_OF_PIPE.contains(stage);
        record(commands, [NEEDS, Op::Timestamp { pool, query, is_top }])
    };
    fn vkCmdCopyQueryPoolResults(
        commands: CommandBuffer, pool: QueryPool, first: u32, count: u32, buffer: vk::Buffer, offset: u64, stride: u64,
        flags: Flags,
    ) = |forward| if is_of_timestamps(pool) {
        record(commands, [NEEDS, Op::CopyResults(ResultsCopy { pool, first, count, buffer, offset, stride, flags })])
    } else if !are_stuck() {
        forward()
    };
    fn vkGetQueryPoolResults(
        device: vk::Device, pool: QueryPool, first: u32, count: u32, size: usize, out: *mut u8, stride: u64, flags: Flags,
    ) -> vk::Result = |forward| {
        if let Some(result) = crate::counters::results(pool, first, count, out, stride) {
            return result;
        }
        let patience_ns = if flags.contains(Flags::WAIT) { u64::MAX } else { 0 };
        if !is_of_timestamps(pool) {
            // Lavapipe waits for its queue here, which no submit may use meanwhile.
            let ask = |_turn| forward();
            return if are_stuck() { _ = wait(patience_ns, |_| None); vk::Result::NOT_READY } else { ask(state()) };
        }
        _ = wait(patience_ns, |state| {
            state.queries.times(pool, first, count).iter().try_fold(0, |latest_ns, time_ns| Some(latest_ns.max((*time_ns)?)))
        });
        let state = state();
        let (pieces, are_ready) = results(&state, state.queries.times(pool, first, count), clock::now_ns(), stride, flags);
        pieces.iter().for_each(|(offset, bytes)| out.add(*offset as usize).copy_from(bytes.as_ptr(), bytes.len()));
        if are_ready { vk::Result::SUCCESS } else { vk::Result::NOT_READY }
    };
    fn vkGetCalibratedTimestamps(
        device: vk::Device, count: u32, infos: *const vk::CalibratedTimestampInfoEXT, out: *mut u64, deviation: *mut u64,
    ) -> vk::Result = |forward| {
        let (result, counter, now_ns) = (forward(), state().gpu.counter, clock::now_ns());
        for (index, info) in slice(infos, count).iter().enumerate() {
            match info.time_domain {
                vk::TimeDomainEXT::DEVICE => *out.add(index) = counter.ticks(now_ns),
                vk::TimeDomainEXT::CLOCK_MONOTONIC => *out.add(index) = now_ns,
                _ => {}
            }
        }
        *deviation = counter.period_ns;
        result
    };
}
