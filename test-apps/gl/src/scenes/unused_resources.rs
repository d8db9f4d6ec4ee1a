//! Megabytes of noise in a texture and a buffer that only the first frame uses. A later capture must leave them out.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 1, start);

unsafe fn start(app: &App) -> DrawFrame {
    let viewer = app.viewer();
    let large = empty_texture(gl::TEXTURE_2D);
    image(gl::TEXTURE_2D, 0, 1024, pointer(&noise(4 << 20, 1)));
    buffer(gl::ARRAY_BUFFER, &noise(2 << 20, 2));
    gl::BindBuffer(gl::ARRAY_BUFFER, 0);
    let small = texture(1);
    Box::new(move |frame| {
        clear(frame);
        cell(frame);
        show(viewer, if frame == 0 { large } else { small });
    })
}
