//! Which bytes of which buffers a submit's commands may read descriptors from.

use super::recognise::Holds;
use crate::descriptor_table::calls::heap_properties;
use crate::snapshot::Recorder;
use crate::snapshot::buffers::{buffers_at, size_of_buffer};
use crate::snapshot::mentions::is_usable;
use crate::tracking::{Object, Objects};
use ash::vk::DescriptorType as Type;
use retake_format::{Call, NoteKind};
use retake_vulkan_schema::descriptor_memory::holds_descriptors;
use retake_vulkan_schema::ranges::Ranges;
use retake_vulkan_schema::view::{
    CopyBuffer, PushDescriptorSet, SetDescriptorBufferOffsets, VkBindHeapInfoEXT, VkBufferCreateInfo,
    VkPipelineLayoutCreateInfo, vkCmdBindDescriptorBuffersEXT,
};
use retake_vulkan_schema::{Class, Operation, View, cmd, operation};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// A buffer, and an offset in it.
type BufferPlace = (Arc<Object>, u64);

/// No search takes longer steps.
pub const MAX_STEP: u64 = 16;

/// What an area holds, and its start's remainder by [`MAX_STEP`]. Areas that agree in both can be searched as one.
pub type AreaKind = (Holds, u64);

/// The areas of one buffer.
pub struct BufferAreas {
    pub buffer: Arc<Object>,
    pub areas: BTreeMap<AreaKind, Vec<Range<u64>>>,
    /// What a heap leaves to the driver.
    pub reserved: Vec<Range<u64>>,
}

/// By the id of their buffer.
pub type Areas = BTreeMap<u64, BufferAreas>;

impl BufferAreas {
    pub fn all(&self) -> impl Iterator<Item = Range<u64>> {
        self.areas.values().flatten().cloned()
    }

    fn add(&mut self, holds: Holds, range: Range<u64>) {
        let inside = range.start..range.end.min(size_of_buffer(&self.buffer));
        self.areas.entry((holds, inside.start % MAX_STEP)).or_default().extend((!inside.is_empty()).then_some(inside));
    }
}

fn areas_of<'a>(all: &'a mut Areas, buffer: &Arc<Object>) -> &'a mut BufferAreas {
    let blank = || BufferAreas { buffer: Arc::clone(buffer), areas: BTreeMap::new(), reserved: Vec::new() };
    all.entry(buffer.id).or_insert_with(blank)
}

struct BufferCopy {
    source: Arc<Object>,
    source_offset: u64,
    /// An id.
    target: u64,
    target_range: Range<u64>,
}

#[derive(Default)]
pub struct Submit {
    pub areas: Areas,
    pub dispatches: bool,
    copies: Vec<BufferCopy>,
    /// The descriptor buffers of each command buffer, each with the offset that it is bound at.
    bound: FxHashMap<u64, Vec<Option<BufferPlace>>>,
    /// The sets that `areas` has: the id of the buffer, the offset, and the id of the layout.
    sets: FxHashSet<[u64; 3]>,
    heaps: FxHashSet<(u32, [u64; 4])>,
}

impl Submit {
    /// What is copied into an area holds what the area does. Going backwards follows copies of copies.
    pub fn add_sources_of_copies(&mut self) {
        for BufferCopy { source, source_offset, target, target_range } in self.copies.iter().rev() {
            let mut found = Vec::new();
            for ((holds, _), ranges) in self.areas.get(target).into_iter().flat_map(|target| &target.areas) {
                let parts = ranges.iter().map(|it| it.start.max(target_range.start)..it.end.min(target_range.end));
                let moved = |at: u64| at - target_range.start + source_offset;
                found.extend(parts.filter(|it| !it.is_empty()).map(|it| (*holds, moved(it.start)..moved(it.end))));
            }
            found.into_iter().for_each(|(holds, range)| areas_of(&mut self.areas, source).add(holds, range));
        }
    }
}

#[derive(Default)]
pub struct Reach {
    submit: Submit,
    /// What the frame's descriptors of buffers name, by the buffer's id, the start and the end. With each, whether a
    /// shader may write it.
    buffer_ranges: BTreeMap<[u64; 3], (Arc<Object>, bool)>,
}

impl Reach {
    pub fn take_submit(&mut self) -> Submit {
        std::mem::take(&mut self.submit)
    }

    pub fn add_buffer_range(&mut self, buffer: &Arc<Object>, offset: u64, range: u64, kind: Type) {
        let key = [buffer.id, offset, offset.saturating_add(range).min(size_of_buffer(buffer))];
        self.buffer_ranges.entry(key).or_insert_with(|| (Arc::clone(buffer), false)).1 |=
            matches!(kind, Type::STORAGE_BUFFER | Type::STORAGE_TEXEL_BUFFER);
    }

    /// Whether some descriptor lets a shader write to one of these areas.
    pub fn shaders_may_write(&self, areas: &Areas) -> bool {
        areas.iter().any(|(&id, areas)| {
            let inside = self.buffer_ranges.range([id, 0, 0]..=[id, u64::MAX, u64::MAX]);
            let writable: Ranges = inside.filter(|(_, it)| it.1).map(|(&[_, start, end], _)| start..end).collect();
            !writable.is_empty() && areas.all().any(|area| writable.overlaps(area))
        })
    }

    /// As many as fit in `bytes` of the ranges that a shader can read.
    pub fn smallest_buffer_ranges(&self, objects: &Objects, mut bytes: u64) -> Areas {
        let mut all = Vec::from_iter(self.buffer_ranges.iter().filter(|(_, (buffer, _))| is_usable(objects, buffer)));
        all.sort_by_key(|([_, start, end], _)| end.saturating_sub(*start));
        let mut areas = Areas::new();
        for (&[_, start, end], (buffer, _)) in all {
            let Some(left) = bytes.checked_sub(end.saturating_sub(start)) else { break };
            bytes = left;
            areas_of(&mut areas, buffer).add(Holds::Data, start..end);
        }
        areas
    }
}

fn descriptor_buffer_at(objects: &Objects, address: u64) -> Option<(Arc<Object>, u64)> {
    let is_for_descriptors = |buffer: &Object| VkBufferCreateInfo::of(&buffer.call).is_some_and(holds_descriptors);
    let found = buffers_at(objects, address).into_iter().find(|(buffer, _)| is_for_descriptors(buffer));
    found.map(|(buffer, offset)| (Arc::clone(buffer), offset))
}

impl Recorder {
    /// `held` are the pipeline layouts that the call may name although they have been destroyed.
    pub(super) fn follow_reach(&mut self, objects: &mut Objects, call: &Call, held: &[Arc<Object>]) {
        let (reach, commands) = (&mut self.descriptor_memory.reach, call.args[0].as_u64().unwrap_or(0));
        reach.submit.dispatches |= operation(call.command) == Operation::Dispatch;
        if let Some(bind) = vkCmdBindDescriptorBuffersEXT::of(call) {
            let buffers = bind.pBindingInfos().map(|info| descriptor_buffer_at(objects, info.address()));
            reach.submit.bound.insert(commands, buffers.collect());
            self.describe_buffer_limits();
        } else if let Some(offsets) = SetDescriptorBufferOffsets::of(call) {
            if self.reach_sets(objects, commands, offsets, held).is_none() {
                let detail = "the layout or the buffer of one of its sets is not known";
                self.note(NoteKind::Unsupported, "vkCmdSetDescriptorBufferOffsetsEXT", detail);
            }
        } else if let Some(heap) = VkBindHeapInfoEXT::of(call) {
            self.reach_heap(objects, call.command, heap);
        } else if let Some(copy) = CopyBuffer::of(call) {
            let [source, target] = [copy.srcBuffer(), copy.dstBuffer()].map(|it| objects.get(Class::Buffer, it.0));
            let Some((source, target)) = source.zip(target) else { return };
            reach.submit.copies.extend(copy.pRegions().map(|region| BufferCopy {
                source: Arc::clone(source),
                source_offset: region.srcOffset(),
                target: target.id,
                target_range: region.dstOffset()..region.dstOffset() + region.size(),
            }));
        } else if let Some(push) = PushDescriptorSet::of(call) {
            for write in push.pDescriptorWrites() {
                for info in write.pBufferInfo() {
                    let Some(buffer) = objects.get(Class::Buffer, info.buffer().0) else { continue };
                    reach.add_buffer_range(buffer, info.offset(), info.range(), write.descriptorType());
                }
            }
        }
    }

    fn reach_sets(
        &mut self,
        objects: &mut Objects,
        commands: u64,
        offsets: SetDescriptorBufferOffsets,
        held: &[Arc<Object>],
    ) -> Option<()> {
        let layout = held.iter().find(|layout| layout.handle == offsets.layout().0)?;
        let set_layouts = VkPipelineLayoutCreateInfo::of(&layout.call)?.pSetLayouts().skip(offsets.firstSet() as usize);
        for (handle, (index, offset)) in set_layouts.zip(offsets.pBufferIndices().zip(offsets.pOffsets())) {
            let is_named =
                |parent: &&Arc<Object>| (parent.class, parent.handle) == (Class::DescriptorSetLayout, handle.0);
            let set_layout = layout.parents.iter().find(is_named)?;
            let bindings = self.describe_set_layout(objects, set_layout)?;
            let Submit { areas, bound, sets, .. } = &mut self.descriptor_memory.reach.submit;
            let (buffer, start) = bound.get(&commands)?.get(index as usize)?.as_ref()?;
            let start = start + offset;
            if sets.insert([buffer.id, start, set_layout.id]) {
                let areas = areas_of(areas, buffer);
                bindings.iter().for_each(|(holds, range)| areas.add(*holds, start + range.start..start + range.end));
            }
        }
        Some(())
    }

    fn reach_heap(&mut self, objects: &Objects, command: u32, heap: VkBindHeapInfoEXT) {
        let (address, size) = (heap.heapRange().address(), heap.heapRange().size());
        let reserved = [heap.reservedRangeOffset(), heap.reservedRangeSize()];
        if !self.descriptor_memory.reach.submit.heaps.insert((command, [address, size, reserved[0], reserved[1]])) {
            return;
        }
        self.describe_heap_limits();
        let Some((buffer, start)) = descriptor_buffer_at(objects, address) else {
            return self.note(NoteKind::Unsupported, "descriptor heap", "the buffer that it lies in is not known");
        };
        let [samplers, images, buffers] = heap_properties(&self.device).descriptor_alignments;
        let holds = match command {
            cmd::vkCmdBindSamplerHeapEXT => Holds::SamplerHeap { alignment: samplers },
            _ => Holds::ResourceHeap { alignment: images.min(buffers) },
        };
        let areas = areas_of(&mut self.descriptor_memory.reach.submit.areas, &buffer);
        areas.add(holds, start..start + size);
        areas.reserved.push(start + reserved[0]..start + reserved[0] + reserved[1]);
    }
}
