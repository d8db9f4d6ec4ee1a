//! A default framebuffer with four samples.

use crate::support::*;

pub const SCENE: Scene = Scene { samples: 4, ..Scene::new(Profile::Core, 1, start) };

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.spinner();
    Box::new(move |frame| {
        clear(frame);
        spin(spinner, frame);
    })
}
