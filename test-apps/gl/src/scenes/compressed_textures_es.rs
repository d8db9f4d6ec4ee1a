//! ETC2 and EAC textures, which OpenGL ES cannot read back. Each frame replaces one block.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Es3, 3, start);

unsafe fn start(app: &App) -> DrawFrame {
    show_formats(
        app,
        &[(gl::COMPRESSED_RGB8_ETC2, 8), (gl::COMPRESSED_RGBA8_ETC2_EAC, 16), (gl::COMPRESSED_RG11_EAC, 16)],
    )
}

/// One draw for each format, which comes with its bytes per block.
pub unsafe fn show_formats(app: &App, formats: &'static [(u32, i32)]) -> DrawFrame {
    let viewer = app.viewer();
    let upload = |&(format, block): &(u32, i32)| {
        let name = empty_texture(gl::TEXTURE_2D);
        gl::CompressedTexImage2D(gl::TEXTURE_2D, 0, format, 16, 16, 0, 16 * block, pointer(&noise(256, format)));
        name
    };
    let textures: Vec<_> = formats.iter().map(upload).collect();
    Box::new(move |frame| {
        clear(frame);
        for (index, &(format, block)) in formats.iter().enumerate() {
            cell(index as u32);
            show(viewer, textures[index]);
            let (x, y) = (frame as i32 % 4 * 4, frame as i32 / 4 % 4 * 4);
            gl::CompressedTexSubImage2D(gl::TEXTURE_2D, 0, x, y, 4, 4, format, block, pointer(&noise(16, frame)));
        }
    })
}
