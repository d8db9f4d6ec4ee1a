//! Twelve pipelines for each of `--load`, which a replay makes side by side. All are bound, and the last twelve draw.

use crate::support::*;

const DRAWS: u32 = 12;
pub const SCENE: Scene = Scene::new(DRAWS as u64, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (count, entries) =
        (gpu.options.plan.scaled(DRAWS), [vk::SpecializationMapEntry { constant_id: 7, offset: 0, size: 4 }]);
    let make = |index: u32| {
        let blue = ((index % DRAWS) as f32 / DRAWS as f32 + index as f32 * 1e-6).to_ne_bytes();
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&blue);
        gpu.build(PipelineState { specialization, ..gpu.pipeline_state(SHAPE) })
    };
    let (pipelines, corners) = (Vec::from_iter((0..count).map(make)), gpu.buffer(&triangle(0)));
    Box::new(move |frame| {
        frame.draw(|commands| {
            let (bound, drawing) = pipelines.split_at(count.saturating_sub(DRAWS) as usize);
            bound.iter().for_each(|pipeline| gpu.cmd_bind_pipeline(*commands, GRAPHICS, *pipeline));
            for (cell, pipeline) in (frame.number..).zip(drawing) {
                commands.cell(cell).vertices(corners.handle, 0).draw(*pipeline);
            }
        })
    })
}
