//! What commands do to the layouts of images, and which contents they throw away.

use crate::handle::VkImageView;
use crate::images::ImageShape;
use crate::view::{
    ImageMemoryBarrier, VkRect2D, VkRenderPassBeginInfo, VkRenderingInfo, vkCmdWaitEvents, vkCmdWaitEvents2,
};
use crate::{Class, Fields, View, cmd, field};
use ash::vk::{self, AttachmentLoadOp, ImageAspectFlags as Aspect, ImageLayout};
use retake_format::{Call, Value};

/// From `VK_EXT_zero_initialize_device_memory`, which is newer than `ash`. An image in it holds only zeros.
pub const ZERO_INITIALIZED: ImageLayout = ImageLayout::from_raw(1_000_620_000);

/// Whether an image can only start in this layout: no barrier may lead into it.
pub fn is_first_layout(layout: ImageLayout) -> bool {
    matches!(layout, ImageLayout::UNDEFINED | ImageLayout::PREINITIALIZED | ZERO_INITIALIZED)
}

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

#[deprecated = "a misspelt name reads as `UNDEFINED`; use a view"]
#[allow(deprecated)]
pub fn layout(value: &Value, name: &str) -> ImageLayout {
    ImageLayout::from_raw(value.u32(name) as i32)
}

/// The views that a `VkRenderPassBeginInfo` draws to, in the order of the pass's attachments.
#[deprecated = "a missing framebuffer reads as empty; use `view::VkRenderPassBeginInfo::attached_views`"]
pub fn attached_views(begin: &Value, objects: &dyn Creations) -> Vec<u64> {
    let views = VkRenderPassBeginInfo::of(begin).and_then(|begin| begin.attached_views(objects));
    views.into_iter().flatten().map(|view| view.0).collect()
}

/// Reports a command's transitions in order. A render pass makes all of its own as it begins.
pub fn transitions(call: &Call, objects: &dyn Creations, report: &mut dyn FnMut(Transition)) {
    if is_barrier(call.command) {
        call.visit(&mut |_, value| barrier(value).into_iter().for_each(&mut *report));
    } else if let Some(begin) = VkRenderPassBeginInfo::of(call) {
        render_pass(begin, objects, report);
    } else if let Some(info) = VkRenderingInfo::of(call) {
        rendering(info, objects, report);
    }
}

/// From an image memory barrier of either version.
pub fn barrier(barrier: &Value) -> Option<Transition> {
    let barrier = ImageMemoryBarrier::of(barrier)?;
    Transition::between(barrier.image().0, barrier.subresourceRange().vk(), [barrier.oldLayout(), barrier.newLayout()])
}

fn render_pass(begin: VkRenderPassBeginInfo, objects: &dyn Creations, report: &mut dyn FnMut(Transition)) {
    let (Some(pass), Some(views)) = (begin.renderPass().info(objects), begin.attached_views(objects)) else { return };
    for (attachment, view) in pass.pAttachments().zip(views) {
        let Some(view) = AttachedView::new(view, begin.renderArea(), objects) else { continue };
        let (initial, last) = (attachment.initial_layouts(), attachment.final_layouts());
        let loads =
            [(Aspect::COLOR | Aspect::DEPTH, attachment.loadOp()), (Aspect::STENCIL, attachment.stencilLoadOp())];
        for (side, (aspects, load)) in loads.into_iter().enumerate() {
            let discards = view.is_cleared_by(load) || initial[side] == ImageLayout::UNDEFINED;
            report(view.transition(aspects, Some(last[side]), discards));
        }
    }
}

fn rendering(info: VkRenderingInfo, objects: &dyn Creations, report: &mut dyn FnMut(Transition)) {
    if info.flags().contains(vk::RenderingFlags::RESUMING) {
        return;
    }
    for (attachment, aspect) in info.attachments() {
        if let Some(view) = AttachedView::new(attachment.imageView(), info.renderArea(), objects) {
            report(view.transition(aspect, None, view.is_cleared_by(attachment.loadOp())));
        }
    }
}

struct AttachedView {
    image: u64,
    range: vk::ImageSubresourceRange,
    /// The render area is all of the view.
    is_covered: bool,
}

impl AttachedView {
    /// `None` if the view does not exist.
    fn new(view: VkImageView, area: VkRect2D, objects: &dyn Creations) -> Option<Self> {
        let info = view.info(objects)?;
        let range = info.subresourceRange().vk();
        let is_covered = info.image().shape(objects).is_some_and(|shape| {
            let [width, height, _] = shape.extent.map(|full| full.checked_shr(range.base_mip_level).unwrap_or(0));
            let covers = [area.offset().x(), area.offset().y()] == [0; 2]
                && area.extent().width() >= width
                && area.extent().height() >= height;
            !shape.is_volume && range.layer_count.min(shape.layers) == 1 && covers
        });
        Some(Self { image: info.image().0, range, is_covered })
    }

    fn is_cleared_by(&self, load: AttachmentLoadOp) -> bool {
        self.is_covered && load == AttachmentLoadOp::CLEAR
    }

    /// An attachment's view has all of its format's aspects, whatever its own mask says.
    fn transition(&self, aspect_mask: Aspect, layout: Option<ImageLayout>, discards: bool) -> Transition {
        Transition { image: self.image, range: self.range.aspect_mask(aspect_mask), layout, discards }
    }
}

/// The events that a command waits for.
pub fn awaited_events(call: &Call) -> impl Iterator<Item = u64> {
    let first = vkCmdWaitEvents::of(call).map(|wait| wait.pEvents());
    let events = first.or_else(|| Some(vkCmdWaitEvents2::of(call)?.pEvents()));
    events.into_iter().flatten().map(|event| event.0)
}

/// Whether a command holds up its queue until the host sets an event.
pub fn waits_for_host(call: &Call) -> bool {
    let mut waits = false;
    if matches!(call.command, cmd::vkCmdWaitEvents | cmd::vkCmdWaitEvents2) {
        let host = u64::from(vk::PipelineStageFlags::HOST.as_raw());
        call.visit(&mut |field, value| {
            waits |= field.name == field::srcStageMask && value.as_u64().is_some_and(|stages| stages & host != 0)
        });
    }
    waits
}
