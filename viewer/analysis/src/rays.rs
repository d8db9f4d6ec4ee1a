//! What reports say of traces, ray queries and the builds of acceleration structures.

use crate::findings::named;
use crate::text::count;
use crate::{EventReport, Limiter, Replay, Source, Unit};
use retake_replay::{RayTask, RayWork, Work};
use serde::Serialize;

/// Traces or builds that take this much of the time are pointed out.
const NOTABLE_PERCENT: f64 = 10.0;
const QUERY_ADVICE: &str = "Its ray queries count as this shader's work. Trace fewer or shorter rays, end them at the \
                            first hit, or simplify the shader.";

/// An event's part in ray tracing. A count that does not apply, or that only the device knows, is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RayReport {
    pub task: RayTask,
    /// Such as "builds 2 structures: 1.20k triangles".
    pub text: String,
    pub launches: Option<u64>,
    pub structures: Option<u64>,
    pub triangles: Option<u64>,
    pub boxes: Option<u64>,
    pub instances: Option<u64>,
}

impl RayReport {
    pub(crate) fn of(&RayWork { task, launches, structures, triangles, boxes, instances, .. }: &RayWork) -> Self {
        let counted = |(number, one, several): (Option<u64>, &str, &str)| {
            number.map(|number| format!("{} {}", count(number), if number == 1 { one } else { several }))
        };
        let verb = match task {
            RayTask::Trace => "traces rays",
            RayTask::Queries => "makes ray queries",
            RayTask::Build => "builds",
            RayTask::Update => "updates",
            RayTask::Copy => "copies",
        };
        let mut text = verb.to_owned();
        text.extend(counted((structures, "structure", "structures")).map(|structures| format!(" {structures}")));
        let items = [
            (launches, "launch", "launches"),
            (triangles, "triangle", "triangles"),
            (boxes, "box", "boxes"),
            (instances, "instance", "instances"),
        ];
        let items = Vec::from_iter(items.into_iter().filter_map(counted));
        text.extend((!items.is_empty()).then(|| format!(": {}", items.join(", "))));
        Self { task, text, launches, structures, triangles, boxes, instances }
    }
}

/// Estimates leave out the traversal, which may be nearly all of the time, so they name no limiter there.
pub(crate) fn with_queries(limiter: Limiter, work: &Work) -> Option<Limiter> {
    match (limiter.source, limiter.unit) {
        _ if work.rays.is_none() => Some(limiter),
        (Source::Estimate, _) => None,
        (_, Unit::Vertex | Unit::Fragment | Unit::Compute) => Some(Limiter { advice: QUERY_ADVICE, ..limiter }),
        _ => Some(limiter),
    }
}

fn doing<'a>(replay: &'a Replay, tasks: &[RayTask]) -> Vec<&'a EventReport> {
    let does = |event: &&EventReport| event.ray_tracing.as_ref().is_some_and(|rays| tasks.contains(&rays.task));
    replay.events.iter().filter(does).collect()
}

pub(crate) fn findings(replay: &Replay) -> impl Iterator<Item = String> {
    let finding = |(tasks, subject): (&[RayTask], &str)| {
        let ns = doing(replay, tasks).iter().filter_map(|event| event.gpu_ns).fold(0, u64::saturating_add);
        let share = Some(replay.share(ns)).filter(|share| *share >= NOTABLE_PERCENT)?;
        Some(format!("{subject} takes {share:.0}% of the time. What limits that is not measured."))
    };
    let builds: &[_] = &[RayTask::Build, RayTask::Update, RayTask::Copy];
    [(&[RayTask::Trace][..], "Tracing rays"), (builds, "Building and copying acceleration structures")]
        .into_iter()
        .filter_map(finding)
}

/// A sentence for each thing that is not measured.
pub(crate) fn caveats(replay: &Replay) -> impl Iterator<Item = String> {
    let only_timed = doing(replay, &[RayTask::Trace, RayTask::Build, RayTask::Update, RayTask::Copy]);
    let gaps = [
        (only_timed, "traces and builds are timed, and have no limiter or speed of light"),
        (doing(replay, &[RayTask::Queries]), "the speed of light leaves out the traversal of ray queries"),
    ];
    gaps.into_iter().filter(|(events, _)| !events.is_empty()).map(|(events, gap)| format!("{gap} ({})", named(&events)))
}
