//! Every format, on a profile whose labels look like markup, formulas and terminal commands.

mod browser;
mod page;

use retake_analysis::{Profile, Report};
use retake_format::live::{Frame, GpuInterval, Timeline};
use retake_format::{Api, Description, Event, EventKind, Range, RangeKind};
use retake_replay::{Measurements, Timing, counters};
use retake_report::{csv, json, perfetto, saved, terminal};
use serde_json::Value;

const LABELS: [&str; 3] = ["</script><script>document.title='run'</script>", "=1+1", "\x1b[2J\"a,b\"\n"];

fn profile() -> Profile {
    let mut measured = Measurements { frame: Timing { gpu_ns: 6_000_000, spread_ns: 1000 }, ..Default::default() };
    for (at, kind) in [EventKind::Clear, EventKind::Draw, EventKind::Dispatch].into_iter().enumerate() {
        measured.outline.events.push(Event { kind, command: format!("call{at}"), call: at });
        measured.outline.ranges.push(Range { kind: RangeKind::Marker, name: LABELS[at].into(), events: at..at + 1 });
        measured.events.push(Some(Timing { gpu_ns: (at as u64 + 1) * 1_000_000, spread_ns: 10 }));
    }
    let values = [("VALU Busy".to_owned(), counters::Value { raw: 75.0, whole: None })].into();
    measured.counters.readings.push(counters::Reading { events: 1..2, values });
    measured.counters.source = Some(LABELS[2].into());
    let timeline = Timeline {
        gpu_method: Some("planted".into()),
        frames: vec![Frame { number: 4, start_ns: 1000, end_ns: 11_000 }],
        gpu: vec![GpuInterval { queue: 0, start_ns: 0, end_ns: 5000 }],
        ..Default::default()
    };
    let capture = Description {
        api: Api::Vulkan,
        driver: Default::default(),
        program: LABELS[0].into(),
        retake_version: String::new(),
        captured_at: 0,
        boundary: "present".into(),
        notes: Vec::new(),
        incomplete: None,
    };
    Profile {
        capture,
        frames: 1,
        timeline: Some(timeline),
        system: Vec::new(),
        measurements: Some(measured),
        run: None,
    }
}

fn written(write: impl FnOnce(&Profile, &Report, &mut Vec<u8>) -> std::io::Result<()>) -> String {
    let (profile, mut out) = (profile(), Vec::new());
    write(&profile, &Report::of(&profile), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn json_has_the_fields_that_scripts_read() {
    let profile = profile();
    let json = serde_json::to_value(json::document(&profile, &Report::of(&profile))).unwrap();
    assert_eq!((&json["live"]["verdict"], &json["live"]["gpu_idle_percent"]), (&"cpu-bound".into(), &60.0.into()));
    assert_eq!(json["frame"]["gpu_ns"], 6_000_000);
    let draw = &json["draws"][0];
    assert_eq!((&draw["index"], &draw["call"], &draw["spread_ns"]), (&0.into(), &"call1".into(), &10.into()));
    assert_eq!((draw.get("bottleneck"), &json["draws"][1]["bottleneck"]), (Some(&Value::Null), &"compute".into()));
}

#[test]
fn the_terminal_is_sent_no_commands_and_is_told_what_is_missing() {
    let profile = profile();
    let text = terminal::profile(&profile, &Report::of(&profile), 8);
    assert!(!text.contains('\x1b') && text.contains("work was not counted"), "{text}");
}

#[test]
fn a_formula_stays_text_in_csv() {
    let text = written(|_, report, out| csv::write(report.replay.as_ref().unwrap(), out));
    let markers: Vec<String> =
        ::csv::Reader::from_reader(text.as_bytes()).records().map(|row| row.unwrap()[3].to_owned()).collect();
    assert_eq!(markers, [LABELS[0], "'=1+1", r#"\u{1b}[2J"a,b"\n"#]);
}

#[test]
fn every_way_to_begin_a_formula_is_disarmed() {
    for label in ["=A1", "+A1", "-A1", "@SUM(A1)", " =A1", "\tA1", "\rA1"] {
        let (mut replay, mut text) = (Report::of(&profile()).replay.unwrap(), Vec::new());
        replay.ranges[0].name = label.into();
        csv::write(&replay, &mut text).unwrap();
        let row = ::csv::Reader::from_reader(&text[..]).records().next().unwrap().unwrap();
        assert_eq!(row[3], format!("'{}", label.escape_debug()));
    }
}

#[test]
fn the_trace_keeps_replayed_time_apart_from_live_time() {
    let trace: Value =
        serde_json::from_str(&written(|profile, report, out| perfetto::write(profile, report, out))).unwrap();
    let named =
        |name: &str| trace["traceEvents"].as_array().unwrap().iter().find(|event| event["name"] == name).unwrap();
    assert_ne!(named("frame 4")["pid"], named("call0")["pid"]);
    assert_eq!(named("call0")["ts"], 10.0);
}

#[test]
fn a_saved_profile_reads_back_and_other_json_is_told_apart() {
    let text = written(|profile, _, out| saved::write(profile, out));
    assert_eq!(saved::parse(text.as_bytes()).unwrap(), profile());
    assert!(matches!(saved::parse(&text.as_bytes()[..99]), Err(saved::Error::Damaged(_))));
    assert!(matches!(saved::parse(b"{\"draws\": []}"), Err(saved::Error::Foreign)));
    assert!(matches!(saved::parse(b"{\"retake_profile\": 2}"), Err(saved::Error::Newer(2))));
}
