//! A pipeline of separable programs, with tessellation and geometry stages.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 1, start);

const STAGES: [(u32, u32, &str); 4] = [
    (gl::VERTEX_SHADER, gl::VERTEX_SHADER_BIT, "void main() { gl_Position = vec4(0); }"),
    (
        gl::TESS_EVALUATION_SHADER,
        gl::TESS_EVALUATION_SHADER_BIT,
        "layout(quads) in; void main() { gl_Position = vec4(gl_TessCoord.xy * 1.6 - 0.8, 0, 1); }",
    ),
    (
        gl::GEOMETRY_SHADER,
        gl::GEOMETRY_SHADER_BIT,
        "layout(triangles) in; layout(line_strip, max_vertices = 3) out; in gl_PerVertex { vec4 gl_Position; } gl_in[];
         void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }",
    ),
    (
        gl::FRAGMENT_SHADER,
        gl::FRAGMENT_SHADER_BIT,
        "layout(location = 2) uniform vec4 tint; out vec4 colour; void main() { colour = tint; }",
    ),
];

unsafe fn start(_: &App) -> DrawFrame {
    let pipeline = generate(gl::GenProgramPipelines);
    gl::BindProgramPipeline(pipeline);
    for (kind, bit, source) in STAGES {
        let output = if kind == gl::FRAGMENT_SHADER { "" } else { "out gl_PerVertex { vec4 gl_Position; };" };
        let source = format!("#version 450\n{output} {source}\0");
        let program = gl::CreateShaderProgramv(kind, 1, &source.as_ptr().cast());
        gl::UseProgramStages(pipeline, bit, program);
        gl::ActiveShaderProgram(pipeline, program);
    }
    gl::PatchParameteri(gl::PATCH_VERTICES, 1);
    gl::PatchParameterfv(gl::PATCH_DEFAULT_OUTER_LEVEL, [2.0, 3.0, 4.0, 5.0].as_ptr());
    gl::PatchParameterfv(gl::PATCH_DEFAULT_INNER_LEVEL, [4.0, 3.0].as_ptr());
    Box::new(|frame| {
        clear(frame);
        gl::DrawArrays(gl::PATCHES, 0, 1);
        gl::Uniform4fv(2, 1, hue(frame).as_ptr());
    })
}
