//! The work that a costly event really does, kind by kind, each beside the device's peak under the event's conditions.
//!
//! Nothing here looks at the experiments, so that the two can be checked against each other.

mod count;
mod fetches;
mod survey;

pub use survey::{Filter, Sampled, Survey, SurveyedStage, Texture};

use crate::listing::{Loop, ShaderOp, Stage};
use crate::peaks::{Habits, Prober};
use crate::player::Timed;
use crate::probes::Probe;
use crate::{Error, MeasureRequest, Measurements, Progress};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// What [`Progress`] reports while shaders are traced, and while peaks are measured on the device and on its textures.
pub const ACTIVITIES: [&str; 3] =
    ["tracing shaders", "measuring the device's peaks", "measuring the peaks of textures"];

const MOST_COUNTED: usize = 2000;
/// So many of the costliest events are always counted. Then so many more are, for as long as there is time.
const ALWAYS: usize = 12;
const IF_TIME_ALLOWS: usize = 52;
/// That time is the experiments' budget over this, and comes on top of it.
const BUDGET_PARTS: u32 = 20;
/// An event with less of the frame's time is not worth it.
const LEAST_SHARE: f64 = 0.002;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Demands {
    pub items: Vec<Demand>,
    /// Whether the device does different kinds of a unit's work side by side, rather than in turn.
    pub overlaps: bool,
    pub loops: Vec<Loop>,
    /// In each pixel of the target.
    pub samples: u32,
    /// What could not be counted, and why.
    pub gaps: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Demand {
    /// The shader that does it, if one does.
    pub stage: Option<Stage>,
    pub task: Task,
    pub amount: f64,
    /// The most of it that the device does in a second. `None` where that could not be measured.
    pub peak: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Starting a shader.
    Invocations,
    Operations(ShaderOp),
    Fetches(Fetches),
    /// Assembling, clipping and culling.
    Primitives,
    /// Setting up those that are left.
    Triangles,
    Pixels,
    BlendedPixels,
    /// Of targets, textures and buffers, each counted once however often it is touched.
    Bytes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fetches {
    /// `None` where Retake cannot tell which it is.
    pub texture: Option<Texture>,
    /// The longer and the shorter side of the median pixel, in texels of the largest level.
    pub footprint: Option<[f32; 2]>,
}

/// By position in the outline's events. `measured` has its times and work.
pub(crate) fn of_costliest(
    prober: &mut Prober,
    measured: &Measurements,
    request: &MeasureRequest,
    progress: &Progress,
) -> Result<BTreeMap<usize, Demands>, Error> {
    let deadline = prober.player.now() + Duration::from_millis(request.experiment_budget_ms) / BUDGET_PARTS;
    let (costliest, mut all) = (costliest(measured), BTreeMap::new());
    let (always, more) = costliest.split_at(ALWAYS.min(costliest.len()));
    for events in [always, more].into_iter().filter(|events| !events.is_empty()) {
        let is_late = |prober: &Prober, done: usize| done >= ALWAYS && prober.player.now() >= deadline;
        if is_late(prober, all.len()) {
            break;
        }
        progress.step(ACTIVITIES[0], all.len(), costliest.len())?;
        let mut in_order = events.to_vec();
        in_order.retain(|event| measured.outline.events[*event].kind.is_draw());
        in_order.sort_unstable();
        let surveys = if in_order.is_empty() { BTreeMap::new() } else { prober.player.survey(&in_order)? };
        for event in events {
            if is_late(prober, all.len()) {
                break;
            }
            let (mut demands, probes) = count::count(&measured.work[*event], surveys.get(event), prober.habits()?);
            demands.items.iter_mut().zip(prober.peaks(&probes)?).for_each(|(demand, peak)| demand.peak = peak);
            all.insert(*event, demands);
        }
    }
    all.retain(|_, demands| demands.items.iter().any(|demand| demand.peak.is_some()));
    Ok(all)
}

/// The amounts alone, with no clock: of every draw, or in a large frame of those with the most invocations.
pub(crate) fn without_peaks(
    player: &mut dyn Timed,
    measured: &Measurements,
) -> Result<BTreeMap<usize, Demands>, Error> {
    let mut events = Vec::from_iter(
        (0..measured.work.len())
            .filter(|it| measured.outline.events[*it].kind.is_draw() && !measured.work[*it].is_trace()),
    );
    let size = |work: &crate::Work| {
        [work.vertices, work.fragments.or(work.samples_passed), work.invocations].into_iter().max()
    };
    events.sort_by_key(|event| std::cmp::Reverse(size(&measured.work[*event])));
    events.truncate(MOST_COUNTED);
    events.sort_unstable();
    let surveys = if events.is_empty() { BTreeMap::new() } else { player.survey(&events)? };
    let habits = Habits { overlaps: true, edge_waste: 0.0 };
    Ok(surveys
        .iter()
        .map(|(event, survey)| (*event, count::count(&measured.work[*event], Some(survey), habits).0))
        .collect())
}

fn costliest(measured: &Measurements) -> Vec<usize> {
    let timed = measured.events.iter().enumerate().filter_map(|(event, timing)| Some((timing.as_ref()?.gpu_ns, event)));
    let mut timed: Vec<(u64, usize)> = timed.collect();
    let least_ns = LEAST_SHARE * timed.iter().map(|(ns, _)| *ns as f64).sum::<f64>();
    timed.retain(|&(ns, event)| {
        let is_countable = measured.outline.events[event].kind.is_draw() || measured.work[event].bytes.is_some();
        is_countable && !measured.work[event].is_trace() && ns > measured.method.floor_ns / 2 && ns as f64 >= least_ns
    });
    timed.sort_unstable_by(|a, b| b.cmp(a));
    timed.into_iter().take(ALWAYS + IF_TIME_ALLOWS).map(|(_, event)| event).collect()
}

/// Demands with no peaks yet, and the probe that finds each one's.
#[derive(Default)]
struct Tally {
    demands: Demands,
    probes: Vec<Probe>,
    bytes: f64,
}

impl Tally {
    fn add(&mut self, stage: Option<Stage>, task: Task, amount: f64, probe: Probe) {
        if amount > 0.0 {
            self.demands.items.push(Demand { stage, task, amount, peak: None });
            self.probes.push(probe);
        }
    }
}
