//! What a command leaves behind when its buffer runs. This is kept for every buffer, so the commonest such commands,
//! barriers, are read straight from the program's memory.

use crate::slice;
use ash::vk::{self, Handle};
use retake_vulkan_schema::cmd;
use retake_vulkan_schema::layouts::{Transition, begins_render_pass, is_barrier};
use retake_vulkan_transfer::{Handover, Subject};

pub enum Effect {
    Transition(Transition),
    /// It comes after any transition that goes with it.
    Handover(Handover),
    Structure(crate::tracking::structures::Write),
    /// A position among the log's calls.
    OfCall(usize),
}

pub const fn has_lasting_effect(command: u32) -> bool {
    is_barrier(command) || begins_render_pass(command) || command == cmd::vkCmdExecuteCommands
}

/// Adds the transitions and handovers of a pipeline barrier. Returns `false` for any other command.
///
/// # Safety
/// `args` must be valid for the command.
pub unsafe fn add_barrier(effects: &mut Vec<Effect>, command: u32, args: &[u64]) -> bool {
    // The two versions of the structure share these fields' names, and no trait.
    macro_rules! add {
        ($buffers:expr, $images:expr) => {{
            for barrier in $buffers {
                let subject = Subject::Buffer { handle: barrier.buffer, offset: barrier.offset, size: barrier.size };
                let families = [barrier.src_queue_family_index, barrier.dst_queue_family_index];
                effects.extend(Handover::between(subject, families).map(Effect::Handover));
            }
            for barrier in $images {
                let (handle, range) = (barrier.image, barrier.subresource_range);
                let layouts = [barrier.old_layout, barrier.new_layout];
                let families = [barrier.src_queue_family_index, barrier.dst_queue_family_index];
                effects.extend(Transition::between(handle.as_raw(), range, layouts).map(Effect::Transition));
                effects.extend(
                    Handover::between(Subject::Image { handle, range, layouts }, families).map(Effect::Handover),
                );
            }
        }};
    }
    // SAFETY: the caller's promise.
    unsafe {
        match command {
            cmd::vkCmdPipelineBarrier => add!(
                slice(args[7] as *const vk::BufferMemoryBarrier, args[6] as u32),
                slice(args[9] as *const vk::ImageMemoryBarrier, args[8] as u32)
            ),
            cmd::vkCmdPipelineBarrier2 => {
                let info = &*(args[1] as *const vk::DependencyInfo);
                add!(
                    slice(info.p_buffer_memory_barriers, info.buffer_memory_barrier_count),
                    slice(info.p_image_memory_barriers, info.image_memory_barrier_count)
                );
            }
            _ => return false,
        }
    }
    true
}
