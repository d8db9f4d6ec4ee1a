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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    pub gpu_ns: u64,
    /// The distance between the first and the third quartile of the repeats.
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
}
