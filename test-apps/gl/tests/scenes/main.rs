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
    triggers::add(&mut suite, &case("triangle", "--platform glx"));
    layered::add(&mut suite);
    replaying::add(&mut suite);
    bad_input::add(&mut suite);
    suite.run()
}
