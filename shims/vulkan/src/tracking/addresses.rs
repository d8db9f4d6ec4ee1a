//! Which buffers lie at which device addresses.

use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The buffers whose addresses the program has asked for, by their handles.
#[derive(Default)]
pub struct Addresses {
    ranges: FxHashMap<u64, Range<u64>>,
    /// Each buffer's start and handle, under the power of two that its size is below. Buffers may overlap, and this
    /// bounds how far back a search must look.
    by_size: BTreeMap<u32, BTreeSet<(u64, u64)>>,
}

fn size_class(range: &Range<u64>) -> u32 {
    u64::BITS - (range.end - range.start).leading_zeros()
}

impl Addresses {
    pub fn insert(&mut self, buffer: u64, range: Range<u64>) {
        self.remove(buffer);
        self.by_size.entry(size_class(&range)).or_default().insert((range.start, buffer));
        self.ranges.insert(buffer, range);
    }

    pub fn remove(&mut self, buffer: u64) {
        if let Some(range) = self.ranges.remove(&buffer) {
            self.by_size.entry(size_class(&range)).or_default().remove(&(range.start, buffer));
        }
    }

    pub fn of(&self, buffer: u64) -> Option<u64> {
        self.ranges.get(&buffer).map(|range| range.start)
    }

    pub fn buffers(&self) -> impl Iterator<Item = u64> {
        self.ranges.keys().copied()
    }

    /// Every buffer that holds this address.
    pub fn holding(&self, address: u64) -> impl Iterator<Item = u64> {
        let near = self.by_size.iter().flat_map(move |(class, starts)| {
            let earliest = address.saturating_sub(1_u64.checked_shl(*class).unwrap_or(u64::MAX));
            starts.range((earliest, 0)..=(address, u64::MAX))
        });
        near.map(|(_, buffer)| *buffer).filter(move |buffer| self.ranges[buffer].contains(&address))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_finds_every_buffer_that_overlaps_it() {
        let mut addresses = Addresses::default();
        for (buffer, range) in [(1, 0x1000..0x9000), (2, 0x2000..0x2010), (3, 0x2010..0x2020), (4, 0x2000..0x3000)] {
            addresses.insert(buffer, range);
        }
        addresses.remove(4);
        let holding = |address| addresses.holding(address).collect::<Vec<_>>();
        assert_eq!([0xfff, 0x2010, 0x8fff, 0x9000].map(holding), [&[][..], &[3, 1], &[1], &[]]);
    }
}
