//! Feedback into a buffer that is bound from an offset on, with no size.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let copy = "uniform vec2 corners[3]; out vec2 place; void main() { place = corners[gl_VertexID]; }";
    let emitter = app.unlinked(&[(gl::VERTEX_SHADER, copy)]);
    gl::TransformFeedbackVaryings(emitter, 1, &c"place".as_ptr(), gl::INTERLEAVED_ATTRIBS);
    link(emitter);
    let painter = app.program(SHAPE_VERTEX, GRADIENT_FRAGMENT);
    gl::BindBufferOffsetEXT(gl::TRANSFORM_FEEDBACK_BUFFER, 0, buffer(gl::ARRAY_BUFFER, &[0.0_f32; 16]), 32);
    attribute(0, 2, 0, offset(32));
    Box::new(move |frame| {
        clear(frame);
        gl::UseProgram(emitter);
        gl::Uniform2fv(uniform(emitter, c"corners"), 3, triangle(frame).as_ptr().cast());
        gl::Enable(gl::RASTERIZER_DISCARD);
        gl::BeginTransformFeedback(gl::POINTS);
        gl::DrawArrays(gl::POINTS, 0, 3);
        gl::EndTransformFeedback();
        gl::Disable(gl::RASTERIZER_DISCARD);
        fill(painter);
    })
}
