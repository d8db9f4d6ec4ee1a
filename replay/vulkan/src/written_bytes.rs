//! What a clear or a transfer writes, where its own arguments tell.

use retake_format::Call;
use retake_vulkan_schema::View;
use retake_vulkan_schema::images::ImageShape;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{
    BlitImage, BufferImageCopy, ClearImage, CopyBuffer, CopyBufferToImage, CopyImage, CopyImageToBuffer, ImageBlit,
    VkImageSubresourceLayers, vkCmdFillBuffer, vkCmdUpdateBuffer,
};

pub fn written_bytes(objects: &dyn Creations, call: &Call) -> Option<u64> {
    let through_buffer =
        |shape, region: BufferImageCopy| in_box(shape, region.imageSubresource(), region.imageExtent().sides());
    if let Some(update) = vkCmdUpdateBuffer::of(call) {
        Some(update.dataSize())
    } else if let Some(fill) = vkCmdFillBuffer::of(call) {
        Some(fill.size().min(fill.dstBuffer().info(objects)?.size().saturating_sub(fill.dstOffset())))
    } else if let Some(clear) = ClearImage::of(call) {
        let shape = clear.image().shape(objects)?;
        total(clear.pRanges().flat_map(|range| shape.parts_in(range.vk())).map(|part| shape.part_bytes(part)))
    } else if let Some(copy) = CopyBuffer::of(call) {
        total(copy.pRegions().map(|region| region.size()))
    } else if let Some(copy) = CopyBufferToImage::of(call) {
        let shape = copy.dstImage().shape(objects)?;
        total(copy.pRegions().map(|region| through_buffer(shape, region)))
    } else if let Some(copy) = CopyImageToBuffer::of(call) {
        let shape = copy.srcImage().shape(objects)?;
        total(copy.pRegions().map(|region| through_buffer(shape, region)))
    } else if let Some(copy) = CopyImage::of(call) {
        // The extent counts the source's texels, and of a multisampled source only the target's samples are written.
        let (from, to) = (copy.srcImage().shape(objects)?, copy.dstImage().shape(objects)?);
        let shape = ImageShape { samples: to.samples, ..from };
        total(copy.pRegions().map(|region| in_box(shape, region.srcSubresource(), region.extent().sides())))
    } else {
        let blit = BlitImage::of(call)?;
        let shape = blit.dstImage().shape(objects)?;
        total(blit.pRegions().filter_map(|region| Some(in_box(shape, region.dstSubresource(), blit_extent(region)?))))
    }
}

fn total(bytes: impl Iterator<Item = u64>) -> Option<u64> {
    bytes.reduce(u64::saturating_add)
}

fn in_box(shape: ImageShape, layers: VkImageSubresourceLayers, extent: [u32; 3]) -> u64 {
    let blocks: u64 = shape.blocks(extent).iter().product();
    blocks * u64::from(shape.block_bytes(layers.aspectMask())) * u64::from(layers.layerCount().min(shape.layers))
}

fn blit_extent(region: ImageBlit) -> Option<[u32; 3]> {
    let (first, second) = (region.dstOffsets().get(0)?.coordinates(), region.dstOffsets().get(1)?.coordinates());
    Some([0, 1, 2].map(|axis| first[axis].abs_diff(second[axis])))
}

#[cfg(test)]
mod tests {
    use super::written_bytes;
    use crate::script_builder::{self, ScriptBuilder};
    use ash::vk;
    use retake_vulkan_schema::{make, set};

    #[test]
    fn a_transfer_counts_what_it_writes() {
        let (mut builder, image) = (ScriptBuilder::new(), || script_builder::image(16, vk::ImageUsageFlags::SAMPLED));
        let mut blocks = image();
        set!(&mut blocks, VkImageCreateInfo { format: vk::Format::BC1_RGB_UNORM_BLOCK });
        let mut wide = image();
        set!(&mut wide, VkImageCreateInfo { format: vk::Format::R32G32_UINT });
        let [plain, blocks, wide] = [image(), blocks, wide].map(|call| builder.add(call));
        let buffer = builder.add(make!(vkCreateBuffer(pCreateInfo: make!(VkBufferCreateInfo { size: 1024 }))));
        let script = builder.finish().unwrap();

        let fill = make!(vkCmdFillBuffer(dstBuffer: buffer, dstOffset: 24, size: vk::WHOLE_SIZE));
        assert_eq!(written_bytes(&script, &fill), Some(1000));

        let layers = make!(VkImageSubresourceLayers { aspectMask: vk::ImageAspectFlags::COLOR, layerCount: 1 });
        let corners = [make!(VkOffset3D { x: 8 }), make!(VkOffset3D { y: 2, z: 1 })];
        let region = make!(VkImageBlit2 { dstSubresource: &layers, dstOffsets: corners });
        let blit =
            make!(vkCmdBlitImage2(pBlitImageInfo: make!(VkBlitImageInfo2 { dstImage: plain, pRegions: [region] })));
        assert_eq!(written_bytes(&script, &blit), Some(8 * 2 * 4));

        // Each of the sixteen blocks becomes one texel of eight bytes.
        let extent = make!(VkExtent3D { width: 16, height: 16, depth: 1 });
        let region = make!(VkImageCopy { srcSubresource: &layers, dstSubresource: &layers, extent: extent });
        let copy = make!(vkCmdCopyImage(srcImage: blocks, dstImage: wide, pRegions: [region]));
        assert_eq!(written_bytes(&script, &copy), Some(16 * 8));
    }
}
