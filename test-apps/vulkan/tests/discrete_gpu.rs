//! What only shows on a discrete GPU, through the `retake` binary and on the test GPU.

use scene_harness::{Sandbox, TestCase, drivers, test_gpu, validation};
use vulkan_scenes::{SCENES, Scene};

fn case(name: &str, options: &str) -> TestCase {
    let Scene { draws, max_bytes, .. } = *scene_kit::find(SCENES, name);
    let words = [env!("CARGO_BIN_EXE_vulkan-scene"), name].into_iter().chain(options.split_whitespace());
    let command = words.map(String::from).collect();
    TestCase { command, api: "vulkan", draws, max_bytes, needs_display: true, by_submit: false }
}

fn on_test_gpu(name: &str, traits: &str) -> Sandbox {
    let mut sandbox = Sandbox::new(&format!("vulkan-gpu-{name}"));
    test_gpu::vulkan(&mut sandbox, traits);
    sandbox
}

#[test]
fn a_capture_that_is_put_off_succeeds_in_the_next_frame() {
    let mut sandbox = on_test_gpu("put-off", "all");
    sandbox.open_display();
    let game = case("triangle", "--frames 30 --ask-before 10").command;
    let run = sandbox.start_retake("run -o frame.rtk", &game).finish().ok();
    assert!(run.stderr.matches("so the next frame is captured").count() <= 1, "{run}");
    let frame = sandbox.retake("info frame.rtk --json").json()["first_frame"].clone();
    assert!(frame == 10 || frame == 11, "frame {frame} was captured");
    sandbox.retake("replay frame.rtk --verify").ok();
}

#[test]
fn each_resource_is_read_by_a_queue_that_owns_it_and_can_read_it() {
    let mut sandbox = on_test_gpu("families", "all");
    validation::round_trip(&mut sandbox, &case("queue-families", ""));
    test_gpu::assert_no_fault(&sandbox);
}

#[test]
fn memory_that_is_not_coherent_is_captured_as_the_gpu_sees_it() {
    let mut sandbox = on_test_gpu("non-coherent", "all");
    validation::round_trip(&mut sandbox, &case("cached-memory", ""));
    test_gpu::assert_no_fault(&sandbox);
}

/// The validation layers of Debian 12 and Ubuntu are older than the extension.
#[test]
fn no_barrier_leads_back_into_the_layout_of_a_zeroed_image() {
    let mut sandbox = on_test_gpu("zeroed", "all");
    case("zeroed-images", "--zero-initialize").round_trip(&mut sandbox, drop);
    test_gpu::assert_no_fault(&sandbox);
}

#[test]
fn the_replay_goes_by_the_names_of_the_program_and_its_engine() {
    let mut sandbox = on_test_gpu("names", "all");
    case("triangle", "").capture(&mut sandbox);
    let names = || test_gpu::take_log(&sandbox).into_iter().find(|line| line.starts_with("application"));
    let own = names();
    assert_eq!(own.as_deref(), Some(r#"application "scene" 2, engine "scene kit" 3"#));
    sandbox.retake("replay frame.rtk").ok();
    assert_eq!(names(), own);
}

#[test]
fn attachments_get_the_dedicated_memory_that_the_driver_prefers() {
    let mut sandbox = on_test_gpu("dedicated", "all");
    let shared = |sandbox: &Sandbox| test_gpu::take_log(sandbox).concat().contains("no dedicated allocation");
    case("depth-images", "").capture(&mut sandbox);
    assert!(shared(&sandbox), "the scene itself asks for no dedicated memory");
    validation::enable(&mut sandbox);
    validation::assert_clean(sandbox.retake("replay frame.rtk --verify").ok());
    assert!(!shared(&sandbox));
}

#[test]
fn resources_that_do_not_fit_in_video_memory_are_reported() {
    let mut sandbox = on_test_gpu("heap", "all");
    case("large-resources", "--load 3").capture(&mut sandbox);
    for (heap, fits) in [("all,heap=64", true), ("all,heap=8", false)] {
        test_gpu::vulkan(&mut sandbox, heap);
        let replay = sandbox.retake("replay frame.rtk --verify").ok();
        assert_eq!(replay.stderr.contains("lie in system memory"), !fits, "{replay}");
    }
}

/// The texture takes 16 MiB, and the buffer over it as much again.
#[test]
fn a_buffer_over_an_image_takes_no_memory_of_its_own() {
    let mut sandbox = on_test_gpu("shared", "all,heap=24");
    case("shared-memory", "--load 64").capture(&mut sandbox);
    let replay = sandbox.retake("replay frame.rtk --loop 3 --verify").ok();
    assert!(!replay.stderr.contains("system memory") && !replay.stderr.contains("share memory"), "{replay}");
}

#[test]
fn work_that_runs_side_by_side_counts_once_in_the_frames_time() {
    let mut sandbox = on_test_gpu("overlap", "queues");
    // Debian 12's validation layer times out waiting for its own state once several queues share timelines.
    drivers::use_newer_layers(&mut sandbox);
    validation::enable(&mut sandbox);
    let mut profile = |scene: TestCase, said: &str| {
        std::fs::remove_file(sandbox.path("frame.rtk")).ok();
        scene.capture(&mut sandbox);
        let run = sandbox.retake("profile frame.rtk --budget 0 --json").ok();
        let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(report["notes"].to_string().contains(said), "{}", report["notes"]);
        validation::assert_clean(run);
        report
    };
    profile(case("queue-families", ""), "3 queues on 3, side by side");
    let report = profile(case("async-compute", "--load 100"), "2 queues on 2, side by side");
    let [frame, draw, dispatch] =
        [&report["frame"], &report["draws"][0], &report["draws"][1]].map(|timed| timed["gpu_ns"].as_u64().unwrap());
    assert!(frame < draw + dispatch - draw.min(dispatch) / 2, "{frame} ns for {draw} and {dispatch}");
    assert!(frame > draw.max(dispatch) * 3 / 4, "{frame} ns for {draw} and {dispatch}");
    test_gpu::assert_no_fault(&sandbox);

    test_gpu::vulkan(&mut sandbox, "speed=8");
    sandbox.retake("replay frame.rtk --verify").ok().says("on one queue").says("this device has no other");
}

#[test]
fn the_replay_prefers_the_device_that_the_program_used() {
    let mut sandbox = Sandbox::new("vulkan-two-devices");
    let both = [drivers::lavapipe(), drivers::swiftshader()];
    for driver in &both {
        sandbox.set("VK_ICD_FILENAMES", driver);
        sandbox
            .start_retake("run --frame 1 --overwrite -o frame.rtk", &case("never-presenting", "").command)
            .finish()
            .ok();
        let info = sandbox.retake("info frame.rtk --json").json();
        sandbox.set("VK_ICD_FILENAMES", both.join(":"));
        let replay = sandbox.retake("replay frame.rtk").ok();
        let device = info["driver"]["device"].as_str().unwrap();
        assert!([&replay.stdout, &replay.stderr].iter().any(|text| text.contains(device)), "not {device}: {replay}");
    }
}

/// Each frame is 60 ms of work, which the program waits for, and the counter wraps in the second.
#[test]
fn the_gpu_is_seen_to_be_busy_while_its_timestamps_wrap() {
    let sandbox = on_test_gpu("wrapping", "narrow=100,coarse,fixed-cost=20000000");
    let game = case("planted", "--never-present --costs trivial --frames 6").command;
    let report = sandbox.start_retake("monitor --json", &game).finish().json();
    assert_eq!(report["live"]["verdict"], "gpu-bound", "{report}");
}

#[test]
fn a_family_without_timestamps_is_named_and_left_alone() {
    let mut sandbox = on_test_gpu("untimed-family", "all");
    sandbox.open_display();
    let report = sandbox.start_retake("monitor --json", &case("queue-families", "").command).finish().json();
    assert!(report["live"]["notes"].to_string().contains("queue family 2 cannot be timed"), "{report}");
    test_gpu::assert_no_fault(&sandbox);
}
