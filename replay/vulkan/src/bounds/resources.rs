//! Buffers, images, their views and their saved contents.

use super::limits::{Checked, in_buffer, in_image, in_rest_of_buffer, require, shape};
use retake_format::{Call, Value};
use retake_vulkan_schema::view::{
    ImageMemoryBarrier, VkBufferCreateInfo, VkBufferViewCreateInfo, VkImageCreateInfo, VkImageViewCreateInfo,
    retakeBufferContents, retakeImageContents, retakeImageLayouts, retakePresentedImage,
};
use retake_vulkan_schema::{Script, View};

pub fn call(script: &Script, call: &Call) -> Checked {
    if let Some(contents) = retakeBufferContents::of(call) {
        require(contents.buffer().0 != 0, "it names no buffer")?;
        in_buffer(script, contents.buffer(), contents.offset(), contents.dataSize())
    } else if let Some(layouts) = retakeImageLayouts::of(call) {
        require(shape(script, layouts.image())?.part_count() == layouts.pLayouts().len(), "it does not fit its image")
    } else if let Some(contents) = retakeImageContents::of(call) {
        let (shape, part) = (shape(script, contents.image())?, contents.part());
        let is_whole = shape.index(part).is_some() && shape.part_bytes(part) == contents.dataSize();
        require(is_whole, "its data does not fit its image")
    } else if let Some(presented) = retakePresentedImage::of(call) {
        shape(script, presented.image()).map(drop)
    } else {
        Ok(())
    }
}

pub fn structure(script: &Script, value: &Value) -> Checked {
    if let Some(image) = VkImageCreateInfo::of(value) {
        require(image.shape().is_some(), "no device could make its image")
    } else if let Some(buffer) = VkBufferCreateInfo::of(value) {
        require(buffer.size() > 0, "its buffer is empty")
    } else if let Some(view) = VkBufferViewCreateInfo::of(value) {
        in_rest_of_buffer(script, view.buffer(), view.offset(), view.range())
    } else if let Some(view) = VkImageViewCreateInfo::of(value) {
        in_image(&shape(script, view.image())?, view.subresourceRange().vk())
    } else if let Some(barrier) = ImageMemoryBarrier::of(value) {
        in_image(&shape(script, barrier.image())?, barrier.subresourceRange().vk())
    } else {
        Ok(())
    }
}
