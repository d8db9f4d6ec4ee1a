//! Render passes, framebuffers and off-screen targets.

use super::*;

/// A shorter way to describe an attachment.
#[derive(Clone, Copy)]
pub struct Attachment {
    pub format: vk::Format,
    pub samples: vk::SampleCountFlags,
    /// Whether the pass loads what is there, rather than clearing.
    pub keeps: bool,
    /// The layout outside the pass.
    pub layout: Layout,
}

impl Attachment {
    pub fn cleared(layout: Layout) -> Self {
        Self { format: FORMAT, samples: vk::SampleCountFlags::TYPE_1, keeps: false, layout }
    }

    pub fn kept(layout: Layout) -> Self {
        Self { keeps: true, ..Self::cleared(layout) }
    }

    pub fn is_colour(&self) -> bool {
        first_part(self.format).aspect_mask == vk::ImageAspectFlags::COLOR
    }

    pub fn description(&self) -> vk::AttachmentDescription {
        let load = if self.keeps { vk::AttachmentLoadOp::LOAD } else { vk::AttachmentLoadOp::CLEAR };
        let info = vk::AttachmentDescription::default().format(self.format).samples(self.samples);
        let initial = if self.keeps { self.layout } else { Layout::UNDEFINED };
        info.load_op(load).stencil_load_op(load).initial_layout(initial).final_layout(self.layout)
    }
}

pub fn reference(attachment: usize, layout: Layout) -> vk::AttachmentReference {
    vk::AttachmentReference { attachment: attachment as u32, layout }
}

/// Images the size of a cell, and a pass that draws on them.
#[derive(Clone)]
pub struct Target {
    pub images: Vec<Image>,
    pub pass: vk::RenderPass,
    pub framebuffer: vk::Framebuffer,
}

impl Target {
    pub unsafe fn pass(&self, commands: Commands, frame: u32, body: impl FnOnce()) {
        commands.pass(self.pass, self.framebuffer, CELL, frame, vk::SubpassContents::INLINE, body);
    }
}

impl Gpu {
    /// One subpass. The attachments are a colour, then perhaps a depth, then perhaps the colour's resolve.
    pub unsafe fn render_pass(&self, attachments: &[Attachment]) -> vk::RenderPass {
        let [colour, resolve] = [0, 2].map(|index| [reference(index, Layout::COLOR_ATTACHMENT_OPTIMAL)]);
        let depth = reference(1, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        let mut subpass = vk::SubpassDescription::default().color_attachments(&colour);
        if attachments.len() > 1 {
            subpass = subpass.depth_stencil_attachment(&depth);
        }
        if attachments.len() > 2 {
            subpass = subpass.resolve_attachments(&resolve);
        }
        self.render_pass_of(attachments, &[subpass])
    }

    /// Each subpass waits for all that came before it.
    pub unsafe fn render_pass_of(
        &self,
        attachments: &[Attachment],
        subpasses: &[vk::SubpassDescription],
    ) -> vk::RenderPass {
        let descriptions: Vec<_> = attachments.iter().map(Attachment::description).collect();
        let order: Vec<_> =
            [vk::SUBPASS_EXTERNAL].into_iter().chain(0..subpasses.len() as u32).chain([vk::SUBPASS_EXTERNAL]).collect();
        let dependencies: Vec<_> = order.windows(2).map(|pair| full_dependency(pair[0], pair[1])).collect();
        let info = vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(subpasses);
        self.create_render_pass(&info.dependencies(&dependencies), None).unwrap()
    }

    pub unsafe fn framebuffer(&self, pass: vk::RenderPass, images: &[Image]) -> vk::Framebuffer {
        let (views, [width, height]) = (images.iter().map(|image| image.view).collect::<Vec<_>>(), images[0].size);
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
        self.create_framebuffer(&info.width(width).height(height).layers(1), None).unwrap()
    }

    /// New images, cleared once. Those that rest in a read-only layout can be sampled; none can be copied.
    pub unsafe fn target(&'static self, attachments: &[Attachment]) -> Target {
        let image = |attachment: &Attachment| {
            let role = if attachment.is_colour() { Usage::COLOR_ATTACHMENT } else { Usage::DEPTH_STENCIL_ATTACHMENT };
            let sampled = if attachment.layout == Layout::SHADER_READ_ONLY_OPTIMAL { Usage::SAMPLED } else { role };
            self.image(&image_info(attachment.format, CELL, role | sampled).samples(attachment.samples))
        };
        let (images, pass) = (attachments.iter().map(image).collect::<Vec<_>>(), self.render_pass(attachments));
        let target = Target { framebuffer: self.framebuffer(pass, &images), images, pass };
        let cleared: Vec<_> = attachments.iter().map(|attachment| Attachment { keeps: false, ..*attachment }).collect();
        self.now(|commands| Target { pass: self.render_pass(&cleared), ..target.clone() }.pass(commands, 0, || {}));
        target
    }

    /// A colour target that keeps its contents and suits the window's pipelines, and a set that samples it.
    pub unsafe fn canvas(&'static self) -> (Target, vk::DescriptorSet) {
        let target = self.target(&[Attachment::kept(Layout::SHADER_READ_ONLY_OPTIMAL)]);
        let set = self.set(&[Bound::Texture(target.images[0].view)]);
        (target, set)
    }
}

pub fn clear_colour(frame: u32) -> vk::ClearValue {
    vk::ClearValue { color: vk::ClearColorValue { float32: shade(frame) } }
}

impl Commands {
    /// A render pass around `body`, with the whole area as the viewport.
    pub unsafe fn pass(
        self,
        pass: vk::RenderPass,
        framebuffer: vk::Framebuffer,
        size: [u32; 2],
        frame: u32,
        contents: vk::SubpassContents,
        body: impl FnOnce(),
    ) {
        // The farthest depth and a stencil of 0, or red if the attachment is a colour after all.
        let far = vk::ClearValue { color: vk::ClearColorValue { float32: [1.0, 0.0, 0.0, 0.0] } };
        let values = [clear_colour(frame), far, clear_colour(frame)];
        let info = vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(framebuffer);
        self.viewport(area(size));
        self.gpu.cmd_begin_render_pass(*self, &info.render_area(area(size)).clear_values(&values), contents);
        body();
        self.gpu.cmd_end_render_pass(*self);
    }
}
