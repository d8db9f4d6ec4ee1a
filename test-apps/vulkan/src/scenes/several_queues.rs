//! Work on a second queue, where there is one, tied to the first by semaphores that are signalled a frame early.

use crate::support::*;

pub const SCENE: Scene = Scene::new(2, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (spinner, viewer, (target, set)) = (gpu.pipeline(SPIN), gpu.pipeline(VIEW), gpu.canvas());
    let (free, painted, commands) = (gpu.semaphore(), gpu.semaphore(), gpu.commands());
    let submit = move |queue, waits: &[vk::Semaphore], buffers: &[vk::CommandBuffer], signals: &[vk::Semaphore]| {
        let info = vk::SubmitInfo::default().wait_dst_stage_mask(&[ALL_COMMANDS]).wait_semaphores(waits);
        gpu.queue_submit(queue, &[info.command_buffers(buffers).signal_semaphores(signals)], vk::Fence::null())
            .unwrap();
    };
    submit(gpu.queue, &[], &[], &[free]);
    Box::new(move |frame| {
        commands.record(ONE_TIME, |commands| target.pass(commands, 0, || commands.spin(spinner, frame.number)));
        submit(gpu.second_queue, &[free], &[*commands], &[painted]);
        submit(gpu.queue, &[painted], &[], &[]);
        frame.draw(|commands| commands.cell(0).set(set).draw(viewer));
        submit(gpu.queue, &[], &[], &[free]);
    })
}
