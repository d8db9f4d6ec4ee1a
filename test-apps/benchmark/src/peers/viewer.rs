//! How long the viewer takes from a key press to showing another draw. It runs with no window: what is timed is the
//! replay, its trip between the processes, and laying out and tessellating the frame that shows it.

use super::judge;
use retake_replayer::Machine;
use retake_viewer::egui::{self, Key, Modifiers, pos2, vec2};
use retake_viewer::{Replayers, Viewer};
use scene_harness::program;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Beyond one frame's replay.
const ALLOWANCE_MS: f64 = 100.0;
/// Three frames at 60 Hz.
const AT_ONCE_MS: f64 = 50.0;
/// How far Page Down steps.
const PAGE: usize = 10;

struct Window {
    context: egui::Context,
    viewer: Viewer,
    repaints: Receiver<()>,
}

impl Window {
    fn open(capture: &Path) -> Self {
        let (context, (sender, repaints)) = (egui::Context::default(), channel());
        context.set_request_repaint_callback(move |request| _ = request.delay.is_zero().then(|| sender.send(())));
        let host = Arc::new(Replayers::new(Machine::with_program(program("retake")), None));
        Self { viewer: Viewer::new(&context, host, Some(capture.to_owned()), None), context, repaints }
    }

    fn paint(&mut self, events: Vec<egui::Event>) {
        let screen_rect = Some(egui::Rect::from_min_size(pos2(0.0, 0.0), vec2(1920.0, 1080.0)));
        let input = egui::RawInput { screen_rect, events, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.viewer.show(ui));
        self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        output.textures_delta.clear();
    }

    /// Milliseconds until the window has painted with nothing left to wait for.
    fn press(&mut self, key: Key) -> f64 {
        let start = Instant::now();
        let press =
            |pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        self.paint(vec![press(true), press(false)]);
        while self.viewer.is_busy() {
            self.repaints.recv_timeout(Duration::from_secs(1)).ok();
            self.repaints.try_iter().for_each(drop);
            self.paint(Vec::new());
        }
        let taken = 1e3 * start.elapsed().as_secs_f64();
        assert_eq!(self.viewer.failure(), None);
        taken
    }

    /// From the last draw to the first, the quickest step first.
    fn walk(&mut self, draws: usize) -> Vec<f64> {
        let keys = [Key::End].into_iter().chain(std::iter::repeat_n(Key::PageUp, (draws - 1) / PAGE));
        let mut times: Vec<f64> = keys.map(|key| self.press(key)).collect();
        times.sort_by(f64::total_cmp);
        times
    }
}

/// `report` is the capture's, whose saved profile lies beside it.
pub fn steps(title: &str, capture: &Path, report: &serde_json::Value) -> bool {
    let (frame_ms, draws) =
        (report["frame"]["gpu_ns"].as_f64().unwrap() / 1e6, report["draws"].as_array().unwrap().len());
    let mut window = Window::open(capture);
    window.press(Key::Escape);
    let first = window.press(Key::Num4);
    let [new, seen] = [(); 2].map(|()| window.walk(draws));
    let range = |times: &[f64]| format!("{:.0} to {:.0} ms", times[0], times[times.len() - 1]);
    println!(
        "{title}, a frame of {frame_ms:.0} ms: the first draw {first:.0} ms, {} others {}, and again {}",
        new.len(),
        range(&new),
        range(&seen)
    );
    judge("the slowest new draw less the frame, ms", new[new.len() - 1] - frame_ms, ALLOWANCE_MS)
        & judge("the slowest draw seen before, ms", seen[seen.len() - 1], AT_ONCE_MS)
}
