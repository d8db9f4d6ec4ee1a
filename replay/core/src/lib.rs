//! What the replayers share. They share data, not a trait: each API's crate offers
//!
//! ```text
//! fn devices() -> Result<Vec<Driver>, Error>
//! fn replay(&Capture, &ReplayRequest, &Progress, &mut OnPass) -> Result<Replayed, Error>
//! fn measure(&Capture, &MeasureRequest, &Progress) -> Result<Measurements, Error>
//! fn inspect(&Capture, &InspectRequest, &Progress) -> Result<Inspection, Error>
//! ```
//!
//! They load a driver and may crash with it, so the command line runs them in a child process.
#![forbid(unsafe_code)]

mod error;
pub mod experiments;
pub mod glsl;
pub mod inspect;
mod measurements;
pub mod peaks;
mod progress;
mod request;
pub mod timing;
mod work;

pub use error::Error;
pub use inspect::{InspectRequest, Inspection};
pub use measurements::{Measurements, Method, Timing};
pub use progress::{Activity, Progress};
pub use request::{MeasureRequest, OnPass, ReplayRequest, Replayed, choose_device};
pub use work::{Shader, ShaderCost, Work, identity};
