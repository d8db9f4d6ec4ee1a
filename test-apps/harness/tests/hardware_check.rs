//! `scripts/hardware-check` tells passes, failures, skips and missing drivers apart. Shell scripts play its programs.

use scene_harness::{Finished, Sandbox};
use std::fs;
use std::os::unix::fs::PermissionsExt;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/hardware-check");
const RETAKE: &str = r#"case "$*" in
    "demo-scene vulkan 0") echo "no driver answers" && exit 69 ;;
    doctor*) echo "$*" && exit "$DOCTOR" ;;
esac"#;
const HEADLESS_SCENE: &str = r#"case "$*" in
    "") printf '%s\n' opengl-plain opengl-rare vulkan-plain ;;
    opengl-plain) exit "$SCENE" ;;
    opengl-rare) exit 77 ;;
    *) exit 101 ;;
esac"#;

/// On a machine with only OpenGL, where `doctor` and one scene end with these statuses.
fn check(name: &str, doctor: u8, scene: u8) -> (Sandbox, Finished) {
    let mut sandbox = Sandbox::new(&format!("hardware-check-{name}"));
    fs::create_dir(sandbox.path("bin")).unwrap();
    for (program, text) in [("bin/retake", RETAKE), ("bin/headless-scene", HEADLESS_SCENE)] {
        fs::write(sandbox.path(program), format!("#!/bin/sh\n{text}\n")).unwrap();
        fs::set_permissions(sandbox.path(program), fs::Permissions::from_mode(0o755)).unwrap();
    }
    fs::write(sandbox.path("commit"), "unknown").unwrap();
    fs::copy(SCRIPT, sandbox.path("hardware-check")).unwrap();
    sandbox.run(&["tar", "-czf", "payload.tar.gz", "bin", "commit"]).ok();
    sandbox.set("OUT", "results");
    sandbox.set("DOCTOR", doctor.to_string());
    sandbox.set("SCENE", scene.to_string());
    let finished = sandbox.run(&["sh", "hardware-check"]);
    (sandbox, finished)
}

#[test]
fn a_missing_api_and_a_skipped_scene_are_named_but_do_not_fail() {
    let (sandbox, finished) = check("passing", 0, 0);
    assert_eq!(finished.ok().stdout, sandbox.text("results/hardware-check.log"));
    assert!(sandbox.text("results/hardware-check.log").contains("doctor --accuracy --api opengl\n"));
    let summary = sandbox.text("results/summary.txt");
    for line in ["missing  Vulkan: no driver answers", "skipped  scene opengl-rare", "1 scenes passed; 0 failures"] {
        assert!(summary.contains(line), "{summary}");
    }
}

#[test]
fn any_failure_gives_status_1() {
    let cases = [(1, 0, "doctor --accuracy"), (0, 101, "scene opengl-plain"), (0, 77, "opengl scenes: none")];
    for (doctor, scene, failed) in cases {
        let stdout = check("failing", doctor, scene).1.exits(1).stdout;
        assert!(stdout.contains(&format!("FAILED   {failed}")), "{stdout}");
    }
}
