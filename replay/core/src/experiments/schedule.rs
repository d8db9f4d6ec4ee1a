//! Spends the budget so that, if it runs out, only the cheapest draws go without.
//!
//! A pass costs much the same however many draws are tried in it, so draws share passes. The costliest unfinished draw
//! decides what each pass does, and only as many of the next join it as the rest of the budget is expected to finish.

use super::candidates::{self, Candidate, Frame};
use super::{ACTIVITIES, Experiment, Experiments, Outcome, Trial};
use crate::{Error, MeasureRequest, Progress};
use std::time::{Duration, Instant};

/// The first round compiles shaders, so a result needs this many.
const LEAST_ROUNDS: usize = 2;
/// So many of the costliest draws are brought up to so many readings of each experiment, one stage after another. The
/// first stage is for a budget that is tight, and the last for one with time left over.
const STAGES: [(usize, usize, &str); 3] =
    [(3, LEAST_ROUNDS, ACTIVITIES[0]), (usize::MAX, 3, ACTIVITIES[0]), (usize::MAX, 7, ACTIVITIES[1])];
/// Draws join a pass only if they would still be finished at this many times the expected cost.
const MARGIN: f64 = 1.25;

/// `play` is [`Timed::time_trials`](crate::player::Timed::time_trials), and `now` its clock.
pub(crate) fn examine(
    frame: &Frame,
    request: &MeasureRequest,
    progress: &Progress,
    now: impl Fn() -> Instant,
    mut play: impl FnMut(&[Trial]) -> Result<Vec<Outcome>, Error>,
) -> Result<Experiments, Error> {
    let (start, budget) = (now(), Duration::from_millis(request.experiment_budget_ms));
    let mut draws = if budget.is_zero() { Vec::new() } else { candidates::choose(frame) };
    let mut forecast = Forecast::new(frame);
    // The first stage's passes would be extra ones. Compiling may take several times what is known so far.
    let is_ample = forecast.affordable(&draws, STAGES[1].1, budget / 4) >= draws.len();
    for (costliest, rounds, activity) in STAGES.into_iter().skip(is_ample.into()) {
        let (all, staged) = (draws.len(), costliest.min(draws.len()));
        let draws = &mut draws[..staged];
        while let Some(head) = draws.iter().position(|draw| draw.missing(rounds).next().is_some())
            && let Some(left) = budget.checked_sub(now() - start)
        {
            progress.step(activity, head, all)?;
            let waiting = &mut draws[head..];
            let joining = forecast.affordable(waiting, rounds, left);
            let batch = &mut waiting[..joining];
            let (owners, trials): (Vec<usize>, Vec<Trial>) = next_pass(batch, rounds, left).into_iter().unzip();

            let (before, untried) = (now(), untried(batch));
            let outcomes = play(&trials)?;
            if outcomes.len() != trials.len() {
                return Err(Error::Driver("a pass did not reach every draw that was to be tried".into()));
            }
            let (taken, expected_ns) = (now() - before, forecast.without_compiling(&trials, &outcomes));
            tracing::debug!(draws = joining, trials = trials.len(), ?taken, expected_ns, "a pass of experiments");
            for ((owner, trial), outcome) in owners.into_iter().zip(&trials).zip(outcomes) {
                batch[owner].record(trial.experiment, outcome);
            }
            forecast.learn(taken.as_nanos() as f64 - expected_ns, untried - self::untried(batch));
        }
    }

    let mut experiments = Experiments { budget_ms: request.experiment_budget_ms, ..Default::default() };
    for draw in draws {
        if draw.missing(LEAST_ROUNDS).next().is_some() {
            experiments.cut_short = true;
            break;
        }
        let event = draw.event;
        let (times, failures) = draw.finish(frame.measured.method.floor_ns);
        experiments.results.extend((!times.is_empty()).then_some((event, times)));
        experiments.failures.extend((!failures.is_empty()).then_some((event, failures)));
    }
    Ok(Experiments { spent_ms: (now() - start).as_millis() as u64, ..experiments })
}

fn untried(batch: &[Candidate]) -> usize {
    batch.iter().map(Candidate::untried).sum()
}

/// The trials of the next pass in the order of their events, each with its draw's position in `batch`.
///
/// A changed draw alters what later draws meet, so all that run once in a pass take the same experiment. Those that
/// can run many times take all of theirs in a pass in which the others are unchanged.
fn next_pass(batch: &[Candidate], rounds: usize, left: Duration) -> Vec<(usize, Trial)> {
    let shared = batch[0].missing(rounds).next().filter(|_| batch[0].runs_once()).unwrap_or(Experiment::Unchanged);
    let mut trials = Vec::new();
    for (owner, draw) in batch.iter().enumerate() {
        let trial = |experiment| (owner, Trial { event: draw.event, experiment });
        if draw.runs_once() {
            trials.extend(draw.needs(shared, rounds).then(|| trial(shared)));
        } else if shared == Experiment::Unchanged {
            // A pass cannot be stopped halfway, so it must not hold more than there is time for.
            let most = (left.as_nanos() / u128::from(draw.gpu_ns.max(1))).clamp(1, 1 << 16) as usize;
            trials.extend(draw.in_one_pass(rounds, most).into_iter().map(trial));
        }
    }
    trials.sort_by_key(|(_, trial)| trial.event);
    trials
}

/// Expects how long passes will take, in nanoseconds of wall time.
struct Forecast {
    /// For a pass that ends with each event.
    until_event: Vec<f64>,
    /// What the passes so far took beyond their expected work, and how many experiments first ran in them.
    compiling: (f64, usize),
}

impl Forecast {
    fn new(frame: &Frame) -> Self {
        let times = || frame.measured.events.iter().map(|timing| timing.map_or(0.0, |timing| timing.gpu_ns as f64));
        let rewinding = (frame.pass_time.as_nanos() as f64 - times().sum::<f64>()).max(0.0);
        let add = |sum: &mut f64, ns: f64| {
            *sum += ns;
            Some(*sum)
        };
        Self { until_event: times().scan(rewinding, add).collect(), compiling: (0.0, 0) }
    }

    /// How many of the first `waiting` draws can be finished in time. At least one is tried.
    fn affordable(&self, waiting: &[Candidate], rounds: usize, left: Duration) -> usize {
        let compiling_ns = self.compiling.0.max(0.0) / self.compiling.1.max(1) as f64;
        let (mut passes, mut last_event, mut trials_ns) = (1, 0, 0.0);
        let fits = |draw: &&Candidate| {
            let missing = draw.missing(rounds).count();
            // One trial in each pass takes the place of the event.
            let several = if draw.is_repeatable { 1 } else { rounds };
            let own_passes = if draw.runs_once() { missing } else { several };
            let repeats = missing.saturating_sub(own_passes);
            passes = passes.max(own_passes);
            last_event = last_event.max(draw.event);
            trials_ns += repeats as f64 * draw.gpu_ns as f64 + draw.untried() as f64 * compiling_ns;
            MARGIN * (passes as f64 * self.until_event[last_event] + trials_ns) <= left.as_nanos() as f64
        };
        waiting.iter().take_while(fits).count().max(1)
    }

    fn without_compiling(&self, trials: &[Trial], outcomes: &[Outcome]) -> f64 {
        let own_ns = |(at, outcome): (usize, &Outcome)| match outcome {
            // An event's first trial takes the place of the event.
            Outcome::Took(ns) if at > 0 && trials[at - 1].event == trials[at].event => *ns as f64,
            _ => 0.0,
        };
        let pass_ns = trials.last().map_or(0.0, |last| self.until_event[last.event]);
        pass_ns + outcomes.iter().enumerate().map(own_ns).sum::<f64>()
    }

    fn learn(&mut self, beyond_ns: f64, first_runs: usize) {
        if first_runs > 0 {
            self.compiling = (self.compiling.0 + beyond_ns, self.compiling.1 + first_runs);
        }
    }
}
