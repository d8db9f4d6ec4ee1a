//! The bytes that a capture's calls let the device read.
//!
//! They are counted in memory, since buffers and images may share it. Whatever is not known to read less reads all that it names.

use super::BufferRange;
use super::picks::Picks;
use super::ranges::Ranges;
use crate::bounds::argument_bytes;
use crate::checked_script::CheckedScript;
use ash::vk::DescriptorType;
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::handle::{VkBuffer, VkImageView};
use retake_vulkan_schema::images::copied_bytes;
use retake_vulkan_schema::layouts::{Creations, is_barrier};
use retake_vulkan_schema::view::{
    CopyBuffer, CopyBufferToImage, Indirect, VkBufferDeviceAddressInfo, VkBufferViewCreateInfo, VkDescriptorBufferInfo,
    VkWriteDescriptorSet, vkBindBufferMemory, vkBindImageMemory,
};
use retake_vulkan_schema::{COMMANDS, Class, Field, Fields, Kind, STRUCTURES, Script, View, cmd, field};
use std::collections::HashMap;
use std::ops::Range;

/// Ranges are widened to this. A device may read a little beyond a descriptor's range, and an address in the data must
/// stay whole.
const GRAIN_BYTES: u64 = 256;

/// Commands and structures with these in their names have the device itself follow addresses that lie in data.
const FOLLOWING_ADDRESSES: [&str; 8] = [
    "GeneratedCommands",
    "TraceRaysIndirect2",
    "MemoryIndirect",
    "MemoryToImageIndirect",
    "ClusterAccelerationStructure",
    "PartitionedAccelerationStructure",
    "DescriptorSetAndBindingMapping",
    "DispatchGraph",
];

struct Home {
    memory: u64,
    bytes: Range<u64>,
}

#[derive(Default)]
pub struct Reach {
    /// By buffer. A sparse one has none, and stays whole.
    homes: HashMap<u64, Home>,
    image_homes: HashMap<u64, Home>,
    /// Each buffer with its addresses in the captured program, in their order.
    addresses: Vec<BufferRange>,
    largest_buffer: u64,
    /// By memory.
    read: HashMap<u64, Ranges>,
}

impl Reach {
    pub fn of(source: &CheckedScript, picks: &Picks) -> Result<Self, Error> {
        let (script, mut reach) = (source.script, Self::default());
        script.setup().iter().for_each(|call| _ = reach.place(script, call));
        reach.addresses.sort_by_key(|(_, addresses)| addresses.start);
        for call in script.calls.iter().filter(|call| !only_describes(call)) {
            if let Some(picked) = picks.of_update(call) {
                picked.into_iter().for_each(|(write, descriptor)| reach.add_descriptor(script, write, descriptor));
                continue;
            }
            if is_barrier(call.command) || call.command == cmd::vkCmdSetEvent2 {
                // What a change of layout costs may depend on the contents.
                call.visit_handles(|_, class, id| _ = (class == Class::Image).then(|| reach.add_image(id)));
                continue;
            }
            let mut followed = check_followable(COMMANDS[call.command as usize].name, call.parts());
            let is_counted = reach.add_transfer(script, call).is_some();
            if !is_counted {
                reach.add_named(script, call.parts());
            }
            call.visit(&mut |_, value| {
                if let Value::Struct(id, _) = value
                    && followed.is_ok()
                    && !is_counted
                {
                    followed = check_followable(STRUCTURES[*id as usize].name, value.parts());
                    reach.add_named(script, value.parts());
                }
            });
            followed?;
        }
        Ok(reach)
    }

    fn place(&mut self, script: &Script, call: &Call) -> Option<()> {
        let bytes_from = |start: u64, buffer: VkBuffer| Some(start..start.saturating_add(buffer.info(script)?.size()));
        if let Some(bind) = vkBindBufferMemory::of(call) {
            let home = Home { memory: bind.memory().0, bytes: bytes_from(bind.memoryOffset(), bind.buffer())? };
            self.homes.insert(bind.buffer().0, home);
        } else if let Some(bind) = vkBindImageMemory::of(call) {
            let home = Home { memory: bind.memory().0, bytes: bind.memoryOffset()..bind.memoryOffset() + 1 };
            self.image_homes.insert(bind.image().0, home);
        } else if call.command == cmd::vkGetBufferDeviceAddress {
            let buffer = VkBufferDeviceAddressInfo::of(call)?.buffer();
            let addresses = bytes_from(call.result.as_u64()?, buffer)?;
            self.largest_buffer = self.largest_buffer.max(addresses.end - addresses.start);
            self.addresses.push((buffer.0, addresses));
        }
        Some(())
    }

    /// `None` for a command whose own fields say what it reads.
    fn add_transfer(&mut self, script: &Script, call: &Call) -> Option<()> {
        if let Some(copy) = CopyBuffer::of(call) {
            copy.pRegions().for_each(|region| self.add(copy.srcBuffer().0, region.srcOffset(), region.size()));
        } else if let Some(copy) = CopyBufferToImage::of(call) {
            self.add_image(copy.dstImage().0);
            let shape = copy.dstImage().shape(script)?;
            for region in copy.pRegions() {
                self.add(copy.srcBuffer().0, region.bufferOffset(), copied_bytes(&shape, region).unwrap_or(u64::MAX));
            }
        } else {
            let indirect = Indirect::of(call)?;
            let records = indirect.drawCount().or(indirect.maxDrawCount()).unwrap_or(1);
            self.add(indirect.buffer().0, indirect.offset(), argument_bytes(call.command, indirect, records));
            let (counter, offset) = indirect.countBuffer().zip(indirect.countBufferOffset()).unzip();
            counter.zip(offset).into_iter().for_each(|(counter, offset)| self.add(counter.0, offset, 4));
        }
        Some(())
    }

    fn add_descriptor(&mut self, script: &Script, write: VkWriteDescriptorSet, descriptor: &Value) {
        let dynamic = [DescriptorType::UNIFORM_BUFFER_DYNAMIC, DescriptorType::STORAGE_BUFFER_DYNAMIC];
        match (descriptor, VkDescriptorBufferInfo::of(descriptor)) {
            (Value::Handle(view), _) => self.add_buffer_view(script, *view),
            // Each bind moves its range.
            (_, Some(info)) if dynamic.contains(&write.descriptorType()) => {
                self.add(info.buffer().0, info.offset(), u64::MAX)
            }
            _ => self.add_named(script, descriptor.parts()),
        }
    }

    fn add_buffer_view(&mut self, script: &Script, view: u64) {
        VkBufferViewCreateInfo::of(script.info(Class::BufferView, view))
            .into_iter()
            .for_each(|view| self.add(view.buffer().0, view.offset(), view.range()));
    }

    fn add_image(&mut self, image: u64) {
        if let Some(Home { memory, bytes }) = self.image_homes.get(&image) {
            self.read.entry(*memory).or_default().insert(bytes.clone());
        }
    }

    /// Adds what the fields of one call or structure name.
    fn add_named(&mut self, script: &Script, parts @ (fields, values): (&[Field], &[Value])) {
        let size = || number(parts, field::range, 0).or(number(parts, field::size, 0)).unwrap_or(u64::MAX);
        for (field, value) in fields.iter().zip(values).filter(|(field, _)| !field.output) {
            let items = if let Value::Array(items) = value { &items[..] } else { std::slice::from_ref(value) };
            for (index, named) in items.iter().enumerate().filter_map(|(index, item)| Some((index, item.as_u64()?))) {
                match (field.kind, field.name) {
                    (Kind::Handle(Class::Buffer), field::dstBuffer) | (Kind::Address, field::scratchData) => {}
                    (Kind::Handle(Class::Buffer), field::buffer)
                        if let Some(offset) = number(parts, field::offset, 0) =>
                    {
                        self.add(named, offset, size())
                    }
                    (Kind::Handle(Class::Buffer), field::pBuffers) => {
                        let (offset, size) =
                            (number(parts, field::pOffsets, index), number(parts, field::pSizes, index));
                        self.add(named, offset.unwrap_or(0), size.unwrap_or(u64::MAX))
                    }
                    (Kind::Handle(Class::Buffer), _) => self.add(named, 0, u64::MAX),
                    (Kind::Handle(Class::BufferView), _) => self.add_buffer_view(script, named),
                    (Kind::Handle(Class::Image), _) => self.add_image(named),
                    (Kind::Handle(Class::ImageView), _) => {
                        VkImageView(named).info(script).into_iter().for_each(|view| self.add_image(view.image().0))
                    }
                    (Kind::Handle(Class::DeviceMemory), _) => self.read.entry(named).or_default().insert(0..u64::MAX),
                    (Kind::Address, field::address | field::deviceAddress) => self.add_address(named, size()),
                    (Kind::Address, _) => self.add_address(named, u64::MAX),
                    _ => {}
                }
            }
        }
    }

    fn add_address(&mut self, address: u64, size: u64) {
        let below = &self.addresses[..self.addresses.partition_point(|(_, addresses)| addresses.start <= address)];
        let near = below.iter().rev().take_while(|(_, addresses)| address - addresses.start < self.largest_buffer);
        let around: Vec<_> = near.filter(|(_, addresses)| addresses.contains(&address)).cloned().collect();
        around.into_iter().for_each(|(buffer, addresses)| self.add(buffer, address - addresses.start, size));
    }

    fn add(&mut self, buffer: u64, offset: u64, size: u64) {
        let Some(Home { memory, bytes }) = self.homes.get(&buffer) else { return };
        let start = bytes.start.saturating_add(offset).min(bytes.end);
        let end = start.saturating_add(size).min(bytes.end).checked_next_multiple_of(GRAIN_BYTES).unwrap_or(u64::MAX);
        self.read.entry(*memory).or_default().insert(start - start % GRAIN_BYTES..end);
    }

    pub fn extend(&mut self, reads: Vec<BufferRange>) {
        reads
            .into_iter()
            .for_each(|(buffer, bytes)| self.add(buffer, bytes.start, bytes.end.saturating_sub(bytes.start)));
    }

    /// Whether anything can read an image's memory.
    pub fn has_image(&self, image: u64) -> bool {
        let Some(Home { memory, bytes }) = self.image_homes.get(&image) else { return true };
        self.read.get(memory).is_some_and(|read| !read.within(bytes.clone()).is_empty())
    }

    /// The parts of some of a buffer's bytes that can be read.
    pub fn within(&self, buffer: u64, range: Range<u64>) -> Vec<Range<u64>> {
        let Some(Home { memory, bytes }) = self.homes.get(&buffer) else { return vec![range] };
        let placed = bytes.start.saturating_add(range.start)..bytes.start.saturating_add(range.end);
        let parts = self.read.get(memory).map(|read| read.within(placed)).unwrap_or_default();
        parts.into_iter().map(|part| part.start - bytes.start..part.end - bytes.start).collect()
    }
}

/// Whether a call names resources and memory without having anything read them.
fn only_describes(call: &Call) -> bool {
    matches!(
        call.command,
        cmd::vkAllocateMemory
            | cmd::vkBindBufferMemory
            | cmd::vkBindImageMemory
            | cmd::vkGetBufferDeviceAddress
            | cmd::vkCreateBufferView
            | cmd::vkCreateImageView
            | cmd::retakeImageLayouts
            | cmd::retakeImageContents
            | cmd::retakeImagePlace
            | cmd::vkCreateDevice
            | cmd::vkCreateAccelerationStructureKHR
            | cmd::retakeBufferContents
            | cmd::retakeOpaqueAddresses
    )
}

fn check_followable(name: &str, parts: (&[Field], &[Value])) -> Result<(), Error> {
    let has_pointers = number(parts, field::arrayOfPointers, 0).is_some_and(|flag| flag != 0);
    if has_pointers || FOLLOWING_ADDRESSES.iter().any(|part| name.contains(part)) {
        return Err(Error::Unavailable(format!("{name} reads through addresses that no replay can watch")));
    }
    Ok(())
}

/// A field that is a number, or one element of a field that is an array of them.
fn number((fields, values): (&[Field], &[Value]), name: &str, index: usize) -> Option<u64> {
    let value = values.get(fields.iter().position(|field| field.name == name)?)?;
    value.children().get(index).unwrap_or(value).as_u64()
}
