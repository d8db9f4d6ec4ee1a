//! Which draws are worth examining, and what each still needs.

use super::{Experiment, Outcome};
use crate::timing::summarise_column;
use crate::{Measurements, Timing, Work};
use retake_format::EventKind;
use std::collections::BTreeMap;
use std::time::Duration;

/// The costliest draws are examined, until they make up this much of the time of all that can be.
const SHARE: f64 = 0.9;
/// A draw with this much of that time is examined anyway.
const NOTABLE_SHARE: f64 = 0.01;
const MAX_DRAWS: usize = 500;

/// What is known of the frame before the experiments.
pub(crate) struct Frame<'a> {
    /// With its times and work.
    pub measured: &'a Measurements,
    /// For each event. One that is missing is not.
    pub repeatable: &'a [bool],
    /// A whole pass by the wall clock, with its rewinding.
    pub pass_time: Duration,
}

pub struct Candidate {
    pub event: usize,
    pub gpu_ns: u64,
    pub is_repeatable: bool,
    /// Changed, a dispatch writes nothing, so it can run many times over even if it is not repeatable.
    pub is_dispatch: bool,
    /// Of each experiment that still stands.
    readings: BTreeMap<Experiment, Vec<Option<u64>>>,
    failures: BTreeMap<Experiment, String>,
}

/// The costliest first.
pub fn choose(frame: &Frame) -> Vec<Candidate> {
    let measured = frame.measured;
    let candidate = |(event, kind): (usize, EventKind)| {
        let is_repeatable = frame.repeatable.get(event) == Some(&true);
        let is_dispatch = kind == EventKind::Dispatch;
        let all = if is_dispatch { Experiment::OF_DISPATCH } else { Experiment::ALL };
        let applicable = all.into_iter().filter(|it| kind.is_draw() && applies(*it, measured.work.get(event)));
        let readings: BTreeMap<_, _> = applicable.map(|experiment| (experiment, Vec::new())).collect();
        let gpu_ns = measured.events.get(event).copied()??.gpu_ns;
        (readings.len() > 1).then(|| Candidate {
            event,
            gpu_ns,
            is_repeatable,
            is_dispatch,
            readings,
            failures: BTreeMap::new(),
        })
    };
    let is_the_games = |(event, _): &(usize, EventKind)| measured.outline.translator_of(*event).is_none();
    let kinds = measured.outline.events.iter().map(|event| event.kind);
    let mut all: Vec<Candidate> = kinds.enumerate().filter(is_the_games).filter_map(candidate).collect();
    all.sort_by_key(|candidate| std::cmp::Reverse(candidate.gpu_ns));
    let (total_ns, mut covered_ns) = (all.iter().map(|candidate| candidate.gpu_ns as f64).sum::<f64>(), 0.0);
    let is_wanted = |candidate: &Candidate| {
        let is_wanted = covered_ns < SHARE * total_ns || candidate.gpu_ns as f64 > NOTABLE_SHARE * total_ns;
        covered_ns += candidate.gpu_ns as f64;
        is_wanted
    };
    all.into_iter().take(MAX_DRAWS).take_while(is_wanted).collect()
}

/// For a draw or a dispatch, false only where it is known not to have the thing.
fn applies(experiment: Experiment, work: Option<&Work>) -> bool {
    let cost = work.and_then(|work| work.fragment_shader.or(work.compute_shader)?.cost);
    match experiment {
        _ if work.is_some_and(Work::is_trace) => false,
        Experiment::TinyTextures | Experiment::NoFetches => cost.is_none_or(|cost| cost.fetches > 0.0),
        Experiment::NoBlending => work.is_none_or(|work| work.blending),
        _ => true,
    }
}

impl Candidate {
    /// The trials that would give each experiment `rounds` readings. The experiments take turns, so that a burst of
    /// other work on the machine spoils none of them wholly. The unchanged draw ends each round, and so is the one
    /// whose picture stays.
    pub fn missing(&self, rounds: usize) -> impl Iterator<Item = Experiment> {
        (0..rounds).flat_map(move |round| {
            self.readings.iter().rev().filter(move |(_, readings)| readings.len() <= round).map(|(it, _)| *it)
        })
    }

    /// Whether it takes only one trial in a pass.
    pub fn runs_once(&self) -> bool {
        !self.is_repeatable && !self.is_dispatch
    }

    /// All that one pass can hold of the trials that are missing, if it may take several.
    pub fn in_one_pass(&self, rounds: usize, most: usize) -> Vec<Experiment> {
        let can_repeat = |experiment: &Experiment| self.is_repeatable || *experiment != Experiment::Unchanged;
        let last = (!self.is_repeatable && self.needs(Experiment::Unchanged, rounds)).then_some(Experiment::Unchanged);
        self.missing(rounds).filter(can_repeat).take(most).chain(last).collect()
    }

    pub fn needs(&self, experiment: Experiment, rounds: usize) -> bool {
        self.readings.get(&experiment).is_some_and(|readings| readings.len() < rounds)
    }

    /// How many experiments have never run, and so may have shaders to compile.
    pub fn untried(&self) -> usize {
        self.missing(1).filter(|experiment| *experiment != Experiment::Unchanged).count()
    }

    pub fn record(&mut self, experiment: Experiment, outcome: Outcome) {
        match outcome {
            Outcome::Took(ns) => self.add_reading(experiment, Some(ns)),
            Outcome::Unread => self.add_reading(experiment, None),
            Outcome::NotApplicable => _ = self.readings.remove(&experiment),
            Outcome::Failed(reason) => {
                tracing::warn!(self.event, ?experiment, reason, "an experiment failed");
                self.readings.remove(&experiment);
                self.failures.insert(experiment, reason);
            }
        }
    }

    fn add_reading(&mut self, experiment: Experiment, reading: Option<u64>) {
        self.readings.entry(experiment).and_modify(|readings| readings.push(reading));
    }

    /// Each experiment's time, and each failure's reason.
    pub fn finish(mut self, floor_ns: u64) -> (BTreeMap<Experiment, Timing>, BTreeMap<Experiment, String>) {
        let mut times = BTreeMap::new();
        for (experiment, readings) in self.readings {
            match summarise_column(readings, floor_ns) {
                Some(timing) => _ = times.insert(experiment, timing),
                None => _ = self.failures.insert(experiment, "the clock gave no true reading".into()),
            }
        }
        (times, self.failures)
    }
}
