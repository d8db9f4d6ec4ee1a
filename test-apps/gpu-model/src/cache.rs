//! The last-level cache, as copies see it. It drops the line that was used longest ago.

use std::collections::VecDeque;

const LINE_BYTES: u64 = 1 << 20;

/// A byte of a buffer, which the rig numbers as it likes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub buffer: u64,
    pub offset: u64,
}

pub struct Cache {
    capacity: usize,
    /// The start of each line, oldest first.
    lines: VecDeque<Place>,
}

impl Cache {
    pub fn new(mebibytes: u64) -> Self {
        Self { capacity: mebibytes as usize, lines: VecDeque::new() }
    }

    /// Reads or writes a range, and returns how many of its bytes were in the cache.
    pub fn touch(&mut self, start: Place, bytes: u64) -> u64 {
        let (end, mut hits) = (start.offset + bytes, 0);
        for offset in (start.offset / LINE_BYTES..end.div_ceil(LINE_BYTES)).map(|line| line * LINE_BYTES) {
            let line = Place { offset, ..start };
            if let Some(position) = self.lines.iter().position(|held| *held == line) {
                self.lines.remove(position);
                hits += end.min(offset + LINE_BYTES) - start.offset.max(offset);
            }
            self.lines.push_back(line);
            if self.lines.len() > self.capacity {
                self.lines.pop_front();
            }
        }
        hits
    }
}
