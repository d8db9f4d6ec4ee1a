//! A program with no window and no swapchain, which makes one submit for each frame and none before.

use crate::support::*;

pub const SCENE: Scene = Scene { presents: false, ..Scene::new(2, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let spinner = gpu.pipeline(SPIN);
    Box::new(move |frame| {
        frame.draw(|commands| (0..2).for_each(|index| commands.cell(index).spin(spinner, frame.number + index)))
    })
}
