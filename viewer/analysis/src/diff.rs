//! What got slower between two profiles, beyond noise.
//!
//! Draws are matched by what they are, since one inserted draw renumbers all the rest. Each round of matching asks
//! less than the one before, so a draw whose shader was edited still finds its old self.

use crate::text::percent;
use crate::{EventReport, Replay};
use retake_replay::{Measurements, PictureCheck, Timing};
use serde::Serialize;
use std::collections::{HashMap, VecDeque};

/// A smaller change is noise, however steady the repeats were: runs differ by more than repeats within a run.
const LEAST_CHANGE: f64 = 0.12;
/// So is a change in a draw of less than this much of its frame.
const LEAST_SHARE: f64 = 0.01;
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
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diff {
    pub frame: Change,
    /// Draws that got slower, the largest loss first.
    pub regressions: Vec<DrawChange>,
    /// Every draw of both profiles, in the same order.
    pub draws: Vec<DrawChange>,
    /// What is wrong with the pictures comes first.
    pub warnings: Vec<String>,
    /// The worse of the two sides' checks.
    pub picture: PictureCheck,
    /// The check of each side: before, and after.
    pub pictures: [PictureCheck; 2],
}

impl Change {
    fn between(before: Option<Timing>, after: Option<Timing>, least_ns: f64) -> Self {
        let (before_ns, after_ns) = (before.map(|timing| timing.gpu_ns), after.map(|timing| timing.gpu_ns));
        let Some((before, after)) = before.zip(after) else {
            return Self { outcome: Outcome::Same, before_ns, after_ns, change_percent: None, noise_ns: 0 };
        };
        let change_ns = after.gpu_ns as f64 - before.gpu_ns as f64;
        let spread_ns = before.spread_ns as f64 + after.spread_ns as f64;
        let noise_ns = spread_ns.max(LEAST_CHANGE * before.gpu_ns as f64).max(least_ns);
        let beyond = if change_ns > 0.0 { Outcome::Slower } else { Outcome::Faster };
        let outcome = if change_ns.abs() > noise_ns { beyond } else { Outcome::Same };
        let change_percent = Some(percent(change_ns, before.gpu_ns.max(1) as f64));
        Self { outcome, before_ns, after_ns, change_percent, noise_ns: noise_ns as u64 }
    }

    pub fn loss_ns(&self) -> i128 {
        i128::from(self.after_ns.unwrap_or(0)) - i128::from(self.before_ns.unwrap_or(0))
    }
}

impl Diff {
    pub fn of(before: &Measurements, after: &Measurements) -> Self {
        let replays = [Replay::of(before), Replay::of(after)];
        let (old, new) =
            (Side { measured: before, replay: &replays[0] }, Side { measured: after, replay: &replays[1] });
        let floor_ns = before.method.floor_ns.max(after.method.floor_ns) as f64;
        let least_ns = (LEAST_SHARE * before.frame.gpu_ns as f64).max(2.0 * floor_ns);
        let compare = |(was, is): (Option<&EventReport>, Option<&EventReport>)| {
            let mut change = Change::between(was.and_then(timing), is.and_then(timing), least_ns);
            let (side, draw) = is.map(|is| (&new, is)).or(was.map(|was| (&old, was)))?;
            let mut differs = Vec::new();
            match was.zip(is) {
                Some((was, is)) => differs = differences((was, old.state(was)), (is, new.state(is))),
                None => change.outcome = if is.is_some() { Outcome::Added } else { Outcome::Removed },
            }
            let (before, after) = (was.and_then(|was| was.index), is.and_then(|is| is.index));
            let place = side.replay.place(draw).to_owned();
            Some(DrawChange { before, after, call: draw.call.clone(), place, differs, change })
        };
        let mut draws: Vec<DrawChange> = pair(&old, &new).into_iter().filter_map(compare).collect();
        draws.sort_by_key(|draw| (draw.change.outcome == Outcome::Same, -draw.change.loss_ns()));
        let pictures = [before.picture.clone(), after.picture.clone()];
        let warning = |(side, picture): (&str, &PictureCheck)| Some(format!("{side}: {}", picture.warning()?));
        let mut warnings: Vec<String> = ["A", "B"].into_iter().zip(&pictures).filter_map(warning).collect();
        if before.driver != after.driver {
            let [old, new] = [before, after].map(|side| format!("{} ({})", side.driver.device, side.driver.version));
            warnings.push(format!("The profiles are from different drivers: {old} and {new}."));
        }
        Self {
            frame: Change::between(Some(before.frame), Some(after.frame), 2.0 * floor_ns),
            regressions: draws.iter().filter(|draw| draw.change.outcome == Outcome::Slower).cloned().collect(),
            draws,
            warnings,
            picture: pictures[0].clone().worse(pictures[1].clone()),
            pictures,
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
    mut measure: impl FnMut(usize) -> Result<Measurements, E>,
) -> Result<Diff, E> {
    let unsaved: Vec<usize> = (0..2).filter(|side| saved[*side].is_none()).collect();
    let [before, after] = saved;
    let is_in_turns = unsaved.len() == 2;
    let mut measure = |side| measure(side).map(|it| if is_in_turns { it.without_slowdown() } else { it });
    let mut sides = [before.map_or_else(|| measure(0), Ok)?, after.map_or_else(|| measure(1), Ok)?];
    let mut diff = Diff::of(&sides[0], &sides[1]);
    for run in 1..MAX_RUNS {
        let doubtful = |change: &Change| match change.outcome {
            Outcome::Slower | Outcome::Faster => true,
            _ => change.noise_ns > 0 && change.loss_ns() * 2 > change.noise_ns.into(),
        };
        let in_doubt = doubtful(&diff.frame) || diff.draws.iter().any(|draw| doubtful(&draw.change));
        if unsaved.is_empty() || (run > 1 && !in_doubt) {
            break;
        }
        for &side in &unsaved {
            keep_fastest(&mut sides[side], &measure(side)?);
        }
        diff = Diff::of(&sides[0], &sides[1]);
    }
    Ok(diff)
}

/// Folds another run of the same capture into `best`. Noise only adds time, so each figure keeps its lower reading.
fn keep_fastest(best: &mut Measurements, again: &Measurements) {
    let lower = |best: &mut Timing, again: &Timing| {
        *best = Timing { gpu_ns: best.gpu_ns.min(again.gpu_ns), spread_ns: best.spread_ns.min(again.spread_ns) };
    };
    lower(&mut best.frame, &again.frame);
    best.picture = std::mem::take(&mut best.picture).worse(again.picture.clone());
    for (best, again) in best.events.iter_mut().zip(&again.events) {
        best.as_mut().zip(again.as_ref()).into_iter().for_each(|(best, again)| lower(best, again));
    }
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

struct Side<'a> {
    measured: &'a Measurements,
    replay: &'a Replay,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Key<'a> {
    call: &'a str,
    pass: Option<&'a str>,
    marker: Option<&'a str>,
    shader: Option<&'a str>,
    state: u64,
    vertices: Option<u64>,
}

impl<'a> Side<'a> {
    fn state(&self, draw: &EventReport) -> u64 {
        self.measured.work.get(draw.event).map_or(0, |work| work.state)
    }

    fn draws(&self) -> Vec<(Key<'a>, &'a EventReport)> {
        let name = |range: Option<usize>| range.map(|range| self.replay.ranges[range].name.as_str());
        let key = |draw: &'a EventReport| Key {
            call: &draw.call,
            pass: name(draw.pass),
            marker: name(draw.marker),
            shader: draw.shader.as_deref(),
            state: self.state(draw),
            vertices: draw.vertices,
        };
        self.replay.events.iter().filter(|event| event.index.is_some()).map(|draw| (key(draw), draw)).collect()
    }
}

fn pair<'a>(old: &Side<'a>, new: &Side<'a>) -> Vec<(Option<&'a EventReport>, Option<&'a EventReport>)> {
    let rounds: [fn(Key) -> Key; 6] = [
        |key| key,
        |key| Key { pass: None, ..key },
        |key| Key { vertices: None, ..key },
        |key| Key { shader: None, ..key },
        |key| Key { shader: key.shader, marker: key.marker, call: key.call, ..Key::default() },
        |key| Key { vertices: key.vertices, marker: key.marker, pass: key.pass, call: key.call, ..Key::default() },
    ];
    let (mut old, mut new, mut pairs) = (old.draws(), new.draws(), Vec::new());
    for loosen in rounds {
        let mut waiting: HashMap<Key, VecDeque<usize>> = HashMap::new();
        old.iter().enumerate().for_each(|(at, (key, _))| waiting.entry(loosen(*key)).or_default().push_back(at));
        let mut taken = vec![false; old.len()];
        new.retain(|(key, draw)| {
            let Some(at) = waiting.get_mut(&loosen(*key)).and_then(VecDeque::pop_front) else { return true };
            taken[at] = true;
            pairs.push((Some(old[at].1), Some(*draw)));
            false
        });
        old = old.into_iter().zip(taken).filter(|(_, taken)| !taken).map(|(draw, _)| draw).collect();
    }
    pairs.extend(old.into_iter().map(|(_, draw)| (Some(draw), None)));
    pairs.extend(new.into_iter().map(|(_, draw)| (None, Some(draw))));
    pairs
}
