//! Descriptors that reach an unmapped descriptor buffer on the GPU, in the submit that reads them: through two copies,
//! in the data of a command, and through a shader.

use crate::support::*;
use ash::ext;
use vk::{BufferUsageFlags as BufferUsage, DescriptorType as Type};

pub const SCENE: Scene = Scene {
    extensions: &[ext::descriptor_buffer::NAME, ext::robustness2::NAME],
    features: descriptor_buffer_features,
    ..Scene::on_newer_driver("VK_EXT_descriptor_buffer", 5, start)
};

/// Any device can bind a storage buffer at a multiple of this.
const ALIGNMENT: u64 = 256;

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let own = DescriptorBuffers::new(gpu);
    let one = own.set_layout(Default::default(), &[binding(0, Type::COMBINED_IMAGE_SAMPLER, 1)]);
    let two = own.set_layout(Default::default(), &[0, 1].map(|index| binding(index, Type::STORAGE_BUFFER, 1)));
    let (layout, copier_layout) = (gpu.pipeline_layout(one), gpu.pipeline_layout(two));
    let viewer = own.pipeline("texture.frag", layout);
    let info = vk::ComputePipelineCreateInfo::default().flags(vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT);
    let info = info.stage(gpu.stage("copy_words.comp", vk::ShaderStageFlags::COMPUTE)).layout(copier_layout);
    let copier = gpu.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0];

    let room = own.room(one).max(own.room(two)).next_multiple_of(ALIGNMENT);
    let buffer =
        gpu.located_buffer(5 * room, FOR_DESCRIPTORS | BufferUsage::TRANSFER_DST | BufferUsage::STORAGE_BUFFER, false);
    let source = gpu.located_buffer(room, BufferUsage::STORAGE_BUFFER, true);
    let staging = gpu.buffer(&vec![0_u8; 2 * room as usize]);
    let between = gpu.device_buffer(&vec![0_u8; room as usize], BufferUsage::TRANSFER_SRC);
    let kept: Vec<_> = (0..7).map(|seed| own.combined(gpu.texture(seed))).collect();
    let (at, size) = (own.offset(one, 0), kept[0].len() as u64);
    let update = move |commands: Commands, offset, bytes: &[u8]| {
        gpu.cmd_update_buffer(*commands, buffer.buffer.handle, offset, bytes)
    };
    gpu.now(|commands| {
        update(commands, 3 * room + at, &own.combined(gpu.texture(7)));
        update(commands, 4 * room + own.offset(two, 0), &own.storage(source.address, room));
        update(commands, 4 * room + own.offset(two, 1), &own.storage(buffer.address + 2 * room, room));
    });
    Box::new(move |frame| {
        let descriptor = |step: usize| &kept[(frame.number as usize + 2 * step) % kept.len()];
        staging.mapped.add(room as usize).copy_from(descriptor(0).as_ptr(), size as usize);
        source.put(at, descriptor(2));
        frame.record(|commands| {
            gpu.cmd_copy_buffer(
                *commands,
                staging.handle,
                between.handle,
                &[vk::BufferCopy { src_offset: room, dst_offset: 0, size }],
            );
            commands.barrier();
            gpu.cmd_copy_buffer(
                *commands,
                between.handle,
                buffer.buffer.handle,
                &[vk::BufferCopy { src_offset: 0, dst_offset: at, size }],
            );
            update(commands, room + at, descriptor(1));
            own.bind(commands, buffer);
            gpu.cmd_bind_pipeline(*commands, vk::PipelineBindPoint::COMPUTE, copier);
            own.api.cmd_set_descriptor_buffer_offsets(
                *commands,
                vk::PipelineBindPoint::COMPUTE,
                copier_layout,
                0,
                &[0],
                &[4 * room],
            );
            gpu.cmd_dispatch(*commands, (at + size) as u32 / 4, 1, 1);
            commands.barrier();
            frame.pass(commands, || {
                (0..4).for_each(|set| own.select(commands.cell(set), layout, u64::from(set) * room).draw(viewer))
            });
        })
    })
}
