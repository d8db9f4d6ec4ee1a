//! The Vulkan layer. It tracks always and records little: `docs/vulkan.md` tells what and why.
//!
//! Handles are not wrapped. Every call reaches the driver exactly once, outside `guard::shielded`, whatever happens to
//! the layer's own work. Locks are taken in this order: the capturer, a device's objects, its queues, its timer.
//!
//! Arguments travel as 64-bit slots. An `unsafe fn` that takes `args` needs them to be valid for its command, which
//! the program promised by calling it.

mod address_commands;
mod binds;
mod commands;
mod copies;
mod descriptor_table;
mod device;
mod effects;
mod frames;
mod hooks;
mod instance;
mod late;
mod live;
mod loader;
mod opaque;
mod raw_device;
mod readiness;
mod snapshot;
mod structure_writes;
mod submits;
mod timer;
mod tracking;
mod untracked;
mod usage;

use ash::vk;
use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// `VkNegotiateLayerInterface`, from the loader's `vk_layer.h`.
#[repr(C)]
pub struct Negotiation {
    tag: i32,
    next: *mut c_void,
    version: u32,
    instance_lookup: vk::PFN_vkGetInstanceProcAddr,
    device_lookup: vk::PFN_vkGetDeviceProcAddr,
    physical_device_lookup: *const c_void,
}

/// The library's only export.
///
/// # Safety
/// `negotiation` must be writable.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vkNegotiateLoaderLayerInterfaceVersion(negotiation: *mut Negotiation) -> vk::Result {
    const VERSION: u32 = 2;
    // SAFETY: the caller's promise. The fields are only written, as they may start out null.
    unsafe {
        if (*negotiation).version < VERSION {
            return vk::Result::ERROR_INITIALIZATION_FAILED;
        }
        (*negotiation).version = VERSION;
        (*negotiation).instance_lookup = loader::instance::look_up;
        (*negotiation).device_lookup = loader::device::look_up;
        (*negotiation).physical_device_lookup = std::ptr::null();
    }
    vk::Result::SUCCESS
}

/// A panic switches capture off, and what is needed to forward calls stays sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What an instance shares with its physical devices, and a device with its queues and command buffers.
///
/// # Safety
/// `handle` must be a live dispatchable object.
unsafe fn dispatch_key(handle: u64) -> usize {
    // SAFETY: the loader keeps a pointer at the start of each.
    unsafe { *(handle as *const usize) }
}

/// # Safety
/// Unless it is null or `count` is 0, `start` must point to that many elements.
unsafe fn slice<'a, T>(start: *const T, count: u32) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count == 0 || start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, count as usize) } }
}

/// The links of a chain.
///
/// # Safety
/// `next` must be a valid `pNext`.
unsafe fn links(next: *const c_void) -> impl Iterator<Item = *mut vk::BaseOutStructure<'static>> {
    let first = Some(next.cast_mut().cast::<vk::BaseOutStructure>());
    // SAFETY: each link starts with a tag and a pointer.
    std::iter::successors(first, |link| unsafe { link.as_ref() }.map(|link| link.p_next))
        .take_while(|link| !link.is_null())
}

/// The link of one type in a chain.
///
/// # Safety
/// As for [`links`].
unsafe fn linked<'a, T: vk::TaggedStructure>(next: *const c_void) -> Option<&'a T> {
    // SAFETY: the tag gives the type.
    unsafe { links(next).find(|link| (**link).s_type == T::STRUCTURE_TYPE).map(|link| &*link.cast()) }
}

/// One of the layer's functions, in the type that the loader takes.
macro_rules! entry_point {
    ($function:expr) => {
        // SAFETY: whoever looks it up by name calls it with that name's signature.
        Some(unsafe { std::mem::transmute::<*const (), retake_vulkan_schema::Function>($function as *const ()) })
    };
}
use entry_point;
