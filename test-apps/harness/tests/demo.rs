//! `retake demo`, as someone who has just installed Retake runs it.

use scene_harness::{Sandbox, assert_close};

#[test]
fn the_demo_profiles_the_same_picture_in_both_apis() {
    let sandbox = Sandbox::new("demo");
    let demo = sandbox.retake("demo -o out").ok().says("out/opengl.rtk").says("out/vulkan.rtk");
    assert_eq!(demo.stdout.matches("verified").count(), 2, "{}", demo.stdout);
    assert!(!demo.stderr.contains("unsupported"), "{demo}");
    assert!(demo.stdout.contains("Clouds"), "the report names no marker:\n{}", demo.stdout);
    assert_close(&sandbox.picture("out/vulkan.png"), &sandbox.picture("out/opengl.png"), "the Vulkan picture");
    for api in ["opengl", "vulkan"] {
        let profile = sandbox.retake(&format!("profile out/{api}.rtp --json")).json();
        let draws = profile["draws"].as_array().unwrap();
        assert_eq!(draws.len(), 11);
        assert!(draws.iter().all(|draw| draw["gpu_ns"].is_u64()), "{profile}");
    }
}

#[test]
fn with_no_driver_the_demo_says_which_is_missing() {
    let mut sandbox = Sandbox::new("demo-without-drivers");
    sandbox.hide_drivers();
    sandbox.retake("demo -o out").exits(1).says("no OpenGL demo").says("no Vulkan demo");
    assert_eq!(sandbox.files("out"), [""; 0]);
}
