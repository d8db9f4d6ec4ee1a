//! Buffers and images: which memory they want, and which family of queues owns them.
//!
//! Ownership is of a whole resource, and only copies, clears and barriers count as using it.

use crate::memory::every_type;
use crate::{linked, slice, state};
use ash::vk::{self, Buffer, DeviceMemory, Handle, Image, ImageUsageFlags};
use gpu_model::{Trait, log, options};
use std::collections::HashMap;
use std::ffi::c_void;

/// Of a buffer or an image, by its handle.
#[derive(Clone, Copy)]
pub enum Access {
    Read(u64),
    /// One that needs none of the earlier contents.
    Write(u64),
    /// The release, on the first family; or the acquisition, on the second.
    Transfer {
        resource: u64,
        from: u32,
        to: u32,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Owner {
    #[default]
    Nobody,
    Family(u32),
    Released {
        from: u32,
        to: u32,
    },
    /// Its sharing mode is concurrent.
    All,
}

#[derive(Default)]
struct Resource {
    owner: Owner,
    prefers_dedicated: bool,
    place: (DeviceMemory, u64),
}

#[derive(Default)]
pub struct Resources(HashMap<u64, Resource>);

impl Resources {
    pub fn place(&self, buffer: Buffer) -> (DeviceMemory, u64) {
        self.0[&buffer.as_raw()].place
    }

    pub fn access(&mut self, access: Access, family: u32) {
        let (Access::Read(resource) | Access::Write(resource) | Access::Transfer { resource, .. }) = access;
        // A swapchain's images are not listed.
        let Some(Resource { owner, .. }) = self.0.get_mut(&resource).filter(|it| it.owner != Owner::All) else {
            return;
        };
        let is_owner = [Owner::Nobody, Owner::Family(family)].contains(owner);
        let (is_allowed, verb, next) = match access {
            Access::Read(_) => (is_owner, "reads", *owner),
            Access::Write(_) => (true, "writes", Owner::Family(family)),
            Access::Transfer { from, to, .. } if family == from => (is_owner, "releases", Owner::Released { from, to }),
            Access::Transfer { from, to, .. } => {
                (family == to && *owner == Owner::Released { from, to }, "acquires", Owner::Family(family))
            }
        };
        if !is_allowed {
            log::fault(&format!("queue family {family} {verb} a resource whose owner is {owner:?}"));
        }
        *owner = next;
    }
}

fn add(handle: impl Handle, sharing: vk::SharingMode, prefers_dedicated: bool) {
    let owner = if sharing == vk::SharingMode::CONCURRENT { Owner::All } else { Owner::Nobody };
    state().resources.0.insert(handle.as_raw(), Resource { owner, prefers_dedicated, ..Default::default() });
}

fn prefers_dedicated(info: &vk::ImageCreateInfo) -> bool {
    let attachment = ImageUsageFlags::COLOR_ATTACHMENT | ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
    options().has(Trait::Dedicated) && info.usage.intersects(attachment)
}

fn bind(handle: impl Handle, memory: DeviceMemory, offset: u64) {
    let (state, handle) = (&mut *state(), handle.as_raw());
    let Some(resource) = state.resources.0.get_mut(&handle).filter(|_| !memory.is_null()) else { return };
    resource.place = (memory, offset);
    match state.memory.dedicated_to(memory) {
        Some(other) if other != handle => log::fault("a resource is bound to memory that is dedicated to another"),
        None if resource.prefers_dedicated => log::line("an attachment has no dedicated allocation"),
        _ => {}
    }
}

unsafe fn require(out: *mut vk::MemoryRequirements2, prefers_dedicated: bool) {
    (*out).memory_requirements.memory_type_bits = every_type();
    if let Some(dedicated) = linked::<vk::MemoryDedicatedRequirements>((*out).p_next) {
        dedicated.prefers_dedicated_allocation = prefers_dedicated.into();
    }
}

hooks! {
    fn vkCreateBuffer(device: vk::Device, info: &vk::BufferCreateInfo, allocator: *const c_void, made: *mut Buffer)
        -> vk::Result = |forward| {
        let result = forward();
        add(*made, info.sharing_mode, false);
        result
    };
    fn vkCreateImage(device: vk::Device, info: &vk::ImageCreateInfo, allocator: *const c_void, made: *mut Image)
        -> vk::Result = |forward| {
        let result = forward();
        add(*made, info.sharing_mode, prefers_dedicated(info));
        result
    };
    fn vkDestroyBuffer(device: vk::Device, buffer: Buffer, allocator: *const c_void) = |forward| {
        state().resources.0.remove(&buffer.as_raw());
        forward()
    };
    fn vkDestroyImage(device: vk::Device, image: Image, allocator: *const c_void) = |forward| {
        state().resources.0.remove(&image.as_raw());
        forward()
    };

    fn vkGetBufferMemoryRequirements(device: vk::Device, buffer: Buffer, out: *mut vk::MemoryRequirements) = |forward| {
        forward();
        (*out).memory_type_bits = every_type()
    };
    fn vkGetImageMemoryRequirements(device: vk::Device, image: Image, out: *mut vk::MemoryRequirements) = |forward| {
        forward();
        (*out).memory_type_bits = every_type()
    };
    fn vkGetBufferMemoryRequirements2(device: vk::Device, info: *const c_void, out: *mut vk::MemoryRequirements2) =
        |forward| {
            forward();
            require(out, false)
        };
    fn vkGetDeviceBufferMemoryRequirements(device: vk::Device, info: *const c_void, out: *mut vk::MemoryRequirements2) =
        |forward| {
            forward();
            require(out, false)
        };
    fn vkGetImageMemoryRequirements2(
        device: vk::Device, info: &vk::ImageMemoryRequirementsInfo2, out: *mut vk::MemoryRequirements2,
    ) = |forward| {
        forward();
        require(out, state().resources.0[&info.image.as_raw()].prefers_dedicated)
    };
    fn vkGetDeviceImageMemoryRequirements(
        device: vk::Device, info: &vk::DeviceImageMemoryRequirements, out: *mut vk::MemoryRequirements2,
    ) = |forward| {
        forward();
        require(out, prefers_dedicated(&*info.p_create_info))
    };

    fn vkBindBufferMemory(device: vk::Device, buffer: Buffer, memory: DeviceMemory, offset: u64) -> vk::Result = |forward| {
        bind(buffer, memory, offset);
        forward()
    };
    fn vkBindImageMemory(device: vk::Device, image: Image, memory: DeviceMemory, offset: u64) -> vk::Result = |forward| {
        bind(image, memory, offset);
        forward()
    };
    fn vkBindBufferMemory2(device: vk::Device, count: u32, infos: *const vk::BindBufferMemoryInfo) -> vk::Result =
        |forward| {
            slice(infos, count).iter().for_each(|info| bind(info.buffer, info.memory, info.memory_offset));
            forward()
        };
    fn vkBindImageMemory2(device: vk::Device, count: u32, infos: *const vk::BindImageMemoryInfo) -> vk::Result =
        |forward| {
            slice(infos, count).iter().for_each(|info| bind(info.image, info.memory, info.memory_offset));
            forward()
        };
}
