//! Is the GPU's idle time the sleep that was planted, and is the verdict right?
//!
//! The scene waits for the GPU before it sleeps and otherwise keeps it fed, so the truth is the sleep over the frame.
//! A Vulkan window is the exception: a software driver idles while it copies each picture there. So that scene says
//! for how long it had work under way.

use crate::planted::{CAPTURED, FRAMES, Planted, Program};
use scene_harness::Finished;
use serde_json::Value;

const COSTS: &str = "--costs fragment,vertex,fragment,blend";
const TOLERANCE_POINTS: f64 = 5.0;

/// From the lines of `--clocked`, over the `frames` before `end`.
fn mean_work_ns(run: &Finished, frames: u64, end: u64) -> f64 {
    let parse = |line: &str| {
        let (frame, ns) = line.strip_prefix("frame ")?.strip_suffix(" ns")?.split_once(" had work for ")?;
        (end - frames..end).contains(&frame.parse().ok()?).then(|| ns.parse::<f64>().ok())?
    };
    run.stderr.lines().filter_map(parse).sum::<f64>() / frames as f64
}

pub fn run(planted: &Planted) -> bool {
    // About half of the frame, which is far from the bounds of any verdict.
    let sleep_ms = (planted.truth(COSTS).iter().map(|truth| truth.ns).sum::<u64>() / 1_000_000).max(10);
    println!(
        "\n{:?}\n{:<16}{:<9}{:>10}{:>14}  verdict",
        planted.program, "sleep", "from", "true idle", "reported idle"
    );
    let (is_clocked, mut passed) = (planted.program == Program::Vulkan, true);
    for (option, verdict) in [("", "gpu-bound"), ("--sleep-end", "cpu-bound"), ("--sleep-middle", "cpu-bound")] {
        let sleep_ms = if option.is_empty() { 0 } else { sleep_ms };
        let plan = if option.is_empty() { COSTS.to_owned() } else { format!("{COSTS} {option} {sleep_ms}") };
        let plan = if is_clocked { plan + " --clocked" } else { plan };
        // With no present each submit is a frame, and a sleep in the middle makes two of them.
        let halved = option == "--sleep-middle" && matches!(planted.program, Program::VulkanOffscreen);
        let frame_sleep_ns = sleep_ms as f64 * 1e6 / if halved { 2.0 } else { 1.0 };
        let (captured, monitored) = (planted.capture(&plan, "idle.rtk"), planted.monitor(&plan));
        let reports = [
            ("profile", planted.profile("idle.rtk --budget 0"), &captured, CAPTURED),
            ("monitor", serde_json::from_str(&monitored.stdout).unwrap(), &monitored, FRAMES),
        ];
        for (command, report, run, end) in reports {
            let (live, number) = (&report["live"], |value: &Value| value.as_f64().unwrap_or(f64::NAN));
            let frame_ns = number(&live["frame_ns"]["mean"]);
            let work_ns = || mean_work_ns(run, number(&live["frames"]) as u64, end);
            let idle_ns = if is_clocked { frame_ns - work_ns() } else { frame_sleep_ns };
            let (truth, idle) = (100.0 * idle_ns / frame_ns, number(&live["gpu_idle_percent"]));
            let blamed = sleep_ms == 0 || live["idle_causes"][0]["cause"] == "sleep";
            let right = (idle - truth).abs() <= TOLERANCE_POINTS && live["verdict"] == verdict && blamed;
            let (option, mark) = (if option.is_empty() { "none" } else { option }, if right { "" } else { "  WRONG" });
            println!("{option:<16}{command:<9}{truth:>9.1}%{idle:>13.1}%  {}{mark}", live["verdict"]);
            passed &= right;
        }
    }
    passed
}
