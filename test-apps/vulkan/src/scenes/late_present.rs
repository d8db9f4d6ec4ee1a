//! A thread that draws up to two frames ahead of the one that presents, which only copies, as in Wine's Direct3D 12.

use crate::support::*;
use std::sync::mpsc::channel;

pub const SCENE: Scene = Scene::new(4, start);

const BACK_BUFFERS: u32 = 3;

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (spinner, viewer) = (gpu.pipeline(SPIN), gpu.pipeline(VIEW));
    let (world, world_set) = gpu.canvas();
    let (targets, sets): (Vec<_>, Vec<_>) = (0..BACK_BUFFERS).map(|_| gpu.canvas()).unzip();
    let ((order, orders), (done, drawn)) = (channel::<u32>(), channel());
    let family = gpu.family(vk::QueueFlags::GRAPHICS);
    // The threads take turns, so the order of submits is the same in every run.
    std::thread::spawn(move || {
        for number in orders {
            gpu.now_on(family, |commands| world.pass(commands, number, || commands.spin(spinner, number)));
            gpu.now_on(family, |commands| {
                targets[(number % BACK_BUFFERS) as usize].pass(commands, number, || {
                    commands.set(world_set).draw(viewer);
                    commands.spin(spinner, number + 11);
                })
            });
            done.send(()).unwrap();
        }
    });
    Box::new(move |frame| {
        // Three frames are drawn at once, and then presented with nothing between.
        for number in (frame.number..frame.number + BACK_BUFFERS).filter(|_| frame.number % BACK_BUFFERS == 0) {
            order.send(number).unwrap();
            drawn.recv().unwrap();
        }
        frame.draw(|commands| commands.cell(0).set(sets[(frame.number % BACK_BUFFERS) as usize]).draw(viewer))
    })
}
