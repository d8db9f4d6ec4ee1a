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
    let (buffer, address) = gpu.buffer_with_address(256, Default::default());
    // The node lies inside the buffer, not at its start.
    (address + 64, buffer.mapped.add(64).cast())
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
