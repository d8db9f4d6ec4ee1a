//! Draws of microseconds are timed truly on the test GPU, and `doctor --accuracy` finds out a GPU whose timers lie.

use scene_harness::{Sandbox, program, test_gpu};
use serde_json::Value;

/// More than a batch holds.
const EQUAL_DRAWS: usize = 70;
/// A busy machine can spoil one profile, where a fault spoils every one.
const ATTEMPTS: usize = 5;

/// Many equal draws of some tens of microseconds, after a long one that they overlap.
fn equal_short_draws_read_their_true_time(mut sandbox: Sandbox, scene: &str, options: &str, method: &str) {
    sandbox.set("XDG_CACHE_HOME", sandbox.path("../cache-accuracy").display().to_string());
    let costs = ["vertex"; 1 + EQUAL_DRAWS].join(",");
    let game = |more: &str| {
        let words = format!("planted {options} --load 0.01 --scaled 0 --scale 30 {more}");
        Vec::from_iter([program(scene)].into_iter().chain(words.split_whitespace().map(String::from)))
    };
    let frames = game(&format!("--costs {costs} --frames 3"));
    sandbox.start_retake("run --frame 1 -o frame.rtk", &frames).finish().ok();
    let mut seen = Vec::new();
    for _ in 0..ATTEMPTS {
        let true_ns = sandbox.run(&game("--costs vertex,vertex --truth")).json()[1]["ns"].as_f64().unwrap();
        let report = sandbox.retake("profile frame.rtk --budget 0 --json").json();
        let draws = &report["draws"].as_array().unwrap()[1..];
        let ratios: Vec<f64> = draws.iter().map(|draw| draw["gpu_ns"].as_f64().unwrap() / true_ns).collect();
        assert_eq!((ratios.len(), &report["method"]["copied_draws"]), (EQUAL_DRAWS, &EQUAL_DRAWS.into()));
        if report["method"]["name"] == method && ratios.iter().all(|ratio| (0.75..1.33).contains(ratio)) {
            return test_gpu::assert_no_fault(&sandbox);
        }
        seen.push(format!("by {}, of {true_ns} ns: {ratios:.2?}", report["method"]));
    }
    panic!("the draws never read their true time:\n{}", seen.join("\n"));
}

#[test]
fn short_opengl_draws_read_their_true_time_despite_batches_overlap_and_a_ramping_clock() {
    let mut sandbox = Sandbox::new("accuracy-opengl");
    test_gpu::opengl(&mut sandbox, "all");
    equal_short_draws_read_their_true_time(sandbox, "gl-scene", "", "timestamps around each draw, between barriers");
}

#[test]
fn short_vulkan_draws_read_their_true_time_despite_overlap_and_a_ramping_clock() {
    let mut sandbox = Sandbox::new("accuracy-vulkan");
    // Longer than the two timestamps between draws take, which would otherwise hide it.
    test_gpu::vulkan(&mut sandbox, "all,overlap=80");
    let (options, method) = ("--never-present --mark-frames", "a render pass for each draw, between barriers");
    equal_short_draws_read_their_true_time(sandbox, "vulkan-scene", options, method);
}

/// Vulkan's self-test compares timestamps with timestamps, so only the scene's own clock can show this.
#[test]
fn doctor_finds_out_timestamps_that_run_fast() {
    let mut sandbox = Sandbox::new("accuracy-doctor");
    test_gpu::vulkan(&mut sandbox, "speed=1,fast-timestamps=4");
    let doctor = sandbox.retake("doctor --accuracy --api vulkan --budget 0 --json").exits(1);
    let report: Value = serde_json::from_str(&doctor.stdout).unwrap();
    let named =
        |name: &str| Vec::from_iter(report["checks"].as_array().unwrap().iter().filter(|it| it["name"] == name));
    let is_found = |check: &&Value| check["status"] == "failed" && check["error_percent"].as_f64() > Some(20.0);
    let counts = ["Vulkan time", "Vulkan idle", "Vulkan limiter"].map(|name| named(name).len());
    assert_eq!((counts, &named("Vulkan scene")[0]["status"]), ([9, 3, 7], &"ok".into()), "{report:#}");
    assert!(named("Vulkan time").iter().all(is_found), "{report:#}");
}

#[test]
fn doctor_names_a_device_that_is_not_there() {
    let doctor = Sandbox::new("accuracy-no-device").retake("doctor --accuracy --api vulkan --device nowhere").exits(1);
    assert!(doctor.stdout.contains("no device is named \"nowhere\""), "{}", doctor.stdout);
}
