//! Fifty submits, each drawing from its own slot of a mapping of `--load` MiB: a capture must not compare it for each.

use crate::support::*;

const SUBMITS: u32 = 50;
pub const SCENE: Scene = Scene::new(SUBMITS as u64 + 1, start);

const SLOT_BYTES: usize = size_of::<[[f32; 2]; 3]>();

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (shape, viewer, (target, set)) = (gpu.pipeline(SHAPE), gpu.pipeline(VIEW), gpu.canvas());
    let slots = ((gpu.options.plan.scaled(1) as usize) << 20) / SLOT_BYTES;
    let ring = gpu.buffer(&vec![[[0_f32; 2]; 3]; slots]);
    if gpu.options.remap {
        gpu.unmap_memory(ring.memory);
    }
    Box::new(move |frame| {
        for submit in 0..SUBMITS {
            let (slot, corners) =
                ((frame.number * SUBMITS + submit) as usize * 701 % slots, triangle(frame.number + submit));
            if gpu.options.remap {
                *gpu.map(ring.memory, 0).cast::<[[f32; 2]; 3]>().add(slot) = corners;
                gpu.unmap_memory(ring.memory);
            } else {
                ring.write(slot, corners);
            }
            gpu.now(|commands| {
                target.pass(commands, 0, || commands.vertices(ring.handle, (slot * SLOT_BYTES) as u64).draw(shape))
            });
        }
        frame.draw(|commands| commands.cell(0).set(set).draw(viewer));
    })
}
