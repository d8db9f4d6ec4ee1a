//! Objects of the replayer's own that live beside the capture's, each made once for its name.

use crate::objects::Objects;
use crate::resources;
use ash::vk::{self, BufferUsageFlags as Usage, DescriptorType, ImageLayout as Layout};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::{Class, field, make, set};

pub fn once(objects: &mut Objects, name: &str, call: Call) -> Result<u64, Error> {
    objects.cached(name.to_owned(), |objects| objects.create_own(call))
}

/// For shaders and for copies.
pub fn buffer(objects: &mut Objects, name: &str, bytes: u64) -> Result<u64, Error> {
    objects.cached(format!("buffer {name}"), |objects| {
        let mut usage = Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        if objects.device.offers.has(field::bufferDeviceAddress) {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        let buffer = objects
            .create_own(make!(vkCreateBuffer(pCreateInfo: make!(VkBufferCreateInfo { size: bytes, usage: usage }))))?;
        resources::give_memory(objects, &[(Class::Buffer, buffer)]).map(|()| buffer)
    })
}

pub fn shader_module(objects: &mut Objects, code: &[u8]) -> Result<u64, Error> {
    objects.create_own(make!(vkCreateShaderModule(pCreateInfo: make!(VkShaderModuleCreateInfo { pCode: code }))))
}

/// A layout and a set for all stages, with one binding for each of these descriptors, which are written anew.
pub fn descriptor_set(
    objects: &mut Objects,
    name: &str,
    descriptors: impl IntoIterator<Item = (DescriptorType, Value)>,
) -> Result<(u64, u64), Error> {
    let (mut bindings, mut sizes, mut writes) = (Vec::new(), Vec::new(), Vec::new());
    for (number, (kind, info)) in (0_u32..).zip(descriptors) {
        let stages = vk::ShaderStageFlags::ALL;
        bindings.push(make!(VkDescriptorSetLayoutBinding {
            binding: number,
            descriptorType: kind,
            descriptorCount: 1,
            stageFlags: stages
        }));
        sizes.push(make!(VkDescriptorPoolSize { r#type: kind, descriptorCount: 1 }));
        writes.push(match kind {
            DescriptorType::UNIFORM_BUFFER | DescriptorType::STORAGE_BUFFER => {
                make!(VkWriteDescriptorSet { dstBinding: number, descriptorType: kind, pBufferInfo: [info] })
            }
            _ => make!(VkWriteDescriptorSet { dstBinding: number, descriptorType: kind, pImageInfo: [info] }),
        });
    }
    let layout =
        make!(vkCreateDescriptorSetLayout(pCreateInfo: make!(VkDescriptorSetLayoutCreateInfo { pBindings: bindings })));
    let layout = once(objects, &format!("set layout of {name}"), layout)?;
    let pool =
        make!(vkCreateDescriptorPool(pCreateInfo: make!(VkDescriptorPoolCreateInfo { maxSets: 1, pPoolSizes: sizes })));
    let pool = once(objects, &format!("pool of {name}"), pool)?;
    let wanted = make!(VkDescriptorSetAllocateInfo { descriptorPool: pool, pSetLayouts: [layout] });
    let set = once(objects, &format!("set of {name}"), make!(vkAllocateDescriptorSets(pAllocateInfo: wanted)))?;
    writes.iter_mut().for_each(|write| set!(write, VkWriteDescriptorSet { dstSet: set }));
    objects.device.call(&objects.prepare(&make!(vkUpdateDescriptorSets(pDescriptorWrites: writes)))?)?;
    Ok((layout, set))
}

/// A barrier that takes a `VkImageSubresourceRange` of each image from one layout to another.
pub fn transitions(changes: impl IntoIterator<Item = (u64, Value, Layout, Layout)>) -> Call {
    let (all, any) =
        (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
    let barrier = |(image, range, old, new): (u64, Value, Layout, Layout)| {
        make!(VkImageMemoryBarrier {
            srcAccessMask: any,
            dstAccessMask: any,
            oldLayout: old,
            newLayout: new,
            srcQueueFamilyIndex: vk::QUEUE_FAMILY_IGNORED,
            dstQueueFamilyIndex: vk::QUEUE_FAMILY_IGNORED,
            image: image,
            subresourceRange: range,
        })
    };
    make!(vkCmdPipelineBarrier(srcStageMask: all, dstStageMask: all, pImageMemoryBarriers: Vec::from_iter(changes.into_iter().map(barrier))))
}
