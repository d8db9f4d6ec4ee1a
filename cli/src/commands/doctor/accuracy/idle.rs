//! The GPU's idle time, its cause and the verdict, against the scene's own account of the same frames.

use super::scene::{Job, Scene};
use crate::commands::doctor::Finding;
use retake_analysis::text::percent;
use retake_demo::planted::{FrameTruth, Sleep};
use retake_planted::Draw;
use serde::Deserialize;

const TOLERANCE_POINTS: f64 = 5.0;
const FRAMES: u32 = 13;

/// What is read of a report's `live`.
#[derive(Deserialize)]
pub struct Live {
    verdict: Option<String>,
    gpu_idle_percent: Option<f64>,
    frames: usize,
    idle_causes: Vec<IdleCause>,
}

#[derive(Deserialize)]
struct IdleCause {
    cause: String,
}

pub fn monitor(scene: &Scene, draws: &[Draw], sleep: Sleep) -> anyhow::Result<Finding> {
    #[derive(Deserialize)]
    struct Report {
        live: Option<Live>,
    }
    let job = Job::Play { draws: draws.to_vec(), frames: FRAMES, sleep };
    let (frames, report): (Vec<FrameTruth>, _) = scene.ask_under(&["monitor", "--json"].map(AsRef::as_ref), job)?;
    Ok(judge("monitor", sleep, serde_json::from_slice::<Report>(&report)?.live, &frames))
}

/// `live` is of the last few of `frames`.
pub fn judge(command: &str, sleep: Sleep, live: Option<Live>, frames: &[FrameTruth]) -> Finding {
    let (case, right_verdict) = match sleep {
        Sleep::Never => ("no sleep", "gpu-bound"),
        Sleep::Before(_) => ("a sleep between frames", "cpu-bound"),
        Sleep::Midway(_) => ("a sleep in mid-frame", "cpu-bound"),
    };
    let Some(Live { verdict: Some(verdict), gpu_idle_percent: Some(idle), frames: count, idle_causes }) = live else {
        return Finding {
            passed: false,
            detail: format!("with {case}, `{command}` has no idle time"),
            error_percent: None,
        };
    };
    let measured = &frames[frames.len().saturating_sub(count)..];
    let whole: f64 = measured.iter().map(|frame| frame.whole.as_secs_f64()).sum();
    let truth = percent(whole - measured.iter().map(|frame| frame.busy.as_secs_f64()).sum::<f64>(), whole);
    let error = percent((idle - truth).abs(), 100.0);
    let cause = (sleep != Sleep::Never).then(|| idle_causes.first().map_or("nothing", |main| &main.cause));
    let blame = cause.map(|cause| format!(" by {cause}")).unwrap_or_default();
    // Where the program's own calls idle the GPU by nearly a tenth, either verdict is true.
    let is_right =
        verdict == right_verdict || (sleep == Sleep::Never && verdict == "mixed" && truth > TOLERANCE_POINTS);
    Finding {
        passed: error <= TOLERANCE_POINTS && is_right && cause.is_none_or(|cause| cause == "sleep"),
        detail: format!("with {case}, {truth:.1}% reads {idle:.1}% in `{command}`: {verdict}{blame}"),
        error_percent: Some(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn the_figure_the_verdict_and_the_cause_must_all_be_right() {
        let frame = |whole, busy| FrameTruth { whole: Duration::from_millis(whole), busy: Duration::from_millis(busy) };
        let passes = |idle: f64, verdict: &str, cause: &str| {
            let (verdict, idle_causes) = (Some(verdict.into()), vec![IdleCause { cause: cause.into() }]);
            let live = Live { verdict, gpu_idle_percent: Some(idle), frames: 1, idle_causes };
            judge("monitor", Sleep::Midway(Duration::ZERO), Some(live), &[frame(900, 10), frame(20, 10)]).passed
        };
        assert!(passes(54.0, "cpu-bound", "sleep"));
        assert!(!passes(44.0, "cpu-bound", "sleep"));
        assert!(!passes(50.0, "present-bound", "sleep"));
        assert!(!passes(50.0, "cpu-bound", "driver"));
        assert!(!judge("monitor", Sleep::Never, None, &[]).passed);
    }
}
