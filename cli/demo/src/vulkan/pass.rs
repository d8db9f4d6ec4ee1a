//! One pass's objects, and its commands.
//!
//! Every `unsafe` block here passes Vulkan complete descriptions, which borrow what they point to, and live handles.

use super::{Gpu, objects::extent, spirv};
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
        let (image, view) = gpu.image(pass.size, format, usage | Usage::COLOR_ATTACHMENT)?;
        let mut views = vec![view];
        if pass.has_depth {
            views.push(gpu.image(pass.size, DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT)?.1);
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
        let begin = begin.render_area(extent(self.pass.size).into()).clear_values(&clears);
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
        let vertex = spirv::compile(&draw.shaders[0], naga::ShaderStage::Vertex)?;
        let fragment = spirv::compile(&draw.shaders[1], naga::ShaderStage::Fragment)?;
        let blending = draw.glows.then_some([vk::BlendFactor::ONE; 2]);
        Ok(gpu.pipeline(self.layout, self.render_pass, self.pass.size, [&vertex, &fragment], blending)?)
    }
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

    let writes = contents.iter().map(|(binding, kind, content)| {
        vk::WriteDescriptorSet::default().dst_binding(*binding).descriptor_type(*kind).image_info(from_ref(content))
    });
    gpu.inputs(STAGES, &writes.collect::<Vec<_>>())
}
