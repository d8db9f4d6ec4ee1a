//! Small objects made, used and destroyed in every frame: a tool's memory must not grow with them. `--load` adds more.

use crate::support::*;

pub const SCENE: Scene = Scene { size: |_| [16, 16], ..Scene::new(1, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let pipeline = gpu.pipeline(["shape.vert", "texture.frag"]);
    let picture = gpu.texture(1);
    Box::new(move |frame| {
        for _ in 1..gpu.options.plan.scaled(1) {
            let (corners, pool) = (gpu.buffer(&triangle(0)), gpu.descriptor_pool(Default::default()));
            let view = gpu.view(picture.handle, picture.format, first_part(picture.format));
            gpu.update(gpu.set_from(pool, gpu.set_layout), Bound::Texture(view));
            gpu.destroy_descriptor_pool(pool, None);
            gpu.destroy_image_view(view, None);
            gpu.destroy(corners);
        }
        let (corners, pool) = (gpu.buffer(&triangle(frame.number)), gpu.descriptor_pool(Default::default()));
        let (view, set) =
            (gpu.view(picture.handle, picture.format, first_part(picture.format)), gpu.set_from(pool, gpu.set_layout));
        gpu.update(set, Bound::Texture(view));
        frame.draw(|commands| commands.set(set).vertices(corners.handle, 0).draw(pipeline));
        gpu.queue_wait_idle(gpu.queue).unwrap();
        gpu.destroy_descriptor_pool(pool, None);
        gpu.destroy_image_view(view, None);
        gpu.destroy(corners);
    })
}
