//! Levels and layers of one image resting in different layouts, a blit between them, and a compressed texture.

use crate::support::*;

pub const SCENE: Scene =
    Scene { features: |features| features.core.texture_compression_bc = vk::TRUE, ..Scene::new(3, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let image = gpu.image(&image_info(TEXTURE_FORMAT, [16; 2], usage).mip_levels(3).array_layers(2));
    let part = move |level, layer| first_part(image.format).base_mip_level(level).base_array_layer(layer);
    let (source, written, sampled) =
        (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
    // The other parts stay undefined.
    for (level, layer, resting) in [(0, 1, source), (1, 0, written), (2, 1, sampled)] {
        let texels = gpu.buffer(&pattern(16 >> level, level));
        gpu.now(|commands| {
            commands.transition_part(image, part(level, layer), Layout::UNDEFINED, written);
            let region = whole_copy([16 >> level; 2]).image_subresource(colour_level(level, layer));
            gpu.cmd_copy_buffer_to_image(*commands, texels.handle, image.handle, written, &[region]);
            commands.transition_part(image, part(level, layer), written, resting);
        });
    }
    let compressed = gpu.texture_of(vk::Format::BC1_RGB_UNORM_BLOCK, 16, &noise(128, 1), Usage::empty());
    let [blitted, smallest] = [part(1, 0), part(2, 1)].map(|part| gpu.view(image.handle, image.format, part));
    let (viewer, sets) =
        (gpu.pipeline(VIEW), [blitted, smallest, compressed.view].map(|view| gpu.set(&[Bound::Texture(view)])));
    Box::new(move |frame| {
        let row = frame.number as i32 % 8;
        let corners =
            |top, right, bottom| [vk::Offset3D { x: 0, y: top, z: 0 }, vk::Offset3D { x: right, y: bottom, z: 1 }];
        let blit = vk::ImageBlit::default().src_subresource(colour_level(0, 1)).src_offsets(corners(row, 8, row + 1));
        let blit = blit.dst_subresource(colour_level(1, 0)).dst_offsets(corners(row, 8, row + 1));
        frame.record(|commands| {
            gpu.cmd_blit_image(*commands, image.handle, source, image.handle, written, &[blit], vk::Filter::NEAREST);
            commands.transition_part(image, part(1, 0), written, sampled);
            frame
                .pass(commands, || (0..).zip(sets).for_each(|(index, set)| commands.cell(index).set(set).draw(viewer)));
            commands.transition_part(image, part(1, 0), sampled, written);
        })
    })
}
