//! Writes small scripts of the replayer's own, which then run and are timed exactly as a capture is.

use ash::vk::{self, ImageLayout as Layout, ShaderStageFlags as ShaderStage};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_replay::probes::Target;
use retake_vulkan_schema::{Script, make};

pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
const SIDE: u32 = 512;

/// A square image with one level.
pub fn image(side: u32, usage: vk::ImageUsageFlags) -> Call {
    make!(vkCreateImage(pCreateInfo: make!(VkImageCreateInfo {
        imageType: vk::ImageType::TYPE_2D,
        format: FORMAT,
        extent: make!(VkExtent3D { width: side, height: side, depth: 1 }),
        mipLevels: 1,
        arrayLayers: 1,
        samples: 1,
        usage: usage,
    })))
}

pub fn view(image: u64) -> Call {
    let range =
        make!(VkImageSubresourceRange { aspectMask: vk::ImageAspectFlags::COLOR, levelCount: 1, layerCount: 1 });
    let info = make!(VkImageViewCreateInfo {
        image: image,
        viewType: vk::ImageViewType::TYPE_2D,
        format: FORMAT,
        subresourceRange: range
    });
    make!(vkCreateImageView(pCreateInfo: info))
}

pub struct ScriptBuilder {
    pub setup: Vec<Call>,
    frame: Vec<Call>,
    pass: u64,
    framebuffer: u64,
}

impl ScriptBuilder {
    /// Starts with a target of [`SIDE`] pixels each way.
    pub fn new() -> Self {
        let mut builder = Self { setup: Vec::new(), frame: Vec::new(), pass: 0, framebuffer: 0 };
        let image = builder.add(image(SIDE, vk::ImageUsageFlags::COLOR_ATTACHMENT));
        let (view, layout) = (builder.add(view(image)), Layout::COLOR_ATTACHMENT_OPTIMAL);
        builder.setup.push(make!(retakeImageLayouts(image: image, pLayouts: [layout])));
        let attachment =
            make!(VkAttachmentDescription { format: FORMAT, samples: 1, initialLayout: layout, finalLayout: layout });
        let subpass =
            make!(VkSubpassDescription { pColorAttachments: [make!(VkAttachmentReference { layout: layout })] });
        builder.pass = builder.add(make!(vkCreateRenderPass(pCreateInfo: make!(VkRenderPassCreateInfo { pAttachments: [attachment], pSubpasses: [subpass] }))));
        let info = make!(VkFramebufferCreateInfo {
            renderPass: builder.pass,
            pAttachments: [view],
            width: SIDE,
            height: SIDE,
            layers: 1
        });
        builder.framebuffer = builder.add(make!(vkCreateFramebuffer(pCreateInfo: info)));
        builder
    }

    /// Adds a call that makes an object, and returns the object's id.
    pub fn add(&mut self, mut call: Call) -> u64 {
        let id = self.setup.len() as u64 + 1;
        call.args.last_mut().into_iter().for_each(|output| *output = Value::Handle(id));
        self.setup.push(call);
        id
    }

    /// A `VkPipelineShaderStageCreateInfo`.
    pub fn stage(&mut self, stage: ShaderStage, code: &[u8]) -> Value {
        let module =
            self.add(make!(vkCreateShaderModule(pCreateInfo: make!(VkShaderModuleCreateInfo { pCode: code }))));
        make!(VkPipelineShaderStageCreateInfo { stage: stage, module: module, pName: "main" })
    }

    /// A pipeline for triangles with no vertex buffers, which may blend over the target.
    pub fn pipeline(&mut self, layout: u64, vertex: &[u8], fragment: &[u8], blends: bool) -> u64 {
        let stages = [self.stage(ShaderStage::VERTEX, vertex), self.stage(ShaderStage::FRAGMENT, fragment)];
        let target = &Target::plain(blends);
        self.add(pipeline(stages.into(), &PipelineState { layout, pass: self.pass, side: SIDE, target }))
    }

    /// The commands inside a render pass on the target.
    pub fn in_pass(&self, commands: impl IntoIterator<Item = Call>) -> Vec<Call> {
        let begin = make!(VkRenderPassBeginInfo {
            renderPass: self.pass,
            framebuffer: self.framebuffer,
            renderArea: square(SIDE)
        });
        [make!(vkCmdBeginRenderPass(pRenderPassBegin: begin))]
            .into_iter()
            .chain(commands)
            .chain([make!(vkCmdEndRenderPass())])
            .collect()
    }

    /// Adds a batch to the frame.
    pub fn submit(&mut self, commands: Vec<Call>) {
        self.frame.push(make!(vkBeginCommandBuffer(pBeginInfo: make!(VkCommandBufferBeginInfo {}))));
        self.frame.extend(commands);
        self.frame.push(make!(vkQueueSubmit(pSubmits: [make!(VkSubmitInfo { pCommandBuffers: [0] })])));
    }

    pub fn finish(self) -> Result<Script, Error> {
        let (setup_calls, calls) = (self.setup.len(), [self.setup, self.frame].concat());
        let frame_ends = vec![calls.len()];
        Ok(Script::new(calls, setup_calls, frame_ends)?)
    }
}

pub fn square(side: u32) -> Value {
    make!(VkRect2D { extent: make!(VkExtent2D { width: side, height: side }) })
}

pub struct PipelineState<'a> {
    pub layout: u64,
    pub pass: u64,
    pub side: u32,
    pub target: &'a Target,
}

/// For triangles with no vertex buffers. Every fragment passes its depth test.
pub fn pipeline(stages: Vec<Value>, &PipelineState { layout, pass, side, target }: &PipelineState) -> Call {
    let viewport = make!(VkViewport { width: side as f32, height: side as f32, maxDepth: 1.0 });
    let blend = make!(VkPipelineColorBlendAttachmentState {
        blendEnable: target.blends,
        srcColorBlendFactor: vk::BlendFactor::SRC_ALPHA,
        dstColorBlendFactor: vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
        srcAlphaBlendFactor: vk::BlendFactor::ONE,
        colorWriteMask: vk::ColorComponentFlags::RGBA,
    });
    let tests = target.depth.is_some();
    make!(vkCreateGraphicsPipelines(pCreateInfos: [make!(VkGraphicsPipelineCreateInfo {
        pStages: stages,
        pVertexInputState: make!(VkPipelineVertexInputStateCreateInfo {}),
        pInputAssemblyState: make!(VkPipelineInputAssemblyStateCreateInfo { topology: vk::PrimitiveTopology::TRIANGLE_LIST }),
        pViewportState: make!(VkPipelineViewportStateCreateInfo { pViewports: [viewport], pScissors: [square(side)] }),
        pRasterizationState: make!(VkPipelineRasterizationStateCreateInfo { lineWidth: 1.0 }),
        pMultisampleState: make!(VkPipelineMultisampleStateCreateInfo { rasterizationSamples: target.samples }),
        pDepthStencilState: make!(VkPipelineDepthStencilStateCreateInfo {
            depthTestEnable: tests,
            depthWriteEnable: tests,
            depthCompareOp: vk::CompareOp::ALWAYS
        }),
        pColorBlendState: make!(VkPipelineColorBlendStateCreateInfo { pAttachments: vec![blend; target.colours.len()] }),
        layout: layout,
        renderPass: pass,
    })]))
}
