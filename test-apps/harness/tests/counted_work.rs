//! The work that a profile counts is the work that the `counted-work` scenes are known to do. No time is looked at.

use scene_harness::{Sandbox, program, test_gpu, validation};
use serde_json::Value;

/// The dispatch's invocations, the draw's pixels, and the triangles of the geometry shader.
const ITEMS: f64 = 4096.0;

/// The report, and the saved measurements.
fn profile(sandbox: &Sandbox, scene: &str, options: &[&str]) -> (Value, Value) {
    let game = Vec::from_iter([&*program(scene), "counted-work"].iter().chain(options).map(ToString::to_string));
    sandbox.start_retake("run --frame 2 --exit -o frame.rtk", &game).finish().ok();
    let run = sandbox.retake("profile frame.rtk --budget 200 --json --save frame.rtp").ok();
    assert!(![&run.stdout, &run.stderr].iter().any(|text| text.contains("Validation Error")), "{run}");
    (run.json(), sandbox.json("frame.rtp")["measurements"].take())
}

/// For each item, of the demands whose text holds these words.
fn each(draw: &Value, words: &str) -> f64 {
    let named = draw["demands"].as_array().unwrap().iter().filter(|it| it["text"].as_str().unwrap().contains(words));
    named.map(|demand| demand["amount"].as_f64().unwrap()).sum::<f64>() / ITEMS
}

#[track_caller]
fn assert_counts(draw: &Value, expected: &[(&str, f64, f64)]) {
    for &(words, least, most) in expected {
        assert!((least..=most).contains(&each(draw, words)), "{} {words} in {:#}", each(draw, words), draw["demands"]);
    }
    let demands = draw["demands"].as_array().unwrap();
    assert!(demands.iter().all(|demand| demand["peak_per_second"].as_f64() > Some(0.0)), "{demands:#?}");
}

fn assert_counted(report: &Value, measured: &Value) {
    let (dispatch, draw) = (&report["draws"][0], &report["draws"][1]);
    // Where invocations differ, the figures are means over 256 of them.
    assert_counts(
        dispatch,
        &[
            ("invocations of the compute shader", 1.0, 1.0),
            ("vectors read from buffers", 2.0, 2.0),
            ("vectors written to buffers", 2.0, 2.0),
            ("numbers read from shared memory", 6.0, 10.0),
            ("numbers written to shared memory", 1.0, 1.0),
            ("waits at barriers", 1.0, 1.0),
            ("atomic operations", 0.12, 0.38),
            ("fetches from", 1.0, 1.0),
        ],
    );
    let mut tried =
        Vec::from_iter(dispatch["experiments"].as_array().unwrap().iter().map(|it| it["experiment"].as_str().unwrap()));
    tried.sort_unstable();
    assert_eq!(
        tried,
        ["fewer_groups", "no_barriers", "no_fetches", "no_reads", "no_writes", "unchanged"],
        "{:#}",
        report["notes"]
    );
    assert_eq!(dispatch["limiter"]["source"], "experiment");

    assert_counts(draw, &[("(16×16 R", 29.0, 40.0), ("sines", 0.0, 0.0)]);
    let demands = &measured["demands"][draw["event"].to_string()];
    let fetches = demands["items"].as_array().unwrap().iter().find_map(|demand| demand["task"].get("fetches")).unwrap();
    assert_eq!(fetches["footprint"][0].as_f64().unwrap().round(), 8.0, "{fetches}");
    assert!((29.0..36.0).contains(&demands["loops"][0]["trips"].as_f64().unwrap()), "{demands}");
    for note in report["notes"].as_array().unwrap() {
        assert!(!["counted work", "experiments"].contains(&note["subject"].as_str().unwrap()), "{note}");
    }
}

#[test]
fn opengl_work_is_counted() {
    let (report, measured) = profile(&Sandbox::new("counted-gl"), "gl-scene", &[]);
    assert_counted(&report, &measured);
    let geometry =
        [("invocations of the geometry shader", 1.0, 1.0), ("sines and cosines in the geometry", 40.0, 40.0)];
    assert_counts(&report["draws"][2], &geometry);
}

#[test]
fn opengl_es_work_is_counted() {
    let (report, measured) = profile(&Sandbox::new("counted-es"), "gl-scene", &["--profile", "es3"]);
    assert_counted(&report, &measured);
}

#[test]
fn vulkan_work_is_counted() {
    let mut sandbox = Sandbox::new("counted-vulkan");
    sandbox.open_display();
    validation::enable(&mut sandbox);
    let (report, measured) = profile(&sandbox, "vulkan-scene", &[]);
    assert_counted(&report, &measured);
}

/// The test GPU's copies take the time that its model says, whatever this machine does.
#[test]
fn the_peak_of_memory_is_not_that_of_a_cache() {
    for (scene, rig) in [("gl-scene", test_gpu::opengl as fn(&mut Sandbox, &str)), ("vulkan-scene", test_gpu::vulkan)] {
        let mut sandbox = Sandbox::with_capture(&format!("cache-{scene}"), scene, "triangle");
        let [cached, uncached] = ["cache=128", "-cache"].map(|traits| {
            rig(&mut sandbox, traits);
            let report = sandbox.retake("profile frame.rtk --budget 0 --fresh-peaks --json").json();
            report["peaks"]["bytes"].as_f64().unwrap()
        });
        assert!(cached < 1.1 * uncached, "{cached} bytes a second with a cache, and {uncached} without");
    }
}

#[test]
fn shaders_too_old_for_buffers_and_fixed_function_are_traced() {
    for scene in ["triangle --profile es2", "texture-environment"] {
        let sandbox = Sandbox::with_capture("counted-old", "gl-scene", scene);
        sandbox.retake("profile frame.rtk --budget 0 --save frame.rtp").ok();
        let demands = sandbox.json("frame.rtp")["measurements"]["demands"].take();
        let demands = Vec::from_iter(demands.as_object().unwrap().values());
        assert!(demands.iter().all(|demands| demands["gaps"] == serde_json::json!([])), "{demands:#?}");
        let mut items = demands.iter().flat_map(|demands| demands["items"].as_array().unwrap());
        assert!(items.any(|item| item["task"]["fetches"]["footprint"].is_array()), "{scene}: {demands:#?}");
    }
}
