//! What draws truly cost, by the CPU's clock alone, so that nothing is shared with the timers that are being checked.
//!
//! Each function takes `finish`, which has the device do some draws, waits for them, and returns how long that took.

use crate::{Cost, Draw};
use std::time::Duration;

/// A draw is repeated until its copies take this long, so that the wait's own noise hardly counts.
const LEAST_RUN: Duration = Duration::from_millis(2);
const MAX_COPIES: usize = 256;
/// For a GPU's clock to rise.
const WARM_UP: Duration = Duration::from_millis(40);
const ROUNDS: usize = 9;
/// A hundred million triangles. No device that does the work is so fast as to need more.
const MAX_WORK: u32 = 1 << 27;

/// A draw that takes about `wanted`, or longer on a device so slow that less work would not be what limits it.
///
/// `None` if no amount of work takes that long.
pub fn fit<E>(
    cost: Cost,
    wanted: Duration,
    finish: &mut impl FnMut(&[Draw]) -> Result<Duration, E>,
) -> Result<Option<Draw>, E> {
    let mut draw = Draw { cost, work: cost.least_work(), seed: 0 };
    while draw.work <= MAX_WORK {
        // The first run compiles the shaders.
        let taken = finish(&[draw])?.min(finish(&[draw])?).min(finish(&[draw])?);
        if taken >= wanted.mul_f64(0.8) {
            return Ok(Some(draw));
        }
        draw = draw.scaled(wanted.div_duration_f64(taken).min(16.0));
    }
    Ok(None)
}

/// Each draw's time as the device's only work: the lower quartile of some runs, less that of runs with no draw.
pub fn true_times<E>(
    draws: &[Draw],
    finish: &mut impl FnMut(&[Draw]) -> Result<Duration, E>,
) -> Result<Vec<Duration>, E> {
    finish(draws)?;
    let mut warmed = Duration::ZERO;
    for _ in 0..MAX_COPIES {
        if warmed < WARM_UP {
            warmed += finish(draws)?;
        }
    }
    let mut runs = Vec::new();
    for &draw in draws {
        let mut run = vec![draw];
        while run.len() < MAX_COPIES && finish(&run)?.min(finish(&run)?) < LEAST_RUN {
            run = run.repeat(2);
        }
        runs.push(run);
    }
    runs.push(Vec::new());
    let mut times = vec![Vec::new(); runs.len()];
    // Taking turns, so that a disturbance touches one run of many draws and not all runs of one.
    for _ in 0..ROUNDS {
        for (run, times) in runs.iter().zip(&mut times) {
            times.push(finish(run)?);
        }
    }
    let low: Vec<Duration> = times.iter_mut().map(|times| *times.select_nth_unstable(ROUNDS / 4).1).collect();
    let each = |(run, time): (&Vec<Draw>, &Duration)| time.saturating_sub(low[draws.len()]) / run.len() as u32;
    Ok(runs.iter().zip(&low).take(draws.len()).map(each).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::convert::Infallible;

    const WANTED: Duration = Duration::from_millis(4);

    /// Waiting for it costs 100 µs.
    fn device(work_ns: f64) -> impl FnMut(&[Draw]) -> Result<Duration, Infallible> {
        move |draws| {
            let work: f64 = draws.iter().map(|draw| f64::from(draw.work)).sum();
            Ok(Duration::from_nanos(100_000 + (work * work_ns) as u64))
        }
    }

    #[test]
    fn a_draw_is_fitted_to_a_fast_device_and_to_a_slow_one() {
        for work_ns in [0.2, 2000.0] {
            let draw = fit(Cost::Vertex, WANTED, &mut device(work_ns)).unwrap().unwrap();
            assert!((3e6..4.1e6).contains(&(f64::from(draw.work) * work_ns)), "{draw:?}");
        }
        assert_eq!(fit(Cost::Texture, WANTED, &mut device(1e7)).unwrap().map(|draw| draw.work), Some(2));
    }

    #[test]
    fn nothing_is_fitted_to_a_device_that_does_no_work() {
        assert_eq!(fit(Cost::Blend, WANTED, &mut device(0.0)), Ok(None));
    }

    #[test]
    fn the_wait_is_no_part_of_a_true_time() {
        let draws = [5, 3000].map(|work| Draw { cost: Cost::Vertex, work, seed: 0 });
        assert_eq!(true_times(&draws, &mut device(1000.0)).unwrap(), [5, 3000].map(Duration::from_micros));
    }
}
