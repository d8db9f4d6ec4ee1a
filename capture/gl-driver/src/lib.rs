//! What capture and replay both ask of a live OpenGL context: its state as calls, its vertex arrays and its images.
//!
//! Everything works on whichever context is current, which must be the one that the [`Gl`] was made in.

pub mod arrays;
pub mod bindings;
pub mod buffers;
pub mod draws;
pub mod framebuffers;
mod gl;
pub mod images;
pub mod planted;
mod profile;
pub mod queries;
pub mod state;
pub mod subroutines;
pub mod uniforms;

pub use gl::{Gl, MAX_ANSWER};
pub use profile::Profile;
