//! Finds the filter that suits a blob from its bytes alone, so that it serves every API and format alike.
//!
//! Likely shapes come from comparing bytes at a distance. The choice among them is by compressing a sample.

use crate::filter::{Filter, MAX_ELEMENT_BYTES, MAX_ROW_ELEMENTS, Predictor};
use std::io;

/// A smaller blob cannot repay its entry in the index and the search.
const MIN_BLOB_BYTES: usize = 4096;
const SAMPLE_PIECES: usize = 4;
/// A filter costs time whenever the capture is opened, so it must save a tenth, and 1 byte in this many of the blob.
const LEAST_SAVING: usize = 128;

pub fn choose_filter(blob: &[u8]) -> io::Result<Option<Filter>> {
    if blob.len() < MIN_BLOB_BYTES {
        return Ok(None);
    }
    let mut compressor = zstd::bulk::Compressor::new(1)?;
    let mut sizes: Vec<_> = (1..=MAX_ELEMENT_BYTES).filter(|size| blob.len().is_multiple_of(*size)).collect();
    sizes.sort_by_cached_key(|&size| unlikeness(blob, size));
    let mut best = None;
    for element_bytes in sizes.into_iter().take(2) {
        let row = row_length(blob, element_bytes);
        let row_elements = row.unwrap_or(1);
        let sample = sample(blob, element_bytes * row_elements);
        let plain = compressor.compress(&sample)?.len();
        if plain * LEAST_SAVING < sample.len() {
            break;
        }
        let mut stored =
            |filter: Filter| Ok::<_, io::Error>((compressor.compress(&filter.apply(&sample))?.len(), filter));
        let filter = |predictor| Filter { element_bytes, row_elements, predictor, subtract_green: false };
        let mut trials = vec![stored(filter(Predictor::Left))?];
        if row.is_some() {
            trials.extend([stored(filter(Predictor::Gradient))?, stored(filter(Predictor::Median))?]);
        }
        trials.sort_by_key(|(bytes, _)| *bytes);
        if matches!(element_bytes, 3 | 4) {
            trials.push(stored(Filter { subtract_green: true, ..trials[0].1 })?);
        }
        let repays = |bytes: usize| bytes + (plain / 10).max(sample.len() / LEAST_SAVING) < plain;
        let ratios = trials
            .into_iter()
            .filter(|(bytes, _)| repays(*bytes))
            .map(|(bytes, filter)| (1000 * bytes / plain, filter));
        best = best.into_iter().chain(ratios).min_by_key(|(thousandths, _)| *thousandths);
    }
    Ok(best.map(|(_, filter)| filter))
}

/// About how many bits it takes to tell bytes from those `distance` before them.
fn unlikeness(blob: &[u8], distance: usize) -> u32 {
    let probes = (blob.len() / 64).min(2048) as u64;
    let bits = |probe: u64| {
        let at = (probe * 2_654_435_761 % (blob.len() - distance) as u64) as usize;
        u8::BITS - (blob[at + distance].wrapping_sub(blob[at]) as i8).unsigned_abs().leading_zeros()
    };
    (0..probes).map(bits).sum()
}

/// The likeliest width, if the blob can be an image that is not absurdly long or tall.
fn row_length(blob: &[u8], element_bytes: usize) -> Option<usize> {
    let elements = blob.len() / element_bytes;
    let side = elements.isqrt();
    let widths = (side / 8).clamp(4, 256)..=(side * 4).min(elements / 4).min(MAX_ROW_ELEMENTS);
    widths.filter(|width| elements.is_multiple_of(*width)).min_by_key(|width| unlikeness(blob, width * element_bytes))
}

/// Runs of whole rows from several places: about a sixteenth of the blob, within limits.
fn sample(blob: &[u8], row_bytes: usize) -> Vec<u8> {
    let rows = blob.len() / row_bytes;
    let piece_rows = ((blob.len() / 16).clamp(8 << 10, 256 << 10) / SAMPLE_PIECES / row_bytes).max(8);
    if rows <= piece_rows * SAMPLE_PIECES {
        return blob.to_vec();
    }
    let piece = |index: usize| {
        let first = (rows - piece_rows) * (2 * index + 1) / (2 * SAMPLE_PIECES);
        &blob[first * row_bytes..][..piece_rows * row_bytes]
    };
    (0..SAMPLE_PIECES).map(piece).collect::<Vec<_>>().concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scramble(seed: usize) -> u8 {
        blake3::hash(&seed.to_le_bytes()).as_bytes()[0]
    }

    #[test]
    fn the_shape_of_an_image_is_found() {
        // Slow waves, with fine upright stripes that only the row above predicts.
        let texel = |at: usize| {
            let (x, y) = (at % 120, at / 120);
            let grey = (60.0 * (x as f32 * 0.05 + y as f32 * 0.11).sin() + 90.0) as u8 + scramble(x) % 8;
            [grey + 80, grey + 40, grey - 20]
        };
        let filter = choose_filter(&(0..120 * 90).flat_map(texel).collect::<Vec<_>>()).unwrap().unwrap();
        assert_eq!((filter.element_bytes, filter.row_elements, filter.subtract_green), (3, 120, true));
    }

    #[test]
    fn what_no_filter_helps_is_left_alone() {
        assert_eq!(choose_filter(&[7; 65536]).unwrap(), None);
        assert_eq!(choose_filter(&(0..16384).map(scramble).collect::<Vec<_>>()).unwrap(), None);
    }
}
