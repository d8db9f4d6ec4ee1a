//! The planted draws in Vulkan 1.1, with no swapchain.
//!
//! Every `unsafe` block here passes Vulkan complete descriptions, which borrow what they point to, and live handles.

use super::{Piece, Renderer, for_cost, for_each_cost};
use crate::Error;
use crate::vulkan::{Gpu, objects::extent};
use ash::prelude::VkResult;
use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage, MemoryPropertyFlags as Memory};
use retake_planted::{COMPUTE_SHADER, Cost, Draw, GROUPS, SIZE, Shader, TEXTURE_SIDE, texels};
use std::slice::from_ref;
use std::time::Instant;

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL;
const FORMAT: vk::Format = vk::Format::B8G8R8A8_UNORM;
const TRANSLUCENT: [vk::BlendFactor; 2] = [vk::BlendFactor::SRC_ALPHA, vk::BlendFactor::ONE_MINUS_SRC_ALPHA];

pub struct Vulkan {
    gpu: Gpu,
    picture: vk::Image,
    framebuffer: vk::Framebuffer,
    clearing: vk::RenderPass,
    continuing: vk::RenderPass,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    pipelines: Vec<(Cost, vk::Pipeline)>,
}

impl Vulkan {
    pub fn new(device: &str) -> Result<Self, Error> {
        let mut gpu = Gpu::open(Some(device))?;
        let (picture, view) = gpu.image(SIZE, FORMAT, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?;
        let clearing = render_pass(&gpu, vk::AttachmentLoadOp::CLEAR, Layout::UNDEFINED)?;
        let continuing = render_pass(&gpu, vk::AttachmentLoadOp::LOAD, Layout::COLOR_ATTACHMENT_OPTIMAL)?;
        let info = vk::FramebufferCreateInfo::default().render_pass(clearing).attachments(from_ref(&view)).layers(1);
        let framebuffer = unsafe { gpu.device.create_framebuffer(&info.width(SIZE[0]).height(SIZE[1]), None) }?;

        let texture = [noise_texture(&mut gpu)?];
        let (results, _) =
            buffer(&gpu, u64::from(GROUPS) * 64 * 4, vk::BufferUsageFlags::STORAGE_BUFFER, Memory::DEVICE_LOCAL)?;
        let results = [vk::DescriptorBufferInfo::default().buffer(results).range(vk::WHOLE_SIZE)];
        let write = vk::WriteDescriptorSet::default();
        let (layout, set) = gpu.inputs(
            STAGES,
            &[
                write.descriptor_type(vk::DescriptorType::COMBINED_IMAGE_SAMPLER).image_info(&texture),
                write.dst_binding(1).descriptor_type(vk::DescriptorType::STORAGE_BUFFER).buffer_info(&results),
            ],
        )?;
        let pipelines = for_each_cost(|cost| {
            if let Some([vertex, fragment]) = cost.shaders().map(|shaders| shaders.map(words)) {
                let blending = (cost == Cost::Blend).then_some(TRANSLUCENT);
                return Ok(gpu.pipeline(layout, clearing, SIZE, [&vertex, &fragment], blending)?);
            }
            let stage = gpu.stage(vk::ShaderStageFlags::COMPUTE, &words(COMPUTE_SHADER))?;
            let info = vk::ComputePipelineCreateInfo::default().layout(layout).stage(stage);
            let made = unsafe { gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
            Ok(made.map_err(|(_, result)| result)?[0])
        })?;
        let mut scene = Self { gpu, picture, framebuffer, clearing, continuing, layout, set, pipelines };
        // Gives the picture its layout.
        scene.send(Piece { begins_frame: true, ..Piece::default() })?;
        scene.wait()?;
        Ok(scene)
    }

    fn record(&self, draws: &[Draw], frame: u32) -> Result<(), Error> {
        let (device, commands) = (&self.gpu.device, self.gpu.commands);
        for copies in draws.chunk_by(PartialEq::eq) {
            let draw = copies[0];
            let point =
                if is_dispatch(&draw) { vk::PipelineBindPoint::COMPUTE } else { vk::PipelineBindPoint::GRAPHICS };
            let constants = draw.constants(frame).map(i32::to_ne_bytes);
            unsafe {
                device.cmd_bind_pipeline(commands, point, for_cost(&self.pipelines, draw.cost)?);
                device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[]);
                device.cmd_push_constants(commands, self.layout, STAGES, 0, constants.as_flattened());
            }
            for _ in copies {
                if is_dispatch(&draw) {
                    unsafe { device.cmd_dispatch(commands, GROUPS, 1, 1) };
                    barrier(&self.gpu, &[]);
                } else {
                    unsafe { device.cmd_draw(commands, draw.vertices(), 1, 0, 0) };
                }
            }
        }
        Ok(())
    }
}

impl Renderer for Vulkan {
    /// One pass with the draws, even if there are none, and then the dispatches.
    fn send(&mut self, piece: Piece) -> Result<Instant, Error> {
        self.gpu.begin()?;
        let (dispatches, draws): (Vec<Draw>, Vec<Draw>) = piece.draws.iter().copied().partition(is_dispatch);
        let clears = [vk::ClearValue::default()];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(if piece.begins_frame { self.clearing } else { self.continuing })
            .framebuffer(self.framebuffer)
            .render_area(extent(SIZE).into())
            .clear_values(&clears);
        unsafe { self.gpu.device.cmd_begin_render_pass(self.gpu.commands, &begin, vk::SubpassContents::INLINE) };
        self.record(&draws, piece.frame)?;
        unsafe { self.gpu.device.cmd_end_render_pass(self.gpu.commands) };
        barrier(&self.gpu, &[]);
        self.record(&dispatches, piece.frame)?;
        let start = Instant::now();
        self.gpu.submit(piece.ends_frame.then_some((piece.frame, self.picture)))?;
        Ok(start)
    }

    fn wait(&mut self) -> Result<(), Error> {
        Ok(self.gpu.wait()?)
    }

    /// The submit has marked the frame's end.
    fn present(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

fn is_dispatch(draw: &Draw) -> bool {
    draw.cost == Cost::Compute
}

fn words(shader: Shader) -> Vec<u32> {
    shader.spirv.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Makes everything after wait for everything before.
fn barrier(gpu: &Gpu, images: &[vk::ImageMemoryBarrier]) {
    let (all, access) =
        (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
    let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
    let images: Vec<_> = images.iter().map(|image| image.src_access_mask(access).dst_access_mask(access)).collect();
    unsafe { gpu.device.cmd_pipeline_barrier(gpu.commands, all, all, Default::default(), &memory, &[], &images) };
}

fn render_pass(gpu: &Gpu, load: vk::AttachmentLoadOp, initial: Layout) -> VkResult<vk::RenderPass> {
    let colour = vk::AttachmentReference { attachment: 0, layout: Layout::COLOR_ATTACHMENT_OPTIMAL };
    let attachment = vk::AttachmentDescription::default().format(FORMAT).samples(vk::SampleCountFlags::TYPE_1);
    let attachments = [attachment.load_op(load).initial_layout(initial).final_layout(colour.layout)];
    let subpasses = [vk::SubpassDescription::default().color_attachments(from_ref(&colour))];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    unsafe { gpu.device.create_render_pass(&info, None) }
}

fn buffer(
    gpu: &Gpu,
    size: u64,
    usage: vk::BufferUsageFlags,
    flags: Memory,
) -> VkResult<(vk::Buffer, vk::DeviceMemory)> {
    unsafe {
        let buffer = gpu.device.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)?;
        let memory = gpu.allocate(gpu.device.get_buffer_memory_requirements(buffer), flags)?;
        gpu.device.bind_buffer_memory(buffer, memory, 0)?;
        Ok((buffer, memory))
    }
}

fn noise_texture(gpu: &mut Gpu) -> VkResult<vk::DescriptorImageInfo> {
    let (texels, size) = (texels(), [TEXTURE_SIDE; 2]);
    let (image, view) = gpu.image(size, vk::Format::R8G8B8A8_UNORM, Usage::SAMPLED | Usage::TRANSFER_DST)?;
    let mappable = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
    let (staging, memory) = buffer(gpu, texels.len() as u64, vk::BufferUsageFlags::TRANSFER_SRC, mappable)?;
    // SAFETY: the mapping has room for the texels.
    unsafe {
        let mapped = gpu.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
        mapped.cast::<u8>().copy_from_nonoverlapping(texels.as_ptr(), texels.len());
        gpu.device.unmap_memory(memory);
    }
    let (colour, written, read) =
        (vk::ImageAspectFlags::COLOR, Layout::TRANSFER_DST_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
    let whole = vk::ImageSubresourceRange::default().aspect_mask(colour).level_count(1).layer_count(1);
    let change = vk::ImageMemoryBarrier::default().image(image).subresource_range(whole);
    let layers = vk::ImageSubresourceLayers::default().aspect_mask(colour).layer_count(1);
    let copy = vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent(size).into());
    gpu.begin()?;
    barrier(gpu, &[change.new_layout(written)]);
    unsafe { gpu.device.cmd_copy_buffer_to_image(gpu.commands, staging, image, written, &[copy]) };
    barrier(gpu, &[change.old_layout(written).new_layout(read)]);
    gpu.submit(None)?;
    gpu.wait()?;
    let smooth = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
    let sampler = unsafe { gpu.device.create_sampler(&smooth, None) }?;
    Ok(vk::DescriptorImageInfo { sampler, image_view: view, image_layout: read })
}
