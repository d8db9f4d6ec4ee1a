//! Which bytes of each memory the submits can read, so that a large mapping is not compared whole at each of them.
//!
//! Copies, descriptors and vertex and index buffers say how far they reach. Whatever else names a buffer reaches all of it.

use crate::tracking::Objects;
use ash::vk::{BufferUsageFlags as Usage, DescriptorType, IndexType};
use rangemap::RangeSet;
use retake_format::Call;
use retake_vulkan_schema::handle::VkBuffer;
use retake_vulkan_schema::images::copied_bytes;
use retake_vulkan_schema::layouts::is_barrier;
use retake_vulkan_schema::view::{
    BindIndexBuffer, BindVertexBuffers, CopyBuffer, CopyBufferToImage, PushDescriptorSet, VertexAttribute,
    VertexBinding, VkBufferUsageFlags2CreateInfo, VkWriteDescriptorSet, vkCmdDraw, vkCmdDrawIndexed,
};
use retake_vulkan_schema::{Class, Fields, Operation, View, cmd, operation};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A device may read a little beyond a range, and no vertex format is longer.
const GRAIN_BYTES: u64 = 256;

#[derive(Default)]
struct Memory {
    /// What any later submit may read without naming it again, as through a descriptor.
    lasting: RangeSet<u64>,
    recent: RangeSet<u64>,
    is_written: bool,
}

/// What the submit in hand binds, and how many elements its draws take from there.
#[derive(Default)]
struct Bound {
    /// Each a buffer, an offset and a size.
    buffers: Vec<(u64, u64, u64)>,
    elements: u64,
}

#[derive(Default)]
pub struct Reach {
    /// By id.
    memories: FxHashMap<u64, Memory>,
    vertices: Bound,
    indices: Bound,
    has_wide_indices: bool,
    /// The largest of any pipeline or command so far.
    stride: u64,
    attribute_offset: u64,
}

impl Reach {
    fn add(&mut self, objects: &Objects, buffer: u64, offset: u64, size: u64, is_lasting: bool) {
        let binding = objects.resources.bindings.get(&(Class::Buffer, buffer));
        let Some((binding, info)) = binding.zip(VkBuffer(buffer).info(objects)) else { return };
        let read_only = Usage::TRANSFER_SRC
            | Usage::UNIFORM_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::INDIRECT_BUFFER;
        let memory = self.memories.entry(binding.memory.id).or_default();
        memory.is_written |=
            !read_only.contains(info.usage()) || info.chained::<VkBufferUsageFlags2CreateInfo>().is_some();
        let end = offset.saturating_add(size).saturating_add(GRAIN_BYTES).min(info.size());
        if offset < end {
            let range = (binding.offset + offset) / GRAIN_BYTES * GRAIN_BYTES
                ..(binding.offset + end).next_multiple_of(GRAIN_BYTES);
            if is_lasting { &mut memory.lasting } else { &mut memory.recent }.insert(range);
        }
    }

    pub fn add_whole(&mut self, objects: &Objects, buffer: u64) {
        self.add(objects, buffer, 0, u64::MAX, true);
    }

    /// For the call that makes a pipeline, or sets its vertex input.
    pub fn add_vertex_input(&mut self, call: &Call) {
        call.visit(&mut |_, value| {
            self.stride = self.stride.max(VertexBinding::of(value).map_or(0, |it| it.stride().into()));
            self.attribute_offset =
                self.attribute_offset.max(VertexAttribute::of(value).map_or(0, |it| it.offset().into()));
        });
    }

    /// Takes in a call with the program's handles. Returns whether that accounts for the buffers that it names.
    pub fn follow(&mut self, objects: &Objects, call: &Call) -> bool {
        if let Some(copy) = CopyBuffer::of(call) {
            for region in copy.pRegions() {
                self.add(objects, copy.srcBuffer().0, region.srcOffset(), region.size(), false);
                self.add(objects, copy.dstBuffer().0, region.dstOffset(), region.size(), false);
            }
        } else if let Some(copy) = CopyBufferToImage::of(call) {
            let shape = copy.dstImage().shape(objects);
            for region in copy.pRegions() {
                let size = shape.and_then(|shape| copied_bytes(&shape, region)).unwrap_or(u64::MAX);
                self.add(objects, copy.srcBuffer().0, region.bufferOffset(), size, false);
            }
        } else if let Some(bind) = BindVertexBuffers::of(call) {
            let sizes = bind.pSizes().chain(std::iter::repeat(u64::MAX));
            let bound = bind.pBuffers().zip(bind.pOffsets()).zip(sizes);
            self.vertices.buffers.extend(bound.map(|((buffer, offset), size)| (buffer.0, offset, size)));
            self.stride = bind.pStrides().fold(self.stride, u64::max);
        } else if let Some(bind) = BindIndexBuffer::of(call) {
            self.indices.buffers.push((bind.buffer().0, bind.offset(), bind.size().unwrap_or(u64::MAX)));
            self.has_wide_indices = bind.indexType() == IndexType::UINT32;
        } else if call.command == cmd::vkUpdateDescriptorSets || PushDescriptorSet::of(call).is_some() {
            call.visit(&mut |_, value| {
                VkWriteDescriptorSet::of(value).into_iter().for_each(|it| self.add_descriptors(objects, it))
            });
        } else {
            self.follow_draw(call);
            return is_barrier(call.command);
        }
        true
    }

    fn add_descriptors(&mut self, objects: &Objects, write: VkWriteDescriptorSet) {
        let dynamic = [DescriptorType::UNIFORM_BUFFER_DYNAMIC, DescriptorType::STORAGE_BUFFER_DYNAMIC];
        for info in write.pBufferInfo() {
            let size = if dynamic.contains(&write.descriptorType()) { u64::MAX } else { info.range() };
            self.add(objects, info.buffer().0, info.offset(), size, true);
        }
    }

    fn follow_draw(&mut self, call: &Call) {
        let end = |first: u32, count: u32| u64::from(first) + u64::from(count);
        let (vertices, indices) = if let Some(draw) = vkCmdDraw::of(call) {
            (end(draw.firstVertex(), draw.vertexCount()).max(end(draw.firstInstance(), draw.instanceCount())), 0)
        } else if let Some(draw) = vkCmdDrawIndexed::of(call) {
            let vertices =
                if self.has_wide_indices { u64::MAX } else { end(draw.vertexOffset().max(0) as u32, 1 << 16) };
            (vertices.max(end(draw.firstInstance(), draw.instanceCount())), end(draw.firstIndex(), draw.indexCount()))
        } else if operation(call.command) == Operation::Draw {
            (u64::MAX, u64::MAX)
        } else {
            if call.command == cmd::vkCmdSetVertexInputEXT {
                self.add_vertex_input(call);
            }
            return;
        };
        self.vertices.elements = self.vertices.elements.max(vertices);
        self.indices.elements = self.indices.elements.max(indices);
    }

    /// Call once all of a submit's commands have been followed.
    pub fn end_commands(&mut self, objects: &Objects) {
        let (vertices, indices) = (std::mem::take(&mut self.vertices), std::mem::take(&mut self.indices));
        let vertex_bytes = vertices.elements.saturating_mul(self.stride.max(1)).saturating_add(self.attribute_offset);
        for (bound, bytes) in [(vertices.buffers, vertex_bytes), (indices.buffers, indices.elements.saturating_mul(4))]
        {
            bound
                .into_iter()
                .for_each(|(buffer, offset, size)| self.add(objects, buffer, offset, size.min(bytes), false));
        }
    }

    /// Call when the work so far has finished.
    pub fn forget_recent(&mut self) {
        self.memories.values_mut().for_each(|memory| memory.recent.clear());
    }

    /// The parts of a range of a memory that can be read.
    pub fn within(&self, memory: u64, range: &Range<u64>) -> RangeSet<u64> {
        let memory = self.memories.get(&memory).into_iter();
        let overlapping = memory.flat_map(|it| it.lasting.overlapping(range).chain(it.recent.overlapping(range)));
        overlapping.map(|it| it.start.max(range.start)..it.end.min(range.end)).filter(|it| !it.is_empty()).collect()
    }

    pub fn is_written(&self, memory: u64) -> bool {
        self.memories.get(&memory).is_some_and(|memory| memory.is_written)
    }
}
