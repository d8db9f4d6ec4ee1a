//! A window with no back buffer, whose frames end with `glFlush` and never swap.

use crate::support::*;

pub const SCENE: Scene =
    Scene { platform: Platform::Glx, single_buffered: true, ..Scene::new(Profile::Compatibility, 1, start) };

unsafe fn start(_: &App) -> DrawFrame {
    clear(0);
    Box::new(|frame| {
        gl::Color4fv(hue(frame).as_ptr());
        immediate_triangle(frame);
    })
}
