//! The one place that chooses between OpenGL's crates and Vulkan's.

use retake_format::{Api, Capture, Driver, Outline};
use retake_replay::shaders::Compilation;
use retake_replay::{Error, Progress, Session};

/// The capture's draws, passes and markers. Needs no GPU.
pub fn outline(capture: &Capture) -> Result<Outline, retake_format::Error> {
    match capture.description().api {
        Api::OpenGl | Api::OpenGlEs => retake_gl_schema::outline(capture),
        Api::Vulkan => retake_vulkan_schema::outline(capture),
    }
}

/// Loads a driver, and so is for the worker alone.
pub(crate) fn devices(api: Api) -> Result<Vec<Driver>, Error> {
    match api {
        Api::OpenGl | Api::OpenGlEs => retake_replay_gl::devices(),
        Api::Vulkan => retake_replay_vulkan::devices(),
    }
}

/// Likewise.
pub(crate) fn compile_shaders(
    capture: &Capture,
    device: Option<&str>,
    disassembles: bool,
    progress: &Progress,
) -> Result<Compilation, Error> {
    match capture.description().api {
        Api::OpenGl | Api::OpenGlEs => retake_replay_gl::compile_shaders(capture, device, progress),
        Api::Vulkan => retake_replay_vulkan::compile_shaders(capture, device, disassembles, progress),
    }
}

/// Likewise.
pub(crate) fn with_session<T>(
    capture: &Capture,
    device: Option<&str>,
    progress: &Progress,
    work: impl FnOnce(&mut Session) -> Result<T, Error>,
) -> Result<T, Error> {
    match capture.description().api {
        Api::OpenGl | Api::OpenGlEs => retake_replay_gl::with_session(capture, device, progress, work),
        Api::Vulkan => retake_replay_vulkan::with_session(capture, device, progress, work),
    }
}
