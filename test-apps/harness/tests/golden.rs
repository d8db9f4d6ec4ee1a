//! Captures that an earlier Retake wrote must open and replay for ever. The files in `golden/` are never remade.

use scene_harness::Sandbox;

fn still_replays(file: &str, version: u32, api: &str, draws: u32, call: &str) {
    let sandbox = Sandbox::new(&format!("golden-{file}"));
    std::fs::copy(format!("{}/tests/golden/{file}", env!("CARGO_MANIFEST_DIR")), sandbox.path("old.rtk")).unwrap();
    let info = sandbox.retake("info old.rtk --json").json();
    assert!(info["format_version"] == version && info["api"] == api && info["draws"] == draws, "{info}");
    assert!(sandbox.retake("dump old.rtk").ok().stdout.contains(call), "the dump lacks {call}");
    sandbox.retake("replay old.rtk --verify --loop 2").ok();
}

/// Frame 5 of the `texture-targets` scene.
#[test]
fn opengl_version_1() {
    still_replays("v1-opengl.rtk", 1, "opengl", 8, "glTextureSubImage2D");
}

/// Frame 5 of the `compute` scene.
#[test]
fn vulkan_version_1() {
    still_replays("v1-vulkan.rtk", 1, "vulkan", 3, "vkCmdDispatchIndirect");
}
