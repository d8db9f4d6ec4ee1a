//! The running program's verdict, from one timeline or from hours of them, in bounded memory.

mod hitches;
mod verdict;

pub use hitches::{Hitch, SlowCall};
pub use retake_format::live::SystemLoad;
pub use verdict::{Cap, Verdict};

use crate::functions::{self, FunctionTime, ThreadTime};
use crate::gaps::{self, Blame, Cause, Index};
use crate::text::{percent, time};
use retake_format::Note;
use retake_format::live::{CallTotal, Frame, SpanKind, Timeline, hitch_ns};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Frame times are counted in buckets that each grow by this factor.
const BUCKET_GROWTH: f64 = 1.005;
const KEPT_HITCHES: usize = 10;
const KEPT_CALLS: usize = 10;
/// A shorter call is not worth its stack.
const SLOW_CALL_NS: u64 = 2_000_000;
/// A shorter one only asked whether compiling is over, or found the result in a cache.
const LEAST_COMPILE_NS: u64 = 200_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Whether the timeline has one more frame than `frames`: the first, whose GPU work is not all known.
    pub leaves_out_first: bool,
    pub capped: Option<Cap>,
    /// The program's that ran while the GPU idled, on the thread to blame. Their times are for one frame.
    pub functions: Vec<FunctionTime>,
    pub driver_functions: Vec<FunctionTime>,
    /// The same by thread, which needs no sampling.
    pub threads: Vec<ThreadTime>,
    /// The slowest call of each command that has a slow one, with its callers.
    pub slow_calls: Vec<SlowCall>,
    pub compilations: Compilations,
    /// The frame rate over the slowest hundredth of the frames.
    pub one_percent_low_fps: f64,
    /// Under `run --on-hitch`: the slow frame, which is among `hitches`, and the frame that the capture holds.
    pub hitch_frame: Option<u64>,
    pub captured_frame: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameTimes {
    pub mean: u64,
    pub p50: u64,
    pub p95: u64,
    pub p99: u64,
    pub max: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IdleCause {
    pub cause: Cause,
    pub call: Option<String>,
    pub text: String,
    pub ns_per_frame: u64,
    pub percent_of_idle: f64,
}

/// The calls that compiled shaders or pipelines after the first frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compilations {
    pub count: u64,
    pub ns: u64,
}

#[derive(Clone, Default)]
struct Tally {
    frames: u64,
    total_ns: u64,
    max_ns: u64,
    buckets: BTreeMap<i32, u64>,
    idle: Blame,
    /// Of the thread that sets the pace: asleep, presenting or waiting for the GPU.
    resting_ns: u64,
    functions: functions::Tally,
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
    slow_calls: Vec<SlowCall>,
    compilations: Compilations,
    hitch_frame: Option<u64>,
    captured_frame: Option<u64>,
}

impl Live {
    /// `None` if it has no frames.
    pub fn of(timeline: &Timeline) -> Option<Self> {
        let mut accumulator = Accumulator::default();
        accumulator.add(timeline);
        accumulator.live()
    }

    /// Busy and idle, in whole percents that add up to 100.
    pub fn shown_percents(&self) -> Option<[f64; 2]> {
        self.gpu_idle_percent.map(|idle| [100.0 - idle.round(), idle.round()])
    }

    /// How many frames the figures are of.
    pub fn basis(&self) -> String {
        let frames = crate::text::plural(self.frames, "frame");
        if self.leaves_out_first { format!("{frames}, after one that does not count") } else { frames }
    }

    /// The frames' times, the hitches and the compilations, in sentences.
    pub fn frame_times(&self) -> String {
        let [p50, p95, p99, max] =
            [self.frame_ns.p50, self.frame_ns.p95, self.frame_ns.p99, self.frame_ns.max].map(time);
        let (low, hitches, Compilations { count, ns }) =
            (self.one_percent_low_fps, self.hitch_count, self.compilations);
        format!(
            "Frame time: median {p50}, 95% {p95}, 99% {p99}, longest {max}; 1% low: {low} fps; hitches: {hitches}. \
             Shader compilations after the first frame: {count}, which took {}.",
            time(ns)
        )
    }

    /// Which frame was slow and which was captured, for a capture that a hitch set off.
    pub fn trigger(&self) -> Option<(String, &Hitch)> {
        let hitch = self.hitches.iter().find(|hitch| Some(hitch.frame) == self.hitch_frame)?;
        let (frame, captured, usual) = (hitch.frame, self.captured_frame?, time(self.frame_ns.p50));
        let text = format!(
            "Frame {frame} was the hitch: it took {} where {usual} is usual, in {}. The draws and the picture are of \
             frame {captured}, which was captured after it.",
            time(hitch.ns),
            hitch.cause
        );
        Some((text, hitch))
    }
}

impl Accumulator {
    pub fn frames(&self) -> u64 {
        self.all.frames
    }

    pub fn add(&mut self, timeline: &Timeline) {
        let index = Index::new(timeline);
        let mut reached_ns = 0;
        (self.hitch_frame, self.captured_frame) = (timeline.hitch, timeline.captured);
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
        let mut own =
            Tally { frames: 1, total_ns: ns, max_ns: ns, buckets: [(bucket(ns), 1)].into(), ..Tally::default() };
        for gap in index.idle(window.clone()) {
            index.share_out(gap, &mut |part| {
                gaps::add(&mut own.idle, part.cause, part.call, part.time.end - part.time.start);
                own.functions.add(index.cpu, &part);
            });
        }
        let mut whole = Blame::new();
        index.blame(window.clone(), &mut whole);
        let is_rest = |cause: &Cause| matches!(cause, Cause::Sleep | Cause::Present | Cause::Wait);
        own.resting_ns = whole.iter().filter(|((cause, _), _)| is_rest(cause)).map(|(_, ns)| ns).sum();
        self.all.add(&own);
        if self.all.frames == 1 {
            self.began_at_start = frame.number == 0;
            return;
        }
        self.steady.add(&own);
        self.add_calls(window, index);
        let is_trigger = self.hitch_frame == Some(frame.number);
        if is_trigger || self.longest.get(KEPT_HITCHES - 1).is_none_or(|least| least.ns < ns) {
            self.longest.truncate(KEPT_HITCHES - 1);
            let place = self.longest.partition_point(|longer| longer.ns >= ns);
            self.longest.insert(place, Hitch::of(frame, index, gpu_known.then_some(&own.idle)));
        }
    }

    fn add_calls(&mut self, window: std::ops::Range<u64>, index: &Index) {
        let length = |span: &retake_format::live::Span| span.end_ns.saturating_sub(span.start_ns);
        for ns in index.compilations(window.clone()).map(length).filter(|ns| *ns >= LEAST_COMPILE_NS) {
            self.compilations =
                Compilations { count: self.compilations.count + 1, ns: self.compilations.ns.saturating_add(ns) };
        }
        let is_stall = |kind| matches!(kind, SpanKind::Wait | SpanKind::Compile | SpanKind::Upload);
        for (span, _) in index.all_calls(window).filter(|(span, kind)| is_stall(*kind) && length(span) >= SLOW_CALL_NS)
        {
            if self.slow_calls.iter().all(|known| known.name != span.call || known.ns < length(span)) {
                self.slow_calls.retain(|known| known.name != span.call);
                let place = self.slow_calls.partition_point(|known| known.ns > length(span));
                self.slow_calls.insert(place, SlowCall::of(span, index));
                self.slow_calls.truncate(KEPT_CALLS);
            }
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
        let (least_hitch, [functions, driver_functions]) =
            (bucket(hitch_ns(p50)), tally.functions.ranked(tally.frames));
        let is_hitch = |hitch: &&Hitch| bucket(hitch.ns) >= least_hitch || Some(hitch.frame) == self.hitch_frame;
        let mut calls: Vec<CallTotal> = self.calls.values().cloned().collect();
        calls.sort_by_key(|call| std::cmp::Reverse(call.total_ns));
        let mut live = Live {
            verdict: idle_percent.map(|idle| verdict::judge(idle, &idle_causes)),
            summary: String::new(),
            advice: String::new(),
            gpu_idle_percent: idle_percent,
            gpu_busy_percent: idle_percent.map(|idle| percent(100.0 - idle, 100.0)),
            gpu_method: self.gpu_method.clone(),
            frames: tally.frames,
            frame_ns: FrameTimes { mean, p50, p95, p99, max: tally.max_ns },
            idle_causes,
            hitch_count: self.steady.buckets.range(least_hitch..).map(|(_, frames)| frames).sum(),
            hitches: self.longest.iter().filter(is_hitch).cloned().collect(),
            calls,
            overhead_ns: self.overhead_ns / self.all.frames,
            system: Vec::new(),
            notes: self.notes.iter().cloned().collect(),
            leaves_out_first: tally.frames < self.all.frames,
            capped: None,
            functions,
            driver_functions,
            threads: tally.functions.threads(tally.frames),
            slow_calls: self.slow_calls.clone(),
            compilations: self.compilations,
            one_percent_low_fps: tally.low_fps(),
            hitch_frame: self.hitch_frame,
            captured_frame: self.captured_frame,
        };
        live.capped = verdict::cap(&live, tally.resting_ns / tally.frames);
        (live.summary, live.advice) = verdict::explain(&live);
        Some(live)
    }
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.frames += other.frames;
        self.total_ns = self.total_ns.saturating_add(other.total_ns);
        self.resting_ns = self.resting_ns.saturating_add(other.resting_ns);
        self.max_ns = self.max_ns.max(other.max_ns);
        other.buckets.iter().for_each(|(bucket, frames)| *self.buckets.entry(*bucket).or_default() += frames);
        other.idle.iter().for_each(|((cause, call), ns)| gaps::add(&mut self.idle, *cause, call, *ns));
        self.functions.merge(&other.functions);
    }

    fn low_fps(&self) -> f64 {
        let count = self.frames.div_ceil(100);
        let slowest =
            self.buckets.iter().rev().flat_map(|(bucket, frames)| (0..*frames).map(|_| BUCKET_GROWTH.powi(*bucket)));
        (1e10 * count as f64 / slowest.take(count as usize).sum::<f64>().max(1.0)).round() / 10.0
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
