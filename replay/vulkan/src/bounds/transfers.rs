//! Clears, copies, blits and resolves.

use super::limits::{Checked, fits, in_buffer, in_image, in_rest_of_buffer, require, shape};
use retake_format::Call;
use retake_vulkan_schema::handle::{VkBuffer, VkImage};
use retake_vulkan_schema::images::{ImageShape, Part, copied_bytes};
use retake_vulkan_schema::view::{
    BlitImage, BufferImageCopy, ClearImage, CopyBuffer, CopyBufferToImage, CopyImage, CopyImageToBuffer,
    VkImageSubresourceLayers, VkOffset3D, WriteBufferMarker, vkCmdFillBuffer, vkCmdUpdateBuffer,
};
use retake_vulkan_schema::{Script, View};

const MARKER_BYTES: u64 = 4;

pub fn call(script: &Script, call: &Call) -> Checked {
    if let Some(update) = vkCmdUpdateBuffer::of(call) {
        in_buffer(script, update.dstBuffer(), update.dstOffset(), update.dataSize())
    } else if let Some(fill) = vkCmdFillBuffer::of(call) {
        in_rest_of_buffer(script, fill.dstBuffer(), fill.dstOffset(), fill.size())
    } else if let Some(marker) = WriteBufferMarker::of(call) {
        in_buffer(script, marker.dstBuffer(), marker.dstOffset(), MARKER_BYTES)
    } else if let Some(clear) = ClearImage::of(call) {
        let shape = shape(script, clear.image())?;
        clear.pRanges().try_for_each(|range| in_image(&shape, range.vk()))
    } else if let Some(copy) = CopyBuffer::of(call) {
        copy.pRegions().try_for_each(|region| {
            in_buffer(script, copy.srcBuffer(), region.srcOffset(), region.size())?;
            in_buffer(script, copy.dstBuffer(), region.dstOffset(), region.size())
        })
    } else if let Some(copy) = CopyBufferToImage::of(call) {
        copy.pRegions().try_for_each(|region| buffer_and_image(script, copy.srcBuffer(), copy.dstImage(), region))
    } else if let Some(copy) = CopyImageToBuffer::of(call) {
        copy.pRegions().try_for_each(|region| buffer_and_image(script, copy.dstBuffer(), copy.srcImage(), region))
    } else if let Some(copy) = CopyImage::of(call) {
        between_images(script, copy)
    } else if let Some(blit) = BlitImage::of(call) {
        let (from, to) = (shape(script, blit.srcImage())?, shape(script, blit.dstImage())?);
        blit.pRegions().try_for_each(|region| {
            region.srcOffsets().try_for_each(|corner| in_level(&from, region.srcSubresource(), corner, [0; 3]))?;
            region.dstOffsets().try_for_each(|corner| in_level(&to, region.dstSubresource(), corner, [0; 3]))
        })
    } else {
        Ok(())
    }
}

/// A box of texels.
fn in_level(shape: &ImageShape, layers: VkImageSubresourceLayers, offset: VkOffset3D, extent: [u32; 3]) -> Checked {
    in_image(shape, layers.range())?;
    let part = Part { aspect: layers.aspectMask(), mip: layers.mipLevel(), layer: layers.baseArrayLayer() };
    let (mut full, block, starts) = (shape.part_extent(part), shape.format.block, offset.coordinates());
    // A copy between a volume and an array counts layers as depth.
    full[2] = full[2].max(shape.layers);
    let is_inside = |side: usize| {
        u32::try_from(starts[side])
            .is_ok_and(|start| fits(start, extent[side], full[side].next_multiple_of(block[side])))
    };
    require((0..3).all(is_inside), "it reaches outside an image")
}

fn buffer_and_image(script: &Script, buffer: VkBuffer, image: VkImage, region: BufferImageCopy) -> Checked {
    let shape = shape(script, image)?;
    in_level(&shape, region.imageSubresource(), region.imageOffset(), region.imageExtent().sides())?;
    in_buffer(script, buffer, region.bufferOffset(), copied_bytes(&shape, region).ok_or("it reaches outside a buffer")?)
}

fn between_images(script: &Script, copy: CopyImage) -> Checked {
    let (from, to) = (shape(script, copy.srcImage())?, shape(script, copy.dstImage())?);
    copy.pRegions().try_for_each(|region| {
        // An extent counts the source's texels, and one block of the source goes to one block of the target.
        let extent = region.extent().sides();
        let scaled = [0, 1, 2].map(|side| (from.blocks(extent)[side] as u32).saturating_mul(to.format.block[side]));
        in_level(&from, region.srcSubresource(), region.srcOffset(), extent)?;
        in_level(&to, region.dstSubresource(), region.dstOffset(), scaled)
    })
}
