//! What the bytes of each descriptor that the program has asked for stand for.
//!
//! A program copies those bytes wherever it likes, so they cannot be followed. A snapshot recognises them instead.
//!
//! Three things keep the table small. An entry goes when its objects do. Most drivers put a buffer's plain address into
//! its descriptor, and that is left out, so one entry serves every address. Past a limit, the entries that belong to
//! no object and were asked for least recently are forgotten.

pub mod calls;

use crate::lock;
use crate::tracking::{Object, Objects};
use ash::vk::{self, DescriptorType};
use retake_format::Value;
use retake_vulkan_schema::Class;
use retake_vulkan_schema::descriptor_memory::HeapProperties;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// GPUs have 48 bits of address, and descriptors may use the rest of the word for other things.
pub const ADDRESS_BYTES: usize = 6;
/// Games write descriptors from many threads, which should seldom meet at a lock.
const SHARDS: usize = 16;
const FIRST_SWEEP: usize = 256;
const MAX_OWNERLESS_IN_SHARD: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Description {
    pub kind: DescriptorType,
    pub is_for_heap: bool,
    pub subject: Subject,
}

/// Objects are named by their handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Either may be null, and both are in a null descriptor.
    Objects {
        sampler: u64,
        view: u64,
        layout: vk::ImageLayout,
    },
    Range {
        address: u64,
        range: u64,
        format: vk::Format,
    },
    AccelerationStructure(u64),
    /// Heaps have no views or samplers, and their entries hold the create info of one.
    ViewInfo {
        image: u64,
        layout: vk::ImageLayout,
    },
    SamplerInfo,
}

impl Subject {
    pub const NULL: Self = Self::Objects { sampler: 0, view: 0, layout: vk::ImageLayout::UNDEFINED };

    fn handles(self) -> impl Iterator<Item = (Class, u64)> {
        let handles = match self {
            Self::Objects { sampler, view, .. } => [sampler, view, 0],
            Self::ViewInfo { image, .. } => [0, 0, image],
            _ => [0; 3],
        };
        [Class::Sampler, Class::ImageView, Class::Image].into_iter().zip(handles).filter(|(_, handle)| *handle != 0)
    }
}

/// A create info, with the tags of the structures in it that could not be read.
pub type Info = (Value, Vec<u32>);

#[derive(Clone)]
pub struct Entry {
    /// No other entry of the table has it.
    pub key: u64,
    pub description: Description,
    pub bytes: Box<[u8]>,
    /// Where the address lies in the bytes, if it does. It is then zero there and in the description.
    pub address_at: Option<usize>,
    pub info: Option<Arc<Info>>,
    /// An object with a higher id only inherited the handle of the one that was described.
    pub newest_id: u64,
    /// Its shard's clock when it was last asked for.
    used: u64,
}

impl Entry {
    /// Each is `None` if it has been destroyed.
    pub fn owners<'a>(&self, objects: &'a Objects) -> impl Iterator<Item = Option<&'a Arc<Object>>> {
        let handles = self.description.subject.handles();
        handles.map(|(class, handle)| objects.get(class, handle).filter(|object| object.id <= self.newest_id))
    }

    fn is_ownerless(&self) -> bool {
        self.description.subject != Subject::NULL && self.description.subject.handles().next().is_none()
    }
}

#[derive(Default)]
#[repr(align(128))]
struct Shard {
    entries: FxHashMap<u64, Entry>,
    clock: u64,
    /// How many entries the last sweep left.
    kept: usize,
}

/// How far a reader of the table has got.
#[derive(Default)]
pub struct Bookmark([u64; SHARDS]);

/// Its locks come after that of the device's objects.
#[derive(Default)]
pub struct DescriptorTable {
    shards: [Mutex<Shard>; SHARDS],
    /// That of the newest object that a descriptor can name. It saves taking the lock of the objects.
    newest_id: AtomicU64,
    has_forgotten: AtomicBool,
    heap: OnceLock<HeapProperties>,
}

impl DescriptorTable {
    /// `info` is seldom asked for an entry that the table has. The bytes may be changed.
    fn add(
        &self,
        objects: &Mutex<Objects>,
        mut description: Description,
        bytes: &mut [u8],
        info: impl FnOnce() -> Option<Info>,
    ) {
        let address_at = take_address(&mut description.subject, bytes);
        let mut key = FxBuildHasher.hash_one((description, &*bytes));
        // The map goes by the lowest and the highest bits.
        let place = &self.shards[(key >> 32) as usize % SHARDS];
        let mut shard = lock(place);
        shard.clock += 1;
        let (used, newest_id) = (shard.clock, self.newest_id.load(Relaxed));
        while let Some(entry) = shard.entries.get_mut(&key) {
            if (entry.description, entry.address_at, &*entry.bytes) == (description, address_at, &*bytes) {
                // Its handle may have passed to another image.
                if entry.newest_id != newest_id {
                    entry.info = info().map(Arc::new);
                }
                (entry.used, entry.newest_id) = (used, newest_id);
                return;
            }
            key = key.wrapping_add(1);
        }
        let (bytes, info) = (Box::from(&*bytes), info().map(Arc::new));
        shard.entries.insert(key, Entry { key, description, bytes, address_at, info, newest_id, used });
        if shard.entries.len() >= FIRST_SWEEP.max(2 * shard.kept) {
            shard.kept = shard.entries.len();
            drop(shard);
            let objects = lock(objects);
            self.sweep(&mut lock(place), &objects);
        }
    }

    fn sweep(&self, shard: &mut Shard, objects: &Objects) {
        shard.entries.retain(|_, entry| entry.owners(objects).all(|owner| owner.is_some()));
        let mut ages: Vec<_> = shard.entries.values().filter(|it| it.is_ownerless()).map(|it| it.used).collect();
        if let Some(excess @ 1..) = ages.len().checked_sub(MAX_OWNERLESS_IN_SHARD) {
            let oldest_kept = *ages.select_nth_unstable(excess).1;
            shard.entries.retain(|_, entry| !entry.is_ownerless() || entry.used >= oldest_kept);
            self.has_forgotten.store(true, Relaxed);
        }
        shard.kept = shard.entries.len();
    }

    /// The entries that have been asked for since the bookmark, which is moved on.
    pub fn since(&self, bookmark: &mut Bookmark) -> Vec<Entry> {
        let mut found = Vec::new();
        for (shard, seen) in self.shards.iter().map(lock).zip(&mut bookmark.0) {
            let before = std::mem::replace(seen, shard.clock);
            if before != shard.clock {
                found.extend(shard.entries.values().filter(|entry| entry.used > before).cloned());
            }
        }
        found
    }

    /// Whether a descriptor that is still valid may be missing.
    pub fn has_forgotten(&self) -> bool {
        self.has_forgotten.load(Relaxed)
    }
}

/// Takes a range's address out of its description and its bytes, if it lies in those as it is.
fn take_address(subject: &mut Subject, bytes: &mut [u8]) -> Option<usize> {
    let Subject::Range { address, .. } = subject else { return None };
    let plain = address.to_le_bytes();
    let at = 4 * bytes.windows(ADDRESS_BYTES).step_by(4).position(|found| found == &plain[..ADDRESS_BYTES])?;
    addresses_in(&bytes[at..]).contains(address).then_some(())?;
    bytes[at..][..ADDRESS_BYTES].fill(0);
    *address = 0;
    Some(at)
}

/// The two addresses that these bytes may start with: some drivers give theirs from the top of the address space.
pub fn addresses_in(bytes: &[u8]) -> [u64; 2] {
    let mut word = [0; 8];
    word[..ADDRESS_BYTES].copy_from_slice(&bytes[..ADDRESS_BYTES]);
    let low = u64::from_le_bytes(word);
    [low, low | u64::MAX << (8 * ADDRESS_BYTES)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(table: &DescriptorTable, subject: Subject, words: [u64; 2]) {
        let description = Description { kind: DescriptorType::STORAGE_BUFFER, is_for_heap: false, subject };
        table.add(&Mutex::default(), description, words.map(u64::to_le_bytes).as_flattened_mut(), || None);
    }

    fn range(address: u64) -> Subject {
        Subject::Range { address, range: 64, format: vk::Format::UNDEFINED }
    }

    #[test]
    fn one_entry_serves_every_plain_address() {
        let table = DescriptorTable::default();
        for address in (0xffff_8000_0000_0000..).step_by(256).take(100_000) {
            add(&table, range(address), [address & 0xffff_ffff_ffff | 4 << 48, 64]);
        }
        let mut bookmark = Bookmark::default();
        assert_eq!(Vec::from_iter(table.since(&mut bookmark).iter().map(|entry| entry.address_at)), [Some(0)]);
        assert!(table.since(&mut bookmark).is_empty());
    }

    #[test]
    fn the_entries_of_destroyed_objects_go() {
        let table = DescriptorTable::default();
        for view in 1..100_000 {
            add(&table, Subject::Objects { sampler: 0, view, layout: vk::ImageLayout::GENERAL }, [view, 0]);
        }
        assert!(table.since(&mut Bookmark::default()).len() < SHARDS * FIRST_SWEEP && !table.has_forgotten());
    }

    #[test]
    fn past_the_limit_those_that_are_not_asked_for_again_are_forgotten() {
        let (table, limit) = (DescriptorTable::default(), 2 * SHARDS * MAX_OWNERLESS_IN_SHARD);
        for address in (1..).map(|step| step << 8).take(limit + limit / 4) {
            add(&table, range(address), [address >> 4 | 1 << 45, 0]);
            add(&table, range(16), [1 | 1 << 45, 0]);
        }
        let entries = table.since(&mut Bookmark::default());
        let is_kept = |address| entries.iter().any(|entry| entry.description.subject == range(address));
        assert!(entries.len() <= limit && table.has_forgotten() && is_kept(16) && !is_kept(1 << 8));
    }
}
