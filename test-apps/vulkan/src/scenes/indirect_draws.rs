//! Indirect draws, plain and indexed, whose arguments the frame before wrote on the GPU.

use crate::support::*;

pub const SCENE: Scene =
    Scene { features: |features| features.core.multi_draw_indirect = vk::TRUE, ..Scene::new(2, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (pipeline, corners) = (gpu.pipeline(SHAPE), gpu.buffer(&[0, 1, 2, 3].map(triangle)));
    let indices = gpu.device_buffer(&[0u16, 1, 2, 5, 4, 3], vk::BufferUsageFlags::INDEX_BUFFER);
    let arguments = [[3u32, 1, 0, 0, 0], [3, 1, 0, 0, 0], [3, 2, 3, 3, 0]];
    let arguments = gpu.device_buffer(&arguments, vk::BufferUsageFlags::INDIRECT_BUFFER).handle;
    Box::new(move |frame| {
        frame.record(|commands| {
            frame.pass(commands, || {
                gpu.cmd_bind_pipeline(*commands.vertices(corners.handle, 0), GRAPHICS, pipeline);
                gpu.cmd_draw_indirect(*commands.cell(0), arguments, 0, 1, 0);
                gpu.cmd_bind_index_buffer(*commands, indices.handle, 0, vk::IndexType::UINT16);
                gpu.cmd_draw_indexed_indirect(*commands.cell(1), arguments, 20, 2, 20);
            });
            gpu.cmd_update_buffer(*commands, arguments, 8, &(frame.number % 4 * 3).to_ne_bytes());
            commands.barrier();
        })
    })
}
