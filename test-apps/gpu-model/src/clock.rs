//! The process's monotonic clock, which stands still while the software driver works.
//!
//! It runs behind the kernel's by the length of all pauses so far. Other processes do not share it, and a time budget
//! that the process sets itself lasts longer in truth. Sleeps take their real time.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

const BILLION: u64 = 1_000_000_000;
/// Threads inherit their names, which is how those that the driver starts are known.
const DRIVER_THREAD: &[u8; 16] = b"test-gpu-driver\0";

/// How far the clock is behind the kernel's.
static LAG_NS: AtomicU64 = AtomicU64::new(0);
/// The least of `HOLDS`. Reading the clock takes no lock, since signal handlers and forked children read it too.
static LIMIT_NS: AtomicU64 = AtomicU64::new(u64::MAX);
/// The latest reading, below which no later one may fall.
static LATEST_NS: AtomicU64 = AtomicU64::new(0);
/// The times that the clock may not pass, one for each thread that is pausing or waiting.
static HOLDS: Mutex<Vec<u64>> = Mutex::new(Vec::new());

pub fn now_ns() -> u64 {
    // In this order, a pause that begins or ends meanwhile can only make the reading early.
    let (kernel_ns, limit_ns) = (kernel_ns(libc::CLOCK_MONOTONIC), LIMIT_NS.load(SeqCst));
    let now_ns = kernel_ns.saturating_sub(LAG_NS.load(SeqCst)).min(limit_ns);
    LATEST_NS.fetch_max(now_ns, SeqCst).max(now_ns)
}

thread_local! {
    /// The CPU time that this thread has spent in pauses. A GPU's work would have cost it none.
    static PAUSED_CPU_NS: Cell<u64> = const { Cell::new(0) };
}

/// Does `work` in no time, also by the thread's CPU clock. Pauses may nest.
pub fn paused<T>(work: impl FnOnce() -> T) -> T {
    let (_hold, earlier_ns, start_ns) = (Hold::at(now_ns()), PAUSED_CPU_NS.get(), thread_cpu_ns());
    let result = work();
    PAUSED_CPU_NS.set(earlier_ns + (thread_cpu_ns() - start_ns));
    result
}

/// Sleeps until the clock reads `time_ns`, and no longer by that clock, however late the thread is woken.
pub fn wait_until(time_ns: u64) {
    if now_ns() >= time_ns {
        return;
    }
    let _hold = Hold::at(time_ns);
    while let Some(left_ns) = time_ns.checked_sub(now_ns()).filter(|left_ns| *left_ns > 0) {
        std::thread::sleep(Duration::from_nanos(left_ns));
    }
}

/// The CPU time of the calling thread. With `LP_NUM_THREADS=0`, llvmpipe does all of a draw on the thread that asks.
pub fn thread_cpu_ns() -> u64 {
    kernel_ns(libc::CLOCK_THREAD_CPUTIME_ID)
}

/// Threads that `start` starts read their own CPU time as the monotonic clock, and so do the timestamps that they take.
pub fn start_driver_threads<T>(start: impl FnOnce() -> T) -> T {
    // Settles that this thread is not one of them.
    is_driver_thread();
    let own_name = thread_name();
    // SAFETY: both names end in a zero within 16 bytes.
    let rename = |name: &[u8; 16]| unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
    rename(DRIVER_THREAD);
    let started = start();
    rename(&own_name);
    started
}

/// What [`install!`](crate::install) exports.
///
/// # Safety
/// `time` must be writable.
pub unsafe fn clock_gettime(id: libc::clockid_t, time: *mut libc::timespec) -> i32 {
    let ns = match id {
        libc::CLOCK_MONOTONIC if is_driver_thread() => thread_cpu_ns(),
        libc::CLOCK_MONOTONIC => now_ns(),
        libc::CLOCK_THREAD_CPUTIME_ID => thread_cpu_ns().saturating_sub(PAUSED_CPU_NS.get()),
        // SAFETY: the caller's promise.
        _ => return unsafe { KERNEL_CLOCK(id, time) },
    };
    // SAFETY: the caller's promise.
    unsafe { time.write(libc::timespec { tv_sec: (ns / BILLION) as _, tv_nsec: (ns % BILLION) as _ }) };
    0
}

struct Hold(u64);

impl Hold {
    fn at(time_ns: u64) -> Self {
        change_holds(|holds| holds.push(time_ns));
        Self(time_ns)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        change_holds(|holds| _ = holds.iter().position(|time_ns| *time_ns == self.0).map(|at| holds.swap_remove(at)));
    }
}

fn change_holds(change: impl FnOnce(&mut Vec<u64>)) {
    let mut holds = HOLDS.lock().unwrap_or_else(PoisonError::into_inner);
    change(&mut holds);
    // The time for which the clock has stood at its limit is never made up.
    let stood_at_ns = LIMIT_NS.load(SeqCst);
    LAG_NS.fetch_max(kernel_ns(libc::CLOCK_MONOTONIC).saturating_sub(stood_at_ns), SeqCst);
    LIMIT_NS.store(holds.iter().copied().min().unwrap_or(u64::MAX), SeqCst);
}

fn thread_name() -> [u8; 16] {
    let mut name = [0; 16];
    // SAFETY: a name has at most 16 bytes.
    unsafe { libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr()) };
    name
}

fn is_driver_thread() -> bool {
    thread_local!(static ANSWER: Cell<Option<bool>> = const { Cell::new(None) });
    let answer = ANSWER.get().unwrap_or_else(|| thread_name() == *DRIVER_THREAD);
    ANSWER.set(Some(answer));
    answer
}

type ReadClock = unsafe extern "C" fn(libc::clockid_t, *mut libc::timespec) -> i32;

/// The C library's function. It is found by its version, because shims and rigs replace `dlsym`.
static KERNEL_CLOCK: LazyLock<ReadClock> = LazyLock::new(|| {
    // SAFETY: the names end in a zero, and the symbol has this type.
    let function: Option<ReadClock> = unsafe {
        std::mem::transmute(libc::dlvsym(libc::RTLD_NEXT, c"clock_gettime".as_ptr(), c"GLIBC_2.17".as_ptr()))
    };
    function.expect("the C library has clock_gettime")
});

fn kernel_ns(id: libc::clockid_t) -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is writable.
    unsafe { KERNEL_CLOCK(id, &mut time) };
    time.tv_sec as u64 * BILLION + time.tv_nsec as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_stands_still_in_a_pause_and_never_makes_the_time_up() {
        let (before, after) = paused(|| {
            let before = now_ns();
            paused(|| std::thread::sleep(Duration::from_millis(20)));
            (before, now_ns())
        });
        assert_eq!(before, after);
        assert!(now_ns() + 20_000_000 <= kernel_ns(libc::CLOCK_MONOTONIC));
        wait_until(after + 1_000_000);
        assert!(now_ns() >= after + 1_000_000);
    }
}
