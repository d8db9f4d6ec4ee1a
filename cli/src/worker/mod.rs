//! Runs whatever loads a driver in a child process, so that a crash or a hang becomes a message naming the call.
//!
//! A kind of work is a [`Job`] with a row in [`JOBS`]. The parent calls [`run`] or [`run_with`]; the child is this
//! same executable, under a hidden subcommand.

mod channel;
mod child;
mod confine;
mod parent;

pub use child::{Arguments, Link, serve};
pub use parent::{Event, ProgressBar, run, run_unnamed, run_with};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub const SUBCOMMAND: &str = "worker";

/// A request that is carried out in the child. It and its output travel as JSON.
pub trait Job: Serialize + DeserializeOwned {
    const NAME: &str;
    type Output: Serialize + DeserializeOwned;

    fn run(self, link: &Link) -> anyhow::Result<Self::Output>;
}

const JOBS: &[child::Entry] = &[
    child::entry::<crate::commands::profile::MeasureJob>(),
    #[cfg(feature = "viewer")]
    child::entry::<crate::commands::view::InspectJob>(),
    child::entry::<crate::commands::doctor::ConfinementJob>(),
    child::entry::<crate::commands::doctor::DevicesJob>(),
    child::entry::<crate::commands::replay::ReplayJob>(), //
];
