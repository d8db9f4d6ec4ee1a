//! Reads pipelines and shader objects one at a time, leaving alone the pointers that the specification ignores.

use super::Objects;
use crate::{linked, lock, slice};
use ash::vk::{
    self, DynamicState as Dynamic, GraphicsPipelineLibraryFlagsEXT as Part, Handle, ShaderStageFlags as ShaderStage,
};
use retake_vulkan_schema::handle::VkRenderPass;
use retake_vulkan_schema::{COMMANDS, Reader, cmd, field};
use std::sync::Mutex;

pub unsafe fn created(objects: &Mutex<Objects>, command: u32, args: &[u64]) {
    let [.., count, infos, made] = COMMANDS[command as usize].fields else { return };
    let [count_slot, infos_slot, made_slot] = [count, infos, made].map(|field| field.offset / 8);
    for index in 0..args[count_slot] {
        let mut one = args.to_vec();
        one[count_slot] = 1;
        one[infos_slot] += index * infos.kind.size() as u64;
        one[made_slot] += index * 8;
        // SAFETY: the arguments now describe one element of each array.
        unsafe {
            let mut reader = match command {
                cmd::vkCreateGraphicsPipelines => graphics_reader(&lock(objects), &*(one[infos_slot] as *const _)),
                _ => Reader::default(),
            };
            let call = reader.call(command, &one);
            lock(objects).add(call, reader.unknown);
        }
    }
}

/// Which subsets of state an info holds, by the rules under "Graphics Pipelines" in the specification.
unsafe fn parts(info: &vk::GraphicsPipelineCreateInfo) -> (Part, bool) {
    // SAFETY: the chain is the program's.
    unsafe {
        let wide = linked::<vk::PipelineCreateFlags2CreateInfoKHR>(info.p_next).map(|wide| wide.flags.as_raw() as u32);
        let is_library = wide.unwrap_or(info.flags.as_raw()) & vk::PipelineCreateFlags::LIBRARY_KHR.as_raw() != 0;
        let links = linked::<vk::PipelineLibraryCreateInfoKHR>(info.p_next)
            .is_some_and(|libraries| libraries.library_count > 0);
        match linked::<vk::GraphicsPipelineLibraryCreateInfoEXT>(info.p_next) {
            Some(library) => (library.flags, is_library),
            None if is_library || links => (Part::empty(), is_library),
            None => (Part::from_raw(0xf), false),
        }
    }
}

unsafe fn graphics_reader(objects: &Objects, info: &vk::GraphicsPipelineCreateInfo) -> Reader {
    // SAFETY: each pointer is followed only where the state that it belongs to is present.
    unsafe {
        let dynamic = info
            .p_dynamic_state
            .as_ref()
            .map_or(&[][..], |state| slice(state.p_dynamic_states, state.dynamic_state_count));
        let (parts, is_library) = parts(info);
        let before_raster = parts.contains(Part::PRE_RASTERIZATION_SHADERS);
        let has_shaders = before_raster || parts.contains(Part::FRAGMENT_SHADER);
        let stages = if has_shaders { slice(info.p_stages, info.stage_count) } else { &[] };
        let has_stage = |wanted: ShaderStage| stages.iter().any(|stage| wanted.contains(stage.stage));
        let discards = before_raster
            && !dynamic.contains(&Dynamic::RASTERIZER_DISCARD_ENABLE)
            && info.p_rasterization_state.as_ref().is_some_and(|state| state.rasterizer_discard_enable == vk::TRUE);
        let [shades, outputs] =
            [Part::FRAGMENT_SHADER, Part::FRAGMENT_OUTPUT_INTERFACE].map(|part| parts.contains(part) && !discards);
        let takes_vertices = parts.contains(Part::VERTEX_INPUT_INTERFACE) && !has_stage(ShaderStage::MESH_EXT);

        let is_dynamic_rendering = info.render_pass.is_null();
        let (has_colour, has_depth) = if is_dynamic_rendering {
            let formats = linked::<vk::PipelineRenderingCreateInfo>(info.p_next).copied().unwrap_or_default();
            let has_depth =
                [formats.depth_attachment_format, formats.stencil_attachment_format] != [vk::Format::UNDEFINED; 2];
            (formats.color_attachment_count > 0, has_depth || (is_library && !outputs))
        } else {
            let pass = VkRenderPass(info.render_pass.as_raw()).info(objects);
            pass.and_then(|pass| pass.pSubpasses().get(info.subpass as usize)).map_or((false, false), |subpass| {
                (
                    subpass.pColorAttachments().any(|target| target.used().is_some()),
                    subpass.pDepthStencilAttachment().is_some_and(|target| target.used().is_some()),
                )
            })
        };
        let blends =
            [Dynamic::COLOR_BLEND_ENABLE_EXT, Dynamic::COLOR_BLEND_EQUATION_EXT, Dynamic::COLOR_WRITE_MASK_EXT];
        let followed = [
            (field::pStages, has_shaders),
            (field::pVertexInputState, takes_vertices && !dynamic.contains(&Dynamic::VERTEX_INPUT_EXT)),
            (field::pInputAssemblyState, takes_vertices),
            (field::pTessellationState, has_stage(ShaderStage::TESSELLATION_CONTROL)),
            (field::pViewportState, before_raster && !discards),
            (field::pRasterizationState, before_raster),
            (field::pMultisampleState, shades || outputs),
            (field::pDepthStencilState, shades && has_depth),
            (field::pColorBlendState, outputs && has_colour),
            (field::pAttachments, !blends.iter().all(|state| dynamic.contains(state))),
            (field::pColorAttachmentFormats, is_dynamic_rendering && parts.contains(Part::FRAGMENT_OUTPUT_INTERFACE)),
            (field::pColorAttachmentSamples, is_dynamic_rendering && parts.contains(Part::FRAGMENT_OUTPUT_INTERFACE)),
        ];
        Reader {
            ignored: followed.iter().filter(|(_, is_followed)| !is_followed).map(|(name, _)| *name).collect(),
            dynamic: dynamic.iter().map(|state| state.as_raw() as u64).collect(),
            unknown: Vec::new(),
        }
    }
}
