//! A thousand draws, each from its own slot of a persistent mapping of `--load` MiB: a capture must not compare it for each.

use crate::support::*;

const DRAWS: u32 = 1000;
pub const SCENE: Scene = Scene::new(Profile::Core, DRAWS as _, start);

unsafe fn start(app: &App) -> DrawFrame {
    let (shape, size) = (app.program(SHAPE_VERTEX, GRADIENT_FRAGMENT), (app.plan.scaled(1) as usize) << 20);
    let (name, access) = (generate(gl::GenBuffers), gl::MAP_WRITE_BIT | gl::MAP_PERSISTENT_BIT | gl::MAP_COHERENT_BIT);
    gl::BindBuffer(gl::ARRAY_BUFFER, name);
    gl::BufferStorage(gl::ARRAY_BUFFER, size as isize, pointer(&vec![0u8; size]), access);
    let slots = gl::MapBufferRange(gl::ARRAY_BUFFER, 0, size as isize, access).cast::<[[f32; 2]; 3]>();
    attribute(0, 2, 0, null());
    // As under wined3d: the ring is also a texture's buffer, and another texture is in an image unit.
    gl::BindTexture(gl::TEXTURE_BUFFER, generate(gl::GenTextures));
    gl::TexBufferRange(gl::TEXTURE_BUFFER, gl::RGBA8, name, 0, 4);
    gl::BindImageTexture(0, texture(1), 0, gl::FALSE, 0, gl::READ_WRITE, gl::RGBA8);
    gl::UseProgram(shape);
    Box::new(move |frame| {
        clear(frame);
        for draw in 0..DRAWS {
            let slot = (frame * DRAWS + draw) as usize * 11 % (size / size_of::<[[f32; 2]; 3]>());
            slots.add(slot).write(triangle(frame + draw));
            gl::Viewport((draw % 40 * 6) as i32, (draw / 40 * 7) as i32, 6, 7);
            gl::DrawArrays(gl::TRIANGLES, 3 * slot as i32, 3);
        }
        gl::Finish();
    })
}
