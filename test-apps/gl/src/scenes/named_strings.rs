//! Shaders that include named strings, which change after the first is compiled. Each frame compiles another.

use crate::support::*;
use std::ffi::CStr;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

const FRAGMENT: &CStr = c"#version 450
    #extension GL_ARB_shading_language_include : require
    #include \"tint.glsl\"
    in vec2 uv; out vec4 colour; void main() { colour = TINT; }";

unsafe fn define_tint(text: &CStr) {
    gl::NamedStringARB(gl::SHADER_INCLUDE_ARB, -1, c"/library/tint.glsl".as_ptr(), -1, text.as_ptr());
}

unsafe fn tinted(vertex: u32) -> u32 {
    let (program, fragment) = (gl::CreateProgram(), gl::CreateShader(gl::FRAGMENT_SHADER));
    gl::ShaderSource(fragment, 1, &FRAGMENT.as_ptr(), null());
    gl::CompileShaderIncludeARB(fragment, 1, &c"/library".as_ptr(), null());
    gl::AttachShader(program, vertex);
    gl::AttachShader(program, fragment);
    gl::DeleteShader(fragment);
    link(program)
}

unsafe fn start(app: &App) -> DrawFrame {
    let vertex = app.shader(gl::VERTEX_SHADER, FILL_VERTEX);
    define_tint(c"#define TINT vec4(uv, 0, 1)\n");
    let early = tinted(vertex);
    define_tint(c"#define TINT vec4(0, uv, 1)\n");
    Box::new(move |frame| {
        clear(frame);
        let late = tinted(vertex);
        for (index, program) in [(0, late), (1, early)] {
            cell(index);
            fill(program);
        }
        gl::DeleteProgram(late);
    })
}
