//! Draws that each meet another fate at one pixel, with known uniforms and a known mesh.

use crate::support::*;
use scene_kit::fates::{CORNER, DRAWS, INDICES, MATERIAL, Trial, VERTICES};

pub const SCENE: Scene = Scene::new(Profile::Core, 9, start);

const FRAGMENT: &str = "// fated.frag
    struct Light { vec3 colour; float reach; };
    layout(std140, binding = 2) uniform Material { vec4 tint; mat2 turn; Light lights[2]; };
    uniform vec4 paint;
    in vec2 uv; out vec4 colour;
    void main() {
        if (paint.a < 0.0) discard;
        colour = tint.x + turn[1].y + lights[1].reach > 0.0 ? paint : vec4(uv, 0, 0);
    }";

unsafe fn start(app: &App) -> DrawFrame {
    let (viewer, program) = (app.viewer(), app.program(SHAPE_VERTEX, FRAGMENT));
    let target = Target::new(gl::RGBA16F, gl::COLOR_ATTACHMENT0);
    renderbuffer(gl::DEPTH24_STENCIL8, gl::DEPTH_STENCIL_ATTACHMENT, 0);
    buffer(gl::ARRAY_BUFFER, &VERTICES);
    attribute(0, 2, 0, null());
    buffer(gl::ELEMENT_ARRAY_BUFFER, &INDICES);
    gl::BindBufferBase(gl::UNIFORM_BUFFER, 2, buffer(gl::UNIFORM_BUFFER, &MATERIAL));
    gl::BlendFuncSeparate(gl::SRC_ALPHA, gl::ONE_MINUS_SRC_ALPHA, gl::ZERO, gl::ZERO);
    gl::StencilFunc(gl::EQUAL, 2, 0xff);
    gl::StencilOp(gl::INCR, gl::INCR, gl::INCR);
    gl::CullFace(gl::FRONT);
    gl::Scissor(0, 0, CORNER as i32, CORNER as i32);
    Box::new(move |frame| {
        draw_to(target.framebuffer);
        clear(frame);
        gl::BindTexture(gl::TEXTURE_2D, 0);
        gl::UseProgram(program);
        gl::Enable(gl::DEPTH_TEST);
        for (trial, paint, depth) in DRAWS {
            let switch = match trial {
                Trial::FailsStencil => Some(gl::STENCIL_TEST),
                Trial::Culled => Some(gl::CULL_FACE),
                Trial::Scissored => Some(gl::SCISSOR_TEST),
                Trial::Blended => Some(gl::BLEND),
                Trial::Plain | Trial::Elsewhere => None,
            };
            let side = if trial == Trial::Elsewhere { CORNER as i32 } else { SIDE };
            gl::Viewport(0, 0, side, side);
            gl::DepthRangef(depth, depth);
            gl::Uniform4fv(uniform(program, c"paint"), 1, paint.as_ptr());
            switch.into_iter().for_each(|switch| gl::Enable(switch));
            gl::DrawElementsBaseVertex(gl::TRIANGLES, 6, gl::UNSIGNED_SHORT, offset(4), 1);
            switch.into_iter().for_each(|switch| gl::Disable(switch));
        }
        gl::Disable(gl::DEPTH_TEST);
        draw_to(0);
        gl::Viewport(0, 0, scene_kit::SIZE[0] as i32, scene_kit::SIZE[1] as i32);
        show(viewer, target.texture);
    })
}
