//! Watches and samples a game's threads from outside, and names the functions that they run.
//!
//! A process is watched only while its shim measures frames. `/proc` says what its threads wait for, on any system. Where
//! `perf_event_open` is allowed, that adds each switch of a thread to the microsecond, and samples of its stack.

mod history;
mod modules;
mod owners;
mod perf;
mod probes;
mod symbols;
mod watcher;

pub use perf::{CURE, check_sampling};
pub use watcher::{DrawCallers, Watcher};
