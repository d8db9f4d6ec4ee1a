//! What the layer remembers of each command buffer, and how it learns the CPU time of the work in it.

use crate::hooks::lavapipe;
use crate::queries::ResultsCopy;
use crate::resources::Access;
use crate::{slice, state};
use ash::vk::{self, QueueFlags};
use gpu_model::Step;
use std::collections::HashMap;
use std::ffi::c_void;

const STOPWATCH_QUERIES: u32 = 256;

/// A query of the layer's own.
type Reading = (vk::QueryPool, u32);

#[derive(Clone, Copy)]
pub enum Op {
    /// Work between two readings of lavapipe's CPU time.
    Work {
        readings: [Reading; 2],
        items: u64,
    },
    Step(Step),
    Timestamp {
        pool: vk::QueryPool,
        query: u32,
        is_top: bool,
    },
    ResetQueries {
        pool: vk::QueryPool,
        first: u32,
        count: u32,
    },
    CopyResults(ResultsCopy),
    /// The named command needs a queue with one of these abilities.
    Needs(QueueFlags, &'static str),
    Access(Access),
}

#[derive(Default)]
pub struct CommandBuffer {
    pool: vk::CommandPool,
    pub family: u32,
    pub ops: Vec<Op>,
    stopwatches: Vec<vk::QueryPool>,
    readings: u32,
}

#[derive(Default)]
pub struct CommandBuffers {
    pub buffers: HashMap<vk::CommandBuffer, CommandBuffer>,
    families: HashMap<vk::CommandPool, u32>,
}

pub fn record(commands: vk::CommandBuffer, ops: impl IntoIterator<Item = Op>) {
    state().commands.buffers.get_mut(&commands).unwrap().ops.extend(ops);
}

/// Records a command that takes time. [`Step::Work`] says what `items` is.
pub unsafe fn work(commands: vk::CommandBuffer, needs: (QueueFlags, &'static str), items: u64, forward: impl FnOnce()) {
    let before = read_cpu_time(commands);
    forward();
    let readings = [before, read_cpu_time(commands)];
    record(commands, [Op::Needs(needs.0, needs.1), Op::Work { readings, items }]);
}

/// Lavapipe's timestamps read the CPU time of its thread. Only lavapipe allows these commands here, with no reset.
unsafe fn read_cpu_time(commands: vk::CommandBuffer) -> Reading {
    let (device, mut state) = (lavapipe(commands), state());
    let buffer = state.commands.buffers.get_mut(&commands).unwrap();
    let (stopwatch, query) = ((buffer.readings / STOPWATCH_QUERIES) as usize, buffer.readings % STOPWATCH_QUERIES);
    if stopwatch == buffer.stopwatches.len() {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
        buffer.stopwatches.push(device.create_query_pool(&info.query_count(STOPWATCH_QUERIES), None).unwrap());
    }
    buffer.readings += 1;
    let (pool, all) = (buffer.stopwatches[stopwatch], vk::PipelineStageFlags::ALL_COMMANDS);
    // It first finishes the draws before it. But it is taken only at the next flush, which the barrier is for.
    device.cmd_write_timestamp(commands, all, pool, query);
    device.cmd_pipeline_barrier(commands, all, all, Default::default(), &[vk::MemoryBarrier::default()], &[], &[]);
    (pool, query)
}

/// Call when lavapipe has run the work.
pub unsafe fn cpu_ns(device: &ash::Device, readings: [Reading; 2]) -> u64 {
    let [before, after] = readings.map(|(pool, query)| {
        let (mut ns, flags) = ([0u64], vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        device.get_query_pool_results(pool, query, &mut ns, flags).unwrap();
        ns[0]
    });
    after.saturating_sub(before)
}

unsafe fn forget(device: vk::Device, is_gone: impl Fn(vk::CommandBuffer, &CommandBuffer) -> bool) {
    for (_, buffer) in state().commands.buffers.extract_if(|handle, buffer| is_gone(*handle, buffer)) {
        buffer.stopwatches.into_iter().for_each(|pool| lavapipe(device).destroy_query_pool(pool, None));
    }
}

hooks! {
    fn vkCreateCommandPool(
        device: vk::Device,
        info: &vk::CommandPoolCreateInfo,
        allocator: *const c_void,
        made: *mut vk::CommandPool,
    ) -> vk::Result = |_, next| {
        let result = next(device, &info.queue_family_index(0), allocator, made);
        state().commands.families.insert(*made, info.queue_family_index);
        result
    };
    fn vkDestroyCommandPool(device: vk::Device, pool: vk::CommandPool, allocator: *const c_void) = |forward| {
        forget(device, |_, buffer| buffer.pool == pool);
        forward()
    };
    fn vkAllocateCommandBuffers(
        device: vk::Device,
        info: &vk::CommandBufferAllocateInfo,
        made: *mut vk::CommandBuffer,
    ) -> vk::Result = |forward| {
        let (result, pool, commands) = (forward(), info.command_pool, &mut state().commands);
        for handle in slice(made, info.command_buffer_count) {
            commands.buffers.insert(*handle, CommandBuffer { pool, family: commands.families[&pool], ..Default::default() });
        }
        result
    };
    fn vkFreeCommandBuffers(device: vk::Device, pool: vk::CommandPool, count: u32, freed: *const vk::CommandBuffer) =
        |forward| {
            forget(device, |handle, _| slice(freed, count).contains(&handle));
            forward()
        };
    fn vkBeginCommandBuffer(commands: vk::CommandBuffer, info: *const c_void) -> vk::Result = |forward| {
        state().commands.buffers.entry(commands).and_modify(|buffer| (buffer.ops, buffer.readings) = (Vec::new(), 0));
        forward()
    };
    fn vkCmdExecuteCommands(commands: vk::CommandBuffer, count: u32, secondaries: *const vk::CommandBuffer) = |forward| {
        for secondary in slice(secondaries, count) {
            let ops = state().commands.buffers[secondary].ops.clone();
            record(commands, ops);
        }
        forward()
    };
}
