//! The kinds of object that both scenes make.
//!
//! Every `unsafe` block here passes Vulkan complete descriptions, which borrow what they point to, and live handles.

use super::Gpu;
use ash::{prelude::VkResult, vk};

pub fn extent([width, height]: [u32; 2]) -> vk::Extent2D {
    vk::Extent2D { width, height }
}

impl Gpu {
    pub fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> VkResult<vk::DeviceMemory> {
        let suits = |index: &u32| self.memory.memory_types[*index as usize].property_flags.contains(flags);
        let kind = (0..32).filter(|index| needs.memory_type_bits >> index & 1 == 1).find(suits);
        let allocation = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(kind.ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?);
        unsafe { self.device.allocate_memory(&allocation, None) }
    }

    pub fn image(
        &self,
        size: [u32; 2],
        format: vk::Format,
        usage: vk::ImageUsageFlags,
    ) -> VkResult<(vk::Image, vk::ImageView)> {
        let device = &self.device;
        let info = vk::ImageCreateInfo { format, usage, mip_levels: 1, array_layers: 1, ..Default::default() };
        let info =
            info.image_type(vk::ImageType::TYPE_2D).extent(extent(size).into()).samples(vk::SampleCountFlags::TYPE_1);
        let image = unsafe { device.create_image(&info, None) }?;
        let needs = unsafe { device.get_image_memory_requirements(image) };
        unsafe { device.bind_image_memory(image, self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?, 0) }?;

        let is_depth = usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let subresource_range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let view = vk::ImageViewCreateInfo { image, format, subresource_range, ..Default::default() };
        Ok((image, unsafe { device.create_image_view(&view.view_type(vk::ImageViewType::TYPE_2D), None) }?))
    }

    pub fn stage(
        &self,
        stage: vk::ShaderStageFlags,
        code: &[u32],
    ) -> VkResult<vk::PipelineShaderStageCreateInfo<'static>> {
        let module =
            unsafe { self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None) }?;
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    /// A pipeline layout with eight bytes of push constants, and its one set, which holds `writes`.
    pub fn inputs(
        &self,
        stages: vk::ShaderStageFlags,
        writes: &[vk::WriteDescriptorSet],
    ) -> VkResult<(vk::PipelineLayout, vk::DescriptorSet)> {
        let (device, one) =
            (&self.device, vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stages));
        let bindings: Vec<_> =
            writes.iter().map(|write| one.binding(write.dst_binding).descriptor_type(write.descriptor_type)).collect();
        let sizes: Vec<_> = writes
            .iter()
            .map(|write| vk::DescriptorPoolSize { ty: write.descriptor_type, descriptor_count: 1 })
            .collect();
        let constants = [vk::PushConstantRange::default().stage_flags(stages).size(8)];
        unsafe {
            let layouts = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?];
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let set = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
            )?[0];
            writes.iter().for_each(|write| device.update_descriptor_sets(&[write.dst_set(set)], &[]));
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&constants);
            Ok((device.create_pipeline_layout(&info, None)?, set))
        }
    }

    /// For triangles with no vertex buffers. With `blending`, the factors of source and destination, it writes no depth.
    pub fn pipeline(
        &self,
        layout: vk::PipelineLayout,
        render_pass: vk::RenderPass,
        size: [u32; 2],
        [vertex, fragment]: [&[u32]; 2],
        blending: Option<[vk::BlendFactor; 2]>,
    ) -> VkResult<vk::Pipeline> {
        let stages =
            [self.stage(vk::ShaderStageFlags::VERTEX, vertex)?, self.stage(vk::ShaderStageFlags::FRAGMENT, fragment)?];
        let [width, height] = size.map(|side| side as f32);
        let (viewports, scissors) =
            ([vk::Viewport::default().width(width).height(height).max_depth(1.0)], [extent(size).into()]);
        let (blend_enable, [source, destination]) = (blending.is_some(), blending.unwrap_or_default());
        let blends = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(blend_enable)
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let states = (
            vk::PipelineVertexInputStateCreateInfo::default(),
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST),
            vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors),
            vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0),
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1),
            vk::PipelineDepthStencilStateCreateInfo::default()
                .depth_test_enable(true)
                .depth_write_enable(!blend_enable)
                .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL),
            vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends),
        );
        let info = vk::GraphicsPipelineCreateInfo::default()
            .layout(layout)
            .render_pass(render_pass)
            .stages(&stages)
            .vertex_input_state(&states.0)
            .input_assembly_state(&states.1)
            .viewport_state(&states.2)
            .rasterization_state(&states.3)
            .multisample_state(&states.4)
            .depth_stencil_state(&states.5)
            .color_blend_state(&states.6);
        let made = unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result)
    }
}
