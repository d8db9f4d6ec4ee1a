//! A list that each frame calls and then compiles anew, and one that lives only within the frame.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 3, start);

unsafe fn start(_: &App) -> DrawFrame {
    let carried = gl::GenLists(1);
    Box::new(move |frame| {
        clear(frame);
        cell(0);
        gl::CallList(carried);

        cell(1);
        gl::NewList(carried, gl::COMPILE_AND_EXECUTE);
        gl::Color4fv(hue(frame).as_ptr());
        immediate_triangle(frame);
        gl::EndList();

        cell(2);
        let brief = gl::GenLists(1);
        let corners = triangle(frame + 3);
        gl::InterleavedArrays(gl::V2F, 0, pointer(&corners));
        gl::NewList(brief, gl::COMPILE);
        gl::DrawArrays(gl::TRIANGLES, 0, 3);
        gl::EndList();
        gl::DisableClientState(gl::VERTEX_ARRAY);
        gl::CallList(brief);
        gl::DeleteLists(brief, 1);
    })
}
