//! An enlarged texture, each level of which holds its own number.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (viewer, spinner, texture) = (app.viewer(), app.spinner(), empty_texture(gl::TEXTURE_2D));
    gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_MIN_FILTER, gl::NEAREST_MIPMAP_NEAREST as i32);
    (0..5).for_each(|level| image(gl::TEXTURE_2D, level, 16 >> level, pointer(&[level as u8; 1024])));
    Box::new(move |frame| {
        gl::Viewport(0, 0, scene_kit::SIZE[0] as i32, scene_kit::SIZE[1] as i32);
        show(viewer, texture);
        cell(5);
        spin(spinner, frame);
    })
}
