//! A multisampled texture and depth-stencil renderbuffer carried between frames, resolved and read by sample.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 4, start);

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.spinner();
    let one_sample =
        app.fill("uniform sampler2DMS samples; uniform int which;", "texelFetch(samples, ivec2(uv * 64.0), which)");
    let kept = framebuffer();
    let samples = generate(gl::GenTextures);
    gl::BindTexture(gl::TEXTURE_2D_MULTISAMPLE, samples);
    gl::TexImage2DMultisample(gl::TEXTURE_2D_MULTISAMPLE, 4, gl::RGBA8, SIDE, SIDE, gl::TRUE);
    gl::FramebufferTexture(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, samples, 0);
    renderbuffer(gl::DEPTH24_STENCIL8, gl::DEPTH_STENCIL_ATTACHMENT, 4);
    clear(0);
    Box::new(move |frame| {
        clear_window_then_draw_to(kept, frame);
        spin_against_depth_and_stencil(spinner, frame);
        blit_to_window(kept);
        for which in [1, 3] {
            cell(which);
            gl::ProgramUniform1i(one_sample, uniform(one_sample, c"which"), which as i32);
            fill(one_sample);
        }
    })
}
