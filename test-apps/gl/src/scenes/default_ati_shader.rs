//! The `ATI_fragment_shader` that has no name.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 1, start);

unsafe fn start(_: &App) -> DrawFrame {
    gl::BeginFragmentShaderATI();
    gl::ColorFragmentOp1ATI(
        gl::MOV_ATI,
        gl::REG_0_ATI,
        gl::NONE,
        gl::NONE,
        gl::PRIMARY_COLOR,
        gl::NONE,
        gl::COMP_BIT_ATI,
    );
    gl::EndFragmentShaderATI();
    gl::Enable(gl::FRAGMENT_SHADER_ATI);
    Box::new(|frame| {
        clear(frame);
        gl::Color4fv(hue(frame).as_ptr());
        immediate_triangle(frame);
    })
}
