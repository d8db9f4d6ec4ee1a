//! The window's colour, depth and stencil are cleared once, and every frame adds to them.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.spinner();
    clear(0);
    Box::new(move |frame| spin_against_depth_and_stencil(spinner, frame))
}
