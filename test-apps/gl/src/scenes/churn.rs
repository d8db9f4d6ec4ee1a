//! Small objects made, used and deleted in every frame: a tool's memory must not grow with them. `--load` adds more.

use crate::support::*;

pub const SCENE: Scene = Scene { size: [16, 16], ..Scene::new(Profile::Core, 1, start) };

unsafe fn start(app: &App) -> DrawFrame {
    let (viewer, rounds) = (app.viewer(), app.plan.scaled(1));
    Box::new(move |frame| {
        for _ in 1..rounds {
            let (array, vertices, target) = (vertex_array(), buffer(gl::ARRAY_BUFFER, &triangle(0)), framebuffer());
            let picture = empty_texture(gl::TEXTURE_2D);
            image(gl::TEXTURE_2D, 0, 4, null());
            gl::FramebufferTexture(gl::FRAMEBUFFER, gl::COLOR_ATTACHMENT0, picture, 0);
            gl::DeleteTextures(1, &picture);
            gl::DeleteBuffers(1, &vertices);
            gl::DeleteFramebuffers(1, &target);
            gl::DeleteVertexArrays(1, &array);
        }
        let (array, vertices, picture) = (vertex_array(), buffer(gl::ARRAY_BUFFER, &triangle(0)), texture(frame));
        show(viewer, picture);
        gl::DeleteTextures(1, &picture);
        gl::DeleteBuffers(1, &vertices);
        gl::DeleteVertexArrays(1, &array);
    })
}
