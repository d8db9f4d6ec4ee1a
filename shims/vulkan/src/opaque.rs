//! Asks the driver for device addresses that it can give again, so that a replay on it has the program's own.

use crate::copies::StructCopies;
use crate::instance::Instance;
use crate::linked;
use ash::vk::{self, Handle};
use retake_format::Call;
use retake_vulkan_schema::{Function, make};
use std::ffi::{CStr, CString};

const SWITCH_OFF: &str = "RETAKE_NO_OPAQUE_ADDRESSES";

/// A device that has the feature enabled.
pub struct OpaqueAddresses {
    of_buffer: vk::PFN_vkGetBufferOpaqueCaptureAddress,
    of_memory: vk::PFN_vkGetDeviceMemoryOpaqueCaptureAddress,
}

/// Adds the feature to a device that will have addresses, if the driver has it. Returns whether it did.
///
/// # Safety
/// `info` must be a valid copy of the program's.
pub unsafe fn enable(
    instance: &Instance,
    physical: vk::PhysicalDevice,
    info: &mut vk::DeviceCreateInfo,
    copies: &mut StructCopies,
) -> bool {
    // The two structures share these fields' names, and no trait.
    macro_rules! enable_in {
        ($features:ty) => {
            linked::<$features>(info.p_next).is_some_and(|asked| asked.buffer_device_address == vk::TRUE)
                && is_offered(instance, physical)
                && copies
                    .link::<$features>(&raw mut info.p_next)
                    .map(|copy| (*copy).buffer_device_address_capture_replay = vk::TRUE)
                    .is_some()
        };
    }
    let is_wanted = std::env::var_os(SWITCH_OFF).is_none_or(|value| value.is_empty() || value == "0");
    // SAFETY: the caller's promise; the copies are writable.
    (instance.may_be_captured && !instance.is_passive && is_wanted)
        && unsafe {
            enable_in!(vk::PhysicalDeviceVulkan12Features) || enable_in!(vk::PhysicalDeviceBufferDeviceAddressFeatures)
        }
}

unsafe fn is_offered(instance: &Instance, physical: vk::PhysicalDevice) -> bool {
    let is_core = instance.api_version >= vk::API_VERSION_1_1;
    let name = if is_core { c"vkGetPhysicalDeviceFeatures2" } else { c"vkGetPhysicalDeviceFeatures2KHR" };
    let mut offered = vk::PhysicalDeviceBufferDeviceAddressFeatures::default();
    // SAFETY: it only asks, of a device that has addresses.
    unsafe {
        if let Some(ask) = instance.next_as::<vk::PFN_vkGetPhysicalDeviceFeatures2>(name) {
            ask(physical, &mut vk::PhysicalDeviceFeatures2::default().push_next(&mut offered));
        }
    }
    offered.buffer_device_address_capture_replay == vk::TRUE
}

impl OpaqueAddresses {
    pub fn load(look_up: &dyn Fn(&CStr) -> Option<Function>) -> Option<Self> {
        let find = |name: &str| ["", "KHR"].iter().find_map(|end| look_up(&CString::new([name, end].concat()).ok()?));
        let (of_buffer, of_memory) =
            (find("vkGetBufferOpaqueCaptureAddress")?, find("vkGetDeviceMemoryOpaqueCaptureAddress")?);
        // SAFETY: each function has the type of its name.
        Some(unsafe {
            Self {
                of_buffer: std::mem::transmute::<Function, vk::PFN_vkGetBufferOpaqueCaptureAddress>(of_buffer),
                of_memory: std::mem::transmute::<Function, vk::PFN_vkGetDeviceMemoryOpaqueCaptureAddress>(of_memory),
            }
        })
    }

    /// What a capture says of the buffer with this id. A sparse buffer has no memory.
    ///
    /// # Safety
    /// The buffer must be live and have an address, and the memory must be live and its own.
    pub unsafe fn call(&self, device: vk::Device, id: u64, buffer: u64, memory: Option<u64>) -> Call {
        let buffer = vk::BufferDeviceAddressInfo::default().buffer(vk::Buffer::from_raw(buffer));
        let info =
            |memory| vk::DeviceMemoryOpaqueCaptureAddressInfo::default().memory(vk::DeviceMemory::from_raw(memory));
        // SAFETY: the caller's promise. Both were made with the flag that this needs.
        let (of_buffer, of_memory) = unsafe {
            ((self.of_buffer)(device, &buffer), memory.map_or(0, |memory| (self.of_memory)(device, &info(memory))))
        };
        make!(retakeOpaqueAddresses(buffer: id, bufferAddress: of_buffer, memoryAddress: of_memory))
    }
}
