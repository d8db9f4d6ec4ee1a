//! One empty submit for each unit of `--load`, before each frame's draw.

use crate::support::*;

pub const SCENE: Scene = Scene::new(1, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let spinner = gpu.pipeline(SPIN);
    let empty = gpu.commands().record(vk::CommandBufferUsageFlags::SIMULTANEOUS_USE, |_| {});
    Box::new(move |frame| {
        (0..gpu.options.plan.scaled(1)).for_each(|_| gpu.submit(empty));
        frame.draw(|commands| commands.cell(0).spin(spinner, frame.number))
    })
}
