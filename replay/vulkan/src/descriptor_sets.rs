//! Allocates the replay's descriptor sets.

use crate::objects::Objects;
use crate::set_layouts::{binding_counts, set_layout};
use crate::{resources, script_builder};
use ash::vk::{self, DescriptorType};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::handle::VkDescriptorSet;
use retake_vulkan_schema::view::VkDescriptorSetLayoutBinding;
use retake_vulkan_schema::{Class, Fields, make, set};
use std::collections::BTreeMap;

/// Larger arrays of descriptors are made for descriptor indexing, whose drivers take holes.
const MAX_FILLED_DESCRIPTORS: u32 = 4096;

/// Allocates a set from a pool of its own, since the program may have reset and reused its pools within the frame.
pub fn allocate(objects: &mut Objects, set: VkDescriptorSet, mut call: Call) -> Result<(), Error> {
    let script = objects.source.script;
    let found = set_layout(script, set).zip(binding_counts(script, set));
    let (layout, bindings) = found.ok_or_else(|| Error::Invalid("the set's layout does not exist".into()))?;
    let bindings: Vec<_> = bindings.filter(|(_, count)| *count > 0).collect();
    let mut counts = BTreeMap::from([(DescriptorType::SAMPLER, 1)]);
    for (binding, count) in &bindings {
        *counts.entry(binding.descriptorType()).or_default() += u64::from(*count);
    }
    let sizes: Vec<_> = counts
        .iter()
        .map(|(kind, count)| make!(VkDescriptorPoolSize { r#type: *kind, descriptorCount: *count }))
        .collect();
    let is_updated_late = layout.flags().contains(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL);
    let flags = if is_updated_late { vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND } else { Default::default() };
    let mut pool = make!(VkDescriptorPoolCreateInfo { flags: flags, maxSets: 1, pPoolSizes: sizes });
    if counts.contains_key(&DescriptorType::INLINE_UNIFORM_BLOCK) {
        pool.chain(make!(VkDescriptorPoolInlineUniformBlockCreateInfo {
            maxInlineUniformBlockBindings: layout.bindingCount()
        }));
    }
    let pool = objects.create_own(make!(vkCreateDescriptorPool(pCreateInfo: pool)))?;
    set!(&mut call, VkDescriptorSetAllocateInfo { descriptorPool: pool });
    objects.create(call)?;
    bindings.into_iter().try_for_each(|(binding, count)| fill_samplers(objects, set, binding, count))
}

/// A capture leaves out descriptors whose objects are gone, and lavapipe 22 crashes on binding a set with a sampler
/// that was never written, even if nothing uses it.
fn fill_samplers(
    objects: &mut Objects,
    set: VkDescriptorSet,
    binding: VkDescriptorSetLayoutBinding,
    count: u32,
) -> Result<(), Error> {
    let is_sampler =
        [DescriptorType::SAMPLER, DescriptorType::COMBINED_IMAGE_SAMPLER].contains(&binding.descriptorType());
    if !is_sampler || !binding.pImmutableSamplers().is_empty() || count > MAX_FILLED_DESCRIPTORS {
        return Ok(());
    }
    let write = make!(VkWriteDescriptorSet {
        dstSet: set.0,
        dstBinding: binding.binding(),
        descriptorType: binding.descriptorType(),
        pImageInfo: vec![placeholder(objects)?; count as usize],
    });
    objects.device.call(&objects.prepare(&make!(vkUpdateDescriptorSets(pDescriptorWrites: [write])))?).map(drop)
}

fn placeholder(objects: &mut Objects) -> Result<Value, Error> {
    let sampler = objects.cached("placeholder sampler".into(), |objects| {
        objects.create_own(make!(vkCreateSampler(pCreateInfo: make!(VkSamplerCreateInfo {}))))
    })?;
    let view = objects.cached("placeholder view".into(), |objects| {
        let image = objects.create_own(script_builder::image(1, vk::ImageUsageFlags::SAMPLED))?;
        resources::give_memory(objects, &[(Class::Image, image)])?;
        objects.create_own(script_builder::view(image))
    })?;
    Ok(make!(VkDescriptorImageInfo { sampler: sampler, imageView: view, imageLayout: vk::ImageLayout::GENERAL }))
}
