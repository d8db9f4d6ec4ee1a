//! A picture averaged in the accumulation buffer, which a GLX window has and no EGL surface does.

use crate::support::*;

pub const SCENE: Scene =
    Scene { platform: Platform::Glx, accumulates: true, ..Scene::new(Profile::Compatibility, 3, start) };

unsafe fn start(_: &App) -> DrawFrame {
    gl::ClearAccum(0.1, 0.0, 0.2, 0.0);
    Box::new(|frame| {
        gl::Clear(gl::ACCUM_BUFFER_BIT);
        for steps in frame..frame + 3 {
            clear(steps);
            gl::Color4fv(hue(steps).as_ptr());
            immediate_triangle(steps);
            gl::Accum(gl::ACCUM, 0.25);
        }
        gl::Enable(gl::SCISSOR_TEST);
        gl::Scissor(-5, 20, 100, 90);
        gl::Accum(gl::LOAD, 0.7);
        gl::Scissor(60, 60, 500, 90);
        gl::Accum(gl::MULT, 0.6);
        gl::Accum(gl::ADD, 0.1);
        gl::Disable(gl::SCISSOR_TEST);
        gl::ColorMask(1, 0, 1, 1);
        gl::Accum(gl::RETURN, 1.3);
        gl::ColorMask(1, 1, 1, 1);
    })
}
