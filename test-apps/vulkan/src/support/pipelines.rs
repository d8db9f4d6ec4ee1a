//! Pipelines. Their shader modules are destroyed as soon as they are made, as most engines do.

use super::*;

/// A graphics pipeline, with a dynamic viewport and scissor. `shape.vert` reads positions from binding 0.
#[derive(Clone, Copy)]
pub struct PipelineState<'a> {
    /// File names in `shaders/`.
    pub shaders: [&'a str; 2],
    pub layout: vk::PipelineLayout,
    pub pass: vk::RenderPass,
    pub subpass: u32,
    pub samples: vk::SampleCountFlags,
    pub depth_stencil: vk::PipelineDepthStencilStateCreateInfo<'a>,
    pub blends: bool,
    pub dynamic: &'a [vk::DynamicState],
    pub specialization: vk::SpecializationInfo<'a>,
}

pub const SPIN: [&str; 2] = ["spin.vert", "tint.frag"];
pub const SHAPE: [&str; 2] = ["shape.vert", "gradient.frag"];
pub const VIEW: [&str; 2] = ["fill.vert", "texture.frag"];

pub fn depth_test() -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let state = vk::PipelineDepthStencilStateCreateInfo::default().depth_compare_op(vk::CompareOp::LESS);
    state.depth_test_enable(true).depth_write_enable(true)
}

/// Passes only the third draw to touch a pixel.
pub fn stencil_test() -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let count = vk::StencilOp::INCREMENT_AND_CLAMP;
    let face = vk::StencilOpState::default().fail_op(count).pass_op(count).compare_op(vk::CompareOp::EQUAL);
    let face = face.reference(2).compare_mask(0xff).write_mask(0xff);
    vk::PipelineDepthStencilStateCreateInfo::default().stencil_test_enable(true).front(face).back(face)
}

impl Gpu {
    /// For the window's pass and the usual layout.
    pub fn pipeline_state<'a>(&self, shaders: [&'a str; 2]) -> PipelineState<'a> {
        PipelineState {
            shaders,
            layout: self.layout,
            pass: self.window_pass,
            subpass: 0,
            samples: vk::SampleCountFlags::TYPE_1,
            depth_stencil: Default::default(),
            blends: false,
            dynamic: &[],
            specialization: Default::default(),
        }
    }

    pub unsafe fn pipeline(&self, shaders: [&str; 2]) -> vk::Pipeline {
        self.build(self.pipeline_state(shaders))
    }

    pub unsafe fn build(&self, state: PipelineState) -> vk::Pipeline {
        self.build_with(state, |info| self.create(info))
    }

    pub unsafe fn create(&self, info: vk::GraphicsPipelineCreateInfo) -> vk::Pipeline {
        self.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0]
    }

    /// Leaves it to `create` to make something of the description.
    pub unsafe fn build_with<T>(
        &self,
        state: PipelineState,
        create: impl FnOnce(vk::GraphicsPipelineCreateInfo) -> T,
    ) -> T {
        let stages = [
            self.stage(state.shaders[0], vk::ShaderStageFlags::VERTEX),
            self.stage(state.shaders[1], vk::ShaderStageFlags::FRAGMENT).specialization_info(&state.specialization),
        ];
        let bindings = [vk::VertexInputBindingDescription::default().stride(8)];
        let attributes = [vk::VertexInputAttributeDescription::default().format(vk::Format::R32G32_SFLOAT)];
        let mut input = vk::PipelineVertexInputStateCreateInfo::default();
        if state.shaders[0] == SHAPE[0] {
            input = input.vertex_binding_descriptions(&bindings).vertex_attribute_descriptions(&attributes);
        }
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(state.samples);
        let attachments = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(state.blends)
            .src_color_blend_factor(vk::BlendFactor::SRC_ALPHA)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let dynamic = [&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR], state.dynamic].concat();
        let made = create(
            vk::GraphicsPipelineCreateInfo::default()
                .stages(&stages)
                .vertex_input_state(&input)
                .input_assembly_state(&assembly)
                .viewport_state(&viewport)
                .rasterization_state(&rasterization)
                .multisample_state(&multisample)
                .depth_stencil_state(&state.depth_stencil)
                .color_blend_state(&blend)
                .dynamic_state(&vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic))
                .layout(state.layout)
                .render_pass(state.pass)
                .subpass(state.subpass),
        );
        stages.iter().for_each(|stage| self.destroy_shader_module(stage.module, None));
        made
    }

    pub unsafe fn compute_pipeline(&self, shader: &str) -> vk::Pipeline {
        let stage = self.stage(shader, vk::ShaderStageFlags::COMPUTE);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
        let pipeline = self.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0];
        self.destroy_shader_module(stage.module, None);
        pipeline
    }

    pub unsafe fn stage<'a>(&self, name: &str, stage: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'a> {
        let bytes: &[u8] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
        let words = ash::util::read_spv(&mut std::io::Cursor::new(bytes)).unwrap();
        let module = self.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None).unwrap();
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
    }
}
