//! Multisampled images cannot be copied to or from a buffer, so shaders read and write their samples.

use crate::{Gpu, Image, Job, Region};
use ash::prelude::VkResult;
use ash::vk::{self, DescriptorType, ImageAspectFlags as Aspect, ShaderStageFlags as Stage};
use retake_vulkan_schema::images::{Part, whole_range};

const STAGES: Stage = Stage::from_raw(Stage::COMPUTE.as_raw() | Stage::FRAGMENT.as_raw());
const BINDINGS: [DescriptorType; 2] = [DescriptorType::STORAGE_BUFFER, DescriptorType::SAMPLED_IMAGE];
const GROUP_SIDE: u32 = 8;

macro_rules! shader {
    ($name:literal) => {
        &include_bytes!(concat!("../shaders/", $name, ".spv"))[..]
    };
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    writes: bool,
    format: vk::Format,
    aspect: Aspect,
    samples: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Program {
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pass: vk::RenderPass,
    pipeline: vk::Pipeline,
}

impl Job {
    pub(crate) fn read_samples(&mut self, gpu: &Gpu, image: &Image, part: Part, region: Region) -> VkResult<()> {
        let view = self.view(image, part, part.aspect)?;
        let program = self.bind(gpu, image, part, region, Some(view))?;
        let [across, down, _] = image.shape.extent.map(|side| side.div_ceil(GROUP_SIDE));
        self.push(&program, image, part, [0, 0]);
        // SAFETY: the pipeline and its descriptors are bound.
        unsafe { self.device.cmd_dispatch(self.commands, across, down, 1) };
        Ok(())
    }

    /// The image must be in the general layout, with its stencil cleared.
    pub(crate) fn write_samples(&mut self, gpu: &Gpu, image: &Image, part: Part, region: Region) -> VkResult<()> {
        let views = [self.view(image, part, image.shape.format.whole())?];
        let program = self.bind(gpu, image, part, region, None)?;
        let [width, height, _] = image.shape.extent;
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        let info = vk::FramebufferCreateInfo::default().render_pass(program.pass).attachments(&views);
        // SAFETY: the framebuffer is made for this pass, and lives until the job is dropped.
        unsafe {
            let framebuffer = self.device.create_framebuffer(&info.width(width).height(height).layers(1), None)?;
            self.afterwards(move |device| device.destroy_framebuffer(framebuffer, None));
            let begin = vk::RenderPassBeginInfo::default().render_pass(program.pass).framebuffer(framebuffer);
            self.device.cmd_begin_render_pass(self.commands, &begin.render_area(area), vk::SubpassContents::INLINE);
            self.device.cmd_set_viewport(self.commands, 0, &[viewport]);
            self.device.cmd_set_scissor(self.commands, 0, &[area]);
            let bits = if part.aspect == Aspect::STENCIL { 8 } else { 1 };
            for (sample, bit) in
                (0..image.shape.samples).flat_map(|sample| (0..bits).map(move |bit| (sample, 1 << bit)))
            {
                self.push(&program, image, part, [sample, bit]);
                self.device.cmd_set_stencil_write_mask(self.commands, vk::StencilFaceFlags::FRONT_AND_BACK, bit);
                self.device.cmd_draw(self.commands, 3, 1, 0, 0);
            }
            self.device.cmd_end_render_pass(self.commands);
        }
        self.barrier();
        Ok(())
    }

    fn view(&mut self, image: &Image, part: Part, aspects: Aspect) -> VkResult<vk::ImageView> {
        let info = vk::ImageViewCreateInfo::default()
            .image(image.handle)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(image.shape.format.vk())
            .subresource_range(whole_range(aspects).base_array_layer(part.layer).layer_count(1));
        // SAFETY: the part is inside the image, and the view lives until the job is dropped.
        unsafe {
            let view = self.device.create_image_view(&info, None)?;
            self.afterwards(move |device| device.destroy_image_view(view, None));
            Ok(view)
        }
    }

    /// Binds the pipeline that reads `source` into the region, or with none, writes from the region.
    fn bind(
        &mut self,
        gpu: &Gpu,
        image: &Image,
        part: Part,
        region: Region,
        source: Option<vk::ImageView>,
    ) -> VkResult<Program> {
        let program = Program::get(gpu, image, part.aspect, source.is_none())?;
        let point = if source.is_none() { vk::PipelineBindPoint::GRAPHICS } else { vk::PipelineBindPoint::COMPUTE };
        let sizes = BINDINGS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
        let buffers = [vk::DescriptorBufferInfo { buffer: region.buffer, offset: region.offset, range: region.size }];
        let read_only = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
        let images = [read_only.image_view(source.unwrap_or_default())];
        // SAFETY: the set matches the program's layout, and lives until the job is dropped.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = self.device.create_descriptor_pool(&info, None)?;
            self.afterwards(move |device| device.destroy_descriptor_pool(pool, None));
            let layouts = [program.set_layout];
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let sets = self.device.allocate_descriptor_sets(&info)?;
            let write = |binding: u32| {
                vk::WriteDescriptorSet::default()
                    .dst_set(sets[0])
                    .dst_binding(binding)
                    .descriptor_type(BINDINGS[binding as usize])
            };
            let writes = [write(0).buffer_info(&buffers), write(1).image_info(&images)];
            self.device.update_descriptor_sets(&writes[..1 + usize::from(source.is_some())], &[]);
            self.device.cmd_bind_pipeline(self.commands, point, program.pipeline);
            self.device.cmd_bind_descriptor_sets(self.commands, point, program.layout, 0, &sets, &[]);
        }
        Ok(program)
    }

    fn push(&self, program: &Program, image: &Image, part: Part, [sample, bit]: [u32; 2]) {
        let shape = &image.shape;
        let words = [shape.extent[0], shape.extent[1], shape.samples, shape.block_bytes(part.aspect) / 4, sample, bit];
        let bytes = words.map(u32::to_le_bytes);
        // SAFETY: the layout has a range of this size.
        unsafe { self.device.cmd_push_constants(self.commands, program.layout, STAGES, 0, bytes.as_flattened()) };
    }
}

impl Program {
    fn get(gpu: &Gpu, image: &Image, aspect: Aspect, writes: bool) -> VkResult<Self> {
        let key = PipelineKey { writes, format: image.shape.format.vk(), aspect, samples: image.shape.samples };
        if let Some(program) = gpu.programs.borrow().get(&key) {
            return Ok(*program);
        }
        let [read, write] = match (aspect, image.shape.format.components[0].numeric) {
            (Aspect::DEPTH, _) => [shader!("read_float"), shader!("write_depth")],
            (Aspect::STENCIL, _) => [shader!("read_uint"), shader!("write_stencil")],
            (_, "UINT") => [shader!("read_uint"), shader!("write_uint")],
            (_, "SINT") => [shader!("read_sint"), shader!("write_sint")],
            _ => [shader!("read_float"), shader!("write_float")],
        };
        let shaders = if writes {
            &[(Stage::VERTEX, shader!("cover")), (Stage::FRAGMENT, write)][..]
        } else {
            &[(Stage::COMPUTE, read)]
        };
        let (mut program, mut stages) = (Self::default(), Vec::new());
        let built = program.build(&gpu.device, key, shaders, &mut stages);
        // SAFETY: a pipeline does not need its modules.
        stages.iter().for_each(|stage| unsafe { gpu.device.destroy_shader_module(stage.module, None) });
        built.inspect_err(|_| program.destroy(&gpu.device))?;
        gpu.programs.borrow_mut().insert(key, program);
        Ok(program)
    }

    fn build(
        &mut self,
        device: &ash::Device,
        key: PipelineKey,
        shaders: &[(Stage, &[u8])],
        stages: &mut Vec<vk::PipelineShaderStageCreateInfo>,
    ) -> VkResult<()> {
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(STAGES);
        let bindings = [0, 1].map(|number| binding.binding(number).descriptor_type(BINDINGS[number as usize]));
        let constants = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: 24 }];
        // SAFETY: each info is complete, and the shaders are this crate's own.
        unsafe {
            for (stage, code) in shaders {
                let words = ash::util::read_spv(&mut std::io::Cursor::new(code)).expect("the shader is SPIR-V");
                let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
                stages.push(vk::PipelineShaderStageCreateInfo::default().stage(*stage).module(module).name(c"main"));
            }
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            self.set_layout = device.create_descriptor_set_layout(&info, None)?;
            let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&constants);
            self.layout = device.create_pipeline_layout(&info.set_layouts(&[self.set_layout]), None)?;
            if key.writes {
                return self.build_writer(device, key, stages);
            }
            let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(self.layout);
            self.pipeline =
                device.create_compute_pipelines(Default::default(), &[info], None).map_err(|error| error.1)?[0];
        }
        Ok(())
    }

    fn build_writer(
        &mut self,
        device: &ash::Device,
        key: PipelineKey,
        stages: &[vk::PipelineShaderStageCreateInfo],
    ) -> VkResult<()> {
        let (samples, general) = (vk::SampleCountFlags::from_raw(key.samples), vk::ImageLayout::GENERAL);
        // The default operations are to load and to store.
        let attachment = vk::AttachmentDescription::default().format(key.format).samples(samples);
        let attachments = [attachment.initial_layout(general).final_layout(general)];
        let target = [vk::AttachmentReference { attachment: 0, layout: general }];
        let blends = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let subpasses = [match key.aspect {
            Aspect::COLOR => vk::SubpassDescription::default().color_attachments(&target),
            _ => vk::SubpassDescription::default().depth_stencil_attachment(&target[0]),
        }];
        let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        // SAFETY: the info is complete.
        self.pass = unsafe { device.create_render_pass(&info, None)? };

        let set_bits = vk::StencilOpState::default()
            .pass_op(vk::StencilOp::REPLACE)
            .compare_op(vk::CompareOp::ALWAYS)
            .reference(0xff);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(key.aspect == Aspect::DEPTH)
            .depth_write_enable(key.aspect == Aspect::DEPTH)
            .depth_compare_op(vk::CompareOp::ALWAYS)
            .stencil_test_enable(key.aspect == Aspect::STENCIL)
            .front(set_bits)
            .back(set_bits);
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let blend = vk::PipelineColorBlendStateCreateInfo::default()
            .attachments(&blends[..subpasses[0].color_attachment_count as usize]);
        let states = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR, vk::DynamicState::STENCIL_WRITE_MASK];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            .render_pass(self.pass);
        // SAFETY: the info is complete.
        self.pipeline =
            unsafe { device.create_graphics_pipelines(Default::default(), &[info], None) }.map_err(|error| error.1)?[0];
        Ok(())
    }

    pub(crate) fn destroy(self, device: &ash::Device) {
        // SAFETY: no job uses them any more, and destroying a null handle does nothing.
        unsafe {
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_render_pass(self.pass, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
