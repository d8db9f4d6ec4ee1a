//! One-time command buffers recorded two frames before they are submitted, with two frames in flight.

use crate::support::*;

pub const SCENE: Scene = Scene { overlaps: true, ..Scene::new(2, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (spinner, viewer, (target, set)) = (gpu.pipeline(SPIN), gpu.pipeline(VIEW), gpu.canvas());
    let ring = [0; 4].map(|_| gpu.commands());
    let prepare = move |frame: u32| {
        ring[frame as usize % 4]
            .record(ONE_TIME, |commands| target.pass(commands, 0, || commands.spin(spinner, frame)));
    };
    (0..2).for_each(&prepare);
    Box::new(move |frame| {
        gpu.submit(ring[frame.number as usize % 4]);
        frame.draw(|commands| commands.cell(0).set(set).draw(viewer));
        prepare(frame.number + 2);
    })
}
