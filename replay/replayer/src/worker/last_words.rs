//! A worker that dies leaves word of the call that it was in.

use retake_replay::Progress;
use std::io;
use std::os::fd::{AsFd, IntoRawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

static PROGRESS: OnceLock<&Progress> = OnceLock::new();
static PIPE: AtomicI32 = AtomicI32::new(-1);

/// Keeps standard output's pipe for the last words, and sends what a driver prints there to standard error.
pub fn prepare(progress: &'static Progress) -> io::Result<()> {
    extern "C" fn write_call() {
        if let Some(call) = PROGRESS.get().and_then(|progress| progress.call()) {
            let bytes = call.to_ne_bytes();
            // SAFETY: the pointer and length are those of `bytes`, and `write` may be called in a signal handler.
            unsafe { libc::write(PIPE.load(Relaxed), bytes.as_ptr().cast(), bytes.len()) };
        }
    }
    extern "C" fn on_fault(signal: libc::c_int) {
        write_call();
        // SAFETY: `raise` may be called in a signal handler. The action has been reset, so it ends the process.
        unsafe { libc::raise(signal) };
    }

    PROGRESS.get_or_init(|| progress);
    PIPE.store(io::stdout().as_fd().try_clone_to_owned()?.into_raw_fd(), Relaxed);
    rustix::stdio::dup2_stdout(io::stderr())?;
    // SAFETY: all zeroes are a valid `sigaction`, and both handlers only read atomics and write to a pipe.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_fault as extern "C" fn(libc::c_int) as usize;
        action.sa_flags = libc::SA_RESETHAND | libc::SA_ONSTACK;
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGTRAP] {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
        libc::atexit(write_call);
    }
    Ok(())
}
