//! The calls that write descriptors to the program's memory.
//!
//! The driver writes each to zeroed memory of the layer's, and the program gets a copy. Drivers leave some bytes of a
//! descriptor as they find them, and the program's memory may be uncached, so what lies there could not be relied on.

use super::{Description, Info, Subject};
use crate::device::Device;
use crate::slice;
use ash::vk::{self, DescriptorType as Type, Handle};
use retake_runtime::guard::shielded;
use retake_vulkan_schema::descriptor_memory::{HEAP_SIZE_FUNCTION, HeapProperties, MAX_DESCRIPTOR_BYTES};
use retake_vulkan_schema::{Reader, STRUCTURES, cmd, st};
use std::sync::atomic::Ordering::Relaxed;

/// `VkResourceDescriptorInfoEXT`. This and the next three are newer than `ash`.
#[repr(C)]
struct ResourceInfo {
    header: vk::BaseInStructure<'static>,
    kind: Type,
    data: *const u8,
}

#[repr(C)]
struct ImageInfo {
    header: vk::BaseInStructure<'static>,
    view: *const vk::ImageViewCreateInfo<'static>,
    layout: vk::ImageLayout,
}

#[repr(C)]
struct TexelBufferInfo {
    header: vk::BaseInStructure<'static>,
    format: vk::Format,
    range: AddressRange,
}

/// Of the host or of the device.
#[repr(C)]
#[derive(Clone, Copy)]
struct AddressRange {
    address: u64,
    size: u64,
}

#[repr(align(64))]
struct Scratch([u8; MAX_DESCRIPTOR_BYTES]);

/// Stands for [`Device::forward`].
pub unsafe fn write(device: &Device, command: u32, args: &[u64]) -> u64 {
    // SAFETY: each argument is read as the type that its command gives it.
    unsafe {
        match command {
            _ if !device.instance.may_be_captured => device.forward(command, args),
            cmd::vkGetDescriptorEXT => get_descriptor(device, args),
            _ => {
                let info_id = match command {
                    cmd::vkWriteSamplerDescriptorsEXT => st::VkSamplerCreateInfo,
                    _ => st::VkResourceDescriptorInfoEXT,
                };
                let infos = (args[2]..).step_by(STRUCTURES[info_id as usize].size);
                let mut results = infos
                    .zip(slice(args[3] as *const AddressRange, args[1] as u32))
                    .map(|(info, target)| write_to_heap(device, command, args[0], info, *target));
                results.find(|result| *result != 0).unwrap_or(0)
            }
        }
    }
}

unsafe fn get_descriptor(device: &Device, args: &[u64]) -> u64 {
    let mut scratch = Scratch([0; _]);
    // SAFETY: the info is the program's, and the driver and the copy each write as many bytes as it asked for.
    unsafe {
        let Some(bytes) = scratch.0.get_mut(..args[2] as usize) else {
            return device.forward(cmd::vkGetDescriptorEXT, args);
        };
        device.forward(cmd::vkGetDescriptorEXT, &[args[0], args[1], args[2], bytes.as_mut_ptr() as u64]);
        (args[3] as *mut u8).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        let info = &*(args[1] as *const vk::DescriptorGetInfoEXT);
        let description = Description { kind: info.ty, is_for_heap: false, subject: subject_of(info) };
        shielded(|| device.descriptor_table.add(&device.objects, description, bytes, || None));
    }
    0
}

unsafe fn subject_of(info: &vk::DescriptorGetInfoEXT) -> Subject {
    // SAFETY: the type says which member the union holds. Those of one structure lie over each other.
    let subject = unsafe {
        match info.ty {
            Type::SAMPLER => info.data.p_sampler.as_ref().map(|sampler| Subject::Objects {
                sampler: sampler.as_raw(),
                view: 0,
                layout: vk::ImageLayout::UNDEFINED,
            }),
            Type::UNIFORM_BUFFER | Type::STORAGE_BUFFER | Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER => {
                let part = info.data.p_storage_buffer.as_ref();
                part.map(|part| {
                    range_of(info.ty, AddressRange { address: part.address, size: part.range }, part.format)
                })
            }
            Type::ACCELERATION_STRUCTURE_KHR => Some(structure_at(info.data.acceleration_structure)),
            Type::COMBINED_IMAGE_SAMPLER | Type::SAMPLED_IMAGE | Type::STORAGE_IMAGE | Type::INPUT_ATTACHMENT => {
                info.data.p_sampled_image.as_ref().map(|image| Subject::Objects {
                    sampler: if info.ty == Type::COMBINED_IMAGE_SAMPLER { image.sampler.as_raw() } else { 0 },
                    view: image.image_view.as_raw(),
                    layout: if image.image_view.is_null() { vk::ImageLayout::UNDEFINED } else { image.image_layout },
                })
            }
            // A capture that finds one of another type says that it is not supported.
            _ => None,
        }
    };
    subject.unwrap_or(Subject::NULL)
}

fn range_of(kind: Type, AddressRange { address, size }: AddressRange, format: vk::Format) -> Subject {
    let has_texels = matches!(kind, Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER);
    let format = if has_texels { format } else { vk::Format::UNDEFINED };
    if address == 0 { Subject::NULL } else { Subject::Range { address, range: size, format } }
}

fn structure_at(address: u64) -> Subject {
    if address == 0 { Subject::NULL } else { Subject::AccelerationStructure(address) }
}

unsafe fn write_to_heap(device: &Device, command: u32, handle: u64, info: u64, target: AddressRange) -> u64 {
    let mut scratch = Scratch([0; _]);
    let room = &mut scratch.0[..MAX_DESCRIPTOR_BYTES.min(target.size as usize)];
    let own = AddressRange { address: room.as_mut_ptr() as u64, size: room.len() as u64 };
    // SAFETY: the info is the program's and of the command's type, and no more is copied than its target has room for.
    unsafe {
        let result = device.forward(command, &[handle, 1, info, (&raw const own) as u64]);
        if result != 0 {
            return result;
        }
        let (kind, subject, created_with) = match command {
            cmd::vkWriteSamplerDescriptorsEXT => {
                (Type::SAMPLER, Subject::SamplerInfo, Some((st::VkSamplerCreateInfo, info as *const u8)))
            }
            _ => resource_of(&*(info as *const ResourceInfo)),
        };
        // The program may keep something else in the rest of the range. An image has a descriptor for each plane.
        let plane = (heap_properties(device).size_of(kind) as usize).clamp(1, room.len().max(1));
        let planes = room.chunks_exact(plane).rposition(|plane| plane.iter().any(|byte| *byte != 0)).unwrap_or(0) + 1;
        let length = room.len().min(planes * plane);
        let bytes = &mut room[..length];
        (target.address as *mut u8).copy_from_nonoverlapping(bytes.as_ptr(), length);
        let read = |(id, address)| -> Info {
            let mut reader = Reader::default();
            (reader.structure(id, address), reader.unknown)
        };
        let description = Description { kind, is_for_heap: true, subject };
        shielded(|| device.descriptor_table.add(&device.objects, description, bytes, || created_with.map(read)));
    }
    0
}

/// With the type and the address of a create info, for an image.
unsafe fn resource_of(info: &ResourceInfo) -> (Type, Subject, Option<(u32, *const u8)>) {
    // SAFETY: the type says what the data is.
    let subject = unsafe {
        match info.kind {
            _ if info.data.is_null() => Subject::NULL,
            Type::UNIFORM_BUFFER | Type::STORAGE_BUFFER => {
                range_of(info.kind, *info.data.cast(), vk::Format::UNDEFINED)
            }
            Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER => {
                let texels = &*info.data.cast::<TexelBufferInfo>();
                range_of(info.kind, texels.range, texels.format)
            }
            Type::ACCELERATION_STRUCTURE_KHR => structure_at((*info.data.cast::<AddressRange>()).address),
            Type::SAMPLED_IMAGE | Type::STORAGE_IMAGE | Type::INPUT_ATTACHMENT => {
                let ImageInfo { view, layout, .. } = *info.data.cast();
                let subject = Subject::ViewInfo { image: (*view).image.as_raw(), layout };
                return (info.kind, subject, Some((st::VkImageViewCreateInfo, view.cast())));
            }
            _ => Subject::NULL,
        }
    };
    (info.kind, subject, None)
}

/// The device must have `VK_EXT_descriptor_heap`.
pub fn heap_properties(device: &Device) -> &HeapProperties {
    // SAFETY: the function has that name, and the physical device is the instance's.
    device.descriptor_table.heap.get_or_init(|| unsafe {
        HeapProperties::of(&device.instance.api, device.physical, device.instance.next(HEAP_SIZE_FUNCTION))
    })
}

/// Follows the tracking of a call, which may have made an object that a descriptor can name.
pub fn after(device: &Device, command: u32) {
    use cmd::{vkCreateImage, vkCreateImageView, vkCreateSampler, vkGetSwapchainImagesKHR};
    if [vkCreateImage, vkCreateImageView, vkCreateSampler, vkGetSwapchainImagesKHR].contains(&command) {
        device.descriptor_table.newest_id.fetch_max(device.objects().last_id, Relaxed);
    }
}
