//! What a script says of its descriptor buffers and heaps, ready to be looked up. It needs no device.

use crate::checked_script::CheckedScript;
use retake_format::Value;
use retake_replay::Error;
use retake_vulkan_schema::descriptor_memory::{Contents, holds_descriptors};
use retake_vulkan_schema::ranges::Ranges;
use retake_vulkan_schema::view::{
    VkBindHeapInfoEXT, VkBufferDeviceAddressInfo, retakeDescriptor, retakeDescriptorContents, retakeSetLayoutOffsets,
};
use retake_vulkan_schema::{Fields, Script, View, field};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

/// The ids of the samplers that stand for embedded ones count up from here, between the capture's and the replayer's.
const EMBEDDED_IDS: u64 = 1 << 63;

/// A place in a buffer.
#[derive(Clone, Copy)]
pub struct Place {
    pub buffer: u64,
    pub offset: u64,
    /// How many bytes follow it.
    pub rest: u64,
}

#[derive(Default)]
pub struct Catalogue<'a> {
    /// By number.
    descriptors: BTreeMap<u32, retakeDescriptor<'a>>,
    /// By the id of their layout.
    pub set_offsets: HashMap<u64, retakeSetLayoutOffsets<'a>>,
    /// The captured addresses of each buffer that may be bound for its descriptors, by id.
    addresses: BTreeMap<u64, Range<u64>>,
    /// What the heaps in each buffer leave to the driver.
    reserved: HashMap<u64, Ranges>,
    /// The infos of the samplers that mappings embed, each once.
    embedded: Vec<&'a Value>,
}

impl<'a> Catalogue<'a> {
    pub fn of(script: &'a Script) -> Self {
        let mut own = Self::default();
        for call in script.setup() {
            call.visit(&mut |field, value| {
                if field.name == field::pEmbeddedSampler && *value != Value::Null && !own.embedded.contains(&value) {
                    own.embedded.push(value);
                }
            });
            own.descriptors.extend(retakeDescriptor::of(call).map(|it| (it.number(), it)));
            own.set_offsets.extend(retakeSetLayoutOffsets::of(call).map(|it| (it.layout().0, it)));
            if let Some((buffer, start)) =
                VkBufferDeviceAddressInfo::of(call).map(|it| it.buffer()).zip(call.result.as_u64())
                && let Some(info) = buffer.info(script).filter(|info| holds_descriptors(*info))
            {
                own.addresses.insert(buffer.0, start..start.saturating_add(info.size()));
            }
        }
        for heap in script.calls.iter().filter_map(VkBindHeapInfoEXT::of) {
            let Some(place) = own.place_of(heap.heapRange().address()) else { continue };
            let start = place.offset.saturating_add(heap.reservedRangeOffset());
            let range = start..start.saturating_add(heap.reservedRangeSize());
            own.reserved.entry(place.buffer).or_default().extend(std::iter::once(range));
        }
        own
    }

    pub fn all(&self) -> impl Iterator<Item = retakeDescriptor<'a>> {
        self.descriptors.values().copied()
    }

    pub fn descriptor(&self, number: u32) -> Option<retakeDescriptor<'a>> {
        self.descriptors.get(&number).copied()
    }

    /// The id and the info of a sampler that is like each embedded one. Reports and probes need an object.
    pub fn embedded_samplers(&self) -> impl Iterator<Item = (u64, &'a Value)> {
        (EMBEDDED_IDS..).zip(self.embedded.iter().copied())
    }

    /// In the newest descriptor buffer or heap that holds a captured address, which is the one that the layer takes.
    pub fn place_of(&self, address: u64) -> Option<Place> {
        let (&buffer, range) = self.addresses.iter().rfind(|(_, range)| range.contains(&address))?;
        Some(Place { buffer, offset: address - range.start, rest: range.end - address })
    }

    /// The parts of a range of a buffer that are the program's to write.
    pub fn unreserved(&self, buffer: u64, range: Range<u64>) -> Vec<Range<u64>> {
        self.reserved.get(&buffer).unwrap_or(&Ranges::default()).gaps(range).collect()
    }

    /// What stands for the data of the `vkCmdUpdateBuffer` at a position, if that holds descriptors.
    pub fn contents_of_update(script: &Script, position: usize) -> Option<retakeDescriptorContents<'_>> {
        retakeDescriptorContents::of(&script.calls[position.checked_sub(1)?])
            .filter(|contents| contents.buffer().0 == 0)
    }

    pub fn decode(source: &CheckedScript<'a>, contents: retakeDescriptorContents<'a>) -> Result<Contents<'a>, Error> {
        let data = Contents::decode(source.bytes(contents.pData())?, contents.runCount());
        data.ok_or_else(|| Error::Invalid("the data of a retakeDescriptorContents is too short".into()))
    }
}
