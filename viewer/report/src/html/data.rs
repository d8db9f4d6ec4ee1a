//! What the page shows, with its sentences already made.

use crate::moments::Moments;
use crate::palette;
use retake_analysis::gaps::Cause;
use retake_analysis::headline::{self, Headline};
use retake_analysis::live::Live;
use retake_analysis::text::{count, plural, time};
use retake_analysis::{EventReport, Profile, Replay, Report, Sol, Unit};
use retake_format::RangeKind;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};

/// So many of the costliest events have more than a row.
const DETAILED: usize = 500;

/// Each text is stored once.
#[derive(Default)]
struct Texts<'a> {
    all: Vec<&'a str>,
    positions: HashMap<&'a str, usize>,
}

impl<'a> Texts<'a> {
    fn position(&mut self, text: &'a str) -> usize {
        *self.positions.entry(text).or_insert_with(|| {
            self.all.push(text);
            self.all.len() - 1
        })
    }
}

fn meaning(unit: Option<Unit>) -> &'static str {
    match unit {
        Some(Unit::Vertex) => "fetching and shading vertices",
        Some(Unit::Raster) => "turning triangles into pixels",
        Some(Unit::Fragment) => "the fragment shader's arithmetic",
        Some(Unit::Texture) => "sampling textures",
        Some(Unit::Blend) => "mixing colours into the target",
        Some(Unit::Memory) => "moving bytes to and from memory",
        Some(Unit::Compute) => "the compute shader's work",
        Some(Unit::Overhead) => "the fixed cost of any draw",
        None => "not examined",
    }
}

pub fn of(profile: &Profile, report: &Report, thumbnails: usize) -> Value {
    let (mut texts, mut headline, capture) = (Texts::default(), Headline::of(profile, report), &profile.capture);
    let frame = report.replay.as_ref().map(|replay| frame(profile, replay, thumbnails, &mut texts));
    let unsaid = report.notes.iter().filter(|note| !headline.warnings.contains(&headline::warning(note)));
    let notes: Vec<String> = unsaid.map(|note| format!("{}: {}", note.subject, note.detail)).collect();
    headline.warnings.splice(..0, report.replay.as_ref().and_then(|replay| replay.picture.warning()));
    let devices =
        [("captured", Some(&capture.driver)), ("replayed", profile.measurements.as_ref().map(|it| &it.driver))];
    let devices = devices.into_iter().filter_map(|(verb, driver)| {
        Some(format!(", {verb} on {}", driver.filter(|it| !it.device.is_empty())?.device))
    });
    let units = Unit::ALL
        .map(Some)
        .into_iter()
        .chain([None])
        .map(|unit| json!([unit.map_or("unknown", Unit::name), palette::unit(unit), meaning(unit)]));
    let causes = [
        ("the program's code", Cause::OwnCode),
        ("the driver", Cause::Driver),
        ("present", Cause::Present),
        ("wait or read-back", Cause::Wait),
        ("upload", Cause::Upload),
        ("compilation", Cause::Compile),
        ("no core", Cause::NoCore),
        ("I/O", Cause::Io),
        ("asleep", Cause::Sleep),
    ];
    let causes = causes
        .map(|(name, cause)| (name, palette::cause(cause)))
        .into_iter()
        .chain([("GPU busy", palette::BUSY), ("GPU idle", palette::IDLE)]);
    json!({
        "program": capture.program,
        "origin": format!("{}{}", capture.api, devices.collect::<String>()),
        "headline": headline,
        "leads": [Headline::PASS, Headline::DRAW],
        "no_verdict": crate::terminal::NO_LIVE,
        "trigger": report.live.as_ref().and_then(Live::trigger).map(|(text, _)| text),
        "live": report.live.as_ref().map(|it| live(it, profile.run.is_some())),
        "moments": Moments::of(profile, report),
        "frame": frame,
        "texts": texts.all,
        "notes": notes,
        "units": units.collect::<Vec<_>>(),
        "causes": causes.collect::<Vec<_>>(),
        "busy": palette::BUSY,
        "idle": palette::IDLE,
        "terms": {
            "frame": "Its GPU time when it is replayed as a whole. After ± stands how far another measurement may differ.",
            "limiter": "A draw's limiter is the kind of work that takes most of its time. Each bar is a share of all events' time.",
            "sol": "How near each unit of the GPU is to the most that it can do. Near 100%, only less work helps.",
            "events": "An event is a draw, a dispatch, a clear or a copy. Each was timed alone, and they are laid end to end.",
            "passes": "A pass is a run of draws to one target. A marker is a group that the program named.",
            "experiments": "Each times the draw with one kind of work taken away.",
            "live": "Measured in the program itself. The GPU is idle while it has been given nothing to do.",
            "flame": "Under each function are those that it called, as wide as their time. Blue is the driver's.",
        },
    })
}

fn live(live: &Live, is_run: bool) -> Value {
    let causes = live.idle_causes.iter().take(3).filter(|cause| cause.percent_of_idle >= 1.0);
    let mut lines = Vec::from_iter(is_run.then(|| live.frame_times()));
    lines.extend(causes.map(|cause| format!("{} idle a frame: {}.", time(cause.ns_per_frame), cause.text)));
    lines.extend(live.system.iter().map(|load| load.describe()));
    lines.push(format!("Measured over {}. Retake's own cost: {} a frame.", live.basis(), time(live.overhead_ns)));
    let meters = live
        .shown_percents()
        .map(|[busy, idle]| [("GPU busy", busy, palette::BUSY), ("GPU idle", idle, palette::IDLE)]);
    json!({"summary": live.summary, "advice": live.advice, "meters": Vec::from_iter(meters.into_iter().flatten()), "lines": lines})
}

fn meters(sol: &Sol) -> Vec<(&'static str, f64, [u8; 3])> {
    let mut meters: Vec<_> = sol
        .iter()
        .map(|(unit, it)| (unit.name(), it.round_ties_even(), palette::unit(Some(*unit))))
        .filter(|it| it.1 > 0.0)
        .collect();
    meters.sort_by(|one, other| other.1.total_cmp(&one.1));
    meters
}

fn frame<'a>(profile: &Profile, replay: &'a Replay, thumbnails: usize, texts: &mut Texts<'a>) -> Value {
    let number = |unit: Option<Unit>| unit.map(|unit| unit as u8);
    let event = |it: &'a EventReport| {
        let (call, shader) = (texts.position(&it.call), it.shader_title().map(|name| texts.position(name)));
        json!([
            u8::from(it.index.is_some()),
            call,
            it.marker.or(it.pass),
            it.gpu_ns,
            it.spread_ns,
            it.vertices,
            it.fragments,
            number(it.limiting_unit()),
            shader
        ])
    };
    let events: Vec<Value> = replay.events.iter().map(event).collect();
    let ranges = replay.ranges.iter().map(|it| {
        let (name, totals, is_pass) = (texts.position(&it.name), &it.totals, u8::from(it.kind == RangeKind::Pass));
        json!([
            name,
            it.events.start,
            it.events.end,
            it.depth,
            totals.events_ns,
            totals.draws,
            totals.vertices,
            totals.fragments,
            number(totals.limiting_unit()),
            is_pass
        ])
    });
    let mut costliest: Vec<&EventReport> = replay.events.iter().collect();
    costliest.sort_by_key(|event| std::cmp::Reverse(event.gpu_ns));
    let totals = &replay.totals;
    let method = profile.measurements.as_ref().map_or("", |measured| &measured.method.name);
    let sum = format!(
        "{}. Timed alone, by {method}, the events sum to {}.",
        plural(totals.draws, "draw"),
        time(totals.events_ns)
    );
    let by_limiter = totals
        .shares_by_limiter()
        .into_iter()
        .map(|(unit, share)| (unit.map_or("unknown", Unit::name), share, palette::unit(unit)));
    json!({
        "time": format!("{} ± {}", time(replay.gpu_ns), time(replay.spread_ns)),
        "lines": Vec::from_iter([&sum].into_iter().chain(replay.further_findings())),
        "events_ns": totals.events_ns,
        "sol": meters(&totals.sol),
        "by_limiter": by_limiter.collect::<Vec<_>>(),
        "events": events,
        "ranges": ranges.collect::<Vec<_>>(),
        "details": BTreeMap::from_iter(costliest.iter().take(DETAILED).map(|event| (event.event, details(profile, replay, event)))),
        "no_details": format!("This page has more on the {DETAILED} costliest events only; `retake view` has it on all."),
        "no_picture": match thumbnails {
            0 => "No picture: the page was made from a saved profile, which holds none.".to_owned(),
            some => format!("No picture: this page has one for the {some} costliest draws only."),
        },
    })
}

fn details(profile: &Profile, replay: &Replay, event: &EventReport) -> Value {
    let limiter = match event.limiter {
        Some(limiter) => format!("That is by {}. {}", limiter.source.name(), limiter.advice),
        None => format!("Its limiter is unknown, because {}.", headline::why_unknown(profile, replay, event)),
    };
    let rays = event.ray_tracing.as_ref().map(|rays| rays.text.clone());
    let trials = event.experiments.iter().map(|trial| {
        let saved = Some(trial.saved_percent).filter(|saved| *saved > 0.0).map(|saved| format!(": saves {saved:.0}%"));
        format!("{} {}{}", time(trial.gpu_ns), trial.text, saved.unwrap_or_default())
    });
    let demands = event.demands.iter().filter_map(|it| {
        Some(format!(
            "{:.0}% {}: {} {}",
            it.percent.filter(|percent| *percent >= 1.0)?.round_ties_even(),
            it.unit.name(),
            count(it.amount),
            it.text
        ))
    });
    let source = replay.counters.source.as_deref().unwrap_or("the driver");
    let counters = replay.counters.around(event.event).map(|reading| {
        (
            format!("Hardware counters, {}, from {source}", reading.scope),
            Vec::from_iter(reading.counters.iter().map(|it| &it.text)),
        )
    });
    json!({
        "sentences": Vec::from_iter([Some(limiter), event.cause.clone(), event.doubt.clone(), rays].into_iter().flatten()),
        "experiments": Vec::from_iter(trials.chain(event.retimed())),
        "sol": meters(&event.sol),
        "demands": demands.collect::<Vec<_>>(),
        "counters": counters.collect::<Vec<_>>(),
    })
}
