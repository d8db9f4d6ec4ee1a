//! The scene that `retake demo` draws: a sunset with a shadow map, ray-marched clouds, embers and bloom.
//!
//! [`frame`] describes it once, as data. Each API's module draws that description, off screen, as an ordinary program
//! that knows nothing of Retake.
//!
//! [`planted`] is a second scene, for `retake doctor --accuracy`.

mod frame;
pub mod opengl;
pub mod planted;
pub mod vulkan;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The machine has no driver for this API, or none that is good enough.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Failed(String),
}
