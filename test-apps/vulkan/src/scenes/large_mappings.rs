//! Two large mapped buffers, of which each submit reads a little: a ring that stays mapped, with a slot that the GPU
//! overwrites and the program puts back, and a staging buffer that is mapped for each write.

use crate::support::*;

pub const SCENE: Scene = Scene::new(7, start);

const SLOTS: usize = 400_000;
const SLOT_BYTES: u64 = size_of::<[[f32; 2]; 3]>() as u64;

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (shape, viewer, (target, set)) = (gpu.pipeline(SHAPE), gpu.pipeline(VIEW), gpu.canvas());
    let [ring, staging] = [0, 1].map(|_| gpu.buffer(&vec![[[0_f32; 2]; 3]; SLOTS]));
    gpu.unmap_memory(staging.memory);
    let stage = move |slot: usize, steps| {
        *gpu.map(staging.memory, 0).cast::<[[f32; 2]; 3]>().add(slot) = triangle(steps);
        gpu.unmap_memory(staging.memory);
    };
    let copy = move |commands: Commands, from: usize, to: usize| {
        let region = vk::BufferCopy {
            src_offset: from as u64 * SLOT_BYTES,
            dst_offset: to as u64 * SLOT_BYTES,
            size: SLOT_BYTES,
        };
        gpu.cmd_copy_buffer(*commands, staging.handle, ring.handle, &[region]);
        commands.barrier();
    };
    ring.write(7, triangle(2));
    Box::new(move |frame| {
        let number = frame.number;
        // The second of these is written now, and read only by the last submit.
        [(1000, 1), (90_000, 5)].into_iter().for_each(|(slot, steps)| ring.write(slot, triangle(number + steps)));
        stage(300_000, number + 9);
        gpu.now(|commands| {
            copy(commands, 300_000, 7);
            target.pass(commands, 0, || {
                [7, 1000].into_iter().for_each(|slot| commands.vertices(ring.handle, slot * SLOT_BYTES).draw(shape))
            });
        });
        ring.write(7, triangle(2));
        ring.write(200_000, triangle(number + 7));
        stage(5, number + 3);
        frame.record(|commands| {
            copy(commands, 5, 30_000);
            frame.pass(commands, || {
                commands.cell(0).set(set).draw(viewer);
                for (cell, slot) in [(1, 7), (2, 30_000), (3, 90_000)] {
                    commands.cell(cell).vertices(ring.handle, slot * SLOT_BYTES).draw(shape);
                }
                commands.cell(4).vertices(ring.handle, 0);
                gpu.cmd_draw(*commands, 3, 1, 3 * 200_000, 0);
            });
        });
    })
}
