//! What a run cost, as the program itself saw it: the same figures under any tool, or none.

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Log {
    /// For each frame, with its present and without the pause before it.
    pub frame_ns: Vec<u64>,
    /// Resident memory after a tenth of the frames, after all of them, and at its highest.
    pub early_kb: u64,
    pub final_kb: u64,
    pub peak_kb: u64,
}

/// A field of `/proc/self/status`, such as `VmRSS`.
pub(crate) fn memory_kb(field: &str) -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status
        .lines()
        .find(|line| line.starts_with(field))
        .and_then(|line| line.split_whitespace().nth(1)?.parse().ok())
        .unwrap()
}
