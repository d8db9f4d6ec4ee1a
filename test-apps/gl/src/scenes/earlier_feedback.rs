//! As particle systems do, each frame draws as many vertices as the frame before fed back.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let scatter = "out vec2 place; void main() { place = sin(vec2(1.7, 2.9) * float(gl_VertexID)); }";
    let emitter = app.unlinked(&[(gl::VERTEX_SHADER, scatter)]);
    gl::TransformFeedbackVaryings(emitter, 1, &c"place".as_ptr(), gl::INTERLEAVED_ATTRIBS);
    link(emitter);
    let painter = app.program(SHAPE_VERTEX, GRADIENT_FRAGMENT);
    let feedback = generate(gl::GenTransformFeedbacks);
    gl::BindTransformFeedback(gl::TRANSFORM_FEEDBACK, feedback);
    gl::BindBufferBase(gl::TRANSFORM_FEEDBACK_BUFFER, 0, buffer(gl::ARRAY_BUFFER, &[[0.5_f32; 2]; 30]));
    attribute(0, 2, 0, null());
    let emit = move |frame: u32| {
        gl::UseProgram(emitter);
        gl::Enable(gl::RASTERIZER_DISCARD);
        gl::BeginTransformFeedback(gl::POINTS);
        gl::DrawArrays(gl::POINTS, 0, 30 - 3 * (frame % 9) as i32);
        gl::EndTransformFeedback();
        gl::Disable(gl::RASTERIZER_DISCARD);
    };
    emit(0);
    Box::new(move |frame| {
        clear(frame);
        gl::UseProgram(painter);
        gl::DrawTransformFeedbackInstanced(gl::TRIANGLES, feedback, 2);
        emit(frame);
    })
}
