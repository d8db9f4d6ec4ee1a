//! What an instrumented shader writes, and what that says of the draw.
//!
//! Each invocation keeps a *record*: how often it ran each block, and the footprint of its first fetch at each site,
//! which is the one most likely to have had its neighbours beside it. As
//! it ends it takes a ticket, and the ticket decides whether its record replaces one of those in the buffer. That is
//! reservoir sampling, so the records are a fair sample however many invocations there are.

use super::{Listing, Stage};
use std::ops::Range;

pub const RECORDS: u32 = 256;
pub const MAX_RECORD_WORDS: u32 = 2048;
/// The four slopes as floats, and then the texture's width and height.
pub const SITE_WORDS: u32 = 6;
/// A ticket past [`RECORDS`] takes the slot `(n ^ n >> 16) % (ticket + 1)`, where `n` is `ticket * SCATTER`, if there is
/// such a slot. Without the shift, odd tickets would win only odd slots.
pub const SCATTER: u32 = 2_654_435_761;
/// A changed dispatch adds up what it would have written, and writes only if the sum is this.
pub const UNLIKELY_SUM: u32 = 0x9e37_79b1;
/// Each stage has the next ticket, and then its records.
const STAGE_WORDS: u32 = 1 + RECORDS * MAX_RECORD_WORDS;
pub const BUFFER_BYTES: u32 = 4 * STAGE_WORDS * (Stage::Compute as u32 + 1);

pub fn first_word(stage: Stage) -> u32 {
    stage as u32 * STAGE_WORDS
}

/// The bytes of the buffer that a stage writes. Its first word must be 0 before the draw.
pub fn place(listing: &Listing, stage: Stage) -> Result<Range<u32>, String> {
    if listing.record_words > MAX_RECORD_WORDS {
        return Err("it has too many branches and fetches".into());
    }
    Ok(4 * first_word(stage)..4 * (first_word(stage) + 1 + RECORDS * listing.record_words))
}

#[derive(Clone, Debug)]
pub struct Trace {
    pub invocations: u64,
    records: Vec<Vec<u32>>,
}

/// How far a fetch moves in its texture from one pixel to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// In texels: u and v along x, and then along y.
    pub slopes: [f32; 4],
    /// Of the texture.
    pub size: [u32; 2],
}

impl Footprint {
    pub const ONE_TEXEL: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

    /// Its longer and its shorter side, in texels.
    pub fn sides(self) -> [f32; 2] {
        let [along_x, along_y] = [0, 2].map(|at| self.slopes[at].hypot(self.slopes[at + 1]));
        [along_x.max(along_y), along_x.min(along_y)]
    }
}

impl Trace {
    /// From the bytes at its [`place`].
    pub fn read(listing: &Listing, bytes: &[u8]) -> Self {
        let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let (&tickets, rest) = words.split_first().unwrap_or((&0, &[]));
        let records = rest.chunks_exact(listing.record_words as usize).take(tickets as usize);
        Self { invocations: tickets.into(), records: records.map(<[u32]>::to_vec).collect() }
    }

    pub(super) fn mean(&self, word: u32) -> f64 {
        let sum: f64 = self.records.iter().map(|record| f64::from(record[word as usize])).sum();
        sum / self.records.len().max(1) as f64
    }

    /// The fraction of the invocations that were not discarded.
    pub fn surviving(&self) -> f64 {
        self.mean(0)
    }

    /// Of the invocations that reached the site.
    pub fn footprints(&self, word: u32) -> impl Iterator<Item = Footprint> {
        self.records.iter().filter_map(move |record| {
            let &[ux, vx, uy, vy, width, height] = record.get(word as usize..)?.first_chunk()?;
            let slopes = [(ux, width), (vx, height), (uy, width), (vy, height)];
            let slopes = slopes.map(|(bits, side)| f32::from_bits(bits) * side as f32);
            let is_real = width > 0 && height > 0 && slopes.iter().all(|slope| slope.is_finite());
            is_real.then_some(Footprint { slopes, size: [width, height] })
        })
    }
}
