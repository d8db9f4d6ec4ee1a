//! The check that every scene must pass.

use crate::{Finished, Picture, Sandbox};
use serde_json::Value;
use std::collections::BTreeSet;

/// The frame that is captured. Late enough for every scene to have built up state from frame to frame.
pub const FRAME: u32 = 5;
const FRAMES: u32 = FRAME + 3;
/// Enough for a scene of a few small draws to meet every experiment.
const BUDGET_SECONDS: f64 = 0.5;

/// A scene, and what a capture of it should say.
#[derive(Clone)]
pub struct TestCase {
    pub command: Vec<String>,
    /// As `info --json` names it.
    pub api: &'static str,
    /// In each frame.
    pub draws: u64,
    pub max_bytes: u64,
    pub needs_display: bool,
    /// Each submit is a frame, and nothing is presented: the picture is the last draw's target.
    pub by_submit: bool,
}

impl TestCase {
    /// The scene's command line with `options` added, split at spaces.
    pub fn with(&self, options: &str) -> Vec<String> {
        self.command.iter().cloned().chain(options.split_whitespace().map(String::from)).collect()
    }

    /// What `retake replay` needs to give the frame's picture, and to check it if it can.
    pub(crate) fn picture_option(&self) -> String {
        if self.by_submit { format!("--until-draw {}", self.draws - 1) } else { "--verify".into() }
    }

    fn run_arguments(&self) -> String {
        format!("run --frame {FRAME} -o frame.rtk --boundary {}", if self.by_submit { "submit" } else { "auto" })
    }

    pub fn prepare(&self, sandbox: &mut Sandbox) {
        if self.needs_display {
            sandbox.open_display();
        }
    }

    /// What the scene presents in `frame` when Retake is not there.
    pub fn true_picture(&self, sandbox: &Sandbox, frame: u64) -> Picture {
        sandbox.run(&self.with(&format!("--frames {} --save-frames bare --save-from {frame}", frame + 1))).ok();
        sandbox.picture(format!("bare/{frame}.png"))
    }

    /// Captures [`FRAME`] as `frame.rtk`.
    pub fn capture(&self, sandbox: &mut Sandbox) {
        self.prepare(sandbox);
        sandbox.start_retake(&self.run_arguments(), &self.command).finish().ok();
    }

    /// Captures a frame in mid-run, and checks that the scene is unharmed and that the replay is exact.
    ///
    /// Leaves the capture as `frame.rtk` and returns the true picture. `inspect` sees every run of a driver.
    pub fn round_trip(&self, sandbox: &mut Sandbox, inspect: impl Fn(Finished)) -> Picture {
        self.prepare(sandbox);
        inspect(sandbox.run(&self.with(&format!("--frames {FRAMES} --save-frames bare --save-from {FRAME}"))).ok());
        let truth = sandbox.picture(format!("bare/{FRAME}.png"));
        assert!(truth != sandbox.picture(format!("bare/{}.png", FRAME + 1)), "the scene's frames are all alike");

        let game = self.with(&format!("--frames {FRAMES} --save-frames armed --save-from {}", FRAME + 1));
        inspect(sandbox.start_retake(&self.run_arguments(), &game).finish().ok().says("frame.rtk"));
        for later in FRAME + 1..FRAMES {
            let [armed, bare] = ["armed", "bare"].map(|run| sandbox.picture(format!("{run}/{later}.png")));
            assert_same(&armed, &bare, "the scene's own frame after the capture");
        }

        sandbox.close_display();
        let info = sandbox.retake("info frame.rtk --json").json();
        assert_all_supported(&info);
        for (loops, name) in [(1, "first.png"), (3, "third.png")] {
            let replay = sandbox
                .retake(&format!("replay frame.rtk --loop {loops} {} --screenshot {name}", self.picture_option()));
            assert!(sandbox.path(name).exists(), "no picture from {replay}");
            assert_same(&sandbox.picture(name), &truth, &format!("loop {loops} of the replay"));
            assert!(!replay.stderr.contains("unsupported"), "something is unsupported in {replay}");
            inspect(replay.ok());
        }

        assert_eq!(info["api"], self.api);
        assert_eq!(info["first_frame"], FRAME, "the frame's number");
        assert_eq!(info["draws"], self.draws, "the number of draws");
        // The live timeline and its stacks grow with how long the frames happened to take.
        let timeline = info["sizes"].as_array().unwrap().iter().find(|size| size["kind"] == "other");
        let timeline_bytes = timeline.map_or(0, |size| size["stored_bytes"].as_u64().unwrap());
        let bytes = sandbox.path("frame.rtk").metadata().unwrap().len() - timeline_bytes;
        assert!(bytes <= self.max_bytes, "the capture has {bytes} bytes, and should have at most {}", self.max_bytes);
        truth
    }

    /// Profiles `frame.rtk`, and checks that every draw is timed. Returns the run.
    ///
    /// Timers, counters and experiments all change the frame, so each meets the scene's hazard in a way of its own.
    pub fn profile(&self, sandbox: &Sandbox) -> Finished {
        let run = sandbox.retake(&format!("profile frame.rtk --budget {BUDGET_SECONDS} --json")).ok();
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        let draws = report["draws"].as_array().unwrap();
        assert_eq!(draws.len() as u64, self.draws, "the number of draws in the profile");
        for draw in draws {
            assert!(draw["gpu_ns"].is_u64(), "a draw is not timed: {draw}");
        }
        assert_all_supported(&report);
        assert!(matches!(report["picture"]["check"].as_str(), Some("exact" | "unchecked")), "{}", report["picture"]);
        run
    }
}

#[track_caller]
fn assert_all_supported(document: &Value) {
    let notes = document["notes"].as_array().unwrap();
    let unsupported: Vec<_> = notes.iter().filter(|note| note["kind"] == "unsupported").collect();
    assert!(unsupported.is_empty(), "{}", serde_json::json!(unsupported));
}

/// Compares bit for bit, and says where the differences are.
#[track_caller]
pub fn assert_same(actual: &Picture, expected: &Picture, what: &str) {
    assert_eq!((actual.width, actual.height), (expected.width, expected.height), "the size of {what}");
    let pixels = (0..).zip(actual.rgb.chunks(3).zip(expected.rgb.chunks(3)));
    let wrong: Vec<(u32, _)> = pixels.filter(|(_, (actual, expected))| actual != expected).collect();
    if let Some((_, (actual_pixel, expected_pixel))) = wrong.first() {
        let cell = |index: u32| [index % actual.width, index / actual.width].map(|at| at / scene_kit::CELL);
        let cells: BTreeSet<_> = wrong.iter().map(|(index, _)| cell(*index)).collect();
        panic!(
            "{what} is wrong in {} pixels, the first {actual_pixel:?} for {expected_pixel:?}; \
             cells as [column, row from the top]: {cells:?}",
            wrong.len()
        );
    }
}

/// Compares as pictures from different drivers are compared: the signal must be 30 dB above the error.
#[track_caller]
pub fn assert_close(actual: &Picture, expected: &Picture, what: &str) {
    assert_eq!((actual.width, actual.height), (expected.width, expected.height), "the size of {what}");
    let squares = actual.rgb.iter().zip(&expected.rgb).map(|(&one, &other)| f64::from(one.abs_diff(other)).powi(2));
    let decibels = 10.0 * (255.0 * 255.0 * actual.rgb.len() as f64 / squares.sum::<f64>()).log10();
    assert!(decibels >= 30.0, "{what} is only {decibels:.1} dB from the true picture");
}
