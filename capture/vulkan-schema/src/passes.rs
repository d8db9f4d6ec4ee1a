//! What render passes and dynamic rendering draw to.

use crate::handle::VkImageView;
use crate::layouts::Creations;
use crate::view::{
    AttachmentDescription, AttachmentReference, SubpassDescription, VkAttachmentDescriptionStencilLayout,
    VkAttachmentReferenceStencilLayout, VkRect2D, VkRenderPassAttachmentBeginInfo, VkRenderPassBeginInfo,
    VkRenderingAttachmentInfo, VkRenderingInfo, VkSubpassDescriptionDepthStencilResolve,
};
use crate::{Call, View};
use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout};

/// The area of the pass that a command begins, if it begins one.
pub fn render_area(call: &Call) -> Option<VkRect2D<'_>> {
    let of_render_pass = VkRenderPassBeginInfo::of(call).map(|begin| begin.renderArea());
    of_render_pass.or_else(|| Some(VkRenderingInfo::of(call)?.renderArea()))
}

impl VkRenderPassBeginInfo<'_> {
    /// The views that it draws to, in the order of the pass's attachments. `None` if its framebuffer does not exist.
    pub fn attached_views(self, objects: &dyn Creations) -> Option<Vec<VkImageView>> {
        let framebuffer = self.framebuffer().info(objects)?;
        Some(if framebuffer.flags().contains(vk::FramebufferCreateFlags::IMAGELESS) {
            self.chained::<VkRenderPassAttachmentBeginInfo>().into_iter().flat_map(|own| own.pAttachments()).collect()
        } else {
            framebuffer.pAttachments().collect()
        })
    }
}

impl<'a> VkRenderingInfo<'a> {
    /// Those that have a view: colours, then depth, then stencil.
    pub fn attachments(self) -> impl Iterator<Item = (VkRenderingAttachmentInfo<'a>, Aspect)> {
        let colours = self.pColorAttachments().map(|attachment| (attachment, Aspect::COLOR));
        let depth = self.pDepthAttachment().map(|attachment| (attachment, Aspect::DEPTH));
        let stencil = self.pStencilAttachment().map(|attachment| (attachment, Aspect::STENCIL));
        colours.chain(depth).chain(stencil).filter(|(attachment, _)| attachment.imageView().0 != 0)
    }
}

impl AttachmentDescription<'_> {
    /// The main layout, and that of the stencil.
    pub fn initial_layouts(self) -> [ImageLayout; 2] {
        let stencil = self.chained::<VkAttachmentDescriptionStencilLayout>().map(|own| own.stencilInitialLayout());
        [self.initialLayout(), stencil.unwrap_or(self.initialLayout())]
    }

    /// The main layout, and that of the stencil.
    pub fn final_layouts(self) -> [ImageLayout; 2] {
        let stencil = self.chained::<VkAttachmentDescriptionStencilLayout>().map(|own| own.stencilFinalLayout());
        [self.finalLayout(), stencil.unwrap_or(self.finalLayout())]
    }
}

impl AttachmentReference<'_> {
    /// The attachment's position in its render pass, unless the reference is unused.
    pub fn used(self) -> Option<usize> {
        (self.attachment() != vk::ATTACHMENT_UNUSED).then_some(self.attachment() as usize)
    }

    /// The main layout, and that of the stencil.
    pub fn layouts(self) -> [ImageLayout; 2] {
        let stencil = self.chained::<VkAttachmentReferenceStencilLayout>().map(|own| own.stencilLayout());
        [self.layout(), stencil.unwrap_or(self.layout())]
    }
}

impl SubpassDescription<'_> {
    pub fn resolves(self) -> bool {
        let depth = self.chained::<VkSubpassDescriptionDepthStencilResolve>();
        let mut targets = self.pResolveAttachments().chain(depth.and_then(|own| own.pDepthStencilResolveAttachment()));
        targets.any(|target| target.used().is_some())
    }
}
