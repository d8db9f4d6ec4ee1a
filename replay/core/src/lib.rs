//! What replay is for every API: the picture check, the measuring driver, and the questions about a draw.
//!
//! An API's crate supplies a [`Player`], which does only what differs between APIs. A [`Session`] asks it questions,
//! and decides what to time, how often and in which order.
//!
//! A player loads a driver and may crash with it, so programs use `retake-replayer`, which holds the session in a
//! process of its own.
#![forbid(unsafe_code)]

pub mod counters;
pub mod demands;
pub mod edits;
mod error;
pub mod experiments;
#[cfg(test)]
mod fake;
pub mod glsl;
pub mod inspect;
pub mod listing;
mod measure;
mod measurements;
pub mod names;
pub mod peaks;
pub mod picture;
pub mod player;
pub mod probes;
mod progress;
mod reference;
mod request;
mod self_test;
mod session;
pub mod shaders;
mod short_draws;
pub mod timing;
mod work;

pub use error::Error;
pub use inspect::{InspectRequest, Inspection, Look};
pub use measure::no_draws_note;
pub use measurements::{Measurements, Method, Timing};
pub use picture::PictureCheck;
pub use player::Player;
pub use progress::{Activity, Progress};
pub use request::{MeasureRequest, OnPass, ReplayRequest, Replayed, choose_device, event_of_draw};
pub use session::Session;
pub use work::{RayTask, RayWork, Shader, ShaderCost, Work, identity};
