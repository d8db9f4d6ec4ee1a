//! Loaded into every process under the launcher, whichever API it uses, or none.
//!
//! It puts the shims back into the environment of each program that is started, notes those programs in the
//! launcher's journal, and holds the function behind `include/retake.h`.

mod environment;
mod exec;
mod journal;

use environment::RequiredVariables;
use retake_runtime::Config;
use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Made at load time: between `fork` and `exec`, nothing may allocate or lock.
struct Launch {
    required: RequiredVariables,
    journal: journal::Journal,
}

static LAUNCH: OnceLock<Launch> = OnceLock::new();
static REQUESTS: AtomicU64 = AtomicU64::new(0);

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = on_load;

extern "C" fn on_load() {
    exec::find_real_functions();
    let Some(config) = Config::from_environment() else { return };
    let is_masked = !config.manifest.exists();
    let Some((required, journal)) = RequiredVariables::new(&config, is_masked).zip(journal::Journal::new(&config))
    else {
        return;
    };
    LAUNCH.get_or_init(|| Launch { required, journal }).journal.note_loaded();
    // Steam's container starts its first program from a process that has no shim, so no `exec` has mended this one.
    if is_masked {
        // SAFETY: the program has yet to start, so no other thread reads the environment.
        unsafe { exec::mend_own_environment() };
    }
}

/// Asks for the next frame that begins. Returns 1, or 0 if there is no launcher to take it.
#[unsafe(no_mangle)]
pub extern "C" fn retake_request_capture() -> c_int {
    REQUESTS.fetch_add(1, Relaxed);
    LAUNCH.get().is_some_and(|launch| launch.journal.is_open()).into()
}

/// For the shims' sessions.
#[unsafe(no_mangle)]
pub extern "C" fn retake_captures_requested() -> u64 {
    REQUESTS.load(Relaxed)
}
