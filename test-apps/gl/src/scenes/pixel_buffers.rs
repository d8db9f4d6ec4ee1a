//! A picture that is read back into one pixel buffer, and a texture that is filled from another.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 3, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (spinner, viewer, [streamed, kept]) = (app.spinner(), app.viewer(), [1, 2].map(|seed| texture(seed)));
    let upload = buffer(gl::PIXEL_UNPACK_BUFFER, &pattern(16, 3));
    let read_back = buffer(gl::PIXEL_PACK_BUFFER, &[0_u32; 16 * 16]);
    Box::new(move |frame| {
        clear(frame);
        cell(0);
        spin(spinner, frame);
        gl::BindBuffer(gl::PIXEL_PACK_BUFFER, read_back);
        gl::ReadPixels(24, 24, 16, 16, gl::RGBA, gl::UNSIGNED_BYTE, std::ptr::null_mut());
        gl::BindBuffer(gl::PIXEL_PACK_BUFFER, 0);
        gl::BindTexture(gl::TEXTURE_2D, streamed);
        gl::BindBuffer(gl::PIXEL_UNPACK_BUFFER, upload);
        gl::TexSubImage2D(gl::TEXTURE_2D, 0, 0, 0, 16, 8, gl::RGBA, gl::UNSIGNED_BYTE, null());
        gl::BindBuffer(gl::PIXEL_UNPACK_BUFFER, 0);
        // This one is saved after the buffers, from client memory.
        for (place, picture) in [(1, kept), (2, streamed)] {
            cell(place);
            show(viewer, picture);
        }
    })
}
