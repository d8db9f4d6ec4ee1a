//! What changed between two profiles: in time, beyond noise, and in work.

mod gate;
mod pairs;
mod runs;
mod work;

pub use gate::{Gate, Judgement, PictureChange};
pub use runs::{FunctionChange, RunDiff};
pub use work::{Amount, WorkChange};

use crate::text::percent;
use crate::{EventReport, Replay};
use pairs::Side;
use retake_replay::{Measurements, PictureCheck, Timing};
use serde::Serialize;

/// With one run of each side, a smaller change is noise, however steady the repeats were: runs differ by more than
/// repeats within a run. More runs show their own differences, and lower this as far as the second figure.
const LEAST_CHANGE: [f64; 2] = [0.12, 0.02];
/// A change in a draw of less than this much of its frame never counts.
const LEAST_SHARE: f64 = 0.01;
/// The noise of a side is how far its run of this rank lies above its fastest.
const TELLING_RUNS: usize = 3;
/// With no gate to satisfy, no more runs are made.
const MAX_RUNS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Slower,
    Faster,
    /// Within noise.
    Same,
    Added,
    Removed,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub outcome: Outcome,
    pub before_ns: Option<u64>,
    pub after_ns: Option<u64>,
    pub change_percent: Option<f64>,
    /// The least change that would count.
    pub noise_ns: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DrawChange {
    /// The draw's number in each profile.
    pub before: Option<usize>,
    pub after: Option<usize>,
    pub call: String,
    pub place: String,
    /// Which of "shader", "state", "vertices" and "fragments" differ.
    pub differs: Vec<&'static str>,
    #[serde(flatten)]
    pub change: Change,
    /// The changed lines of its shaders, and its changed state and uniforms, where those have been looked at.
    pub details: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PassChange {
    pub name: String,
    /// Before, and after.
    pub draws: [u64; 2],
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diff {
    pub frame: Change,
    /// Draws that got slower, the largest loss first.
    pub regressions: Vec<DrawChange>,
    /// Every draw of both profiles, in the same order.
    pub draws: Vec<DrawChange>,
    pub passes: Vec<PassChange>,
    /// Each kind of work in the whole frame; and then in the draws that have much more or less of it.
    pub work: Vec<WorkChange>,
    /// Why the two are not the same frame.
    pub mismatch: Option<String>,
    /// Of the side that has fewer. 0 if nothing was timed.
    pub runs: usize,
    /// What is wrong with the pictures comes first.
    pub warnings: Vec<String>,
    /// The worse of the two sides' checks.
    pub picture: PictureCheck,
    /// The check of each side: before, and after.
    pub pictures: [PictureCheck; 2],
    /// Whether both sides are one measurement, and so have no noise between them.
    #[serde(skip)]
    is_one_measurement: bool,
    /// A smaller change in a draw never counts.
    #[serde(skip)]
    least_ns: f64,
}

impl Change {
    /// A change of less than `least`, as a fraction and in nanoseconds, is noise.
    fn between(before: Option<Timing>, after: Option<Timing>, (least, least_ns): (f64, f64)) -> Self {
        let (before_ns, after_ns) = (before.map(|timing| timing.gpu_ns), after.map(|timing| timing.gpu_ns));
        let Some((before, after)) = before.zip(after) else {
            return Self { outcome: Outcome::Same, before_ns, after_ns, change_percent: None, noise_ns: 0 };
        };
        let change_ns = after.gpu_ns as f64 - before.gpu_ns as f64;
        let spread_ns = before.spread_ns as f64 + after.spread_ns as f64;
        let noise_ns = spread_ns.max(least * before.gpu_ns as f64).max(least_ns);
        let beyond = if change_ns > 0.0 { Outcome::Slower } else { Outcome::Faster };
        let outcome = if change_ns.abs() > noise_ns { beyond } else { Outcome::Same };
        let change_percent = Some(percent(change_ns, before.gpu_ns.max(1) as f64));
        Self { outcome, before_ns, after_ns, change_percent, noise_ns: noise_ns as u64 }
    }

    fn unless_unpaired<T>(self, (was, is): (Option<T>, Option<T>)) -> Self {
        let outcome = match (was, is) {
            (Some(_), Some(_)) => self.outcome,
            (None, _) => Outcome::Added,
            (_, None) => Outcome::Removed,
        };
        Self { outcome, ..self }
    }

    pub fn loss_ns(&self) -> i128 {
        i128::from(self.after_ns.unwrap_or(0)) - i128::from(self.before_ns.unwrap_or(0))
    }
}

impl Diff {
    pub fn of(before: &Measurements, after: &Measurements) -> Self {
        Self::of_runs(before, after, 1)
    }

    fn of_runs(before: &Measurements, after: &Measurements, runs: usize) -> Self {
        let replays = [Replay::of(before), Replay::of(after)];
        let (old, new) =
            (Side { measured: before, replay: &replays[0] }, Side { measured: after, replay: &replays[1] });
        let floor_ns = 2.0 * before.method.floor_ns.max(after.method.floor_ns) as f64;
        let least = (
            (LEAST_CHANGE[0] / runs as f64).max(LEAST_CHANGE[1]),
            (LEAST_SHARE * before.frame.gpu_ns as f64).max(floor_ns),
        );
        let pairs = pairs::pair(&old, &new);
        let compare = |&(was, is): &pairs::Pair| {
            let change = Change::between(was.and_then(timing), is.and_then(timing), least).unless_unpaired((was, is));
            let (side, draw) = is.map(|is| (&new, is)).or(was.map(|was| (&old, was)))?;
            let differs = was.zip(is).map(|(was, is)| differences((was, old.state(was)), (is, new.state(is))));
            let (before, after) = (was.and_then(|was| was.index), is.and_then(|is| is.index));
            let (call, place, differs) =
                (draw.call.clone(), side.replay.place(draw).to_owned(), differs.unwrap_or_default());
            Some(DrawChange { before, after, call, place, differs, change, details: Vec::new() })
        };
        let mut draws: Vec<DrawChange> = pairs.iter().filter_map(compare).collect();
        draws.sort_by_key(|draw| (draw.change.outcome == Outcome::Same, -draw.change.loss_ns()));
        let compare_pass = |(was, is): (Option<usize>, Option<usize>)| {
            let sides =
                [(&replays[0], was), (&replays[1], is)].map(|(replay, pass)| Some((replay, &replay.ranges[pass?])));
            let [before, after] =
                sides.map(|side| side.and_then(|(replay, pass)| sum(&replay.events[pass.events.clone()])));
            let (name, change) = (
                sides[1].or(sides[0])?.1.name.clone(),
                Change::between(before, after, least).unless_unpaired((was, is)),
            );
            Some(PassChange { name, draws: sides.map(|side| side.map_or(0, |(_, pass)| pass.totals.draws)), change })
        };
        let pictures = [before.picture.clone(), after.picture.clone()];
        let warning = |(side, picture): (&str, &PictureCheck)| Some(format!("{side}: {}", picture.warning()?));
        let mut warnings: Vec<String> = ["A", "B"].into_iter().zip(&pictures).filter_map(warning).collect();
        let mismatch = pairs::mismatch(&old, &pairs).filter(|_| !pairs.is_empty());
        warnings.extend(mismatch.as_ref().map(|why| format!("These are not the same frame: {why}.")));
        if before.driver != after.driver {
            let [old, new] = [before, after].map(|side| format!("{} ({})", side.driver.device, side.driver.version));
            warnings.push(format!("The profiles are from different drivers: {old} and {new}."));
        }
        let [old_frame, new_frame] =
            [before, after].map(|side| (!side.events.is_empty() || side.frame.gpu_ns > 0).then_some(side.frame));
        Self {
            frame: Change::between(old_frame, new_frame, (least.0, floor_ns)),
            regressions: draws.iter().filter(|draw| draw.change.outcome == Outcome::Slower).cloned().collect(),
            draws,
            passes: pairs::passes(&pairs).into_iter().filter_map(compare_pass).collect(),
            work: work::changes(&old, &new, &pairs),
            mismatch,
            runs: if old_frame.and(new_frame).is_some() { runs } else { 0 },
            warnings,
            picture: pictures[0].clone().worse(pictures[1].clone()),
            pictures,
            is_one_measurement: before == after,
            least_ns: least.1,
        }
    }

    /// The largest slowdown beyond noise, of the frame or of one draw, in percent.
    pub fn worst_percent(&self) -> Option<f64> {
        let changes = self.regressions.iter().map(|draw| &draw.change).chain([&self.frame]);
        changes.filter(|change| change.outcome == Outcome::Slower).filter_map(|c| c.change_percent).reduce(f64::max)
    }
}

/// Compares two sides, calling `measure(side)` for each that has no `saved` measurements.
///
/// Runs differ by more than the repeats within a run, so while there seems to be a change, both are measured again in
/// turn.
pub fn settle<E>(
    saved: [Option<Measurements>; 2],
    measure: impl FnMut(usize) -> Result<Measurements, E>,
) -> Result<Diff, E> {
    let is_doubtful = |change: &Change| match change.outcome {
        Outcome::Slower | Outcome::Faster => true,
        _ => change.noise_ns > 0 && change.loss_ns() * 2 > change.noise_ns.into(),
    };
    settle_while(saved, measure, |diff, runs| {
        runs < MAX_RUNS && (is_doubtful(&diff.frame) || diff.draws.iter().any(|draw| is_doubtful(&draw.change)))
    })
}

/// The same for as long as `goes_on`, which is told the comparison so far and the number of runs.
pub fn settle_while<E>(
    saved: [Option<Measurements>; 2],
    mut measure: impl FnMut(usize) -> Result<Measurements, E>,
    mut goes_on: impl FnMut(&Diff, usize) -> bool,
) -> Result<Diff, E> {
    let unsaved: Vec<usize> = (0..2).filter(|side| saved[*side].is_none()).collect();
    let (mut sides, mut count) = (saved.map(Vec::from_iter), 0);
    loop {
        count += 1;
        // Each goes first in turn, so that a disturbance with a rhythm favours neither.
        for turn in 0..unsaved.len() {
            let side = unsaved[(turn + count + 1) % unsaved.len()];
            sides[side].push(measure(side).map(|it| if unsaved.len() == 2 { it.without_slowdown() } else { it })?);
        }
        let diff = Diff::of_runs(&fastest(&sides[0]), &fastest(&sides[1]), sides[0].len().min(sides[1].len()));
        if unsaved.is_empty() || !goes_on(&diff, count) {
            return Ok(diff);
        }
    }
}

/// One or more runs of a capture, as one. Noise only adds time, so each figure keeps its lowest reading.
fn fastest(runs: &[Measurements]) -> Measurements {
    let best = |pick: &dyn Fn(&Measurements) -> Option<Timing>| {
        let mut readings: Vec<Timing> = runs.iter().filter_map(pick).collect();
        readings.sort_by_key(|timing| timing.gpu_ns);
        let (gpu_ns, own_ns) = (readings.first()?.gpu_ns, readings.iter().map(|timing| timing.spread_ns).min()?);
        let spread_ns = match readings.get(TELLING_RUNS - 1) {
            Some(telling) => telling.gpu_ns - gpu_ns,
            None => own_ns.max(readings.last()?.gpu_ns - gpu_ns),
        };
        Some(Timing { gpu_ns, spread_ns })
    };
    let mut all = runs[0].clone();
    all.frame = best(&|run| Some(run.frame)).unwrap_or_default();
    all.events = (0..all.events.len()).map(|event| best(&|run| *run.events.get(event)?)).collect();
    all.picture = runs.iter().map(|run| run.picture.clone()).reduce(PictureCheck::worse).unwrap_or_default();
    all
}

fn sum(events: &[EventReport]) -> Option<Timing> {
    let add = |one: Timing, other: Timing| Timing {
        gpu_ns: one.gpu_ns.saturating_add(other.gpu_ns),
        spread_ns: one.spread_ns.saturating_add(other.spread_ns),
    };
    events.iter().filter_map(timing).reduce(add)
}

fn timing(draw: &EventReport) -> Option<Timing> {
    Some(Timing { gpu_ns: draw.gpu_ns?, spread_ns: draw.spread_ns? })
}

fn differences((was, old_state): (&EventReport, u64), (is, state): (&EventReport, u64)) -> Vec<&'static str> {
    let far = |was: Option<u64>, is: Option<u64>| was.zip(is).is_some_and(|(was, is)| was.abs_diff(is) > was / 20);
    let all = [
        ("shader", was.shader != is.shader),
        ("state", old_state != state),
        ("vertices", far(was.vertices, is.vertices)),
        ("fragments", far(was.fragments, is.fragments)),
    ];
    all.into_iter().filter(|(_, differs)| *differs).map(|(name, _)| name).collect()
}
