//! The running program's verdict, from one timeline or from hours of them, in bounded memory.

use crate::gaps::{self, Blame, Cause, Index};
use crate::text::{percent, time};
use retake_format::Note;
use retake_format::live::{CallTotal, Frame, Timeline};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

pub use retake_format::live::SystemLoad;

const GPU_BOUND_BELOW: f64 = 10.0;
const STARVED_ABOVE: f64 = 25.0;
/// Frame times are counted in buckets that each grow by this factor.
const BUCKET_GROWTH: f64 = 1.005;
const KEPT_HITCHES: usize = 10;
/// A hitch takes twice the median, and at least this much longer.
const LEAST_HITCH_NS: u64 = 8_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    GpuBound,
    CpuBound,
    PresentBound,
    Mixed,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Live {
    /// `None`, as are the figures of the GPU, if only the CPU could be measured.
    pub verdict: Option<Verdict>,
    /// The verdict and its evidence, in a sentence.
    pub summary: String,
    /// What could be gained at most.
    pub advice: String,
    pub gpu_idle_percent: Option<f64>,
    pub gpu_busy_percent: Option<f64>,
    pub gpu_method: Option<String>,
    pub frames: u64,
    pub frame_ns: FrameTimes,
    /// Largest first.
    pub idle_causes: Vec<IdleCause>,
    pub hitch_count: u64,
    /// The longest few.
    pub hitches: Vec<Hitch>,
    /// Over every measured frame, start-up included; costliest first.
    pub calls: Vec<CallTotal>,
    /// Retake's own CPU time in a frame.
    pub overhead_ns: u64,
    pub system: Vec<SystemLoad>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FrameTimes {
    pub mean: u64,
    pub p50: u64,
    pub p95: u64,
    pub p99: u64,
    pub max: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct IdleCause {
    pub cause: Cause,
    pub call: Option<String>,
    pub text: String,
    pub ns_per_frame: u64,
    pub percent_of_idle: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hitch {
    pub frame: u64,
    pub ns: u64,
    pub cause: String,
}

#[derive(Clone, Default)]
struct Tally {
    frames: u64,
    total_ns: u64,
    max_ns: u64,
    buckets: BTreeMap<i32, u64>,
    idle: Blame,
}

/// Adds up timelines of one program.
#[derive(Clone, Default)]
pub struct Accumulator {
    all: Tally,
    /// Without the first frame, which holds the start-up, or follows GPU work that nobody measured.
    steady: Tally,
    began_at_start: bool,
    longest: Vec<Hitch>,
    calls: BTreeMap<String, CallTotal>,
    overhead_ns: u64,
    gpu_method: Option<String>,
    notes: BTreeSet<Note>,
}

impl Live {
    /// `None` if it has no frames.
    pub fn of(timeline: &Timeline) -> Option<Self> {
        let mut accumulator = Accumulator::default();
        accumulator.add(timeline);
        accumulator.live()
    }
}

impl Accumulator {
    pub fn frames(&self) -> u64 {
        self.all.frames
    }

    pub fn add(&mut self, timeline: &Timeline) {
        let index = Index::new(timeline);
        let mut reached_ns = 0;
        for frame in &timeline.frames {
            let start_ns = frame.start_ns.max(reached_ns);
            reached_ns = frame.end_ns.max(start_ns);
            self.add_frame(Frame { start_ns, end_ns: reached_ns, ..*frame }, &index, timeline.gpu_method.is_some());
        }
        for call in &timeline.calls {
            let total = self.calls.entry(call.name.clone()).or_default();
            total.name.clone_from(&call.name);
            total.count = total.count.saturating_add(call.count);
            total.total_ns = total.total_ns.saturating_add(call.total_ns);
            total.longest_ns = total.longest_ns.max(call.longest_ns);
        }
        self.overhead_ns = self.overhead_ns.saturating_add(timeline.overhead_ns);
        self.gpu_method = timeline.gpu_method.clone().or(self.gpu_method.take());
        self.notes.extend(timeline.notes.iter().cloned());
    }

    fn add_frame(&mut self, frame: Frame, index: &Index, gpu_known: bool) {
        let (window, ns) = (frame.start_ns..frame.end_ns, frame.end_ns - frame.start_ns);
        let mut idle = Blame::new();
        index.idle(window.clone()).into_iter().for_each(|gap| index.blame(gap, &mut idle));
        self.all.add(ns, &idle);
        if self.all.frames == 1 {
            self.began_at_start = frame.number == 0;
            return;
        }
        self.steady.add(ns, &idle);
        if self.longest.get(KEPT_HITCHES - 1).is_none_or(|least| least.ns < ns) {
            if !gpu_known {
                index.blame(window, &mut idle);
            }
            let busy_ns = ns.saturating_sub(idle.values().sum());
            let cause = match gaps::main_cause(&idle).filter(|(.., ns)| *ns > busy_ns) {
                Some((cause, call, ns)) => format!("{}: {}", cause.describe(call), time(ns)),
                None => format!("the GPU's work: {}", time(busy_ns)),
            };
            let place = self.longest.partition_point(|longer| longer.ns >= ns);
            self.longest.insert(place, Hitch { frame: frame.number, ns, cause });
            self.longest.truncate(KEPT_HITCHES);
        }
    }

    /// `None` before the first frame.
    pub fn live(&self) -> Option<Live> {
        let tally = if self.steady.frames > u64::from(!self.began_at_start) { &self.steady } else { &self.all };
        let mean = tally.total_ns.checked_div(tally.frames)?;
        let [p50, p95, p99] = [0.5, 0.95, 0.99].map(|share| tally.percentile(share));
        let idle_ns: f64 = tally.idle.values().map(|ns| *ns as f64).sum();
        let idle_percent = self.gpu_method.as_ref().map(|_| percent(idle_ns, tally.total_ns as f64));
        let cause = |((cause, call), ns): (&(Cause, String), &u64)| IdleCause {
            cause: *cause,
            call: Some(call.clone()).filter(|call| !call.is_empty()),
            text: cause.describe(call),
            ns_per_frame: ns / tally.frames,
            percent_of_idle: percent(*ns as f64, idle_ns),
        };
        let mut idle_causes: Vec<IdleCause> = tally.idle.iter().map(cause).collect();
        idle_causes.sort_by_key(|cause| std::cmp::Reverse(cause.ns_per_frame));
        let verdict = idle_percent.map(|idle| judge(idle, &idle_causes));
        let (summary, advice) = explain(verdict, idle_percent.unwrap_or(0.0), mean, &idle_causes);
        let hitch_ns = p50.saturating_add(p50.max(LEAST_HITCH_NS));
        let mut calls: Vec<CallTotal> = self.calls.values().cloned().collect();
        calls.sort_by_key(|call| std::cmp::Reverse(call.total_ns));
        Some(Live {
            verdict,
            summary,
            advice,
            gpu_idle_percent: idle_percent,
            gpu_busy_percent: idle_percent.map(|idle| percent(100.0 - idle, 100.0)),
            gpu_method: self.gpu_method.clone(),
            frames: tally.frames,
            frame_ns: FrameTimes { mean, p50, p95, p99, max: tally.max_ns },
            idle_causes,
            hitch_count: self.steady.buckets.range(bucket(hitch_ns)..).map(|(_, frames)| frames).sum(),
            hitches: self.longest.iter().filter(|hitch| bucket(hitch.ns) >= bucket(hitch_ns)).cloned().collect(),
            calls,
            overhead_ns: self.overhead_ns / self.all.frames,
            system: Vec::new(),
            notes: self.notes.iter().cloned().collect(),
        })
    }
}

impl Tally {
    fn add(&mut self, ns: u64, idle: &Blame) {
        self.frames += 1;
        self.total_ns = self.total_ns.saturating_add(ns);
        self.max_ns = self.max_ns.max(ns);
        *self.buckets.entry(bucket(ns)).or_default() += 1;
        idle.iter().for_each(|((cause, call), ns)| gaps::add(&mut self.idle, *cause, call, *ns));
    }

    fn percentile(&self, share: f64) -> u64 {
        let mut seen = 0;
        let reached = self.buckets.iter().find(|(_, frames)| {
            seen += **frames;
            seen as f64 >= share * self.frames as f64
        });
        reached.map_or(0, |(bucket, _)| (BUCKET_GROWTH.powi(*bucket) as u64).min(self.max_ns))
    }
}

fn bucket(ns: u64) -> i32 {
    (ns.max(1) as f64).log(BUCKET_GROWTH).round() as i32
}

fn judge(idle_percent: f64, causes: &[IdleCause]) -> Verdict {
    let presenting = causes.iter().filter(|cause| cause.cause == Cause::Present);
    if idle_percent < GPU_BOUND_BELOW {
        Verdict::GpuBound
    } else if idle_percent <= STARVED_ABOVE {
        Verdict::Mixed
    } else if presenting.map(|cause| cause.percent_of_idle).sum::<f64>() > 50.0 {
        Verdict::PresentBound
    } else {
        Verdict::CpuBound
    }
}

fn explain(verdict: Option<Verdict>, idle: f64, frame_ns: u64, causes: &[IdleCause]) -> (String, String) {
    let (frame, busy) = (time(frame_ns), time((frame_ns as f64 * (1.0 - idle / 100.0)) as u64));
    let main = causes.first().map(|cause| format!("; the main cause is {}", cause.text)).unwrap_or_default();
    let idles = format!("the GPU idles for {idle:.0}% of a {frame} frame{main}.");
    let at_best = format!("With no idle time a frame would take {busy} at best");
    match verdict {
        None => (
            format!("No verdict: a frame takes {frame}, but the GPU's part in it could not be measured."),
            "The notes say why.".to_owned(),
        ),
        Some(Verdict::GpuBound) => (
            format!("GPU-bound: the GPU is busy for {:.0}% of a {frame} frame.", 100.0 - idle),
            format!("Make the costliest draws cheaper; faster CPU code would gain {idle:.0}% at most."),
        ),
        Some(Verdict::CpuBound) => (format!("CPU-bound: {idles}"), format!("{at_best}.")),
        Some(Verdict::PresentBound) => (
            format!("Present-bound: {idles}"),
            format!("{at_best}. Vsync, the compositor or the copy to the window sets the pace."),
        ),
        Some(Verdict::Mixed) => (format!("Mixed: {idles}"), format!("{at_best}; the rest needs cheaper draws.")),
    }
}
