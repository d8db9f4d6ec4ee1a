//! Hardware counters in `retake profile`, from the test GPU and from a stand-in for NVML.

use scene_harness::{Sandbox, test_gpu};
use serde_json::{Value, json};

const SCENE: &str = "planted --costs blend,trivial,compute --load 0.1";
/// The vertices of its two draws, and the groups of its dispatch.
const ITEMS: [f64; 3] = [6.0, 3.0, 512.0];
const PROFILE: &str = "profile frame.rtk --budget 0 --json";
/// A faster GPU would get more work from the self-test, which takes as much longer in truth.
const TRAITS: &str = "speed=1,counters";

fn captured(test: &str, scenes: &str) -> Sandbox {
    Sandbox::with_capture(&format!("counters-{test}"), scenes, SCENE)
}

fn reading(report: &Value, draw: usize) -> &Value {
    let readings = report["counters"]["readings"].as_array().unwrap();
    readings.iter().find(|it| it["draw"] == draw).unwrap_or_else(|| panic!("draw {draw} is not in {readings:?}"))
}

/// Each counter's name, units and value, in the report's order.
fn figures(reading: &Value) -> Value {
    reading["counters"].as_array().unwrap().iter().map(|it| json!([it["name"], it["units"], it["value"]])).collect()
}

fn cores(draw: usize) -> Value {
    if draw == 2 { json!(["compute"]) } else { json!(["vertex", "fragment"]) }
}

/// The rest of the profile is whole, and a note on the counters has these words.
#[track_caller]
fn assert_left_out(report: &Value, words: &str) {
    assert!(report["draws"].as_array().unwrap().iter().all(|draw| draw["gpu_ns"].is_u64() && draw["sol"].is_object()));
    assert_eq!(report["counters"]["readings"], json!([]));
    let is_about = |note: &&Value| note["subject"] == "hardware counters";
    let note = report["notes"].as_array().unwrap().iter().find(is_about).map(|note| note["detail"].as_str().unwrap());
    assert!(note.is_some_and(|note| note.contains(words)), "no {words:?} in {}", report["notes"]);
}

#[test]
fn vulkan_counters_take_several_passes_and_reach_every_report() {
    let mut sandbox = captured("vulkan", "vulkan-scene");
    test_gpu::vulkan(&mut sandbox, TRAITS);
    sandbox.retake("profile frame.rtk --budget 0 --save saved.rtp").ok();
    test_gpu::assert_no_fault(&sandbox);

    let report = sandbox.retake("profile saved.rtp --json --html page.html").json();
    assert!(report["counters"]["source"] == "VK_KHR_performance_query" && report["counters"]["passes"] == 3);
    for (draw, items) in ITEMS.into_iter().enumerate() {
        let expected = json!([
            ["VALU Busy", cores(draw), 75.0],
            ["SALU Busy", cores(draw), 12.5],
            ["VRAM read size", ["memory"], 16.0 * items],
            ["VRAM write size", ["memory"], 4.0 * items],
            ["Waves", cores(draw), items],
        ]);
        assert_eq!(figures(reading(&report, draw)), expected);
    }
    let line = "compute: vector arithmetic busy 75%";
    let text = sandbox.retake("profile saved.rtp").ok().stdout;
    assert!(
        text.contains("Hardware counters, from VK_KHR") && text.contains(&format!("draw 2       {line}")),
        "{text}"
    );
    assert!(sandbox.text("page.html").contains(line));
}

#[test]
fn vulkan_counters_of_a_whole_command_buffer_are_not_given_to_one_draw() {
    let mut sandbox = captured("per-submit", "vulkan-scene");
    test_gpu::vulkan(&mut sandbox, &format!("{TRAITS},counters-per-submit"));
    let report = sandbox.retake(PROFILE).json();
    test_gpu::assert_no_fault(&sandbox);
    let [only] = &report["counters"]["readings"].as_array().unwrap()[..] else { panic!("{}", report["counters"]) };
    assert_eq!(only["draw"], Value::Null);
    assert_eq!(figures(only)[4], json!(["Waves", ["vertex", "fragment", "compute"], ITEMS.iter().sum::<f64>()]));
}

#[test]
fn a_refused_lock_or_a_crash_costs_only_the_counters() {
    let mut sandbox = captured("vulkan-faults", "vulkan-scene");
    test_gpu::vulkan(&mut sandbox, &format!("{TRAITS},counters-refused"));
    assert_left_out(&sandbox.retake(PROFILE).json(), "refused the profiling lock");
    test_gpu::assert_no_fault(&sandbox);

    sandbox.set("RETAKE_TEST_GPU", format!("{TRAITS},counters-crash"));
    assert_left_out(&sandbox.retake(PROFILE).json(), "crashed");
    let unasked = sandbox.retake(&format!("{PROFILE} --no-counters")).json();
    assert!(unasked["counters"]["source"].is_null() && !unasked["notes"].to_string().contains("counters"));
}

#[test]
fn amd_monitors_give_shares_of_the_active_cycles() {
    let mut sandbox = captured("amd", "gl-scene");
    test_gpu::opengl(&mut sandbox, TRAITS);
    sandbox.set("MESA_EXTENSION_OVERRIDE", "+GL_AMD_performance_monitor");
    let report = sandbox.retake(PROFILE).json();
    assert!(report["counters"]["source"] == "GL_AMD_performance_monitor" && report["counters"]["passes"] == 3);
    for (draw, items) in ITEMS.into_iter().enumerate() {
        let expected = json!([
            ["VALU Busy", cores(draw), 75.0],
            ["GRBM_0013", ["texture"], 65.0],
            ["GRBM_0011", cores(draw), 55.0],
            ["GRBM_0006", ["blend"], 30.0],
            ["Waves", cores(draw), items],
        ]);
        assert_eq!(figures(reading(&report, draw)), expected);
    }
    sandbox.set("RETAKE_TEST_GPU", format!("{TRAITS},counters-refused"));
    assert_left_out(&sandbox.retake(PROFILE).json(), "would not start a monitor");
}

#[test]
fn intel_queries_are_preferred_and_their_permission_is_named() {
    let mut sandbox = captured("intel", "gl-scene");
    test_gpu::opengl(&mut sandbox, TRAITS);
    sandbox.set("MESA_EXTENSION_OVERRIDE", "+GL_AMD_performance_monitor +GL_INTEL_performance_query");
    let report = sandbox.retake(PROFILE).json();
    assert!(report["counters"]["source"] == "GL_INTEL_performance_query" && report["counters"]["passes"] == 2);
    let expected = json!([
        ["EU Active", cores(0), 75.0],
        ["GTI Read Throughput", ["memory"], 16.0 * ITEMS[0]],
        ["VS Threads Dispatched", ["vertex"], ITEMS[0]],
        ["VF Bottleneck", ["vertex"], 12.5],
    ]);
    assert_eq!(figures(reading(&report, 0)), expected);

    sandbox.set("RETAKE_TEST_GPU", format!("{TRAITS},counters-refused"));
    assert_left_out(&sandbox.retake(PROFILE).json(), "dev.i915.perf_stream_paranoid=0 (dev.xe.observation_paranoid=0");
}

#[test]
fn nvml_is_read_around_the_whole_frame() {
    let mut sandbox = captured("nvml", "vulkan-scene");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/counters/nvml.c");
    sandbox.run(&["cc", "-shared", "-fPIC", source, "-o", "libnvidia-ml.so.1"]).ok();
    test_gpu::vulkan(&mut sandbox, "speed=1");
    sandbox.prepend("LD_LIBRARY_PATH", &sandbox.path("").display().to_string());
    let counters = sandbox.retake(PROFILE).json()["counters"].take();
    assert!(counters["source"] == "NVML GPM" && counters["readings"][0]["scope"] == "whole frame", "{counters}");
    let cores = ["vertex", "fragment", "compute"];
    let expected = json!([
        ["NVML_GPM_METRIC_SM_UTIL", cores, 80.0],
        ["NVML_GPM_METRIC_DRAM_BW_UTIL", ["memory"], 20.0],
        ["NVML_GPM_METRIC_SM_OCCUPANCY", cores, 30.0],
        ["NVML_GPM_METRIC_GRAPHICS_UTIL", [], 50.0],
    ]);
    assert_eq!(figures(&counters["readings"][0]), expected);

    for (case, words) in [("refused", "NVML_ERROR_NO_PERMISSION"), ("old-gpu", "Hopper")] {
        sandbox.set("NVML_CASE", case);
        assert_left_out(&sandbox.retake(PROFILE).json(), words);
    }
    sandbox.set("NVML_CASE", "other-gpu");
    assert_eq!(sandbox.retake(PROFILE).json()["counters"]["source"], Value::Null);
}
