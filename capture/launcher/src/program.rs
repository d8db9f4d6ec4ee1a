//! The launched program and its descendants. The launcher adopts orphans, so none can slip out of its sight.

use crate::error::Error;
use crate::event::Notice;
use crate::processes::{self, send};
use crate::signals::Signals;
use rustix::process::{Pid, Signal, WaitOptions};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

/// How long processes have to tidy up, such as to restore the screen's mode, before they are killed.
const GRACE: Duration = Duration::from_secs(2);
/// A process that outlives SIGKILL is stuck in the kernel, or is another user's.
const GIVE_UP: Duration = Duration::from_secs(7);

pub struct Program {
    pid: Pid,
    name: String,
    status: Option<ExitStatus>,
    has_children: bool,
    /// Those that have attached, and when each started. Under Flatpak they are no descendants.
    renderers: Vec<(u32, u64)>,
    signals: Signals,
    interrupted: Option<Instant>,
    last_signal: Option<Instant>,
    ending: Option<Instant>,
    /// It was still running when the launcher chose to end it.
    cut_short: bool,
    notices: Vec<Notice>,
}

impl Program {
    pub fn start(mut command: Command) -> Result<Self, Error> {
        let own = rustix::process::getpid();
        rustix::process::set_child_subreaper(Some(own)).map_err(|error| Error::Supervise(error.into()))?;
        let signals = Signals::catch().map_err(Error::Supervise)?;
        for (variable, value) in command.get_envs() {
            tracing::debug!(?variable, ?value, "set for the program");
        }
        let program = command.get_program().to_owned();
        let name = program.to_string_lossy().into_owned();
        let child = command.spawn().map_err(|error| Error::Start { program, error })?;
        tracing::info!(pid = child.id(), program = name, arguments = ?command.get_args(), "started the program");
        let pid = Pid::from_child(&child);
        Ok(Self {
            pid,
            name,
            status: None,
            has_children: true,
            renderers: Vec::new(),
            signals,
            interrupted: None,
            last_signal: None,
            ending: None,
            cut_short: false,
            notices: Vec::new(),
        })
    }

    /// Call often: reaps processes, passes signals on, and kills those that are slow to end.
    pub fn poll(&mut self) -> Vec<Notice> {
        for signal in self.signals.pending() {
            tracing::info!(signal = signal.si_signo, "passing a signal on");
            self.last_signal = Some(Instant::now());
            // `timeout` and the like signal both the launcher and its group, so a quick repeat is no second request.
            if self.interrupted.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(200) {
                self.ending.get_or_insert_with(Instant::now);
            }
            // The terminal has sent its signal to the whole foreground group already.
            let reached = (signal.si_code == libc::SI_KERNEL).then(rustix::process::getpgrp);
            let missed = |pid: &Pid| reached.is_none() || rustix::process::getpgid(Some(*pid)).ok() != reached;
            send(
                self.members().into_iter().filter(missed),
                Signal::from_named_raw(signal.si_signo).unwrap_or(Signal::TERM),
            );
        }
        self.reap();
        match self.ending.map(|since| since.elapsed()) {
            Some(waited) if waited > GIVE_UP && self.has_members() => {
                self.notices.push(Notice::Unkillable);
                (self.has_children, self.renderers) = (false, Vec::new());
            }
            Some(waited) if waited > GRACE => send(self.members(), Signal::KILL),
            _ => {}
        }
        std::mem::take(&mut self.notices)
    }

    fn reap(&mut self) {
        while self.has_children {
            match rustix::process::wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if pid == self.pid => {
                    let status = ExitStatus::from_raw(status.as_raw());
                    tracing::info!(%status, "the program ended");
                    if status.signal().is_some() && self.ending.is_none() && self.interrupted.is_none() {
                        self.notices.push(Notice::Killed(status));
                    }
                    self.status = Some(status);
                }
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(_) => self.has_children = false,
            }
        }
    }

    pub fn end(&mut self) {
        if self.ending.is_none() {
            tracing::info!("ending the program");
            self.reap();
            (self.ending, self.cut_short) = (Some(Instant::now()), self.is_running());
            send(self.members(), Signal::TERM);
        }
    }

    pub fn pid(&self) -> u32 {
        self.pid.as_raw_pid() as u32
    }

    /// As it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it, or the last command of a shell that it is, died of a bad address.
    pub fn crashed(&self) -> bool {
        self.status() == Some(128 + libc::SIGSEGV as u8)
    }

    pub fn is_running(&self) -> bool {
        self.status.is_none()
    }

    /// Counts a process that has attached as one of the program's.
    pub fn adopt(&mut self, pid: u32) {
        self.renderers.extend(processes::started(pid).map(|started| (pid, started)));
        // It attached too late to be told with the others.
        if self.is_ending() {
            send(Pid::from_raw(pid as i32), Signal::TERM);
        }
    }

    fn living_renderers(&self) -> impl Iterator<Item = u32> {
        self.renderers.iter().filter(|(pid, started)| processes::started(*pid) == Some(*started)).map(|(pid, _)| *pid)
    }

    /// The program, the processes that it adopted, and the descendants of both.
    pub fn members(&self) -> Vec<Pid> {
        processes::descendants_and(self.living_renderers())
    }

    pub fn has_members(&self) -> bool {
        self.has_children || self.living_renderers().next().is_some()
    }

    /// Whether the launcher ended it.
    pub fn was_cut_short(&self) -> bool {
        self.cut_short
    }

    pub fn is_ending(&self) -> bool {
        self.ending.is_some()
    }

    pub fn was_signalled_since(&self, time: Instant) -> bool {
        self.last_signal > Some(time)
    }

    pub fn was_interrupted(&self) -> bool {
        self.interrupted.is_some()
    }

    /// As a shell gives it. `None` if [`Self::end`] was the cause.
    pub fn status(&self) -> Option<u8> {
        let status = self.status.filter(|_| !self.cut_short)?;
        status.code().or(status.signal().map(|signal| 128 + signal)).map(|code| code as u8)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Nobody would reap the orphans of the caller's later children.
        rustix::process::set_child_subreaper(None).ok();
    }
}
