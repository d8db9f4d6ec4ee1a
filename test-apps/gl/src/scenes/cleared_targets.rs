//! Targets that are cleared wholly, whose old contents need not be saved, beside ones that are cleared only in part.

use crate::support::*;

/// Room for the two targets that are needed, and far too little for the noise in the third.
pub const SCENE: Scene = Scene { max_bytes: 400_000, ..Scene::new(Profile::Core, 4, start) };

const LARGE: i32 = 512;

unsafe fn start(app: &App) -> DrawFrame {
    let viewer = app.viewer();
    let noisy = app.fill("", "fract(sin(gl_FragCoord.x * gl_FragCoord.y * vec4(1.1, 2.3, 3.7, 5.9)) * 43758.5)");
    let large = Target { framebuffer: framebuffer(), texture: empty_texture(gl::TEXTURE_2D) };
    image(gl::TEXTURE_2D, 0, LARGE, null());
    gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, gl::TEXTURE_2D, large.texture, 0);
    let [scissored, masked] = [(); 2].map(|()| Target::colour());
    Box::new(move |frame| {
        draw_to(large.framebuffer);
        clear(frame);
        gl::Viewport(0, 0, LARGE, LARGE);
        fill(noisy);

        draw_to(scissored.framebuffer);
        gl::Enable(gl::SCISSOR_TEST);
        gl::Scissor(frame as i32 % 8 * 8, 0, 8, SIDE);
        clear(frame);
        gl::Disable(gl::SCISSOR_TEST);

        draw_to(masked.framebuffer);
        gl::ColorMask((frame % 3 == 0).into(), (frame % 3 == 1).into(), (frame % 3 == 2).into(), gl::TRUE);
        clear(frame);
        gl::ColorMask(gl::TRUE, gl::TRUE, gl::TRUE, gl::TRUE);

        draw_to(0);
        clear(frame);
        for (index, target) in (0..).zip([large, scissored, masked]) {
            cell(index);
            show(viewer, target.texture);
        }
    })
}
