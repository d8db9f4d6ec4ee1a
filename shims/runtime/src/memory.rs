//! Finds what a program wrote through a mapped pointer, by comparison with a copy.

use std::ops::Range;

const BLOCK_BYTES: usize = 256;
/// Most memory is unchanged, and is compared faster in long stretches.
const STRETCH_BYTES: usize = 16 * BLOCK_BYTES;

/// The ranges in which `live` differs from `copy`, which is brought up to date.
///
/// Take the changed bytes from `copy`: another thread may still be writing to `live`. A range starts and ends on a
/// changed byte, so that it overwrites little of what the GPU may have written nearby.
pub fn take_changes(copy: &mut [u8], live: &[u8]) -> Vec<Range<usize>> {
    let mut changes: Vec<Range<usize>> = Vec::new();
    let stretches = copy.chunks_mut(STRETCH_BYTES).zip(live.chunks(STRETCH_BYTES)).enumerate();
    let blocks = stretches.filter(|(_, (old, new))| old != new).flat_map(|(stretch, (old, new))| {
        (stretch * (STRETCH_BYTES / BLOCK_BYTES)..).zip(old.chunks_mut(BLOCK_BYTES).zip(new.chunks(BLOCK_BYTES)))
    });
    for (block, (old, new)) in blocks {
        if old == new {
            continue;
        }
        let differs = |(old, new): (&u8, &u8)| old != new;
        let first = old.iter().zip(new).position(differs).unwrap_or(0);
        let last = old.iter().zip(new).rposition(differs).unwrap_or(first).max(first);
        old[first..=last].copy_from_slice(&new[first..=last]);
        let start = block * BLOCK_BYTES;
        match changes.last_mut() {
            Some(previous) if start + first - previous.end < BLOCK_BYTES => previous.end = start + last + 1,
            _ => changes.push(start + first..start + last + 1),
        }
    }
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_changes_join_and_far_ones_do_not() {
        let mut copy = vec![0; 2000];
        let mut live = copy.clone();
        for position in [3, 250, 260, 1999] {
            live[position] = 1;
        }
        assert_eq!(take_changes(&mut copy, &live), [3..261, 1999..2000]);
        assert_eq!(copy, live);
        assert_eq!(take_changes(&mut copy, &live), []);
    }
}
