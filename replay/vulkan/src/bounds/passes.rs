//! Render passes and dynamic rendering, against their attachments.

use super::limits::{Checked, fits, require, shape};
use ash::vk::{self, AttachmentLoadOp, ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
use retake_format::Value;
use retake_vulkan_schema::handle::VkImageView;
use retake_vulkan_schema::images::{ImageShape, Part};
use retake_vulkan_schema::view::{
    AttachmentReference, RenderPassCreateInfo, VkInputAttachmentAspectReference, VkRect2D, VkRenderPassBeginInfo,
    VkRenderingInfo,
};
use retake_vulkan_schema::{Script, View};

pub fn structure(script: &Script, value: &Value) -> Checked {
    if let Some(pass) = RenderPassCreateInfo::of(value) {
        render_pass(pass)
    } else if let Some(begin) = VkRenderPassBeginInfo::of(value) {
        begin_render_pass(script, begin)
    } else if let Some(rendering) = VkRenderingInfo::of(value) {
        // With multiview the count is ignored.
        let layers = if rendering.viewMask() == 0 { rendering.layerCount() } else { 1 };
        rendering.attachments().try_for_each(|(attachment, _)| {
            let shape = in_attachment(script, rendering.renderArea(), attachment.imageView())?;
            require(layers <= shape.layers.max(shape.extent[2]), "it draws to layers that an attachment lacks")
        })
    } else {
        Ok(())
    }
}

fn render_pass(pass: RenderPassCreateInfo) -> Checked {
    let mut attachments = pass.nested::<AttachmentReference>().into_iter().filter_map(AttachmentReference::used);
    let ends = pass.pDependencies().flat_map(|dependency| [dependency.srcSubpass(), dependency.dstSubpass()]);
    let inputs = pass.nested::<VkInputAttachmentAspectReference>().into_iter().map(|input| input.subpass());
    let mut subpasses = ends.filter(|subpass| *subpass != vk::SUBPASS_EXTERNAL).chain(inputs);
    let is_whole = pass.subpassCount() > 0
        && attachments.all(|attachment| attachment < pass.pAttachments().len())
        && subpasses.all(|subpass| subpass < pass.subpassCount());
    require(is_whole, "it names an attachment or a subpass that it lacks")
}

fn begin_render_pass(script: &Script, begin: VkRenderPassBeginInfo) -> Checked {
    let pass = begin.renderPass().info(script).ok_or("its render pass does not exist")?;
    let views = begin.attached_views(script).ok_or("its framebuffer does not exist")?;
    require(views.len() == pass.pAttachments().len(), "its framebuffer does not fit its render pass")?;
    for (position, (attachment, view)) in pass.pAttachments().zip(views).enumerate() {
        let has_stencil = in_attachment(script, begin.renderArea(), view)?.format.whole().contains(Aspect::STENCIL);
        let clears = attachment.loadOp() == AttachmentLoadOp::CLEAR
            || (has_stencil && attachment.stencilLoadOp() == AttachmentLoadOp::CLEAR);
        require(!clears || position < begin.pClearValues().len(), "it lacks a clear value")?;
    }
    Ok(())
}

/// Returns the shape of the view's image.
fn in_attachment(script: &Script, area: VkRect2D, view: VkImageView) -> Checked<ImageShape> {
    let view = view.info(script).ok_or("it names an image view that does not exist")?;
    let (shape, mip) = (shape(script, view.image())?, view.subresourceRange().baseMipLevel());
    let [width, height, _] = shape.part_extent(Part { aspect: Aspect::COLOR, mip, layer: 0 });
    let spans =
        [(area.offset().x(), area.extent().width(), width), (area.offset().y(), area.extent().height(), height)];
    let is_inside = |(start, side, full)| u32::try_from(start).is_ok_and(|start| fits(start, side, full));
    // An attachment of shading rates or densities has a texel for many pixels.
    let rates = Usage::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR | Usage::FRAGMENT_DENSITY_MAP_EXT;
    let is_coarse = view.image().info(script).is_some_and(|image| image.usage().intersects(rates));
    require(is_coarse || spans.into_iter().all(is_inside), "it draws outside an attachment").map(|()| shape)
}
