//! Keeps a shim's faults away from the game. After a panic, and in a forked child, the shim only forwards calls.

use std::panic::{AssertUnwindSafe, catch_unwind, set_hook};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

static SWITCHED_OFF: AtomicBool = AtomicBool::new(false);

/// Call when the session is attached: a child forked before then may still become the game.
pub fn install() {
    extern "C" fn in_child() {
        SWITCHED_OFF.store(true, Ordering::Relaxed);
    }
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // A shim has its own copy of the standard library, so this is not the hook of a game written in Rust.
        set_hook(Box::new(|panic| {
            let fault = panic.to_string().replace('\n', " ");
            let line = format!("retake: capture is switched off by an internal fault; the program goes on: {fault}\n");
            std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).ok();
        }));
        // SAFETY: the handler only stores to an atomic, and glibc drops it if the shim is unloaded.
        unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
    });
}

pub fn is_switched_off() -> bool {
    SWITCHED_OFF.load(Ordering::Relaxed)
}

/// Runs the shim's own work. `None` if it panicked or the shim is switched off.
///
/// Forward the game's call outside this, so that it reaches the driver exactly once whatever happens here.
pub fn shielded<T>(work: impl FnOnce() -> T) -> Option<T> {
    if is_switched_off() {
        return None;
    }
    catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| SWITCHED_OFF.store(true, Ordering::Relaxed)).ok()
}
