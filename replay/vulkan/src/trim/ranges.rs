//! A set of bytes.

use std::collections::BTreeMap;
use std::ops::Range;

/// The end of each range, by its start. No two touch.
#[derive(Default)]
pub struct Ranges(BTreeMap<u64, u64>);

impl Ranges {
    pub fn insert(&mut self, mut range: Range<u64>) {
        while !range.is_empty()
            && let Some((&start, &end)) = self.0.range(..=range.end).next_back().filter(|(_, end)| **end >= range.start)
        {
            self.0.remove(&start);
            range = range.start.min(start)..range.end.max(end);
        }
        self.0.extend((!range.is_empty()).then_some((range.start, range.end)));
    }

    /// The parts of `range` that are in the set, in rising order.
    pub fn within(&self, range: Range<u64>) -> Vec<Range<u64>> {
        let near = self.0.range(..range.end).rev().take_while(|(_, end)| **end > range.start);
        let mut parts: Vec<_> = near.map(|(start, end)| range.start.max(*start)..range.end.min(*end)).collect();
        parts.reverse();
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_that_touch_become_one() {
        let mut set = Ranges::default();
        [10..20, 40..50, 70..80, 30..30, 20..25, 45..72, 90..99].into_iter().for_each(|range| set.insert(range));
        assert_eq!(set.within(0..100), [10..25, 40..80, 90..99]);
        assert_eq!(set.within(24..41), [24..25, 40..41]);
        assert_eq!(set.within(80..90), []);
    }
}
