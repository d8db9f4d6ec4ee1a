//! The processes under the launcher, as `/proc` shows them.

use rustix::process::{Pid, Signal};
use std::collections::HashMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// A process may have ended meanwhile.
pub fn send(processes: impl IntoIterator<Item = Pid>, signal: Signal) {
    processes.into_iter().for_each(|pid| _ = rustix::process::kill_process(pid, signal));
}

struct State {
    is_alive: bool,
    parent: u32,
    /// In clock ticks since boot.
    started: u64,
}

fn state(pid: u32) -> Option<State> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    Some(State {
        // A process whose first thread has left looks like a zombie, but has other threads.
        is_alive: fields[0] != "Z" || *fields.get(17)? != "1",
        parent: fields.get(1)?.parse().ok()?,
        started: fields.get(19)?.parse().ok()?,
    })
}

fn all() -> impl Iterator<Item = (u32, State)> {
    let pids = fs::read_dir("/proc").into_iter().flatten().flatten();
    pids.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter_map(|pid| Some((pid, state(pid)?)))
}

pub fn is_alive(pid: u32) -> bool {
    started(pid).is_some()
}

/// When a living process started, which tells it from a later one with the same id.
pub fn started(pid: u32) -> Option<u64> {
    state(pid).filter(|state| state.is_alive).map(|state| state.started)
}

/// The id that a process has for itself, which in a container may be another.
pub fn inner_pid(pid: u32) -> u32 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let ids = status.lines().find_map(|line| line.strip_prefix("NSpid:"));
    ids.and_then(|ids| ids.split_whitespace().last()?.parse().ok()).unwrap_or(pid)
}

/// This process's descendants, and `others` with theirs. Each stands once, and mostly after its parent.
pub fn descendants_and(others: impl IntoIterator<Item = u32>) -> Vec<Pid> {
    let mut children: HashMap<u32, Vec<u32>> = HashMap::new();
    all().for_each(|(pid, state)| children.entry(state.parent).or_default().push(pid));
    let (mut found, mut next) = (Vec::new(), 0);
    for root in [std::process::id()].into_iter().chain(others) {
        if !found.contains(&root) {
            children.values_mut().for_each(|siblings| siblings.retain(|pid| *pid != root));
            found.push(root);
        }
        while let Some(parent) = found.get(next) {
            found.extend(children.remove(parent).unwrap_or_default());
            next += 1;
        }
    }
    found[1..].iter().filter_map(|pid| Pid::from_raw(*pid as i32)).collect()
}

/// The processes that were given this launcher's configuration, which names its `folder`, whoever started them.
pub fn configured_with(folder: &Path) -> Vec<u32> {
    let (since, folder) = (started(std::process::id()).unwrap_or(0), folder.as_os_str().as_bytes());
    let is_configured = |pid: &u32| {
        let variables = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        let name = retake_runtime::CONFIG_VARIABLE.as_bytes();
        let config = variables.split(|byte| *byte == 0).find_map(|variable| variable.strip_prefix(name));
        config.is_some_and(|config| config.windows(folder.len()).any(|part| part == folder))
    };
    all()
        .filter(|(_, state)| state.is_alive && state.started >= since)
        .map(|(pid, _)| pid)
        .filter(is_configured)
        .collect()
}
