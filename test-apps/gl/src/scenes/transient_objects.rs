//! Objects of every kind made and deleted within the frame, and a texture that lives from one frame into the next.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 3, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (app, viewer) = (app.clone(), app.viewer());
    let mut inherited = texture(0);
    Box::new(move |frame| {
        let program = app.program(SHAPE_VERTEX, GRADIENT_FRAGMENT);
        let (array, vertices) = (vertex_array(), buffer(gl::ARRAY_BUFFER, &triangle(frame)));
        attribute(0, 2, 0, null());
        let target = Target::colour();
        let depth = renderbuffer(gl::DEPTH_COMPONENT16, gl::DEPTH_ATTACHMENT, 0);
        fill(program);
        gl::DeleteFramebuffers(1, &target.framebuffer);

        clear(frame);
        for (index, picture) in [(0, inherited), (1, target.texture)] {
            cell(index);
            show(viewer, picture);
        }
        gl::DeleteProgram(program);
        gl::DeleteVertexArrays(1, &array);
        gl::DeleteBuffers(1, &vertices);
        gl::DeleteRenderbuffers(1, &depth);
        gl::DeleteTextures(2, [inherited, target.texture].as_ptr());
        inherited = texture(frame);
    })
}
