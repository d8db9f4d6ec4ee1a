//! Runs commands on the test GPU, a model of a discrete GPU over the software drivers.

use crate::{Sandbox, program};

const LOG: &str = "test-gpu.log";
const LAYER_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../gpu-vulkan/share");
const EGL_VENDOR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../gpu-gl/egl-vendor.json");

/// Puts the OpenGL calls of every later command on the test GPU, in place of any Vulkan calls: a process has one rig.
pub fn opengl(sandbox: &mut Sandbox, traits: &str) {
    preload(sandbox, "libtest_gpu_gl.so", traits);
    sandbox.set("__EGL_VENDOR_LIBRARY_FILENAMES", EGL_VENDOR);
    sandbox.set("__GLX_VENDOR_LIBRARY_NAME", "testgpu");
}

/// Puts the Vulkan calls of every later command on the test GPU. `traits` is a list such as `all,-ramp`.
///
/// Call it before [`validation::enable`](crate::validation::enable), whose layer must lie above.
pub fn vulkan(sandbox: &mut Sandbox, traits: &str) {
    preload(sandbox, "libtest_gpu_vulkan.so", traits);
    // Some loaders stack layers in the order in which they find them, so this one must be found last.
    sandbox.set("XDG_DATA_DIRS", format!("/usr/local/share:/usr/share:{LAYER_FOLDER}"));
    sandbox.prepend("VK_INSTANCE_LAYERS", "VK_LAYER_RETAKE_test_gpu");
}

fn preload(sandbox: &mut Sandbox, library: &str, traits: &str) {
    sandbox.set("LD_PRELOAD", program(library));
    sandbox.set("LP_NUM_THREADS", "0");
    sandbox.set("RETAKE_TEST_GPU", traits);
    sandbox.set("RETAKE_TEST_GPU_LOG", sandbox.path(LOG).display().to_string());
}

/// The lines that the test GPU has logged since the last call.
#[track_caller]
pub fn take_log(sandbox: &Sandbox) -> Vec<String> {
    let lines = sandbox.text(LOG).lines().map(String::from).collect();
    std::fs::write(sandbox.path(LOG), "").unwrap();
    lines
}

/// Nothing that a real driver would not forgive has happened since the log was last taken.
#[track_caller]
pub fn assert_no_fault(sandbox: &Sandbox) {
    let mut faults = take_log(sandbox);
    faults.retain(|line| line.starts_with("fault: "));
    assert!(faults.is_empty(), "the test GPU saw {faults:#?}");
}
