//! Four threads that record from their own pools at the same time, and each submit.

use crate::support::*;

pub const SCENE: Scene = Scene::new(8, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (spinner, viewer) = (gpu.pipeline(SPIN), gpu.pipeline(VIEW));
    let workers = [0, 1, 2, 3].map(|index| {
        let pool = gpu.command_pool();
        (index, pool, gpu.commands_from(pool, vk::CommandBufferLevel::PRIMARY), gpu.canvas())
    });
    let queue = std::sync::Mutex::new(());
    Box::new(move |frame| {
        let (number, queue) = (frame.number, &queue);
        std::thread::scope(|scope| {
            for (index, pool, commands, (target, _)) in &workers {
                scope.spawn(move || {
                    gpu.reset_command_pool(*pool, Default::default()).unwrap();
                    commands.record(ONE_TIME, |commands| {
                        target.pass(commands, 0, || commands.spin(spinner, number + index))
                    });
                    let _alone = queue.lock();
                    gpu.submit(*commands);
                });
            }
        });
        frame.draw(|commands| {
            workers.iter().for_each(|(index, .., (_, set))| commands.cell(*index).set(*set).draw(viewer))
        });
    })
}
