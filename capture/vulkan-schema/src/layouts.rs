//! What commands do to the layouts of images, and which contents they throw away.

use crate::images::{self, ImageShape};
use crate::{Class, Fields, NULL, cmd, st};
use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout};
use retake_format::{Call, Value};

/// Finds the create info of a live object, or null.
pub trait Creations {
    fn info(&self, class: Class, handle: u64) -> &Value;
}

pub struct Transition {
    pub image: u64,
    pub range: vk::ImageSubresourceRange,
    /// The layout afterwards, if the command sets one.
    pub layout: Option<ImageLayout>,
    /// What the range held before does not matter.
    pub discards: bool,
}

impl Transition {
    /// That of an image barrier, if it changes the layout.
    pub fn between(image: u64, range: vk::ImageSubresourceRange, [old, new]: [ImageLayout; 2]) -> Option<Self> {
        // Nothing can write in these layouts, so the program goes on to read what was there. Most drivers keep it.
        let is_read_next = matches!(
            new,
            ImageLayout::PRESENT_SRC_KHR | ImageLayout::SHADER_READ_ONLY_OPTIMAL | ImageLayout::TRANSFER_SRC_OPTIMAL
        );
        let discards = old == ImageLayout::UNDEFINED && !is_read_next;
        (old != new).then_some(Self { image, range, layout: Some(new), discards })
    }

    pub fn apply(&self, shape: &ImageShape, layouts: &mut [ImageLayout]) {
        let Some(layout) = self.layout else { return };
        shape.parts_in(self.range).filter_map(|part| shape.index(part)).for_each(|index| layouts[index] = layout);
    }
}

pub const fn is_barrier(command: u32) -> bool {
    matches!(
        command,
        cmd::vkCmdPipelineBarrier | cmd::vkCmdPipelineBarrier2 | cmd::vkCmdWaitEvents | cmd::vkCmdWaitEvents2
    )
}

pub const fn begins_render_pass(command: u32) -> bool {
    matches!(command, cmd::vkCmdBeginRenderPass | cmd::vkCmdBeginRenderPass2)
}

pub fn layout(value: &Value, name: &str) -> ImageLayout {
    ImageLayout::from_raw(value.u32(name) as i32)
}

/// The views that a `VkRenderPassBeginInfo` draws to, in the order of the pass's attachments.
pub fn attached_views(begin: &Value, objects: &dyn Creations) -> Vec<u64> {
    let framebuffer = objects.info(Class::Framebuffer, begin.u64("framebuffer"));
    let imageless = framebuffer.has_bits("flags", vk::FramebufferCreateFlags::IMAGELESS);
    if imageless { begin.chained(st::VkRenderPassAttachmentBeginInfo) } else { framebuffer }
        .numbers("pAttachments")
        .collect()
}

/// Reports a command's transitions in order. A render pass makes all of its own as it begins.
pub fn transitions(call: &Call, objects: &dyn Creations, report: &mut dyn FnMut(Transition)) {
    if is_barrier(call.command) {
        call.visit(&mut |field, value| {
            if field.name == "pImageMemoryBarriers" {
                barrier(value).into_iter().for_each(&mut *report);
            }
        });
    } else if begins_render_pass(call.command) {
        render_pass(call.info(), objects, report);
    } else if call.command == cmd::vkCmdBeginRendering && !call.info().has_bits("flags", vk::RenderingFlags::RESUMING) {
        let info = call.info();
        let colours = info.items("pColorAttachments").iter().map(|attachment| (attachment, Aspect::COLOR));
        let others = [(info.get("pDepthAttachment"), Aspect::DEPTH), (info.get("pStencilAttachment"), Aspect::STENCIL)];
        for (attachment, aspect) in colours.chain(others) {
            let view = AttachedView::new(attachment.u64("imageView"), info, objects);
            report(view.transition(
                aspect,
                None,
                view.is_covered && attachment.is("loadOp", vk::AttachmentLoadOp::CLEAR),
            ));
        }
    }
}

/// From an image memory barrier of either version.
pub fn barrier(barrier: &Value) -> Option<Transition> {
    let layouts = ["oldLayout", "newLayout"].map(|name| layout(barrier, name));
    Transition::between(barrier.u64("image"), images::range(barrier.get("subresourceRange")), layouts)
}

fn render_pass(begin: &Value, objects: &dyn Creations, report: &mut dyn FnMut(Transition)) {
    let attachments = objects.info(Class::RenderPass, begin.u64("renderPass")).items("pAttachments");
    for (attachment, view) in attachments.iter().zip(attached_views(begin, objects)) {
        let view = AttachedView::new(view, begin, objects);
        let stencil = match attachment.chained(st::VkAttachmentDescriptionStencilLayout) {
            Value::Null => [attachment.get("initialLayout"), attachment.get("finalLayout")],
            own => [own.get("stencilInitialLayout"), own.get("stencilFinalLayout")],
        };
        let main = [attachment.get("initialLayout"), attachment.get("finalLayout")];
        for (aspects, layouts, load) in
            [(Aspect::COLOR | Aspect::DEPTH, main, "loadOp"), (Aspect::STENCIL, stencil, "stencilLoadOp")]
        {
            let [initial, last] = layouts.map(|layout| ImageLayout::from_raw(layout.as_u64().unwrap_or(0) as i32));
            let cleared = view.is_covered && attachment.is(load, vk::AttachmentLoadOp::CLEAR);
            report(view.transition(aspects, Some(last), cleared || initial == ImageLayout::UNDEFINED));
        }
    }
}

struct AttachedView<'a> {
    info: &'a Value,
    /// The render area is all of the view.
    is_covered: bool,
}

impl<'a> AttachedView<'a> {
    fn new(view: u64, begin: &Value, objects: &'a dyn Creations) -> Self {
        let info = if view == 0 { &NULL } else { objects.info(Class::ImageView, view) };
        let range = images::range(info.get("subresourceRange"));
        let area = begin.get("renderArea");
        let is_covered = ImageShape::new(objects.info(Class::Image, info.u64("image"))).is_some_and(|shape| {
            let covers = |(start, side, full): (&str, &str, u32)| {
                let needed = full.checked_shr(range.base_mip_level).unwrap_or(0);
                area.get("offset").u32(start) == 0 && area.get("extent").u32(side) >= needed
            };
            let sides = [("x", "width", shape.extent[0]), ("y", "height", shape.extent[1])];
            !shape.is_volume && range.layer_count.min(shape.layers) == 1 && sides.into_iter().all(covers)
        });
        Self { info, is_covered }
    }

    /// An attachment's view has all of its format's aspects, whatever its own mask says.
    fn transition(&self, aspect_mask: Aspect, layout: Option<ImageLayout>, discards: bool) -> Transition {
        let range = images::range(self.info.get("subresourceRange")).aspect_mask(aspect_mask);
        Transition { image: self.info.u64("image"), range, layout, discards }
    }
}

/// Whether a command holds up its queue until the host sets an event.
pub fn waits_for_host(call: &Call) -> bool {
    let mut waits = false;
    if matches!(call.command, cmd::vkCmdWaitEvents | cmd::vkCmdWaitEvents2) {
        let host = u64::from(vk::PipelineStageFlags::HOST.as_raw());
        call.visit(&mut |field, value| {
            waits |= field.name == "srcStageMask" && value.as_u64().unwrap_or(0) & host != 0
        });
    }
    waits
}
