//! The verdict on a running program, and its words.

use super::{IdleCause, Live};
use crate::gaps::Cause;
use crate::text::time;
use serde::{Deserialize, Serialize};

const GPU_BOUND_BELOW: f64 = 10.0;
const STARVED_ABOVE: f64 = 25.0;
/// Those of displays and of frame limiters' menus.
const USUAL_RATES: [f64; 20] =
    [24., 25., 30., 40., 45., 48., 50., 60., 72., 75., 80., 90., 100., 120., 125., 144., 165., 200., 240., 360.];
/// A limiter that sleeps overshoots a little, and one that counts whole milliseconds gives 62.5 for 60.
const RATE_TOLERANCE: f64 = 0.045;
/// Under a cap, frames as far up as the 95th percentile are this near the median.
const STEADY: f64 = 1.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    GpuBound,
    CpuBound,
    PresentBound,
    Mixed,
}

/// A frame limiter or vsync sets the pace.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cap {
    pub fps: f64,
    /// What each side needs for a frame.
    pub gpu_ns: u64,
    pub cpu_ns: u64,
}

pub fn judge(idle_percent: f64, causes: &[IdleCause]) -> Verdict {
    if idle_percent < GPU_BOUND_BELOW {
        Verdict::GpuBound
    } else if idle_percent <= STARVED_ABOVE {
        Verdict::Mixed
    } else if share(causes, Cause::Present) > 50.0 {
        Verdict::PresentBound
    } else {
        Verdict::CpuBound
    }
}

fn share(causes: &[IdleCause], wanted: Cause) -> f64 {
    causes.iter().filter(|cause| cause.cause == wanted).map(|cause| cause.percent_of_idle).sum()
}

/// `resting_ns` is how long in each frame the thread that sets the pace sleeps, presents or waits for the GPU.
pub fn cap(live: &Live, resting_ns: u64) -> Option<Cap> {
    let (times, idle) = (live.frame_ns, live.gpu_idle_percent.filter(|idle| *idle >= GPU_BOUND_BELOW)?);
    let paced = (share(&live.idle_causes, Cause::Sleep) + share(&live.idle_causes, Cause::Present)) * idle / 100.0;
    let fps = 1e9 / times.p50.max(1) as f64;
    let is_usual = USUAL_RATES.iter().any(|rate| (fps / rate - 1.0).abs() <= RATE_TOLERANCE);
    let is_steady =
        times.p95 as f64 <= STEADY * times.p50 as f64 || (times.mean as f64 / times.p50 as f64 - 1.0).abs() < 0.02;
    let gpu_ns = (times.mean as f64 * (1.0 - idle / 100.0)) as u64;
    (paced >= GPU_BOUND_BELOW && is_usual && is_steady && live.frames >= 4).then(|| Cap {
        fps: fps.round(),
        gpu_ns,
        cpu_ns: times.mean.saturating_sub(resting_ns),
    })
}

/// The summary and the advice.
pub fn explain(live: &Live) -> (String, String) {
    let (idle, frame_ns) = (live.gpu_idle_percent.unwrap_or(0.0), live.frame_ns.mean);
    let (frame, busy) = (time(frame_ns), time((frame_ns as f64 * (1.0 - idle / 100.0)) as u64));
    if let Some(Cap { fps, gpu_ns, cpu_ns }) = live.capped {
        let [gpu, cpu] =
            [gpu_ns, cpu_ns].map(|ns| format!("{} ({} to spare)", time(ns), time(frame_ns.saturating_sub(ns))));
        let by = if share(&live.idle_causes, Cause::Present) > share(&live.idle_causes, Cause::Sleep) {
            "vsync or the compositor"
        } else {
            "a frame limiter"
        };
        let summary = format!("Capped at {fps} fps: of each {frame} frame, the GPU needs {gpu} and the CPU {cpu}.");
        return (summary, format!("The pace is set by {by}; switch that off to see what would limit the game."));
    }
    let (exact_idle, idle) = (idle, idle.round());
    let main = live.idle_causes.first().map(|cause| format!("; the main cause is {}", cause.text)).unwrap_or_default();
    let idles = format!("the GPU idles for {idle:.0}% of a {frame} frame{main}.");
    let at_best = format!("With no idle time a frame would take {busy} at best");
    let is_own = live.idle_causes.first().is_some_and(|cause| cause.cause == Cause::OwnCode);
    let function = live.functions.first().filter(|it| it.idle_ns as f64 >= frame_ns as f64 * exact_idle / 1000.0);
    let start = match (function, live.threads.first().filter(|_| is_own)) {
        (Some(function), _) => {
            format!(" Start with {}, which takes {} of that time.", function.title(), time(function.idle_ns))
        }
        (None, Some(thread)) => format!(" That code runs mostly on thread {}.", thread.name),
        (None, None) => String::new(),
    };
    match live.verdict {
        None => (
            format!("No verdict: a frame takes {frame}, but the GPU's part in it could not be measured."),
            "The notes say why.".to_owned(),
        ),
        Some(Verdict::GpuBound) => (
            format!("GPU-bound: the GPU is busy for {:.0}% of a {frame} frame.", 100.0 - idle),
            format!("Faster CPU code would gain {idle:.0}% at most."),
        ),
        Some(Verdict::CpuBound) => (format!("CPU-bound: {idles}"), format!("{at_best}.{start}")),
        Some(Verdict::PresentBound) => (
            format!("Present-bound: {idles}"),
            format!("{at_best}. Vsync, the compositor or the copy to the window sets the pace."),
        ),
        Some(Verdict::Mixed) => (format!("Mixed: {idles}"), format!("{at_best}; the rest needs cheaper draws.{start}")),
    }
}
