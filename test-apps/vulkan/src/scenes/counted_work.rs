//! A dispatch and a draw whose work is known, and cannot be read off their shaders.

use crate::support::*;

pub const SCENE: Scene = Scene::new(2, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (mover, blur) = (gpu.compute_pipeline("counted.comp"), gpu.pipeline(["fill.vert", "counted.frag"]));
    let particles = gpu.device_buffer(&[0u32; 4 + 8 * 4096], vk::BufferUsageFlags::STORAGE_BUFFER);
    let set = gpu.set(&[Bound::Texture(gpu.texture(1).view), Bound::Storage(particles.handle)]);
    Box::new(move |frame| {
        frame.record(|commands| {
            commands.barrier();
            gpu.cmd_bind_pipeline(*commands, vk::PipelineBindPoint::COMPUTE, mover);
            gpu.cmd_bind_descriptor_sets(*commands, vk::PipelineBindPoint::COMPUTE, gpu.layout, 0, &[set], &[]);
            gpu.cmd_dispatch(*commands, 64, 1, 1);
            frame.pass(commands, || commands.cell(frame.number % 4).set(set).draw(blur));
        })
    })
}
