//! An enlarged texture, each level of which holds its own number.

use crate::support::*;

pub const SCENE: Scene = Scene::new(2, start);

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let texture = gpu.image(&image_info(TEXTURE_FORMAT, [16; 2], Usage::SAMPLED | Usage::TRANSFER_DST).mip_levels(5));
    let (all, layout) = (first_part(TEXTURE_FORMAT).level_count(5), Layout::TRANSFER_DST_OPTIMAL);
    gpu.now(|commands| {
        commands.transition_part(texture, all, Layout::UNDEFINED, layout);
        for level in 0..5 {
            let (colour, part) =
                (vk::ClearColorValue { float32: [level as f32 / 255.0; 4] }, all.base_mip_level(level).level_count(1));
            gpu.cmd_clear_color_image(*commands, texture.handle, layout, &colour, &[part]);
        }
        commands.transition_part(texture, all, layout, Layout::SHADER_READ_ONLY_OPTIMAL);
    });
    let set = gpu.set(&[Bound::Texture(gpu.view(texture.handle, TEXTURE_FORMAT, all))]);
    let (viewer, spinner) = (gpu.pipeline(VIEW), gpu.pipeline(SPIN));
    Box::new(move |frame| {
        frame.draw(|commands| {
            commands.set(set).draw(viewer);
            commands.cell(5).spin(spinner, frame.number);
        })
    })
}
