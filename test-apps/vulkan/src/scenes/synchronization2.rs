//! Second-generation barriers, copies and submits, and an event that is set in one frame and waited for in the next.

use crate::support::*;

pub const SCENE: Scene =
    Scene { version: 3, features: |features| features.v13.synchronization2 = vk::TRUE, ..Scene::new(1, start) };

unsafe fn start(gpu: &'static Gpu) -> DrawFrame {
    let (viewer, picture, texels) = (gpu.pipeline(VIEW), gpu.texture(0), gpu.buffer(&pattern(16, 0)));
    let (set, event) = (gpu.set(&[Bound::Texture(picture.view)]), gpu.create_event(&Default::default(), None).unwrap());
    let all = vk::PipelineStageFlags2::ALL_COMMANDS;
    let everything = [vk::MemoryBarrier2::default().src_stage_mask(all).dst_stage_mask(all)];
    let transition = move |commands: Commands, old, new| {
        let barrier =
            vk::ImageMemoryBarrier2::default().image(picture.handle).subresource_range(first_part(picture.format));
        let barrier = barrier.src_stage_mask(all).src_access_mask(vk::AccessFlags2::MEMORY_WRITE).old_layout(old);
        let access = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        let barriers = [barrier.dst_stage_mask(all).dst_access_mask(access).new_layout(new)];
        gpu.cmd_pipeline_barrier2(*commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers));
    };
    // Between frames the picture rests in a layout that only such a barrier has given it.
    let (resting, sampled) = (Layout::TRANSFER_DST_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
    let rest = move |commands: Commands| {
        transition(commands, sampled, resting);
        gpu.cmd_set_event2(*commands, event, &vk::DependencyInfo::default().memory_barriers(&everything));
    };
    gpu.now(rest);
    let upload = gpu.commands();
    Box::new(move |frame| {
        texels.write(0, [hue(frame.number).map(|channel| (channel * 255.0) as u8); 16]);
        upload.record(ONE_TIME, |commands| {
            gpu.cmd_wait_events2(*commands, &[event], &[vk::DependencyInfo::default().memory_barriers(&everything)]);
            gpu.cmd_reset_event2(*commands, event, all);
            let row = vk::BufferImageCopy2::default().image_subresource(colour_level(0, 0));
            let row = row.image_offset(vk::Offset3D::default().y(frame.number as i32 % 16));
            let rows = [row.image_extent(area([16, 1]).extent.into())];
            let copy = vk::CopyBufferToImageInfo2::default().src_buffer(texels.handle).dst_image(picture.handle);
            gpu.cmd_copy_buffer_to_image2(*commands, &copy.dst_image_layout(resting).regions(&rows));
            transition(commands, resting, sampled);
        });
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(*upload)];
        gpu.queue_submit2(gpu.queue, &[vk::SubmitInfo2::default().command_buffer_infos(&buffers)], vk::Fence::null())
            .unwrap();
        frame.record(|commands| {
            frame.pass(commands, || commands.cell(0).set(set).draw(viewer));
            rest(commands);
        });
    })
}
