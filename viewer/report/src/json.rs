//! The document that `profile --json` prints. Scripts read it: fields may be added, but never renamed.

use retake_analysis::counters::CounterReport;
use retake_analysis::live::Live;
use retake_analysis::{EventReport, Profile, RangeReport, Report, ShaderGroup, Totals};
use retake_format::{Api, Driver, Note};
use retake_replay::peaks::Peaks;
use retake_replay::{Method, PictureCheck};
use serde::Serialize;

#[derive(Serialize)]
pub struct Document<'a> {
    program: &'a str,
    api: Api,
    captured_on: &'a Driver,
    replayed_on: Option<&'a Driver>,
    /// Whether the frame that was measured is the frame that was captured.
    picture: Option<&'a PictureCheck>,
    live: Option<&'a Live>,
    frame: Option<Frame<'a>>,
    findings: &'a [String],
    ranges: &'a [RangeReport],
    draws: Vec<&'a EventReport>,
    /// Clears, copies and blits.
    other_events: Vec<&'a EventReport>,
    shaders: &'a [ShaderGroup],
    counters: Option<&'a CounterReport>,
    method: Option<&'a Method>,
    peaks: Option<&'a Peaks>,
    notes: &'a [Note],
}

#[derive(Serialize)]
struct Frame<'a> {
    gpu_ns: u64,
    spread_ns: u64,
    frames: usize,
    #[serde(flatten)]
    totals: &'a Totals,
}

pub fn document<'a>(profile: &'a Profile, report: &'a Report) -> Document<'a> {
    let (replay, measured) = (report.replay.as_ref(), profile.measurements.as_ref());
    let (draws, other_events) =
        replay.iter().flat_map(|replay| &replay.events).partition(|event| event.index.is_some());
    Document {
        program: &profile.capture.program,
        api: profile.capture.api,
        captured_on: &profile.capture.driver,
        replayed_on: measured.map(|measured| &measured.driver),
        picture: replay.map(|replay| &replay.picture),
        live: report.live.as_ref(),
        frame: replay.map(|replay| Frame {
            gpu_ns: replay.gpu_ns,
            spread_ns: replay.spread_ns,
            frames: profile.frames,
            totals: &replay.totals,
        }),
        findings: replay.map_or(&[], |replay| &replay.findings),
        ranges: replay.map_or(&[], |replay| &replay.ranges),
        draws,
        other_events,
        shaders: replay.map_or(&[], |replay| &replay.shaders),
        counters: replay.map(|replay| &replay.counters),
        method: measured.map(|measured| &measured.method),
        peaks: measured.map(|measured| &measured.peaks),
        notes: &report.notes,
    }
}
