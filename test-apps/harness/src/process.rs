//! Child processes that cannot hang a test or outlive it.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Far beyond what any step needs on a busy machine: this only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(300);

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A process in a group of its own, which is killed if this is dropped early. Its output goes to files.
pub struct Running {
    child: Child,
    command: String,
    log: PathBuf,
}

impl Running {
    pub(crate) fn start(command: &mut Command, log: &Path) -> Self {
        let [stdout, stderr] = ["out", "err"].map(|kind| File::create(log.with_extension(kind)).unwrap());
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let text = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let child = command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).process_group(0).spawn();
        let child =
            child.unwrap_or_else(|error| panic!("cannot start {text}: {error}; scripts/test sets everything up"));
        Self { child, command: text, log: log.to_owned() }
    }

    fn output(&self, kind: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.log.with_extension(kind)).unwrap()).into_owned()
    }

    pub fn stdout(&self) -> String {
        self.output("out")
    }

    pub fn stderr(&self) -> String {
        self.output("err")
    }

    /// Waits for `condition`, which the process must live to see.
    #[track_caller]
    pub fn until(&mut self, what: &str, mut condition: impl FnMut(&Self) -> bool) {
        wait_until(what, || {
            let ended = self.child.try_wait().unwrap().is_some();
            let met = condition(self);
            assert!(met || !ended, "{} ended before {what}:\n{}", self.command, self.output("err"));
            met
        });
    }

    #[track_caller]
    pub fn finish(mut self) -> Finished {
        wait_until(&self.command, || self.child.try_wait().unwrap().is_some());
        let status = self.child.wait().unwrap().code();
        Finished { command: self.command.clone(), status, stdout: self.stdout(), stderr: self.output("err") }
    }

    /// Stops the process and its descendants, or lets them go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.send(if paused { libc::SIGSTOP } else { libc::SIGCONT });
    }

    pub(crate) fn signal(&mut self, signal: i32) {
        self.send(signal);
        self.child.wait().ok();
    }

    fn send(&mut self, signal: i32) {
        if let Ok(None) = self.child.try_wait() {
            // SAFETY: the child has not been reaped, so the group with its id is still the one that it leads.
            unsafe { libc::kill(-(self.child.id() as i32), signal) };
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.signal(libc::SIGKILL);
    }
}

pub struct Finished {
    command: String,
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert!(self.status == Some(status), "expected status {status} from {self}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "expected {words:?} from {self}");
        self
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        let finished = self.ok();
        serde_json::from_str(&finished.stdout).unwrap_or_else(|error| panic!("{error} in the JSON from {finished}"))
    }
}

impl std::fmt::Display for Finished {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let status = self.status.map_or("a signal".to_owned(), |status| format!("status {status}"));
        write!(formatter, "`{}`, which ended with {status}:\n{}", self.command, self.stderr)
    }
}
