//! The numbers in a pipeline's description that a driver uses as an index, or trusts to come with a pointer.

use super::limits::{Checked, MAX_BINDINGS, fits, require};
use ash::vk::{self, DynamicState, ShaderStageFlags as ShaderStage};
use retake_format::Value;
use retake_vulkan_schema::view::{
    VertexAttribute, VertexBinding, VkComputePipelineCreateInfo, VkGraphicsPipelineCreateInfo,
    VkPipelineMultisampleStateCreateInfo, VkPipelineRenderingCreateInfo, VkSpecializationInfo,
};
use retake_vulkan_schema::{Script, View, format};

pub fn structure(script: &Script, value: &Value) -> Checked {
    let vertex_input = |number: u32| require(number < MAX_BINDINGS, "a vertex binding or location lies too far");
    if let Some(info) = VkGraphicsPipelineCreateInfo::of(value) {
        graphics(script, info)
    } else if let Some(info) = VkComputePipelineCreateInfo::of(value) {
        require(info.stage().stage() == ShaderStage::COMPUTE, "its shader is not for compute")
    } else if let Some(state) = VkPipelineMultisampleStateCreateInfo::of(value) {
        let samples = state.rasterizationSamples().as_raw();
        require(samples.count_ones() <= 1 && samples <= 64, "its number of samples does not exist")
    } else if let Some(info) = VkSpecializationInfo::of(value) {
        let is_inside = info.pMapEntries().all(|entry| fits(entry.offset(), entry.size(), info.dataSize()));
        require(is_inside, "a specialization constant lies outside its data")
    } else if let Some(attribute) = VertexAttribute::of(value) {
        vertex_input(attribute.binding().max(attribute.location()))
    } else if let Some(binding) = VertexBinding::of(value) {
        vertex_input(binding.binding())
    } else {
        Ok(())
    }
}

fn graphics(script: &Script, info: VkGraphicsPipelineCreateInfo) -> Checked {
    let mut unused = (ShaderStage::ALL_GRAPHICS | ShaderStage::TASK_EXT | ShaderStage::MESH_EXT).as_raw();
    for stage in info.pStages().map(|stage| stage.stage().as_raw()) {
        require(stage.is_power_of_two() && unused & stage != 0, "a shader's stage does not exist, or is taken")?;
        unused &= !stage;
    }
    viewports(info)?;
    if info.renderPass().0 == 0 {
        return attachment_formats(info);
    }
    let pass = info.renderPass().info(script).ok_or("its render pass does not exist")?;
    require(info.subpass() < pass.subpassCount(), "its subpass does not exist")
}

fn viewports(info: VkGraphicsPipelineCreateInfo) -> Checked {
    let Some(state) = info.pViewportState() else { return Ok(()) };
    let is_given = |count: u32, given: usize, dynamic: [DynamicState; 2]| {
        let mut states = info.pDynamicState().into_iter().flat_map(|list| list.pDynamicStates());
        given == count as usize || states.any(|state| dynamic.contains(&state))
    };
    let viewports = [DynamicState::VIEWPORT, DynamicState::VIEWPORT_WITH_COUNT];
    let scissors = [DynamicState::SCISSOR, DynamicState::SCISSOR_WITH_COUNT];
    require(
        is_given(state.viewportCount(), state.pViewports().len(), viewports)
            && is_given(state.scissorCount(), state.pScissors().len(), scissors),
        "its viewports or scissors are neither given nor dynamic",
    )
}

/// The formats are ignored, and may be garbage, in a pipeline that has no fragment output.
fn attachment_formats(info: VkGraphicsPipelineCreateInfo) -> Checked {
    let Some(rendering) = info.chained::<VkPipelineRenderingCreateInfo>() else { return Ok(()) };
    let has_output = info.pMultisampleState().is_some() && !info.flags().contains(vk::PipelineCreateFlags::LIBRARY_KHR);
    let others = [rendering.depthAttachmentFormat(), rendering.stencilAttachmentFormat()];
    let exists = |found: vk::Format| found == vk::Format::UNDEFINED || format(found.as_raw() as u32).is_some();
    require(
        !has_output || rendering.pColorAttachmentFormats().chain(others).all(exists),
        "an attachment's format does not exist",
    )
}
