//! Textures and lists whose names the program chose without `glGen…`, and an image in the default texture.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 3, start);

unsafe fn start(_: &App) -> DrawFrame {
    const NAMES: [u32; 3] = [0, 1024, 3_000_000];
    gl::Enable(gl::TEXTURE_2D);
    for name in NAMES {
        gl::BindTexture(gl::TEXTURE_2D, name);
        gl::TexParameteri(gl::TEXTURE_2D, gl::TEXTURE_MIN_FILTER, gl::LINEAR as i32);
        image(gl::TEXTURE_2D, 0, 16, pointer(&pattern(16, name)));
    }
    gl::NewList(77, gl::COMPILE);
    immediate_triangle(1);
    gl::EndList();
    Box::new(|frame| {
        clear(frame);
        for (index, name) in (0..).zip(NAMES) {
            cell(index);
            gl::BindTexture(gl::TEXTURE_2D, name);
            gl::CallList(77);
        }
    })
}
