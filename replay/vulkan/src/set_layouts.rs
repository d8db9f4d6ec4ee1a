//! What the layout of a descriptor set says of the set.

use ash::vk::{DescriptorBindingFlags, DescriptorType};
use retake_vulkan_schema::View;
use retake_vulkan_schema::handle::VkDescriptorSet;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{
    VkDescriptorSetLayoutBinding as Binding, VkDescriptorSetLayoutBindingFlagsCreateInfo,
    VkDescriptorSetLayoutCreateInfo, VkDescriptorSetVariableDescriptorCountAllocateInfo,
};

pub fn set_layout(objects: &dyn Creations, set: VkDescriptorSet) -> Option<VkDescriptorSetLayoutCreateInfo<'_>> {
    set.info(objects)?.pSetLayouts().next()?.info(objects)
}

/// Each binding of a set, with how many descriptors it has. `None` if the set or its layout does not exist.
pub fn binding_counts(
    objects: &dyn Creations,
    set: VkDescriptorSet,
) -> Option<impl Iterator<Item = (Binding<'_>, u32)>> {
    let layout = set_layout(objects, set)?;
    let variable = set.info(objects)?.chained::<VkDescriptorSetVariableDescriptorCountAllocateInfo>();
    // The specification makes a variable count that is not given zero.
    let variable = variable.and_then(|variable| variable.pDescriptorCounts().next()).unwrap_or(0);
    let flags = layout.chained::<VkDescriptorSetLayoutBindingFlagsCreateInfo>();
    Some(layout.pBindings().enumerate().map(move |(position, binding)| {
        let flags = flags.and_then(|flags| flags.pBindingFlags().get(position));
        let is_variable = flags.is_some_and(|flags| flags.contains(DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT));
        (binding, binding.descriptorCount().min(if is_variable { variable } else { u32::MAX }))
    }))
}

/// The binding and the element of each descriptor of a set that takes a dynamic offset, in the order of the offsets.
pub fn dynamic_descriptors(objects: &dyn Creations, set: VkDescriptorSet) -> impl Iterator<Item = (Binding<'_>, u32)> {
    let dynamic = [DescriptorType::UNIFORM_BUFFER_DYNAMIC, DescriptorType::STORAGE_BUFFER_DYNAMIC];
    let all = set_layout(objects, set).into_iter().flat_map(|layout| layout.pBindings());
    let mut bindings: Vec<_> = all.filter(|binding| dynamic.contains(&binding.descriptorType())).collect();
    bindings.sort_by_key(|binding| binding.binding());
    bindings.into_iter().flat_map(|binding| (0..binding.descriptorCount()).map(move |element| (binding, element)))
}
