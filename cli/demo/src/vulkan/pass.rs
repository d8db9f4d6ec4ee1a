//! One pass's objects, and its commands.
//!
//! Every `unsafe` block here passes Vulkan complete descriptions, which borrow what they point to, and live handles.

use super::{Gpu, spirv};
use crate::Error;
use crate::frame::{Draw, PASSES, Pass};
use ash::{prelude::VkResult, vk};
use std::slice::from_ref;

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL_GRAPHICS;
const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;
/// The only depth format that every device can draw to.
const DEPTH: vk::Format = vk::Format::D16_UNORM;

pub struct Prepared {
    pass: &'static Pass,
    pub image: vk::Image,
    view: vk::ImageView,
    render_pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    pipelines: Vec<vk::Pipeline>,
}

impl Prepared {
    pub fn new(gpu: &Gpu, pass: &'static Pass, earlier: &[Self]) -> Result<Self, Error> {
        use vk::{Format, ImageLayout as Layout, ImageUsageFlags as Usage};
        let (format, usage, after) = if earlier.len() + 1 == PASSES.len() {
            (Format::B8G8R8A8_UNORM, Usage::TRANSFER_SRC, Layout::TRANSFER_SRC_OPTIMAL)
        } else {
            (Format::R16G16B16A16_SFLOAT, Usage::SAMPLED, Layout::SHADER_READ_ONLY_OPTIMAL)
        };
        let (image, view) = attachment(gpu, pass, format, usage | Usage::COLOR_ATTACHMENT)?;
        let mut views = vec![view];
        if pass.has_depth {
            views.push(attachment(gpu, pass, DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT)?.1);
        }
        let render_pass = render_pass(gpu, pass, format, after)?;
        let info = vk::FramebufferCreateInfo::default().render_pass(render_pass).attachments(&views).layers(1);
        let framebuffer =
            unsafe { gpu.device.create_framebuffer(&info.width(pass.size[0]).height(pass.size[1]), None) }?;
        let (layout, set) = inputs(gpu, pass.reads.iter().map(|&read| earlier[read].view))?;
        let mut prepared = Self { pass, image, view, render_pass, framebuffer, layout, set, pipelines: Vec::new() };
        prepared.pipelines = pass.draws.iter().map(|draw| prepared.pipeline(gpu, draw)).collect::<Result<_, _>>()?;
        Ok(prepared)
    }

    pub fn record(&self, gpu: &Gpu, time: f32) {
        let (device, commands) = (&gpu.device, gpu.commands);
        let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue::default().depth(1.0) };
        let clears = [vk::ClearValue::default(), far];
        let begin = vk::RenderPassBeginInfo::default().render_pass(self.render_pass).framebuffer(self.framebuffer);
        let begin = begin.render_area(extent(self.pass).into()).clear_values(&clears);
        let constants = [time.to_ne_bytes(), self.pass.variant.to_ne_bytes()];
        gpu.marked(self.pass.name, || unsafe {
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            device.cmd_bind_descriptor_sets(commands, GRAPHICS, self.layout, 0, &[self.set], &[]);
            device.cmd_push_constants(commands, self.layout, STAGES, 0, constants.as_flattened());
            for (draw, &pipeline) in self.pass.draws.iter().zip(&self.pipelines) {
                device.cmd_bind_pipeline(commands, GRAPHICS, pipeline);
                gpu.marked(draw.name, || device.cmd_draw(commands, draw.vertices, draw.instances, 0, 0));
            }
            device.cmd_end_render_pass(commands);
        });
    }

    fn pipeline(&self, gpu: &Gpu, draw: &Draw) -> Result<vk::Pipeline, Error> {
        let mut stages = Vec::new();
        let [vertex, fragment] = &draw.shaders;
        for (stage, code) in [
            (vk::ShaderStageFlags::VERTEX, spirv::compile(vertex, naga::ShaderStage::Vertex)?),
            (vk::ShaderStageFlags::FRAGMENT, spirv::compile(fragment, naga::ShaderStage::Fragment)?),
        ] {
            let module =
                unsafe { gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None) }?;
            stages.push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"));
        }
        let [width, height] = self.pass.size.map(|side| side as f32);
        let (viewports, scissors) =
            ([vk::Viewport::default().width(width).height(height).max_depth(1.0)], [extent(self.pass).into()]);
        let blends = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(draw.glows)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let states = (
            vk::PipelineVertexInputStateCreateInfo::default(),
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST),
            vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors),
            vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0),
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1),
            vk::PipelineDepthStencilStateCreateInfo::default()
                .depth_test_enable(true)
                .depth_write_enable(!draw.glows)
                .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL),
            vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends),
        );
        let info = vk::GraphicsPipelineCreateInfo::default()
            .layout(self.layout)
            .render_pass(self.render_pass)
            .stages(&stages)
            .vertex_input_state(&states.0)
            .input_assembly_state(&states.1)
            .viewport_state(&states.2)
            .rasterization_state(&states.3)
            .multisample_state(&states.4)
            .depth_stencil_state(&states.5)
            .color_blend_state(&states.6);
        let made = unsafe { gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result.into())
    }
}

fn extent(pass: &Pass) -> vk::Extent2D {
    vk::Extent2D { width: pass.size[0], height: pass.size[1] }
}

fn attachment(
    gpu: &Gpu,
    pass: &Pass,
    format: vk::Format,
    usage: vk::ImageUsageFlags,
) -> VkResult<(vk::Image, vk::ImageView)> {
    let device = &gpu.device;
    let info = vk::ImageCreateInfo { format, usage, mip_levels: 1, array_layers: 1, ..Default::default() };
    let info =
        info.image_type(vk::ImageType::TYPE_2D).extent(extent(pass).into()).samples(vk::SampleCountFlags::TYPE_1);
    let image = unsafe { device.create_image(&info, None) }?;
    let needs = unsafe { device.get_image_memory_requirements(image) };
    let local = |index: &u32| {
        gpu.memory.memory_types[*index as usize].property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
    };
    let kind = (0..32).filter(|index| needs.memory_type_bits >> index & 1 == 1).find(local);
    let allocation = vk::MemoryAllocateInfo::default()
        .allocation_size(needs.size)
        .memory_type_index(kind.ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?);
    unsafe { device.bind_image_memory(image, device.allocate_memory(&allocation, None)?, 0) }?;

    let aspect = if format == DEPTH { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    let subresource_range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
    let view = vk::ImageViewCreateInfo { image, format, subresource_range, ..Default::default() };
    Ok((image, unsafe { device.create_image_view(&view.view_type(vk::ImageViewType::TYPE_2D), None) }?))
}

fn render_pass(gpu: &Gpu, pass: &Pass, format: vk::Format, after: vk::ImageLayout) -> VkResult<vk::RenderPass> {
    let colour = vk::AttachmentReference { attachment: 0, layout: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL };
    let depth = vk::AttachmentReference { attachment: 1, layout: vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL };
    let cleared =
        vk::AttachmentDescription::default().samples(vk::SampleCountFlags::TYPE_1).load_op(vk::AttachmentLoadOp::CLEAR);
    let cleared =
        cleared.stencil_load_op(vk::AttachmentLoadOp::DONT_CARE).stencil_store_op(vk::AttachmentStoreOp::DONT_CARE);
    let mut attachments = vec![cleared.format(format).final_layout(after)];
    let mut subpass = vk::SubpassDescription::default().color_attachments(from_ref(&colour));
    if pass.has_depth {
        attachments.push(cleared.format(DEPTH).store_op(vk::AttachmentStoreOp::DONT_CARE).final_layout(depth.layout));
        subpass = subpass.depth_stencil_attachment(&depth);
    }
    let before_reads = vk::SubpassDependency::default()
        .src_stage_mask(vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT)
        .src_access_mask(vk::AccessFlags::COLOR_ATTACHMENT_WRITE)
        .dst_subpass(vk::SUBPASS_EXTERNAL)
        .dst_stage_mask(vk::PipelineStageFlags::FRAGMENT_SHADER)
        .dst_access_mask(vk::AccessFlags::SHADER_READ);
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(from_ref(&subpass));
    unsafe { gpu.device.create_render_pass(&info.dependencies(&[before_reads]), None) }
}

/// A pipeline layout, and its one set: `views` from binding 0, and a sampler at binding 2.
fn inputs(gpu: &Gpu, views: impl Iterator<Item = vk::ImageView>) -> VkResult<(vk::PipelineLayout, vk::DescriptorSet)> {
    let (device, edge) = (&gpu.device, vk::SamplerAddressMode::CLAMP_TO_EDGE);
    let smooth = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
    let sampler = unsafe { device.create_sampler(&smooth.address_mode_u(edge).address_mode_v(edge), None) }?;
    let readable = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
    let images =
        (0..).zip(views).map(|(binding, view)| (binding, vk::DescriptorType::SAMPLED_IMAGE, readable.image_view(view)));
    let contents: Vec<_> = images.chain([(2, vk::DescriptorType::SAMPLER, readable.sampler(sampler))]).collect();

    let one = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(vk::ShaderStageFlags::FRAGMENT);
    let bindings: Vec<_> =
        contents.iter().map(|&(binding, kind, _)| one.binding(binding).descriptor_type(kind)).collect();
    let sizes: Vec<_> = contents.iter().map(|&(_, ty, _)| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
    let constants = [vk::PushConstantRange::default().stage_flags(STAGES).size(8)];
    unsafe {
        let layouts = [device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)?];
        let pool = device
            .create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
        let set = device.allocate_descriptor_sets(
            &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
        )?[0];
        for (binding, kind, content) in &contents {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(*binding).descriptor_type(*kind);
            device.update_descriptor_sets(&[write.image_info(from_ref(content))], &[]);
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&constants);
        Ok((device.create_pipeline_layout(&info, None)?, set))
    }
}
