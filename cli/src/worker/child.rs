//! The child's side: does one job, keeps up a pulse, and leaves word of the call that it dies in.

use super::channel::Report;
use super::{JOBS, Job};
use crate::{lines, status};
use anyhow::{Context, anyhow};
use retake_format::{Capture, Picture};
use retake_replay::Progress;
use std::io::{self, BufReader, Write};
use std::os::fd::{AsFd, IntoRawFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

pub const PULSE: Duration = Duration::from_millis(100);

static LINK: OnceLock<Link> = OnceLock::new();
/// The pipe on which a dying child writes the position of its call.
static LAST_WORDS: AtomicI32 = AtomicI32::new(-1);

#[derive(clap::Args)]
pub struct Arguments {
    job: String,
    file: Option<PathBuf>,
}

/// A job's tie to the parent.
pub struct Link {
    /// Shown as a progress bar. A job that stops reporting here is taken to hang.
    pub progress: Progress,
    /// Whether the job is kept from the user's files.
    pub is_confined: bool,
    capture: Mutex<Option<Result<Capture, retake_format::Error>>>,
    channel: Mutex<UnixStream>,
}

impl Link {
    /// Takes the capture that the parent named, and unpacks its blobs while the job starts its driver.
    pub fn capture(&self) -> anyhow::Result<Arc<Capture>> {
        self.progress.report("reading the capture", 0, 0);
        let capture = self.capture.lock().ok().and_then(|mut capture| capture.take());
        let capture = Arc::new(capture.context("the job was given no capture")??);
        let ahead = Arc::clone(&capture);
        // The job meets any fault again when it asks for the blob.
        std::thread::spawn(move || ahead.unpack_small_streams().ok());
        Ok(capture)
    }

    /// Hands the parent a picture now. It waits while the parent is behind.
    pub fn show(&self, picture: &Picture) {
        self.send(&Report::Picture { width: picture.width, height: picture.height }, &picture.rgb);
    }

    fn send(&self, report: &Report, payload: &[u8]) {
        let mut channel = self.channel.lock().unwrap_or_else(PoisonError::into_inner);
        if lines::send(&mut *channel, report).and_then(|()| channel.write_all(payload)).is_err() {
            leave();
        }
    }
}

pub struct Entry {
    name: &'static str,
    run: fn(serde_json::Value, &Link) -> anyhow::Result<String>,
}

pub const fn entry<J: Job>() -> Entry {
    Entry { name: J::NAME, run: |job, link| Ok(serde_json::to_string(&serde_json::from_value::<J>(job)?.run(link)?)?) }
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

pub fn serve(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let entry = JOBS.iter().find(|entry| entry.name == arguments.job).context("there is no such job")?;
    let channel = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let job = lines::receive(&mut BufReader::new(&channel))?;
    let capture = Mutex::new(arguments.file.as_deref().map(Capture::open));
    let is_confined = super::confine::confine().context("cannot confine the replay")?;
    let link =
        LINK.get_or_init(|| Link { progress: Progress::default(), is_confined, capture, channel: channel.into() });
    keep_freed_memory();
    prepare_last_words()?;
    std::thread::spawn(move || {
        loop {
            let progress = &link.progress;
            link.send(
                &Report::Pulse { beats: progress.beats(), call: progress.call(), activity: progress.activity() },
                &[],
            );
            std::thread::sleep(PULSE);
        }
    });

    std::panic::set_hook(Box::new(|panic| {
        let error = anyhow!("an internal fault stopped the replay: {}", panic.to_string().replace('\n', " "));
        LINK.get().inspect(|link| link.send(&failure(&error), &[]));
        leave();
    }));
    link.send(&(entry.run)(job, link).map_or_else(|error| failure(&error), Report::Done), &[]);
    leave()
}

fn failure(error: &anyhow::Error) -> Report {
    Report::Failed { message: status::describe(error), bad_input: status::is_bad_input(error) }
}

/// Ends the process without the drivers' exit handlers, which may crash or hang.
fn leave() -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(0) }
}

/// Keeps standard output's pipe for the last words, and sends what a driver prints there to standard error.
fn prepare_last_words() -> io::Result<()> {
    extern "C" fn write_call() {
        if let Some(call) = LINK.get().and_then(|link| link.progress.call()) {
            let bytes = call.to_ne_bytes();
            // SAFETY: the pointer and length are those of `bytes`, and `write` may be called in a signal handler.
            unsafe { libc::write(LAST_WORDS.load(Relaxed), bytes.as_ptr().cast(), bytes.len()) };
        }
    }
    extern "C" fn on_fault(signal: libc::c_int) {
        write_call();
        // SAFETY: `raise` may be called in a signal handler. The action has been reset, so it ends the process.
        unsafe { libc::raise(signal) };
    }

    LAST_WORDS.store(io::stdout().as_fd().try_clone_to_owned()?.into_raw_fd(), Relaxed);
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
