//! Each frame ends with an error raised, which `glGetError` must still report after the swap.

use crate::support::*;

pub const SCENE: Scene = Scene { pending_error: gl::INVALID_VALUE, ..Scene::new(Profile::Core, 1, start) };

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.spinner();
    Box::new(move |frame| {
        clear(frame);
        spin(spinner, frame);
        gl::LineWidth(-1.0);
    })
}
