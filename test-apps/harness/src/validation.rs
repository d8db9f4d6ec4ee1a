//! Vulkan round trips: under the Khronos validation layer, and then on an unrelated driver.

use crate::{Finished, Picture, Sandbox, TestCase};

/// The layer reads this file in the current folder. At `info` it announces itself, which proves that it was there.
const SETTINGS: &str = "khronos_validation.report_flags = error,info
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
";

/// Puts every later command under the validation layer.
pub fn enable(sandbox: &mut Sandbox) {
    std::fs::write(sandbox.path("vk_layer_settings.txt"), SETTINGS).unwrap();
    sandbox.prepend("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
}

#[track_caller]
pub fn assert_clean(run: Finished) {
    let output = [&*run.stdout, &run.stderr].concat();
    assert!(output.contains("Validation Layer Active"), "the validation layer did not run in {run}");
    let error = output.lines().find(|line| line.contains("Validation Error"));
    assert!(error.is_none(), "{}\nfrom {run}", error.unwrap_or_default());
}

/// [`TestCase::round_trip`], in which the scene, the capture and the replay all give no validation error.
pub fn round_trip(sandbox: &mut Sandbox, case: &TestCase) -> Picture {
    enable(sandbox);
    case.round_trip(sandbox, assert_clean)
}

/// Replays `frame.rtk` on the selected driver, which did not make it, and must come within 30 dB of `truth`.
pub fn replay_on_other_driver(sandbox: &Sandbox, case: &TestCase, truth: &Picture) {
    assert_clean(sandbox.retake(&format!("replay frame.rtk {} --screenshot other.png", case.picture_option())).ok());
    crate::assert_close(&sandbox.picture("other.png"), truth, "the replay on the other driver");
}
