//! Does each planted hitch get its cause, and what does sampling cost the program?

use crate::planted::{Planted, Program};
use scene_harness::program;
use scene_kit::Log;

/// With the kind that a report must give it. In Vulkan an upload is the program's own copy.
const STALLS: [(&str, &str); 7] = [
    ("function", "own-code"),
    ("worker", "own-code"),
    ("io", "io"),
    ("sleep", "sleep"),
    ("compile", "compile"),
    ("read-back", "wait"),
    ("upload", "upload"),
];

pub fn run(planted: &Planted, runs: u32) -> bool {
    let scenes = program(if planted.program == Program::Gl { "gl-scene" } else { "vulkan-scene" });
    let monitor = |options: &str, scene: &str| {
        let game = Vec::from_iter([scenes.clone()].into_iter().chain(scene.split(' ').map(String::from)));
        planted.sandbox.start_retake(&format!("monitor --json {options}"), &game).finish().json()["live"].take()
    };
    println!("\n{:?}", planted.program);
    let mut is_met = true;
    for (stall, kind) in STALLS {
        let is_planted_function = kind == "own-code";
        let kind = if planted.program != Program::Gl && stall == "upload" { "own-code" } else { kind };
        let is_found = |_: &u32| {
            let live = monitor("", &format!("stalls --frames 30 --pause 5 --stall-every 20 --stall {stall}"));
            let hitch = live["hitches"]
                .as_array()
                .unwrap()
                .iter()
                .find(|hitch| hitch["frame"] == 19)
                .cloned()
                .unwrap_or_default();
            hitch["kind"] == kind
                && (!is_planted_function || hitch["functions"][0]["name"].to_string().contains("planted_function"))
        };
        let found = (0..runs).filter(is_found).count() as u32;
        println!("{stall}: {kind} in {found} runs of {runs}");
        is_met &= 10 * found >= 9 * runs;
    }
    let capped = monitor("", "stalls --frames 120 --stall limiter");
    println!("limiter: {}", capped["summary"]);

    // The program times itself. Its quickest runs are those that the machine disturbed least.
    let mut quickest = [u64::MAX; 2];
    for (side, options) in [(0, "--no-sampling"), (1, "")].repeat(runs as usize) {
        monitor(options, "call-storm --load 10 --frames 150 --log log.json");
        let mut log: Log = serde_json::from_value(planted.sandbox.json("log.json")).unwrap();
        quickest[side] = quickest[side].min(*log.frame_ns.select_nth_unstable(75).1);
    }
    let cost = 100.0 * (quickest[1] as f64 / quickest[0] as f64 - 1.0);
    println!("sampling adds {cost:.1}% to a frame of {:.2} ms; at most 2%", quickest[0] as f64 / 1e6);
    is_met && capped["capped"]["fps"] == 60.0 && cost < 2.0
}
