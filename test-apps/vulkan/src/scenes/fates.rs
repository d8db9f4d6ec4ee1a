//! Draws that each meet another fate at one pixel, with known uniforms and a known mesh.

use crate::support::*;
use scene_kit::fates::{CORNER, DRAWS, INDICES, MATERIAL, Trial, VERTICES};

pub const SCENE: Scene = Scene::new(9, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let colour =
        Attachment { format: vk::Format::R16G16B16A16_SFLOAT, ..Attachment::cleared(Layout::SHADER_READ_ONLY_OPTIMAL) };
    let depth = Attachment {
        format: vk::Format::D32_SFLOAT_S8_UINT,
        ..Attachment::cleared(Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL)
    };
    let target = gpu.target(&[colour, depth]);
    let pipelines = DRAWS.map(|(trial, ..)| {
        let depth_stencil = if trial == Trial::FailsStencil { stencil_test() } else { depth_test() };
        let plain = gpu.pipeline_state([SHAPE[0], "fated.frag"]);
        let state = PipelineState { pass: target.pass, depth_stencil, blends: trial == Trial::Blended, ..plain };
        let culled = if trial == Trial::Culled { vk::CullModeFlags::BACK } else { vk::CullModeFlags::FRONT };
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0).cull_mode(culled);
        gpu.build_with(state, |info| gpu.create(info.rasterization_state(&raster)))
    });
    let (vertices, indices) = (gpu.buffer(&VERTICES), gpu.buffer(&INDICES));
    let material = gpu.set(&[Bound::Uniform(gpu.buffer(&MATERIAL).handle)]);
    let (viewer, shown) = (gpu.pipeline(VIEW), gpu.set(&[Bound::Texture(target.images[0].view)]));
    Box::new(move |frame| {
        frame.record(|commands| {
            target.pass(commands, frame.number, || {
                commands.set(material).vertices(vertices.handle, 0);
                gpu.cmd_bind_index_buffer(*commands, indices.handle, 0, vk::IndexType::UINT16);
                for ((trial, paint, depth), pipeline) in DRAWS.into_iter().zip(pipelines) {
                    let side = |small: Trial| if trial == small { CORNER } else { CELL[0] };
                    let (width, height) = (side(Trial::Elsewhere) as f32, side(Trial::Elsewhere) as f32);
                    let viewport = vk::Viewport { x: 0.0, y: 0.0, width, height, min_depth: depth, max_depth: 1.0 };
                    gpu.cmd_set_viewport(*commands, 0, &[viewport]);
                    gpu.cmd_set_scissor(*commands, 0, &[area([side(Trial::Scissored); 2])]);
                    gpu.cmd_bind_pipeline(*commands.constants(&paint), GRAPHICS, pipeline);
                    gpu.cmd_draw_indexed(*commands, 6, 1, 2, 1, 0);
                }
            });
            frame.pass(commands, || commands.set(shown).draw(viewer));
        })
    })
}
