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
    /// How much of a draw the first timer charges to the one before it.
    pub overlap_ns: u64,
    /// What each reading of an event holds beyond the floor and the event.
    pub wake_ns: u64,
    /// How long its clock takes to rise from two fifths under load, and to fall back when idle.
    pub ramp_ns: Option<u64>,
    /// How long the clock has been rising.
    pub risen_ns: u64,
    /// What other programs multiply its times by, at each moment.
    pub slowness: Box<dyn Fn(Duration) -> f64>,
    pub is_rewound: bool,
    pub is_kept_busy: bool,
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
            outline: Outline { events: (0..costs_ns.len()).map(draw).collect(), ..Outline::default() },
            costs_ns: costs_ns.to_vec(),
            repeatable: vec![false; costs_ns.len()],
            rewind_ns: 0,
            compile_ns: 0,
            instance_ns: 400_000,
            defers: false,
            overlap_ns: 0,
            wake_ns: 0,
            ramp_ns: None,
            risen_ns: 0,
            slowness: Box::new(|_| 1.0),
            is_rewound: false,
            is_kept_busy: false,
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

    /// How long the device takes over work that costs this much at its best.
    fn work(&mut self, cost_ns: u64) -> u64 {
        let clock = self.ramp_ns.map_or(1.0, |ramp_ns| 0.4 + 0.6 * self.risen_ns as f64 / ramp_ns as f64);
        let ns = (cost_ns as f64 * (self.slowness)(self.elapsed) / clock).round() as u64;
        self.risen_ns = (self.risen_ns + ns).min(self.ramp_ns.unwrap_or(0));
        self.spend(ns);
        ns
    }

    fn begin_pass(&mut self) {
        if !std::mem::take(&mut self.is_rewound) {
            self.pause(Duration::from_nanos(self.rewind_ns));
        }
    }

    fn read(&mut self, mut costs_ns: Vec<u64>, timer: Option<Timer>) -> Vec<Option<u64>> {
        costs_ns.iter_mut().for_each(|ns| *ns = self.work(*ns));
        for later in (1..costs_ns.len()).filter(|_| timer == Some(Timer(0))) {
            let hidden_ns = costs_ns[later].min(self.overlap_ns);
            (costs_ns[later - 1], costs_ns[later]) = (costs_ns[later - 1] + hidden_ns, costs_ns[later] - hidden_ns);
        }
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
            Planted::Pixels(instances) => u64::from(instances) * self.instance_ns,
            Planted::Triangles(triangles) => u64::from(triangles) * self.instance_ns / 1000,
        };
        let costs_ns: Vec<u64> = draws.iter().map(cost).collect();
        Ok(passes.iter().map(|timer| self.read(costs_ns.clone(), *timer)).collect())
    }

    fn time_reference(&mut self, timer: Timer, instances: u32) -> Result<Option<u64>, Error> {
        Ok(self.read(vec![u64::from(instances) * self.instance_ns], Some(timer))[0])
    }

    fn rewind(&mut self) -> Result<(), Error> {
        self.begin_pass();
        self.is_rewound = true;
        Ok(())
    }

    fn keep_busy(&mut self, instance: Option<Duration>) {
        self.is_kept_busy = instance.is_some();
    }

    fn time_frame(&mut self, _: Timer) -> Result<Option<u64>, Error> {
        self.begin_pass();
        Ok(Some(self.work(self.costs_ns.iter().sum())))
    }

    fn time_events(&mut self, timer: Timer) -> Result<Vec<Option<u64>>, Error> {
        self.time_copies(timer, &vec![1; self.costs_ns.len()])
    }

    fn time_copies(&mut self, timer: Timer, copies: &[u32]) -> Result<Vec<Option<u64>>, Error> {
        assert!(copies.iter().zip(&self.repeatable).all(|(copies, is_repeatable)| *copies == 1 || *is_repeatable));
        self.begin_pass();
        let costs_ns = self.costs_ns.iter().zip(copies).map(|(ns, copies)| ns * u64::from(*copies) + self.wake_ns);
        let mut readings = self.read(costs_ns.collect(), Some(timer));
        self.unread.into_iter().for_each(|event| readings[event] = None);
        Ok(readings)
    }

    fn time_trials(&mut self, _: Timer, trials: &[Trial]) -> Result<Vec<Outcome>, Error> {
        let repeats = |event: usize| self.repeatable[event] || self.outline.events[event].kind == EventKind::Dispatch;
        assert!(trials.windows(2).all(|two| two[0].event < two[1].event + usize::from(repeats(two[1].event))));
        let untried = (0..trials.last().unwrap().event).filter(|event| trials.iter().all(|it| it.event != *event));
        self.spend(untried.map(|event| self.costs_ns[event]).sum());
        self.begin_pass();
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

    fn pause(&mut self, time: Duration) {
        self.elapsed += time;
        self.risen_ns = self.risen_ns.saturating_sub(time.as_nanos() as u64);
    }
}
