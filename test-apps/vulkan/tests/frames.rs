//! What a capture holds of a frame, and what it does without: other frames' work, and data that is not read.

use scene_harness::{Sandbox, TestCase, assert_same, drivers, triggers::replays_truly};

fn case(sandbox: &mut Sandbox, name: &str) -> TestCase {
    let scene = scene_kit::find(vulkan_scenes::SCENES, name);
    sandbox.open_display();
    if scene.needs_newer_driver {
        drivers::use_newer_lavapipe(sandbox);
    }
    let command = vec![env!("CARGO_BIN_EXE_vulkan-scene").into(), name.into()];
    let (draws, max_bytes) = (scene.draws, scene.max_bytes);
    TestCase { command, api: "vulkan", draws, max_bytes, needs_display: true, by_submit: false }
}

fn file_bytes(sandbox: &Sandbox) -> Vec<u8> {
    std::fs::read(sandbox.path("frame.rtk")).unwrap()
}

fn has_note(document: &serde_json::Value, subject: &str) -> bool {
    document["notes"].as_array().unwrap().iter().any(|note| note["subject"] == subject)
}

#[test]
fn numbered_frames_hold_their_own_draws_however_late_they_are_presented() {
    let sandbox = &mut Sandbox::new("frames-numbered");
    let scene = case(sandbox, "late-present");
    for (frame, frames) in [(6, 1), (7, 1), (8, 3)] {
        let run = format!("run --frame {frame} --frames {frames} --overwrite -o frame.rtk");
        sandbox.start_retake(&run, &scene.with("--frames 14")).finish().ok();
        assert_eq!(replays_truly(sandbox, &scene, "frame.rtk", frames), frame);
    }
}

#[test]
fn a_first_frame_that_is_presented_late_gives_way_to_another_and_says_so() {
    let sandbox = &mut Sandbox::new("frames-first");
    let scene = case(sandbox, "late-present");
    sandbox.start_retake("run --frame 0 -o frame.rtk", &scene.command).finish().ok().says("presents late");
    assert_eq!(replays_truly(sandbox, &scene, "frame.rtk", 1), 3);
}

#[test]
fn a_triggered_capture_waits_for_a_frame_to_begin() {
    let sandbox = &mut Sandbox::new("frames-triggered");
    let (scene, _folder) = (case(sandbox, "late-present"), sandbox.own_runtime_folder());
    let mut game = sandbox.start_retake("run -o out/", &scene.with("--frames 1000000 --until stop --pause 20"));
    game.until("some frames", |game| game.stdout().contains("drew frame 4"));
    let files = [(); 3].map(|()| sandbox.retake("trigger").ok().stdout);
    std::fs::write(sandbox.path("stop"), "").unwrap();
    game.finish().ok();
    for file in files {
        replays_truly(sandbox, &scene, &format!("out/{}", file.trim().rsplit('/').next().unwrap()), 1);
    }
}

#[test]
fn a_capture_with_no_draws_is_warned_of() {
    let sandbox = &mut Sandbox::new("frames-no-draws");
    let scene = case(sandbox, "many-submits");
    let run = sandbox.start_retake("run --boundary submit --frame 0 -o frame.rtk", &scene.with("--frames 1"));
    run.finish().ok().says("no draws");
    assert!(has_note(&sandbox.retake("info frame.rtk --json").json(), "no draws"));
    assert!(has_note(&sandbox.retake("profile frame.rtk --budget 0 --json").json(), "no draws"));
}

#[test]
fn trimming_keeps_what_hidden_draws_read() {
    let sandbox = &mut Sandbox::new("frames-trimmed");
    let scene = case(sandbox, "unread-buffers");
    sandbox.start_retake("run --frame 2 --frames 2 --no-trim -o frame.rtk", &scene.command).finish().ok();
    assert!(file_bytes(sandbox).len() > 8_000_000);
    let hidden = |name| sandbox.replay("frame.rtk --until-draw 1", name);
    let whole = hidden("whole.png");

    sandbox.retake("trim frame.rtk").ok().says("trimmed");
    assert!(file_bytes(sandbox).len() as u64 <= scene.max_bytes);
    assert!(has_note(&sandbox.retake("info frame.rtk --json").json(), "trimmed"));
    assert_same(&hidden("trimmed.png"), &whole, "the hidden draws");
    assert_eq!(replays_truly(sandbox, &scene, "frame.rtk", 2), 2);
}

#[test]
fn a_capture_that_cannot_be_replayed_is_kept_whole() {
    let sandbox = &mut Sandbox::new("frames-kept-whole");
    let scene = case(sandbox, "unread-buffers");
    // Only the game has a driver.
    let game = ["env".into(), format!("VK_ICD_FILENAMES={}", drivers::lavapipe())].into_iter().chain(scene.command);
    sandbox.hide_drivers();
    sandbox.start_retake("run --frame 2 -o frame.rtk", &Vec::from_iter(game)).finish().ok().says("is kept whole");
    let whole = file_bytes(sandbox);
    sandbox.retake("trim frame.rtk").exits(1).says("is kept whole");
    assert!(whole.len() > 8_000_000 && file_bytes(sandbox) == whole);
    assert!(!sandbox.files(".").iter().any(|name| name.ends_with(".partial")));
}

#[test]
fn a_heap_of_a_million_descriptors_costs_by_what_differs_in_it() {
    let sandbox = &mut Sandbox::new("frames-heap");
    let scene = case(sandbox, "large-heap");
    sandbox.start_retake("run --frame 1 -o frame.rtk", &scene.with("--frames 2 --load 10")).finish().ok();
    let info = sandbox.retake("info frame.rtk --json").json();
    let calls =
        info["sizes"].as_array().unwrap().iter().filter(|size| size["kind"].as_str().unwrap().contains("calls"));
    let bytes: u64 = calls.map(|size| size["raw_bytes"].as_u64().unwrap()).sum();
    assert!((1..500_000).contains(&bytes), "the calls take {bytes} bytes");
    sandbox.retake("replay frame.rtk --verify --loop 2").ok();
}

#[test]
fn the_program_may_make_its_swapchains_images() {
    let sandbox = &mut Sandbox::new("frames-own-images");
    let scene = case(sandbox, "triangle");
    drivers::use_newer_lavapipe(sandbox);
    let run = sandbox.start_retake("run --frame 5 -o frame.rtk", &scene.with("--own-images")).finish().ok();
    assert!(!run.stderr.contains("unsupported"), "{}", run.stderr);
    assert_eq!(replays_truly(sandbox, &scene, "frame.rtk", 1), 5);
}

#[test]
fn a_second_window_and_a_second_device_are_named_and_can_be_chosen() {
    let sandbox = &mut Sandbox::new("frames-two-windows");
    let scene = case(sandbox, "two-windows");
    let run = |options: &str| {
        sandbox.start_retake(&format!("run --frame 5 --overwrite -o frame.rtk {options}"), &scene.command).finish().ok()
    };
    run("").says("3 draws").says("--window 2 follows window 2 (40×30)").says("--vulkan-device 2 captures that one");
    run("--window 2 --check").says("3 draws");
    assert_eq!(sandbox.replay("frame.rtk", "panel.png").width, 40);
    run("--vulkan-device 2").says("1 draw)");
}

#[test]
fn a_label_that_is_open_as_the_frame_begins_holds_its_draws() {
    let sandbox = &mut Sandbox::new("frames-open-label");
    let scene = case(sandbox, "debug-labels");
    sandbox.start_retake("run --frame 5 -o frame.rtk", &scene.command).finish().ok();
    let report = sandbox.retake("profile frame.rtk --budget 0 --json --csv a.csv").json();
    let label = report["ranges"].as_array().unwrap().iter().find(|range| range["name"] == "frame").unwrap();
    assert_eq!(label["draws"], 2);
    assert!(sandbox.text("a.csv").contains("\\u{1b}[31m") && !sandbox.text("a.csv").contains('\x1b'));
}
