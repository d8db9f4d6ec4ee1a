//! Lists that hold arrays and pixels which were read when they were compiled, and have since been overwritten.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 4, start);

unsafe fn start(_: &App) -> DrawFrame {
    let first = gl::GenLists(4);
    let mut corners = triangle(1);
    let mut texels = pattern(32, 3);
    gl::EnableClientState(gl::VERTEX_ARRAY);

    gl::VertexPointer(2, gl::FLOAT, 0, pointer(&corners));
    gl::NewList(first, gl::COMPILE);
    gl::DrawElements(gl::TRIANGLES, 3, gl::UNSIGNED_BYTE, pointer(&[2u8, 0, 1]));
    gl::EndList();

    let vertices = buffer(gl::ARRAY_BUFFER, &triangle(4));
    gl::VertexPointer(2, gl::FLOAT, 0, null());
    gl::NewList(first + 1, gl::COMPILE);
    gl::DrawArrays(gl::TRIANGLES, 0, 3);
    gl::EndList();
    gl::DeleteBuffers(1, &vertices);
    gl::DisableClientState(gl::VERTEX_ARRAY);

    gl::PixelStorei(gl::UNPACK_ROW_LENGTH, 32);
    gl::PixelStorei(gl::UNPACK_SKIP_PIXELS, 5);
    gl::NewList(first + 2, gl::COMPILE);
    gl::RasterPos2f(-0.9, -0.9);
    gl::DrawPixels(24, 24, gl::RGBA, gl::UNSIGNED_BYTE, pointer(&texels));
    gl::RasterPos2f(0.0, 0.0);
    gl::Bitmap(16, 16, 0.0, 0.0, 0.0, 0.0, noise(128, 1).as_ptr());
    gl::EndList();

    empty_texture(gl::TEXTURE_2D);
    gl::NewList(first + 3, gl::COMPILE);
    image(gl::TEXTURE_2D, 0, 16, pointer(&texels));
    gl::Enable(gl::TEXTURE_2D);
    immediate_triangle(0);
    gl::Disable(gl::TEXTURE_2D);
    gl::EndList();
    gl::PixelStorei(gl::UNPACK_ROW_LENGTH, 0);
    gl::PixelStorei(gl::UNPACK_SKIP_PIXELS, 0);

    corners.fill([0.0; 2]);
    texels.fill([0; 4]);
    std::hint::black_box((&corners, &texels));
    Box::new(move |frame| {
        clear(frame);
        for index in 0..4 {
            cell(index);
            gl::CallList(first + index);
        }
    })
}
