//! Moves device addresses from the captured program's buffers to the replay's.
//!
//! Nothing says which bytes of a buffer are addresses. Any aligned 64-bit word that falls inside a captured buffer is
//! taken for one, which is a guess, and the replay says so.

use std::borrow::Cow;

const WORD_BYTES: usize = 8;

#[derive(Default)]
pub struct Addresses {
    /// In order of captured address.
    moves: Vec<Move>,
    /// Data may hold addresses too, and is searched for them.
    pub guesses: bool,
}

pub struct Move {
    pub from: u64,
    pub to: u64,
    pub size: u64,
}

impl Addresses {
    pub fn new(mut moves: Vec<Move>, guesses: bool) -> Self {
        moves.retain(|each| each.from != 0);
        moves.sort_by_key(|each| (each.from, std::cmp::Reverse(each.size)));
        // A buffer that lies inside another moves with it.
        moves.dedup_by(|inner, outer| inner.from.saturating_add(inner.size) <= outer.from.saturating_add(outer.size));
        Self { moves, guesses }
    }

    /// `None` for an address in no captured buffer.
    pub fn moved(&self, address: u64) -> Option<u64> {
        let found = &self.moves[self.moves.partition_point(|each| each.from <= address).checked_sub(1)?];
        (address - found.from <= found.size).then(|| found.to + (address - found.from))
    }

    /// Data that lies at `offset` in a buffer or a block of constants, with its addresses moved.
    pub fn relocate<'a>(&self, bytes: &'a [u8], offset: u64) -> Cow<'a, [u8]> {
        let mut relocated = Cow::Borrowed(bytes);
        let skipped =
            if self.guesses { (offset.wrapping_neg() as usize % WORD_BYTES).min(bytes.len()) } else { bytes.len() };
        for (index, word) in bytes[skipped..].as_chunks().0.iter().enumerate() {
            if let Some(moved) = self.moved(u64::from_le_bytes(*word)) {
                relocated.to_mut()[skipped + index * WORD_BYTES..][..WORD_BYTES].copy_from_slice(&moved.to_le_bytes());
            }
        }
        relocated
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_aligned_words_inside_a_buffer_move() {
        let addresses = Addresses::new(
            vec![Move { from: 0x1010, to: 0x9010, size: 8 }, Move { from: 0x1000, to: 0x9000, size: 0x100 }],
            true,
        );
        let data = |words: [u64; 4]| [&[7; 4], words.map(u64::to_le_bytes).as_flattened()].concat();
        let before = data([0xfff, 0x1000, 0x1080, 0x1101]);
        assert_eq!(addresses.relocate(&before, 4), data([0xfff, 0x9000, 0x9080, 0x1101]));
        assert_eq!(addresses.relocate(&before, 0), before);
    }
}
