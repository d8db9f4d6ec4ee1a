//! Two colour targets, of which only the second is blended. That is set once, so an experiment must put it back.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let spinner = app.program(
        "uniform vec2 corners[3]; uniform float depth;
         void main() { gl_Position = vec4(corners[gl_VertexID], depth, 1); }",
        "uniform vec4 tint; layout(location = 0) out vec4 colours[2];
         void main() { colours[0] = tint; colours[1] = 0.4 * tint; }",
    );
    let (both, targets) = (framebuffer(), [gl::COLOR_ATTACHMENT0, gl::COLOR_ATTACHMENT1]);
    for target in targets {
        renderbuffer(gl::RGBA8, target, 0);
    }
    gl::DrawBuffers(2, targets.as_ptr());
    gl::ReadBuffer(gl::COLOR_ATTACHMENT1);
    gl::BlendFunc(gl::ONE, gl::ONE);
    gl::Enablei(gl::BLEND, 1);
    Box::new(move |frame| {
        clear_window_then_draw_to(both, frame);
        clear(0);
        spin(spinner, frame);
        spin(spinner, frame + 1);
        blit_to_window(both);
    })
}
