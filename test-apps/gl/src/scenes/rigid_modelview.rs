//! A modelview matrix that is only ever turned and moved, which Mesa inverts by a way of its own. The normals pick texels
//! at such a scale that the last bit of the inverse shows.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Compatibility, 1, start);

unsafe fn start(_: &App) -> DrawFrame {
    texture(1);
    gl::Enable(gl::TEXTURE_2D);
    for (coordinate, switch) in [(gl::S, gl::TEXTURE_GEN_S), (gl::T, gl::TEXTURE_GEN_T)] {
        gl::TexGeni(coordinate, gl::TEXTURE_GEN_MODE, gl::NORMAL_MAP as i32);
        gl::Enable(switch);
    }
    gl::MatrixMode(gl::TEXTURE);
    gl::Scalef(1e6, 1e6, 1.0);
    gl::MatrixMode(gl::MODELVIEW);
    Box::new(move |frame| {
        clear(frame);
        gl::LoadIdentity();
        gl::Rotatef(frame as f32 * 7.3 + 11.0, 0.3, 0.5, 0.8);
        gl::Begin(gl::TRIANGLES);
        for [x, y] in triangle(frame) {
            gl::Normal3f(x * 1e-6 + 0.6, y * 1e-6 + 0.48, 0.64);
            gl::Vertex2f(x, y);
        }
        gl::End();
    })
}
