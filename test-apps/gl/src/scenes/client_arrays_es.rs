//! Generic attributes in client memory, sized by indices that lie in a buffer, beside a constant attribute.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Es2, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let program = app.unlinked(&[
        (
            gl::VERTEX_SHADER,
            "attribute vec2 position; attribute vec4 tint; varying vec4 colour;
             void main() { colour = tint; gl_Position = vec4(position, 0, 1); }",
        ),
        (gl::FRAGMENT_SHADER, "varying vec4 colour; void main() { gl_FragColor = colour; }"),
    ]);
    gl::BindAttribLocation(program, 5, c"position".as_ptr());
    gl::BindAttribLocation(program, 2, c"tint".as_ptr());
    link(program);
    buffer(gl::ELEMENT_ARRAY_BUFFER, &[0u16, 1, 2, 5, 3, 4]);
    Box::new(|frame| {
        clear(frame);
        let corners = [triangle(frame), triangle(frame + 2)];
        attribute(5, 2, 0, pointer(&corners));
        for index in 0..2 {
            cell(index);
            gl::DrawElements(gl::TRIANGLES, 3, gl::UNSIGNED_SHORT, offset(6 * index as usize));
            gl::VertexAttrib4fv(2, hue(frame + index).as_ptr());
        }
    })
}
