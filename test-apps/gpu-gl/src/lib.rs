//! The test GPU's OpenGL driver: a libglvnd vendor, for EGL and GLX, that stands in front of Mesa.
//!
//! It is also preloaded, for the clock's sake; see [`gpu_model`]. [`vendor`] hands out functions, [`entry`] receives
//! their calls, and [`calls`] says what each does to the [`context`]'s batch.

mod calls;
mod compiler;
mod context;
mod counters;
mod devices;
mod entry;
mod queries;
mod vendor;
mod window;

gpu_model::install!();
