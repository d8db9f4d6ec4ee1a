//! Buffers in one allocation that is mapped at an offset, rewritten between submits, and a map that lasts a moment.

use crate::support::*;

pub const SCENE: Scene = Scene::new(5, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (shape, viewer, (target, set)) = (gpu.pipeline(SHAPE), gpu.pipeline(VIEW), gpu.canvas());
    let [(rewritten, needs), (early, _)] = [0; 2].map(|_| gpu.unbound_buffer(24, vk::BufferUsageFlags::VERTEX_BUFFER));
    let memory = gpu.allocate(needs.size(1 << 20), vk::MemoryPropertyFlags::HOST_VISIBLE);
    gpu.bind_buffer_memory(rewritten, memory, 4096).unwrap();
    gpu.bind_buffer_memory(early, memory, 1 << 19).unwrap();
    let mapped = gpu.map(memory, 4096);
    let write = move |offset: usize, steps| {
        *mapped.add(offset - 4096).cast() = triangle(steps);
        let range = vk::MappedMemoryRange::default().memory(memory).offset(offset as u64).size(256);
        gpu.flush_mapped_memory_ranges(&[range]).unwrap();
    };
    write(1 << 19, 0);
    let brief = gpu.buffer(&triangle(0));
    gpu.unmap_memory(brief.memory);
    Box::new(move |frame| {
        for index in 0..2 {
            write(4096, frame.number + 10 * index);
            gpu.now(|commands| target.pass(commands, 0, || commands.vertices(rewritten, 0).draw(shape)));
        }
        *gpu.map(brief.memory, 0).cast() = triangle(frame.number);
        gpu.unmap_memory(brief.memory);
        frame.draw(|commands| {
            commands.cell(0).set(set).draw(viewer);
            commands.cell(1).vertices(early, 0).draw(shape);
            commands.cell(2).vertices(brief.handle, 0).draw(shape);
        });
        gpu.queue_wait_idle(gpu.queue).unwrap();
        write(1 << 19, frame.number + 3);
    })
}
