//! Makes buffers at the addresses that they had in the program.

use super::captured::{self, Buffer};
use crate::device::Device;
use crate::failed;
use crate::objects::Objects;
use ash::vk::{self, Handle};
use retake_format::{Call, limits::MAX_DATA_BYTES};
use retake_replay::Error;
use retake_vulkan_schema::handle::{VkBuffer, VkDeviceMemory};
use retake_vulkan_schema::view::{retakeOpaqueAddresses, vkBindImageMemory};
use retake_vulkan_schema::{Class, Fields, View, field, make};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

const HOST_ALLOCATION: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::HOST_ALLOCATION_EXT;

/// Memory at the program's addresses.
#[derive(Clone, Copy)]
pub struct Pinned {
    pub id: u64,
    pub kind: u32,
    pub size: u64,
    pub is_imported: bool,
}

impl Pinned {
    pub fn has_room(&self, offset: u64, needs: vk::MemoryRequirements) -> bool {
        needs.memory_type_bits >> self.kind & 1 == 1
            && offset.is_multiple_of(needs.alignment)
            && offset.saturating_add(needs.size) <= self.size
    }
}

/// Makes and binds those of the resources that can have their old addresses, and returns the rest.
pub fn pin(objects: &mut Objects, mut resources: Vec<(usize, Call)>) -> Result<Vec<(usize, Call)>, Error> {
    let (device, source) = (objects.device, objects.source);
    if !device.offers.has(field::bufferDeviceAddress) || !super::are_used(source) {
        return Ok(resources);
    }
    let buffers = captured::buffers(source.script);
    let calls: HashMap<_, _> = resources.iter().filter_map(|(_, call)| Some((call.created()?, call))).collect();
    let fill = |objects: &mut Objects, pinned: &Pinned, members: &mut dyn Iterator<Item = (&Buffer, u64)>| {
        let mut made =
            members.filter_map(|(buffer, offset)| Some((buffer, offset, *calls.get(&(Class::Buffer, buffer.id))?)));
        made.try_for_each(|(buffer, offset, call)| make_buffer(objects, call, buffer, pinned, offset))
    };
    let is_own_driver = source.capture.is_some_and(|capture| capture.description().driver == device.driver());
    if is_own_driver && device.offers.has(field::bufferDeviceAddressCaptureReplay) {
        let mut by_memory = BTreeMap::<u64, Vec<&Buffer>>::new();
        buffers.iter().for_each(|buffer| by_memory.entry(buffer.memory).or_default().push(buffer));
        for (memory, members) in by_memory {
            let opaque = members.iter().find_map(|buffer| buffer.opaque);
            if let Some(pinned) = opaque.and_then(|[_, address]| allocate_again(objects, memory, address)) {
                objects.addresses.method = Some("which the driver gives again on request");
                fill(objects, &pinned, &mut members.iter().map(|buffer| (*buffer, buffer.offset)))?;
            }
        }
        for opaque in source.script.setup().iter().filter_map(retakeOpaqueAddresses::of) {
            let call = calls.get(&(Class::Buffer, opaque.buffer().0));
            call.into_iter().try_for_each(|call| make_sparse_buffer(objects, call, opaque))?;
        }
    } else if device.offers.has(crate::features::HOST_MEMORY) {
        for pages in &device.reserved.0 {
            let [first, end] = [pages.start, pages.end].map(|at| buffers.partition_point(|it| it.addresses.start < at));
            if let Some(pinned) = import(objects, pages) {
                objects.addresses.method = Some("since this driver's memory can be put where the program had it");
                fill(
                    objects,
                    &pinned,
                    &mut buffers[first..end].iter().map(|it| (it, it.addresses.start - pages.start)),
                )?;
            }
        }
    }
    note_aliases(objects, &buffers);
    let is_imported = |id| objects.addresses.pinned.get(id).is_some_and(|(pinned, _)| pinned.is_imported);
    let imported: HashSet<_> = buffers.iter().filter(|it| is_imported(&it.id)).map(|it| it.memory).collect();
    for bind in source.script.setup().iter().filter_map(vkBindImageMemory::of) {
        if let Some(call) = calls.get(&(Class::Image, bind.image().0)).filter(|_| imported.contains(&bind.memory().0)) {
            make_importable_image(objects, call, bind.image().0)?;
        }
    }
    resources.retain(|(_, call)| call.created().is_none_or(|(class, id)| objects.creation(class, id).is_none()));
    Ok(resources)
}

/// Makes an image that can lie in imported memory with the buffer over it, if the driver allows that.
fn make_importable_image(objects: &mut Objects, call: &Call, id: u64) -> Result<(), Error> {
    let (device, prepared) = (objects.device, objects.prepare(call)?);
    let mut asked_for = vk::PhysicalDeviceExternalImageFormatInfo::default().handle_type(HOST_ALLOCATION);
    let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(HOST_ALLOCATION);
    let mut allowed = vk::ExternalImageFormatProperties::default();
    // SAFETY: the call was checked, and the driver is asked first.
    unsafe {
        let info = *(prepared.slot(1) as *const vk::ImageCreateInfo);
        let vk::ImageCreateInfo { format, image_type: ty, tiling, usage, flags, .. } = info;
        let asked = vk::PhysicalDeviceImageFormatInfo2 { format, ty, tiling, usage, flags, ..Default::default() };
        let (asked, api) = (asked.push_next(&mut asked_for), &device.instance.api);
        let mut answer = vk::ImageFormatProperties2::default().push_next(&mut allowed);
        if info.initial_layout == vk::ImageLayout::UNDEFINED
            && objects.creation(Class::Image, id).is_none()
            && api.get_physical_device_image_format_properties2(device.physical, &asked, &mut answer).is_ok()
            && allowed.external_memory_properties.compatible_handle_types.contains(HOST_ALLOCATION)
            && let Ok(made) = device.api.create_image(&info.push_next(&mut external), None)
        {
            objects.insert((Class::Image, id), made.as_raw(), call.clone());
            objects.addresses.importable_images.insert(id);
        }
    }
    Ok(())
}

/// A sparse buffer has addresses of its own, whatever memory it is given.
fn make_sparse_buffer(objects: &mut Objects, call: &Call, opaque: retakeOpaqueAddresses) -> Result<(), Error> {
    let (prepared, key) = (objects.prepare(call)?, (Class::Buffer, opaque.buffer().0));
    let mut again = vk::BufferOpaqueCaptureAddressCreateInfo::default().opaque_capture_address(opaque.bufferAddress());
    // SAFETY: the call was checked.
    unsafe {
        let info = *(prepared.slot(1) as *const vk::BufferCreateInfo);
        let info = info.flags(info.flags | vk::BufferCreateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY).push_next(&mut again);
        if objects.source.sparse.of.contains_key(&key)
            && objects.creation(key.0, key.1).is_none()
            && let Ok(made) = objects.device.api.create_buffer(&info, None)
        {
            objects.insert(key, made.as_raw(), call.clone());
        }
    }
    Ok(())
}

/// The program's own allocation, which is what an opaque address holds good for.
fn allocate_again(objects: &mut Objects, memory: u64, address: u64) -> Option<Pinned> {
    let captured = VkDeviceMemory(memory).info(objects.source.script)?;
    let mut opaque = vk::MemoryOpaqueCaptureAddressAllocateInfo::default().opaque_capture_address(address);
    let info = vk::MemoryAllocateInfo::default()
        .allocation_size(captured.allocationSize())
        .memory_type_index(captured.memoryTypeIndex());
    allocate(objects, info.push_next(&mut opaque), vk::MemoryAllocateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY)
}

fn import(objects: &mut Objects, pages: &Range<u64>) -> Option<Pinned> {
    let Device { instance, api, .. } = objects.device;
    let (pointer, mut allowed) = (pages.start as *mut _, vk::MemoryHostPointerPropertiesEXT::default());
    let ask =
        ash::ext::external_memory_host::Device::new(&instance.api, api).fp().get_memory_host_pointer_properties_ext;
    // SAFETY: the extension is enabled, and the pages are mapped.
    unsafe { ask(api.handle(), HOST_ALLOCATION, pointer, &mut allowed) }.result().ok()?;
    let mut host = vk::ImportMemoryHostPointerInfoEXT::default().handle_type(HOST_ALLOCATION).host_pointer(pointer);
    let info = vk::MemoryAllocateInfo::default()
        .allocation_size(pages.end - pages.start)
        .memory_type_index(allowed.memory_type_bits.trailing_zeros());
    let pinned = allocate(objects, info.push_next(&mut host), vk::MemoryAllocateFlags::empty())?;
    Some(Pinned { is_imported: true, ..pinned })
}

/// A driver is free to refuse, and the buffers then get other addresses.
fn allocate(objects: &mut Objects, info: vk::MemoryAllocateInfo, flags: vk::MemoryAllocateFlags) -> Option<Pinned> {
    let (device, kind, size) = (objects.device, info.memory_type_index, info.allocation_size);
    if kind >= device.memory.memory_type_count || !(1..=MAX_DATA_BYTES).contains(&size) {
        return None;
    }
    let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(flags | vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    // SAFETY: the info is complete, and its type exists.
    let memory = unsafe { device.api.allocate_memory(&{ info }.push_next(&mut flags), None) };
    let memory =
        memory.inspect_err(|error| tracing::debug!(size, "memory cannot have its old address: {error:?}")).ok()?;
    let id = objects.adopt(Class::DeviceMemory, memory, make!(vkAllocateMemory()));
    Some(Pinned { id, kind, size, is_imported: false })
}

/// A buffer that does not fit its place is left unmade.
fn make_buffer(objects: &mut Objects, call: &Call, buffer: &Buffer, pinned: &Pinned, offset: u64) -> Result<(), Error> {
    let (api, prepared) = (&objects.device.api, objects.prepare(call)?);
    let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(HOST_ALLOCATION);
    let mut opaque = vk::BufferOpaqueCaptureAddressCreateInfo::default();
    // SAFETY: the call was checked, and the buffer is bound only where it fits.
    unsafe {
        let mut info = *(prepared.slot(1) as *const vk::BufferCreateInfo);
        if pinned.is_imported {
            info = info.push_next(&mut external);
        } else if let Some([address, _]) = buffer.opaque {
            opaque.opaque_capture_address = address;
            info = info.flags(info.flags | vk::BufferCreateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY).push_next(&mut opaque);
        }
        let Ok(made) = api.create_buffer(&info, None) else { return Ok(()) };
        if !pinned.has_room(offset, api.get_buffer_memory_requirements(made)) {
            api.destroy_buffer(made, None);
            return Ok(());
        }
        objects.insert((Class::Buffer, buffer.id), made.as_raw(), call.clone());
        objects.addresses.pinned.insert(buffer.id, (*pinned, offset));
        let memory = objects.vk(Class::DeviceMemory, pinned.id)?;
        api.bind_buffer_memory(made, memory, offset).map_err(failed("giving a buffer its old address"))
    }
}

fn note_aliases(objects: &mut Objects, buffers: &[Buffer]) {
    let mut furthest: Option<&Buffer> = None;
    let pinned: Vec<_> = buffers.iter().filter(|buffer| VkBuffer(buffer.id).info(objects).is_some()).collect();
    for buffer in pinned {
        if let Some(other) = furthest.filter(|other| buffer.addresses.start < other.addresses.end) {
            objects.aliased.extend([buffer, other].map(|each| (Class::Buffer, each.id)));
        }
        furthest = furthest.filter(|other| other.addresses.end >= buffer.addresses.end).or(Some(buffer));
    }
}
