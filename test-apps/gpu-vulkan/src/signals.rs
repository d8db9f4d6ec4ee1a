//! Fences and semaphores, which are signalled at times on the model's timeline, and waiting for them.

use crate::{State, linked, slice, state, submits};
use ash::vk::{self, Fence, Handle, Semaphore};
use gpu_model::clock;
use std::collections::HashMap;
use std::ffi::c_void;
use std::time::Duration;

/// How often to look whether another thread has submitted what is waited for.
const POLL: Duration = Duration::from_micros(200);

/// A fence or a binary semaphore has the value 1 while it is signalled.
#[derive(Default)]
struct Signal {
    is_timeline: bool,
    /// Each value that it has taken or will take, with the time.
    values: Vec<(u64, u64)>,
}

#[derive(Default)]
pub struct Signals(HashMap<u64, Signal>);

impl Signals {
    pub fn signal(&mut self, handle: impl Handle, value: u64, time_ns: u64) {
        if let Some(signal) = self.0.get_mut(&handle.as_raw()) {
            signal.values.push((if signal.is_timeline { value } else { 1 }, time_ns));
        }
    }

    /// When it reaches the value, if that has been submitted.
    pub fn time_ns(&self, handle: impl Handle, value: u64) -> Option<u64> {
        let signal = &self.0[&handle.as_raw()];
        let reaching = signal.values.iter().filter(|(reached, _)| !signal.is_timeline || *reached >= value);
        reaching.map(|(_, time_ns)| *time_ns).min()
    }

    /// Takes the oldest signal of a fence or a binary semaphore.
    pub fn unsignal(&mut self, handle: impl Handle) {
        let signal = self.0.get_mut(&handle.as_raw()).unwrap();
        if !signal.is_timeline && !signal.values.is_empty() {
            signal.values.remove(0);
        }
    }

    /// When all of them, or the first, reach their values.
    fn all_or_first_ns(&self, wanted: impl Iterator<Item = (u64, u64)>, wants_all: bool) -> Option<u64> {
        let mut times = wanted.map(|(handle, value)| self.time_ns(Semaphore::from_raw(handle), value));
        if wants_all {
            times.try_fold(0, |latest_ns, time_ns| Some(latest_ns.max(time_ns?)))
        } else {
            times.flatten().min()
        }
    }
}

/// Waits for the time that `due_ns` gives, which is `None` while that is not known.
pub fn wait(timeout_ns: u64, due_ns: impl Fn(&State) -> Option<u64>) -> vk::Result {
    let deadline_ns = clock::now_ns().saturating_add(timeout_ns);
    loop {
        let (due_ns, now_ns) = (due_ns(&state()), clock::now_ns());
        match due_ns {
            Some(due_ns) if due_ns <= now_ns => {
                state().memory.land_writes();
                return vk::Result::SUCCESS;
            }
            _ if deadline_ns <= now_ns => return vk::Result::TIMEOUT,
            Some(due_ns) => clock::wait_until(due_ns.min(deadline_ns)),
            None => std::thread::sleep(POLL),
        }
    }
}

fn add(handle: impl Handle, is_timeline: bool, first_value: Option<u64>) {
    let values = first_value.map(|value| (value, 0)).into_iter().collect();
    state().signals.0.insert(handle.as_raw(), Signal { is_timeline, values });
}

fn acquired(result: vk::Result, semaphore: Semaphore, fence: Fence) -> vk::Result {
    if matches!(result, vk::Result::SUCCESS | vk::Result::SUBOPTIMAL_KHR) {
        let signals = &mut state().signals;
        signals.signal(semaphore, 1, 0);
        signals.signal(fence, 1, 0);
    }
    result
}

hooks! {
    fn vkCreateFence(device: vk::Device, info: &vk::FenceCreateInfo, allocator: *const c_void, made: *mut Fence)
        -> vk::Result = |forward| {
        let result = forward();
        add(*made, false, info.flags.contains(vk::FenceCreateFlags::SIGNALED).then_some(1));
        result
    };
    fn vkCreateSemaphore(device: vk::Device, info: &vk::SemaphoreCreateInfo, allocator: *const c_void, made: *mut Semaphore)
        -> vk::Result = |forward| {
        let (result, kind) = (forward(), linked::<vk::SemaphoreTypeCreateInfo>(info.p_next));
        let first_value = kind.filter(|it| it.semaphore_type == vk::SemaphoreType::TIMELINE).map(|it| it.initial_value);
        add(*made, first_value.is_some(), first_value);
        result
    };
    fn vkResetFences(device: vk::Device, count: u32, fences: *const Fence) -> vk::Result = |_| {
        slice(fences, count).iter().for_each(|fence| state().signals.unsignal(*fence));
        vk::Result::SUCCESS
    };
    fn vkGetFenceStatus(device: vk::Device, fence: Fence) -> vk::Result = |_| {
        match wait(0, |state| state.signals.time_ns(fence, 1)) {
            vk::Result::TIMEOUT => vk::Result::NOT_READY,
            signalled => signalled,
        }
    };
    fn vkWaitForFences(device: vk::Device, count: u32, fences: *const Fence, wants_all: u32, timeout_ns: u64)
        -> vk::Result = |_| {
        let wanted = || slice(fences, count).iter().map(|fence| (fence.as_raw(), 1));
        wait(timeout_ns, |state| state.signals.all_or_first_ns(wanted(), wants_all != 0))
    };
    fn vkWaitSemaphores(device: vk::Device, info: &vk::SemaphoreWaitInfo, timeout_ns: u64) -> vk::Result = |_| {
        let handles = || slice(info.p_semaphores, info.semaphore_count).iter().map(|semaphore| semaphore.as_raw());
        let wanted = || handles().zip(slice(info.p_values, info.semaphore_count).iter().copied());
        let wants_all = !info.flags.contains(vk::SemaphoreWaitFlags::ANY);
        wait(timeout_ns, |state| state.signals.all_or_first_ns(wanted(), wants_all))
    };
    fn vkGetSemaphoreCounterValue(device: vk::Device, semaphore: Semaphore, out: *mut u64) -> vk::Result = |_| {
        let (now_ns, state) = (clock::now_ns(), state());
        let reached = state.signals.0[&semaphore.as_raw()].values.iter().filter(|(_, time_ns)| *time_ns <= now_ns);
        *out = reached.map(|(value, _)| *value).max().unwrap_or(0);
        vk::Result::SUCCESS
    };
    fn vkSignalSemaphore(device: vk::Device, info: &vk::SemaphoreSignalInfo) -> vk::Result = |_| {
        state().signals.signal(info.semaphore, info.value, clock::now_ns());
        submits::submit([])
    };
    fn vkAcquireNextImage(
        device: vk::Device, swapchain: vk::SwapchainKHR, timeout_ns: u64, semaphore: Semaphore, fence: Fence, out: *mut u32,
    ) -> vk::Result = |forward| acquired(clock::paused(forward), semaphore, fence);
    fn vkAcquireNextImage2(device: vk::Device, info: &vk::AcquireNextImageInfoKHR, out: *mut u32) -> vk::Result =
        |forward| acquired(clock::paused(forward), info.semaphore, info.fence);
}
