//! The descriptors that a draw finds in descriptor buffers and heaps.

use super::descriptors::{Descriptor, Descriptors, MAX_ELEMENTS, named};
use super::{Bound, Push, SetCommand};
use crate::checked_script::CheckedScript;
use crate::descriptor_memory::{Catalogue, Storage};
use crate::pipelines::StageShader;
use crate::textures::Source;
use ash::vk::{DescriptorType, ImageLayout};
use retake_format::Call;
use retake_spirv::{Module, Resource, ResourceKind};
use retake_vulkan_schema::descriptor_memory::binding_ranges;
use retake_vulkan_schema::handle::VkDescriptorSetLayout;
use retake_vulkan_schema::ranges::Ranges;
use retake_vulkan_schema::view::{
    BindEmbeddedSamplers, CopyBuffer, SetDescriptorBufferOffsets, VkBindHeapInfoEXT,
    VkDescriptorSetAndBindingMappingEXT as Mapping, VkPushDataInfoEXT, VkSamplerCreateInfo, retakeDescriptor,
    retakeDescriptorContents, vkCmdBindDescriptorBuffersEXT, vkCmdFillBuffer, vkCmdUpdateBuffer,
};
use retake_vulkan_schema::{Class, Fields, View, cmd};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// How many copies of copies are followed.
const MAX_COPIES: usize = 4;
/// A combined index has the image's in these low bits, and the sampler's above.
const IMAGE_INDEX_BITS: u32 = 20;

enum Origin<'a> {
    Contents(retakeDescriptorContents<'a>),
    /// A buffer, and an offset.
    Copy(u64, u64),
    Data,
}

/// What has been written to buffers so far. A frame writes far more than is ever looked at, so it is kept as it comes.
#[derive(Default)]
pub struct MemoryContents<'a> {
    source: Option<&'a CheckedScript<'a>>,
    /// Each with its buffer.
    writes: Vec<(u64, Range<u64>, Origin<'a>)>,
}

/// The captured addresses of the heaps that are bound.
#[derive(Clone, Copy, Default)]
pub struct Heaps {
    pub samplers: u64,
    pub resources: u64,
}

impl<'a> Bound<'a> {
    pub(super) fn follow_descriptor_memory(&mut self, call: &'a Call) {
        if call.command == cmd::vkCmdBindDescriptorBuffersEXT {
            self.descriptor_buffers = Some(call);
            for point in [&mut self.graphics, &mut self.compute] {
                point.binds.retain(|bind| SetDescriptorBufferOffsets::of(bind.call).is_none());
            }
        } else if let Some(set) = SetDescriptorBufferOffsets::of(call) {
            let buffers = self.descriptor_buffers.and_then(vkCmdBindDescriptorBuffersEXT::of);
            for point in self.points(set.pipelineBindPoint(), set.stageFlags()) {
                for (number, (index, offset)) in
                    (set.firstSet()..u32::MAX).zip(set.pBufferIndices().zip(set.pOffsets()))
                {
                    let buffer = buffers.and_then(|bind| bind.pBindingInfos().get(index as usize));
                    point.sets.place(number, set.layout(), buffer.map(|it| it.address().wrapping_add(offset)));
                }
                point.add_bind(SetCommand { call, sets: (set.firstSet(), set.setCount()), pushed: None });
            }
        } else if let Some(bind) = BindEmbeddedSamplers::of(call) {
            for point in self.points(bind.pipelineBindPoint(), bind.stageFlags()) {
                point.sets.place(bind.set(), bind.layout(), None);
                point.add_bind(SetCommand { call, sets: (bind.set(), 1), pushed: None });
            }
        } else if let Some(heap) = VkBindHeapInfoEXT::of(call) {
            let is_samplers = call.command == cmd::vkCmdBindSamplerHeapEXT;
            *(if is_samplers { &mut self.heaps.samplers } else { &mut self.heaps.resources }) =
                heap.heapRange().address();
        } else if let Some(push) = VkPushDataInfoEXT::of(call) {
            let own = Push { call, span: (push.offset(), push.data().size() as u32), data: push.data().address() };
            [&mut self.graphics, &mut self.compute].into_iter().for_each(|point| point.add_push(own));
        }
    }

    /// The command that bound the descriptor buffers.
    pub fn descriptor_buffers(&self) -> Option<&'a Call> {
        self.descriptor_buffers
    }

    /// The commands that bring the sets of both bind points back, after descriptor buffers have been bound again and
    /// the set with this number has been selected.
    ///
    /// Embedded samplers are left out unless that or the commands before them may disturb them. Once a descriptor buffer
    /// is bound, lavapipe writes embedded samplers over its first bytes.
    pub fn set_commands(&self, number: u32) -> Vec<&'a Call> {
        let other = if self.is_dispatch() { &self.graphics } else { &self.compute };
        let mut calls = Vec::new();
        for (point, first_replaced) in [(other, u32::MAX), (self.point(), number)] {
            let mut layouts = BTreeSet::new();
            for bind in &point.binds {
                bind.call.visit_handles(|_, class, id| layouts.extend((class == Class::PipelineLayout).then_some(id)));
                let may_be_lost = layouts.len() > 1 || bind.sets.0 >= first_replaced;
                calls.extend((may_be_lost || BindEmbeddedSamplers::of(bind.call).is_none()).then_some(bind.call));
            }
        }
        calls
    }

    /// Each with its name.
    pub(super) fn descriptors(&self) -> Vec<(String, Descriptor)> {
        let memory = &self.contents.memory;
        let Some(source) = memory.source.filter(|source| self.uses_heaps(source)) else {
            return self.point().sets.descriptors(&self.contents);
        };
        // Whoever asks also reads the shaders and the constants, and reports what is wrong with those.
        let (shaders, pushed) =
            (self.shaders(source.script).unwrap_or_default(), self.push_constants(source).unwrap_or_default());
        let mut sets = BTreeMap::<u32, Descriptors>::new();
        for (set, descriptors) in shaders.iter().flat_map(|shader| memory.mapped(self.heaps, shader, &pushed)) {
            sets.entry(set).or_default().extend(descriptors);
        }
        sets.into_iter().flat_map(|(set, descriptors)| named(set, descriptors)).collect()
    }

    fn uses_heaps(&self, source: &CheckedScript) -> bool {
        let has_mappings = |shaders: Vec<StageShader>| shaders.iter().any(|shader| shader.mappings.is_some());
        Storage::of(&self.parts(source.script)) == Storage::Heaps || self.shaders(source.script).is_ok_and(has_mappings)
    }
}

impl<'a> MemoryContents<'a> {
    pub fn new(source: &'a CheckedScript<'a>) -> Self {
        Self { source: Some(source).filter(|source| source.descriptors.all().next().is_some()), writes: Vec::new() }
    }

    pub fn follow(&mut self, position: usize) {
        let Some(script) = self.source.map(|source| source.script) else { return };
        let mut add = |buffer: u64, offset: u64, size: u64, origin| {
            self.writes.push((buffer, offset..offset.saturating_add(size), origin))
        };
        let call = &script.calls[position];
        if let Some(contents) = retakeDescriptorContents::of(call) {
            add(contents.buffer().0, contents.offset(), contents.size(), Origin::Contents(contents));
        } else if let Some(update) = vkCmdUpdateBuffer::of(call) {
            let origin = Catalogue::contents_of_update(script, position).map_or(Origin::Data, Origin::Contents);
            add(update.dstBuffer().0, update.dstOffset(), update.dataSize(), origin);
        } else if let Some(fill) = vkCmdFillBuffer::of(call) {
            add(fill.dstBuffer().0, fill.dstOffset(), fill.size(), Origin::Data);
        } else if let Some(copy) = CopyBuffer::of(call) {
            for it in copy.pRegions() {
                add(copy.dstBuffer().0, it.dstOffset(), it.size(), Origin::Copy(copy.srcBuffer().0, it.srcOffset()));
            }
        }
    }

    /// The descriptors that start in some bytes at a captured address, each with its offset from that.
    fn at(&self, address: u64, bytes: u64) -> Vec<(u64, retakeDescriptor<'a>)> {
        let place = self.source.and_then(|source| source.descriptors.place_of(address));
        let range = |start: u64| start..start.saturating_add(bytes);
        place.map(|it| self.within(self.writes.len(), it.buffer, range(it.offset), MAX_COPIES)).unwrap_or_default()
    }

    /// The same for a range of a buffer, as the first few writes left it.
    fn within(&self, writes: usize, buffer: u64, range: Range<u64>, copies: usize) -> Vec<(u64, retakeDescriptor<'a>)> {
        let (Some(source), mut found) = (self.source, Vec::new()) else { return Vec::new() };
        let mut open = Ranges::from_iter(std::iter::once(range.clone()));
        for (index, (_, written, origin)) in
            self.writes[..writes].iter().enumerate().rev().filter(|it| it.1.0 == buffer)
        {
            for part in open.within(written.clone()) {
                let (inside, before) = (part.start - written.start..part.end - written.start, part.start - range.start);
                match *origin {
                    Origin::Contents(contents) => {
                        for run in Catalogue::decode(source, contents).iter().flat_map(|data| data.runs()) {
                            let offsets = run.offsets_in(inside.clone()).map(|offset| before + offset - inside.start);
                            found.extend(
                                offsets.filter_map(|at| Some((at, source.descriptors.descriptor(run.descriptor)?))),
                            );
                        }
                    }
                    Origin::Copy(from, start) if copies > 0 => {
                        let copied = self.within(index, from, start + inside.start..start + inside.end, copies - 1);
                        found.extend(copied.into_iter().map(|(offset, descriptor)| (before + offset, descriptor)));
                    }
                    _ => {}
                }
            }
            if open.overlaps(written.clone()) {
                open = open.without(&Ranges::from_iter(std::iter::once(written.clone())));
            }
        }
        found
    }

    /// Those of a set at a captured address.
    pub fn set(&self, layout: VkDescriptorSetLayout, address: u64) -> Option<Descriptors> {
        let (source, mut all) = (self.source?, Descriptors::new());
        let offsets = source.descriptors.set_offsets.get(&layout.0)?;
        for (binding, range) in binding_ranges(layout.info(source.script)?, offsets.pOffsets(), offsets.size()) {
            let (bytes, count) = (range.end.saturating_sub(range.start), u64::from(binding.descriptorCount()));
            let room = (bytes / count).max(1);
            for (offset, it) in
                self.at(address.wrapping_add(range.start), bytes.min(room.saturating_mul(MAX_ELEMENTS.into())))
            {
                let stride =
                    if binding.descriptorType() == DescriptorType::MUTABLE_EXT { room } else { it.size().into() };
                let element = u32::try_from(offset / stride).ok().filter(|element| *element < MAX_ELEMENTS);
                all.extend(element.map(|element| (binding.binding(), element)).zip(listed(it)));
            }
        }
        Some(all)
    }

    /// What a shader's bindings are mapped to, by set. Only mappings by a constant or by a pushed index are followed.
    pub fn mapped(&self, heaps: Heaps, shader: &StageShader, pushed: &[u8]) -> Vec<(u32, Descriptors)> {
        let code = self.source.zip(shader.mappings).and_then(|(source, _)| source.bytes(shader.code).ok());
        let resources = code.and_then(Module::parse).map(|module| module.resources()).unwrap_or_default();
        let of_resource = |resource: Resource| {
            let mapping = shader.mappings?.pMappings().find(|mapping| applies(*mapping, &resource))?;
            let embedded = self.embedded_sampler(mapping);
            let element = |element: u32| {
                if resource.kind == ResourceKind::Sampler && embedded.is_some() {
                    return Some((resource.binding, element)).zip(embedded);
                }
                let index = u64::from(resource.binding - mapping.firstBinding()) + u64::from(element);
                let (own, sampler) = heap_offsets(mapping, index, pushed)?;
                let find = |heap: u64, offset: u64| listed(self.at(heap.wrapping_add(offset), 1).pop()?.1);
                let heap = if resource.kind == ResourceKind::Sampler { heaps.samplers } else { heaps.resources };
                let mut descriptor = find(heap, own)?;
                if let (Descriptor::Image(image), ResourceKind::SampledImage) = (&mut descriptor, resource.kind) {
                    let Descriptor::Image(apart) = embedded.or_else(|| find(heaps.samplers, sampler?))? else {
                        return None;
                    };
                    image.sampler = apart.sampler;
                }
                Some(((resource.binding, element), descriptor))
            };
            Some((
                resource.set,
                (0..resource.count.unwrap_or(MAX_ELEMENTS).min(MAX_ELEMENTS)).filter_map(element).collect(),
            ))
        };
        resources.into_iter().filter_map(of_resource).collect()
    }

    fn embedded_sampler(&self, mapping: Mapping) -> Option<Descriptor> {
        let info = mapping.nested::<VkSamplerCreateInfo>().pop()?.to_value();
        let (sampler, _) = self.source?.descriptors.embedded_samplers().find(|(_, known)| **known == info)?;
        Some(Descriptor::Image(Source { view: 0, sampler, layout: ImageLayout::UNDEFINED }))
    }
}

fn applies(mapping: Mapping, resource: &Resource) -> bool {
    // The bits of `VkSpirvResourceTypeFlagsEXT`. Whether a resource is read-only is not told apart.
    let bits = match resource.kind {
        ResourceKind::Sampler => 0x01,
        ResourceKind::Image => 0x02,
        ResourceKind::StorageImage => 0x0c,
        ResourceKind::SampledImage => 0x10,
        ResourceKind::UniformBuffer => 0x20,
        ResourceKind::StorageBuffer => 0xc0,
    };
    let is_inside = resource.binding.checked_sub(mapping.firstBinding()).is_some_and(|it| it < mapping.bindingCount());
    mapping.descriptorSet() == resource.set && is_inside && mapping.resourceMask() & bits != 0
}

/// Of a resource, and of the sampler that it may be combined with.
fn heap_offsets(mapping: Mapping, index: u64, pushed: &[u8]) -> Option<(u64, Option<u64>)> {
    let place = |start: u32, array_stride: u32| u64::from(start).wrapping_add(index.wrapping_mul(array_stride.into()));
    if let Some(it) = mapping.constantOffset() {
        let sampler = Some(place(it.samplerHeapOffset(), it.samplerHeapArrayStride()));
        return Some((place(it.heapOffset(), it.heapArrayStride()), sampler));
    }
    let it = mapping.pushIndex()?;
    let word = |offset: u32| Some(u32::from_le_bytes(*pushed.get(offset as usize..)?.first_chunk()?));
    let (own, sampler) = match word(it.pushOffset())? {
        both if it.useCombinedImageSamplerIndex() => (both % (1 << IMAGE_INDEX_BITS), Some(both >> IMAGE_INDEX_BITS)),
        own => (own, word(it.samplerPushOffset())),
    };
    let stepped = |start: u64, steps: u32, stride: u32| start.wrapping_add(u64::from(steps) * u64::from(stride));
    let sampler = sampler.map(|steps| {
        stepped(place(it.samplerHeapOffset(), it.samplerHeapArrayStride()), steps, it.samplerHeapIndexStride())
    });
    Some((stepped(place(it.heapOffset(), it.heapArrayStride()), own, it.heapIndexStride()), sampler))
}

/// `None` for a null descriptor, and for an acceleration structure.
fn listed(it: retakeDescriptor) -> Option<Descriptor> {
    let (view, sampler, layout) = (it.imageView().0, it.sampler().0, it.imageLayout());
    match it.buffer().0 {
        0 => (view != 0 || sampler != 0).then_some(Descriptor::Image(Source { view, sampler, layout })),
        buffer => Some(Descriptor::Buffer { buffer, offset: it.offset(), range: it.range() }),
    }
}
