//! Finds what limits a draw by replaying it with one thing taken away.

mod candidates;
mod schedule;
#[cfg(test)]
mod tests;

pub(crate) use candidates::Frame;
pub(crate) use schedule::examine;

use crate::listing::{Listing, ShaderOp};
use crate::{Error, MeasureRequest, Measurements, Progress, Timing};
use retake_format::EventKind;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// What [`Progress`] reports while every draw gets its first readings, and then while they get more.
pub const ACTIVITIES: [&str; 2] = ["running experiments", "repeating experiments"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Experiment {
    /// Nothing is taken away: what the others are compared with.
    Unchanged,
    /// A scissor of 1×1.
    NoPixels,
    /// A fragment shader that writes a constant, translucent colour; in fixed function, no texturing or fog.
    ConstantFragment,
    /// Every texture that the draw samples is replaced by one of 2×2, or held to its smallest level.
    TinyTextures,
    /// The fragment or compute shader's samples are replaced by a cheap function of their coordinates, and its
    /// arithmetic stays.
    NoFetches,
    NoBlending,
    /// A dispatch writes to no buffer or image. Its other experiments take their own thing away as well as this, so
    /// that none can leave later work a count or an index that hangs the device.
    NoWrites,
    /// What a dispatch reads from buffers and storage images is replaced by a cheap function of the index.
    NoReads,
    NoBarriers,
    /// The longest side of the dispatch is halved.
    FewerGroups,
}

impl Experiment {
    /// Those of a draw.
    pub const ALL: [Self; 6] = [
        Self::Unchanged,
        Self::NoPixels,
        Self::ConstantFragment,
        Self::TinyTextures,
        Self::NoFetches,
        Self::NoBlending,
    ];
    pub const OF_DISPATCH: [Self; 6] =
        [Self::Unchanged, Self::NoFetches, Self::NoWrites, Self::NoReads, Self::NoBarriers, Self::FewerGroups];

    /// Whether later events can go on from what it leaves.
    pub fn leaves_output(self, kind: EventKind) -> bool {
        self == Self::Unchanged || (kind == EventKind::Draw && self != Self::NoPixels)
    }

    /// The trial's outcome, if it cannot be made on a dispatch with this shader.
    pub fn refusal(self, shader: &Listing) -> Option<Outcome> {
        let has_it = match self {
            Self::NoFetches => !shader.sites.is_empty(),
            Self::NoReads => shader.has(ShaderOp::reads_memory),
            Self::NoBarriers => shader.has(|operation| operation == ShaderOp::Barrier),
            _ => true,
        };
        let danger = match self {
            _ if !has_it => return Some(Outcome::NotApplicable),
            _ if shader.has_open_loop => "its shader has a loop that might never end with other values in memory",
            Self::NoReads | Self::NoBarriers if shader.has_pointers => "its shader follows device addresses",
            Self::NoBarriers if shader.has_indices_from_memory => "its shader might index a buffer with stale values",
            _ => return None,
        };
        Some(Outcome::Failed(danger.into()))
    }
}

/// The groups of [`Experiment::FewerGroups`], unless there is only one.
pub fn fewer_groups(mut groups: [u32; 3]) -> Option<[u32; 3]> {
    *groups.iter_mut().max_by_key(|side| **side).filter(|side| **side > 1)? /= 2;
    Some(groups)
}

/// One timed run of an event, with a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    pub event: usize,
    pub experiment: Experiment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Took(u64),
    /// It ran, but the clock gave no true reading.
    Unread,
    /// The event has nothing for the experiment to take away.
    NotApplicable,
    /// The change could not be made, for this reason.
    Failed(String),
}

impl From<Option<u64>> for Outcome {
    fn from(reading: Option<u64>) -> Self {
        reading.map_or(Self::Unread, Self::Took)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Experiments {
    pub budget_ms: u64,
    pub spent_ms: u64,
    /// The budget ended before every costly draw had been examined.
    pub cut_short: bool,
    /// By position in the outline's events.
    pub results: BTreeMap<usize, BTreeMap<Experiment, Timing>>,
    /// Why each experiment that applies to one of those events has no result.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub failures: BTreeMap<usize, BTreeMap<Experiment, String>>,
}

/// Examines the costliest draws of `measured`, whose times and work are filled in.
///
/// `pass(experiment, events)` replays the frame once, with the experiment applied to those events, and returns a raw
/// reading for each, or `None` where it cannot apply the experiment.
#[deprecated = "supply a `Player`, and call `Session::measure`"]
pub fn run(
    measured: &Measurements,
    request: &MeasureRequest,
    progress: &Progress,
    mut pass: impl FnMut(Experiment, &[usize]) -> Result<Vec<Option<u64>>, Error>,
) -> Result<Experiments, Error> {
    // Its callers know only the experiments of draws.
    let mut measured = measured.clone();
    let dispatches = measured.outline.events.iter().zip(&mut measured.events);
    dispatches.filter(|(event, _)| event.kind == EventKind::Dispatch).for_each(|(_, timing)| *timing = None);
    let frame = Frame { measured: &measured, repeatable: &[], pass_time: Duration::from_nanos(measured.frame.gpu_ns) };
    // Where no event is repeatable, the trials of a pass share one experiment.
    examine(&frame, request, progress, Instant::now, |trials: &[Trial]| {
        let events: Vec<usize> = trials.iter().map(|trial| trial.event).collect();
        let readings = pass(trials[0].experiment, &events)?;
        Ok(readings.into_iter().map(|reading| reading.map_or(Outcome::NotApplicable, Outcome::Took)).collect())
    })
}
