//! Fixed-function arrays in client memory. The pointers are set once, and the contents change between draws.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 5, start);

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Vertex {
    position: [f32; 2],
    colour: [f32; 4],
}

unsafe fn start(_: &App) -> DrawFrame {
    let vertices = vec![Vertex::default(); 300].leak().as_mut_ptr();
    gl::EnableClientState(gl::VERTEX_ARRAY);
    gl::EnableClientState(gl::COLOR_ARRAY);
    gl::VertexPointer(2, gl::FLOAT, size_of::<Vertex>() as i32, vertices.cast());
    gl::ColorPointer(4, gl::FLOAT, size_of::<Vertex>() as i32, vertices.byte_add(8).cast());
    Box::new(move |frame| {
        let prepare = |index: u32, first: usize| {
            cell(index);
            for (corner, position) in triangle(frame + index).into_iter().enumerate() {
                *vertices.add(first + corner) = Vertex { position, colour: hue(frame + index + corner as u32) };
            }
        };
        clear(frame);
        prepare(0, 6);
        gl::DrawArrays(gl::TRIANGLES, 6, 3);
        prepare(1, 297);
        gl::DrawElements(gl::TRIANGLES, 3, gl::UNSIGNED_SHORT, pointer(&[299u16, 297, 298]));
        prepare(2, 6);
        gl::DrawRangeElements(gl::TRIANGLES, 6, 8, 3, gl::UNSIGNED_INT, pointer(&[6u32, 7, 8]));
        prepare(3, 20);
        gl::MultiDrawArrays(gl::TRIANGLES, [6, 20].as_ptr(), [3, 3].as_ptr(), 2);
        prepare(4, 0);
        gl::LockArraysEXT(0, 3);
        gl::DrawElements(gl::TRIANGLES, 3, gl::UNSIGNED_BYTE, pointer(&[0u8, 1, 2]));
        gl::UnlockArraysEXT();
    })
}
