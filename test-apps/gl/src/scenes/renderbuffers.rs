//! Colour, depth and stencil renderbuffers whose contents are carried from frame to frame.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.spinner();
    let kept = framebuffer();
    renderbuffer(gl::RGB10_A2, gl::COLOR_ATTACHMENT0, 0);
    renderbuffer(gl::DEPTH32F_STENCIL8, gl::DEPTH_STENCIL_ATTACHMENT, 0);
    clear(0);
    Box::new(move |frame| {
        clear_window_then_draw_to(kept, frame);
        spin_against_depth_and_stencil(spinner, frame);
        blit_to_window(kept);
    })
}
