//! A large persistent mapping that holds a ring of vertices, and a counter that the GPU raises and the program puts back.

use crate::support::*;

pub const SCENE: Scene = Scene::new(Profile::Core, 12, start);

const BYTES: isize = 4 << 20;
const SLOT_BYTES: usize = size_of::<[[f32; 2]; 3]>();

unsafe fn start(app: &App) -> DrawFrame {
    let counting =
        app.fill("layout(binding = 0) buffer Counter { uint taken; };", "vec4(atomicAdd(taken, 1u) < 4096u, uv, 1)");
    with_counter(app, counting, |name| gl::BindBufferRange(gl::SHADER_STORAGE_BUFFER, 0, name, 0, 4))
}

/// `bind` gives the program `counting` the first four bytes of a buffer.
pub unsafe fn with_counter(app: &App, counting: u32, bind: impl FnOnce(u32)) -> DrawFrame {
    let shape = app.program(SHAPE_VERTEX, GRADIENT_FRAGMENT);
    let (name, access) = (generate(gl::GenBuffers), gl::MAP_WRITE_BIT | gl::MAP_PERSISTENT_BIT | gl::MAP_COHERENT_BIT);
    gl::BindBuffer(gl::ARRAY_BUFFER, name);
    gl::BufferStorage(gl::ARRAY_BUFFER, BYTES, pointer(&vec![0u8; BYTES as usize]), access);
    let mapped = gl::MapBufferRange(gl::ARRAY_BUFFER, 0, BYTES, access).cast::<u8>();
    bind(name);
    attribute(0, 2, 0, null());
    Box::new(move |frame| {
        clear(frame);
        for round in 0..3 {
            mapped.cast::<u32>().write_volatile(0);
            // The first slot lies right behind the counter.
            for (index, slot) in [(1, 1), (2, 5000), (3, 170_000)] {
                mapped.add(slot * SLOT_BYTES).cast::<[[f32; 2]; 3]>().write(triangle(frame + 3 * round + index));
                if index == 2 {
                    cell(4 * round);
                    fill(counting);
                }
                cell(4 * round + index);
                gl::UseProgram(shape);
                gl::DrawArrays(gl::TRIANGLES, 3 * slot as i32, 3);
            }
            let fence = gl::FenceSync(gl::SYNC_GPU_COMMANDS_COMPLETE, 0);
            gl::ClientWaitSync(fence, gl::SYNC_FLUSH_COMMANDS_BIT, u64::MAX);
            gl::DeleteSync(fence);
        }
    })
}
