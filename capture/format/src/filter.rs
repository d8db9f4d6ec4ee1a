//! Reversible filters, which turn texels and vertices into small differences that compress better.
//!
//! A filter sees a blob as rows of elements, and works on bands of whole rows, each on its own. Within a band it
//! gathers byte 0 of every element, then byte 1 and so on, into planes, and replaces each byte by its difference from
//! a prediction, modulo 256. The length does not change.

use bytemuck::{cast, pod_read_unaligned};
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use wide::u8x16;

pub const MAX_ELEMENT_BYTES: usize = 64;
pub const MAX_ROW_ELEMENTS: usize = 1 << 15;
/// A band has as many whole rows as fit in this many elements.
const BAND_ELEMENTS: usize = 1 << 18;
/// Each byte waits for the one before it, so this many planes are restored side by side.
const LANES: usize = 4;

type Lanes = [u8; LANES];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    pub element_bytes: usize,
    pub row_elements: usize,
    pub predictor: Predictor,
    /// Byte 1 of each element is first taken from bytes 0 and 2: the channels of a colour move together.
    pub subtract_green: bool,
}

/// From the bytes before this one in its plane: `left` by 1, `up` by a row, and `corner` by a row and 1.
///
/// A band's first byte is predicted as 0, and those that have no `corner` as `left`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Predictor {
    Left,
    /// `left + up - corner`
    Gradient,
    /// The gradient, not wrapped, and held between `left` and `up`.
    Median,
}

impl Predictor {
    /// For 16 bytes at once. The arithmetic wraps.
    #[inline(always)]
    fn predict(self, left: u8x16, up: u8x16, corner: u8x16) -> u8x16 {
        match self {
            Self::Left => left,
            Self::Gradient => left + (up - corner),
            Self::Median => left + up - corner.min(left.max(up)).max(left.min(up)),
        }
    }
}

impl Filter {
    /// Whether a blob of this length can be filtered so. The other methods need that.
    pub fn suits(&self, length: u64) -> bool {
        let narrowest = if self.subtract_green { 3 } else { 1 };
        (narrowest..=MAX_ELEMENT_BYTES).contains(&self.element_bytes)
            && (1..=MAX_ROW_ELEMENTS).contains(&self.row_elements)
            && length.is_multiple_of(self.element_bytes as u64)
    }

    pub fn band_bytes(&self) -> usize {
        BAND_ELEMENTS / self.row_elements * self.row_elements * self.element_bytes
    }

    /// Filters one band.
    pub fn apply(&self, band: &[u8]) -> Vec<u8> {
        let (elements, row) = (band.len() / self.element_bytes, self.row_elements);
        let (mut filtered, mut plane) = (Vec::with_capacity(band.len()), Vec::with_capacity(elements));
        for byte in 0..self.element_bytes {
            let less_green = self.subtract_green && (byte == 0 || byte == 2);
            let value =
                |element: &[u8]| if less_green { element[byte].wrapping_sub(element[1]) } else { element[byte] };
            plane.clear();
            plane.extend(band.chunks_exact(self.element_bytes).map(value));
            filtered.extend(plane.first());
            filtered.extend(plane.windows(2).take(row).map(|pair| pair[1].wrapping_sub(pair[0])));
            let end = filtered.len() + elements.saturating_sub(row + 1);
            plane.extend([0; 16]);
            for at in (row + 1..elements).step_by(16) {
                let back = |distance: usize| pod_read_unaligned::<u8x16>(&plane[at - distance..][..16]);
                filtered.extend((back(0) - self.predictor.predict(back(1), back(row), back(row + 1))).to_array());
            }
            filtered.truncate(end);
        }
        filtered
    }

    /// Restores one band in place.
    pub fn undo(&self, band: &mut [u8]) {
        let elements = band.len() / self.element_bytes;
        let groups: Vec<_> = band.chunks(LANES * elements.max(1)).map(|planes| interleave(planes, elements)).collect();
        for (first, mut lanes) in (0..).step_by(LANES).zip(groups) {
            // Naming each predictor takes the choice out of the loop.
            match self.predictor {
                Predictor::Left => undo_prediction(&mut lanes, self.row_elements, Predictor::Left),
                Predictor::Gradient => undo_prediction(&mut lanes, self.row_elements, Predictor::Gradient),
                Predictor::Median => undo_prediction(&mut lanes, self.row_elements, Predictor::Median),
            }
            if self.subtract_green && first == 0 {
                lanes.iter_mut().for_each(|lanes| *lanes = add_green(u32::from_le_bytes(*lanes)).to_le_bytes());
            }
            if self.element_bytes == LANES {
                return band.copy_from_slice(lanes.as_flattened());
            }
            for lane in 0..LANES.min(self.element_bytes - first) {
                let elements = band.chunks_exact_mut(self.element_bytes).zip(&lanes);
                elements.for_each(|(element, lanes)| element[first + lane] = lanes[lane]);
            }
        }
    }
}

/// Where there are too few planes, the last fills the other lanes.
fn interleave(planes: &[u8], elements: usize) -> Vec<Lanes> {
    let [a, b, c, d] =
        std::array::from_fn(|lane| &planes[(lane * elements).min(planes.len() - elements)..][..elements]);
    a.iter().zip(b).zip(c).zip(d).map(|(((a, b), c), d)| [*a, *b, *c, *d]).collect()
}

/// To bytes 0 and 2, as one word, which the compiler turns into vector code.
fn add_green(word: u32) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    let green = word >> 8 & 0xff;
    ((word & EVEN) + (green | green << 16)) & EVEN | word & !EVEN
}

#[inline(always)]
fn undo_prediction(values: &mut [Lanes], row: usize, predictor: Predictor) {
    let widen = |lanes: Lanes| cast::<_, u8x16>([u32::from_ne_bytes(lanes), 0, 0, 0]);
    let narrow = |wide: u8x16| cast::<_, [u32; 4]>(wide)[0].to_ne_bytes();
    let mut left = u8x16::default();
    for value in values.iter_mut().take(row + 1) {
        left += widen(*value);
        *value = narrow(left);
    }
    let values = Cell::from_mut(values).as_slice_of_cells();
    let mut corner = values.first().map_or(left, |first| widen(first.get()));
    for (value, up) in values.iter().skip(row + 1).zip(values.iter().skip(1)) {
        let up = widen(up.get());
        (left, corner) = (widen(value.get()) + predictor.predict(left, up, corner), up);
        value.set(narrow(left));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const PREDICTORS: [Predictor; 3] = [Predictor::Left, Predictor::Gradient, Predictor::Median];

    fn round_trip(filter: Filter, blob: &[u8]) -> Vec<u8> {
        let mut filtered: Vec<u8> = blob.chunks(filter.band_bytes()).flat_map(|band| filter.apply(band)).collect();
        filtered.chunks_mut(filter.band_bytes()).for_each(|band| filter.undo(band));
        filtered
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_filter_that_suits_a_blob_is_undone_exactly(
            mut blob in prop::collection::vec(any::<u8>(), 0..600),
            (element_bytes, row_elements, predictor, green) in (1..13usize, 1..40usize, 0..3usize, any::<bool>()),
        ) {
            blob.truncate(blob.len() / element_bytes * element_bytes);
            let subtract_green = green && element_bytes >= 3;
            let filter = Filter { element_bytes, row_elements, predictor: PREDICTORS[predictor], subtract_green };
            prop_assert!(filter.suits(blob.len() as u64));
            prop_assert_eq!(round_trip(filter, &blob), blob);
        }
    }

    #[test]
    fn a_blob_of_several_bands_is_undone_exactly() {
        let filter = Filter { element_bytes: 3, row_elements: 700, predictor: Predictor::Median, subtract_green: true };
        let blob: Vec<u8> = (0..2 * filter.band_bytes() + 30).map(|at| (at * at / 97) as u8).collect();
        assert!(round_trip(filter, &blob) == blob);
    }

    /// Files depend on these bytes.
    #[test]
    fn the_predictors_are_as_documented() {
        let filtered = PREDICTORS.map(|predictor| {
            Filter { element_bytes: 1, row_elements: 2, predictor, subtract_green: false }.apply(&[10, 20, 30, 45])
        });
        assert_eq!(filtered, [[10, 10, 10, 15], [10, 10, 10, 5], [10, 10, 10, 15]]);
        let colours = Filter { element_bytes: 3, row_elements: 2, predictor: Predictor::Left, subtract_green: true };
        assert_eq!(colours.apply(&[5, 3, 4, 9, 6, 6]), [2, 1, 3, 3, 1, 255]);
    }
}
