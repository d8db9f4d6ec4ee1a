//! Whatever shows a measurement says first that the replayed frame is not the captured one.

use crate::replayer::capture_planted;
use crate::*;
use scene_harness::Viewer;

const WARNING: &str = "Warning: the replayed picture differs";

pub fn add(suite: &mut Suite) {
    suite.add("wrong-picture-opengl", |sandbox| reports(sandbox, "gl-scene"));
    suite.add("wrong-picture-vulkan", |sandbox| reports(sandbox, "vulkan-scene"));
    suite.add("wrong-picture-in-the-viewer", viewer);
}

/// From here on, the driver samples no textures. What it compiles so must not reach the shared shader cache.
fn spoil_the_driver(sandbox: &mut Sandbox) {
    sandbox.set("LP_PERF", "no_tex");
    sandbox.set("MESA_SHADER_CACHE_DISABLE", "true");
}

fn reports(sandbox: &mut Sandbox, scene: &str) {
    capture_planted(sandbox, scene);
    let right = sandbox.retake("profile frame.rtk --budget 0 --json --save right.rtp");
    assert_eq!(right.stderr, "");
    let right = right.json();
    let picture = &right["picture"];
    assert!(picture["check"] == "exact" && picture["psnr_db"].is_null(), "{picture}");
    assert!(!sandbox.retake("profile right.rtp").ok().stdout.contains("picture"));

    spoil_the_driver(sandbox);
    let wrong =
        sandbox.retake("profile frame.rtk --budget 0 --json --save wrong.rtp --html wrong.html").says(WARNING).json();
    assert!(wrong["picture"]["check"] == "differs" && wrong["picture"]["psnr_db"].is_f64(), "{wrong}");
    let report = sandbox.retake("profile wrong.rtp").ok().stdout;
    assert!(report.lines().nth(1).unwrap().starts_with(WARNING), "{report}");
    assert!(std::fs::read_to_string(sandbox.path("wrong.html")).unwrap().contains(WARNING));

    let diff = sandbox.retake("diff right.rtp frame.rtk").ok().stdout;
    assert!(diff.starts_with(&format!("B: {WARNING}")), "{diff}");
    let diff = sandbox.retake("diff wrong.rtp right.rtp --json").says(WARNING).json();
    let checks = [&diff["picture"], &diff["pictures"][0], &diff["pictures"][1]].map(|picture| &picture["check"]);
    assert_eq!(checks, ["differs", "differs", "exact"]);
    let spoilt_peak = wrong["peaks"]["fetches"].as_f64().unwrap();
    let later = Sandbox::new(&format!("anywhere-after-wrong-picture-{scene}"));
    let later = later
        .run(&[
            &program("retake"),
            "profile",
            &sandbox.path("frame.rtk").display().to_string(),
            "--budget",
            "0",
            "--json",
        ])
        .json();
    assert!(later["peaks"]["fetches"].as_f64().unwrap() != spoilt_peak, "the spoilt driver's peaks serve a sound one");
}

fn viewer(sandbox: &mut Sandbox) {
    sandbox.open_display_of(Viewer::SIZE);
    capture_planted(sandbox, "gl-scene");
    spoil_the_driver(sandbox);
    sandbox.retake("profile frame.rtk --budget 0 --save frame.rtp").ok();
    // The window itself needs its textures.
    sandbox.set("LP_PERF", "");
    let mut viewer = Viewer::start(sandbox, "frame.rtk");
    let window = viewer.shows("frame.rtk (the replayed picture differs) - Overview");
    let top = &window.rgb[..3 * 80 * window.width as usize];
    assert!(top.chunks(3).filter(|rgb| rgb[0] > 180 && rgb[1] < 140).count() > 500, "no red words at the top");
    viewer.quit().ok();
}
