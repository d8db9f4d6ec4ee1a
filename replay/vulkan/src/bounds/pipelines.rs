//! The numbers in a pipeline's description that a driver uses as an index, or trusts to come with a pointer.

use super::{Checked, MAX_BINDINGS, fits, require};
use ash::vk::{self, DynamicState, ShaderStageFlags as ShaderStage};
use retake_format::Value;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::{Class, Fields, Script, format, st};

pub fn structure(script: &Script, id: u32, value: &Value) -> Checked {
    match id {
        st::VkGraphicsPipelineCreateInfo => graphics(script, value),
        st::VkComputePipelineCreateInfo => {
            require(value.get("stage").is("stage", ShaderStage::COMPUTE), "its shader is not for compute")
        }
        st::VkPipelineMultisampleStateCreateInfo => {
            let samples = value.u32("rasterizationSamples");
            require(samples.count_ones() <= 1 && samples <= 64, "its number of samples does not exist")
        }
        st::VkSpecializationInfo => {
            let is_inside = |entry: &Value| fits(entry.u64("offset"), entry.u64("size"), value.u64("dataSize"));
            require(value.items("pMapEntries").iter().all(is_inside), "a specialization constant lies outside its data")
        }
        st::VkVertexInputAttributeDescription
        | st::VkVertexInputAttributeDescription2EXT
        | st::VkVertexInputBindingDescription
        | st::VkVertexInputBindingDescription2EXT => require(
            value.u64("binding").max(value.u64("location")) < MAX_BINDINGS,
            "a vertex binding or location lies too far",
        ),
        _ => Ok(()),
    }
}

fn graphics(script: &Script, info: &Value) -> Checked {
    let mut unused = (ShaderStage::ALL_GRAPHICS | ShaderStage::TASK_EXT | ShaderStage::MESH_EXT).as_raw();
    for stage in info.items("pStages").iter().map(|stage| stage.u32("stage")) {
        require(stage.is_power_of_two() && unused & stage != 0, "a shader's stage does not exist, or is taken")?;
        unused &= !stage;
    }
    viewports(info)?;
    match info.u64("renderPass") {
        0 => attachment_formats(info),
        pass => require(
            info.u64("subpass") < script.info(Class::RenderPass, pass).u64("subpassCount"),
            "its subpass does not exist",
        ),
    }
}

fn viewports(info: &Value) -> Checked {
    let state = info.get("pViewportState");
    let is_given = |count: &str, array: &str, dynamic: [DynamicState; 2]| {
        let mut states = info.get("pDynamicState").numbers("pDynamicStates");
        let is_dynamic = states.any(|state| dynamic.contains(&DynamicState::from_raw(state as i32)));
        is_dynamic || state.u64(count) == 0 || state.has(array)
    };
    require(
        is_given("viewportCount", "pViewports", [DynamicState::VIEWPORT, DynamicState::VIEWPORT_WITH_COUNT])
            && is_given("scissorCount", "pScissors", [DynamicState::SCISSOR, DynamicState::SCISSOR_WITH_COUNT]),
        "its viewports or scissors are neither given nor dynamic",
    )
}

/// The formats are ignored, and may be garbage, in a pipeline that has no fragment output.
fn attachment_formats(info: &Value) -> Checked {
    let rendering = info.chained(st::VkPipelineRenderingCreateInfo);
    let has_output = info.has("pMultisampleState") && !info.has_bits("flags", vk::PipelineCreateFlags::LIBRARY_KHR);
    let mut formats = rendering
        .numbers("pColorAttachmentFormats")
        .chain(["depthAttachmentFormat", "stencilAttachmentFormat"].map(|name| rendering.u64(name)));
    require(
        !has_output || formats.all(|number| number == 0 || format(number as u32).is_some()),
        "an attachment's format does not exist",
    )
}
