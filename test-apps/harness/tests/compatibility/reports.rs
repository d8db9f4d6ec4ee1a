//! Reports that follow from the golden files alone, value for value.

use crate::{GOLDEN, snapshot, snapshot_shape, without_drivers};
use retake_analysis::Report;
use retake_report::{saved, terminal};
use serde_json::json;

/// A test for each command, which compares what it prints with the snapshot of that name.
macro_rules! printed {
    ($($name:ident: $arguments:literal,)*) => {$(
        #[test]
        fn $name() {
            snapshot(stringify!($name), &without_drivers(stringify!($name)).retake($arguments).ok().stdout);
        }
    )*};
}

printed! {
    info_opengl: "info v1-opengl.rtk",
    info_opengl_json: "info v1-opengl.rtk --json",
    info_vulkan_json: "info v1-vulkan.rtk --json",
    dump_opengl: "dump v1-opengl.rtk --no-setup",
    dump_opengl_json: "dump v1-opengl.rtk --json",
    dump_vulkan: "dump v1-vulkan.rtk --no-setup",
    dump_vulkan_json: "dump v1-vulkan.rtk --json",
    profile_opengl: "profile v1-opengl.rtp",
    profile_opengl_json: "profile v1-opengl.rtp --json",
    profile_vulkan: "profile v1-vulkan.rtp",
    profile_vulkan_json: "profile v1-vulkan.rtp --json",
    profile_run: "profile v1-run.rtp",
    profile_several: "profile v1-markers.rtp v1-vulkan-swiftshader.rtp --top 1",
    diff_opengl: "diff v1-opengl.rtp v1-opengl-changed.rtp",
    diff_opengl_json: "diff v1-opengl.rtp v1-opengl-changed.rtp --json",
    diff_drivers: "diff v1-vulkan.rtp v1-vulkan-swiftshader.rtp",
}

#[test]
fn csv() {
    let sandbox = without_drivers("csv");
    for name in ["opengl", "vulkan", "markers"] {
        sandbox.retake(&format!("profile v1-{name}.rtp --csv {name}.csv")).ok();
        snapshot(&format!("csv_{name}"), &sandbox.text(&format!("{name}.csv")).replace('\x1b', "\\e"));
    }
}

#[test]
fn perfetto() {
    let sandbox = without_drivers("perfetto");
    sandbox.retake("profile v1-vulkan.rtp --perfetto trace.json").ok();
    snapshot("perfetto", &sandbox.text("trace.json"));
}

/// Perfetto requires the slices of a track to nest. The run's slow frames lie so close that they share neighbours.
#[test]
fn the_slices_of_a_saved_runs_trace_nest() {
    let sandbox = without_drivers("perfetto-run");
    sandbox.retake("profile v1-run.rtp --perfetto trace.json").ok();
    let (trace, mut tracks) = (sandbox.json("trace.json"), std::collections::BTreeMap::<_, Vec<_>>::new());
    for event in trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X") {
        let [start, length] = ["ts", "dur"].map(|field| (event[field].as_f64().unwrap() * 1e3).round() as i64);
        tracks.entry(event["tid"].as_u64().unwrap()).or_default().push((
            start,
            -length,
            event["name"].as_str().unwrap(),
        ));
    }
    assert!(tracks.values().flatten().any(|slice| slice.2.contains("planted_function")));
    for mut slices in tracks.into_values() {
        slices.sort_unstable();
        assert!(slices.windows(2).all(|two| two[0] != two[1] || !two[0].2.starts_with("frame ")), "{slices:?}");
        let mut open_ends = Vec::new();
        for (start, negated, name) in slices {
            open_ends.retain(|end| *end > start);
            assert!(open_ends.iter().all(|end| *end >= start - negated), "{name} at {start} overlaps");
            open_ends.push(start - negated);
        }
    }
}

#[test]
fn several_files_give_an_array_of_their_reports() {
    let sandbox = without_drivers("several");
    let report = |files: &str| sandbox.retake(&format!("profile {files} --json")).json();
    assert_eq!(report("v1-opengl.rtp v1-vulkan.rtp"), json!([report("v1-opengl.rtp"), report("v1-vulkan.rtp")]));
}

/// The golden profiles come from a steady scene on a software driver, so these are written into one.
#[test]
fn hitches_and_the_load_of_a_real_gpu() {
    let sandbox = without_drivers("hitches");
    let mut profile = sandbox.json("v1-opengl.rtp");
    profile["system"] =
        json!([{"source": "NVML", "device": "GPU", "busy_percent": 50.0, "clock_mhz": 1500, "memory_clock_mhz": 7000}]);
    let end_ns = &mut profile["timeline"]["frames"].as_array_mut().unwrap().last_mut().unwrap()["end_ns"];
    *end_ns = (end_ns.as_u64().unwrap() + 1_000_000_000).into();
    std::fs::write(sandbox.path("hitch.rtp"), profile.to_string()).unwrap();
    snapshot_shape("live_shape", &sandbox.retake("profile hitch.rtp --json").json()["live"], &[]);
}

#[test]
fn the_functions_and_stacks_of_a_saved_run() {
    snapshot_shape("run_shape", &without_drivers("run-shape").retake("profile v1-run.rtp --json").json(), &[]);
}

fn golden_report(file: &str) -> Report {
    Report::of(&saved::parse(&std::fs::read(format!("{GOLDEN}/{file}")).unwrap()).unwrap())
}

/// The command prints this only of what it has just measured.
#[test]
fn side_by_side() {
    let [one, other] = ["v1-vulkan.rtp", "v1-vulkan-swiftshader.rtp"].map(golden_report);
    snapshot("side_by_side", &terminal::side_by_side(&[("lavapipe", &one), ("swiftshader", &other)], 8));
}

/// The command prints this only of what it has just measured.
#[test]
fn monitor() {
    snapshot("monitor", &terminal::monitor("game", &golden_report("v1-opengl.rtp").live.unwrap(), 10));
}
