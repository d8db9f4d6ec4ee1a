//! The launched program and its descendants. The launcher adopts orphans, so none can slip out of its sight.

use crate::status::bad_input;
use anyhow::Context;
use rustix::process::{Pid, Signal, WaitOptions};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;
use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

/// How long processes have to tidy up, such as to restore the screen's mode, before they are killed.
const GRACE: Duration = Duration::from_secs(2);
/// A process that outlives SIGKILL is stuck in the kernel, or is another user's.
const GIVE_UP: Duration = Duration::from_secs(7);
const PASSED_ON: [i32; 4] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];

pub struct Program {
    pid: Pid,
    name: String,
    status: Option<ExitStatus>,
    has_descendants: bool,
    signals: SignalsInfo<WithRawSiginfo>,
    interrupted: Option<Instant>,
    ending: Option<Instant>,
    /// It was still running when the launcher chose to end it.
    cut_short: bool,
}

impl Program {
    pub fn start(mut command: Command) -> anyhow::Result<Self> {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        // A signal that is ignored, as under nohup, must stay so for the program.
        let signals = SignalsInfo::new(PASSED_ON.into_iter().filter(|signal| !is_ignored(*signal)))?;
        let name = command.get_program().to_string_lossy().into_owned();
        let child = command.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound if std::path::Path::new(&name).is_file() && name.contains('/') => {
                bad_input(format!("cannot start {name}: the interpreter or loader that it names is missing"))
            }
            ErrorKind::NotFound if std::path::Path::new(&name).is_file() => {
                bad_input(format!("cannot start {name}: it is not on PATH; write ./{name}"))
            }
            ErrorKind::NotFound => bad_input(format!("cannot start {name}: no such program")),
            _ => bad_input(format!("cannot start {name}: {error}")),
        })?;
        let pid = Pid::from_raw(child.id() as i32).context("the program has no process id")?;
        Ok(Self {
            pid,
            name,
            status: None,
            has_descendants: true,
            signals,
            interrupted: None,
            ending: None,
            cut_short: false,
        })
    }

    /// Call often: collects the dead, passes signals on, and presses an ending home.
    pub fn tend(&mut self) {
        for signal in self.signals.pending() {
            // `timeout` and the like signal both the launcher and its group, so a quick repeat is no second request.
            if self.interrupted.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(200) {
                self.ending.get_or_insert_with(Instant::now);
            }
            // The terminal has sent its signal to the whole foreground group already.
            let reached = (signal.si_code == libc::SI_KERNEL).then(rustix::process::getpgrp);
            let missed = |pid: &Pid| reached.is_none() || rustix::process::getpgid(Some(*pid)).ok() != reached;
            send(
                descendants().into_iter().filter(missed),
                Signal::from_named_raw(signal.si_signo).unwrap_or(Signal::TERM),
            );
        }
        self.reap();
        match self.ending.map(|since| since.elapsed()) {
            Some(waited) if waited > GIVE_UP && self.has_descendants => {
                say!("some of the program's processes could not be ended");
                self.has_descendants = false;
            }
            Some(waited) if waited > GRACE => send(descendants(), Signal::KILL),
            _ => {}
        }
    }

    fn reap(&mut self) {
        while self.has_descendants {
            match rustix::process::wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if pid == self.pid => {
                    let status = ExitStatus::from_raw(status.as_raw());
                    if status.signal().is_some() && self.ending.is_none() && self.interrupted.is_none() {
                        say!("the program {}", describe_end(status));
                    }
                    self.status = Some(status);
                }
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(_) => self.has_descendants = false,
            }
        }
    }

    pub fn end(&mut self) {
        if self.ending.is_none() {
            self.reap();
            (self.ending, self.cut_short) = (Some(Instant::now()), self.is_running());
            send(descendants(), Signal::TERM);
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

    /// The program itself counts.
    pub fn has_descendants(&self) -> bool {
        self.has_descendants
    }

    pub fn is_ending(&self) -> bool {
        self.ending.is_some()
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

/// "exited with status 3", "was ended by SIGSEGV".
pub fn describe_end(status: ExitStatus) -> String {
    match status.signal() {
        Some(signal) => match signal_hook::low_level::signal_name(signal) {
            Some(name) => format!("was ended by {name}"),
            None => format!("was ended by signal {signal}"),
        },
        None => format!("exited with status {}", status.code().unwrap_or_default()),
    }
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

fn send(processes: impl IntoIterator<Item = Pid>, signal: Signal) {
    processes.into_iter().for_each(|pid| _ = rustix::process::kill_process(pid, signal));
}

/// Whether the process has yet to end, and its parent.
fn state(pid: u32) -> Option<(bool, u32)> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    // A process whose first thread has left looks like a zombie, but has other threads.
    Some((fields[0] != "Z" || *fields.get(17)? != "1", fields.get(1)?.parse().ok()?))
}

pub fn is_alive(pid: u32) -> bool {
    state(pid).is_some_and(|(alive, _)| alive)
}

/// Parents stand before their children.
pub fn descendants() -> Vec<Pid> {
    let mut children: HashMap<u32, Vec<u32>> = HashMap::new();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(pid) = entry.file_name().to_str().and_then(|name| name.parse().ok())
            && let Some((_, parent)) = state(pid)
        {
            children.entry(parent).or_default().push(pid);
        }
    }
    let (mut found, mut next) = (vec![std::process::id()], 0);
    while let Some(parent) = found.get(next) {
        found.extend(children.remove(parent).unwrap_or_default());
        next += 1;
    }
    found[1..].iter().filter_map(|pid| Pid::from_raw(*pid as i32)).collect()
}
