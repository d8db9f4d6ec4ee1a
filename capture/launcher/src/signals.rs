//! Catches the signals that would end the launcher, for as long as there is a program to pass them on to.

use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

const PASSED_ON: [i32; 4] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];

/// A handler cannot be removed, so one that took the place of the default action takes that action while this is set.
static IS_RELEASED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub struct Signals(SignalsInfo<WithRawSiginfo>);

impl Signals {
    pub fn catch() -> io::Result<Self> {
        // A signal that is ignored, as under nohup, must stay so for the program.
        let caught: Vec<_> = PASSED_ON.into_iter().filter(|signal| action(*signal) != libc::SIG_IGN).collect();
        for &signal in &caught {
            if action(signal) == libc::SIG_DFL {
                signal_hook::flag::register_conditional_default(signal, Arc::clone(&IS_RELEASED))?;
            }
        }
        let signals = SignalsInfo::new(caught)?;
        IS_RELEASED.store(false, SeqCst);
        Ok(Self(signals))
    }

    pub fn pending(&mut self) -> impl Iterator<Item = libc::siginfo_t> + use<> {
        self.0.pending()
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        IS_RELEASED.store(true, SeqCst);
    }
}

fn action(signal: i32) -> libc::sighandler_t {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction
    }
}
