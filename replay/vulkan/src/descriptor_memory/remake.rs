//! Asks this replay's driver for the bytes of a descriptor.

use crate::adapt;
use crate::objects::Objects;
use ash::vk::{DescriptorType as Type, Handle};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::descriptor_memory::{DESCRIPTOR_TYPES, MAX_DESCRIPTOR_BYTES};
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::retakeDescriptor;
use retake_vulkan_schema::{COMMANDS, Class, cmd, field, make, set};

/// The driver gets room for any descriptor, whatever size the capture states.
#[repr(align(64))]
struct Room([u8; MAX_DESCRIPTOR_BYTES]);

pub fn descriptor(objects: &Objects, described: retakeDescriptor) -> Result<Vec<u8>, Error> {
    let (device, size, mut room) = (objects.device, described.size() as usize, Room([0; _]));
    // The capture has reported any other type as unsupported.
    if !DESCRIPTOR_TYPES.contains(&described.descriptorType()) {
        return Ok(vec![0; size]);
    }
    let feature = if described.isForHeap() { field::descriptorHeap } else { field::descriptorBuffer };
    if !device.offers.has(feature) {
        return Err(device.lacks(feature));
    }
    let address = match (described.buffer().0, described.accelerationStructure()) {
        // A structure that the capture lacks was stale, so nothing may read this.
        (0, captured) => objects.rays.structure_at(captured).unwrap_or(captured),
        (buffer, _) => address_of(objects, buffer)? + described.offset(),
    };
    let call =
        if described.isForHeap() { for_heap(objects, described, address) } else { for_buffer(described, address) };
    // Only the info is wanted of the prepared call, since the bytes must come back.
    let (prepared, target) = (objects.prepare_unmoved(&call)?, [room.0.as_mut_ptr() as u64, room.0.len() as u64]);
    let args = match call.command {
        cmd::vkGetDescriptorEXT => [device.api.handle().as_raw(), prepared.slot(1), size as u64, target[0]],
        _ => [device.api.handle().as_raw(), 1, prepared.slot(2), target.as_ptr() as u64],
    };
    let command = &COMMANDS[call.command as usize];
    // SAFETY: those are the command's arguments. The info was checked, and `target` is a `VkHostAddressRangeEXT`.
    let result = unsafe { (command.call)(device.function(call.command)?, &args) };
    if command.returns_status && result != 0 {
        return Err(crate::failed(&format!("in {}", command.name))(ash::vk::Result::from_raw(result as i32)));
    }
    if room.0[size..].iter().any(|byte| *byte != 0) {
        return Err(
            device.lacks(format!("a descriptor of type {:?} that fits in {size} bytes", described.descriptorType()))
        );
    }
    Ok(room.0[..size].to_vec())
}

/// Where a buffer lies in this replay.
pub fn address_of(objects: &Objects, buffer: u64) -> Result<u64, Error> {
    let call = make!(vkGetBufferDeviceAddress(pInfo: make!(VkBufferDeviceAddressInfo { buffer: buffer })));
    let (prepared, function) = (objects.prepare(&call)?, objects.device.function(call.command)?);
    // SAFETY: the buffer is live and bound, and has the usage.
    Ok(unsafe { prepared.call(function, objects.device.api.handle().as_raw()) })
}

fn for_buffer(described: retakeDescriptor, address: u64) -> Call {
    let (kind, sampler, view) = (described.descriptorType(), described.sampler().0, described.imageView().0);
    let layout = adapt::layout(described.imageLayout());
    let image = match (sampler, view) {
        (0, 0) => Value::Null,
        _ => make!(VkDescriptorImageInfo { sampler: sampler, imageView: view, imageLayout: layout }),
    };
    let range = match address {
        0 => Value::Null,
        _ => {
            make!(VkDescriptorAddressInfoEXT { address: address, range: described.range(), format: described.format() })
        }
    };
    let info = match kind {
        Type::SAMPLER => make!(VkDescriptorGetInfoEXT { r#type: kind, pSampler: sampler }),
        Type::COMBINED_IMAGE_SAMPLER => make!(VkDescriptorGetInfoEXT { r#type: kind, pCombinedImageSampler: image }),
        Type::SAMPLED_IMAGE => make!(VkDescriptorGetInfoEXT { r#type: kind, pSampledImage: image }),
        Type::STORAGE_IMAGE => make!(VkDescriptorGetInfoEXT { r#type: kind, pStorageImage: image }),
        Type::INPUT_ATTACHMENT => make!(VkDescriptorGetInfoEXT { r#type: kind, pInputAttachmentImage: image }),
        Type::UNIFORM_TEXEL_BUFFER => make!(VkDescriptorGetInfoEXT { r#type: kind, pUniformTexelBuffer: range }),
        Type::STORAGE_TEXEL_BUFFER => make!(VkDescriptorGetInfoEXT { r#type: kind, pStorageTexelBuffer: range }),
        Type::UNIFORM_BUFFER => make!(VkDescriptorGetInfoEXT { r#type: kind, pUniformBuffer: range }),
        Type::STORAGE_BUFFER => make!(VkDescriptorGetInfoEXT { r#type: kind, pStorageBuffer: range }),
        _ => make!(VkDescriptorGetInfoEXT { r#type: kind, accelerationStructure: address }),
    };
    make!(vkGetDescriptorEXT(pDescriptorInfo: info))
}

fn for_heap(objects: &Objects, described: retakeDescriptor, address: u64) -> Call {
    let (kind, targets) = (described.descriptorType(), [make!(VkHostAddressRangeEXT {})]);
    let range = make!(VkDeviceAddressRangeEXT { address: address, size: described.range() });
    let mut info = make!(VkResourceDescriptorInfoEXT { r#type: kind });
    match kind {
        Type::SAMPLER => {
            let sampler = objects.info(Class::Sampler, described.sampler().0);
            return make!(vkWriteSamplerDescriptorsEXT(pSamplers: [sampler], pDescriptors: targets));
        }
        _ if described.imageView().0 != 0 => {
            let (view, layout) = (objects.info(Class::ImageView, described.imageView().0), described.imageLayout());
            let image = make!(VkImageDescriptorInfoEXT { pView: view, layout: adapt::layout(layout) });
            set!(&mut info, VkResourceDescriptorInfoEXT { pImage: image });
        }
        _ if address == 0 => {}
        Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER => {
            let texels = make!(VkTexelBufferDescriptorInfoEXT { format: described.format(), addressRange: range });
            set!(&mut info, VkResourceDescriptorInfoEXT { pTexelBuffer: texels });
        }
        _ => set!(&mut info, VkResourceDescriptorInfoEXT { pAddressRange: range }),
    }
    make!(vkWriteResourceDescriptorsEXT(pResources: [info], pDescriptors: targets))
}
