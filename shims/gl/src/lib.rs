//! The library that is preloaded into OpenGL programs.
//!
//! While idle, calls jump through [`entry`] straight to the driver, apart from the few that [`shadow`] must see. In a
//! captured frame, [`record`] writes each call, and [`snapshot`] saves each object when the frame first mentions it.

mod context;
mod entry;
mod frames;
mod hide;
mod intercept;
mod live;
mod lookup;
mod platform;
mod real;
mod rebind;
mod record;
mod shadow;
mod shim;
mod snapshot;
