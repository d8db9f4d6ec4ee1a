//! Finds the least disturbing timer that tells the truth on this device, by trying each on draws of known cost.

use crate::player::{Planted, Timed, Timer};
use crate::timing::{choose_method, summarise_column, worst_error};
use crate::{Error, Method, Progress};

/// The cheapest planted draw grows until it takes this long alone, so that waiting for it hardly counts.
const LEAST_COST_NS: u64 = 1_500_000;
const MAX_INSTANCES: u32 = 1 << 20;
/// Draws of nothing, after the others, whose readings are the floor.
const EMPTY_DRAWS: usize = 8;
const ROUNDS: usize = 5;

pub fn run(player: &mut dyn Timed, progress: &Progress) -> Result<(Timer, Method), Error> {
    let names = player.timers();
    let [pixels, vertices] = grow(player, progress)?;
    // Unlike neighbours show who is charged for whom.
    let costly = [
        Planted::Pixels(3 * pixels),
        Planted::Empty,
        Planted::Pixels(pixels),
        Planted::Vertices(vertices),
        Planted::Pixels(5 * pixels),
    ];
    let draws = [&costly[..], &[Planted::Empty; EMPTY_DRAWS]].concat();
    let mut floors: Vec<Option<u64>> = vec![None; names.len()];
    let timers: Vec<Timer> = (0..names.len()).map(Timer).collect();
    let (timer, error) = choose_method(&timers, |timer| {
        progress.step("testing the timer", 0, 0)?;
        // Taking turns gives the truth and the timer the same share of whatever else the machine is doing.
        let passes = player.time_planted(&draws, &[None, Some(timer)].repeat(ROUNDS))?;
        let [alone, timed] = [0, 1].map(|first| costs(passes.iter().skip(first).step_by(2).collect(), costly.len()));
        let (truth, _) = alone.ok_or_else(no_clock)?;
        let Some((read, floor_ns)) = timed else { return Ok(f64::INFINITY) };
        floors[timer.0] = floors[timer.0].into_iter().chain([floor_ns]).min();
        tracing::debug!(timer = names[timer.0], ?truth, ?read, floor_ns, "self-test");
        Ok(worst_error(&truth, &read))
    })?;
    let floor_ns = floors[timer.0].ok_or_else(no_clock)?;
    Ok((timer, Method { name: names[timer.0].to_owned(), floor_ns, self_test_error_percent: 100.0 * error }))
}

fn no_clock() -> Error {
    Error::Driver("its clock gives no true readings, even for a draw that runs alone".into())
}

/// How many instances make the draw of pixels, and that of vertices, long enough.
fn grow(player: &mut dyn Timed, progress: &Progress) -> Result<[u32; 2], Error> {
    let mut instances = [1, 1];
    loop {
        progress.step("testing the timer", 0, 0)?;
        // The first pass compiles the shaders.
        let passes =
            player.time_planted(&[Planted::Pixels(instances[0]), Planted::Vertices(instances[1])], &[None; 3])?;
        let before = instances;
        for (draw, instances) in instances.iter_mut().enumerate() {
            let ns = passes.iter().filter_map(|pass| pass[draw]).min().ok_or_else(no_clock)?;
            let factor = LEAST_COST_NS.div_ceil(ns.max(1)).min(16) as u32;
            *instances = (*instances * factor).min(MAX_INSTANCES);
        }
        if instances == before {
            return Ok(instances);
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

    #[test]
    fn a_timer_that_charges_the_neighbour_is_passed_over() {
        let (timer, method) = run(&mut Fake { defers: true, ..Fake::of(&[]) }, &Progress::default()).unwrap();
        assert_eq!((timer, method.floor_ns, method.self_test_error_percent), (Timer(1), FLOOR_NS, 0.0));
        assert_eq!(run(&mut Fake::of(&[]), &Progress::default()).unwrap().0, Timer(0));
    }

    #[test]
    fn the_planted_draws_grow_to_suit_a_fast_device() {
        let [pixels, _] = grow(&mut Fake { instance_ns: 40, ..Fake::of(&[]) }, &Progress::default()).unwrap();
        assert!((LEAST_COST_NS - FLOOR_NS..3 * LEAST_COST_NS).contains(&(40 * u64::from(pixels))), "{pixels}");
    }

    #[test]
    fn a_dead_clock_is_an_error_rather_than_a_time() {
        let error = run(&mut Fake { clock_is_dead: true, ..Fake::of(&[]) }, &Progress::default()).unwrap_err();
        assert!(error.to_string().contains("no true readings"), "{error}");
    }
}
