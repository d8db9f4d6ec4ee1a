//! A window whose size changes before every frame, so that each has a new swapchain.

use crate::support::*;

pub const SCENE: Scene = Scene { size: |frame| [200 + frame % 8 * 8, 180 - frame % 8 * 4], ..Scene::new(1, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let spinner = gpu.pipeline(SPIN);
    Box::new(move |frame| frame.draw(|commands| commands.spin(spinner, frame.number)))
}
