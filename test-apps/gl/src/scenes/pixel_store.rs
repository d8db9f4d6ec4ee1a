//! Uploads shaped by unpack state and pixel buffers. Packing and pixel transfer are left far from their defaults.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let viewer = app.viewer();
    let [from_memory, from_buffer] = [1, 2].map(|seed| texture(seed));
    let pixels = buffer(gl::PIXEL_PACK_BUFFER, &noise(8192, 1));
    for (name, value) in [
        (gl::UNPACK_ALIGNMENT, 8),
        (gl::UNPACK_ROW_LENGTH, 11),
        (gl::UNPACK_SKIP_ROWS, 2),
        (gl::UNPACK_SKIP_PIXELS, 1),
        (gl::PACK_ROW_LENGTH, 13),
        (gl::PACK_SKIP_ROWS, 1),
    ] {
        gl::PixelStorei(name, value);
    }
    gl::PixelTransferf(gl::GREEN_SCALE, 0.5);
    Box::new(move |frame| {
        let upload = |picture, source| {
            gl::BindTexture(gl::TEXTURE_2D, picture);
            gl::TexSubImage2D(gl::TEXTURE_2D, 0, frame as i32 % 8, 3, 7, 5, gl::BGR, gl::UNSIGNED_BYTE, source);
        };
        clear(frame);
        upload(from_buffer, if frame == 0 { pointer(&[0u8; 280]) } else { offset(64) });
        gl::BindBuffer(gl::PIXEL_UNPACK_BUFFER, 0);
        upload(from_memory, pointer(&noise(6 * 40 + 8 * 3, frame)));
        for (index, picture) in [(0, from_memory), (1, from_buffer)] {
            cell(index);
            show(viewer, picture);
        }
        gl::ReadPixels(10, 14, 12, 12, gl::RGB, gl::UNSIGNED_BYTE, offset(64).cast_mut());
        gl::BindBuffer(gl::PIXEL_UNPACK_BUFFER, pixels);
    })
}
