//! From a device address to the buffer that a capture names in its place.

use super::mentions::is_usable;
use crate::tracking::{Object, Objects};
use ash::vk::BufferUsageFlags;
use retake_vulkan_schema::descriptor_memory::usage;
use retake_vulkan_schema::view::VkBufferCreateInfo;
use retake_vulkan_schema::{Class, View};
use std::sync::Arc;

pub fn size_of_buffer(buffer: &Object) -> u64 {
    VkBufferCreateInfo::of(&buffer.call).expect("it is a buffer").size()
}

/// The buffers that hold an address, each with the offset of that address, newest first.
pub fn buffers_at(objects: &Objects, address: u64) -> Vec<(&Arc<Object>, u64)> {
    let addresses = &objects.resources.addresses;
    let place = |handle| Some((objects.get(Class::Buffer, handle)?, address - addresses.of(handle)?));
    let mut found: Vec<_> =
        addresses.holding(address).filter_map(place).filter(|it| is_usable(objects, it.0)).collect();
    found.sort_by_key(|(buffer, _)| std::cmp::Reverse(buffer.id));
    found
}

/// Of those that have a usage, the one that holds most of a range.
pub fn buffer_for(objects: &Objects, address: u64, size: u64, needed: BufferUsageFlags) -> Option<(&Arc<Object>, u64)> {
    let allows = |info| usage(info) & u64::from(needed.as_raw()) != 0;
    let buffers = buffers_at(objects, address).into_iter();
    let allowed = buffers.filter(|(buffer, _)| VkBufferCreateInfo::of(&buffer.call).is_some_and(allows));
    allowed.min_by_key(|(buffer, offset)| size.saturating_sub(size_of_buffer(buffer) - offset))
}
