//! Adds the usage that a snapshot needs to read a buffer or an image, and the flags that make an address repeatable.
//! Captures hold what the program asked for.

use crate::copies::StructCopies;
use crate::device::Device;
use crate::linked;
use crate::raw_device::{added_to_image, added_to_swapchain};
use ash::vk::{self, Handle};
use retake_vulkan_schema::handle::VkImage;
use retake_vulkan_schema::view::VkImageStencilUsageCreateInfo;
use retake_vulkan_schema::{View, cmd};

/// Forwards a call, with usage added if it describes a resource.
pub unsafe fn forward(device: &Device, command: u32, args: &[u64]) -> u64 {
    let mut copies = StructCopies::default();
    // SAFETY: the second argument of each of these commands is the info that it is read as, and the copies outlive the call.
    unsafe {
        let info = match command {
            cmd::vkCreateBuffer => copies.buffer(device, &*(args[1] as *const _)) as u64,
            cmd::vkAllocateMemory if device.opaque_addresses.is_some() => copies.memory(&*(args[1] as *const _)) as u64,
            cmd::vkCreateImage => copies.image(device, &*(args[1] as *const _)) as u64,
            cmd::vkGetDeviceBufferMemoryRequirements => {
                let info = copies.keep(&*(args[1] as *const vk::DeviceBufferMemoryRequirements));
                (*info).p_create_info = copies.buffer(device, &*(*info).p_create_info);
                info as u64
            }
            cmd::vkGetDeviceImageMemoryRequirements | cmd::vkGetDeviceImageSparseMemoryRequirements => {
                let info = copies.keep(&*(args[1] as *const vk::DeviceImageMemoryRequirements));
                (*info).p_create_info = copies.image(device, &*(*info).p_create_info);
                info as u64
            }
            cmd::vkCreateImageView if device.has_imageless_framebuffers => {
                copies.view(device, &*(args[1] as *const _)) as u64
            }
            cmd::vkCreateSwapchainKHR => {
                let info = copies.keep(&*(args[1] as *const vk::SwapchainCreateInfoKHR));
                (*info).image_usage |= added_to_swapchain(device, &*info).unwrap_or_default();
                info as u64
            }
            _ => return device.forward(command, args),
        };
        device.forward(command, &[&[args[0], info], &args[2..]].concat())
    }
}

impl StructCopies {
    unsafe fn buffer<'a>(
        &mut self,
        device: &Device,
        info: &vk::BufferCreateInfo<'a>,
    ) -> *const vk::BufferCreateInfo<'a> {
        let info = self.keep(info);
        // SAFETY: the copies are writable.
        unsafe {
            (*info).usage |= vk::BufferUsageFlags::TRANSFER_SRC;
            let mut has_address = (*info).usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
            if let Some(wide) = self.link::<vk::BufferUsageFlags2CreateInfoKHR>(&raw mut (*info).p_next) {
                (*wide).usage |= vk::BufferUsageFlags2KHR::TRANSFER_SRC;
                has_address = (*wide).usage.contains(vk::BufferUsageFlags2KHR::SHADER_DEVICE_ADDRESS);
            }
            if has_address && device.opaque_addresses.is_some() {
                (*info).flags |= vk::BufferCreateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY;
            }
        }
        info
    }

    unsafe fn memory<'a>(&mut self, info: &vk::MemoryAllocateInfo<'a>) -> *const vk::MemoryAllocateInfo<'a> {
        let info = self.keep(info);
        // SAFETY: the copies are writable.
        unsafe {
            if let Some(link) = self.link::<vk::MemoryAllocateFlagsInfo>(&raw mut (*info).p_next)
                && (*link).flags.contains(vk::MemoryAllocateFlags::DEVICE_ADDRESS)
            {
                (*link).flags |= vk::MemoryAllocateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY;
            }
        }
        info
    }

    unsafe fn image<'a>(&mut self, device: &Device, info: &vk::ImageCreateInfo<'a>) -> *const vk::ImageCreateInfo<'a> {
        let (added, info) = (added_to_image(device, info).unwrap_or_default(), self.keep(info));
        // SAFETY: the copies are writable.
        unsafe {
            (*info).usage |= added;
            if let Some(stencil) = self.link::<vk::ImageStencilUsageCreateInfo>(&raw mut (*info).p_next) {
                (*stencil).stencil_usage |= added;
            }
        }
        info
    }

    /// An imageless framebuffer states its views' usage exactly, so a view must not inherit what was added.
    unsafe fn view<'a>(
        &mut self,
        device: &Device,
        info: &vk::ImageViewCreateInfo<'a>,
    ) -> *const vk::ImageViewCreateInfo<'a> {
        let objects = device.objects();
        let Some(image) = VkImage(info.image.as_raw()).info(&*objects) else { return info };
        // SAFETY: the chain is the program's.
        let is_stated = unsafe { linked::<vk::ImageViewUsageCreateInfo>(info.p_next) }.is_some();
        if is_stated || image.chained::<VkImageStencilUsageCreateInfo>().is_some() {
            return info;
        }
        let usage = vk::ImageViewUsageCreateInfo { p_next: info.p_next, usage: image.usage(), ..Default::default() };
        let p_next = self.keep(&usage).cast_const().cast();
        self.keep(&vk::ImageViewCreateInfo { p_next, ..*info })
    }
}
