//! Barriers: they part draws, change layouts, and pass resources from one family of queues to another.

use crate::commands::{Op, record};
use crate::resources::Access;
use crate::slice;
use ash::vk::{self, CommandBuffer, Handle, ImageLayout};
use gpu_model::{Step, log};
use std::ffi::c_void;

/// It is newer than `ash`.
const ZERO_INITIALIZED: ImageLayout = ImageLayout::from_raw(1_000_620_000);
/// An image may start in these, but no barrier may lead into them.
const FIRST_LAYOUTS: [ImageLayout; 3] = [ImageLayout::UNDEFINED, ImageLayout::PREINITIALIZED, ZERO_INITIALIZED];

fn transfer(resource: impl Handle, [from, to]: [u32; 2]) -> Option<Access> {
    let is_within_device = from.max(to) < vk::QUEUE_FAMILY_FOREIGN_EXT;
    (from != to && is_within_device).then_some(Access::Transfer { resource: resource.as_raw(), from, to })
}

fn transition(image: vk::Image, families: [u32; 2], [old, new]: [ImageLayout; 2]) -> Option<Access> {
    if old != new && FIRST_LAYOUTS.contains(&new) {
        log::fault(&format!("a barrier leads into the layout {}", new.as_raw()));
    }
    let keeps_contents = old != ImageLayout::UNDEFINED;
    let access = if keeps_contents { Access::Read(image.as_raw()) } else { Access::Write(image.as_raw()) };
    transfer(image, families).or((old != new).then_some(access))
}

/// The two generations of barriers have the same fields.
macro_rules! barrier {
    ($commands:expr, $buffers:expr, $images:expr) => {{
        let buffers =
            $buffers.iter().map(|it| transfer(it.buffer, [it.src_queue_family_index, it.dst_queue_family_index]));
        let images = $images.iter().map(|it| {
            transition(it.image, [it.src_queue_family_index, it.dst_queue_family_index], [it.old_layout, it.new_layout])
        });
        record($commands, buffers.chain(images).flatten().map(Op::Access).chain([Op::Step(Step::Barrier)]));
    }};
}

unsafe fn depend(commands: CommandBuffer, info: &vk::DependencyInfo) {
    let buffers = slice(info.p_buffer_memory_barriers, info.buffer_memory_barrier_count);
    barrier!(commands, buffers, slice(info.p_image_memory_barriers, info.image_memory_barrier_count));
}

hooks! {
    fn vkCmdPipelineBarrier(
        commands: CommandBuffer, from: u32, to: u32, flags: u32, count: u32, barriers: *const c_void,
        buffer_count: u32, buffers: *const vk::BufferMemoryBarrier, image_count: u32, images: *const vk::ImageMemoryBarrier,
    ) = |forward| {
        barrier!(commands, slice(buffers, buffer_count), slice(images, image_count));
        forward()
    };
    fn vkCmdWaitEvents(
        commands: CommandBuffer, event_count: u32, events: *const c_void, from: u32, to: u32, count: u32,
        barriers: *const c_void, buffer_count: u32, buffers: *const vk::BufferMemoryBarrier, image_count: u32,
        images: *const vk::ImageMemoryBarrier,
    ) = |forward| {
        barrier!(commands, slice(buffers, buffer_count), slice(images, image_count));
        forward()
    };
    fn vkCmdPipelineBarrier2(commands: CommandBuffer, info: &vk::DependencyInfo) = |forward| {
        depend(commands, info);
        forward()
    };
    fn vkCmdWaitEvents2(commands: CommandBuffer, count: u32, events: *const c_void, infos: *const vk::DependencyInfo) =
        |forward| {
            slice(infos, count).iter().for_each(|info| depend(commands, info));
            forward()
        };
}
