//! How long the viewer takes to lay out and tessellate a frame while scrolling and zooming, with 100 draws and with
//! 100,000; and how soon its first frame comes. It needs no display: the GPU's share follows the window's size alone.

use retake_analysis::Profile;
use retake_format::{Api, Call, Capture, Description, Event, EventKind, Outline, Picture, Range, RangeKind};
use retake_replay::inspect::Query;
use retake_replay::{Inspection, Measurements, Timing};
use retake_viewer::egui::{self, Key, Modifiers, pos2, vec2};
use retake_viewer::{Host, Outcome, Viewer, Watch};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

const FRAMES: usize = 120;
/// A frame at 60 Hz.
const BUDGET: Duration = Duration::from_micros(16_667);

/// A saved profile is never replayed.
struct NoReplay;

fn refuse<T>() -> Outcome<T> {
    Err("there is no capture".into())
}

impl Host for NoReplay {
    fn outline(&self, _: &Capture) -> Outcome<Outline> {
        refuse()
    }
    fn call_text(&self, capture: &Capture, call: &Call) -> String {
        capture.command_name(call).to_owned()
    }
    fn measure(&self, _: &Path, _: bool, _: &Watch) -> Outcome<Measurements> {
        refuse()
    }
    fn target(&self, _: &Path, _: usize, _: &Watch) -> Outcome<Picture> {
        refuse()
    }
    fn inspect(&self, _: &Path, _: Query, _: &Watch) -> Outcome<Inspection> {
        refuse()
    }
}

fn profile(draws: usize) -> Profile {
    let mut measured = Measurements::default();
    for draw in 0..draws {
        measured.outline.events.push(Event { kind: EventKind::Draw, command: "glDrawElements".into(), call: draw });
        measured.events.push(Some(Timing { gpu_ns: 1000 + draw as u64 * 7919 % 50_000, spread_ns: 100 }));
    }
    let marker = |first| Range { kind: RangeKind::Marker, name: format!("object {first}"), events: first..first + 10 };
    measured.outline.ranges = (0..draws).step_by(10).map(marker).collect();
    let (program, retake_version, boundary, driver, notes) = Default::default();
    let api = Api::OpenGl;
    let capture =
        Description { api, driver, program, retake_version, captured_at: 0, boundary, notes, incomplete: None };
    Profile { capture, frames: 1, timeline: None, system: Vec::new(), measurements: Some(measured), run: None }
}

fn frame(context: &egui::Context, viewer: &mut Viewer, events: Vec<egui::Event>) -> Duration {
    let screen_rect = Some(egui::Rect::from_min_size(pos2(0.0, 0.0), vec2(1920.0, 1080.0)));
    let start = Instant::now();
    let mut output = context.run_ui(egui::RawInput { screen_rect, events, ..Default::default() }, |ui| viewer.show(ui));
    context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
    output.textures_delta.clear();
    start.elapsed()
}

fn main() -> std::io::Result<()> {
    println!(
        "{:>7} {:>12} {:>10} {:>18} {:>18}",
        "draws", "first frame", "opened", "timeline zoom p95", "events scroll p95"
    );
    let mut slowest = Duration::ZERO;
    for draws in [100, 100_000] {
        let file = tempfile::NamedTempFile::new()?;
        retake_report::saved::write(&profile(draws), std::io::BufWriter::new(&file))?;
        let (context, start) = (egui::Context::default(), Instant::now());
        let mut viewer = Viewer::new(&context, Arc::new(NoReplay), Some(file.path().to_owned()), None);
        frame(&context, &mut viewer, Vec::new());
        let first = start.elapsed();
        while viewer.is_busy() {
            std::thread::sleep(BUDGET);
            frame(&context, &mut viewer, Vec::new());
        }
        let opened = start.elapsed();
        let [zoom, scroll] = [(Key::Num2, 20.0), (Key::Num3, -20.0)].map(|(key, step)| {
            let modifiers = Modifiers::NONE;
            let press = egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
            frame(&context, &mut viewer, vec![press, egui::Event::PointerMoved(pos2(700.0, 220.0))]);
            let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
            let source = egui::MouseWheelSource::Unknown;
            let wheel = egui::Event::MouseWheel { unit, delta: vec2(0.0, step), phase, modifiers, source };
            let mut times: Vec<_> = (0..FRAMES).map(|_| frame(&context, &mut viewer, vec![wheel.clone()])).collect();
            *times.select_nth_unstable(FRAMES * 95 / 100).1
        });
        println!("{draws:>7} {first:>12.1?} {opened:>10.1?} {zoom:>18.1?} {scroll:>18.1?}");
        slowest = slowest.max(zoom).max(scroll);
    }
    if slowest > BUDGET { Err(std::io::Error::other("a view cannot keep up with 60 Hz")) } else { Ok(()) }
}
