//! Programs that no longer match their shaders: deleted, given other source, or the program itself deleted in use.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 3, start);

unsafe fn start(app: &App) -> DrawFrame {
    let shaders_of = |program| {
        let mut shaders = [0; 2];
        gl::GetAttachedShaders(program, 2, &mut 0, shaders.as_mut_ptr());
        shaders
    };
    let stripped = app.fill("", "vec4(uv, 0, 1)");
    for shader in shaders_of(stripped) {
        gl::DetachShader(stripped, shader);
        gl::DeleteShader(shader);
    }
    let rewritten = app.fill("", "vec4(0, uv, 1)");
    for shader in shaders_of(rewritten) {
        gl::ShaderSource(shader, 1, &c"this does not compile".as_ptr(), null());
        gl::CompileShader(shader);
    }
    let doomed = move |app: &App| gl::DeleteProgram(app.fill("", "vec4(uv.x, 0, uv.y, 1)"));
    doomed(app);
    let app = app.clone();
    Box::new(move |frame| {
        clear(frame);
        cell(0);
        gl::DrawArrays(gl::TRIANGLES, 0, 3);
        for (index, program) in [(1, stripped), (2, rewritten)] {
            cell(index);
            fill(program);
        }
        doomed(&app);
    })
}
