//! The CPU's side: planted stalls get their causes and their functions. The stalls are far longer than any noise.

use scene_harness::{Sandbox, program};
use serde_json::Value;

fn on_both(name: &str, test: impl Fn(&Sandbox, &dyn Fn(&str) -> Vec<String>)) {
    for scene in ["gl-scene", "vulkan-scene"] {
        let mut sandbox = Sandbox::new(&format!("{name}-{scene}"));
        sandbox.open_display();
        test(&sandbox, &|options| {
            [program(scene), "stalls".into()].into_iter().chain(options.split(' ').map(String::from)).collect()
        });
    }
}

#[track_caller]
fn assert_planted(function: &Value) {
    let (name, module) = (function["name"].as_str().unwrap_or(""), function["module"].as_str().unwrap_or(""));
    assert!(name.ends_with("::planted_function") && module.ends_with("-scene"), "{function}");
}

#[test]
fn the_costly_function_is_named_on_whichever_thread_holds_the_frame_up() {
    on_both("function", |sandbox, game| {
        for (stall, thread) in [("function", "-scene"), ("worker", "physics")] {
            let game = game(&format!("--frames 12 --stall {stall} --stall-ms 60"));
            let live = &sandbox
                .start_retake("monitor --json --flamegraph a.svg --perfetto a.json", &game)
                .finish()
                .json()["live"];
            assert_planted(&live["functions"][0]);
            assert!(live["functions"][0]["thread"].as_str().unwrap().ends_with(thread), "{live}");
            assert!(sandbox.text("a.svg").contains("planted_function"));
            assert!(
                ["planted_function", "\"update\""].iter().all(|name| sandbox.text("a.json").matches(name).count() > 5)
            );
        }
    });
}

/// With no window, the first `glFinish` passes for a frame's end until the swap comes.
#[test]
fn the_second_frame_is_not_charged_with_the_end_of_the_first() {
    let game = Vec::from_iter(
        [&program("gl-scene"), "planted", "--costs", "trivial", "--frames", "4", "--sleep-end", "600"]
            .map(String::from),
    );
    let report = Sandbox::new("second-frame").start_retake("monitor --json", &game).finish().json();
    assert!(report["live"]["frame_ns"]["max"].as_u64().unwrap() < 2 * 600_000_000, "{report}");
}

#[test]
fn with_no_sampling_the_thread_is_still_named() {
    on_both("unsampled", |sandbox, game| {
        let run =
            sandbox.start_retake("monitor --json --no-sampling", &game("--frames 8 --stall worker --stall-ms 200"));
        let live = &run.finish().json()["live"];
        assert!(live["threads"][0]["name"] == "physics" && live["functions"][0].is_null(), "{live}");
        assert!(live["notes"].to_string().contains("sampling was switched off"), "{live}");
    });
}

#[test]
fn a_hitch_is_caught_with_its_stacks_and_the_next_frame_is_captured() {
    on_both("on-hitch", |sandbox, game| {
        let game = game("--frames 60 --stall worker --stall-every 20 --stall-ms 900");
        sandbox
            .start_retake("run --on-hitch 800 --exit --stacks -o a.rtk", &game)
            .finish()
            .ok()
            .says("frame 19 was a hitch");
        let live = &sandbox.retake("profile a.rtk --budget 0 --json --save a.rtp --flamegraph a.svg").json()["live"];
        assert_eq!(
            (&live["hitch_frame"], &live["captured_frame"], &live["hitches"][0]["frame"]),
            (&19.into(), &20.into(), &19.into())
        );
        assert_planted(&live["hitches"][0]["functions"][0]);
        assert!(sandbox.retake("profile a.rtp").stdout.contains("Frame 19 was the hitch"));
        sandbox.retake("replay a.rtk --verify").ok();
        let stack = &sandbox.retake("inspect a.rtk --draw 0 --json").json()["stack"];
        // Which of the scene's functions lie between these two depends on what the compiler inlined.
        let reaches_main = stack.as_array().unwrap().iter().any(|function| function["name"] == "main");
        assert!(stack[0]["name"].as_str().unwrap().contains("_scenes::") && reaches_main, "{stack}");
    });
}

#[test]
fn each_kind_of_hitch_has_its_cause() {
    on_both("causes", |sandbox, game| {
        for (stall, kind) in [("io", "io"), ("sleep", "sleep"), ("compile", "compile"), ("read-back", "wait")] {
            let game = game(&format!("--frames 30 --pause 5 --stall {stall} --stall-every 20 --stall-ms 700"));
            let live = &sandbox.start_retake("monitor --json", &game).finish().json()["live"];
            let hitch = live["hitches"].as_array().unwrap().iter().find(|hitch| hitch["frame"] == 19);
            assert_eq!(hitch.map(|hitch| &hitch["kind"]), Some(&kind.into()), "{live}");
            assert_eq!(live["compilations"]["ns"].as_u64() > Some(400_000_000), stall == "compile", "{live}");
            assert!(stall != "read-back" || live["slow_calls"].to_string().contains("planted_caller"), "{live}");
        }
    });
}

#[test]
fn a_saved_run_is_reported_and_compared() {
    on_both("saved-run", |sandbox, game| {
        for (name, ms) in [("a", 5), ("b", 150)] {
            let game = game(&format!("--frames 15 --stall function --stall-ms {ms}"));
            sandbox.start_retake(&format!("monitor --save {name}.rtp --html {name}.html"), &game).finish().ok();
        }
        assert!(sandbox.retake("profile b.rtp").ok().stdout.contains("1% low"));
        assert!(sandbox.text("b.html").contains("planted_function"));
        sandbox.retake("diff a.rtp a.rtp --fail-over 1000").ok();
        assert!(sandbox.retake("diff a.rtp b.rtp --fail-over 10").exits(1).stdout.contains("planted_function"));
    });
}

#[test]
fn a_capture_is_announced_on_the_desktop() {
    let mut sandbox = Sandbox::new("notify");
    std::fs::write(sandbox.path("notify-send"), "#!/bin/sh\necho \"$@\" > notified").unwrap();
    sandbox.run(&["chmod", "+x", "notify-send"]).ok();
    sandbox.set("PATH", format!("{}:/usr/bin:/bin", sandbox.path("").display()));
    sandbox.set("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    sandbox
        .start_retake("run --after 0 -o a<b.rtk", &[program("gl-scene"), "triangle".into(), "--frames=200".into()])
        .finish()
        .ok();
    scene_harness::wait_until("the notification", || {
        std::fs::read_to_string(sandbox.path("notified")).is_ok_and(|it| it.contains("a&lt;b.rtk"))
    });
}
