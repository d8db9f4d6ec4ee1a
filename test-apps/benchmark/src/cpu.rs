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

    let log = || -> Log { serde_json::from_value(planted.sandbox.json("log.json")).unwrap() };
    // The program times itself. A shared host's speed drifts, so each run is compared with its neighbour.
    let frame_ns = |options: &str| {
        monitor(options, "call-storm --load 10 --frames 60 --log log.json");
        *log().frame_ns.select_nth_unstable(30).1 as f64
    };
    let mut costs = Vec::from_iter((0..4 * runs).map(|_| 100.0 * (frame_ns("") / frame_ns("--no-sampling") - 1.0)));
    costs.sort_by(f64::total_cmp);
    let [low, cost, high] = [1, 2, 3].map(|quarter| costs[costs.len() * quarter / 4]);
    println!("sampling adds {cost:.1}% to a frame, with quartiles of {low:.1}% and {high:.1}%; at most 2%");

    // A minute's frames and an hour's, at 60 a second. The peak is the launcher's or the program's.
    let [minute, hour] = [3600, 216_000].map(|frames| {
        let line =
            format!("time -o peak -f %M {} run --on-hitch 5000 -- {scenes} churn --frames {frames}", program("retake"));
        planted.sandbox.run(&Vec::from_iter(line.split(' '))).ok();
        planted.sandbox.text("peak").trim().parse::<f64>().unwrap() / 1024.0
    });
    println!(
        "--on-hitch takes {minute:.0} MiB for a minute's frames, and {hour:.0} MiB for an hour's; at most a tenth more"
    );
    is_met && capped["capped"]["fps"] == 60.0 && cost < 2.0 && hour < 1.1 * minute
}
