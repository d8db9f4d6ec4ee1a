//! The replaying process: confines itself, loads one capture, and answers questions until its client goes.

mod answers;
mod client;
mod confine;
mod gpm;
mod last_words;
mod stable_clock;

pub(crate) use confine::{NO_CONFINEMENT, variables};

use crate::Error;
use crate::protocol::VERSION;
use client::Client;
use retake_format::{Capture, Description};
use std::ffi::{CString, OsString, c_char};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The first argument of a worker. The client's version follows, and then any capture and device.
pub(crate) const FLAG: &str = "--retake-replayer";

static CAN_SERVE: AtomicBool = AtomicBool::new(false);

/// Call this first in `main`, after setting up any log. In a process that was started to replay, it never returns.
pub fn serve_if_asked() {
    CAN_SERVE.store(true, Relaxed);
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == FLAG) {
        serve(&arguments.collect::<Vec<_>>());
    }
}

/// This path still leads to the running executable after an upgrade has replaced the file.
pub(crate) fn own_program() -> Result<PathBuf, Error> {
    let unprepared =
        || Error::Failed("this program must call `retake_replayer::serve_if_asked` first in `main`".into());
    CAN_SERVE.load(Relaxed).then(|| "/proc/self/exe".into()).ok_or_else(unprepared)
}

fn serve(arguments: &[OsString]) -> ! {
    let capture = arguments.get(1).map(|path| Capture::open(Path::new(path))).transpose();
    // Before any thread starts, since it holds only for later ones.
    let is_confined = confine::confine().map_err(Error::failed("cannot confine the replay"));
    keep_freed_memory();
    let (client, questions) = Client::connect();
    let answer = || {
        if arguments.first().is_none_or(|version| version != VERSION) {
            return Err(Error::Failed(format!(
                "the program that is to replay is of another version, Retake {VERSION}"
            )));
        }
        last_words::prepare(&client.progress).map_err(Error::failed("cannot watch the driver"))?;
        tracing::debug!(?is_confined, "replay process");
        let (is_confined, device) = (is_confined?, arguments.get(2).map(|device| device.to_string_lossy()));
        match capture? {
            // It lives as long as the process, whose other threads read it too.
            Some(capture) => {
                take_name_of_game(&capture)?;
                answers::about_capture(Box::leak(Box::new(capture)), device.as_deref(), client, &questions)
            }
            None => answers::about_machine(is_confined, client, &questions),
        }
    };
    match answer() {
        Ok(()) => client::leave(),
        Err(error) => client.die(error),
    }
}

/// Mesa chooses its workarounds and tuning for a game by the C library's name for the process. What `ps` shows stays.
fn take_name_of_game(capture: &Capture) -> Result<(), Error> {
    unsafe extern "C" {
        static mut program_invocation_name: *mut c_char;
        static mut program_invocation_short_name: *mut c_char;
    }
    let name = capture.attachment(Description::INVOKED_AS)?.unwrap_or(capture.description().program.as_bytes());
    if let Ok(name) = CString::new(name).map(CString::into_raw) {
        // SAFETY: the string is never freed, and no driver is loaded yet to read it.
        unsafe { (program_invocation_name, program_invocation_short_name) = (name, name) };
    }
    Ok(())
}

/// A software driver allocates and frees its bins in every pass. If the C library gave them back to the kernel each
/// time, the page faults would be timed as part of the draws: half as much again, for many small triangles.
fn keep_freed_memory() {
    const MIB: i32 = 1 << 20;
    let settings =
        [(libc::M_TRIM_THRESHOLD, i32::MAX), (libc::M_TOP_PAD, 64 * MIB), (libc::M_MMAP_THRESHOLD, 32 * MIB)];
    for (parameter, value) in settings {
        // SAFETY: these only tune the allocator.
        unsafe { libc::mallopt(parameter, value) };
    }
}
