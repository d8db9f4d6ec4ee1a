//! Buffers that the GPU writes in cached memory, which need not be coherent, and that the host never invalidates.

use crate::support::*;

pub const SCENE: Scene = Scene::new(2, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let shape = gpu.pipeline(SHAPE);
    let cached = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_CACHED;
    let [carried, reset] = [0; 2].map(|_| {
        let (handle, needs) = gpu.unbound_buffer(size_of_val(&triangle(0)), ANY_USE);
        let memory = gpu.allocate(needs, cached);
        gpu.bind_buffer_memory(handle, memory, 0).unwrap();
        Buffer { handle, memory, mapped: gpu.map(memory, 0) }
    });
    let on_gpu = move |commands: Commands, buffer: Buffer, steps: u32| {
        commands.barrier();
        gpu.cmd_update_buffer(*commands, buffer.handle, 0, bytemuck::cast_slice(&triangle(steps)));
        commands.barrier();
    };
    let kind = gpu.allocation_info(gpu.get_buffer_memory_requirements(reset.handle), cached).memory_type_index;
    let flags = gpu.instance.get_physical_device_memory_properties(gpu.physical).memory_types[kind as usize];
    let is_coherent = flags.property_flags.contains(HOST);
    gpu.now(|commands| on_gpu(commands, carried, 0));
    Box::new(move |frame| {
        gpu.now(|commands| on_gpu(commands, reset, frame.number + 7));
        // Where the host has not seen the GPU's write, this one changes nothing that it can see.
        reset.write(0, triangle(if is_coherent { frame.number } else { 0 }));
        let all = vk::MappedMemoryRange::default().memory(reset.memory).size(vk::WHOLE_SIZE);
        gpu.flush_mapped_memory_ranges(&[all]).unwrap();
        frame.record(|commands| {
            frame.pass(commands, || {
                commands.cell(0).vertices(carried.handle, 0).draw(shape);
                commands.cell(1).vertices(reset.handle, 0).draw(shape);
            });
            on_gpu(commands, carried, frame.number + 1);
        })
    })
}
