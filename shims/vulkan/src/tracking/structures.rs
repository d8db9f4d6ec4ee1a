//! Which acceleration structures have been built, and have not been overwritten since.
//!
//! What is built belongs to a place in memory, and a handle only names that place. Its stated size says little:
//! vkd3d-proton lets each structure claim all the rest of its buffer, and destroys none of them.

use super::{Object, Objects};
use crate::lock;
use ash::vk::{self, AccelerationStructureTypeKHR as Level, Handle};
use retake_vulkan_schema::handle::VkBuffer;
use retake_vulkan_schema::view::VkAccelerationStructureCreateInfoKHR as CreateInfo;
use retake_vulkan_schema::{Class, View, cmd};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

/// So many places before a structure are searched for a newer one that may reach over it.
const NEIGHBOURS: usize = 64;

/// The id of a memory, or of a buffer that is bound to no one memory, and an offset in it.
pub type Place = (u64, u64);

/// A command writes the structure with this handle.
#[derive(Clone, Copy)]
pub struct Write {
    pub target: u64,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Built {
        level: Level,
        bytes: u64,
    },
    /// Also updated from there.
    Cloned(u64),
    Compacted(u64),
    Deserialised,
}

#[derive(Clone, Copy)]
pub struct Built {
    /// Generic if it is not known.
    pub level: Level,
    /// Unless `is_exact`, the most that it can take: only the device knows how small a compacted one is.
    pub bytes: u64,
    is_exact: bool,
    /// Counts all writes.
    pub order: u64,
    pub queue: u64,
}

struct Named {
    place: Place,
    size: u64,
    address: Option<u64>,
}

#[derive(Default)]
pub struct Structures {
    named: FxHashMap<u64, Named>,
    /// Each with its handle.
    places: BTreeSet<(Place, u64)>,
    addresses: BTreeSet<(u64, u64)>,
    built: BTreeMap<Place, Built>,
    writes: u64,
    /// Of the submit that is being tracked.
    pub queue: u64,
    /// The host has built or copied some, which is not followed.
    pub has_host_writes: bool,
}

impl Structures {
    pub fn place(&self, handle: u64) -> Option<Place> {
        self.named.get(&handle).map(|named| named.place)
    }

    pub fn address(&self, handle: u64) -> Option<u64> {
        self.named.get(&handle)?.address
    }

    pub fn built(&self, handle: u64) -> Option<Built> {
        self.built.get(&self.place(handle)?).copied()
    }

    pub fn at_address(&self, address: u64) -> impl Iterator<Item = u64> {
        self.addresses.range((address, 0)..=(address, u64::MAX)).map(|(_, handle)| *handle)
    }

    fn at_place(&self, place: Place) -> Option<u64> {
        self.places.range((place, 0)..=(place, u64::MAX)).next().map(|(_, handle)| *handle)
    }

    /// The handles of those that are built.
    pub fn all(&self) -> impl Iterator<Item = (u64, Built)> {
        self.places.iter().filter_map(|(place, handle)| Some((*handle, *self.built.get(place)?)))
    }

    /// A newer structure of unknown size that may have overwritten this one. See [`Self::measured`].
    pub fn threat_to(&self, handle: u64) -> Option<u64> {
        let (place, order) = (self.place(handle)?, self.built(handle)?.order);
        let mut before = self.built.range((place.0, 0)..place).rev().take(NEIGHBOURS);
        let (start, newer) = before.find(|(_, other)| other.order > order)?;
        self.at_place(*start).filter(|_| !newer.is_exact && place.1 - start.1 < newer.bytes)
    }

    /// The device has told how large a structure is.
    pub fn measured(&mut self, handle: u64, bytes: u64) {
        if let Some((place, built)) = self.place(handle).zip(self.built(handle)).filter(|(_, built)| !built.is_exact) {
            self.put(place, Built { bytes, is_exact: true, ..built });
        }
    }

    pub fn apply(&mut self, Write { target, origin }: Write) {
        let Some(&Named { place, size, .. }) = self.named.get(&target) else { return };
        self.writes += 1;
        let unknown =
            Built { level: Level::GENERIC, bytes: size, is_exact: false, order: self.writes, queue: self.queue };
        let copy = |source, keeps_size: bool| {
            let Built { level, bytes, is_exact, .. } = self.built(source).unwrap_or(unknown);
            Built { level, bytes: bytes.min(size), is_exact: is_exact && keeps_size, ..unknown }
        };
        let built = match origin {
            Origin::Built { level, bytes } => Built { level, bytes: bytes.min(size), is_exact: true, ..unknown },
            Origin::Cloned(source) => copy(source, true),
            Origin::Compacted(source) => copy(source, false),
            Origin::Deserialised => unknown,
        };
        self.put(place, built);
    }

    /// Forgets the older ones that it is known to overlap.
    fn put(&mut self, place @ (memory, start): Place, built: Built) {
        let end = |start: u64, built: &Built| start.saturating_add(if built.is_exact { built.bytes.max(1) } else { 1 });
        let before = self.built.range((memory, 0)..place).next_back().filter(|(at, other)| end(at.1, other) > start);
        let overlapped = before.map_or(place, |(at, _)| *at)..(memory, end(start, &built));
        self.built.extract_if(overlapped, |_, other| other.order < built.order).for_each(drop);
        self.built.insert(place, built);
    }

    fn add(&mut self, handle: u64, place: Place, size: u64) {
        self.named.insert(handle, Named { place, size, address: None });
        self.places.insert((place, handle));
    }

    fn set_address(&mut self, handle: u64, address: u64) {
        let Some(named) = self.named.get_mut(&handle) else { return };
        named.address.replace(address).inspect(|earlier| _ = self.addresses.remove(&(*earlier, handle)));
        self.addresses.insert((address, handle));
    }

    pub(super) fn remove(&mut self, class: Class, handle: u64) {
        let named = (class == Class::AccelerationStructureKHR).then(|| self.named.remove(&handle)).flatten();
        let Some(Named { place, address, .. }) = named else { return };
        self.places.remove(&(place, handle));
        address.inspect(|address| _ = self.addresses.remove(&(*address, handle)));
        if self.at_place(place).is_none() {
            self.built.remove(&place);
        }
    }
}

impl Objects {
    /// Other objects are passed over.
    pub(super) fn add_structure(&mut self, object: &Arc<Object>) {
        let Some(info) = CreateInfo::of(&object.call) else { return };
        let Some(buffer) = self.get(Class::Buffer, info.buffer().0) else { return };
        let binding = self.resources.bindings.get(&(Class::Buffer, buffer.handle));
        let (memory, start) = binding.map_or((buffer.id, 0), |binding| (binding.memory.id, binding.offset));
        self.structures.add(object.handle, (memory, start + info.offset()), info.size());
        // A program may work out the address of a generic structure for itself.
        if let Some(address) = self.resources.addresses.of(info.buffer().0) {
            self.structures.set_address(object.handle, address + info.offset());
        }
    }

    /// That tells where its buffer lies too, which the program may never ask.
    fn add_structure_address(&mut self, handle: u64, address: u64) -> Option<()> {
        self.structures.set_address(handle, address);
        let info = CreateInfo::of(&self.get(Class::AccelerationStructureKHR, handle)?.call)?;
        let (buffer, start) = (info.buffer().0, address.checked_sub(info.offset())?);
        let size = VkBuffer(buffer).info(self).filter(|_| self.resources.addresses.of(buffer).is_none())?.size();
        self.resources.addresses.insert(buffer, start..start.saturating_add(size));
        Some(())
    }
}

pub(super) unsafe fn after(objects: &Mutex<Objects>, command: u32, args: &[u64], result: u64) {
    match command {
        cmd::vkGetAccelerationStructureDeviceAddressKHR => {
            // SAFETY: the program's own info.
            let info = unsafe { &*(args[1] as *const vk::AccelerationStructureDeviceAddressInfoKHR) };
            lock(objects).add_structure_address(info.acceleration_structure.as_raw(), result);
        }
        cmd::vkBuildAccelerationStructuresKHR
        | cmd::vkCopyAccelerationStructureKHR
        | cmd::vkCopyMemoryToAccelerationStructureKHR => lock(objects).structures.has_host_writes = true,
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Structures 0 to 3 lie 256 bytes apart, and each claims all the rest. Structure 9 lies elsewhere.
    fn pool() -> Structures {
        let mut structures = Structures::default();
        (0..4).for_each(|handle| structures.add(handle, (1, 256 * handle), 4096 - 256 * handle));
        structures.add(9, (2, 0), 4096);
        structures
    }

    fn build(structures: &mut Structures, target: u64, bytes: u64) {
        structures.apply(Write { target, origin: Origin::Built { level: Level::BOTTOM_LEVEL, bytes } });
    }

    fn built(structures: &Structures) -> Vec<u64> {
        structures.all().map(|(handle, _)| handle).collect()
    }

    #[test]
    fn a_build_overwrites_only_what_it_reaches() {
        let mut structures = pool();
        [(3, 256), (2, 256), (0, 300)].into_iter().for_each(|(target, bytes)| build(&mut structures, target, bytes));
        assert_eq!(built(&structures), [0, 2, 3]);
        build(&mut structures, 1, 257);
        assert_eq!(built(&structures), [1, 3]);
    }

    #[test]
    fn a_compacted_copy_keeps_its_level_and_overwrites_once_it_is_measured() {
        let mut structures = pool();
        [(1, 256), (2, 256), (9, 1000)].into_iter().for_each(|(target, bytes)| build(&mut structures, target, bytes));
        structures.apply(Write { target: 0, origin: Origin::Compacted(9) });
        build(&mut structures, 3, 256);
        assert_eq!(structures.built(0).map(|built| built.level), Some(Level::BOTTOM_LEVEL));
        assert_eq!([1, 2, 3].map(|handle| structures.threat_to(handle)), [Some(0), Some(0), None]);
        structures.measured(0, 512);
        assert_eq!((built(&structures), structures.threat_to(2)), (vec![0, 2, 3, 9], None));
    }

    #[test]
    fn what_is_built_lasts_while_any_handle_names_it() {
        let mut structures = pool();
        structures.add(5, (1, 0), 256);
        build(&mut structures, 0, 256);
        structures.remove(Class::AccelerationStructureKHR, 0);
        assert_eq!(built(&structures), [5]);
        structures.remove(Class::AccelerationStructureKHR, 5);
        structures.add(6, (1, 0), 256);
        assert_eq!(built(&structures), [0_u64; 0]);
    }
}
