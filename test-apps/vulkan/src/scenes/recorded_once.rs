//! Command buffers recorded in the first frame and submitted ever after. Only mapped memory changes.

use crate::support::*;

pub const SCENE: Scene = Scene::new(1, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let pipeline = gpu.pipeline(["shape.vert", "uniform.frag"]);
    let (corners, tint) = (gpu.buffer(&triangle(0)), gpu.buffer(&hue(0)));
    let set = gpu.set(&[Bound::Uniform(tint.handle)]);
    let mut recorded = Vec::new();
    Box::new(move |frame| {
        for canvas in &frame.canvases[recorded.len()..] {
            recorded.push(gpu.commands().record(REUSABLE, |commands| {
                let draw = || commands.set(set).vertices(corners.handle, 0).draw(pipeline);
                canvas.pass(commands, 0, vk::SubpassContents::INLINE, draw);
            }));
        }
        corners.write(0, triangle(frame.number));
        tint.write(0, hue(frame.number));
        frame.submit(recorded[frame.index]);
    })
}
