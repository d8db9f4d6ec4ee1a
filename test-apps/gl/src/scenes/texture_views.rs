//! Two views of a texture whose own name is deleted: one is drawn to, and the other sampled. Before that, so many
//! textures come and go that a tool may have stopped watching.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    framebuffer();
    draw_to(0);
    (0..100).for_each(|_| gl::DeleteTextures(1, &empty_texture(gl::TEXTURE_2D)));
    let (spinner, viewer, storage) = (app.spinner(), app.viewer(), empty_texture(gl::TEXTURE_2D));
    gl::TexStorage2D(gl::TEXTURE_2D, 1, gl::RGBA8, SIDE, SIDE);
    let [spare, drawn, sampled] = [gl::RGBA8, gl::RGBA8, gl::SRGB8_ALPHA8].map(|format| {
        let view = generate(gl::GenTextures);
        gl::TextureView(view, gl::TEXTURE_2D, storage, format, 0, 1, 0, 1);
        view
    });
    [storage, spare].iter().for_each(|name| gl::DeleteTextures(1, name));
    assert_eq!(gl::IsTexture(storage), gl::FALSE);
    let canvas = framebuffer();
    gl::FramebufferTexture(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, drawn, 0);
    clear(0);
    Box::new(move |frame| {
        clear_window_then_draw_to(canvas, frame);
        spin(spinner, frame);
        draw_to(0);
        show(viewer, sampled);
    })
}
