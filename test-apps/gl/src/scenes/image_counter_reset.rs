//! The counter of `counter-reset`, raised through a buffer's texture in an image unit.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 12, start);

unsafe fn start(app: &App) -> DrawFrame {
    let counting = app.fill(
        "layout(binding = 0, r32ui) uniform uimageBuffer taken;",
        "vec4(imageAtomicAdd(taken, 0, 1u) < 4096u, uv, 1)",
    );
    super::counter_reset::with_counter(app, counting, |name| {
        let view = generate(gl::GenTextures);
        gl::BindTexture(gl::TEXTURE_BUFFER, view);
        gl::TexBufferRange(gl::TEXTURE_BUFFER, gl::R32UI, name, 0, 4);
        gl::BindImageTexture(0, view, 0, gl::FALSE, 0, gl::READ_WRITE, gl::R32UI);
    })
}
