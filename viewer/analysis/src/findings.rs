//! What stands out in a replayed frame, and what a reader must know before trusting its figures.

use crate::live::Live;
use crate::text::{plural, time};
use crate::{EventReport, Profile, Replay, Unit, limiter, sol};
use retake_format::{EventKind, Note, NoteKind};
use retake_replay::experiments::Experiments;
use std::collections::BTreeMap;

const MANY_DRAWS: usize = 200;
/// A note names no more events.
const NAMED: usize = 5;
/// The events' sum may differ from the frame by this factor without remark.
const SUM_TOLERANCE: f64 = 1.3;

pub fn findings(replay: &Replay) -> Vec<String> {
    let mut findings = Vec::new();
    let tiny = replay.events.iter().filter(|event| event.limiting_unit() == Some(Unit::Overhead)).count();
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
    if let Some(detail) = beyond_peak(replay) {
        note(NoteKind::Approximate, "speed of light", &detail);
    }
    failed_experiments(replay, &measured.experiments)
        .for_each(|detail| note(NoteKind::Approximate, "experiments", &detail));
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
        let examined = plural(measured.experiments.results.len() as u64, "draw");
        let detail = format!("the time budget ran out after {examined}, taken costliest first; raise it with --budget");
        let none = "the time budget ran out; raise it with --budget";
        note(
            NoteKind::Approximate,
            "experiments",
            if measured.experiments.results.is_empty() { none } else { &detail },
        );
    } else if measured.experiments.results.is_empty() {
        let is_too_short = measured.experiments.budget_ms > 0 && replay.costliest_draws()[0].gpu_ns == Some(0);
        let too_short = "none was run, since no draw takes measurably longer than an empty one";
        note(
            NoteKind::Remark,
            "experiments",
            if is_too_short { too_short } else { "none was run, so few draws have a limiter" },
        );
    }
    notes
}

/// No unit can beat its peak, so such a figure shows a fault in the counting or in the peak.
fn beyond_peak(replay: &Replay) -> Option<String> {
    let tops = replay.events.iter().filter_map(|event| Some((event, sol::top(&event.sol)?)));
    let beyond: Vec<_> = tops.filter(|(_, (_, percent))| percent.round() > 100.0).collect();
    let (event, (unit, percent)) = beyond.iter().max_by_key(|(event, _)| event.gpu_ns)?;
    let (events, costliest, unit) = (plural(beyond.len() as u64, "event"), event.title(), unit.name());
    Some(format!(
        "it is over 100% for {events}, such as {costliest} with {unit} at {percent:.0}%: there the work is overcounted \
         or the peak is too low"
    ))
}

/// A sentence for each experiment that failed, with the first of its reasons.
fn failed_experiments(replay: &Replay, experiments: &Experiments) -> impl Iterator<Item = String> {
    let mut failed: BTreeMap<_, (Vec<&EventReport>, &str)> = BTreeMap::new();
    for (event, failures) in &experiments.failures {
        for (experiment, reason) in failures {
            failed.entry(*experiment).or_insert((Vec::new(), reason)).0.extend(replay.events.get(*event));
        }
    }
    failed.into_iter().map(|(experiment, (draws, reason))| {
        let mut named: Vec<String> = draws.iter().take(NAMED).map(|draw| draw.title()).collect();
        named.extend((draws.len() > NAMED).then(|| format!("and {} more", draws.len() - NAMED)));
        let (count, how) = (plural(draws.len() as u64, "draw"), limiter::describe(experiment));
        format!("{count} could not be timed {how} ({}): {reason}", named.join(", "))
    })
}
