//! What stands out in a replayed frame, and what a reader must know before trusting its figures.

use crate::live::Live;
use crate::text::{plural, time};
use crate::{EventReport, Profile, Replay, Unit, limiter, sol};
use retake_format::{EventKind, Note, NoteKind};
use retake_replay::Measurements;
use retake_replay::experiments::Experiments;
use std::collections::BTreeMap;

pub const THE_COSTLIEST: &str = ", the costliest,";
const MANY_DRAWS: usize = 200;
/// So many of the costliest draws are looked at, and so many of those with this share of the time are explained.
const CHECKED: usize = 10;
const EXPLAINED: usize = 3;
const NOTABLE_PERCENT: f64 = 5.0;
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
        let cause = draw.cause.as_ref().map(|cause| format!(" {cause}")).unwrap_or_default();
        let advice = limiter.advice;
        findings.push(format!("Draw {index}{THE_COSTLIEST} is limited by {unit} ({source}){saving}.{cause} {advice}"));
    }
    // Draws with the same shaders would mostly repeat one another.
    let mut told = Vec::from_iter(costliest.map(|draw| (&draw.shader, draw.limiting_unit())));
    for draw in replay.costliest_draws().into_iter().take(CHECKED) {
        let (kind, share) = ((&draw.shader, draw.limiting_unit()), replay.share(draw.gpu_ns.unwrap_or(0)));
        let is_news = told.len() < EXPLAINED && share >= NOTABLE_PERCENT && !told.contains(&kind);
        if let Some((cause, unit)) = draw.cause.as_ref().zip(kind.1).filter(|_| is_news) {
            findings.push(format!("Draw {} is limited by {}. {cause}", draw.index.unwrap_or(0), unit.name()));
            told.push(kind);
        }
    }
    let others = replay
        .events
        .iter()
        .filter(|event| event.index.is_none() && event.ray_tracing.is_none() && event.translator.is_none());
    let others_ns = others.fold(0_u64, |sum, event| sum.saturating_add(event.gpu_ns.unwrap_or(0)));
    if replay.share(others_ns) >= 25.0 {
        findings.push(format!("Clears, copies and blits take {:.0}% of the time.", replay.share(others_ns)));
    }
    findings.extend(crate::rays::findings(replay));
    findings.extend(translators_work(replay));
    findings
}

fn translators_work(replay: &Replay) -> Option<String> {
    let own: Vec<_> = replay.events.iter().filter(|event| event.translator.is_some()).collect();
    let translator = own.first()?.translator.as_ref()?;
    let ns = own.iter().filter_map(|event| event.gpu_ns).reduce(u64::saturating_add);
    let cost = ns.map(|ns| format!(", which takes {} ({:.0}%)", time(ns), replay.share(ns))).unwrap_or_default();
    Some(format!("{translator} adds work of its own{cost}: {}. It is not ranked with the game's draws.", named(&own)))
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
    crate::rays::caveats(replay).for_each(|detail| note(NoteKind::Remark, "ray tracing", &detail));
    doubts(replay).into_iter().for_each(|detail| note(NoteKind::Remark, "speed of light and experiments", &detail));
    uncounted(replay, measured).for_each(|detail| note(NoteKind::Approximate, "counted work", &detail));
    failed_experiments(replay, &measured.experiments)
        .for_each(|detail| note(NoteKind::Approximate, "experiments", &detail));
    if !measured.outline.events.iter().any(|event| event.kind == EventKind::Draw) {
        return notes;
    }
    if measured.work.is_empty() || measured.peaks.is_empty() {
        let missing = if measured.work.is_empty() { "work was not counted" } else { "no peaks were measured" };
        note(NoteKind::Remark, "speed of light", &format!("there are no estimates, since {missing}"));
    }
    let draws =
        || measured.work.iter().zip(&measured.outline.events).filter(|it| it.1.kind == EventKind::Draw).map(|it| it.0);
    let [by_samples, unknown] = [true, false]
        .map(|has| draws().filter(|it| it.fragments.is_none() && it.samples_passed.is_some() == has).count());
    let why = "the driver has no such query, or the program's own is running";
    if by_samples > 0 {
        let draws = plural(by_samples as u64, "draw");
        note(
            NoteKind::Remark,
            "counts",
            &format!("the fragments of {draws} are the samples that passed, for want of pipeline statistics: {why}"),
        );
    }
    if unknown > 0 {
        let draws = plural(unknown as u64, "draw");
        note(
            NoteKind::Remark,
            "counts",
            &format!("the fragments of {draws} are unknown, and so are the totals that would hold them: {why}"),
        );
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
        let longest = replay.costliest_draws().first().and_then(|draw| draw.gpu_ns);
        let is_too_short = measured.experiments.budget_ms > 0 && longest == Some(0);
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
    let percent = percent.round();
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
        let (count, how) = (plural(draws.len() as u64, "draw"), limiter::describe(experiment));
        format!("{count} could not be timed {how} ({}): {reason}", named(&draws))
    })
}

pub(crate) fn named(draws: &[&EventReport]) -> String {
    let mut named: Vec<String> = draws.iter().take(NAMED).map(|draw| draw.title()).collect();
    named.extend((draws.len() > NAMED).then(|| format!("and {} more", draws.len() - NAMED)));
    named.join(", ")
}

fn doubts(replay: &Replay) -> Option<String> {
    let doubted: Vec<_> =
        replay.costliest_draws().into_iter().take(CHECKED).filter(|draw| draw.doubt.is_some()).collect();
    let (first, others) = doubted.split_first()?;
    let also = if others.is_empty() { String::new() } else { format!(" They also differ on {}.", named(others)) };
    Some(format!("they differ on {}. {}{also}", first.title(), first.doubt.as_ref()?))
}

/// A sentence for each reason why some work is missing from a speed of light.
fn uncounted(replay: &Replay, measured: &Measurements) -> impl Iterator<Item = String> {
    let mut reasons: BTreeMap<String, Vec<&EventReport>> = BTreeMap::new();
    for (event, demands) in measured.demands.iter().filter_map(|(at, demands)| Some((replay.events.get(*at)?, demands)))
    {
        let unmeasured = event.demands.iter().filter(|demand| demand.percent.is_none());
        let unmeasured = unmeasured.map(|demand| format!("no peak could be measured for {}", demand.text));
        demands
            .gaps
            .iter()
            .cloned()
            .chain(unmeasured)
            .for_each(|reason| reasons.entry(reason).or_default().push(event));
    }
    reasons.into_iter().map(|(reason, events)| format!("for {}, {reason}", named(&events)))
}
