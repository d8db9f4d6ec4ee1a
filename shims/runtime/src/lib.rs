//! What the shims share, and their contract with the launcher.
//!
//! A shim starts no thread, installs no signal handler and writes no capture. It asks its [`Session`] what to do with
//! each frame, and streams calls through a [`Recording`] to the launcher, which compresses and writes them.

mod baseline;
mod collector;
mod config;
pub mod guard;
mod hitch;
pub mod journal;
pub mod keys;
pub mod memory;
pub mod names;
mod page;
mod recording;
mod schedule;
mod session;
pub mod spool;
mod stack;
mod wayland;
mod windows;
pub mod wire;

pub use collector::{Collector, Entered, thread_cpu_ns};
pub use config::{Boundary, CONFIG_VARIABLE, Config, Layer, ListEntry, Placement};
pub use hitch::OnHitch;
pub use page::Page;
pub use recording::{Recording, thread_number};
pub use schedule::{Phase, STEADY_FRAMES};
pub use session::{Session, now_ns};
pub use stack::RawStack;
pub use wayland::check_wayland_libraries;
