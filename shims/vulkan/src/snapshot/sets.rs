//! Writes a descriptor set into the capture when a submit first names it, and after that only what changes in it.

use super::Recorder;
use super::mentions::is_usable;
use crate::tracking::Objects;
use crate::tracking::descriptors::{Descriptor, LayoutBinding, Set, write_of};
use ash::vk::{DescriptorType, Handle};
use retake_format::{Section, Value};
use retake_vulkan_schema::{Fields, field_mut, make, set};
use std::ops::Range;

/// An update ends once it has this many descriptors, so that a replay repeats only the updates that its frames undo.
const UPDATE_DESCRIPTORS: usize = 4096;
/// Of a run of equal descriptors, so many are written. The rest are copies of them.
const WRITTEN_OF_RUN: usize = 64;

/// The arguments of one `vkUpdateDescriptorSets`, but for its set.
#[derive(Default)]
struct Update {
    /// Each with its binding and its first element.
    writes: Vec<(u32, usize, Vec<Descriptor>)>,
    blocks: Vec<Value>,
    copies: Vec<Value>,
    descriptors: usize,
}

impl Recorder {
    /// Returns the set's id.
    pub(super) fn descriptor_set(&mut self, objects: &mut Objects, handle: u64) -> Option<u64> {
        let set = objects.descriptors.sets.get(&handle)?;
        if self.mentions.sets.get(&set.id).is_some_and(|saved| saved.updates == set.updates) {
            return Some(set.id);
        }
        let (set, device) = (set.clone(), self.device.api.handle().as_raw());
        let before = self.mentions.sets.remove(&set.id);
        if before.is_none() {
            self.allocate_set(objects, &set);
        }
        for Update { writes, mut blocks, mut copies, .. } in updates(objects, &set, before.as_ref()) {
            blocks.extend(writes.iter().map(|(binding, first, descriptors)| write_of(*binding, *first, descriptors)));
            let mut call = make!(vkUpdateDescriptorSets(device: device, pDescriptorWrites: blocks));
            self.rename(objects, &mut call, &[]);
            for write in field_mut!(&mut call, vkUpdateDescriptorSets.pDescriptorWrites).items() {
                set!(write, VkWriteDescriptorSet { dstSet: set.id });
            }
            if !copies.is_empty() {
                copies.iter_mut().for_each(|copy| set!(copy, VkCopyDescriptorSet { srcSet: set.id, dstSet: set.id }));
                set!(&mut call, vkUpdateDescriptorSets { pDescriptorCopies: copies });
            }
            self.recording.call(if before.is_none() { Section::Setup } else { Section::Frames }, &call);
        }
        Some(self.mentions.sets.entry(set.id).or_insert(set).id)
    }

    fn allocate_set(&mut self, objects: &mut Objects, set: &Set) {
        let mut info =
            make!(VkDescriptorSetAllocateInfo { descriptorPool: set.pool, pSetLayouts: [set.layout.object.handle] });
        if let Some(count) = set.variable_count {
            info.chain(make!(VkDescriptorSetVariableDescriptorCountAllocateInfo { pDescriptorCounts: [count] }));
        }
        let mut call = make!(vkAllocateDescriptorSets(device: self.device.api.handle().as_raw(), pAllocateInfo: info));
        self.rename(objects, &mut call, std::slice::from_ref(&set.layout.object));
        set!(&mut call, vkAllocateDescriptorSets { pDescriptorSets: set.id });
        self.recording.call(Section::Setup, &call);
    }
}

impl Update {
    fn add_run(&mut self, binding: u32, elements: Range<usize>, descriptor: Descriptor) {
        let mut done = elements.len().min(WRITTEN_OF_RUN);
        let written = std::iter::repeat_n(descriptor, done);
        match self.writes.last_mut() {
            Some((same, first, descriptors))
                if (*same, *first + descriptors.len(), descriptors[0].kind)
                    == (binding, elements.start, descriptor.kind) =>
            {
                descriptors.extend(written)
            }
            _ => self.writes.push((binding, elements.start, written.collect())),
        }
        while done < elements.len() {
            let count = done.min(elements.len() - done);
            self.copies.push(make!(VkCopyDescriptorSet {
                srcBinding: binding,
                srcArrayElement: elements.start,
                dstBinding: binding,
                dstArrayElement: elements.start + done,
                descriptorCount: count
            }));
            done += count;
        }
        self.descriptors += elements.len();
    }
}

/// Updates for what differs in a set. A set may hold descriptors of objects that are gone, as long as nothing uses them.
fn updates(objects: &Objects, set: &Set, before: Option<&Set>) -> Vec<Update> {
    let (mut updates, mut open, empty) = (Vec::new(), Update::default(), Default::default());
    for binding in &set.layout.bindings {
        if binding.kind == DescriptorType::INLINE_UNIFORM_BLOCK {
            open.blocks.extend(changed_block(binding, set, before));
            continue;
        }
        if binding.has_own_samplers && binding.kind == DescriptorType::SAMPLER {
            continue;
        }
        let old = before.map_or(&empty, |before| &before.descriptors);
        for (places, mut descriptor) in set.descriptors.changes(old, binding.first..binding.first + binding.count) {
            if binding.has_own_samplers {
                descriptor.words[0] = 0;
            }
            let is_intact = |(class, handle)| {
                objects
                    .get(class, handle)
                    .is_some_and(|object| object.id <= descriptor.newest_id && is_usable(objects, object))
            };
            if !descriptor.handles().all(is_intact) {
                continue;
            }
            let end = places.end - binding.first;
            for start in (places.start - binding.first..end).step_by(UPDATE_DESCRIPTORS) {
                open.add_run(binding.number, start..end.min(start + UPDATE_DESCRIPTORS), descriptor);
                if open.descriptors >= UPDATE_DESCRIPTORS {
                    updates.push(std::mem::take(&mut open));
                }
            }
        }
    }
    updates.extend((open.descriptors > 0 || !open.blocks.is_empty()).then_some(open));
    updates
}

/// The write of an inline block, if it differs.
fn changed_block(binding: &LayoutBinding, set: &Set, before: Option<&Set>) -> Option<Value> {
    let block = |set: &Set| set.bytes.iter().skip(binding.first).take(binding.count).copied().collect::<Vec<_>>();
    let bytes = Some(block(set)).filter(|bytes| *bytes != before.map(block).unwrap_or_default())?;
    Some(make!(VkWriteDescriptorSet {
        pNext: make!(VkWriteDescriptorSetInlineUniformBlock { pData: &bytes[..] }),
        dstBinding: binding.number,
        descriptorCount: bytes.len(),
        descriptorType: binding.kind
    }))
}
