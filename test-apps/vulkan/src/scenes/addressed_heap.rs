//! A buffer that keeps its address lies over an image, and is written to change it. Two more buffers are each freed in
//! the frame that made them, so that a driver may give the second the address of the first.

use crate::support::*;

pub const SCENE: Scene =
    Scene { version: 2, features: |features| features.v12.buffer_device_address = vk::TRUE, ..Scene::new(2, start) };

const IMAGE_AT: u64 = 1 << 16;

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (viewer, follower) = (gpu.pipeline(VIEW), gpu.pipeline(["fill.vert", "odd_pointers.frag"]));
    let heap = gpu.located_buffer(2 * IMAGE_AT, ANY_USE, true);
    let info = image_info(TEXTURE_FORMAT, [64; 2], Usage::SAMPLED).tiling(vk::ImageTiling::LINEAR);
    let image = gpu.create_image(&info, None).unwrap();
    gpu.bind_image_memory(image, heap.buffer.memory, IMAGE_AT).unwrap();
    let (image, set) = (gpu.viewed(image, &info), gpu.set(&[]));
    gpu.now(|commands| commands.transition(image, Layout::UNDEFINED, Layout::GENERAL));
    let general = [gpu.sampled(image.view).image_layout(Layout::GENERAL)];
    gpu.describe(Bound::Texture(image.view), |write| {
        gpu.update_descriptor_sets(&[write.dst_set(set).image_info(&general)], &[])
    });
    let [[r0, r1], [a0, a1], [b0, b1]] =
        [0, 256, 512].map(|at| heap.address + at).map(|at| [at as u32, (at >> 32) as u32]);
    heap.buffer.write(0, [0, a0, a1, 0, b1, 0, b0, 0, !b0, !b1, a0, a1, !a0, !a1]);
    Box::new(move |frame| {
        for (step, dst_offset) in (frame.number..).zip([256, 512]) {
            let passing = gpu.located_buffer(1 << 20, ANY_USE, true).buffer;
            passing.write(0, hue(3 * step).map(|channel| (channel * 255.0) as u8));
            let region = [vk::BufferCopy { src_offset: 0, dst_offset, size: 4 }];
            gpu.now(|commands| gpu.cmd_copy_buffer(*commands, passing.handle, heap.buffer.handle, &region));
            gpu.destroy(passing);
        }
        frame.record(|commands| {
            gpu.cmd_fill_buffer(
                *commands,
                heap.buffer.handle,
                IMAGE_AT,
                IMAGE_AT,
                0xff00_00ff ^ (frame.number * 0x2814),
            );
            commands.barrier();
            frame.pass(commands, || {
                commands.cell(0).constants(&[r0, 7, r1]).draw(follower);
                commands.cell(1).set(set).draw(viewer);
            });
        })
    })
}
