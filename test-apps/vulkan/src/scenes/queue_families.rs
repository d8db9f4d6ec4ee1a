//! Exclusive resources that one family of queues releases in one frame, and another acquires in the next.
//!
//! A transfer queue uploads a texture and vertices. A compute queue, which cannot copy depth, takes a depth image and
//! gives it back, and binds a texture that it does not own.

use crate::gpu::Family;
use crate::support::*;

pub const SCENE: Scene = Scene::new(4, start);

const SAMPLED: Layout = Layout::SHADER_READ_ONLY_OPTIMAL;
const WRITTEN: Layout = Layout::TRANSFER_DST_OPTIMAL;

/// Records half of a transfer. Within one family, the release is a plain barrier and the acquisition is nothing.
unsafe fn hand_over(commands: Commands, on: Family, route: [Family; 2], image: Image, old: Layout, buffers: &[Buffer]) {
    let [from, to] = route.map(|family| family.index);
    if from == to && on.pool != route[0].pool {
        return;
    }
    let (written, read) = (vk::AccessFlags::MEMORY_WRITE, vk::AccessFlags::MEMORY_READ);
    let buffer = vk::BufferMemoryBarrier::default().src_access_mask(written).dst_access_mask(read);
    let buffer = buffer.src_queue_family_index(from).dst_queue_family_index(to).size(vk::WHOLE_SIZE);
    let buffers: Vec<_> = buffers.iter().map(|each| buffer.buffer(each.handle)).collect();
    let barrier = vk::ImageMemoryBarrier::default().src_access_mask(written).dst_access_mask(read).image(image.handle);
    let barrier = barrier.subresource_range(first_part(image.format)).old_layout(old).new_layout(SAMPLED);
    let images = [barrier.src_queue_family_index(from).dst_queue_family_index(to)];
    commands.gpu.cmd_pipeline_barrier(
        *commands,
        ALL_COMMANDS,
        ALL_COMMANDS,
        Default::default(),
        &[],
        &buffers,
        &images,
    );
}

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (textured, viewer) = (gpu.pipeline(["shape.vert", "texture.frag"]), gpu.pipeline(VIEW));
    let [graphics, compute, transfer] = [vk::QueueFlags::GRAPHICS, vk::QueueFlags::COMPUTE, vk::QueueFlags::TRANSFER]
        .map(|ability| gpu.family(ability));
    let [uploaded, depth] = [TEXTURE_FORMAT, vk::Format::D32_SFLOAT]
        .map(|format| gpu.image(&image_info(format, [16; 2], Usage::SAMPLED | Usage::TRANSFER_DST)));
    let (texels, staged) = (gpu.buffer(&pattern(16, 0)), gpu.buffer(&triangle(0)));
    let corners = gpu.device_buffer(&triangle(0), vk::BufferUsageFlags::VERTEX_BUFFER);
    let sets = [uploaded.view, depth.view, gpu.texture(1).view].map(|view| gpu.set(&[Bound::Texture(view)]));

    let prepare = move |number: u32| {
        (0..).zip(pattern(16, number)).for_each(|(index, texel)| texels.write(index, texel));
        staged.write(0, triangle(number));
        gpu.now_on(transfer, |commands| {
            commands.transition(uploaded, Layout::UNDEFINED, WRITTEN);
            gpu.cmd_copy_buffer_to_image(*commands, texels.handle, uploaded.handle, WRITTEN, &[whole_copy([16; 2])]);
            let all = vk::BufferCopy::default().size(size_of_val(&triangle(0)) as u64);
            gpu.cmd_copy_buffer(*commands, staged.handle, corners.handle, &[all]);
            hand_over(commands, transfer, [transfer, graphics], uploaded, WRITTEN, &[corners]);
        });
        gpu.now_on(graphics, |commands| {
            commands.transition(depth, Layout::UNDEFINED, WRITTEN);
            let value = vk::ClearDepthStencilValue::default().depth(number as f32 % 10.0 / 10.0);
            gpu.cmd_clear_depth_stencil_image(*commands, depth.handle, WRITTEN, &value, &[first_part(depth.format)]);
            hand_over(commands, graphics, [graphics, compute], depth, WRITTEN, &[]);
        });
    };
    prepare(0);
    Box::new(move |frame| {
        gpu.now_on(compute, |commands| {
            hand_over(commands, compute, [graphics, compute], depth, WRITTEN, &[]);
            gpu.cmd_bind_descriptor_sets(*commands, vk::PipelineBindPoint::COMPUTE, gpu.layout, 0, &sets[2..], &[]);
            hand_over(commands, compute, [compute, graphics], depth, SAMPLED, &[]);
        });
        frame.record(|commands| {
            hand_over(commands, graphics, [transfer, graphics], uploaded, WRITTEN, &[corners]);
            hand_over(commands, graphics, [compute, graphics], depth, SAMPLED, &[]);
            frame.pass(commands, || {
                (0..).zip(sets).for_each(|(cell, set)| commands.cell(cell).set(set).draw(viewer));
                commands.cell(3).vertices(corners.handle, 0).draw(textured);
            });
        });
        gpu.queue_wait_idle(gpu.queue).unwrap();
        prepare(frame.number + 1);
    })
}
