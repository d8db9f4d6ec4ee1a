//! Compressed textures whose blocks the program never gave: OpenGL ES compressed them, or they were copied.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Es3, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (viewer, flat) = (app.viewer(), gl::TEXTURE_2D);
    let compressed = empty_texture(flat);
    for (level, side) in [(0, 10), (1, 5), (2, 2), (3, 1)] {
        let (format, texels) = (gl::COMPRESSED_RGBA_S3TC_DXT5_EXT as i32, pattern(16, 3));
        gl::TexImage2D(flat, level, format, side, side, 0, gl::RGBA, gl::UNSIGNED_BYTE, pointer(&texels));
    }
    let [original, copy] = [1, 2].map(|seed| {
        let name = empty_texture(flat);
        gl::CompressedTexImage2D(flat, 0, gl::COMPRESSED_RGB8_ETC2, 16, 16, 0, 128, pointer(&noise(128, seed)));
        name
    });
    gl::CopyImageSubData(original, flat, 0, 0, 0, 0, copy, flat, 0, 4, 4, 0, 8, 8, 1);
    Box::new(move |frame| {
        clear(frame);
        for (index, texture) in [(0, compressed), (1, copy)] {
            cell(index);
            show(viewer, texture);
        }
    })
}
