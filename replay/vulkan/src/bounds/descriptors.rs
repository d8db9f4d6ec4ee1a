//! Descriptor sets and push constants.

use super::limits::{Checked, fits, in_rest_of_buffer, require};
use crate::set_layouts::{binding_counts, dynamic_descriptors};
use ash::vk::DescriptorType;
use retake_format::{Call, Value};
use retake_vulkan_schema::view::{
    BindDescriptorSets, PushConstants, VkCopyDescriptorSet, VkDescriptorBufferInfo, VkDescriptorSetAllocateInfo,
    VkDescriptorSetLayoutBinding, VkWriteDescriptorSet, VkWriteDescriptorSetInlineUniformBlock, vkUpdateDescriptorSets,
};
use retake_vulkan_schema::{Script, View};

/// Above any device's limit, and below what would overrun a driver's own arrays by much.
const MAX_PUSH_CONSTANT_BYTES: u32 = 4096;
const MAX_BINDING_NUMBER: u32 = 1 << 20;
const MAX_DESCRIPTORS: u32 = 1 << 24;

pub fn call(script: &Script, call: &Call) -> Checked {
    if let Some(push) = PushConstants::of(call) {
        require(fits(push.offset(), push.size(), MAX_PUSH_CONSTANT_BYTES), "its constants lie too far")
    } else if let Some(bind) = BindDescriptorSets::of(call) {
        bind_sets(script, bind)
    } else if let Some(update) = vkUpdateDescriptorSets::of(call) {
        update.pDescriptorCopies().try_for_each(|copy| copy_within_binding(script, copy))?;
        update.pDescriptorWrites().try_for_each(|write| write_set(script, write))
    } else {
        Ok(())
    }
}

pub fn structure(script: &Script, value: &Value) -> Checked {
    if let Some(binding) = VkDescriptorSetLayoutBinding::of(value) {
        require(
            binding.binding() < MAX_BINDING_NUMBER && binding.descriptorCount() <= MAX_DESCRIPTORS,
            "a binding lies too far, or has too many descriptors",
        )
    } else if let Some(allocation) = VkDescriptorSetAllocateInfo::of(value) {
        require(allocation.descriptorSetCount() == 1, "it must make exactly one set")
    } else if let Some(info) = VkDescriptorBufferInfo::of(value) {
        in_rest_of_buffer(script, info.buffer(), info.offset(), info.range())
    } else {
        Ok(())
    }
}

fn bind_sets(script: &Script, bind: BindDescriptorSets) -> Checked {
    if bind.layout().0 != 0 {
        let layout = bind.layout().info(script).ok_or("it names a pipeline layout that does not exist")?;
        let is_inside = fits(bind.firstSet(), bind.descriptorSetCount(), layout.setLayoutCount());
        require(is_inside, "it binds sets that its layout lacks")?;
    }
    let (wanted, offsets) =
        (bind.pDescriptorSets().flat_map(|set| dynamic_descriptors(script, set)), bind.pDynamicOffsets().len());
    require(wanted.take(offsets + 1).count() == offsets, "its dynamic offsets do not fit its sets")
}

/// The layer copies only to fill a run of equal descriptors.
fn copy_within_binding(script: &Script, copy: VkCopyDescriptorSet) -> Checked {
    let is_within = (copy.srcSet().0, copy.srcBinding()) == (copy.dstSet().0, copy.dstBinding());
    require(is_within, "it copies descriptors from one binding to another")?;
    let mut bindings = binding_counts(script, copy.dstSet()).ok_or("it copies in a set that does not exist")?;
    let found = bindings.find(|(binding, _)| binding.binding() == copy.dstBinding());
    let (_, count) = found.ok_or("it copies in a binding that its set lacks")?;
    let (from, to, copied) = (copy.srcArrayElement(), copy.dstArrayElement(), copy.descriptorCount());
    require(fits(from, copied, to) && fits(to, copied, count), "its copy overlaps itself or leaves its binding")
}

fn write_set(script: &Script, write: VkWriteDescriptorSet) -> Checked {
    let mut bindings = binding_counts(script, write.dstSet()).ok_or("it writes to a set that does not exist")?;
    let found = bindings.find(|(binding, _)| binding.binding() == write.dstBinding());
    let (binding, count) = found.ok_or("it writes to a binding that its set lacks")?;
    let is_typed = [write.descriptorType(), DescriptorType::MUTABLE_EXT].contains(&binding.descriptorType());
    let bytes = write.chained::<VkWriteDescriptorSetInlineUniformBlock>().map(|block| block.dataSize());
    let is_whole =
        write.descriptorType() != DescriptorType::INLINE_UNIFORM_BLOCK || bytes == Some(write.descriptorCount());
    require(
        is_typed && is_whole && fits(write.dstArrayElement(), write.descriptorCount(), count),
        "its descriptors do not fit their binding",
    )
}
