//! Buffers that no descriptor names: one reached by an address in push constants, one by an address inside the first.

use crate::support::*;

pub const SCENE: Scene =
    Scene { version: 2, features: |features| features.v12.buffer_device_address = vk::TRUE, ..Scene::new(1, start) };

#[repr(C)]
struct Node {
    tint: [f32; 4],
    next: u64,
}

unsafe fn addressable(gpu: &Gpu) -> (u64, *mut Node) {
    let (buffer, needs) = gpu.unbound_buffer(256, vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
    let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    let memory = gpu.allocate_memory(&gpu.allocation_info(needs, HOST).push_next(&mut flags), None).unwrap();
    gpu.bind_buffer_memory(buffer, memory, 0).unwrap();
    let mapped = gpu.map(memory, 0);
    mapped.write_bytes(0, 256);
    // The node lies inside the buffer, not at its start.
    (gpu.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer)) + 64, mapped.add(64).cast())
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let pipeline = gpu.pipeline(["fill.vert", "pointers.frag"]);
    let [(root, first), (next, second)] = [0; 2].map(|_| addressable(gpu));
    *first = Node { tint: hue(1), next };
    Box::new(move |frame| {
        (*second).tint = hue(frame.number);
        frame.draw(|commands| commands.cell(0).constants(&[root]).draw(pipeline));
    })
}
