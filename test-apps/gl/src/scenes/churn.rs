//! Small objects made, used and deleted in every frame: a tool's memory must not grow with them.

use crate::support::*;

pub const SCENE: Scene = Scene { size: [16, 16], ..Scene::new(Profile::Core, 1, start) };

unsafe fn start(app: &App) -> DrawFrame {
    let viewer = app.viewer();
    Box::new(move |frame| {
        let (array, vertices, picture) = (vertex_array(), buffer(gl::ARRAY_BUFFER, &triangle(0)), texture(frame));
        show(viewer, picture);
        gl::DeleteTextures(1, &picture);
        gl::DeleteBuffers(1, &vertices);
        gl::DeleteVertexArrays(1, &array);
    })
}
