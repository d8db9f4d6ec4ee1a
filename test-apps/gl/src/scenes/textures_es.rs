//! Textures that OpenGL ES has no call to read: depth and colour carried between frames, luminance and shared exponent.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Es3, 5, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (spinner, viewer) = (app.spinner(), app.viewer());
    let depth = Target::new(gl::DEPTH_COMPONENT24, gl::DEPTH_ATTACHMENT);
    let colour = Target::new(gl::RGB565, gl::COLOR_ATTACHMENT0);
    gl::FramebufferTexture2D(gl::FRAMEBUFFER, gl::DEPTH_ATTACHMENT, gl::TEXTURE_2D, depth.texture, 0);
    let luminance = empty_texture(gl::TEXTURE_2D);
    gl::TexImage2D(
        gl::TEXTURE_2D,
        0,
        gl::LUMINANCE as i32,
        8,
        8,
        0,
        gl::LUMINANCE,
        gl::UNSIGNED_BYTE,
        pointer(&noise(64, 1)),
    );
    let shared_exponent = empty_texture(gl::TEXTURE_2D);
    let texels: Vec<_> = (0..16).flat_map(|index| hue(index).into_iter().take(3)).collect();
    gl::TexImage2D(gl::TEXTURE_2D, 0, gl::RGB9_E5 as i32, 4, 4, 0, gl::RGB, gl::FLOAT, pointer(&texels));
    gl::Enable(gl::DEPTH_TEST);
    Box::new(move |frame| {
        draw_to(colour.framebuffer);
        spin(spinner, frame);
        draw_to(0);
        clear(frame);
        for (index, picture) in (0..).zip([colour.texture, depth.texture, luminance, shared_exponent]) {
            cell(index);
            show(viewer, picture);
        }
    })
}
