//! Buffers, images and memory: what is bound where, what is mapped, and the layout of each part of each image.

use super::addresses::Addresses;
use super::owners::Owners;
use super::sparse::Sparse;
use super::{Object, Objects};
use crate::raw_device::{RawDevice, added_to_image, added_to_swapchain};
use crate::{linked, lock, slice};
use ash::vk::{self, Handle};
use retake_format::Value;
use retake_vulkan_schema::handle::{VkBuffer, VkDeviceMemory};
use retake_vulkan_schema::images::ImageShape;
use retake_vulkan_schema::layouts::{Transition, is_first_layout};
use retake_vulkan_schema::view::VkImageCreateInfo;
use retake_vulkan_schema::{Class, Fields, Reader, View, cmd, make, set, st};
use retake_vulkan_transfer::{Handover, Subject};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Resources {
    pub images: FxHashMap<u64, ImageState>,
    pub bindings: FxHashMap<(Class, u64), Binding>,
    pub addresses: Addresses,
    pub owners: Owners,
    pub sparse: Sparse,
    mappings: FxHashMap<u64, Mapping>,
    swapchains: FxHashMap<u64, Swapchain>,
}

pub struct ImageState {
    pub shape: ImageShape,
    pub layouts: Vec<vk::ImageLayout>,
    pub sharing: Sharing,
    /// It has the usage that a snapshot needs.
    pub is_readable: bool,
    /// How often the host has changed it through a command.
    pub host_changes: u64,
}

/// Which families of queues may use an image.
pub enum Sharing {
    /// For each part, the family that has it or is to get it, once one has changed its layout.
    Exclusive(Vec<Option<u32>>),
    Among(Vec<u32>),
}

impl ImageState {
    fn give(&mut self, range: vk::ImageSubresourceRange, family: u32) {
        if let Sharing::Exclusive(owners) = &mut self.sharing {
            self.shape
                .parts_in(range)
                .filter_map(|part| self.shape.index(part))
                .for_each(|at| owners[at] = Some(family));
        }
    }
}

#[derive(Clone)]
pub struct Binding {
    pub memory: Arc<Object>,
    pub offset: u64,
}

struct Mapping {
    /// Of the first byte of `range`.
    address: u64,
    range: Range<u64>,
    /// The memory is the program's own, and is reachable with or without a map.
    is_imported: bool,
}

struct Swapchain {
    surface: u64,
    /// A `VkImageCreateInfo` for a plain image like its own.
    info: Value,
    is_readable: bool,
    images: Vec<u64>,
    size: (u32, u32),
    /// Images of the program's own making that are bound to it, by index.
    bound: FxHashMap<u64, u64>,
}

impl Resources {
    /// `info` is the address of the program's create info.
    pub(super) unsafe fn add(&mut self, device: &RawDevice, object: &Object, info: u64) {
        self.sparse.add(device, object);
        // SAFETY: the class gives the type of the info.
        unsafe {
            if object.class == Class::Image {
                self.add_image(object, added_to_image(device, &*(info as *const _)).is_some());
            } else if object.class == Class::DeviceMemory {
                let info = &*(info as *const vk::MemoryAllocateInfo);
                if let Some(import) = linked::<vk::ImportMemoryHostPointerInfoEXT>(info.p_next)
                    .filter(|import| !import.handle_type.is_empty())
                {
                    let mapping = Mapping {
                        address: import.p_host_pointer as u64,
                        range: 0..info.allocation_size,
                        is_imported: true,
                    };
                    self.mappings.insert(object.handle, mapping);
                }
            }
        }
    }

    fn add_image(&mut self, image: &Object, is_readable: bool) {
        let Some(info) = VkImageCreateInfo::of(&image.call) else { return };
        let Some(shape) = info.shape() else { return };
        let layouts = vec![info.initialLayout(); shape.part_count()];
        let sharing = match info.sharingMode() {
            vk::SharingMode::CONCURRENT => Sharing::Among(info.pQueueFamilyIndices().collect()),
            _ => Sharing::Exclusive(vec![None; layouts.len()]),
        };
        self.images.insert(image.handle, ImageState { shape, layouts, sharing, is_readable, host_changes: 0 });
    }

    pub(super) fn remove(&mut self, class: Class, handle: u64) {
        self.bindings.remove(&(class, handle));
        self.owners.remove(class, handle);
        self.sparse.remove(class, handle);
        match class {
            Class::Image => drop(self.images.remove(&handle)),
            Class::Buffer => self.addresses.remove(handle),
            Class::DeviceMemory => _ = self.mappings.remove(&handle),
            _ => {}
        }
    }

    pub(super) fn unmap(&mut self, memory: u64) {
        if self.mappings.get(&memory).is_some_and(|mapping| !mapping.is_imported) {
            self.mappings.remove(&memory);
        }
    }

    /// A queue of `family` makes a transition, or else the host does.
    pub fn apply(&mut self, transition: &Transition, family: Option<u32>) {
        let Some(image) = self.images.get_mut(&transition.image) else { return };
        transition.apply(&image.shape, &mut image.layouts);
        if let Some((family, layout)) = family.zip(transition.layout) {
            let (handle, range) = (vk::Image::from_raw(transition.image), transition.range);
            image.give(range, family);
            self.owners.settle(&Subject::Image { handle, range, layouts: [layout; 2] });
        }
    }

    /// A queue of `family` runs one half of a handover.
    pub fn hand_over(&mut self, handover: &Handover, family: u32) {
        if let Subject::Image { handle, range, layouts: [old, _] } = handover.subject {
            let Some(image) = self.images.get_mut(&handle.as_raw()) else { return };
            image.give(range, handover.to);
            // A snapshot could not undo this one. It hands over no contents, or none that a queue has touched.
            if is_first_layout(old) {
                return;
            }
        }
        self.owners.hand_over(handover, family);
    }

    pub fn swapchain_image(&self, swapchain: u64, index: u64) -> Option<u64> {
        let Swapchain { images, bound, .. } = self.swapchains.get(&swapchain)?;
        let is_ready =
            |image: &&u64| self.images.get(image).is_some_and(|it| it.layouts[0] != vk::ImageLayout::UNDEFINED);
        bound.get(&index).filter(is_ready).or(images.get(index as usize)).or(bound.get(&index)).copied()
    }

    pub fn size_of_surface(&self, surface: u64) -> Option<(u32, u32)> {
        self.swapchains.values().filter(|swapchain| swapchain.surface == surface).map(|swapchain| swapchain.size).max()
    }

    /// A program may present an image that it has never drawn to, as Zink does to reach its front buffer. Whatever
    /// that holds is then the picture.
    pub fn presented(&mut self, image: u64) {
        if let Some(image) = self.images.get_mut(&image).filter(|image| image.layouts[0] == vk::ImageLayout::UNDEFINED)
        {
            image.layouts.fill(vk::ImageLayout::PRESENT_SRC_KHR);
            image.host_changes += 1;
        }
    }

    pub fn has_swapchain(&self) -> bool {
        !self.swapchains.is_empty()
    }

    pub fn surface_of(&self, swapchain: u64) -> Option<u64> {
        self.swapchains.get(&swapchain).map(|swapchain| swapchain.surface)
    }

    fn changed_by_host(&mut self, image: vk::Image) {
        self.images.entry(image.as_raw()).and_modify(|image| image.host_changes += 1);
    }
}

impl Objects {
    /// The part of a range of memory that the program can write to: where it starts, and its bytes.
    ///
    /// Another thread may be writing them, so take a copy and use only that.
    pub fn mapped(&self, memory: &Object, wanted: &Range<u64>) -> Option<(u64, &[u8])> {
        let mapping = self.resources.mappings.get(&memory.handle).filter(|_| self.is_live(memory))?;
        let (start, end) = (wanted.start.max(mapping.range.start), wanted.end.min(mapping.range.end));
        let address = (mapping.address + (start - mapping.range.start)) as *const u8;
        // SAFETY: a mapping is forgotten, under the lock that `self` is borrowed from, before the driver ends it.
        (start < end).then(|| (start, unsafe { std::slice::from_raw_parts(address, (end - start) as usize) }))
    }

    pub fn is_mapped(&self, memory: &Object) -> bool {
        self.resources.mappings.contains_key(&memory.handle)
    }

    pub(super) fn remove_swapchain(&mut self, handle: u64) {
        let images = self.resources.swapchains.remove(&handle).into_iter().flat_map(|swapchain| swapchain.images);
        images.for_each(|image| self.remove(Class::Image, image));
    }

    fn bind(&mut self, class: Class, handle: u64, memory: u64, offset: u64) {
        if let Some(memory) = self.get(Class::DeviceMemory, memory).cloned() {
            self.resources.bindings.insert((class, handle), Binding { memory, offset });
        }
    }

    fn map(&mut self, memory: u64, offset: u64, size: u64, address: u64) {
        let Some(end) = VkDeviceMemory(memory).info(self).map(|info| info.allocationSize()) else { return };
        let mapping = Mapping { address, range: offset..offset.saturating_add(size).min(end), is_imported: false };
        self.resources.mappings.entry(memory).or_insert(mapping);
    }

    fn add_swapchain_images(&mut self, device: u64, handle: u64, images: &[u64]) {
        let Some(swapchain) = self.resources.swapchains.get_mut(&handle) else { return };
        let new = images.get(swapchain.images.len()..).unwrap_or_default();
        swapchain.images.extend(new);
        let (info, is_readable) = (swapchain.info.clone(), swapchain.is_readable);
        for &image in new {
            if let Some(object) =
                self.add(make!(vkCreateImage(device: device, pCreateInfo: &info, pImage: image)), Vec::new())
            {
                self.resources.add_image(&object, is_readable);
            }
        }
    }
}

unsafe fn plain_image(info: &vk::SwapchainCreateInfoKHR) -> Value {
    let mut image = make!(VkImageCreateInfo {
        imageType: vk::ImageType::TYPE_2D,
        format: info.image_format,
        extent: make!(VkExtent3D { width: info.image_extent.width, height: info.image_extent.height, depth: 1 }),
        mipLevels: 1,
        arrayLayers: info.image_array_layers,
        samples: 1,
        usage: info.image_usage,
    });
    if info.image_sharing_mode == vk::SharingMode::CONCURRENT {
        // SAFETY: the array is the program's.
        let families = unsafe { slice(info.p_queue_family_indices, info.queue_family_index_count) }.to_vec();
        set!(&mut image, VkImageCreateInfo { sharingMode: info.image_sharing_mode, pQueueFamilyIndices: families });
    }
    if info.flags.contains(vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT) {
        set!(
            &mut image,
            VkImageCreateInfo { flags: vk::ImageCreateFlags::MUTABLE_FORMAT | vk::ImageCreateFlags::EXTENDED_USAGE }
        );
    }
    // SAFETY: the chain is the program's.
    unsafe {
        if let Some(formats) = linked::<vk::ImageFormatListCreateInfo>(info.p_next) {
            let formats =
                Reader::default().structure(st::VkImageFormatListCreateInfo, std::ptr::from_ref(formats).cast());
            image.chain(formats);
        }
    }
    image
}

pub(super) unsafe fn after(device: &RawDevice, objects: &Mutex<Objects>, command: u32, args: &[u64], result: u64) {
    // SAFETY: each argument is read as the type that its command gives it, and the outputs have been written.
    unsafe {
        match command {
            cmd::vkBindBufferMemory => lock(objects).bind(Class::Buffer, args[1], args[2], args[3]),
            cmd::vkBindImageMemory => lock(objects).bind(Class::Image, args[1], args[2], args[3]),
            cmd::vkBindBufferMemory2 => {
                for bind in slice(args[2] as *const vk::BindBufferMemoryInfo, args[1] as u32) {
                    lock(objects).bind(Class::Buffer, bind.buffer.as_raw(), bind.memory.as_raw(), bind.memory_offset);
                }
            }
            cmd::vkBindImageMemory2 => {
                for bind in slice(args[2] as *const vk::BindImageMemoryInfo, args[1] as u32) {
                    let objects = &mut *lock(objects);
                    objects.bind(Class::Image, bind.image.as_raw(), bind.memory.as_raw(), bind.memory_offset);
                    if let Some(slot) = linked::<vk::BindImageMemorySwapchainInfoKHR>(bind.p_next)
                        && let Some(swapchain) = objects.resources.swapchains.get_mut(&slot.swapchain.as_raw())
                    {
                        swapchain.bound.insert(slot.image_index.into(), bind.image.as_raw());
                    }
                }
            }
            cmd::vkMapMemory => lock(objects).map(args[1], args[2], args[3], *(args[5] as *const u64)),
            cmd::vkMapMemory2 => {
                let info = &*(args[1] as *const vk::MemoryMapInfoKHR);
                lock(objects).map(info.memory.as_raw(), info.offset, info.size, *(args[2] as *const u64));
            }
            cmd::vkGetBufferDeviceAddress => {
                let buffer = (*(args[1] as *const vk::BufferDeviceAddressInfo)).buffer.as_raw();
                let objects = &mut *lock(objects);
                if let Some(size) = VkBuffer(buffer).info(objects).map(|info| info.size()) {
                    objects.resources.addresses.insert(buffer, result..result.saturating_add(size));
                }
            }
            cmd::vkCreateSwapchainKHR => {
                let info = &*(args[1] as *const vk::SwapchainCreateInfoKHR);
                let is_readable = added_to_swapchain(device, info).is_some();
                let swapchain = Swapchain {
                    surface: info.surface.as_raw(),
                    info: plain_image(info),
                    is_readable,
                    images: Vec::new(),
                    size: (info.image_extent.width, info.image_extent.height),
                    bound: FxHashMap::default(),
                };
                lock(objects).resources.swapchains.insert(*(args[3] as *const u64), swapchain);
            }
            cmd::vkGetSwapchainImagesKHR => {
                lock(objects).add_swapchain_images(
                    args[0],
                    args[1],
                    slice(args[3] as *const u64, *(args[2] as *const u32)),
                );
            }
            cmd::vkCopyMemoryToImage => {
                lock(objects).resources.changed_by_host((*(args[1] as *const vk::CopyMemoryToImageInfoEXT)).dst_image);
            }
            cmd::vkCopyImageToImage => {
                lock(objects).resources.changed_by_host((*(args[1] as *const vk::CopyImageToImageInfoEXT)).dst_image);
            }
            cmd::vkTransitionImageLayout => {
                for change in slice(args[2] as *const vk::HostImageLayoutTransitionInfoEXT, args[1] as u32) {
                    let (image, range, layout) =
                        (change.image.as_raw(), change.subresource_range, Some(change.new_layout));
                    let resources = &mut lock(objects).resources;
                    resources.apply(&Transition { image, range, layout, discards: false }, None);
                    resources.changed_by_host(change.image);
                }
            }
            _ => {}
        }
    }
}
