//! Direct and indirect dispatches that build on what earlier frames left in a buffer and an image.

use crate::support::*;

pub const SCENE: Scene = Scene::new(3, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (step, viewer) = (gpu.compute_pipeline("step.comp"), gpu.pipeline(VIEW));
    let picture = gpu.texture_of(TEXTURE_FORMAT, 16, &pattern(16, 1), Usage::STORAGE);
    let ages = gpu.device_buffer(&[0u32; 256], vk::BufferUsageFlags::STORAGE_BUFFER);
    let set = gpu.set(&[Bound::Texture(picture.view), Bound::StorageImage(picture.view), Bound::Storage(ages.handle)]);
    let groups = gpu.buffer(&[0u32, 2, 1, 1]);
    Box::new(move |frame| {
        frame.record(|commands| {
            commands.transition(picture, Layout::SHADER_READ_ONLY_OPTIMAL, Layout::GENERAL);
            gpu.cmd_bind_pipeline(*commands, vk::PipelineBindPoint::COMPUTE, step);
            gpu.cmd_bind_descriptor_sets(*commands, vk::PipelineBindPoint::COMPUTE, gpu.layout, 0, &[set], &[]);
            gpu.cmd_dispatch(*commands, 2, 2, 1);
            commands.barrier();
            gpu.cmd_dispatch_indirect(*commands, groups.handle, 4);
            commands.transition(picture, Layout::GENERAL, Layout::SHADER_READ_ONLY_OPTIMAL);
            frame.pass(commands, || commands.cell(0).set(set).draw(viewer));
        })
    })
}
