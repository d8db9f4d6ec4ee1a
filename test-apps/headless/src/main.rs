//! Captures, replays and profiles one scene on the driver that the environment selects, with no display.
//!
//! `headless-scene` lists the scenes, and `headless-scene NAME` checks one. A failed check is a panic.

use scene_harness::{Sandbox, TestCase, program};
use std::process::ExitCode;

/// For a scene that this driver cannot run even without Retake, as in Automake's tests.
const SKIPPED: u8 = 77;

fn cases() -> impl Iterator<Item = (String, TestCase)> {
    let pbuffers = gl_scenes::SCENES.iter().filter(|(_, scene)| scene.platform == gl_scenes::Platform::Pbuffer);
    let opengl = pbuffers.map(|(name, scene)| {
        let api = if scene.profile.is_es() { "opengl-es" } else { "opengl" };
        (format!("opengl-{name}"), case(&[&program("gl-scene"), name], api, scene.draws, scene.max_bytes))
    });
    let vulkan = vulkan_scenes::SCENES.iter().map(|(name, scene)| {
        let command = [&program("vulkan-scene"), *name, "--never-present", "--mark-frames"];
        (format!("vulkan-{name}"), case(&command, "vulkan", scene.draws, scene.max_bytes))
    });
    opengl.chain(vulkan)
}

fn case(command: &[&str], api: &'static str, draws: u64, max_bytes: u64) -> TestCase {
    let command = command.iter().map(ToString::to_string).collect();
    TestCase { command, api, draws, max_bytes, needs_display: false, by_submit: false }
}

fn main() -> ExitCode {
    let Some(wanted) = std::env::args().nth(1) else {
        cases().for_each(|(name, _)| println!("{name}"));
        return ExitCode::SUCCESS;
    };
    let Some((name, case)) = cases().find(|(name, _)| *name == wanted) else {
        eprintln!("there is no scene called {wanted}");
        return ExitCode::from(2);
    };
    let mut sandbox = Sandbox::on_selected_driver(&name);
    let bare = sandbox.run(&case.with("--frames 2"));
    if bare.status != Some(0) {
        println!("it does not run here even without Retake: {bare}");
        return ExitCode::from(SKIPPED);
    }
    case.round_trip(&mut sandbox, drop);
    case.profile(&sandbox);
    let info = sandbox.retake("info frame.rtk --json").json();
    println!("on {}", info["driver"]["device"]);
    ExitCode::SUCCESS
}
