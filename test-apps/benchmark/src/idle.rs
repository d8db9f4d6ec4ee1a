//! Is the GPU's idle time the sleep that was planted, and is the verdict right?
//!
//! The scene waits for the GPU before it sleeps and otherwise keeps it fed, so the truth is the sleep over the frame.

use crate::planted::{Planted, Program};
use serde_json::Value;

const COSTS: &str = "--costs fragment,vertex,fragment,blend";
const TOLERANCE_POINTS: f64 = 5.0;

pub fn run(planted: &Planted) -> bool {
    // About half of the frame, which is far from the bounds of any verdict.
    let sleep_ms = (planted.truth(COSTS).iter().map(|truth| truth.ns).sum::<u64>() / 1_000_000).max(10);
    println!(
        "\n{:?}\n{:<16}{:<9}{:>10}{:>14}  verdict",
        planted.program, "sleep", "from", "true idle", "reported idle"
    );
    let mut passed = true;
    for (option, verdict) in [("", "gpu-bound"), ("--sleep-end", "cpu-bound"), ("--sleep-middle", "cpu-bound")] {
        let sleep_ms = if option.is_empty() { 0 } else { sleep_ms };
        let plan = if option.is_empty() { COSTS.to_owned() } else { format!("{COSTS} {option} {sleep_ms}") };
        // With no present each submit is a frame, and a sleep in the middle makes two of them.
        let halved = option == "--sleep-middle" && matches!(planted.program, Program::VulkanOffscreen);
        let frame_sleep_ms = sleep_ms as f64 / if halved { 2.0 } else { 1.0 };
        planted.capture(&plan, "idle.rtk");
        let reports = [("profile", planted.profile("idle.rtk --budget 0")), ("monitor", planted.monitor(&plan))];
        for (command, report) in reports {
            let (live, number) = (&report["live"], |value: &Value| value.as_f64().unwrap_or(f64::NAN));
            let (truth, idle) =
                (frame_sleep_ms * 1e8 / number(&live["frame_ns"]["mean"]), number(&live["gpu_idle_percent"]));
            let blamed = sleep_ms == 0 || live["idle_causes"][0]["cause"] == "sleep";
            let right = (idle - truth).abs() <= TOLERANCE_POINTS && live["verdict"] == verdict && blamed;
            let (option, mark) = (if option.is_empty() { "none" } else { option }, if right { "" } else { "  WRONG" });
            println!("{option:<16}{command:<9}{truth:>9.1}%{idle:>13.1}%  {}{mark}", live["verdict"]);
            passed &= right;
        }
    }
    passed
}
