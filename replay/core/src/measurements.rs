//! What a replayer measured. It holds no judgement, and needs no GPU to read.

use crate::demands::Demands;
use crate::experiments::Experiments;
use crate::peaks::Peaks;
use crate::{PictureCheck, Work};
use retake_format::{Driver, Note, Outline};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Saved profiles hold this as JSON, so new fields need a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurements {
    pub driver: Driver,
    pub method: Method,
    /// All of the captured frames, replayed with nothing between their calls.
    pub frame: Timing,
    pub outline: Outline,
    /// One for each event of the outline; `None`, with a note, where it could not be timed.
    pub events: Vec<Option<Timing>>,
    /// How many timed passes each figure comes from.
    pub repeats: usize,
    pub notes: Vec<Note>,
    /// One for each event of the outline, or empty.
    #[serde(default)]
    pub work: Vec<Work>,
    /// For the costliest events, by their positions.
    #[serde(default)]
    pub demands: BTreeMap<usize, Demands>,
    #[serde(default)]
    pub peaks: Peaks,
    #[serde(default)]
    pub experiments: Experiments,
    /// Whether the frame that was measured is the frame that was captured.
    #[serde(default)]
    pub picture: PictureCheck,
    #[serde(default)]
    pub counters: crate::counters::Counters,
    /// By [`identity`](crate::identity), for those that have a label or say what they are called.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub shader_names: BTreeMap<u64, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    pub gpu_ns: u64,
    /// How far from `gpu_ns` another measurement may well read.
    pub spread_ns: u64,
}

/// The way of timing single draws that the self-test chose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Method {
    pub name: String,
    /// What timing an empty draw reads. It has been taken off each event.
    pub floor_ns: u64,
    /// The method's worst error on the self-test's draws of known cost.
    pub self_test_error_percent: f64,
    /// The same for its draws of some microseconds. `None` on a device that is too slow for those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub short_error_percent: Option<f64>,
    /// How many short draws were timed as many copies.
    #[serde(default)]
    pub copied_draws: usize,
    /// How much slower than at its best the device ran a reference workload meanwhile. Each spread allows for it.
    #[serde(default)]
    pub slowdown_percent: Option<f64>,
    /// The size of that workload.
    #[serde(default)]
    pub reference_instances: u32,
}

impl Method {
    /// How much less the time would be with the device at its best.
    pub(crate) fn slowdown_ns(&self, timing: Timing) -> u64 {
        self.slowdown_percent.map_or(0, |percent| (timing.gpu_ns as f64 * percent / (100.0 + percent)) as u64)
    }
}

impl Measurements {
    /// Widens each spread to reach the time that the device would take at its best.
    pub(crate) fn allow_for_slowdown(&mut self, percent: Option<f64>) {
        self.method.slowdown_percent = percent;
        self.change_spreads(u64::saturating_add);
    }

    /// For comparing with a measurement that was made in turns with this one, and so shares its slowdown.
    pub fn without_slowdown(mut self) -> Self {
        self.change_spreads(u64::saturating_sub);
        self.method.slowdown_percent = None;
        self
    }

    fn change_spreads(&mut self, change: fn(u64, u64) -> u64) {
        for timing in self.events.iter_mut().flatten().chain([&mut self.frame]) {
            timing.spread_ns = change(timing.spread_ns, self.method.slowdown_ns(*timing));
        }
    }
}
