//! The program's own timestamps, and an occlusion query whose result the next frame waits for and shows.

use crate::support::*;

pub const SCENE: Scene =
    Scene { features: |features| features.core.occlusion_query_precise = vk::TRUE, ..Scene::new(2, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (spinner, striped) = (gpu.pipeline(SPIN), gpu.pipeline(["fill.vert", "stripes.frag"]));
    let [occlusion, clock] = [vk::QueryType::OCCLUSION, vk::QueryType::TIMESTAMP].map(|kind| {
        gpu.create_query_pool(&vk::QueryPoolCreateInfo::default().query_type(kind).query_count(2), None).unwrap()
    });
    let results = gpu.device_buffer(&[0u32; 8], vk::BufferUsageFlags::STORAGE_BUFFER).handle;
    let (set, wait) = (gpu.set(&[Bound::Storage(results)]), vk::QueryResultFlags::WAIT);
    Box::new(move |frame| {
        let number = frame.number;
        if number > 0 {
            gpu.get_query_pool_results(clock, 0, &mut [0u64; 2], wait | vk::QueryResultFlags::TYPE_64).unwrap();
        }
        frame.record(|commands| {
            if number > 0 {
                gpu.cmd_copy_query_pool_results(
                    *commands,
                    occlusion,
                    1,
                    1,
                    results,
                    u64::from(number % 8) * 4,
                    4,
                    wait,
                );
            }
            [occlusion, clock].into_iter().for_each(|pool| gpu.cmd_reset_query_pool(*commands, pool, 0, 2));
            gpu.cmd_write_timestamp(*commands, vk::PipelineStageFlags::TOP_OF_PIPE, clock, 0);
            frame.pass(commands, || {
                gpu.cmd_begin_query(*commands, occlusion, 1, vk::QueryControlFlags::PRECISE);
                // A whole number of pixels that differs by frame, and on which all drivers agree.
                commands.viewport(area([64, 32 + number % 8 * 9]));
                commands.set(set).draw(striped);
                gpu.cmd_end_query(*commands, occlusion, 1);
                commands.cell(1).spin(spinner, number);
            });
            gpu.cmd_write_timestamp(*commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, clock, 1);
        });
    })
}
