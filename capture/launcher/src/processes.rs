//! The processes under the launcher, as `/proc` shows them.

use rustix::process::{Pid, Signal};
use std::collections::HashMap;
use std::fs;

/// A process may have ended meanwhile.
pub fn send(processes: impl IntoIterator<Item = Pid>, signal: Signal) {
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
