//! Nothing difficult: Vulkan 1.0, a vertex buffer and a texture in device memory, and two draws.

use crate::support::*;

pub const SCENE: Scene = Scene::new(2, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (textured, spinner) = (gpu.pipeline(["shape.vert", "texture.frag"]), gpu.pipeline(SPIN));
    let corners = gpu.device_buffer(&triangle(0), vk::BufferUsageFlags::VERTEX_BUFFER);
    let set = gpu.set(&[Bound::Texture(gpu.texture(1).view)]);
    Box::new(move |frame| {
        frame.draw(|commands| {
            commands.cell(0).set(set).vertices(corners.handle, 0).draw(textured);
            commands.cell(1).spin(spinner, frame.number);
        })
    })
}
