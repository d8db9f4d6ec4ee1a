//! Copies and clears: what they cost, which queues may do them, and whose contents they read and write.

use crate::commands::{Op, record, work};
use crate::resources::Access;
use crate::slice;
use ash::vk::{self, Buffer, CommandBuffer, Handle, Image, ImageAspectFlags, QueueFlags};
use gpu_model::{Place, Step};
use std::ffi::c_void;

const ANY_QUEUE: (QueueFlags, &str) = (QueueFlags::TRANSFER, "a copy");
const RENDERED: (QueueFlags, &str) = (QueueFlags::GRAPHICS, "a blit, a resolve or a clear of depth");

unsafe fn copy(
    commands: CommandBuffer,
    needs: (QueueFlags, &'static str),
    from: impl Handle,
    to: impl Handle,
    forward: impl FnOnce(),
) {
    record(commands, [Op::Access(Access::Read(from.as_raw()))]);
    fill(commands, needs, to, forward);
}

unsafe fn fill(commands: CommandBuffer, needs: (QueueFlags, &'static str), to: impl Handle, forward: impl FnOnce()) {
    record(commands, [Op::Access(Access::Write(to.as_raw()))]);
    work(commands, needs, 1, forward);
}

/// For a copy between a buffer and an image.
fn needs_of(mut parts: impl Iterator<Item = vk::ImageSubresourceLayers>) -> (QueueFlags, &'static str) {
    let has_depth = parts.any(|part| part.aspect_mask.intersects(ImageAspectFlags::DEPTH | ImageAspectFlags::STENCIL));
    if has_depth { (QueueFlags::GRAPHICS, "a copy of depth or stencil") } else { ANY_QUEUE }
}

/// Each region is its two offsets and its size.
fn copy_bytes(commands: CommandBuffer, from: Buffer, to: Buffer, regions: impl Iterator<Item = [u64; 3]>) {
    let (from, to) = (from.as_raw(), to.as_raw());
    let step = |[source, target, bytes]: [u64; 3]| Step::Copy {
        from: Place { buffer: from, offset: source },
        to: Place { buffer: to, offset: target },
        bytes,
    };
    record(
        commands,
        [Access::Read(from), Access::Write(to)].map(Op::Access).into_iter().chain(regions.map(step).map(Op::Step)),
    );
}

hooks! {
    fn vkCmdCopyBuffer(commands: CommandBuffer, from: Buffer, to: Buffer, count: u32, regions: *const vk::BufferCopy) =
        |forward| {
            let regions = slice(regions, count).iter();
            copy_bytes(commands, from, to, regions.map(|part| [part.src_offset, part.dst_offset, part.size]));
            forward()
        };
    fn vkCmdCopyBuffer2(commands: CommandBuffer, info: &vk::CopyBufferInfo2) = |forward| {
        let regions = slice(info.p_regions, info.region_count).iter();
        let regions = regions.map(|part| [part.src_offset, part.dst_offset, part.size]);
        copy_bytes(commands, info.src_buffer, info.dst_buffer, regions);
        forward()
    };
    fn vkCmdCopyBufferToImage(
        commands: CommandBuffer, from: Buffer, to: Image, layout: i32, count: u32, regions: *const vk::BufferImageCopy,
    ) = |forward| {
        let needs = needs_of(slice(regions, count).iter().map(|region| region.image_subresource));
        copy(commands, needs, from, to, forward)
    };
    fn vkCmdCopyImageToBuffer(
        commands: CommandBuffer, from: Image, layout: i32, to: Buffer, count: u32, regions: *const vk::BufferImageCopy,
    ) = |forward| {
        let needs = needs_of(slice(regions, count).iter().map(|region| region.image_subresource));
        copy(commands, needs, from, to, forward)
    };
    fn vkCmdCopyBufferToImage2(commands: CommandBuffer, info: &vk::CopyBufferToImageInfo2) = |forward| {
        let needs = needs_of(slice(info.p_regions, info.region_count).iter().map(|region| region.image_subresource));
        copy(commands, needs, info.src_buffer, info.dst_image, forward)
    };
    fn vkCmdCopyImageToBuffer2(commands: CommandBuffer, info: &vk::CopyImageToBufferInfo2) = |forward| {
        let needs = needs_of(slice(info.p_regions, info.region_count).iter().map(|region| region.image_subresource));
        copy(commands, needs, info.src_image, info.dst_buffer, forward)
    };
    fn vkCmdCopyImage(
        commands: CommandBuffer, from: Image, from_layout: i32, to: Image, to_layout: i32, count: u32,
        regions: *const c_void,
    ) = |forward| copy(commands, ANY_QUEUE, from, to, forward);
    fn vkCmdCopyImage2(commands: CommandBuffer, info: &vk::CopyImageInfo2) =
        |forward| copy(commands, ANY_QUEUE, info.src_image, info.dst_image, forward);
    fn vkCmdBlitImage(
        commands: CommandBuffer, from: Image, from_layout: i32, to: Image, to_layout: i32, count: u32,
        regions: *const c_void, filter: i32,
    ) = |forward| copy(commands, RENDERED, from, to, forward);
    fn vkCmdBlitImage2(commands: CommandBuffer, info: &vk::BlitImageInfo2) =
        |forward| copy(commands, RENDERED, info.src_image, info.dst_image, forward);
    fn vkCmdResolveImage(
        commands: CommandBuffer, from: Image, from_layout: i32, to: Image, to_layout: i32, count: u32,
        regions: *const c_void,
    ) = |forward| copy(commands, RENDERED, from, to, forward);
    fn vkCmdResolveImage2(commands: CommandBuffer, info: &vk::ResolveImageInfo2) =
        |forward| copy(commands, RENDERED, info.src_image, info.dst_image, forward);

    fn vkCmdFillBuffer(commands: CommandBuffer, to: Buffer, offset: u64, size: u64, value: u32) =
        |forward| fill(commands, ANY_QUEUE, to, forward);
    fn vkCmdUpdateBuffer(commands: CommandBuffer, to: Buffer, offset: u64, size: u64, data: *const c_void) =
        |forward| fill(commands, ANY_QUEUE, to, forward);
    fn vkCmdClearColorImage(
        commands: CommandBuffer, to: Image, layout: i32, value: *const c_void, count: u32, ranges: *const c_void,
    ) = |forward| fill(commands, (QueueFlags::GRAPHICS | QueueFlags::COMPUTE, "a clear of colour"), to, forward);
    fn vkCmdClearDepthStencilImage(
        commands: CommandBuffer, to: Image, layout: i32, value: *const c_void, count: u32, ranges: *const c_void,
    ) = |forward| fill(commands, RENDERED, to, forward);
}
