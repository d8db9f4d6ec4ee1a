//! A storage buffer that is rewritten between draws. llvmpipe waits for them only if the buffer was made as one.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 4, start);

unsafe fn start(app: &App) -> DrawFrame {
    let painter = app.fill("layout(binding = 1) readonly buffer Paint { vec4 tint; };", "tint");
    gl::BindBufferBase(gl::SHADER_STORAGE_BUFFER, 1, buffer(gl::SHADER_STORAGE_BUFFER, &[0.0_f32; 8]));
    Box::new(move |frame| {
        clear(frame);
        for index in 0..4 {
            gl::BufferSubData(gl::SHADER_STORAGE_BUFFER, 0, 16, pointer(&hue(frame + index)));
            cell(index);
            fill(painter);
        }
    })
}
