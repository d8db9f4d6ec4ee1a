//! One buffer over a whole allocation, as vkd3d-proton makes, with a texture, a linear image and a second buffer in it.
//! Two more textures in it take turns: the buffer overwrites the one that a frame has just sampled.
//! Elsewhere, two images without `ALIAS_BIT` on one memory, and two buffers that overlap at the least alignment.
//!
//! `--load` multiplies the area of the texture, which only the frame's second submit names.

use crate::support::*;

pub const SCENE: Scene = Scene::new(8, start);

/// Where the things in the large allocation lie, in order. Each has room for any driver's padding.
const STRIPES: u64 = 0;
const INNER: u64 = 1 << 16;
const LINEAR: u64 = 2 << 16;
const TURNS: [u64; 2] = [3 << 16, 4 << 16];
const TEXTURE: u64 = 5 << 16;
const SAMPLED: Layout = Layout::SHADER_READ_ONLY_OPTIMAL;

unsafe fn allocate_for(gpu: &Gpu, size: u64, all: &[vk::MemoryRequirements]) -> vk::DeviceMemory {
    let memory_type_bits = all.iter().fold(!0, |bits, needs| bits & needs.memory_type_bits);
    gpu.allocate(vk::MemoryRequirements { size, alignment: 1, memory_type_bits }, Default::default())
}

unsafe fn unbound_image(gpu: &Gpu, info: &vk::ImageCreateInfo) -> (vk::Image, vk::MemoryRequirements) {
    let handle = gpu.create_image(info, None).unwrap();
    (handle, gpu.get_image_memory_requirements(handle))
}

unsafe fn placed(
    gpu: &Gpu,
    handle: vk::Image,
    info: &vk::ImageCreateInfo,
    memory: vk::DeviceMemory,
    offset: u64,
) -> Image {
    gpu.bind_image_memory(handle, memory, offset).unwrap();
    gpu.viewed(handle, info)
}

/// Sets for two buffers, the second of which lies inside the first.
unsafe fn close_buffers(gpu: &'static Gpu) -> [vk::DescriptorSet; 2] {
    let [(outer, needs), (inner, inner_needs)] = [4096, 32].map(|size| gpu.unbound_buffer(size, ANY_USE));
    let memory = gpu.allocate(needs, Default::default());
    gpu.bind_buffer_memory(outer, memory, 0).unwrap();
    gpu.bind_buffer_memory(inner, memory, inner_needs.alignment).unwrap();
    gpu.now(|commands| gpu.cmd_update_buffer(*commands, outer, 0, &noise(4096, 3)));
    [outer, inner].map(|buffer| gpu.stripes_at(buffer, 0))
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (viewer, striped) = (gpu.pipeline(VIEW), gpu.pipeline(["fill.vert", "stripes.frag"]));
    let info = |side| image_info(TEXTURE_FORMAT, [side; 2], Usage::SAMPLED | Usage::TRANSFER_DST);
    let side = 256 * gpu.options.plan.scaled(1).isqrt();
    let (texture_info, linear_info) = (info(side), info(64).tiling(vk::ImageTiling::LINEAR));
    let [(texture, texture_needs), (linear, linear_needs)] =
        [texture_info, linear_info].map(|info| unbound_image(gpu, &info));
    let size = TEXTURE + texture_needs.size;
    let [(whole, needs), (inner, _)] = [size as usize, 1 << 15].map(|size| gpu.unbound_buffer(size, ANY_USE));
    let memory = allocate_for(gpu, needs.size, &[needs, texture_needs, linear_needs]);
    gpu.bind_buffer_memory(whole, memory, 0).unwrap();
    gpu.bind_buffer_memory(inner, memory, INNER).unwrap();
    let (texture, linear) =
        (placed(gpu, texture, &texture_info, memory, TEXTURE), placed(gpu, linear, &linear_info, memory, LINEAR));
    let turns = TURNS.map(|offset| placed(gpu, unbound_image(gpu, &info(16)).0, &info(16), memory, offset));
    let rows = gpu.get_image_subresource_layout(
        linear.handle,
        vk::ImageSubresource::default().aspect_mask(vk::ImageAspectFlags::COLOR),
    );

    let [(written, needs), (sampled, _)] = [0; 2].map(|_| unbound_image(gpu, &info(16)));
    let twins_memory = gpu.allocate(needs, Default::default());
    let [written, sampled] = [written, sampled].map(|handle| placed(gpu, handle, &info(16), twins_memory, 0));
    let (texels, patterns) = (gpu.buffer(&pattern(side, 1)), [0, 1, 2].map(|seed| gpu.buffer(&pattern(16, seed))));
    gpu.now(|commands| {
        gpu.cmd_fill_buffer(*commands, whole, 0, TEXTURE, 0xff20_6040);
        commands.transition(linear, Layout::UNDEFINED, Layout::GENERAL);
        commands.transition(sampled, Layout::UNDEFINED, SAMPLED);
        commands.upload(texels, texture);
        commands.upload(patterns[0], written);
        turns.into_iter().for_each(|image| commands.upload(patterns[1], image));
        gpu.cmd_update_buffer(*commands, whole, INNER, &noise(32, 2));
    });
    let linear_set = gpu.set(&[]);
    let general = [gpu.sampled(linear.view).image_layout(Layout::GENERAL)];
    gpu.describe(Bound::Texture(linear.view), |write| {
        gpu.update_descriptor_sets(&[write.dst_set(linear_set).image_info(&general)], &[])
    });
    let [texture_set, twin_set] = [texture, sampled].map(|image| gpu.set(&[Bound::Texture(image.view)]));
    let turn_sets = turns.map(|image| gpu.set(&[Bound::Texture(image.view)]));
    let stripes = [[gpu.stripes_at(whole, STRIPES), gpu.stripes_at(inner, 0)], close_buffers(gpu)].concat();
    Box::new(move |frame| {
        let (number, turn) = (u64::from(frame.number), frame.number as usize % 2);
        gpu.now(|commands| {
            gpu.cmd_update_buffer(*commands, whole, STRIPES + number % 8 * 4, &noise(4, frame.number + 1))
        });
        frame.record(|commands| {
            gpu.cmd_update_buffer(*commands, whole, INNER + number % 8 * 4, &noise(4, frame.number + 20));
            let (band, colour) = (8 * rows.row_pitch, 0xff00_00ff ^ (frame.number * 0x2814));
            gpu.cmd_fill_buffer(*commands, whole, LINEAR + rows.offset + number % 8 * band, band, colour);
            commands.upload(patterns[frame.number as usize % 3], written);
            commands.barrier();
            frame.pass(commands, || {
                (0..)
                    .zip([texture_set, linear_set, twin_set, turn_sets[turn]])
                    .for_each(|(cell, set)| commands.cell(cell).set(set).draw(viewer));
                (4..).zip(&stripes).for_each(|(cell, set)| commands.cell(cell).set(*set).draw(striped));
            });
            gpu.cmd_fill_buffer(*commands, whole, TURNS[turn], 1024, !0);
            commands.upload(patterns[frame.number as usize % 3], turns[1 - turn]);
        })
    })
}
