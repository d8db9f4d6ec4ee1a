//! The buffers that draws and dispatches read, and the amount of state that is set for them.

use super::limits::{Checked, MAX_BINDINGS, fits, in_buffer, in_rest_of_buffer, require};
use ash::vk;
use retake_format::Call;
use retake_vulkan_schema::handle::VkBuffer;
use retake_vulkan_schema::view::{
    BindIndexBuffer, BindVertexBuffers, Indirect, SetAttachments, SetScissors, SetViewports,
    vkCmdBindTransformFeedbackBuffersEXT, vkCmdClearAttachments, vkCmdDrawIndirectByteCountEXT,
};
use retake_vulkan_schema::{Items, Script, View, cmd};

const COUNT_BYTES: u64 = 4;

pub fn call(script: &Script, call: &Call) -> Checked {
    // A command with no first element starts from 0.
    let state =
        |first: Option<u32>, count| require(fits(first.unwrap_or(0), count, MAX_BINDINGS), "it sets too much state");
    if let Some(bind) = BindVertexBuffers::of(call) {
        bindings(script, bind.firstBinding(), bind.pBuffers(), bind.pOffsets())
    } else if let Some(bind) = vkCmdBindTransformFeedbackBuffersEXT::of(call) {
        bindings(script, bind.firstBinding(), bind.pBuffers(), bind.pOffsets())
    } else if let Some(bind) = BindIndexBuffer::of(call) {
        in_rest_of_buffer(script, bind.buffer(), bind.offset(), bind.size().unwrap_or(vk::WHOLE_SIZE))
    } else if let Some(indirect) = Indirect::of(call) {
        arguments(script, call.command, indirect)
    } else if let Some(draw) = vkCmdDrawIndirectByteCountEXT::of(call) {
        in_buffer(script, draw.counterBuffer(), draw.counterBufferOffset(), COUNT_BYTES)
    } else if let Some(set) = SetViewports::of(call) {
        state(set.firstViewport(), set.viewportCount())
    } else if let Some(set) = SetScissors::of(call) {
        state(set.firstScissor(), set.scissorCount())
    } else if let Some(set) = SetAttachments::of(call) {
        state(set.firstAttachment(), set.attachmentCount())
    } else if let Some(clear) = vkCmdClearAttachments::of(call) {
        state(None, clear.attachmentCount())
    } else {
        Ok(())
    }
}

fn bindings(script: &Script, first: u32, buffers: Items<VkBuffer>, offsets: Items<u64>) -> Checked {
    require(fits(first, buffers.len() as u64, MAX_BINDINGS), "its bindings lie too far")?;
    buffers.zip(offsets).try_for_each(|(buffer, offset)| in_buffer(script, buffer, offset, 0))
}

fn arguments(script: &Script, command: u32, indirect: Indirect) -> Checked {
    if let Some((buffer, offset)) = indirect.countBuffer().zip(indirect.countBufferOffset()) {
        in_buffer(script, buffer, offset, COUNT_BYTES)?;
    }
    // A count in a buffer cannot be known here, so only its first record is checked. A dispatch has one.
    let records = indirect.drawCount().or(indirect.maxDrawCount().map(|most| most.min(1))).unwrap_or(1);
    in_buffer(script, indirect.buffer(), indirect.offset(), argument_bytes(command, indirect, records))
}

/// How far so many records of an indirect command reach in its buffer, from its offset.
pub fn argument_bytes(command: u32, indirect: Indirect, records: u32) -> u64 {
    let record_bytes = match command {
        cmd::vkCmdDispatchIndirect => size_of::<vk::DispatchIndirectCommand>(),
        cmd::vkCmdDrawIndirect | cmd::vkCmdDrawIndirectCount => size_of::<vk::DrawIndirectCommand>(),
        cmd::vkCmdDrawMeshTasksIndirectNV | cmd::vkCmdDrawMeshTasksIndirectCountNV => {
            size_of::<vk::DrawMeshTasksIndirectCommandNV>()
        }
        cmd::vkCmdDrawMeshTasksIndirectEXT | cmd::vkCmdDrawMeshTasksIndirectCountEXT => {
            size_of::<vk::DrawMeshTasksIndirectCommandEXT>()
        }
        // The largest of them.
        _ => size_of::<vk::DrawIndexedIndirectCommand>(),
    };
    match (records.checked_sub(1), indirect.stride()) {
        (None, _) => 0,
        (Some(before), Some(stride)) => u64::from(before) * u64::from(stride) + record_bytes as u64,
        (Some(_), None) => record_bytes as u64,
    }
}
