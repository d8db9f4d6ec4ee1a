//! A pipeline whose blending is all dynamic need not list its attachments. Drivers from before that rule, such as
//! Mesa 22's, then write no colour, so the replay lists them. Newer drivers ignore the list.

use retake_format::Call;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{VkGraphicsPipelineCreateInfo, VkPipelineRenderingCreateInfo};
use retake_vulkan_schema::{Fields, View, field, make, set};

pub fn list(objects: &dyn Creations, call: &mut Call) {
    let Some(count) = VkGraphicsPipelineCreateInfo::of(&*call).and_then(|info| unlisted(objects, info)) else { return };
    call.visit_mut(&mut |field, state| {
        if field.name == field::pColorBlendState {
            let blank = make!(VkPipelineColorBlendAttachmentState { blendEnable: false });
            set!(state, VkPipelineColorBlendStateCreateInfo { pAttachments: vec![blank; count] });
        }
    });
}

fn unlisted(objects: &dyn Creations, info: VkGraphicsPipelineCreateInfo) -> Option<usize> {
    info.pColorBlendState().filter(|state| state.pAttachments().next().is_none())?;
    Some(match info.renderPass().info(objects) {
        Some(pass) => pass.pSubpasses().get(info.subpass() as usize)?.pColorAttachments().count(),
        None => info.chained::<VkPipelineRenderingCreateInfo>()?.pColorAttachmentFormats().count(),
    })
}
