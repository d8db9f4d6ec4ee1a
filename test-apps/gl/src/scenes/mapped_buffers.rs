//! Ordinary maps: an orphaning one, a flushed range, and one that is half written when the frame ends.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 3, start);

unsafe fn start(app: &App) -> DrawFrame {
    let program = app.program(SHAPE_VERTEX, GRADIENT_FRAGMENT);
    let [streamed, straddling] = [0, 1].map(|_| buffer(gl::ARRAY_BUFFER, &[triangle(0); 4]));
    let mut open = gl::MapBuffer(gl::ARRAY_BUFFER, gl::WRITE_ONLY).cast::<[f32; 2]>();
    Box::new(move |frame| {
        let draw = |index, start| {
            assert_eq!(gl::UnmapBuffer(gl::ARRAY_BUFFER), gl::TRUE);
            attribute(0, 2, 0, offset(start));
            cell(index);
            fill(program);
        };
        clear(frame);
        *open.add(2) = triangle(frame)[2];
        draw(0, 0);

        gl::BindBuffer(gl::ARRAY_BUFFER, streamed);
        *gl::MapBufferRange(gl::ARRAY_BUFFER, 0, 24, gl::MAP_WRITE_BIT | gl::MAP_INVALIDATE_BUFFER_BIT).cast() =
            triangle(frame + 1);
        draw(1, 0);

        let range = gl::MapBufferRange(gl::ARRAY_BUFFER, 24, 72, gl::MAP_WRITE_BIT | gl::MAP_FLUSH_EXPLICIT_BIT);
        *range.byte_add(24).cast() = triangle(frame + 2);
        gl::FlushMappedBufferRange(gl::ARRAY_BUFFER, 24, 24);
        draw(2, 48);

        gl::BindBuffer(gl::ARRAY_BUFFER, straddling);
        open = gl::MapBuffer(gl::ARRAY_BUFFER, gl::WRITE_ONLY).cast();
        open.copy_from(triangle(frame + 1).as_ptr(), 2);
    })
}
