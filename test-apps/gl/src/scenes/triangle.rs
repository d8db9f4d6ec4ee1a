//! Nothing difficult: a buffer, a texture and two draws. It runs in every profile and on every platform.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 2, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (vertex, fragment) = match app.profile {
        Profile::Es2 => (
            "attribute vec2 position; varying vec2 uv;
             void main() { uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0, 1); }",
            "uniform sampler2D picture; varying vec2 uv; void main() { gl_FragColor = texture2D(picture, uv); }",
        ),
        _ => (
            SHAPE_VERTEX,
            "uniform sampler2D picture; in vec2 uv; out vec4 colour; void main() { colour = texture(picture, uv); }",
        ),
    };
    app.program(vertex, fragment);
    texture(1);
    buffer(gl::ARRAY_BUFFER, &[triangle(0); 2]);
    attribute(0, 2, 0, null());
    Box::new(|frame| {
        clear(frame);
        gl::BufferSubData(gl::ARRAY_BUFFER, 24, 24, pointer(&triangle(frame)));
        for index in 0..2 {
            cell(index);
            gl::DrawArrays(gl::TRIANGLES, 3 * index as i32, 3);
        }
    })
}
