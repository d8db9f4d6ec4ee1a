//! What a command leaves behind when its buffer runs. This is kept for every buffer, so the commonest such commands,
//! barriers, are read straight from the program's memory.

use crate::slice;
use ash::vk::{self, Handle};
use retake_vulkan_schema::cmd;
use retake_vulkan_schema::layouts::{Transition, begins_render_pass, is_barrier};

pub enum Effect {
    Transition(Transition),
    /// A position among the log's calls.
    OfCall(usize),
}

pub const fn has_lasting_effect(command: u32) -> bool {
    is_barrier(command) || begins_render_pass(command) || command == cmd::vkCmdExecuteCommands
}

/// Adds the transitions of a pipeline barrier. Returns `false` for any other command.
///
/// # Safety
/// `args` must be valid for the command.
pub unsafe fn add_barrier(effects: &mut Vec<Effect>, command: u32, args: &[u64]) -> bool {
    // The two versions of the structure share these fields' names, and no trait.
    macro_rules! add {
        ($barriers:expr) => {
            effects.extend($barriers.iter().filter_map(|barrier| {
                let layouts = [barrier.old_layout, barrier.new_layout];
                Transition::between(barrier.image.as_raw(), barrier.subresource_range, layouts).map(Effect::Transition)
            }))
        };
    }
    // SAFETY: the caller's promise.
    unsafe {
        match command {
            cmd::vkCmdPipelineBarrier => add!(slice(args[9] as *const vk::ImageMemoryBarrier, args[8] as u32)),
            cmd::vkCmdPipelineBarrier2 => {
                let info = &*(args[1] as *const vk::DependencyInfo);
                add!(slice(info.p_image_memory_barriers, info.image_memory_barrier_count));
            }
            _ => return false,
        }
    }
    true
}
