//! What all of the checks are written with.

use ash::vk;
use retake_vulkan_schema::Script;
use retake_vulkan_schema::handle::{VkBuffer, VkImage};
use retake_vulkan_schema::images::ImageShape;

/// Above any device's limit, and below what would overrun a driver's own arrays by much.
pub const MAX_BINDINGS: u32 = 64;

pub type Checked<T = ()> = Result<T, &'static str>;

pub fn require(holds: bool, problem: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(problem) }
}

pub fn fits(start: impl Into<u64>, count: impl Into<u64>, limit: impl Into<u64>) -> bool {
    start.into().checked_add(count.into()).is_some_and(|end| end <= limit.into())
}

/// A null buffer passes: the tables say where one is allowed.
pub fn in_buffer(script: &Script, buffer: VkBuffer, offset: u64, size: u64) -> Checked {
    if buffer.0 == 0 {
        return Ok(());
    }
    let info = buffer.info(script).ok_or("it names a buffer that does not exist")?;
    require(fits(offset, size, info.size()), "it reaches outside a buffer")
}

/// The same, where the size may be `VK_WHOLE_SIZE`.
pub fn in_rest_of_buffer(script: &Script, buffer: VkBuffer, offset: u64, size: u64) -> Checked {
    in_buffer(script, buffer, offset, if size == vk::WHOLE_SIZE { 0 } else { size })
}

pub fn shape(script: &Script, image: VkImage) -> Checked<ImageShape> {
    image.shape(script).ok_or("it names an image that does not exist")
}

pub fn in_image(shape: &ImageShape, range: vk::ImageSubresourceRange) -> Checked {
    let span = |first: u32, count: u32, limit: u32| fits(first, if count == u32::MAX { 1 } else { count }, limit);
    let layers = if shape.is_volume { shape.extent[2] } else { shape.layers };
    let is_inside = span(range.base_mip_level, range.level_count, shape.mips)
        && span(range.base_array_layer, range.layer_count, layers);
    require(is_inside, "it names levels or layers that an image lacks")
}
