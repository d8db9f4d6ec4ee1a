//! The images that a subpass draws to.

use ash::vk::{AttachmentLoadOp as Load, ImageAspectFlags as Aspect};
use retake_format::Call;
use retake_vulkan_schema::handle::VkImageView;
use retake_vulkan_schema::images::{ImageShape, Part};
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{VkRenderPassBeginInfo, VkRenderingInfo};
use retake_vulkan_schema::{View, format};

/// A part of an image, and the slice of it if the image is a volume.
#[derive(Clone, Copy)]
pub struct ImageSlice {
    pub image: u64,
    pub shape: ImageShape,
    pub part: Part,
    pub slice: u32,
}

/// The colour targets and then the depth target of a subpass of the pass that `begin` begins. The bounds check has
/// refused a pass whose attachments do not exist.
pub fn targets(objects: &dyn Creations, begin: &Call, subpass: usize) -> Vec<ImageSlice> {
    views(objects, begin, subpass).into_iter().flatten().filter_map(|view| target(objects, view)).collect()
}

/// The attachments that a pass clears as it begins.
pub fn cleared(objects: &dyn Creations, begin: &Call) -> Vec<ImageSlice> {
    let dynamic = VkRenderingInfo::of(begin).into_iter().flat_map(|info| info.attachments());
    let mut views: Vec<_> =
        dynamic.filter(|(it, _)| it.loadOp() == Load::CLEAR).map(|(it, _)| it.imageView()).collect();
    if let Some(begin) = VkRenderPassBeginInfo::of(begin)
        && let Some((attached, pass)) = begin.attached_views(objects).zip(begin.renderPass().info(objects))
    {
        let clears = pass.pAttachments().map(|it| [it.loadOp(), it.stencilLoadOp()].contains(&Load::CLEAR));
        views.extend(attached.into_iter().zip(clears).filter(|(_, clears)| *clears).map(|(view, _)| view));
    }
    views.dedup();
    views.into_iter().filter_map(|view| target(objects, view)).collect()
}

/// The images that a subpass resolves to as it ends.
pub fn resolved_to(objects: &dyn Creations, begin: &Call, subpass: usize) -> Vec<ImageSlice> {
    let dynamic = VkRenderingInfo::of(begin).into_iter().flat_map(|info| info.attachments());
    let mut views: Vec<_> =
        dynamic.filter(|(it, _)| !it.resolveMode().is_empty()).map(|(it, _)| it.resolveImageView()).collect();
    if let Some(begin) = VkRenderPassBeginInfo::of(begin)
        && let Some((attached, pass)) = begin.attached_views(objects).zip(begin.renderPass().info(objects))
    {
        let references = pass.pSubpasses().get(subpass).into_iter().flat_map(|it| it.pResolveAttachments());
        views.extend(references.filter_map(|reference| attached.get(reference.used()?)));
    }
    views.into_iter().filter_map(|view| target(objects, view)).collect()
}

fn views(objects: &dyn Creations, begin: &Call, subpass: usize) -> Option<Vec<VkImageView>> {
    if let Some(info) = VkRenderingInfo::of(begin) {
        let (colours, others): (Vec<_>, Vec<_>) = info.attachments().partition(|(_, aspect)| *aspect == Aspect::COLOR);
        return Some(colours.iter().chain(others.first()).map(|(attachment, _)| attachment.imageView()).collect());
    }
    let begin = VkRenderPassBeginInfo::of(begin)?;
    let (views, subpass) =
        (begin.attached_views(objects)?, begin.renderPass().info(objects)?.pSubpasses().get(subpass)?);
    let references = subpass.pColorAttachments().chain(subpass.pDepthStencilAttachment());
    Some(references.filter_map(|reference| views.get(reference.used()?).copied()).collect())
}

/// The first level and layer of a view.
pub fn target(objects: &dyn Creations, view: VkImageView) -> Option<ImageSlice> {
    let view = view.info(objects)?;
    let (mut shape, range) = (view.image().shape(objects)?, view.subresourceRange());
    let (layer, slice) = if shape.is_volume { (0, range.baseArrayLayer()) } else { (range.baseArrayLayer(), 0) };
    let part = Part { aspect: shape.format.aspects()[0], mip: range.baseMipLevel(), layer };
    // A view may give the same bits another meaning.
    let seen_as = format(view.format().as_raw() as u32).filter(|format| format.block_bytes == shape.format.block_bytes);
    shape.format = seen_as.filter(|_| part.aspect == Aspect::COLOR && shape.samples == 1).unwrap_or(shape.format);
    Some(ImageSlice { image: view.image().0, shape, part, slice })
}
