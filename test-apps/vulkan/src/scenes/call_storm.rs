//! Thousands of cheap commands and one draw: what a tool costs for each call.

use crate::support::*;

pub const SCENE: Scene = Scene::new(1, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (spinner, options) = (gpu.pipeline(SPIN), &gpu.options);
    let flags = if options.one_time { ONE_TIME } else { REUSABLE };
    let buffers: Vec<_> =
        (0..options.threads).map(|_| gpu.commands_from(gpu.command_pool(), vk::CommandBufferLevel::PRIMARY)).collect();
    // A driver records into a short buffer several times faster, which leaves a tool less to hide behind.
    let (repeats, rounds) = match options.discard {
        true => (options.plan.scaled(1), scene_kit::STORM_CALLS / 4),
        false => (1, options.plan.scaled(scene_kit::STORM_CALLS / 4)),
    };
    let storm = move |commands: Commands| {
        for round in 0..rounds {
            gpu.cmd_bind_pipeline(*commands, GRAPHICS, spinner);
            commands.constants(&[round]).cell(round);
        }
    };
    let record = move |commands: Commands| (0..repeats).for_each(|_| _ = commands.record(flags, storm));
    Box::new(move |frame| {
        std::thread::scope(|scope| {
            for commands in &buffers[1..] {
                scope.spawn(move || record(*commands));
            }
            record(buffers[0]);
        });
        if !options.discard {
            buffers.iter().for_each(|commands| gpu.submit(*commands));
        }
        frame.draw(|commands| commands.spin(spinner, frame.number));
    })
}
