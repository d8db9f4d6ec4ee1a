//! How device addresses reach the replay, on each kind of driver.

use scene_harness::{FRAME, Sandbox, TestCase, assert_same, test_gpu};

fn case(name: &str) -> TestCase {
    let command = vec![env!("CARGO_BIN_EXE_vulkan-scene").into(), name.into()];
    TestCase { command, api: "vulkan", draws: 1, max_bytes: 200_000, needs_display: true, by_submit: false }
}

#[test]
fn a_gpu_gives_the_same_addresses_again() {
    let (mut sandbox, scene) = (Sandbox::new("vulkan-addresses-opaque"), case("odd-addresses"));
    test_gpu::vulkan(&mut sandbox, "opaque-addresses");
    scene.capture(&mut sandbox);
    sandbox.retake("replay frame.rtk --verify").ok().says("which the driver gives again on request");
}

#[test]
fn on_another_gpu_distinctive_addresses_are_guessed_and_that_is_said() {
    let (mut sandbox, scene) = (Sandbox::new("vulkan-addresses-guessed"), case("device-addresses"));
    scene.capture(&mut sandbox);
    let truth = scene.true_picture(&sandbox, FRAME.into());
    test_gpu::vulkan(&mut sandbox, "speed");
    sandbox.retake("replay frame.rtk --screenshot guessed.png").ok().says("guesses which words");
    assert_same(&sandbox.picture("guessed.png"), &truth, "the replay with moved addresses");
}

#[test]
fn low_addresses_in_buffers_are_guessed_only_on_request() {
    let (mut sandbox, scene) = (Sandbox::new("vulkan-addresses-low"), case("device-addresses"));
    test_gpu::vulkan(&mut sandbox, "opaque-addresses");
    scene.capture(&mut sandbox);
    sandbox.set("RETAKE_TEST_GPU", "speed");
    sandbox.retake("replay frame.rtk").exits(1).says("too low to tell from other numbers");
    sandbox.set("RETAKE_GUESS_ADDRESSES", "1");
    sandbox.retake("replay frame.rtk --verify").ok().says("guesses which words");
}
