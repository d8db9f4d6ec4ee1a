//! A buffer and a texture that were deleted, and live on in a vertex array and a framebuffer.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 1, start);

unsafe fn start(app: &App) -> DrawFrame {
    let program = app.program(SHAPE_VERTEX, GRADIENT_FRAGMENT);
    let (array, vertices) = (vertex_array(), buffer(gl::ARRAY_BUFFER, &[0, 1, 2, 3, 4, 5, 6].map(triangle)));
    attribute(0, 2, 0, null());
    let target = Target::colour();
    gl::BindVertexArray(0);
    draw_to(0);
    gl::DeleteBuffers(1, &vertices);
    gl::DeleteTextures(1, &target.texture);
    // These may be given the names that have just come free.
    buffer(gl::ARRAY_BUFFER, &[0u8; 4]);
    texture(1);
    Box::new(move |frame| {
        clear_window_then_draw_to(target.framebuffer, frame);
        gl::UseProgram(program);
        gl::BindVertexArray(array);
        gl::DrawArrays(gl::TRIANGLES, frame as i32 % 7 * 3, 3);
        blit_to_window(target.framebuffer);
    })
}
