//! Tells the descriptors in some bytes from the rest, and gives each a number.

use super::reach::{AreaKind, MAX_STEP};
use crate::descriptor_table::{ADDRESS_BYTES, Bookmark, DescriptorTable, Entry, Subject, addresses_in};
use crate::snapshot::buffers::{buffer_for, buffers_at};
use crate::snapshot::mentions::is_usable;
use crate::tracking::{Object, Objects};
use ash::vk::{BufferUsageFlags as Usage, DescriptorType as Type};
use retake_vulkan_schema::descriptor_memory::MAX_DESCRIPTOR_BYTES;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::Arc;

const MIN_STEP: u64 = 4;
/// Other data could equal a descriptor that has fewer bytes which are not zero.
const TELLING_BYTES: usize = 6;

/// Which descriptors an area may hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    /// A set's binding of this type.
    Binding(Type),
    SamplerHeap {
        alignment: u64,
    },
    ResourceHeap {
        alignment: u64,
    },
    /// Something on its way to a descriptor buffer or a heap.
    Anything,
    /// Mostly other things.
    Data,
}

impl Holds {
    fn admits(self, (kind, is_for_heap): (Type, bool)) -> bool {
        match self {
            Self::Binding(own) => !is_for_heap && (own == kind || own == Type::MUTABLE_EXT),
            Self::SamplerHeap { .. } => is_for_heap && kind == Type::SAMPLER,
            Self::ResourceHeap { .. } => is_for_heap && kind != Type::SAMPLER,
            Self::Anything | Self::Data => true,
        }
    }
}

/// A descriptor in its place.
#[derive(Clone)]
pub struct Match {
    pub range: Range<u64>,
    pub number: u32,
}

/// A descriptor that has just been given its number.
pub struct Found {
    pub number: u32,
    pub entry: Entry,
    /// The buffer of a range, and the offset in that.
    pub place: Option<(Arc<Object>, u64)>,
}

/// The entries that have one length, and their address in one place.
struct Shape {
    length: usize,
    address_at: Option<usize>,
    /// Each type, with whether it is for a heap.
    kinds: FxHashSet<(Type, bool)>,
    /// By their bytes. Objects that are alike may have equal descriptors, and any of them may be the one that lives.
    entries: FxHashMap<Box<[u8]>, Vec<Entry>>,
}

#[derive(Default)]
struct Numbers {
    /// By the key of the entry, the address, and the ids of the objects. They start from 1.
    given: FxHashMap<[u64; 4], u32>,
    /// The objects behind each descriptor whose objects were all usable at the last look.
    owners: Vec<(u32, Arc<Object>)>,
    found: Vec<Found>,
}

#[derive(Default)]
pub struct Recogniser {
    bookmark: Bookmark,
    /// Longest first, since a short descriptor may equal a part of a long one.
    shapes: Vec<Shape>,
    numbers: Numbers,
    has_news: bool,
}

impl Recogniser {
    /// Takes in the descriptors that the program has asked for since the last call.
    pub fn catch_up(&mut self, table: &DescriptorTable) {
        let mut entries = table.since(&mut self.bookmark);
        // Zeros need no finding.
        entries.retain(|entry| entry.address_at.is_some() || first_nonzero(&entry.bytes).is_some());
        entries.sort_by_key(|entry| entry.newest_id);
        self.has_news |= !entries.is_empty();
        for entry in entries {
            let (length, address_at) = (entry.bytes.len(), entry.address_at);
            let order = |length, address_at| (std::cmp::Reverse(length), address_at);
            let found =
                self.shapes.binary_search_by_key(&order(length, address_at), |it| order(it.length, it.address_at));
            let position = found.unwrap_or_else(|position| {
                let (kinds, entries) = Default::default();
                self.shapes.insert(position, Shape { length, address_at, kinds, entries });
                position
            });
            let shape = &mut self.shapes[position];
            shape.kinds.insert((entry.description.kind, entry.description.is_for_heap));
            let equals = shape.entries.entry(entry.bytes.clone()).or_default();
            equals.retain(|earlier| earlier.key != entry.key);
            equals.push(entry);
        }
    }

    /// Whether bytes that meant nothing at the last call may now be a descriptor.
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    pub fn take_found(&mut self) -> Vec<Found> {
        std::mem::take(&mut self.numbers.found)
    }

    /// The descriptors that have lost an object since the last call. Their bytes may come to stand for another.
    pub fn take_dead(&mut self, objects: &Objects) -> FxHashSet<u32> {
        let dead =
            self.numbers.owners.extract_if(.., |(_, owner)| !objects.is_live(owner) || !is_usable(objects, owner));
        dead.map(|(number, _)| number).collect()
    }

    /// The number of the latest descriptor.
    pub fn count(&self) -> u32 {
        self.numbers.given.len() as u32
    }

    pub fn longest(&self) -> u64 {
        self.shapes.first().map_or(0, |shape| shape.length as u64)
    }

    /// The descriptors that lie wholly in a range of `bytes`, in order.
    pub fn scan(&mut self, objects: &Objects, bytes: &[u8], range: Range<u64>, (holds, phase): AreaKind) -> Vec<Match> {
        let shapes = Vec::from_iter(self.shapes.iter().filter(|it| it.kinds.iter().any(|kind| holds.admits(*kind))));
        let Some(longest) = shapes.first().map(|shape| shape.length as u64) else { return Vec::new() };
        let multiple = match holds {
            Holds::Binding(_) => shapes.iter().fold(0, |all, shape| all | shape.length as u64),
            Holds::SamplerHeap { alignment } | Holds::ResourceHeap { alignment } => alignment,
            Holds::Anything | Holds::Data => MIN_STEP,
        };
        let step = (1 << (multiple | MAX_STEP).trailing_zeros()).max(MIN_STEP);
        let aligned = |at: u64| at + phase.wrapping_sub(at) % step;
        let from = |at: u64| bytes.get(at as usize..range.end as usize).unwrap_or_default();
        let (mut found, mut floor) = (Vec::new(), aligned(range.start));
        while let Some(zeros) = first_nonzero(from(floor)) {
            // A descriptor may start with zeros. The reading that needs the fewest of them is the likeliest.
            let latest = floor + zeros as u64 / step * step;
            let starts = (0..longest.div_ceil(step)).map_while(|back| latest.checked_sub(back * step));
            let recognise = |start| Some((start, self.numbers.recognise(objects, &shapes, from(start), holds)?));
            let Some((mut start, (length, number))) = starts.take_while(|start| *start >= floor).find_map(recognise)
            else {
                floor = latest + step;
                continue;
            };
            let descriptor = &from(start)[..length as usize];
            while from(start).starts_with(descriptor) {
                found.push(Match { range: start..start + length, number });
                start = aligned(start + length);
            }
            floor = start;
        }
        found
    }
}

impl Numbers {
    /// The length and the number of the descriptor that these bytes start with.
    fn recognise(&mut self, objects: &Objects, shapes: &[&Shape], bytes: &[u8], holds: Holds) -> Option<(u64, u32)> {
        shapes.iter().find_map(|shape| {
            let bytes = bytes.get(..shape.length)?;
            let (entries, addresses) = match shape.address_at {
                None => (shape.entries.get(bytes)?, None),
                Some(at) => {
                    let addresses = Some(addresses_in(&bytes[at..])).filter(|[low, _]| *low != 0)?;
                    (without_address(bytes, at, |rest| shape.entries.get(rest))?, Some(addresses))
                }
            };
            if holds == Holds::Data && bytes.iter().filter(|byte| **byte != 0).count() < TELLING_BYTES {
                return None;
            }
            let mut admitted =
                entries.iter().rev().filter(|it| holds.admits((it.description.kind, it.description.is_for_heap)));
            Some((shape.length as u64, admitted.find_map(|entry| self.number(objects, entry, addresses))?))
        })
    }

    /// `None` for a stale descriptor: one whose objects are gone.
    fn number(&mut self, objects: &Objects, entry: &Entry, addresses: Option<[u64; 2]>) -> Option<u32> {
        let usable = |owner: Option<_>| owner.filter(|owner: &&Arc<Object>| is_usable(objects, owner));
        let mut owners: Vec<_> = entry.owners(objects).map(usable).collect::<Option<_>>()?;
        let place = match entry.description.subject {
            Subject::Range { address, range, .. } => {
                let mut addresses = addresses.unwrap_or([address; 2]).into_iter();
                Some(
                    addresses
                        .find_map(|address| buffer_for(objects, address, range, usage_for(entry.description.kind)))?,
                )
            }
            Subject::AccelerationStructure(address) => Some(*buffers_at(objects, address).first()?),
            _ => None,
        };
        owners.extend(place.map(|(buffer, _)| buffer));
        let id = |position: usize| owners.get(position).map_or(0, |owner| owner.id);
        let next = self.given.len() as u32 + 1;
        let number = *self.given.entry([entry.key, place.map_or(0, |it| it.1), id(0), id(1)]).or_insert(next);
        if number == next {
            self.owners.extend(owners.into_iter().map(|owner| (number, Arc::clone(owner))));
            let place = place.map(|(buffer, offset)| (Arc::clone(buffer), offset));
            self.found.push(Found { number, entry: entry.clone(), place });
        }
        Some(number)
    }
}

fn without_address<T>(bytes: &[u8], at: usize, look_up: impl FnOnce(&[u8]) -> T) -> T {
    let mut room = [const { std::mem::MaybeUninit::uninit() }; MAX_DESCRIPTOR_BYTES];
    let rest = room[..bytes.len()].write_copy_of_slice(bytes);
    rest[at..][..ADDRESS_BYTES].fill(0);
    look_up(rest)
}

/// What a buffer needs for a descriptor of this type to name it.
fn usage_for(kind: Type) -> Usage {
    match kind {
        Type::UNIFORM_BUFFER => Usage::UNIFORM_BUFFER,
        Type::STORAGE_BUFFER => Usage::STORAGE_BUFFER,
        Type::UNIFORM_TEXEL_BUFFER => Usage::UNIFORM_TEXEL_BUFFER,
        _ => Usage::STORAGE_TEXEL_BUFFER,
    }
}

pub fn first_nonzero(bytes: &[u8]) -> Option<usize> {
    let skipped = 16 * bytes.as_chunks::<16>().0.iter().take_while(|chunk| u128::from_ne_bytes(**chunk) == 0).count();
    bytes[skipped..].iter().position(|byte| *byte != 0).map(|position| skipped + position)
}
