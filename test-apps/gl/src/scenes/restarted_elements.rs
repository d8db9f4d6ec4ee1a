//! `glArrayElement` with a restart index that is also a vertex.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 1, start);

unsafe fn start(_: &App) -> DrawFrame {
    gl::EnableClientState(gl::VERTEX_ARRAY);
    gl::Enable(gl::PRIMITIVE_RESTART);
    gl::PrimitiveRestartIndex(0);
    Box::new(|frame| {
        let corners = [frame, frame + 2, frame + 4].map(triangle);
        clear(frame);
        gl::VertexPointer(2, gl::FLOAT, 0, pointer(&corners));
        gl::Begin(gl::TRIANGLE_STRIP);
        [3, 4, 5, 0, 6, 7, 8].into_iter().for_each(|element| gl::ArrayElement(element));
        gl::End();
    })
}
