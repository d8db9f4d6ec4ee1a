//! Layouts and sets for generated commands. What their streams hold cannot be checked.

use super::limits::{Checked, require};
use retake_format::Call;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{
    UpdateExecutionSet, VkIndirectCommandsLayoutCreateInfoEXT, VkIndirectExecutionSetCreateInfoEXT,
};
use retake_vulkan_schema::{Class, Script, View};

pub fn call(script: &Script, call: &Call) -> Checked {
    if let Some(update) = UpdateExecutionSet::of(call) {
        let set = script.info(Class::IndirectExecutionSetEXT, update.indirectExecutionSet().0);
        let set = VkIndirectExecutionSetCreateInfoEXT::of(set).ok_or("its execution set does not exist")?;
        update.pExecutionSetWrites().try_for_each(|write| {
            let room = match write.pipeline() {
                Some(_) => set.pPipelineInfo().map(|info| info.maxPipelineCount()),
                None => set.pShaderInfo().map(|info| info.maxShaderCount()),
            };
            require(Some(write.index()) < room, "it writes outside its execution set")
        })
    } else if let Some(set) = VkIndirectExecutionSetCreateInfoEXT::of(call) {
        let pipelines = set.pPipelineInfo().is_none_or(|info| info.maxPipelineCount() > 0);
        let shaders = set.pShaderInfo().is_none_or(|info| (1..=info.maxShaderCount()).contains(&info.shaderCount()));
        require(pipelines && shaders, "it has no room for what it starts with")
    } else if let Some(layout) = VkIndirectCommandsLayoutCreateInfoEXT::of(call) {
        let are_inside = layout.pTokens().all(|token| token.offset() <= layout.indirectStride());
        require(layout.tokenCount() > 0 && are_inside, "its tokens do not lie within its stride")
    } else {
        Ok(())
    }
}
