//! From repeated readings to figures, and the rule for which readings to believe.

use crate::{Error, Timing};
use std::time::{Duration, Instant};

/// The largest error, as a fraction, of a method that tells the truth. Those that do not are off severalfold.
pub const TOLERANCE: f64 = 0.25;
const SELF_TEST_ATTEMPTS: usize = 3;
/// Repeats go on until there are this many, or until this long has passed.
const REPEATS: [(usize, Duration); 3] =
    [(3, Duration::MAX), (5, Duration::from_secs(10)), (15, Duration::from_secs(1))];

/// The lower quartile less `floor_ns`, with the spread.
///
/// Other work on the machine only ever adds time, so a low quantile is nearer the truth than the median; and unlike
/// the minimum, it survives one faulty reading.
pub fn summarise(readings_ns: &[u64], floor_ns: u64) -> Timing {
    let mut sorted = readings_ns.to_vec();
    sorted.sort_unstable();
    let last = sorted.len().saturating_sub(1);
    // Of two readings, the second must count, or they would seem to agree.
    let [low, high] = [last / 4, (3 * last / 4).max(last.min(1))].map(|at| sorted.get(at).copied().unwrap_or(0));
    Timing { gpu_ns: low.saturating_sub(floor_ns), spread_ns: high - low }
}

/// The same for readings of which some may be missing. `None` unless most of them are there.
pub(crate) fn summarise_column(readings_ns: impl IntoIterator<Item = Option<u64>>, floor_ns: u64) -> Option<Timing> {
    let all: Vec<Option<u64>> = readings_ns.into_iter().collect();
    let read: Vec<u64> = all.iter().flatten().copied().collect();
    (2 * read.len() > all.len()).then(|| summarise(&read, floor_ns))
}

/// [`summarise_column`], with a spread that another measurement's figure falls within nine times in ten.
///
/// The quartiles of a few readings lie close together by chance too often. So the spread of a few reaches all of them,
/// and of very few further still.
pub(crate) fn interval(readings_ns: impl IntoIterator<Item = Option<u64>> + Clone, floor_ns: u64) -> Option<Timing> {
    let quartiles = summarise_column(readings_ns.clone(), floor_ns)?;
    let read: Vec<u64> = readings_ns.into_iter().flatten().collect();
    let range_ns = read.iter().max()? - read.iter().min()?;
    let spread_ns = match read.len() {
        ..=3 => 2 * range_ns,
        4..=7 => range_ns,
        _ => quartiles.spread_ns * 3 / 2,
    };
    Some(Timing { spread_ns, ..quartiles })
}

/// Summarises each position across passes, which all have the same length.
pub fn summarise_passes(passes: &[Vec<u64>], floor_ns: u64) -> Vec<Timing> {
    let column = |position: usize| passes.iter().map(|pass| pass[position]).collect::<Vec<_>>();
    (0..passes.first().map_or(0, Vec::len)).map(|position| summarise(&column(position), floor_ns)).collect()
}

pub(crate) fn wants_another_pass(done: usize, elapsed: Duration) -> bool {
    REPEATS.iter().any(|(count, budget)| done < *count && elapsed < *budget)
}

/// Runs `pass` at least three times, and more while that is quick. It is told how many have been done.
pub fn repeat<T>(mut pass: impl FnMut(usize) -> Result<T, Error>) -> Result<Vec<T>, Error> {
    let start = Instant::now();
    let mut results = Vec::new();
    while wants_another_pass(results.len(), start.elapsed()) {
        results.push(pass(results.len())?);
    }
    Ok(results)
}

/// The worst error of `read_ns` against `true_ns`, as a fraction.
///
/// A draw that is nearly free is judged against a quarter of the costliest, so that its noise does not count but
/// being charged for a neighbour does.
pub fn worst_error(true_ns: &[u64], read_ns: &[u64]) -> f64 {
    let least_scale = (true_ns.iter().max().copied().unwrap_or(0) / 4).max(1);
    let error = |(truth, read): (&u64, &u64)| truth.abs_diff(*read) as f64 / (*truth).max(least_scale) as f64;
    true_ns.iter().zip(read_ns).map(error).fold(0.0, f64::max)
}

/// The first of `methods`, cheapest first, whose `error` is within [`TOLERANCE`], and that error.
///
/// If a busy machine spoils every attempt, this is the best that was seen, and the caller must say so.
pub fn choose_method<M: Copy>(
    methods: &[M],
    mut error: impl FnMut(M) -> Result<f64, Error>,
) -> Result<(M, f64), Error> {
    let mut best: Option<(M, f64)> = None;
    for &method in methods.iter().cycle().take(methods.len() * SELF_TEST_ATTEMPTS) {
        let error = error(method)?;
        if error <= TOLERANCE {
            return Ok((method, error));
        }
        best = best.filter(|(_, least)| *least <= error).or(Some((method, error)));
    }
    best.ok_or_else(|| Error::Unavailable("the device offers no way to time a draw".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outliers_on_both_sides_are_ignored() {
        assert_eq!(summarise(&[900, 0, 110, 100, 120], 10), Timing { gpu_ns: 90, spread_ns: 20 });
        assert_eq!(summarise(&[130, 100], 0), Timing { gpu_ns: 100, spread_ns: 30 });
    }

    /// Of pairs of measurements with this many readings, the share whose second figure lies within the first's spread.
    fn coverage(readings: usize, figure: impl Fn(Vec<Option<u64>>) -> Option<Timing>) -> f64 {
        let mut noise = blake3::Hasher::new().finalize_xof();
        let mut read = || {
            // Mostly a little, and sometimes much, as other work on a machine adds it.
            let mut bytes = [0; 3];
            noise.fill(&mut bytes);
            Some(10_000 + u64::from(bytes[0]) + u64::from(bytes[1]) + if bytes[2] < 32 { 2000 } else { 0 })
        };
        let mut measure = || figure((0..readings).map(|_| read()).collect()).unwrap();
        let pairs = (0..1000).map(|_| [measure(), measure()]);
        pairs.filter(|[one, other]| one.gpu_ns.abs_diff(other.gpu_ns) <= one.spread_ns).count() as f64 / 1000.0
    }

    #[test]
    fn another_measurement_falls_within_the_spread() {
        assert!(coverage(3, |readings| summarise_column(readings, 0)) < 0.6);
        for readings in 3..=15 {
            let covered = coverage(readings, |readings| interval(readings, 0));
            assert!(covered >= 0.88, "{covered} with {readings} readings");
        }
    }

    #[test]
    fn a_missing_reading_is_not_a_zero() {
        assert_eq!(summarise_column([None, Some(70), Some(90)], 0).map(|timing| timing.gpu_ns), Some(70));
        assert_eq!(summarise_column([None, Some(70), None], 0), None);
        assert_eq!(summarise_column([], 0), None);
    }

    #[test]
    fn a_method_that_charges_the_neighbour_is_passed_over() {
        let truth = [17_500, 120, 4_900, 16_400, 34_400];
        let readings = [[23_500, 4_600, 900, 32_900, 9_700], [17_100, 110, 4_900, 16_200, 34_100], truth];
        let (method, error) = choose_method(&[0, 1, 2], |method| Ok(worst_error(&truth, &readings[method]))).unwrap();
        assert_eq!(method, 1);
        assert!(error < 0.03);
    }

    #[test]
    fn with_no_truthful_method_the_best_is_returned_with_its_error() {
        assert_eq!(choose_method(&[0.9, 0.4, 0.6], Ok).unwrap(), (0.4, 0.4));
    }
}
