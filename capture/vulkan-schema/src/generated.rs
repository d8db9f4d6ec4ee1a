//! Commands that the device generates from a stream in a buffer.

use crate::view::{VkGeneratedCommandsInfoEXT, VkIndirectCommandsLayoutCreateInfoEXT};
use crate::{Operation, View, cmd, enumerant_name, group, operation};
use ash::vk::ShaderStageFlags as Stage;
use retake_format::Call;

/// What an execution is asked to do. `None` for any other call.
pub fn execution(call: &Call) -> Option<VkGeneratedCommandsInfoEXT<'_>> {
    VkGeneratedCommandsInfoEXT::of(call).filter(|_| call.command == cmd::vkCmdExecuteGeneratedCommandsEXT)
}

/// As [`operation`], but an execution draws or dispatches according to its stages.
pub fn operation_of(call: &Call) -> Operation {
    let graphics = Stage::ALL_GRAPHICS | Stage::TASK_EXT | Stage::MESH_EXT;
    match operation(call.command) {
        Operation::Draw if execution(call).is_some_and(|info| !info.shaderStages().intersects(graphics)) => {
            Operation::Dispatch
        }
        other => other,
    }
}

/// Whether a call makes a layout with a token that has one of these words in its name.
fn has_token(call: &Call, words: &[&str]) -> bool {
    let mut tokens = VkIndirectCommandsLayoutCreateInfoEXT::of(call).into_iter().flat_map(|layout| layout.pTokens());
    tokens.any(|token| {
        let name = enumerant_name(group::VkIndirectCommandsTokenTypeEXT, token.r#type());
        words.iter().any(|word| name.contains(word))
    })
}

/// Whether a call makes a layout whose streams name buffers by their addresses.
pub fn streams_hold_addresses(call: &Call) -> bool {
    has_token(call, &["_BUFFER_", "_COUNT_", "_TRACE_RAYS"])
}

pub fn streams_trace_rays(call: &Call) -> bool {
    has_token(call, &["_TRACE_RAYS"])
}
