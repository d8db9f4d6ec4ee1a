//! Two fixed-function units with combiners, generated coordinates, a texture matrix and an alpha test, set once.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 1, start);

unsafe fn start(_: &App) -> DrawFrame {
    texture(1);
    gl::Enable(gl::TEXTURE_2D);
    gl::TexEnvi(gl::TEXTURE_ENV, gl::TEXTURE_ENV_MODE, gl::BLEND as i32);
    gl::TexEnvfv(gl::TEXTURE_ENV, gl::TEXTURE_ENV_COLOR, hue(2).as_ptr());

    gl::ActiveTexture(gl::TEXTURE2);
    empty_texture(gl::TEXTURE_2D);
    let (format, texels) = (gl::LUMINANCE_ALPHA, noise(128, 3));
    gl::TexImage2D(gl::TEXTURE_2D, 0, format as i32, 8, 8, 0, format, gl::UNSIGNED_BYTE, pointer(&texels));
    gl::Enable(gl::TEXTURE_2D);
    for (name, value) in [
        (gl::TEXTURE_ENV_MODE, gl::COMBINE),
        (gl::COMBINE_RGB, gl::ADD_SIGNED),
        (gl::OPERAND0_RGB, gl::ONE_MINUS_SRC_COLOR),
        (gl::COMBINE_ALPHA, gl::REPLACE),
        (gl::ALPHA_SCALE, 2),
    ] {
        gl::TexEnvi(gl::TEXTURE_ENV, name, value as i32);
    }
    gl::Rotatef(30.0, 0.0, 0.0, 1.0);
    gl::TexGenfv(gl::S, gl::EYE_PLANE, [0.8, 0.1, 0.0, 0.0].as_ptr());
    gl::TexGeni(gl::T, gl::TEXTURE_GEN_MODE, gl::OBJECT_LINEAR as i32);
    gl::TexGenfv(gl::T, gl::OBJECT_PLANE, [0.0, 0.6, 0.0, 0.3].as_ptr());
    gl::LoadIdentity();
    gl::AlphaFunc(gl::GREATER, 0.3);
    [gl::TEXTURE_GEN_S, gl::TEXTURE_GEN_T, gl::ALPHA_TEST].into_iter().for_each(|switch| gl::Enable(switch));
    gl::MatrixMode(gl::TEXTURE);
    Box::new(|frame| {
        clear(frame);
        gl::Translatef(0.05, 0.02, 0.0);
        immediate_triangle(frame);
    })
}
