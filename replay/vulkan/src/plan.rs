//! A list of things to do, with every argument written out once.

mod build;
mod compile;
mod layouts;
mod ops;
mod order;
mod setup;
mod step;
mod updated;

pub use build::build;
pub use layouts::{Layouts, track_layouts};
pub use ops::{HostOp, Op, Plan};
pub use step::{Step, Unit};
