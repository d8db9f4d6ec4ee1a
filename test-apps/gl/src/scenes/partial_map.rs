//! Half of a buffer is mapped from one frame into the next, and the other half holds lasting data.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    app.program(SHAPE_VERTEX, GRADIENT_FRAGMENT);
    buffer(gl::ARRAY_BUFFER, &[triangle(4), triangle(0)]);
    attribute(0, 2, 0, null());
    let access = gl::MAP_WRITE_BIT | gl::MAP_INVALIDATE_RANGE_BIT | gl::MAP_FLUSH_EXPLICIT_BIT;
    let map = move || gl::MapBufferRange(gl::ARRAY_BUFFER, 24, 24, access).cast::<[[f32; 2]; 3]>();
    let mut mapped = map();
    Box::new(move |frame| {
        clear(frame);
        *mapped = triangle(frame);
        gl::FlushMappedBufferRange(gl::ARRAY_BUFFER, 0, 24);
        gl::UnmapBuffer(gl::ARRAY_BUFFER);
        for index in 0..2 {
            cell(index);
            gl::DrawArrays(gl::TRIANGLES, 3 * index as i32, 3);
        }
        mapped = map();
    })
}
