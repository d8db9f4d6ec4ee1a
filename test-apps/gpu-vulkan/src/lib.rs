//! The test GPU's rig for Vulkan: a layer that lies directly on lavapipe. `docs/testing.md` says how to run under it.
//!
//! Lavapipe runs each submit at once, while the clock is paused. Fences, semaphores and timestamps never reach it: the
//! layer answers for them from [`gpu_model`]'s timeline. What a real driver would not forgive goes to the model's log.
//!
//! The layer is a driver in all but name, so its functions are unsafe as a whole. They share one contract: the program
//! keeps to the specification's valid usage.
#![allow(unsafe_op_in_unsafe_fn, non_snake_case, clippy::too_many_arguments)]

#[macro_use]
mod hooks;

mod addresses;
mod barriers;
mod commands;
mod counters;
mod device;
mod instance;
#[path = "../../../shims/vulkan/src/loader/link.rs"]
mod link;
mod memory;
mod queries;
mod queues;
mod resources;
mod signals;
mod submits;
mod transfers;
mod work;

use ash::vk;
use gpu_model::{Gpu, clock, options};
use std::ffi::c_void;
use std::sync::{LazyLock, Mutex, MutexGuard};

gpu_model::install!();

/// Every command that the layer takes part in.
const HOOKS: &[&[hooks::Hook]] = &[
    addresses::HOOKS,
    barriers::HOOKS,
    commands::HOOKS,
    counters::HOOKS,
    device::HOOKS,
    instance::HOOKS,
    memory::HOOKS,
    queries::HOOKS,
    queues::HOOKS,
    resources::HOOKS,
    signals::HOOKS,
    submits::HOOKS,
    transfers::HOOKS,
    work::HOOKS,
];

/// The one GPU that all devices of a process share.
struct State {
    gpu: Gpu,
    commands: commands::CommandBuffers,
    memory: memory::Allocations,
    queries: queries::Queries,
    resources: resources::Resources,
    signals: signals::Signals,
    /// Batches whose semaphores nobody has promised to signal yet, in the order of their submits.
    blocked: Vec<submits::Batch>,
}

/// The GPU as it is by now. It has no thread, so this is also when its writes to memory land.
fn state() -> MutexGuard<'static, State> {
    static STATE: LazyLock<Mutex<State>> = LazyLock::new(|| {
        let (commands, memory, queries, resources, signals, blocked) = Default::default();
        let gpu = Gpu::new(options(), clock::now_ns());
        Mutex::new(State { gpu, commands, memory, queries, resources, signals, blocked })
    });
    let mut state = STATE.lock().expect("a panic in a layer ends the process");
    state.memory.land_writes();
    state
}

unsafe fn slice<'a, T>(start: *const T, count: u32) -> &'a [T] {
    start.as_ref().map_or(&[], |_| std::slice::from_raw_parts(start, count as usize))
}

/// The structures of a `pNext` chain.
unsafe fn links(next: *const c_void) -> impl Iterator<Item = *mut vk::BaseOutStructure<'static>> {
    let mut next: *mut vk::BaseOutStructure = next.cast_mut().cast();
    std::iter::from_fn(move || next.as_ref().map(|link| link.p_next).map(|after| std::mem::replace(&mut next, after)))
}

unsafe fn linked<'a, T: vk::TaggedStructure>(next: *const c_void) -> Option<&'a mut T> {
    links(next).filter(|link| (**link).s_type == T::STRUCTURE_TYPE).find_map(|link| link.cast::<T>().as_mut())
}

/// Answers a command that is called once for the count and again for the items.
unsafe fn enumerate<T, U>(items: &[T], count: *mut u32, out: *mut U, put: impl Fn(*mut U, &T)) -> vk::Result {
    *count = if out.is_null() { items.len() as u32 } else { (*count).min(items.len() as u32) };
    if !out.is_null() {
        items.iter().take(*count as usize).enumerate().for_each(|(index, item)| put(out.add(index), item));
    }
    if (*count as usize) < items.len() { vk::Result::INCOMPLETE } else { vk::Result::SUCCESS }
}
