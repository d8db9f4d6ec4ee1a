//! A framebuffer made before the frame, on one face of an array of cube maps, as for a point light's shadow.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.spinner();
    let viewer = app.fill("uniform samplerCubeArray lights;", "texture(lights, vec4(1.0, uv * 2.0 - 1.0, 1.0))");
    let (lights, face) = (empty_texture(gl::TEXTURE_CUBE_MAP_ARRAY), framebuffer());
    gl::TexStorage3D(gl::TEXTURE_CUBE_MAP_ARRAY, 1, gl::RGBA8, SIDE, SIDE, 12);
    gl::ClearTexImage(lights, 0, gl::RGBA, gl::UNSIGNED_BYTE, null());
    gl::FramebufferTextureLayer(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, lights, 0, 6);
    Box::new(move |frame| {
        clear_window_then_draw_to(face, frame);
        spin(spinner, frame);
        draw_to(0);
        fill(viewer);
    })
}
