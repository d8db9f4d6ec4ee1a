//! What changed between two runs that `monitor` saved.

use super::{Change, Gate};
use crate::live::{Compilations, Live};
use retake_replay::Timing;
use serde::Serialize;
use std::collections::BTreeMap;

/// No two runs of a game are more alike than this.
const LEAST_CHANGE: f64 = 0.04;
const FUNCTIONS: usize = 10;

/// Each pair is before, and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RunDiff {
    /// The median.
    pub frame: Change,
    pub p99_ns: [u64; 2],
    pub one_percent_low_fps: [f64; 2],
    pub frames: [u64; 2],
    pub hitch_count: [u64; 2],
    pub compilations: [Compilations; 2],
    /// The largest change first.
    pub functions: Vec<FunctionChange>,
    #[serde(skip)]
    is_one_run: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FunctionChange {
    pub name: String,
    pub module: String,
    /// In each frame.
    pub idle_ns: [u64; 2],
}

impl RunDiff {
    pub fn of(sides: [&Live; 2]) -> Self {
        let [before, after] = sides.map(|live| {
            let range_ns = live.frame_ns.p95.saturating_sub(live.frame_ns.p50) as f64;
            Some(Timing {
                gpu_ns: live.frame_ns.p50,
                spread_ns: (range_ns / (live.frames.max(1) as f64).sqrt()) as u64,
            })
        });
        let mut times = BTreeMap::<_, [u64; 2]>::new();
        for (side, live) in sides.iter().enumerate() {
            live.functions
                .iter()
                .for_each(|it| times.entry((it.name.clone(), it.module.clone())).or_default()[side] = it.idle_ns);
        }
        let mut functions: Vec<_> =
            times.into_iter().map(|((name, module), idle_ns)| FunctionChange { name, module, idle_ns }).collect();
        functions.retain(|it| it.idle_ns[0].abs_diff(it.idle_ns[1]) > sides[0].frame_ns.p50 / 100);
        functions.sort_by_key(|it| std::cmp::Reverse(it.idle_ns[0].abs_diff(it.idle_ns[1])));
        functions.truncate(FUNCTIONS);
        Self {
            frame: Change::between(before, after, (LEAST_CHANGE, 0.0)),
            p99_ns: sides.map(|live| live.frame_ns.p99),
            one_percent_low_fps: sides.map(|live| live.one_percent_low_fps),
            frames: sides.map(|live| live.frames),
            hitch_count: sides.map(|live| live.hitch_count),
            compilations: sides.map(|live| live.compilations),
            functions,
            is_one_run: sides[0] == sides[1],
        }
    }

    pub fn time_gate(&self, limit: f64) -> Gate {
        let rows = [("the median frame".to_owned(), &self.frame, 0.0)].into_iter().filter(|_| !self.is_one_run);
        Gate::of_times(rows, limit, "monitor for longer, or allow more")
    }
}
