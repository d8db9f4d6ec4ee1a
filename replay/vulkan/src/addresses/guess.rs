//! Finds the addresses in data, for buffers that could not keep theirs.
//!
//! Pointing into a buffer is not enough to make a word an address: at a low address, so do the floats 0.5 and 0. A
//! shader must be able to load the word, and must either declare it as an address, or the word must be like no number.

use super::Move;
use crate::objects::Objects;
use ash::vk::BufferUsageFlags as Usage;
use retake_replay::Error;
use retake_spirv::{AddressPlaces, Module};
use retake_vulkan_schema::spirv::Requirements;
use retake_vulkan_schema::view::{VkBufferCreateInfo, VkBufferUsageFlags2CreateInfo};
use retake_vulkan_schema::{Fields, View, field};
use std::borrow::Cow;
use std::collections::HashSet;

/// Below this, an address's upper half is zero or a small count, which ordinary data is full of.
const DISTINCTIVE: u64 = 1 << 40;
const GUESS_ALL: &str = "RETAKE_GUESS_ADDRESSES";

#[derive(Clone, Copy)]
pub enum Holder {
    Buffer(u64),
    PushConstants,
    /// Specialization constants, inline uniform blocks and the like.
    Other,
}

#[derive(Default)]
pub struct Evidence {
    declared: AddressPlaces,
    /// Buffers that only feed vertices, indices and the like.
    unread: HashSet<u64>,
    /// The user takes every resemblance for an address.
    takes_all: bool,
}

impl Evidence {
    pub fn gather(objects: &Objects, moved: &[&Move]) -> Result<Self, Error> {
        let (source, takes_all) = (objects.source, std::env::var_os(GUESS_ALL).is_some_and(|value| value == "1"));
        let mut evidence = Self { takes_all, ..Self::default() };
        let has_low = moved.iter().any(|each| each.from < DISTINCTIVE);
        evidence.declared.in_buffers = has_low && super::are_in_streams(source);
        let mut codes = Vec::new();
        for call in source.script.setup() {
            call.visit(&mut |field, value| codes.extend((has_low && field.name == field::pCode).then_some(value)));
            if let Some((info, (_, id))) = VkBufferCreateInfo::of(call).zip(call.created()) {
                evidence.unread.extend(is_unread(info).then_some(id));
            }
        }
        for code in codes {
            let code = source.bytes(code)?;
            if Requirements::of(code).is_some_and(|shader| shader.uses_addresses()) {
                let unknown = AddressPlaces { in_buffers: true, ..AddressPlaces::default() };
                let places = Module::parse(code).map_or(unknown, |module| module.address_places());
                evidence.declared.in_buffers |= places.in_buffers;
                evidence.declared.pushed.extend(places.pushed);
            }
        }
        if evidence.declared.in_buffers && !takes_all {
            return Err(objects.device.lacks(format!(
                "a way to give buffers their old addresses. The frame keeps addresses in its buffers, and they are too \
                 low to tell from other numbers. Replay it on the driver that captured it, or set {GUESS_ALL}=1 to \
                 take every number that points into a buffer for an address"
            )));
        }
        Ok(evidence)
    }

    pub fn relocate<'a>(
        &self,
        holder: Holder,
        bytes: &'a [u8],
        offset: u64,
        moved: impl Fn(u64) -> Option<u64>,
    ) -> Cow<'a, [u8]> {
        let mut relocated = Cow::Borrowed(bytes);
        if matches!(holder, Holder::Buffer(id) if self.unread.contains(&id)) {
            return relocated;
        }
        let mut at = offset.wrapping_neg() as usize % 4;
        while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk).map(|word| u64::from_le_bytes(*word)) {
            let place = offset + at as u64;
            let is_likely = word >= DISTINCTIVE
                || (self.takes_all && place.is_multiple_of(8))
                || (matches!(holder, Holder::PushConstants) && self.declared.pushed.contains(&place));
            let Some(moved) = is_likely.then(|| moved(word)).flatten() else {
                at += 4;
                continue;
            };
            if moved != word {
                relocated.to_mut()[at..][..8].copy_from_slice(&moved.to_le_bytes());
            }
            at += 8;
        }
        relocated
    }
}

/// Whether no shader can load an address from the buffer, nor from a copy of it.
fn is_unread(info: VkBufferCreateInfo) -> bool {
    let usage = info.chained::<VkBufferUsageFlags2CreateInfo>().map(|wide| wide.usage().as_raw());
    let fixed = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER | Usage::TRANSFER_DST;
    usage.unwrap_or(info.usage().as_raw().into()) & !u64::from(fixed.as_raw()) == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relocate(evidence: &Evidence, holder: Holder, from: u64, words: &[u32]) -> Vec<u32> {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let relocated = evidence.relocate(holder, &bytes, 0, |address| (address == from).then_some(0x9_0000_0007));
        relocated.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
    }

    #[test]
    fn floats_that_resemble_a_low_address_stay_as_they_are() {
        let declared = AddressPlaces { pushed: [8].into(), in_buffers: false };
        let (evidence, half) = (Evidence { declared, ..Evidence::default() }, 0.5_f32.to_bits());
        let data = [half, 0, half, 0];
        assert_eq!(relocate(&evidence, Holder::Buffer(1), 0x3f00_0000, &data), data);
        assert_eq!(relocate(&evidence, Holder::PushConstants, 0x3f00_0000, &data), [half, 0, 7, 9]);
    }

    #[test]
    fn a_distinctive_address_moves_wherever_a_shader_can_load_it() {
        let (evidence, data) = (Evidence { unread: [2].into(), ..Evidence::default() }, [1, 0x1000, 0x7f12, 1]);
        assert_eq!(relocate(&evidence, Holder::Buffer(1), 0x7f12_0000_1000, &data), [1, 7, 9, 1]);
        assert_eq!(relocate(&evidence, Holder::Buffer(2), 0x7f12_0000_1000, &data), data);
    }
}
