//! Finds what limits a draw by replaying it with one thing taken away. This picks the draws and spends the budget.

use crate::timing::summarise;
use crate::{Error, MeasureRequest, Measurements, Progress, Timing};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// The costliest draws are examined, until they make up this much of all draws' time.
const SHARE: f64 = 0.9;
/// A draw with this much of the time is examined anyway.
const NOTABLE_SHARE: f64 = 0.01;
const MAX_DRAWS: usize = 500;
/// The first round compiles shaders, and a spread needs two more.
const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Experiment {
    /// Nothing is taken away: what the others are compared with.
    Unchanged,
    /// A scissor of 1×1. Follow it with the unchanged draw, untimed, so that later draws meet the same depths.
    NoPixels,
    /// A fragment shader that writes a constant, translucent colour; in fixed function, no texturing or fog.
    ConstantFragment,
    /// Every texture that the draw samples is replaced by one of 2×2, or held to its smallest level.
    TinyTextures,
    /// The fragment shader's samples are replaced by a cheap function of their coordinates, and its arithmetic stays.
    NoFetches,
    NoBlending,
}

impl Experiment {
    pub const ALL: [Self; 6] = [
        Self::Unchanged,
        Self::NoPixels,
        Self::ConstantFragment,
        Self::TinyTextures,
        Self::NoFetches,
        Self::NoBlending,
    ];
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Experiments {
    pub budget_ms: u64,
    pub spent_ms: u64,
    /// The budget ended before there were enough readings.
    pub cut_short: bool,
    /// By position in the outline's events.
    pub results: BTreeMap<usize, BTreeMap<Experiment, Timing>>,
}

/// Examines the costliest draws of `measured`, whose times and work are filled in.
///
/// `pass(experiment, events)` replays the frame once, with the experiment applied to those events (draws, in rising
/// order), and returns a raw reading for each, timed as [`Measurements::events`] were but with the floor still in it.
/// It gives `None` where it cannot apply the experiment, and need not replay if that is everywhere. It is called
/// again and again, so it should keep the shaders that it makes.
pub fn run(
    measured: &Measurements,
    request: &MeasureRequest,
    progress: &Progress,
    mut pass: impl FnMut(Experiment, &[usize]) -> Result<Vec<Option<u64>>, Error>,
) -> Result<Experiments, Error> {
    let (start, budget) = (Instant::now(), Duration::from_millis(request.experiment_budget_ms));
    let draws = if budget.is_zero() { Vec::new() } else { costliest_draws(measured) };
    let mut readings: BTreeMap<(usize, Experiment), Vec<u64>> = BTreeMap::new();
    let mut cut_short = false;
    'rounds: for round in 0..MAX_ROUNDS {
        for experiment in Experiment::ALL {
            let events: Vec<usize> = draws.iter().copied().filter(|at| applies(measured, *at, experiment)).collect();
            if events.is_empty() {
                continue;
            }
            if start.elapsed() > budget {
                cut_short = round < MIN_ROUNDS;
                break 'rounds;
            }
            progress.report("running experiments", round, MAX_ROUNDS);
            for (event, reading) in events.iter().zip(pass(experiment, &events)?) {
                readings.entry((*event, experiment)).or_default().extend(reading);
            }
        }
    }
    let mut results: BTreeMap<usize, BTreeMap<_, _>> = BTreeMap::new();
    for ((event, experiment), readings) in readings.into_iter().filter(|(_, readings)| readings.len() >= MIN_ROUNDS) {
        results.entry(event).or_default().insert(experiment, summarise(&readings, measured.method.floor_ns));
    }
    let spent_ms = start.elapsed().as_millis() as u64;
    Ok(Experiments { budget_ms: request.experiment_budget_ms, spent_ms, cut_short, results })
}

fn costliest_draws(measured: &Measurements) -> Vec<usize> {
    let events = measured.outline.events.iter().zip(&measured.events).enumerate();
    let mut draws: Vec<(u64, usize)> = events
        .filter(|(_, (event, _))| event.kind == retake_format::EventKind::Draw)
        .filter_map(|(position, (_, timing))| Some((timing.as_ref()?.gpu_ns, position)))
        .collect();
    draws.sort_unstable_by(|a, b| b.cmp(a));
    let total_ns = draws.iter().map(|(ns, _)| *ns as f64).sum::<f64>();
    let mut covered_ns = 0.0;
    let wanted = draws.into_iter().take(MAX_DRAWS).take_while(|(ns, _)| {
        let wanted = covered_ns < SHARE * total_ns || *ns as f64 > NOTABLE_SHARE * total_ns;
        covered_ns += *ns as f64;
        wanted
    });
    let mut positions: Vec<usize> = wanted.map(|(_, position)| position).collect();
    positions.sort_unstable();
    positions
}

/// False only where the draw is known not to have the thing.
fn applies(measured: &Measurements, event: usize, experiment: Experiment) -> bool {
    let Some(work) = measured.work.get(event) else { return true };
    match experiment {
        Experiment::TinyTextures | Experiment::NoFetches => {
            work.fragment_shader.and_then(|shader| shader.cost).is_none_or(|cost| cost.fetches > 0.0)
        }
        Experiment::NoBlending => work.blending,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_format::{Event, EventKind};

    fn frame(times_ns: &[u64]) -> Measurements {
        let mut measured = Measurements::default();
        for &gpu_ns in times_ns {
            measured.outline.events.push(Event { kind: EventKind::Draw, command: "draw".into(), call: 0 });
            measured.events.push(Some(Timing { gpu_ns, spread_ns: 0 }));
        }
        measured
    }

    #[test]
    fn only_costly_draws_are_examined_and_only_what_was_read_is_kept() {
        let request = MeasureRequest { experiment_budget_ms: 60_000, ..Default::default() };
        let pass = |experiment, events: &[usize]| {
            assert_eq!(events, [1, 3]);
            Ok(vec![Some(70), (experiment == Experiment::Unchanged).then_some(5)])
        };
        let results = run(&frame(&[1, 700, 2, 300]), &request, &Progress::default(), pass).unwrap().results;
        assert_eq!((results[&1].len(), results[&3].len()), (Experiment::ALL.len(), 1));
    }

    #[test]
    fn a_spent_budget_is_reported() {
        let request = MeasureRequest { experiment_budget_ms: 1, ..Default::default() };
        let pass = |_, _: &[usize]| {
            std::thread::sleep(Duration::from_millis(2));
            Ok(vec![Some(1)])
        };
        let experiments = run(&frame(&[5]), &request, &Progress::default(), pass).unwrap();
        assert!(experiments.cut_short && experiments.results.is_empty());
    }
}
