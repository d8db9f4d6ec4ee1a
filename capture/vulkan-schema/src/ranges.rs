//! Sets of bytes, kept as ranges.

use std::ops::Range;

/// In order, and neither touching nor empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranges(Vec<Range<u64>>);

impl Ranges {
    /// Also covers each gap of up to `gap` bytes between these ranges.
    pub fn bridging(ranges: impl IntoIterator<Item = Range<u64>>, gap: u64) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let joins = next.start <= kept.end.saturating_add(gap);
            kept.end = if joins { kept.end.max(next.end) } else { kept.end };
            joins
        });
        Self(ranges)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().cloned()
    }

    /// The parts that lie inside `outer`.
    pub fn within(&self, outer: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let later = &self.0[self.0.partition_point(|range| range.end <= outer.start)..];
        let parts = later.iter().map(move |range| range.start.max(outer.start)..range.end.min(outer.end));
        parts.take_while(|part| !part.is_empty())
    }

    pub fn overlaps(&self, range: Range<u64>) -> bool {
        self.within(range).next().is_some()
    }

    /// The parts of `outer` that are not in the set.
    pub fn gaps(&self, outer: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let (mut start, end) = (outer.start, outer.end);
        let stops = self.within(outer).chain(std::iter::once(end..end));
        stops.map(move |stop| std::mem::replace(&mut start, stop.end)..stop.start).filter(|gap| !gap.is_empty())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.iter().flat_map(|range| other.gaps(range)).collect())
    }
}

impl FromIterator<Range<u64>> for Ranges {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        Self::bridging(ranges, 0)
    }
}

/// Each call sorts the set, so add many ranges at once.
impl Extend<Range<u64>> for Ranges {
    fn extend<I: IntoIterator<Item = Range<u64>>>(&mut self, ranges: I) {
        *self = std::mem::take(&mut self.0).into_iter().chain(ranges).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_join_and_are_cut() {
        let set = Ranges::from_iter([20..30, 0..4, 4..10, 22..25, 15..15]);
        assert_eq!(set.0, [0..10, 20..30]);
        assert_eq!(Ranges::bridging([0..10, 20..30, 41..42], 10).0, [0..30, 41..42]);
        assert_eq!(Vec::from_iter(set.within(5..25)), [5..10, 20..25]);
        assert_eq!(Vec::from_iter(set.gaps(5..35)), [10..20, 30..35]);
        assert_eq!(set.without(&Ranges::from_iter([2..3, 9..21])).0, [0..2, 3..9, 21..30]);
        assert!(set.overlaps(9..10) && !set.overlaps(10..20));
    }
}
