//! Replays and measures captures, with the driver in a process of its own.
//!
//! A [`Replayer`] loads one capture on a [`Machine`] and then answers questions about it. Its process is confined, and
//! lives until the replayer is dropped. A crash or a hang in the driver becomes an [`Error`] that names the call, and
//! the next question starts a new process. Every [`Answer`] says whether the replayed picture is the captured one.
//!
//! That process is the calling program itself, so `main` must begin with [`serve_if_asked`]. A program that cannot do
//! that names a `retake` command in [`Machine::with_program`].

mod api;
mod cache;
mod compilers;
mod error;
mod first_load;
mod link;
mod local;
mod machine;
mod protocol;
mod remote;
mod replayer;
mod ssh;
mod targets;
mod trim;
mod worker;

pub use api::outline;
pub use error::{Error, Place};
pub use local::LOG_VARIABLE;
pub use machine::Machine;
pub use protocol::{Answer, MeasureOptions, Played, ReplayOptions, ShaderOptions};
pub use remote::serve_remote;
pub use replayer::Replayer;
pub use ssh::{Host, REMOTE_SUBCOMMAND, Ssh};
pub use targets::{Target, UnknownTarget};
pub use trim::{TrimWhen, Trimmed, trim};
pub use worker::serve_if_asked;

use retake_replay::Activity;
use std::ops::ControlFlow;

/// Is told what a question is waiting for, many times a second, and cancels it by breaking.
pub type Watch<'a> = dyn FnMut(&Activity) -> ControlFlow<()> + 'a;

/// A [`Watch`] that shows nothing and never cancels.
pub fn unwatched(_: &Activity) -> ControlFlow<()> {
    ControlFlow::Continue(())
}
