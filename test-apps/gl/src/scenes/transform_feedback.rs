//! Vertices that each frame moves from one buffer into the other by transform feedback.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let turn = "layout(location = 0) in vec2 position; out vec2 turned;
        void main() { turned = mat2(0.96, 0.28, -0.28, 0.96) * position; }";
    let mover = app.unlinked(&[(gl::VERTEX_SHADER, turn)]);
    gl::TransformFeedbackVaryings(mover, 1, &c"turned".as_ptr(), gl::INTERLEAVED_ATTRIBS);
    link(mover);
    let painter = app.program(SHAPE_VERTEX, GRADIENT_FRAGMENT);
    let mut sides = [0, 1].map(|_| {
        let (vertices, feedback) = (buffer(gl::ARRAY_BUFFER, &triangle(0)), generate(gl::GenTransformFeedbacks));
        gl::BindTransformFeedback(gl::TRANSFORM_FEEDBACK, feedback);
        gl::BindBufferBase(gl::TRANSFORM_FEEDBACK_BUFFER, 0, vertices);
        (vertices, feedback)
    });
    attribute(0, 2, 0, null());
    Box::new(move |frame| {
        let (vertices, feedback) = sides[0];
        clear(frame);
        gl::UseProgram(mover);
        gl::Enable(gl::RASTERIZER_DISCARD);
        gl::BindTransformFeedback(gl::TRANSFORM_FEEDBACK, feedback);
        gl::BeginTransformFeedback(gl::POINTS);
        gl::DrawArrays(gl::POINTS, 0, 3);
        gl::EndTransformFeedback();
        gl::Disable(gl::RASTERIZER_DISCARD);

        gl::BindBuffer(gl::ARRAY_BUFFER, vertices);
        attribute(0, 2, 0, null());
        gl::UseProgram(painter);
        gl::DrawTransformFeedback(gl::TRIANGLES, feedback);
        sides.reverse();
    })
}
