//! A replaying process on this machine: starting it, and explaining its death.

use crate::error::{Error, PATIENCE_VARIABLE, Place};
use crate::link::{End, Limits, Link};
use crate::protocol::VERSION;
use crate::worker::{self, FLAG};
use retake_format::{Capture, Section};
use std::fs::File;
use std::io::Read;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Chooses what a process logs. One that is started for a replay logs as much as its client does.
pub const LOG_VARIABLE: &str = "RETAKE_LOG";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);

/// A capture, and the device to replay it on. The file is held open, so that a restart meets the same capture even if
/// its name has been given to another.
pub struct Subject {
    pub file: File,
    pub device: Option<String>,
    /// For its process, beyond those that it inherits.
    pub variables: Vec<(&'static str, std::ffi::OsString)>,
}

impl Subject {
    /// Opens the file anew, in this process or in one that has inherited it.
    pub fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.file.as_raw_fd()).into()
    }

    fn call_name(&self, position: usize) -> Option<String> {
        let capture = Capture::open(&self.path()).ok()?;
        let mut calls = capture.calls(Section::Setup).ok()?.iter().chain(capture.calls(Section::Frames).ok()?);
        let name = capture.command_name(calls.nth(position)?);
        let draw = crate::api::outline(&capture).ok().and_then(|it| it.draws().position(|draw| draw.call == position));
        Some(draw.map_or_else(|| name.to_owned(), |draw| format!("{name} (draw {draw})")))
    }
}

pub struct Process {
    child: Child,
    pub link: Link,
}

impl Process {
    pub fn start(program: &Path, subject: Option<&Subject>) -> Result<Self, Error> {
        Self::start_with(program, subject, worker::variables())
    }

    /// It can be asked only about the machine.
    pub fn start_unconfined(program: &Path) -> Result<Self, Error> {
        Self::start_with(program, None, vec![(worker::NO_CONFINEMENT, "1".into())])
    }

    fn start_with(program: &Path, subject: Option<&Subject>, variables: Vec<(&str, PathBuf)>) -> Result<Self, Error> {
        let patience = patience()?;
        let failed = || Error::failed(format!("cannot start the replay process, {}", program.display()));
        // No driver prints to standard input.
        let (ours, theirs) = UnixStream::pair().map_err(failed())?;
        let mut command = Command::new(program);
        command.arg0("retake").args([FLAG, VERSION]).envs(variables);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::piped());
        command.envs(log_filter().map(|filter| (LOG_VARIABLE, filter)));
        if let Some(subject) = subject {
            command.arg(subject.path()).args(&subject.device).envs(subject.variables.iter().cloned());
            let file = subject.file.as_raw_fd();
            // SAFETY: the file stays open until the child has started, and `fcntl` may be called after a fork.
            unsafe {
                command.pre_exec(move || {
                    Ok(rustix::io::fcntl_setfd(BorrowedFd::borrow_raw(file), rustix::io::FdFlags::empty())?)
                })
            };
        }
        let input = ours.try_clone().map_err(failed())?;
        let child = command.spawn().map_err(failed())?;
        tracing::debug!(process = child.id(), "started a replay process");
        let limits = Limits { stall: patience, silence: patience.max(Duration::from_secs(5)) };
        Ok(Self { child, link: Link::new(input, ours, limits) })
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Ends the process, and says what became of the question.
    pub fn explain(mut self, end: End, subject: Option<&Subject>) -> Error {
        let (activity, seconds) = (self.link.activity.name.clone(), self.link.limits.stall.as_secs_f64());
        let place = |call: Option<usize>| Place {
            activity,
            call: call.and_then(|position| Some((position, subject?.call_name(position)?))),
        };
        match end {
            End::Failed { error: Error::Failed(cause), .. } => Error::Stopped { place: place(None), cause },
            End::Failed { error, .. } => error,
            End::Cancelled => Error::Cancelled,
            End::Stalled(call) => Error::Hung { place: place(call), seconds },
            End::Silent => Error::Hung { place: place(None), seconds },
            End::Closed => {
                self.child.kill().ok();
                let end = self.child.wait().map_or("ended".to_owned(), retake_host::describe_end);
                let mut call = [0; size_of::<usize>()];
                let has_word = self.child.stdout.take().is_some_and(|mut pipe| pipe.read_exact(&mut call).is_ok());
                Error::Crashed { place: place(has_word.then(|| usize::from_ne_bytes(call))), end }
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// What makes another process log as this one does.
pub fn log_filter() -> Option<String> {
    let level = tracing::level_filters::LevelFilter::current().into_level()?;
    Some(std::env::var(LOG_VARIABLE).ok().filter(|chosen| !chosen.trim().is_empty()).unwrap_or(level.to_string()))
}

/// How long one step of a replay may take.
fn patience() -> Result<Duration, Error> {
    let Ok(seconds) = std::env::var(PATIENCE_VARIABLE) else { return Ok(DEFAULT_PATIENCE) };
    retake_host::parse_seconds(&seconds).map_err(|why| Error::BadInput(format!("{PATIENCE_VARIABLE}: {why}")))
}
