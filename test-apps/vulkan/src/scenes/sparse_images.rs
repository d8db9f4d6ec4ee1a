//! A texture of half a gigabyte with a few blocks bound, and shaders that ask which. Between two submits, one block
//! gives its memory to another and gets new texels. A second texture is bound as a whole, by an opaque bind.

use crate::support::*;

pub const SCENE: Scene = Scene { features, ..Scene::on_newer_driver("sparseResidencyImage2D", 6, start) };

const SIZE: [u32; 2] = [16384, 8192];
const LEVELS: u32 = 2;
/// The side of a block of this format on a device with the standard shapes.
const SIDE: u32 = 128;
const SAMPLED: Layout = Layout::SHADER_READ_ONLY_OPTIMAL;
const WRITTEN: Layout = Layout::TRANSFER_DST_OPTIMAL;

/// A level, and a block's column and row in it.
type Block = (u32, [u32; 2]);

fn features(features: &mut crate::Features) {
    features.core = features.core.sparse_binding(true).sparse_residency_image2_d(true).shader_resource_residency(true);
    features.v12.timeline_semaphore = vk::TRUE;
}

fn corner([column, row]: [u32; 2]) -> vk::Offset3D {
    vk::Offset3D { x: (column * SIDE) as i32, y: (row * SIDE) as i32, z: 0 }
}

/// Draws the two by two blocks from this one on.
unsafe fn show(commands: Commands, pipeline: vk::Pipeline, (level, [column, row]): Block) {
    commands.constants(&[column * SIDE, row * SIDE, 2 * SIDE, level]).draw(pipeline);
}

unsafe fn whole_texture(gpu: &'static Gpu, binder: &mut Binder) -> Image {
    let info = image_info(TEXTURE_FORMAT, [16; 2], Usage::SAMPLED | Usage::TRANSFER_DST)
        .flags(vk::ImageCreateFlags::SPARSE_BINDING);
    let handle = gpu.create_image(&info, None).unwrap();
    let needs = gpu.get_image_memory_requirements(handle);
    let binds = [vk::SparseMemoryBind::default().size(needs.size).memory(gpu.allocate(needs, Default::default()))];
    let opaque = vk::SparseImageOpaqueMemoryBindInfo::default().image(handle).binds(&binds);
    binder.bind(vk::BindSparseInfo::default().image_opaque_binds(&[opaque]));
    let (image, texels) = (gpu.viewed(handle, &info), gpu.buffer(&pattern(16, 9)));
    gpu.now(|commands| commands.upload(texels, image));
    image
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (viewer, asker, mut binder) =
        (gpu.pipeline(VIEW), gpu.pipeline(["fill.vert", "resident.frag"]), Binder::new(gpu));
    let whole_set = gpu.set(&[Bound::Texture(whole_texture(gpu, &mut binder).view)]);
    let flags = vk::ImageCreateFlags::SPARSE_BINDING | vk::ImageCreateFlags::SPARSE_RESIDENCY;
    let info = image_info(TEXTURE_FORMAT, SIZE, Usage::SAMPLED | Usage::TRANSFER_DST).mip_levels(LEVELS).flags(flags);
    let (handle, levels) = (gpu.create_image(&info, None).unwrap(), first_part(TEXTURE_FORMAT).level_count(LEVELS));
    let image = Image { handle, view: gpu.view(handle, TEXTURE_FORMAT, levels), size: SIZE, format: TEXTURE_FORMAT };
    let (needs, extent) = (gpu.get_image_memory_requirements(handle), vk::Extent3D::from(area([SIDE; 2]).extent));
    let layouts = gpu.get_image_sparse_memory_requirements(handle);
    assert!(
        layouts.len() == 1 && layouts[0].format_properties.image_granularity == extent,
        "the blocks are not standard"
    );
    let memory = gpu.allocate(needs.size(4 * needs.alignment), Default::default());

    let mut bind = move |blocks: &[(Block, Option<u64>)]| {
        let bind = |&((mip_level, at), slot): &(Block, Option<u64>)| {
            let subresource = vk::ImageSubresource { aspect_mask: levels.aspect_mask, mip_level, array_layer: 0 };
            let unbound = vk::SparseImageMemoryBind { subresource, offset: corner(at), extent, ..Default::default() };
            slot.map_or(unbound, |slot| unbound.memory(memory).memory_offset(slot * needs.alignment))
        };
        let binds: Vec<_> = blocks.iter().map(bind).collect();
        binder.bind(
            vk::BindSparseInfo::default()
                .image_binds(&[vk::SparseImageMemoryBindInfo::default().image(handle).binds(&binds)]),
        );
    };
    let textures = [0, 1, 2, 3].map(|seed| gpu.buffer(&pattern(SIDE, seed)));
    let fill = move |commands: Commands, (level, at): Block, seed: u32| {
        let region = whole_copy([SIDE; 2]).image_subresource(colour_level(level, 0)).image_offset(corner(at));
        commands.transition_part(image, levels, SAMPLED, WRITTEN);
        gpu.cmd_copy_buffer_to_image(*commands, textures[seed as usize % 4].handle, handle, WRITTEN, &[region]);
        commands.transition_part(image, levels, WRITTEN, SAMPLED);
    };
    let roaming = |number: u32| (0, [100 + number % 2, 50 + number / 2 % 2]);
    let first = [roaming(0), (0, [126, 63]), (0, [127, 63]), (1, [3, 2])];
    bind(&Vec::from_iter(first.into_iter().zip((0..).map(Some))));
    gpu.now(|commands| {
        commands.transition_part(image, levels, Layout::UNDEFINED, SAMPLED);
        (0..).zip(first).for_each(|(seed, block)| fill(commands, block, seed));
    });
    let (set, (target, shown)) = (gpu.set(&[Bound::Texture(image.view)]), gpu.canvas());
    Box::new(move |frame| {
        gpu.now(|commands| target.pass(commands, 0, || show(commands.set(set), asker, roaming(0))));
        bind(&[(roaming(frame.number), None), (roaming(frame.number + 1), Some(0))]);
        frame.record(|commands| {
            fill(commands, roaming(frame.number + 1), frame.number + 1);
            frame.pass(commands, || {
                let blocks = [roaming(0), (0, [126, 62]), (1, [2, 2])];
                (0..).zip(blocks).for_each(|(cell, block)| show(commands.cell(cell).set(set), asker, block));
                commands.cell(3).set(shown).draw(viewer);
                commands.cell(4).set(whole_set).draw(viewer);
            });
        })
    })
}
