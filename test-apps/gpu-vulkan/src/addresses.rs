//! Device addresses that the driver chooses, and gives again on request. On lavapipe an address is a pointer.

use crate::{linked, links};
use ash::vk::{self, StructureType as Tag};
use gpu_model::{Trait, log, options};
use std::ffi::c_void;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// An opaque address is not the device address.
const DISGUISE: u64 = 0x5555_0000_0000_0000;
const PAGE_BYTES: u64 = 4096;

/// The feature's flag in each link of a chain that has one.
unsafe fn flags(next: *const c_void) -> impl Iterator<Item = *mut vk::Bool32> {
    links(next).filter_map(|link| match (*link).s_type {
        Tag::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES => {
            Some(&raw mut (*link.cast::<vk::PhysicalDeviceVulkan12Features>()).buffer_device_address_capture_replay)
        }
        Tag::PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES => Some(
            &raw mut (*link.cast::<vk::PhysicalDeviceBufferDeviceAddressFeatures>())
                .buffer_device_address_capture_replay,
        ),
        _ => None,
    })
}

pub unsafe fn offer_feature(next: *const c_void) {
    flags(next).for_each(|flag| *flag = options().has(Trait::OpaqueAddresses).into());
}

/// Lavapipe would refuse it.
pub unsafe fn take_feature(next: *const c_void) {
    flags(next).filter(|flag| **flag == vk::TRUE).for_each(|flag| *flag = vk::FALSE);
}

/// The pages that lavapipe must import for this allocation, if it is one that can be made again. They are never freed.
pub unsafe fn place(info: &vk::MemoryAllocateInfo) -> Result<Option<*mut c_void>, vk::Result> {
    static TAKEN: AtomicU64 = AtomicU64::new(0);
    let repeatable = vk::MemoryAllocateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY;
    if linked::<vk::MemoryAllocateFlagsInfo>(info.p_next).is_none_or(|info| !info.flags.contains(repeatable)) {
        return Ok(None);
    }
    let (first, bytes) = (options().number(Trait::OpaqueAddresses), info.allocation_size.next_multiple_of(PAGE_BYTES));
    let asked = linked::<vk::MemoryOpaqueCaptureAddressAllocateInfo>(info.p_next).map(|it| it.opaque_capture_address);
    let start = match asked.filter(|opaque| *opaque != 0) {
        Some(opaque) => opaque ^ DISGUISE,
        None => (first.expect("the feature is offered") << 20) + TAKEN.fetch_add(bytes, Relaxed),
    };
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED_NOREPLACE;
    let pages = libc::mmap(start as _, bytes as usize, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
    log::line(&format!("memory at {start:#x}, {}", if asked.is_some() { "on request" } else { "by choice" }));
    if pages as u64 == start { Ok(Some(pages)) } else { Err(vk::Result::ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS) }
}

hooks! {
    fn vkGetDeviceMemoryOpaqueCaptureAddress(device: vk::Device, info: &vk::DeviceMemoryOpaqueCaptureAddressInfo) -> u64 =
        |_| crate::state().memory.address(info.memory) ^ DISGUISE;
}
