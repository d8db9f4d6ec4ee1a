//! The descriptors that one bind point sees.

use super::descriptor_memory::MemoryContents;
use crate::checked_script::CheckedScript;
use crate::set_layouts::{dynamic_descriptors, set_layout};
use crate::textures::Source;
use ash::vk::ImageLayout;
use retake_format::Call;
use retake_spirv::binding_name;
use retake_vulkan_schema::handle::VkPipelineLayout;
use retake_vulkan_schema::view::{
    BindDescriptorSets, PushDescriptorSet, VkDescriptorSetLayoutCreateInfo, VkWriteDescriptorSet,
    VkWriteDescriptorSetAccelerationStructureKHR, vkUpdateDescriptorSets,
};
use retake_vulkan_schema::{Script, View};
use std::collections::{BTreeMap, HashMap};

/// Of a bindless array, only the first descriptors are listed.
pub const MAX_ELEMENTS: u32 = 64;

#[derive(Clone, Copy)]
pub enum Descriptor {
    /// Its view is null in a sampler.
    Image(Source),
    Buffer {
        buffer: u64,
        offset: u64,
        range: u64,
    },
    Structure(u64),
}

/// By binding and element.
pub type Descriptors = BTreeMap<(u32, u32), Descriptor>;

/// The sets of a script, as the host has written them so far.
#[derive(Default)]
pub struct SetContents<'a> {
    script: Option<&'a Script>,
    written: HashMap<u64, Descriptors>,
    pub memory: MemoryContents<'a>,
}

impl<'a> SetContents<'a> {
    pub fn new(source: &'a CheckedScript<'a>) -> Self {
        Self { script: Some(source.script), written: HashMap::new(), memory: MemoryContents::new(source) }
    }

    pub fn follow(&mut self, call: &Call) {
        for each in vkUpdateDescriptorSets::of(call).into_iter().flat_map(|update| update.pDescriptorWrites()) {
            write(self.written.entry(each.dstSet().0).or_default(), each);
        }
    }

    /// Those of one set of a bind, with their dynamic offsets added.
    fn bound_by(&self, bind: BindDescriptorSets, position: usize) -> Option<Descriptors> {
        let (script, set) = (self.script?, bind.pDescriptorSets().get(position)?);
        let mut descriptors = self.written.get(&set.0).cloned().unwrap_or_default();
        let before = bind.pDescriptorSets().take(position).flat_map(|set| dynamic_descriptors(script, set)).count();
        for ((binding, element), dynamic) in dynamic_descriptors(script, set).zip(bind.pDynamicOffsets().skip(before)) {
            if let Some(Descriptor::Buffer { offset, .. }) = descriptors.get_mut(&(binding.binding(), element)) {
                *offset = offset.saturating_add(dynamic.into());
            }
        }
        Some(with_immutable_samplers(descriptors, set_layout(script, set)))
    }

    /// Those of a set in a descriptor buffer; or with no address, of one that has only embedded samplers.
    fn in_buffer(&self, layout: VkPipelineLayout, number: u32, address: Option<u64>) -> Option<Descriptors> {
        let layout = layout.info(self.script?)?.pSetLayouts().get(number as usize)?;
        let descriptors = address.and_then(|address| self.memory.set(layout, address)).unwrap_or_default();
        Some(with_immutable_samplers(descriptors, layout.info(self.script?)))
    }
}

fn with_immutable_samplers(
    mut descriptors: Descriptors,
    layout: Option<VkDescriptorSetLayoutCreateInfo>,
) -> Descriptors {
    for binding in layout.into_iter().flat_map(|layout| layout.pBindings()) {
        for (element, sampler) in (0..MAX_ELEMENTS).zip(binding.pImmutableSamplers()) {
            let alone = Descriptor::Image(Source { view: 0, sampler: 0, layout: ImageLayout::UNDEFINED });
            if let Descriptor::Image(image) = descriptors.entry((binding.binding(), element)).or_insert(alone) {
                image.sampler = sampler.0;
            }
        }
    }
    descriptors
}

enum Set<'a> {
    /// A command, and the set's position in it. A frame binds far more sets than are ever looked into.
    Bound(BindDescriptorSets<'a>, usize),
    Pushed(Descriptors),
    /// At a captured address, unless it has only embedded samplers.
    InBuffer(VkPipelineLayout, Option<u64>),
}

/// By set number.
#[derive(Default)]
pub struct Sets<'a>(BTreeMap<u32, Set<'a>>);

impl<'a> Sets<'a> {
    pub fn bind(&mut self, bind: BindDescriptorSets<'a>) {
        let sets = (0..bind.pDescriptorSets().len()).map(|position| Set::Bound(bind, position));
        self.0.extend((bind.firstSet()..u32::MAX).zip(sets));
    }

    pub fn place(&mut self, number: u32, layout: VkPipelineLayout, address: Option<u64>) {
        self.0.insert(number, Set::InBuffer(layout, address));
    }

    /// A push adds to earlier pushes, and replaces a bound set.
    pub fn push(&mut self, push: PushDescriptorSet) {
        let mut pushed = match self.0.remove(&push.set()) {
            Some(Set::Pushed(earlier)) => earlier,
            _ => Descriptors::new(),
        };
        push.pDescriptorWrites().for_each(|each| write(&mut pushed, each));
        self.0.insert(push.set(), Set::Pushed(pushed));
    }

    /// Each with its name.
    pub fn descriptors(&self, contents: &SetContents) -> Vec<(String, Descriptor)> {
        let of_set = |(&number, set): (&u32, &Set)| {
            let descriptors = match set {
                Set::Bound(bind, position) => contents.bound_by(*bind, *position),
                Set::Pushed(pushed) => Some(pushed.clone()),
                Set::InBuffer(layout, address) => contents.in_buffer(*layout, number, *address),
            };
            named(number, descriptors.unwrap_or_default())
        };
        self.0.iter().flat_map(of_set).collect()
    }
}

pub fn named(set: u32, descriptors: Descriptors) -> impl Iterator<Item = (String, Descriptor)> {
    descriptors.into_iter().map(move |((binding, element), descriptor)| {
        let index = if element > 0 { format!("[{element}]") } else { String::new() };
        (binding_name(set, binding) + &index, descriptor)
    })
}

fn write(descriptors: &mut Descriptors, write: VkWriteDescriptorSet) {
    let images = write.pImageInfo().map(|info| {
        Descriptor::Image(Source { view: info.imageView().0, sampler: info.sampler().0, layout: info.imageLayout() })
    });
    let buffers = write.pBufferInfo().map(|info| Descriptor::Buffer {
        buffer: info.buffer().0,
        offset: info.offset(),
        range: info.range(),
    });
    let link = write.chained::<VkWriteDescriptorSetAccelerationStructureKHR>();
    let structures =
        link.into_iter().flat_map(|link| link.pAccelerationStructures()).map(|it| Descriptor::Structure(it.0));
    let places = (write.dstArrayElement()..MAX_ELEMENTS).map(|element| (write.dstBinding(), element));
    descriptors.extend(places.zip(images.chain(buffers).chain(structures)));
}
