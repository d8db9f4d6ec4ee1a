//! The keys and types of the JSON documents whose values depend on the machine.

use crate::{snapshot_shape, with_golden_files};
use scene_harness::{Sandbox, program};

fn scene(options: &str) -> Vec<String> {
    [program("gl-scene")].into_iter().chain(options.split(' ').map(String::from)).collect()
}

/// What these hold depends on the times that were read. The reports of the golden profiles show all of it.
const ANALYSED: [&str; 9] =
    [".live", ".frame", ".findings", ".ranges", ".draws", ".other_events", ".shaders", ".peaks", ".notes"];

#[test]
fn profile_on_machines() {
    let sandbox = with_golden_files("on");
    let reports = sandbox.retake("profile v1-vulkan.rtk --budget 0 --on . --on . --json").json();
    assert_eq!(reports.as_array().unwrap().len(), 2);
    // The ratio is a number or null, as this driver is the capture's or another.
    snapshot_shape("profile_on_shape", &reports[0], &[&ANALYSED[..], &[".picture.psnr_db"]].concat());
}

#[test]
fn monitor() {
    let sandbox = Sandbox::new("compatibility-monitor");
    let report =
        sandbox.start_retake("monitor --json", &scene("planted --costs trivial --sleep-end 20")).finish().json();
    // The report of the golden run shows what is sampled.
    let sampled = [".live.functions", ".live.driver_functions", ".live.slow_calls", ".live.threads"];
    let varying = [".live.hitches", ".live.idle_causes[].call", ".live.notes", ".live.system", ".live.capped"];
    snapshot_shape("monitor_shape", &report, &[&varying[..], &sampled].concat());
}

#[test]
fn ps() {
    let mut sandbox = Sandbox::new("compatibility-ps");
    let _folder = sandbox.own_runtime_folder();
    let mut game = sandbox.start_retake("run", &scene("triangle --frames 1000000 --pause 20 --until stop"));
    game.until("a frame", |game| game.stdout().contains("drew frame 1"));
    snapshot_shape("ps_shape", &sandbox.retake("ps --json").json(), &[]);
    std::fs::write(sandbox.path("stop"), "").unwrap();
    game.finish().ok();
}

/// With one API missing, so that some checks pass and one fails.
#[test]
fn doctor() {
    let mut sandbox = Sandbox::new("compatibility-doctor");
    sandbox.set("VK_ICD_FILENAMES", "no-such-driver.json");
    let report = serde_json::from_str(&sandbox.retake("doctor --json").exits(1).stdout).unwrap();
    snapshot_shape("doctor_shape", &report, &[]);
}
