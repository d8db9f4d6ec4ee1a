//! Frames that one thread draws and another presents, perhaps several frames late.
//!
//! The submits between two presents are then no frame: they may be none, or parts of several. So frames are told
//! apart by their *back buffers*, the images that the present thread shows, itself or through one copy. A submit that
//! leaves a back buffer in the layout that it is shown in *hands it over*, and that ends the frame's drawing.

mod back_buffers;
mod cut;
mod summary;
#[cfg(test)]
mod tests;

pub use back_buffers::{BackBuffers, Role, Shown, Start};
pub use cut::{Cut, Verdict};

use crate::tracking::Objects;
use retake_format::Call;

/// Call before the submit's effects are tracked.
pub fn role_of(objects: &mut Objects, submit: &Call) -> Role {
    if objects.back_buffers.is_alone(submit.thread) {
        return Role::Own;
    }
    summary::summarize(objects, submit).map_or(Role::Empty, |summary| objects.back_buffers.submit(summary))
}
