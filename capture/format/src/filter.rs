//! Reversible filters, which turn texels and vertices into small differences that compress better.
//!
//! A filter sees a blob as rows of elements, and works on bands of whole rows, each on its own. Within a band it
//! gathers byte 0 of every element, then byte 1 and so on, into planes, and replaces each byte by its difference from
//! a prediction, modulo 256. The length does not change.

use serde::{Deserialize, Serialize};

pub const MAX_ELEMENT_BYTES: usize = 64;
pub const MAX_ROW_ELEMENTS: usize = 1 << 15;
/// A band has as many whole rows as fit in this many elements.
const BAND_ELEMENTS: usize = 1 << 18;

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
    #[inline(always)]
    fn predict(self, left: u8, up: u8, corner: u8) -> u8 {
        let gradient = i32::from(left) + i32::from(up) - i32::from(corner);
        match self {
            Self::Left => left,
            Self::Gradient => gradient as u8,
            Self::Median => gradient.min(left.max(up).into()).max(left.min(up).into()) as u8,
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
            filtered.extend(
                plane
                    .windows(row + 2)
                    .map(|span| span[row + 1].wrapping_sub(self.predictor.predict(span[row], span[1], span[0]))),
            );
        }
        filtered
    }

    /// Restores a whole blob in place.
    pub fn undo(&self, blob: &mut [u8]) {
        for band in blob.chunks_mut(self.band_bytes()) {
            let mut planes = band.to_vec();
            for (byte, plane) in planes.chunks_exact_mut(band.len() / self.element_bytes).enumerate() {
                self.undo_prediction(plane);
                for (element, &value) in band.chunks_exact_mut(self.element_bytes).zip(&*plane) {
                    element[byte] = value;
                }
            }
            if self.subtract_green {
                for element in band.chunks_exact_mut(self.element_bytes) {
                    element[0] = element[0].wrapping_add(element[1]);
                    element[2] = element[2].wrapping_add(element[1]);
                }
            }
        }
    }

    fn undo_prediction(&self, plane: &mut [u8]) {
        let (row, mut left) = (self.row_elements, 0u8);
        for value in plane.iter_mut().take(row + 1) {
            left = left.wrapping_add(*value);
            *value = left;
        }
        for at in row + 1..plane.len() {
            left = plane[at].wrapping_add(self.predictor.predict(left, plane[at - row], plane[at - row - 1]));
            plane[at] = left;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const PREDICTORS: [Predictor; 3] = [Predictor::Left, Predictor::Gradient, Predictor::Median];

    fn round_trip(filter: Filter, blob: &[u8]) -> Vec<u8> {
        let mut filtered: Vec<u8> = blob.chunks(filter.band_bytes()).flat_map(|band| filter.apply(band)).collect();
        filter.undo(&mut filtered);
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
