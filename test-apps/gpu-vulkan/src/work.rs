//! Draws, dispatches and render passes.

use crate::commands::{Op, record, work};
use crate::slice;
use ash::vk::{self, Buffer, CommandBuffer, QueueFlags};
use gpu_model::Step;
use std::ffi::c_void;

unsafe fn draw(commands: CommandBuffer, vertices: u32, instances: u32, forward: impl FnOnce()) {
    work(commands, (QueueFlags::GRAPHICS, "a draw"), u64::from(vertices) * u64::from(instances), forward);
}

unsafe fn dispatch(commands: CommandBuffer, groups: [u32; 3], forward: impl FnOnce()) {
    work(commands, (QueueFlags::COMPUTE, "a dispatch"), groups.map(u64::from).iter().product(), forward);
}

/// The edge of a pass or a subpass, which clears or resolves. Nothing overlaps across it.
unsafe fn edge(commands: CommandBuffer, forward: impl FnOnce()) {
    work(commands, (QueueFlags::GRAPHICS, "a render pass"), 1, forward);
    record(commands, [Op::Step(Step::Barrier)]);
}

hooks! {
    fn vkCmdDraw(commands: CommandBuffer, vertices: u32, instances: u32, first: u32, first_instance: u32) =
        |forward| draw(commands, vertices, instances, forward);
    fn vkCmdDrawIndexed(commands: CommandBuffer, indices: u32, instances: u32, first: u32, base: i32, first_instance: u32) =
        |forward| draw(commands, indices, instances, forward);
    fn vkCmdDrawIndirect(commands: CommandBuffer, buffer: Buffer, offset: u64, draws: u32, stride: u32) =
        |forward| draw(commands, 1, 1, forward);
    fn vkCmdDrawIndexedIndirect(commands: CommandBuffer, buffer: Buffer, offset: u64, draws: u32, stride: u32) =
        |forward| draw(commands, 1, 1, forward);
    fn vkCmdDrawIndirectCount(
        commands: CommandBuffer, buffer: Buffer, offset: u64, counts: Buffer, count_offset: u64, most: u32, stride: u32,
    ) = |forward| draw(commands, 1, 1, forward);
    fn vkCmdDrawIndexedIndirectCount(
        commands: CommandBuffer, buffer: Buffer, offset: u64, counts: Buffer, count_offset: u64, most: u32, stride: u32,
    ) = |forward| draw(commands, 1, 1, forward);
    fn vkCmdDrawMulti(
        commands: CommandBuffer, count: u32, draws: *const vk::MultiDrawInfoEXT, instances: u32, first: u32, stride: u32,
    ) = |forward| draw(commands, slice(draws, count.min(1)).iter().map(|draw| draw.vertex_count).sum(), instances, forward);
    fn vkCmdDrawMultiIndexed(
        commands: CommandBuffer, count: u32, draws: *const vk::MultiDrawIndexedInfoEXT, instances: u32, first: u32,
        stride: u32, base: *const i32,
    ) = |forward| draw(commands, slice(draws, count.min(1)).iter().map(|draw| draw.index_count).sum(), instances, forward);

    fn vkCmdDispatch(commands: CommandBuffer, x: u32, y: u32, z: u32) = |forward| dispatch(commands, [x, y, z], forward);
    fn vkCmdDispatchBase(commands: CommandBuffer, base_x: u32, base_y: u32, base_z: u32, x: u32, y: u32, z: u32) =
        |forward| dispatch(commands, [x, y, z], forward);
    fn vkCmdDispatchIndirect(commands: CommandBuffer, buffer: Buffer, offset: u64) =
        |forward| dispatch(commands, [1; 3], forward);

    fn vkCmdClearAttachments(
        commands: CommandBuffer, count: u32, attachments: *const c_void, area_count: u32, areas: *const c_void,
    ) = |forward| draw(commands, 1, 1, forward);
    fn vkCmdBeginRenderPass(commands: CommandBuffer, info: *const c_void, contents: i32) = |forward| edge(commands, forward);
    fn vkCmdBeginRenderPass2(commands: CommandBuffer, info: *const c_void, subpass: *const c_void) =
        |forward| edge(commands, forward);
    fn vkCmdBeginRendering(commands: CommandBuffer, info: *const c_void) = |forward| edge(commands, forward);
    fn vkCmdNextSubpass(commands: CommandBuffer, contents: i32) = |forward| edge(commands, forward);
    fn vkCmdNextSubpass2(commands: CommandBuffer, begin: *const c_void, end: *const c_void) =
        |forward| edge(commands, forward);
    fn vkCmdEndRenderPass(commands: CommandBuffer) = |forward| edge(commands, forward);
    fn vkCmdEndRenderPass2(commands: CommandBuffer, end: *const c_void) = |forward| edge(commands, forward);
    fn vkCmdEndRendering(commands: CommandBuffer) = |forward| edge(commands, forward);
}
