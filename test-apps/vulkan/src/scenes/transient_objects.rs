//! A pipeline, buffers, views and sets made and destroyed within the frame, and a texture passed on to the next.

use crate::support::*;

pub const SCENE: Scene = Scene::new(2, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (viewer, pool) = (gpu.pipeline(VIEW), gpu.descriptor_pool(Default::default()));
    let mut inherited = gpu.texture(0);
    Box::new(move |frame| {
        let (pipeline, corners) = (gpu.pipeline(SHAPE), gpu.buffer(&triangle(frame.number)));
        gpu.reset_descriptor_pool(pool, Default::default()).unwrap();
        let set = gpu.set_from(pool, gpu.set_layout);
        gpu.update(set, Bound::Texture(inherited.view));
        frame.draw(|commands| {
            commands.cell(0).set(set).draw(viewer);
            commands.cell(1).vertices(corners.handle, 0).draw(pipeline);
        });
        gpu.device_wait_idle().unwrap();
        gpu.destroy_pipeline(pipeline, None);
        gpu.destroy(corners);
        gpu.destroy_image_view(inherited.view, None);
        gpu.destroy_image(inherited.handle, None);
        inherited = gpu.texture(frame.number + 1);
    })
}
