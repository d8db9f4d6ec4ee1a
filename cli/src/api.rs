//! The one place that chooses between OpenGL's crates and Vulkan's.

use retake_format::{Api, Capture, Catalog, Driver, Outline};
use retake_replay::{Error, MeasureRequest, Measurements, OnPass, Progress, ReplayRequest, Replayed};

/// What one API's crates offer. `devices`, `replay`, `measure` and `inspect` load a driver: call them only inside a
/// [`Job`](crate::worker::Job).
pub struct Backend {
    pub apis: &'static [Api],
    pub catalog: &'static dyn Catalog,
    pub outline: fn(&Capture) -> Result<Outline, retake_format::Error>,
    pub devices: fn() -> Result<Vec<Driver>, Error>,
    pub replay: fn(&Capture, &ReplayRequest, &Progress, &mut OnPass) -> Result<Replayed, Error>,
    pub measure: fn(&Capture, &MeasureRequest, &Progress) -> Result<Measurements, Error>,
    #[cfg(feature = "viewer")]
    pub inspect: fn(&Capture, &retake_replay::InspectRequest, &Progress) -> Result<retake_replay::Inspection, Error>,
}

static BACKENDS: &[Backend] = &[
    Backend {
        apis: &[Api::OpenGl, Api::OpenGlEs],
        catalog: &retake_gl_schema::CATALOG,
        outline: retake_gl_schema::outline,
        devices: retake_replay_gl::devices,
        replay: retake_replay_gl::replay,
        measure: retake_replay_gl::measure,
        #[cfg(feature = "viewer")]
        inspect: retake_replay_gl::inspect,
    },
    Backend {
        apis: &[Api::Vulkan],
        catalog: &retake_vulkan_schema::CATALOG,
        outline: retake_vulkan_schema::outline,
        devices: retake_replay_vulkan::devices,
        replay: retake_replay_vulkan::replay,
        measure: retake_replay_vulkan::measure,
        #[cfg(feature = "viewer")]
        inspect: retake_replay_vulkan::inspect,
    },
];

pub fn backend(api: Api) -> Result<&'static Backend, Error> {
    let found = BACKENDS.iter().find(|backend| backend.apis.contains(&api));
    found.ok_or_else(|| Error::Unavailable(format!("this build of Retake has no {api}")))
}

/// The capture's draws, passes and markers. Needs no GPU.
pub fn outline(capture: &Capture) -> Result<Outline, Error> {
    Ok((backend(capture.description().api)?.outline)(capture)?)
}
