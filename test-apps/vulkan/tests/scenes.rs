//! Captures, replays and profiles every Vulkan scene through the `retake` binary, under validation and on two drivers.

use scene_harness::{FRAME, Sandbox, Suite, TestCase, assert_same, drivers, triggers, validation};
use vulkan_scenes::{Driver, ExpectedFailure, SCENES, Scene};

fn case(name: &str) -> TestCase {
    let Scene { draws, max_bytes, presents, .. } = *scene_kit::find(SCENES, name);
    TestCase {
        command: vec![env!("CARGO_BIN_EXE_vulkan-scene").into(), name.into()],
        api: "vulkan",
        draws,
        max_bytes,
        needs_display: presents,
        by_submit: name == "never-presenting",
    }
}

fn main() {
    let mut suite = Suite::new("vulkan");
    for (name, scene) in SCENES {
        suite.add(name, |sandbox| round_trip(sandbox, &case(name), scene));
    }
    triggers::add(&mut suite, &case("triangle"));
    suite.add("address-commands-by-address", by_address);
    suite.add("descriptor-heaps-with-reserved-ranges", reserved_ranges);
    suite.add("dynamic-blending-on-an-older-driver", blending_on_an_older_driver);
    suite.add("boundary-exit", boundary_exit);
    suite.add("boundary-chosen", boundary_chosen);
    suite.add("shared-memory-is-saved-once", shared_memory_is_saved_once);
    suite.add("until-draw", until_draw);
    suite.add("too-many-submits-to-time", too_many_submits_to_time);
    suite.add("untracked-command-is-named", untracked_command_is_named);
    suite.add("nothing-is-hidden", nothing_is_hidden);
    suite.run()
}

fn round_trip(sandbox: &mut Sandbox, case: &TestCase, scene: &Scene) {
    let expected_failure = scene.expected_failure;
    let [own, other] = match expected_failure.map(|failure| failure.driver) {
        Some(Driver::Lavapipe) => [drivers::swiftshader(), drivers::lavapipe()],
        Some(Driver::SwiftShader) | None => [drivers::lavapipe(), drivers::swiftshader()],
    };
    sandbox.set("VK_ICD_FILENAMES", own);
    if scene.needs_newer_driver {
        drivers::use_newer_lavapipe(sandbox);
    }
    let truth = validation::round_trip(sandbox, case);
    validation::assert_clean(case.profile(sandbox));

    sandbox.set("VK_ICD_FILENAMES", other);
    match expected_failure.filter(|failure| !drivers::offers(sandbox, failure.lacks)) {
        Some(ExpectedFailure { driver, lacks, reason }) => {
            println!("{driver:?} must refuse this scene: {reason}");
            sandbox.retake("replay frame.rtk --verify").exits(1).says("lacks").says(lacks);
        }
        None => validation::replay_on_other_driver(sandbox, case, &truth),
    }
}

fn blending_on_an_older_driver(sandbox: &mut Sandbox) {
    drivers::use_newer_lavapipe(sandbox);
    case("dynamic-blending").capture(sandbox);
    sandbox.set("VK_ICD_FILENAMES", drivers::lavapipe());
    sandbox.retake("replay frame.rtk --verify").ok();
}

fn untracked_command_is_named(sandbox: &mut Sandbox) {
    drivers::use_newer_lavapipe(sandbox);
    sandbox.open_display();
    let game = case("untracked-command").with("--frames 6");
    let run = sandbox.start_retake("run --frame 3 -o frame.rtk", &game).finish().ok();
    run.says("unsupported: vkCmdCopyMemoryIndirectKHR");
}

fn nothing_is_hidden(sandbox: &mut Sandbox) {
    drivers::use_newer_lavapipe(sandbox);
    let offers = |report: String| {
        let is_offer = |line: &&str| ["extension revision", "= true", "= false"].iter().any(|it| line.contains(it));
        report.lines().filter(is_offer).map(String::from).collect::<Vec<_>>()
    };
    let bare = offers(sandbox.run(&["vulkaninfo"]).ok().stdout);
    assert!(bare.iter().any(|line| line.contains("VK_EXT_descriptor_heap")));
    assert_eq!(offers(sandbox.retake("run -- vulkaninfo").stdout), bare);
}

/// The validation layer is older than these commands. The replay has only their older forms, and it knows those.
fn by_address(sandbox: &mut Sandbox) {
    drivers::use_newer_lavapipe(sandbox);
    let scene = case("address-commands");
    TestCase { command: scene.with("--by-address"), ..scene }.round_trip(sandbox, drop);
    validation::enable(sandbox);
    validation::assert_clean(sandbox.retake("replay frame.rtk --verify").ok());
}

/// With no validation: the layer of SDK 1.4.341 reads a command buffer's reserved ranges after it has been freed.
fn reserved_ranges(sandbox: &mut Sandbox) {
    drivers::use_newer_lavapipe(sandbox);
    let scene = case("descriptor-heaps");
    TestCase { command: scene.with("--reserve 256"), ..scene }.round_trip(sandbox, drop);
}

fn boundary_exit(sandbox: &mut Sandbox) {
    let scene = case("never-presenting");
    sandbox.start_retake("run --boundary exit -o all.rtk", &scene.with("--frames 3")).finish().ok();
    assert_eq!(sandbox.retake("info all.rtk --json").json()["draws"], 6);
    assert_same(
        &sandbox.replay("all.rtk --until-draw 5", "last.png"),
        &scene.true_picture(sandbox, 2),
        "the last draw",
    );
}

/// With no presents and no `--boundary`, a capture is still made, and says what ended its frame.
fn boundary_chosen(sandbox: &mut Sandbox) {
    let game = case("never-presenting").with("--frames 1000000 --pause 5");
    sandbox.start_retake("run --after 0.2 --exit -o frame.rtk", &game).finish().ok();
    let info = sandbox.retake("info frame.rtk --json").json();
    assert_eq!((&info["boundary"], &info["draws"]), (&"submit".into(), &2.into()));
}

fn shared_memory_is_saved_once(sandbox: &mut Sandbox) {
    case("shared-memory").capture(sandbox);
    let calls = sandbox.retake("dump frame.rtk --json").json()["calls"].take();
    let saved = |name: &str| -> u64 {
        let contents = calls.as_array().unwrap().iter().filter(|call| call["call"] == name);
        contents.map(|call| call["args"]["dataSize"].as_u64().unwrap()).sum()
    };
    // Of the large buffer, what lies before its texture. The outer of the close buffers and an upload come on top.
    assert!(saved("retakeBufferContents") <= (5 << 16) + 4096 + 1024);
    assert!(saved("retakeImageContents") >= 256 * 256 * 4);
    sandbox.set("VK_ICD_FILENAMES", drivers::swiftshader());
    sandbox.retake("replay frame.rtk --verify").ok().says("images that share memory: they get their own here");
}

/// Stopping inside a pass must still resolve and store it.
fn until_draw(sandbox: &mut Sandbox) {
    let scene = case("multisampling");
    scene.capture(sandbox);
    let truth = scene.true_picture(sandbox, FRAME.into());
    validation::enable(sandbox);
    let [first, second, last] = [0, 1, 2].map(|draw| {
        validation::assert_clean(
            sandbox.retake(&format!("replay frame.rtk --until-draw {draw} --screenshot {draw}.png")).ok(),
        );
        sandbox.picture(format!("{draw}.png"))
    });
    assert_same(&second, &scene_kit::picture::cell(&truth, 0, 0), "the multisampled target");
    assert_same(&last, &truth, "the last draw");
    assert!(first != second && first.width == second.width, "the first draw's picture should lack the second draw");
    sandbox.retake("replay frame.rtk --until-draw 3 --screenshot 3.png").exits(2);
}

fn too_many_submits_to_time(sandbox: &mut Sandbox) {
    sandbox.open_display();
    for (load, is_measured) in [(10, true), (2000, false)] {
        let game = case("many-submits").with(&format!("--frames 8 --load {load}"));
        sandbox.start_retake("run --frame 6 --overwrite -o frame.rtk", &game).finish().ok();
        let report = sandbox.retake("profile frame.rtk --budget 0 --json").json();
        assert_eq!(report["live"].is_object(), is_measured, "{report}");
        assert_eq!(report.to_string().contains("submits are not measured"), !is_measured, "{report}");
    }
}
