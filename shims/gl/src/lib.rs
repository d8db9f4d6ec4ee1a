//! The library that is preloaded into OpenGL programs.
//!
//! While idle, calls jump through [`shim::entry`] straight to the driver, apart from the few that [`shadow`] must see.
//! In a captured frame, [`record`] writes each call, and saves each object when the frame first mentions it.
//!
//! Each module uses only those after it here: [`hooks`], [`shim`], [`record`], [`context`]; then [`shadow`], [`live`]
//! and [`hide`]; then [`client_arrays`], [`platform`], [`real`] and [`reentry`].

mod client_arrays;
mod context;
mod hide;
mod hooks;
mod live;
mod platform;
mod real;
mod record;
mod reentry;
mod shadow;
mod shim;
