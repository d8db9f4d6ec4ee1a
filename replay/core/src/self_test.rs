//! Finds the least disturbing timer that tells the truth on this device, by trying each on draws of known cost.

use crate::player::{Planted, Timed, Timer};
use crate::timing::{TOLERANCE, choose_method, summarise_column, worst_error};
use crate::{Error, Method, Progress};

/// The cheapest long draw grows until it takes this long alone, so that waiting for it hardly counts.
const LEAST_COST_NS: u64 = 1_500_000;
/// The least and the most instances of pixels, and triangles.
const SIZES: [[u32; 2]; 2] = [[1, 1 << 20], [1 << 10, 1 << 28]];
/// Draws of nothing, after the others, whose readings are the floor.
const EMPTY_DRAWS: usize = 8;
const ROUNDS: usize = 5;
/// Short draws of these times take turns, for long enough to fill more than one of a driver's batches.
const SHORT_NS: [u64; 2] = [10_000, 80_000];
const SHORT_DRAWS: usize = 80;
/// So many long draws' worth of work go before them, to raise the clock.
const WARM_UP: u32 = 6;
/// A device whose long draw of pixels has fewer instances is a CPU, on which timing costs more than such a draw does.
const FAST_INSTANCES: u32 = 3;

pub struct Tested {
    pub timer: Timer,
    pub method: Method,
    /// So many of [`Planted::Pixels`] take a millisecond or two.
    pub pixel_instances: u32,
}

impl Tested {
    /// Whether timestamps alone can time a draw, as on a GPU that works through its commands in order.
    pub fn resolves_microseconds(&self) -> bool {
        self.method.short_error_percent.is_some()
    }
}

pub fn run(player: &mut dyn Timed, progress: &Progress) -> Result<Tested, Error> {
    let (names, sizes) = (player.timers(), grow(player, progress)?);
    let (mut best, mut is_fine): (Vec<Option<Method>>, _) = (vec![None; names.len()], false);
    let timers: Vec<Timer> = (0..names.len()).map(Timer).collect();
    let (timer, _) = choose_method(&timers, |timer| {
        progress.step("testing the timer", 0, 0)?;
        if player.only_parts_draws(timer) && !is_fine {
            return Ok(f64::INFINITY);
        }
        let Some(Long { error: long_error, floor_ns, triangles_ns }) = test_long_draws(player, timer, sizes)? else {
            return Ok(f64::INFINITY);
        };
        is_fine |= timer == Timer(0) && long_error <= TOLERANCE && sizes[0] >= FAST_INSTANCES;
        let short_error = is_fine.then(|| test_short_draws(player, timer, sizes, triangles_ns)).transpose()?;
        if short_error == Some(None) {
            return Ok(f64::INFINITY);
        }
        let method = Method {
            name: names[timer.0].to_owned(),
            floor_ns: best[timer.0].as_ref().map_or(floor_ns, |earlier| earlier.floor_ns.min(floor_ns)),
            self_test_error_percent: 100.0 * long_error,
            short_error_percent: short_error.flatten().map(|error| 100.0 * error),
            ..Method::default()
        };
        tracing::debug!(?method, "self-test");
        let error = badness(&method);
        if best[timer.0].as_ref().is_none_or(|earlier| error < badness(earlier)) {
            best[timer.0] = Some(method);
        }
        Ok(error)
    })?;
    let method = Method { reference_instances: sizes[0], ..best[timer.0].take().ok_or_else(no_clock)? };
    Ok(Tested { timer, method, pixel_instances: sizes[0] })
}

/// With no test, if the device has the method and it passed one before.
pub fn again(player: &dyn Timed, method: &Method) -> Option<Tested> {
    let timer = Timer(player.timers().iter().position(|name| *name == method.name)?);
    let is_sound = method.reference_instances > 0 && badness(method) <= TOLERANCE;
    is_sound.then(|| Tested {
        timer,
        method: Method { copied_draws: 0, ..method.clone() },
        pixel_instances: method.reference_instances,
    })
}

/// Its error as a fraction; but however wrong about short draws, a timer is better than one that is wrong about long ones.
fn badness(method: &Method) -> f64 {
    let (long, short) = (method.self_test_error_percent / 100.0, method.short_error_percent.unwrap_or(0.0) / 100.0);
    if long > TOLERANCE {
        1.0 + long
    } else {
        long.max(if short > TOLERANCE { 1.0 - 0.5 / (1.0 + short) } else { short })
    }
}

struct Long {
    error: f64,
    floor_ns: u64,
    /// The true time of the draw of triangles.
    triangles_ns: u64,
}

/// `None` if the timer gives too few readings.
fn test_long_draws(player: &mut dyn Timed, timer: Timer, [pixels, triangles]: [u32; 2]) -> Result<Option<Long>, Error> {
    // Unlike neighbours show who is charged for whom.
    let costly = [
        Planted::Pixels(2 * pixels),
        Planted::Empty,
        Planted::Pixels(pixels),
        Planted::Triangles(triangles),
        Planted::Pixels(4 * pixels),
    ];
    let draws = [&costly[..], &[Planted::Empty; EMPTY_DRAWS]].concat();
    // Taking turns gives the truth and the timer the same share of whatever else the machine is doing.
    let passes = player.time_planted(&draws, &[None, Some(timer)].repeat(ROUNDS))?;
    let [alone, timed] = [0, 1].map(|first| costs(passes.iter().skip(first).step_by(2).collect(), costly.len()));
    let (truth, _) = alone.ok_or_else(no_clock)?;
    tracing::debug!(?timer, ?truth, ?timed, "long draws");
    Ok(timed.map(|(read, floor_ns)| Long { error: worst_error(&truth, &read), floor_ns, triangles_ns: truth[3] }))
}

/// The timer's worst error on many short draws after a long one, whose `triangles` take `long_ns`. Their truth is their
/// share of its reading, which is from the same passes and so at the same clock.
fn test_short_draws(
    player: &mut dyn Timed,
    timer: Timer,
    [pixels, triangles]: [u32; 2],
    long_ns: u64,
) -> Result<Option<f64>, Error> {
    let size = |ns: u64| (u64::from(triangles) * ns / long_ns.max(ns)).max(1) as u32;
    let sizes: Vec<u32> = SHORT_NS.into_iter().map(size).cycle().take(SHORT_DRAWS).collect();
    let mut draws = vec![Planted::Pixels(WARM_UP * pixels), Planted::Triangles(triangles)];
    draws.extend(sizes.iter().copied().map(Planted::Triangles).chain([Planted::Empty; EMPTY_DRAWS]));
    let passes = player.time_planted(&draws, &[Some(timer); ROUNDS])?;
    let Some((read, _)) = costs(passes.iter().collect(), 2 + SHORT_DRAWS) else { return Ok(None) };
    let truth: Vec<u64> = sizes.iter().map(|size| read[1] * u64::from(*size) / u64::from(triangles)).collect();
    tracing::debug!(?timer, truth = ?truth[..2], read = ?read[2..], "short draws");
    Ok(Some(worst_error(&truth, &read[2..])))
}

fn no_clock() -> Error {
    Error::Driver("its clock gives no true readings, even for a draw that runs alone".into())
}

/// How many instances of pixels, and how many triangles, make a long draw.
fn grow(player: &mut dyn Timed, progress: &Progress) -> Result<[u32; 2], Error> {
    let mut sizes = SIZES.map(|[least, _]| least);
    loop {
        progress.step("testing the timer", 0, 0)?;
        // The first pass compiles the shaders.
        let passes = player.time_planted(&[Planted::Pixels(sizes[0]), Planted::Triangles(sizes[1])], &[None; 3])?;
        let before = sizes;
        for (draw, size) in sizes.iter_mut().enumerate() {
            let ns = passes.iter().filter_map(|pass| pass[draw]).min().ok_or_else(no_clock)?;
            *size = size.saturating_mul(LEAST_COST_NS.div_ceil(ns.max(1)).min(16) as u32).min(SIZES[draw][1]);
        }
        if sizes == before {
            return Ok(sizes);
        }
    }
}

/// What each of the first `costly` draws took above the floor, and the floor. `None` if too few were read.
fn costs(passes: Vec<&Vec<Option<u64>>>, costly: usize) -> Option<(Vec<u64>, u64)> {
    let floor_ns = summarise_column(passes.iter().flat_map(|pass| &pass[costly..]).copied(), 0)?.gpu_ns;
    let cost = |draw: usize| Some(summarise_column(passes.iter().map(|pass| pass[draw]), floor_ns)?.gpu_ns);
    Some(((0..costly).map(cost).collect::<Option<_>>()?, floor_ns))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::{FLOOR_NS, Fake};

    fn tested(mut fake: Fake) -> Tested {
        run(&mut fake, &Progress::default()).unwrap()
    }

    #[test]
    fn a_timer_that_charges_the_neighbour_is_passed_over() {
        let Tested { timer, method, .. } = tested(Fake { defers: true, ..Fake::of(&[]) });
        assert_eq!((timer, method.floor_ns, method.self_test_error_percent), (Timer(1), FLOOR_NS, 0.0));
        assert_eq!(method.short_error_percent, None);
        assert_eq!(tested(Fake::of(&[])).timer, Timer(0));
    }

    #[test]
    fn a_timer_that_is_true_only_of_long_draws_is_passed_over() {
        let mut fake = Fake { overlap_ns: 30_000, ..Fake::of(&[]) };
        assert!(test_long_draws(&mut fake, Timer(0), [4, 4096]).unwrap().unwrap().error < 0.05);
        let Tested { timer, method, .. } = tested(fake);
        assert_eq!((timer, method.short_error_percent), (Timer(1), Some(0.0)));
    }

    #[test]
    fn a_timer_that_is_wrong_about_short_draws_beats_one_that_is_wrong_about_long_ones() {
        let of = |long, short| {
            badness(&Method { self_test_error_percent: long, short_error_percent: Some(short), ..Method::default() })
        };
        assert!([of(5.0, 20.0), TOLERANCE, of(5.0, 26.0), of(5.0, 900.0), of(26.0, 0.0)].is_sorted());
    }

    #[test]
    fn the_planted_draws_grow_to_suit_a_fast_device() {
        let [pixels, _] = grow(&mut Fake { instance_ns: 40, ..Fake::of(&[]) }, &Progress::default()).unwrap();
        assert!((LEAST_COST_NS - FLOOR_NS..3 * LEAST_COST_NS).contains(&(40 * u64::from(pixels))), "{pixels}");
    }

    #[test]
    fn a_dead_clock_is_an_error_rather_than_a_time() {
        let error = run(&mut Fake { clock_is_dead: true, ..Fake::of(&[]) }, &Progress::default()).err().unwrap();
        assert!(error.to_string().contains("no true readings"), "{error}");
    }
}
