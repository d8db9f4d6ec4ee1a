//! A submit that waits for a value which the host signals later, after it has written the vertices.

use crate::support::*;

pub const SCENE: Scene =
    Scene { version: 2, features: |features| features.v12.timeline_semaphore = vk::TRUE, ..Scene::new(2, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (shape, viewer, (target, set)) = (gpu.pipeline(SHAPE), gpu.pipeline(VIEW), gpu.canvas());
    let mut kind =
        vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE).initial_value(100);
    let timeline = [gpu.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None).unwrap()];
    let (corners, commands) = (gpu.buffer(&triangle(0)), gpu.commands());
    Box::new(move |frame| {
        let reached = gpu.get_semaphore_counter_value(timeline[0]).unwrap();
        assert_eq!(reached, 100 + 2 * u64::from(frame.number));
        let (written, painted) = ([reached + 1], [reached + 2]);
        commands
            .record(ONE_TIME, |commands| target.pass(commands, 0, || commands.vertices(corners.handle, 0).draw(shape)));
        let mut values = vk::TimelineSemaphoreSubmitInfo::default()
            .wait_semaphore_values(&written)
            .signal_semaphore_values(&painted);
        let (buffers, info) = ([*commands], vk::SubmitInfo::default().wait_dst_stage_mask(&[ALL_COMMANDS]));
        let info = info.wait_semaphores(&timeline).signal_semaphores(&timeline).command_buffers(&buffers);
        gpu.queue_submit(gpu.queue, &[info.push_next(&mut values)], vk::Fence::null()).unwrap();

        corners.write(0, triangle(frame.number));
        gpu.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(timeline[0]).value(written[0])).unwrap();
        gpu.wait_semaphores(&vk::SemaphoreWaitInfo::default().semaphores(&timeline).values(&painted), u64::MAX)
            .unwrap();
        frame.draw(|commands| commands.cell(0).set(set).draw(viewer));
    })
}
