//! Replays OpenGL and OpenGL ES captures off screen, on EGL, whether they were made on EGL or on GLX.

mod camera;
mod contexts;
mod counters;
mod drawing;
mod egl;
mod inspect;
mod player;
mod script;
mod shaders;
mod switches;
mod timing;
mod variants;

pub use script::Script;
pub use shaders::compile_shaders;

use player::Player;
use retake_format::{Capture, Driver};
use retake_replay::{
    Error, InspectRequest, Inspection, MeasureRequest, Measurements, OnPass, Progress, ReplayRequest, Replayed, Session,
};
use timing::TimedPlayer;

pub fn devices() -> Result<Vec<Driver>, Error> {
    Ok(egl::Device::all()?.map(|device| device.driver).collect())
}

/// Loads the capture on a device, in this process, for as long as `work` runs.
pub fn with_session<T>(
    capture: &Capture,
    device: Option<&str>,
    progress: &Progress,
    work: impl FnOnce(&mut Session) -> Result<T, Error>,
) -> Result<T, Error> {
    let script = Script::load(capture)?;
    let mut player = TimedPlayer::new(Player::new(&script, device, progress)?);
    work(&mut Session::new(&mut player, capture, progress))
}

pub fn replay(
    capture: &Capture,
    request: &ReplayRequest,
    progress: &Progress,
    on_pass: &mut OnPass,
) -> Result<Replayed, Error> {
    with_session(capture, request.device.as_deref(), progress, |session| session.replay(request.until_draw, on_pass))
}

pub fn measure(capture: &Capture, request: &MeasureRequest, progress: &Progress) -> Result<Measurements, Error> {
    with_session(capture, request.device.as_deref(), progress, |session| session.measure(request))
}

pub fn inspect(capture: &Capture, request: &InspectRequest, progress: &Progress) -> Result<Inspection, Error> {
    with_session(capture, request.device.as_deref(), progress, |session| session.inspect(&request.query))
}
