//! No presents and two submits a frame, the second marked with `VK_EXT_frame_boundary` where that is offered.

use crate::support::*;

pub const SCENE: Scene =
    Scene { version: 1, presents: false, extensions: &[ash::ext::frame_boundary::NAME], ..Scene::new(2, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (spinner, viewer, (target, set)) = (gpu.pipeline(SPIN), gpu.pipeline(VIEW), gpu.canvas());
    Box::new(move |frame| {
        gpu.now(|commands| target.pass(commands, 0, || commands.spin(spinner, frame.number)));
        frame.draw(|commands| commands.cell(0).set(set).draw(viewer));
    })
}
