//! Where the replay has what lay at each of the program's device addresses.
//!
//! A program may keep an address anywhere and in any form, so the only sure way is to give each buffer its old address
//! again. [`pin`] does that where it can. For the rest, typed addresses are moved exactly and those in data are guessed.

mod captured;
mod guess;
mod pins;
mod reserved;

pub use guess::Holder;
pub use pins::{Pinned, pin};
pub use reserved::Reserved;

use crate::checked_script::CheckedScript;
use crate::objects::Objects;
use ash::vk::Handle;
use guess::Evidence;
use retake_format::{Call, Note, NoteKind};
use retake_replay::Error;
use retake_vulkan_schema::descriptor_memory::maps_addresses;
use retake_vulkan_schema::generated::streams_hold_addresses;
use retake_vulkan_schema::rays::follows_addresses;
use retake_vulkan_schema::spirv::Requirements;
use retake_vulkan_schema::view::VkBufferDeviceAddressInfo;
use retake_vulkan_schema::{Fields, View};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// No device has an address like this.
const FIRST_OWN: u64 = 0x7e7a << 48;
const SUBJECT: &str = "buffer device addresses";

#[derive(Default)]
pub struct Addresses {
    /// In order of captured address.
    moves: Vec<Move>,
    own: Vec<Move>,
    /// Only if data may hold an address that has moved.
    evidence: Option<Evidence>,
    /// How [`pin`] kept addresses, if it did.
    method: Option<&'static str>,
    /// The memory and the offset of each buffer that it made.
    pub pinned: HashMap<u64, (Pinned, u64)>,
    /// The images that it made to go with buffers in imported memory.
    pub importable_images: HashSet<u64>,
}

pub struct Move {
    pub from: u64,
    pub to: u64,
    pub size: u64,
}

impl Addresses {
    fn set_moves(&mut self, mut moves: Vec<Move>) {
        moves.retain(|each| each.from != 0);
        moves.sort_by_key(|each| (each.from, std::cmp::Reverse(each.size)));
        // A buffer that lies inside another moves with it.
        moves.dedup_by(|inner, outer| inner.from.saturating_add(inner.size) <= outer.from.saturating_add(outer.size));
        self.moves = moves;
    }

    /// What a call must name in order to reach memory of the replay's own, whose true address a captured buffer may
    /// also have had.
    pub fn add_own(&mut self, to: u64, size: u64) -> u64 {
        let from = self.own.last().map_or(FIRST_OWN, |last| last.from + last.size + 1);
        self.own.push(Move { from, to, size });
        from
    }

    /// Whether data is searched for addresses.
    pub fn guesses(&self) -> bool {
        self.evidence.is_some()
    }

    /// `None` for an address in no captured buffer.
    pub fn moved(&self, address: u64) -> Option<u64> {
        [&self.moves, &self.own].into_iter().find_map(|moves| {
            let found = &moves[moves.partition_point(|each| each.from <= address).checked_sub(1)?];
            (address - found.from <= found.size).then(|| found.to + (address - found.from))
        })
    }

    /// Data that lies at `offset` in its holder, with what are taken to be its addresses moved.
    pub fn relocate<'a>(&self, holder: Holder, bytes: &'a [u8], offset: u64) -> Cow<'a, [u8]> {
        match &self.evidence {
            Some(evidence) => evidence.relocate(holder, bytes, offset, |address| self.moved(address)),
            None => Cow::Borrowed(bytes),
        }
    }
}

/// Whether anything follows an address that lies in data.
fn are_in_data(source: &CheckedScript) -> bool {
    source.shaders.iter().any(Requirements::uses_addresses) || are_in_streams(source)
}

/// Whether the device itself reads addresses from buffers, with no shader to declare them.
fn are_in_streams(source: &CheckedScript) -> bool {
    source.script.calls.iter().any(|call| streams_hold_addresses(call) || follows_addresses(call))
        || source.script.setup().iter().any(maps_addresses)
}

/// Many programs ask for the address of every buffer, and use none.
fn are_used(source: &CheckedScript) -> bool {
    let names_one = |call: &Call| {
        let mut is_named = false;
        call.visit_addresses(|_, _| is_named = true);
        is_named
    };
    are_in_data(source) || source.script.calls.iter().any(names_one)
}

/// Learns where the buffers lie, once all have their memory.
pub fn find(objects: &mut Objects) -> Result<(), Error> {
    let (source, device) = (objects.source, objects.device);
    if !are_used(source) {
        return Ok(());
    }
    let find = |(call, info): (&Call, VkBufferDeviceAddressInfo)| {
        let found = call.result.as_u64().zip(info.buffer().info(objects));
        let (from, buffer) = found.ok_or_else(|| Error::Invalid("a device address or its buffer is missing".into()))?;
        // SAFETY: the call was checked, and its buffer is bound.
        let to = unsafe { objects.prepare(call)?.call(device.function(call.command)?, device.api.handle().as_raw()) };
        Ok(Move { from, to, size: buffer.size() })
    };
    let calls = source.script.setup().iter().filter_map(|call| Some((call, VkBufferDeviceAddressInfo::of(call)?)));
    let moves: Vec<_> = calls.map(find).collect::<Result<_, Error>>()?;
    let (all, moved): (_, Vec<_>) = (moves.len(), moves.iter().filter(|each| each.from != each.to).collect());
    if !moved.is_empty() && are_in_data(source) {
        objects.addresses.evidence = Some(Evidence::gather(objects, &moved)?);
        let detail = format!(
            "{} of {all} buffers could not be given their old addresses on this driver, so Retake guesses which words \
             of data are addresses, and moves them; one that is split or packed is missed",
            moved.len()
        );
        objects.notes.insert(Note::new(NoteKind::Approximate, SUBJECT, detail));
    } else if let Some(method) = objects.addresses.method.filter(|_| moved.is_empty()) {
        objects.notes.insert(Note::new(NoteKind::Remark, SUBJECT, format!("they are the program's own, {method}")));
    }
    objects.addresses.set_moves(moves);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_moves_with_the_buffer_that_it_points_into() {
        let mut addresses = Addresses::default();
        addresses.set_moves(vec![
            Move { from: 0x1010, to: 0x9010, size: 8 },
            Move { from: 0x1000, to: 0x9000, size: 0x100 },
        ]);
        let moved = [0xfff, 0x1000, 0x1080, 0x1101].map(|address| addresses.moved(address));
        assert_eq!(moved, [None, Some(0x9000), Some(0x9080), None]);
    }
}
