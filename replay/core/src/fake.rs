//! A player with no driver, whose draws cost what a test says and whose clock moves only as they run.

use crate::demands::Survey;
use crate::experiments::Experiment;
use crate::peaks::Effort;
use crate::player::{Counted, Outcome, Planted, Timed, Timer, Trial};
use crate::probes::Probe;
use crate::{Error, Work};
use retake_format::{Driver, Event, EventKind, Note, Outline, Picture};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

pub const MS: u64 = 1_000_000;
pub const FLOOR_NS: u64 = 3_000;

pub struct Fake {
    pub outline: Outline,
    pub costs_ns: Vec<u64>,
    pub repeatable: Vec<bool>,
    /// What a pass costs before its first draw.
    pub rewind_ns: u64,
    /// What an experiment costs the first time that it meets a draw.
    pub compile_ns: u64,
    /// Of a planted draw.
    pub instance_ns: u64,
    /// Whether the first timer charges each draw to the next one.
    pub defers: bool,
    pub clock_is_dead: bool,
    /// An event whose timestamps fail.
    pub unread: Option<usize>,
    pub refused: Option<Trial>,
    pub passes: Vec<Vec<Trial>>,
    pub compiled: BTreeSet<(usize, Experiment)>,
    pub epoch: Instant,
    pub elapsed: Duration,
}

impl Fake {
    pub fn of(costs_ns: &[u64]) -> Self {
        let draw = |call| Event { kind: EventKind::Draw, command: "draw".into(), call };
        Self {
            outline: Outline { events: (0..costs_ns.len()).map(draw).collect(), ranges: Vec::new() },
            costs_ns: costs_ns.to_vec(),
            repeatable: vec![false; costs_ns.len()],
            rewind_ns: 0,
            compile_ns: 0,
            instance_ns: MS,
            defers: false,
            clock_is_dead: false,
            unread: None,
            refused: None,
            passes: Vec::new(),
            compiled: BTreeSet::new(),
            epoch: Instant::now(),
            elapsed: Duration::ZERO,
        }
    }

    fn spend(&mut self, ns: u64) {
        self.elapsed += Duration::from_nanos(ns);
    }

    fn read(&mut self, mut costs_ns: Vec<u64>, timer: Option<Timer>) -> Vec<Option<u64>> {
        self.spend(costs_ns.iter().sum());
        if self.defers && timer == Some(Timer(0)) {
            costs_ns.rotate_right(1);
        }
        costs_ns.into_iter().map(|ns| (!self.clock_is_dead).then_some(ns + FLOOR_NS)).collect()
    }

    /// Every draw spends half of its time on blending.
    fn run(&mut self, trial: Trial) -> Outcome {
        if self.refused == Some(trial) {
            return Outcome::Failed("refused".into());
        }
        let compiles =
            trial.experiment != Experiment::Unchanged && self.compiled.insert((trial.event, trial.experiment));
        let ns = self.costs_ns[trial.event] / if trial.experiment == Experiment::NoBlending { 2 } else { 1 };
        self.spend(ns + u64::from(compiles) * self.compile_ns);
        Outcome::Took(ns + FLOOR_NS)
    }
}

impl Timed for Fake {
    fn api(&self) -> &'static str {
        "fake"
    }

    fn driver(&self) -> Driver {
        Driver::default()
    }

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    fn present(&mut self) -> Result<Vec<Option<Picture>>, Error> {
        Ok(Vec::new())
    }

    fn count_work(&mut self) -> Result<Vec<Counted>, Error> {
        let work = || Work { blending: true, ..Work::default() };
        Ok(self.repeatable.iter().map(|&is_repeatable| Counted { work: work(), is_repeatable }).collect())
    }

    fn timers(&self) -> Vec<&'static str> {
        vec!["in the pass", "isolated"]
    }

    fn time_planted(&mut self, draws: &[Planted], passes: &[Option<Timer>]) -> Result<Vec<Vec<Option<u64>>>, Error> {
        let cost = |draw: &Planted| match *draw {
            Planted::Empty => 0,
            Planted::Pixels(instances) | Planted::Vertices(instances) => u64::from(instances) * self.instance_ns,
        };
        let costs_ns: Vec<u64> = draws.iter().map(cost).collect();
        Ok(passes.iter().map(|timer| self.read(costs_ns.clone(), *timer)).collect())
    }

    fn time_frame(&mut self, _: Timer) -> Result<Option<u64>, Error> {
        let ns = self.costs_ns.iter().sum();
        self.spend(self.rewind_ns + ns);
        Ok(Some(ns))
    }

    fn time_events(&mut self, timer: Timer) -> Result<Vec<Option<u64>>, Error> {
        self.spend(self.rewind_ns);
        let mut readings = self.read(self.costs_ns.clone(), Some(timer));
        self.unread.into_iter().for_each(|event| readings[event] = None);
        Ok(readings)
    }

    fn time_trials(&mut self, _: Timer, trials: &[Trial]) -> Result<Vec<Outcome>, Error> {
        let repeats = |event: usize| self.repeatable[event] || self.outline.events[event].kind == EventKind::Dispatch;
        assert!(trials.windows(2).all(|two| two[0].event < two[1].event + usize::from(repeats(two[1].event))));
        let untried = (0..trials.last().unwrap().event).filter(|event| trials.iter().all(|it| it.event != *event));
        self.spend(self.rewind_ns + untried.map(|event| self.costs_ns[event]).sum::<u64>());
        self.passes.push(trials.to_vec());
        Ok(trials.iter().map(|trial| self.run(*trial)).collect())
    }

    fn survey(&mut self, _: &[usize]) -> Result<BTreeMap<usize, Survey>, Error> {
        Ok(BTreeMap::new())
    }

    fn time_probe(&mut self, _: Timer, _: &Probe, _: Effort) -> Result<Option<f64>, Error> {
        Ok(None)
    }

    fn now(&self) -> Instant {
        self.epoch + self.elapsed
    }
}
