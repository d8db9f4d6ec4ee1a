//! On a GPU that finishes its work but gives no query results, each command ends, and says that this is the cause.

use scene_harness::{Sandbox, program, test_gpu};

const CAUSE: &str = "finishes its work but gives no query results";

/// `other_drivers` names the variable that selects the drivers of the other API.
fn each_command_names_the_cause(mut sandbox: Sandbox, scene: &str, option: &str, other_drivers: &'static str) {
    sandbox.set(other_drivers, "no-such-driver.json");
    let game = [&program(scene), "planted", option, "--costs=trivial", "--pause=5"].map(String::from);
    sandbox.start_retake("run --frame 5 -o frame.rtk", &game).finish().ok().says(CAUSE);
    let live = &sandbox.start_retake("monitor --json", &game).finish().json()["live"];
    assert!(live["verdict"].is_null() && live["notes"].to_string().contains(CAUSE), "{live}");
    sandbox.retake("replay frame.rtk").ok();
    sandbox.retake("profile frame.rtk").exits(1).says(CAUSE);
    let doctor = sandbox.retake("doctor").stdout;
    assert!(doctor.split_whitespace().collect::<Vec<_>>().join(" ").contains(CAUSE), "{doctor}");
}

#[test]
fn in_vulkan() {
    let mut sandbox = Sandbox::new("stuck-queries-vulkan");
    test_gpu::vulkan(&mut sandbox, "all,stuck-queries");
    each_command_names_the_cause(sandbox, "vulkan-scene", "--never-present", "__EGL_VENDOR_LIBRARY_FILENAMES");
}

#[test]
fn in_opengl() {
    let mut sandbox = Sandbox::new("stuck-queries-opengl");
    test_gpu::opengl(&mut sandbox, "all,stuck-queries");
    each_command_names_the_cause(sandbox, "gl-scene", "--platform=pbuffer", "VK_ICD_FILENAMES");
}
