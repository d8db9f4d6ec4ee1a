//! Replays OpenGL and OpenGL ES captures off screen, on EGL, whether they were made on EGL or on GLX.

mod camera;
mod drawing;
mod egl;
mod inspect;
mod player;
mod script;
mod stage;
mod timing;

pub use inspect::inspect;
pub use timing::measure;

use camera::Camera;
use player::Player;
use retake_format::{Capture, Driver};
use retake_replay::{Error, OnPass, Progress, ReplayRequest, Replayed};
pub use script::Script;

pub fn devices() -> Result<Vec<Driver>, Error> {
    Ok(egl::Device::all()?.map(|device| device.driver).collect())
}

pub fn replay(
    capture: &Capture,
    request: &ReplayRequest,
    progress: &Progress,
    on_pass: &mut OnPass,
) -> Result<Replayed, Error> {
    let script = Script::load(capture)?;
    let wanted = request.until_draw.map(|draw| script.event_of_draw(draw)).transpose()?;
    let mut player = Player::new(&script, request.device.as_deref(), progress)?;
    loop {
        let mut camera = Camera::new(&script, wanted);
        player.pass(&mut camera)?;
        if on_pass(camera.pictures).is_break() {
            return Ok(Replayed { driver: player.driver(), notes: player.notes() });
        }
    }
}
