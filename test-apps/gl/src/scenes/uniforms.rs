//! Uniforms of many types and a uniform block, set once. One location, looked up at load, is written each frame.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 1, start);

const DECLARATIONS: &str = "struct Light { vec3 tint; bool on; };
    uniform Light lights[2]; uniform mat3x2 warp; uniform uvec2 stripes; uniform double gain; uniform float weights[4];
    uniform sampler2D pictures[2];
    layout(std140) uniform Block { vec4 base; };";
const EXPRESSION: &str =
    "vec4(lights[1].on ? lights[1].tint : lights[0].tint, 1) * weights[uint(uv.x * 16.0) % stripes.y]
    + texture(pictures[1], warp * vec3(uv, 1)) * float(gain) + base";

unsafe fn start(app: &App) -> DrawFrame {
    let program = app.fill(DECLARATIONS, EXPRESSION);
    gl::Uniform3fv(uniform(program, c"lights[1].tint"), 1, hue(1).as_ptr());
    gl::Uniform1i(uniform(program, c"lights[1].on"), 1);
    gl::UniformMatrix3x2fv(uniform(program, c"warp"), 1, gl::TRUE, [1.0, 0.3, 0.1, -0.2, 0.8, 0.4].as_ptr());
    gl::Uniform2ui(uniform(program, c"stripes"), 9, 4);
    gl::Uniform1d(uniform(program, c"gain"), 0.5);
    gl::Uniform1fv(uniform(program, c"weights"), 4, [0.1, 0.2, 0.3, 0.4].as_ptr());
    gl::Uniform1iv(uniform(program, c"pictures"), 2, [3, 7].as_ptr());
    gl::ActiveTexture(gl::TEXTURE7);
    texture(2);
    gl::ActiveTexture(gl::TEXTURE0);
    gl::UniformBlockBinding(program, gl::GetUniformBlockIndex(program, c"Block".as_ptr()), 5);
    let shades: Vec<_> = (0..32).map(shade).collect();
    gl::BindBufferRange(gl::UNIFORM_BUFFER, 5, buffer(gl::UNIFORM_BUFFER, &shades), 256, 16);
    let third_weight = uniform(program, c"weights[2]");
    Box::new(move |frame| {
        fill(program);
        gl::Uniform1f(third_weight, hue(frame)[0]);
    })
}
