//! Shaders whose source is replaced after they are compiled: one is linked before the frame, and one in each frame.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let [early, late] = ["vec4(uv, 0, 1)", "vec4(0, uv, 1)"].map(|colour| {
        let program = app.unlinked(&[(gl::VERTEX_SHADER, FILL_VERTEX)]);
        let fragment =
            app.shader(gl::FRAGMENT_SHADER, &format!("{FRAGMENT_HEAD} void main() {{ colour = {colour}; }}"));
        gl::ShaderSource(fragment, 1, &c"#version 450\nout vec4 c; void main() { c = vec4(1); }".as_ptr(), null());
        gl::AttachShader(program, fragment);
        program
    });
    link(early);
    Box::new(move |frame| {
        clear(frame);
        for (index, program) in [(0, early), (1, link(late))] {
            cell(index);
            fill(program);
        }
    })
}
