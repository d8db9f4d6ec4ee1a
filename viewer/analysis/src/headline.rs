//! What every report says first: whether to trust it, where the time goes, why, and what to do next.

use crate::live::{Live, Verdict};
use crate::text::{label, time};
use crate::{EventReport, Profile, Replay, Report};
use retake_format::{Note, NoteKind, RangeKind};
use serde::Serialize;

/// The subjects of the notes that put the figures themselves in doubt.
const DOUBTS: [&str; 7] =
    ["noise", "draw times", "slow device", "short draws", "times", "live timeline", "GPU idle time"];
const MAX_WARNINGS: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Headline {
    /// Why the figures may be wrong, in sentences.
    pub warnings: Vec<String>,
    /// The position among the ranges of the costliest pass, and that among the events of the costliest draw.
    pub pass: Option<(usize, String)>,
    pub draw: Option<(usize, String)>,
    /// What limits that draw, or why that is unknown.
    pub cause: Option<String>,
    pub next_step: Option<String>,
}

/// As a sentence.
pub fn warning(note: &Note) -> String {
    let lead = if note.kind == NoteKind::Unsupported {
        "The picture and the times may be wrong"
    } else {
        "The figures are less sure than usual"
    };
    format!("{lead} ({}): {}{}", note.subject, note.detail, if note.detail.ends_with(['.', '?']) { "" } else { "." })
}

pub fn is_warning(note: &Note) -> bool {
    note.kind == NoteKind::Unsupported || (note.kind == NoteKind::Approximate && DOUBTS.contains(&&*note.subject))
}

impl Headline {
    pub const PASS: &str = "Costliest pass: ";
    pub const DRAW: &str = "Costliest draw: ";

    pub fn of(profile: &Profile, report: &Report) -> Self {
        let mut warnings: Vec<String> = report.notes.iter().filter(|note| is_warning(note)).map(warning).collect();
        if let Some(more) = warnings.len().checked_sub(MAX_WARNINGS).filter(|more| *more > 1) {
            warnings.splice(MAX_WARNINGS.., [format!("The notes have {more} more such warnings.")]);
        }
        let Some(replay) = &report.replay else { return Self { warnings, ..Self::default() } };
        let cost = |ns: u64| format!("{}, {:.0}%", time(ns), replay.share(ns));
        let passes = replay.ranges.iter().enumerate().filter(|(_, range)| range.kind == RangeKind::Pass);
        let pass = passes
            .max_by_key(|(_, pass)| pass.totals.events_ns)
            .map(|(at, it)| (at, format!("{} ({})", label(&it.name, 70), cost(it.totals.events_ns))));
        let costliest = replay.costliest_draws().first().copied();
        let draw = costliest.map(|it| {
            let name = it.shader_name.as_deref().unwrap_or(&it.call);
            (it.event, format!("{}, {} ({})", it.index.unwrap_or(0), label(name, 50), cost(it.gpu_ns.unwrap_or(0))))
        });
        let (cause, next_step) = costliest.map(|draw| explain(profile, replay, draw)).unzip();
        let next_step = report.live.as_ref().and_then(cpu_step).or(next_step);
        Self { warnings, pass, draw, cause, next_step }
    }

    /// The costliest pass and draw, the cause and the next step, for a report with no links.
    pub fn lines(&self) -> Vec<String> {
        let places = [(Self::PASS, &self.pass), (Self::DRAW, &self.draw)];
        let places = places.into_iter().filter_map(|(lead, place)| Some(format!("{lead}{}.", place.as_ref()?.1)));
        places.chain(self.cause.clone()).chain(self.next_step.as_ref().map(|step| format!("Next: {step}"))).collect()
    }
}

/// Cheaper draws would not help a game whose GPU waits.
fn cpu_step(live: &Live) -> Option<String> {
    match live.verdict? {
        _ if live.capped.is_some() => {
            Some("Nothing needs doing at this frame rate. For more, lift the cap and capture again.".into())
        }
        Verdict::CpuBound => Some(match (live.functions.first(), live.idle_causes.first()) {
            (Some(function), Some(cause)) if cause.cause == crate::gaps::Cause::OwnCode => {
                format!("Make {} cheaper; cheaper draws would not help.", function.title())
            }
            (_, cause) => {
                format!("Remove the cause of the idle time, which is {}; cheaper draws would not help.", cause?.text)
            }
        }),
        Verdict::PresentBound => {
            Some("Switch vsync off, or go full-screen, and capture again; cheaper draws would not help.".into())
        }
        Verdict::GpuBound | Verdict::Mixed => None,
    }
}

fn explain(profile: &Profile, replay: &Replay, draw: &EventReport) -> (String, String) {
    let Some(limiter) = draw.limiter else {
        let why = why_unknown(profile, replay, draw);
        return (
            format!("What limits that draw is unknown, because {why}."),
            "Run its experiments, with `retake profile` and a --budget, or with one click in `retake view`.".into(),
        );
    };
    let saving =
        limiter.saving_ns.map(|ns| format!(": without that work it would save {}", time(ns))).unwrap_or_default();
    let cause = draw.cause.as_ref().map(|cause| format!(" {cause}")).unwrap_or_default();
    let (unit, source, index) = (limiter.unit.name(), limiter.source.name(), draw.index.unwrap_or(0));
    (
        format!("That draw is limited by {unit} ({source}){saving}.{cause}"),
        format!("{} To time a change, use `retake try --draw {index}`.", limiter.advice),
    )
}

/// For an event with no limiter.
pub fn why_unknown(profile: &Profile, replay: &Replay, event: &EventReport) -> &'static str {
    let Some(measured) = &profile.measurements else { return "the frame has not been measured" };
    match &measured.experiments {
        _ if event.ray_tracing.is_some() => "traces and builds are only timed",
        _ if event.gpu_ns.is_none() => "it could not be timed",
        _ if event.index.is_none() => "only draws and dispatches get experiments",
        experiments if experiments.failures.contains_key(&event.event) => "its experiments failed, as the notes say",
        _ if !event.experiments.is_empty() => "none of its experiments saved more than their noise",
        _ if event.translator.is_some() => "a translator's own work is not examined unless you ask",
        experiments if experiments.budget_ms == 0 => "no experiments were run",
        experiments if experiments.cut_short => "the time for experiments ran out before its turn",
        _ if replay.share(event.gpu_ns.unwrap_or(0)) < 10.0 => {
            "experiments run only on the draws that make up 90% of the frame"
        }
        _ => "it is too short to be examined",
    }
}
