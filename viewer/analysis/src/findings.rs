//! What stands out in a replayed frame, and what a reader must know before trusting its figures.

use crate::live::Live;
use crate::text::{plural, time};
use crate::{Profile, Replay, Unit};
use retake_format::{EventKind, Note, NoteKind};

const MANY_DRAWS: usize = 200;
/// The events' sum may differ from the frame by this factor without remark.
const SUM_TOLERANCE: f64 = 1.3;

pub fn findings(replay: &Replay) -> Vec<String> {
    let mut findings = Vec::new();
    let tiny = replay.events.iter().filter(|event| event.bottleneck == Some(Unit::Overhead)).count();
    if tiny >= MANY_DRAWS && tiny as u64 * 2 >= replay.totals.draws {
        let draws = replay.totals.draws;
        findings.push(format!("{tiny} of {draws} draws do almost no work. Batch or instance them."));
    }
    let costliest = replay.costliest_draws().first().copied();
    if let Some((draw, limiter)) = costliest.and_then(|draw| Some((draw, draw.limiter?))) {
        let (index, unit) = (draw.index.unwrap_or(0), limiter.unit.name());
        let saving = limiter.saving_ns.map(|ns| format!(": without that work it would save {}", time(ns)));
        let (source, saving) = (limiter.source.name(), saving.unwrap_or_default());
        findings
            .push(format!("Draw {index}, the costliest, is limited by {unit} ({source}){saving}. {}", limiter.advice));
    }
    let others = replay.events.iter().filter(|event| event.index.is_none());
    let others_ns = others.fold(0_u64, |sum, event| sum.saturating_add(event.gpu_ns.unwrap_or(0)));
    if replay.share(others_ns) >= 25.0 {
        findings.push(format!("Clears, copies and blits take {:.0}% of the time.", replay.share(others_ns)));
    }
    findings
}

pub fn caveats(profile: &Profile, live: Option<&Live>, replay: Option<&Replay>) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut note = |kind, subject: &str, detail: &str| notes.push(Note::new(kind, subject, detail));
    if let Some(incomplete) = &profile.capture.incomplete {
        note(NoteKind::Unsupported, "partial capture", &incomplete.reason);
    }
    if let Some(live) = live.filter(|live| live.overhead_ns > live.frame_ns.mean / 10) {
        let detail = format!("measuring took {} a frame, so idle time reads high", time(live.overhead_ns));
        note(NoteKind::Approximate, "live timeline", &detail);
    }
    let (Some(replay), Some(measured)) = (replay, &profile.measurements) else { return notes };
    if measured.driver.device != profile.capture.driver.device {
        let detail = format!("live figures are from {}, replayed ones from this device", profile.capture.driver.device);
        note(NoteKind::Remark, "another device", &detail);
    }
    let ratio = replay.totals.events_ns as f64 / replay.gpu_ns.max(1) as f64;
    if ratio > SUM_TOLERANCE {
        note(NoteKind::Remark, "sum of events", "it exceeds the frame, in which neighbouring draws overlap");
    } else if ratio < 1.0 / SUM_TOLERANCE && !replay.events.is_empty() {
        note(NoteKind::Remark, "sum of events", "the frame also spends time between them: state changes and uploads");
    }
    if replay.spread_ns > replay.gpu_ns / 4 {
        note(NoteKind::Approximate, "noise", "repeats differ by over 25%; close other programs and profile again");
    }
    let untimed = replay.events.iter().filter(|event| event.gpu_ns.is_none()).count() as u64;
    if untimed > 0 {
        note(NoteKind::Approximate, "times", &format!("{} could not be timed", plural(untimed, "event")));
    }
    if !measured.outline.events.iter().any(|event| event.kind == EventKind::Draw) {
        return notes;
    }
    if measured.work.is_empty() || measured.peaks.is_empty() {
        let missing = if measured.work.is_empty() { "work was not counted" } else { "no peaks were measured" };
        note(NoteKind::Remark, "speed of light", &format!("there are no estimates, since {missing}"));
    } else if measured.work.iter().all(|work| work.fragments.is_none()) {
        note(NoteKind::Remark, "counts", "no pipeline statistics here: fragments are the samples that passed");
    }
    if measured.experiments.cut_short {
        note(NoteKind::Approximate, "experiments", "the time budget ran out; raise it with --budget");
    } else if measured.experiments.results.is_empty() {
        note(NoteKind::Remark, "experiments", "none was run, so few draws have a limiter");
    }
    notes
}
