//! Captures, replays and profiles every OpenGL scene through the `retake` binary.

mod bad_input;
mod layered;
mod replaying;

use gl_scenes::{Platform, SCENES, Scene};
use scene_harness::{Suite, TestCase, triggers};

const OPENED: &str = env!("CARGO_BIN_EXE_gl-scene");
const LINKED: &str = env!("CARGO_BIN_EXE_gl-scene-linked");

/// The scene called `name`, with `options` on its command line.
fn case(name: &str, options: &str) -> TestCase {
    let Scene { profile, draws, platform, max_bytes, .. } = *scene_kit::find(SCENES, name);
    TestCase {
        command: [OPENED, name].into_iter().chain(options.split_whitespace()).map(String::from).collect(),
        api: if profile.is_es() || options.contains("--profile es") { "opengl-es" } else { "opengl" },
        draws,
        max_bytes,
        by_submit: false,
        needs_display: platform != Platform::Pbuffer || options.contains("glx") || options.contains("egl-window"),
    }
}

fn main() {
    let mut suite = Suite::new("gl");
    for (name, _) in SCENES {
        suite.add(name, |sandbox| {
            let case = case(name, "");
            case.round_trip(sandbox, drop);
            case.profile(sandbox);
        });
    }
    let mut round_trip =
        |name: &str, case: TestCase| suite.add(name, move |sandbox| drop(case.round_trip(sandbox, drop)));
    // Every platform meets every way of finding GL's functions, and every profile.
    for (platform, lookup, profile) in [
        ("pbuffer", "linked", "es3"),
        ("pbuffer", "dlsym", "compatibility"),
        ("pbuffer", "get-proc-address", "es2"),
        ("glx", "linked", "compatibility"),
        ("glx", "dlsym", "core"),
        ("glx", "get-proc-address", "es3"),
        ("egl-window", "linked", "core"),
        ("egl-window", "dlsym", "es2"),
        ("egl-window", "get-proc-address", "compatibility"),
    ] {
        let mut case = case("triangle", &format!("--platform {platform} --profile {profile}"));
        match lookup {
            "linked" => case.command[0] = LINKED.into(),
            _ => case.command = case.with(&format!("--lookup {lookup}")),
        }
        round_trip(&format!("platform-{platform}-{lookup}-{profile}"), case);
    }
    for name in ["never-clearing", "multisampled-window", "shared-contexts", "worker-thread"] {
        round_trip(&format!("{name}-on-glx"), case(name, "--platform glx"));
    }
    suite.add("per-target-blending-is-examined", |sandbox| {
        sandbox
            .start_retake("run --frame 2 --exit -o frame.rtk", &case("per-target-blending", "").command)
            .finish()
            .ok();
        let report = sandbox.retake("profile frame.rtk --json").json();
        for draw in report["draws"].as_array().unwrap().iter().filter(|draw| draw["gpu_ns"] != 0) {
            assert!(
                draw["experiments"].as_array().unwrap().iter().any(|it| it["experiment"] == "no_blending"),
                "{draw}"
            );
        }
    });
    suite.add("a-resize-inside-the-frame-is-named", |sandbox| {
        sandbox.open_display();
        let game = case("triangle", "--platform glx --resize-in 2").command;
        sandbox.start_retake("run --frame 2 -o frame.rtk", &game).finish().ok().says("to 100×50 during the capture");
    });
    suite.add("the-window-that-ends-frames-is-named-and-can-be-chosen", |sandbox| {
        sandbox.open_display();
        let game = case("two-windows", "").command;
        sandbox.start_retake("run --frame 5 -o a.rtk", &game).finish().ok().says("--window 2 follows window 2 (40×30)");
        sandbox.start_retake("run --frame 5 --window 2 --check -o b.rtk", &game).finish().ok().says("3 draws");
        assert_eq!(sandbox.replay("b.rtk", "b.png").width, 40);
    });
    suite.add("a-group-that-is-open-as-the-frame-begins-holds-its-draws", |sandbox| {
        sandbox.start_retake("run --frame 5 -o a.rtk", &case("debug-groups", "").command).finish().ok();
        let ranges = &sandbox.retake("profile a.rtk --budget 0 --json").json()["ranges"];
        let group = ranges.as_array().unwrap().iter().find(|range| range["name"] == "frame").unwrap();
        assert_eq!(group["draws"], 2);
    });
    triggers::add(&mut suite, &case("triangle", "--platform glx"));
    layered::add(&mut suite);
    replaying::add(&mut suite);
    bad_input::add(&mut suite);
    suite.run()
}
