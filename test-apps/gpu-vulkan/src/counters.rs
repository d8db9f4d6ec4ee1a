//! `VK_KHR_performance_query`, with some of RADV's names. Two counters fit a pass, and each follows from the number of
//! vertices or groups in its query, so that a test can predict it.

use crate::commands::Op;
use crate::hooks::lavapipe;
use crate::{enumerate, linked, slice, state};
use ash::vk::{
    self, CommandBuffer, PerformanceCounterResultKHR as Value, PerformanceCounterStorageKHR as Storage, QueryPool,
};
use gpu_model::{Trait, log, options};
use std::collections::HashMap;
use std::ffi::{CStr, c_void};
use std::sync::{LazyLock, Mutex, MutexGuard};

const PER_PASS: u32 = 2;
type Counter = (&'static CStr, Storage, fn(u64) -> Value);
const COUNTERS: [Counter; 6] = [
    (c"Known only here", Storage::INT32, |_| Value { int32: -1 }),
    (c"Waves", Storage::UINT64, |items| Value { uint64: items }),
    (c"VRAM read size", Storage::INT64, |items| Value { int64: 16 * items as i64 }),
    (c"VRAM write size", Storage::UINT32, |items| Value { uint32: 4 * items as u32 }),
    (c"VALU Busy", Storage::FLOAT64, |_| Value { float64: 75.0 }),
    (c"SALU Busy", Storage::FLOAT32, |_| Value { float32: 12.5 }),
];

#[derive(Default)]
struct Counting {
    is_enabled: bool,
    is_locked: bool,
    /// Each pool's counters, and the items of each query that has ended.
    pools: HashMap<QueryPool, (Vec<u32>, HashMap<u32, u64>)>,
    /// Where among its commands each buffer's latest query began or ended.
    edges: HashMap<CommandBuffer, usize>,
}

fn counting() -> MutexGuard<'static, Counting> {
    static COUNTING: LazyLock<Mutex<Counting>> = LazyLock::new(Mutex::default);
    COUNTING.lock().unwrap()
}

fn require(holds: bool, fault: &str) {
    if !holds {
        log::fault(fault);
    }
}

fn ops(commands: CommandBuffer) -> Vec<Op> {
    state().commands.buffers[&commands].ops.clone()
}

fn is_per_submit() -> bool {
    options().has(Trait::CountersPerSubmit)
}

pub unsafe fn offer_feature(chain: *const c_void) {
    if let Some(features) = linked::<vk::PhysicalDevicePerformanceQueryFeaturesKHR>(chain) {
        features.performance_counter_query_pools = options().has(Trait::Counters).into();
    }
}

/// Lavapipe would refuse to make a device with it.
pub unsafe fn take_feature(chain: *const c_void) {
    if let Some(features) = linked::<vk::PhysicalDevicePerformanceQueryFeaturesKHR>(chain) {
        counting().is_enabled = std::mem::take(&mut features.performance_counter_query_pools) != 0;
    }
}

/// `None` for a pool of another type. One of lavapipe's lends it a handle.
pub unsafe fn create_pool(device: vk::Device, info: &vk::QueryPoolCreateInfo) -> Option<QueryPool> {
    let chosen = linked::<vk::QueryPoolPerformanceCreateInfoKHR>(info.p_next)?;
    require(counting().is_enabled, "a pool of counters is made without their feature");
    let lent = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(info.query_count);
    let pool = lavapipe(device).create_query_pool(&lent, None).unwrap();
    counting()
        .pools
        .insert(pool, (slice(chosen.p_counter_indices, chosen.counter_index_count).to_vec(), HashMap::new()));
    Some(pool)
}

pub fn forget_pool(pool: QueryPool) {
    counting().pools.remove(&pool);
}

/// `None` for a pool of another type. Only first passes run, so counters that need more never complete.
pub unsafe fn results(pool: QueryPool, first: u32, count: u32, out: *mut u8, stride: u64) -> Option<vk::Result> {
    let counting = counting();
    let (chosen, ended) = counting.pools.get(&pool)?;
    for query in 0..count {
        let Some(items) = ended.get(&(first + query)).filter(|_| chosen.len() as u32 <= PER_PASS) else {
            return Some(vk::Result::NOT_READY);
        };
        let values = out.add(query as usize * stride as usize).cast::<Value>();
        (0..).zip(chosen).for_each(|(at, counter)| values.add(at).write(COUNTERS[*counter as usize].2(*items)));
    }
    Some(vk::Result::SUCCESS)
}

hooks! {
    fn vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCounters(
        physical: vk::PhysicalDevice, family: u32, count: *mut u32, counters: *mut vk::PerformanceCounterKHR,
        descriptions: *mut vk::PerformanceCounterDescriptionKHR,
    ) -> vk::Result = |_| {
        use vk::PerformanceCounterScopeKHR as Scope;
        let scope = if is_per_submit() { Scope::COMMAND_BUFFER } else { Scope::RENDER_PASS };
        _ = enumerate(&COUNTERS, count, counters, |out, row| ((*out).storage, (*out).scope) = (row.1, scope));
        enumerate(&COUNTERS, count, descriptions, |out, row| *out = (*out).name(row.0).unwrap())
    };
    fn vkGetPhysicalDeviceQueueFamilyPerformanceQueryPasses(
        physical: vk::PhysicalDevice, chosen: &vk::QueryPoolPerformanceCreateInfoKHR, passes: *mut u32,
    ) = |_| *passes = chosen.counter_index_count.div_ceil(PER_PASS);
    fn vkAcquireProfilingLock(device: vk::Device, info: *const c_void) -> vk::Result = |_| {
        let is_given = !options().has(Trait::CountersRefused);
        require(!std::mem::replace(&mut counting().is_locked, is_given), "the profiling lock is acquired twice");
        if is_given { vk::Result::SUCCESS } else { vk::Result::TIMEOUT }
    };
    fn vkReleaseProfilingLock(device: vk::Device) =
        |_| require(std::mem::take(&mut counting().is_locked), "the profiling lock is released, and was not held");

    fn vkCmdBeginQuery(commands: CommandBuffer, pool: QueryPool, query: u32, flags: u32) = |forward| {
        if !counting().pools.contains_key(&pool) {
            return forward();
        }
        if options().has(Trait::CountersCrash) {
            std::process::abort();
        }
        let before = ops(commands);
        let resets = |op: &Op| matches!(op, Op::ResetQueries { pool: reset, .. } if *reset == pool);
        require(counting().is_locked, "counters are read without the profiling lock");
        require(!before.iter().any(resets), "counters are reset in the command buffer that reads them");
        require(!is_per_submit() || before.is_empty(), "counters of a command buffer begin after its first command");
        counting().edges.insert(commands, before.len());
    };
    fn vkCmdEndQuery(commands: CommandBuffer, pool: QueryPool, query: u32) = |forward| {
        if !counting().pools.contains_key(&pool) {
            return forward();
        }
        let (all, mut counting) = (ops(commands), counting());
        let begun = counting.edges.insert(commands, all.len()).unwrap();
        let items = all[begun..].windows(2).map(|pair| match pair {
            [Op::Needs(_, "a draw" | "a dispatch"), Op::Work { items, .. }] => *items,
            _ => 0,
        });
        counting.pools.get_mut(&pool).unwrap().1.insert(query, items.sum());
    };
    fn vkEndCommandBuffer(commands: CommandBuffer) -> vk::Result = |forward| {
        let ended = counting().edges.remove(&commands);
        if let Some(ended) = ended {
            let all = ops(commands);
            require(!is_per_submit() || ended == all.len(), "counters of a command buffer end before its last command");
            require(!all.iter().any(|op| matches!(op, Op::Timestamp { .. })), "a pass is timed while it is counted");
        }
        forward()
    };
}
