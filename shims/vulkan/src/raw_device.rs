//! A device as the next layer offers it, with none of this layer's state, and the usage that it lets the layer add.

use crate::instance::Instance;
use ash::vk::{self, ImageUsageFlags as Usage};
use std::sync::Arc;

pub struct RawDevice {
    pub api: Arc<ash::Device>,
    pub instance: Arc<Instance>,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub families: Vec<vk::QueueFamilyProperties>,
}

/// The usage that lets an image be read, if the device allows it.
pub fn added_to_image(device: &RawDevice, info: &vk::ImageCreateInfo) -> Option<Usage> {
    let added = if info.samples == vk::SampleCountFlags::TYPE_1 { Usage::TRANSFER_SRC } else { Usage::SAMPLED };
    if info.usage.contains(added) {
        return Some(added);
    }
    if info.usage.contains(Usage::TRANSIENT_ATTACHMENT) || info.tiling == vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT {
        return None;
    }
    let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, .. } = *info;
    // SAFETY: it only asks.
    let limits = unsafe {
        device.instance.api.get_physical_device_image_format_properties(
            device.physical,
            format,
            image_type,
            tiling,
            usage | added,
            flags,
        )
    };
    limits.is_ok_and(|limits| limits.sample_counts.contains(info.samples)).then_some(added)
}

pub fn added_to_swapchain(device: &RawDevice, info: &vk::SwapchainCreateInfoKHR) -> Option<Usage> {
    let mut surface = vk::SurfaceCapabilitiesKHR::default();
    // SAFETY: it only asks, about the program's own surface.
    let result = unsafe {
        let ask: vk::PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR =
            device.instance.next_as(c"vkGetPhysicalDeviceSurfaceCapabilitiesKHR")?;
        ask(device.physical, info.surface, &mut surface)
    };
    (result == vk::Result::SUCCESS && surface.supported_usage_flags.contains(Usage::TRANSFER_SRC))
        .then_some(Usage::TRANSFER_SRC)
}
