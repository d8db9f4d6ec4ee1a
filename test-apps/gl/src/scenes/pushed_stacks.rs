//! Matrix, attribute and client attribute stacks that are pushed in one frame and popped in the next.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 3, start);

unsafe fn start(_: &App) -> DrawFrame {
    let push = |frame: u32| {
        for level in 0..2 {
            buffer(gl::ARRAY_BUFFER, &triangle(frame + level));
            gl::EnableClientState(gl::VERTEX_ARRAY);
            gl::VertexPointer(2, gl::FLOAT, 0, null());
            gl::PushClientAttrib(gl::CLIENT_VERTEX_ARRAY_BIT);
            cell(level + 1);
            gl::Color4fv(hue(frame + level).as_ptr());
            gl::PushAttrib(gl::CURRENT_BIT | gl::VIEWPORT_BIT);
            gl::LoadIdentity();
            gl::Scalef(0.9, 0.5 + 0.3 * level as f32, 1.0);
            gl::PushMatrix();
        }
        gl::DisableClientState(gl::VERTEX_ARRAY);
        cell(0);
        gl::Color3f(1.0, 1.0, 1.0);
        gl::LoadIdentity();
    };
    push(0);
    Box::new(move |frame| {
        clear(frame);
        immediate_triangle(frame);
        for _ in 0..2 {
            gl::PopMatrix();
            gl::PopAttrib();
            gl::PopClientAttrib();
            gl::DrawArrays(gl::TRIANGLES, 0, 3);
        }
        push(frame + 1);
    })
}
