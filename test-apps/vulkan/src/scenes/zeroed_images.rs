//! A plain and a compressed texture that are new in each frame, and hold only zeros.
//!
//! With `--zero-initialize` the driver fills them, and they start in a layout that no barrier may lead back into.

use crate::support::*;

// They are newer than `ash`.
const ZERO_INITIALIZED: Layout = Layout::from_raw(1_000_620_000);
const ZERO_INITIALIZE: vk::MemoryAllocateFlags = vk::MemoryAllocateFlags::from_raw(8);

pub const SCENE: Scene =
    Scene { version: 1, features: |all| all.core.texture_compression_bc = vk::TRUE, ..Scene::new(2, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (viewer, zeros) = (gpu.pipeline(VIEW), [0u8; 4 * 16 * 16]);
    let zeroed = move |format| {
        if !gpu.options.zero_initialize {
            return gpu.texture_of(format, 16, &zeros, Usage::empty());
        }
        let info = image_info(format, [16; 2], Usage::SAMPLED).initial_layout(ZERO_INITIALIZED);
        let handle = gpu.create_image(&info, None).unwrap();
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(ZERO_INITIALIZE);
        let needs = gpu.get_image_memory_requirements(handle);
        let allocation = gpu.allocation_info(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL).push_next(&mut flags);
        gpu.bind_image_memory(handle, gpu.allocate_memory(&allocation, None).unwrap(), 0).unwrap();
        gpu.viewed(handle, &info)
    };
    Box::new(move |frame| {
        let images = [TEXTURE_FORMAT, vk::Format::BC1_RGB_UNORM_BLOCK].map(zeroed);
        let sets = images.map(|image| gpu.set(&[Bound::Texture(image.view)]));
        frame.record(|commands| {
            for image in images.into_iter().filter(|_| gpu.options.zero_initialize) {
                commands.transition(image, ZERO_INITIALIZED, Layout::SHADER_READ_ONLY_OPTIMAL);
            }
            frame.pass(commands, || (0..).zip(sets).for_each(|(cell, set)| commands.cell(cell).set(set).draw(viewer)));
        })
    })
}
