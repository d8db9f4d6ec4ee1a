//! `profile`, `monitor`, `diff` and `view`, on the planted scene of each API. No test here asserts on a time.

use scene_harness::{Sandbox, Viewer, program};
use serde_json::Value;

const SCENES: [&str; 2] = ["gl-scene", "vulkan-scene"];

fn planted(scene: &str, options: &str) -> Vec<String> {
    let words = format!("planted --costs texture,trivial,fragment --load 0.3 {options}");
    [program(scene)].into_iter().chain(words.split_whitespace().map(String::from)).collect()
}

/// With a capture in `a.rtk`.
fn captured(test: &str, scene: &str) -> Sandbox {
    let mut sandbox = Sandbox::new(&format!("{test}-{scene}"));
    sandbox.open_display_of(Viewer::SIZE);
    sandbox.start_retake("run --frame 4 -o a.rtk", &planted(scene, "--frames 6")).finish().ok();
    sandbox
}

#[test]
fn a_profile_has_every_kind_of_figure_and_reads_again_with_no_gpu() {
    for scene in SCENES {
        let mut sandbox = captured("profile", scene);
        let report =
            sandbox.retake("profile a.rtk --json --save a.rtp --csv a.csv --html a.html --perfetto a.json").json();
        let draws = report["draws"].as_array().unwrap();
        assert!(report["live"]["gpu_idle_percent"].is_f64() && draws.len() == 3, "{report}");
        assert_eq!((&draws[2]["vertices"], &draws[2]["overdraw"]), (&3.into(), &1.0.into()));
        assert!(draws[2]["sol"]["fragment"].is_f64(), "{report}");
        assert_eq!(
            sandbox.text("a.html").matches("data:image/png").count(),
            4,
            "the frame, and a thumbnail for each draw"
        );
        assert!(sandbox.text("a.csv").lines().count() > 3 && sandbox.json("a.json")["traceEvents"][0].is_object());

        sandbox.hide_drivers();
        assert_eq!(sandbox.retake("profile a.rtp --json").json(), report);
        sandbox.retake("profile a.rtk").exits(1);
        sandbox.retake("profile a.rtp --csv a.rtk").exits(2).says("it is a capture");
        sandbox.retake("profile a.rtp --html ./a.rtp").exits(2).says("named twice");
        sandbox.retake("profile a.json").exits(2).says("not a saved profile");

        let mut slower = sandbox.json("a.rtp");
        slower["measurements"]["events"][draws[2]["event"].as_u64().unwrap() as usize]["gpu_ns"] =
            60_000_000_000_u64.into();
        std::fs::write(sandbox.path("b.rtp"), slower.to_string()).unwrap();
        sandbox.retake("diff a.rtp a.rtp --fail-over 0").ok();
        sandbox.retake("diff a.rtp b.rtp --fail-over 10%").exits(1).says("over the 10% allowed");
        assert_eq!(sandbox.retake("diff a.rtp b.rtp --json").json()["regressions"][0]["after"], 2);
    }
}

#[test]
fn the_clockless_gates_find_a_longer_loop_and_no_gate_passes_another_frame() {
    for scene in SCENES {
        let sandbox = captured("gates", scene);
        for (name, game) in [("same", planted(scene, "")), ("longer", planted(scene, "--scaled 2 --scale 2"))] {
            sandbox.start_retake(&format!("run --frame 4 --exit -o {name}.rtk"), &game).finish().ok();
        }
        sandbox.retake("diff a.rtk same.rtk --fail-on-work 1 --fail-on-picture").ok();
        let longer = sandbox.retake("diff a.rtk longer.rtk --fail-on-work 10 --markdown a.md --html a.html");
        longer.exits(1).says("draw 2 has").says("more shader operations");
        assert!(["a.md", "a.html"].iter().all(|file| sandbox.text(file).contains("+ Uniform constants")));
        sandbox.retake("diff a.rtk longer.rtk --fail-on-picture").exits(1).says("the picture differs");

        for other in ["fates", "mipmapped"] {
            sandbox
                .start_retake(&format!("run --frame 1 --exit -o {other}.rtk"), &[program(scene), other.into()])
                .finish()
                .ok();
        }
        sandbox.retake("diff fates.rtk mipmapped.rtk --fail-over 100000").exits(1).says("cannot tell");
        sandbox.retake("diff fates.rtk mipmapped.rtk --fail-on-work 1e12").exits(1).says("nothing of A's pass");
    }
}

#[test]
fn monitor_reports_on_a_short_life_and_ends_a_long_one() {
    for scene in SCENES {
        let mut sandbox = Sandbox::new(&format!("monitor-{scene}"));
        sandbox.open_display();
        let short =
            sandbox.start_retake("monitor --json --perfetto a.json", &planted(scene, "--frames 3 --sleep-end 30"));
        let live = &short.finish().json()["live"];
        assert!(live["frames"].as_u64() >= Some(2) && live["calls"][0]["count"].is_u64(), "{live}");
        assert!(live["idle_causes"].as_array().unwrap().iter().any(|cause| cause["cause"] == "sleep"), "{live}");
        assert!(sandbox.json("a.json")["traceEvents"][0].is_object());
        sandbox.start_retake("monitor --seconds 0.5", &planted(scene, "--frames 1000000")).finish().ok();
    }
    let idle = Sandbox::new("monitor-no-frames").start_retake("monitor --json", &["true".into()]).finish();
    assert_eq!(idle.says("no frame was measured").json()["live"], Value::Null);
}

/// Saves the image that is showing, in the light theme.
fn save(viewer: &mut Viewer, name: &str) {
    viewer.open_dialog("ctrl+s");
    viewer.input("key ctrl+a");
    viewer.input(&format!("type {name}"));
    viewer.input("key Return");
    scene_harness::wait_until("the dialog closes", || viewer.shade() == 255);
}

/// Steps through the draws, and saves the first one's target and texture.
fn inspect_draws(scene: &str, then: impl FnOnce(&mut Viewer)) -> Sandbox {
    let mut sandbox = captured("view", scene);
    let mut viewer = Viewer::start(&mut sandbox, "a.rtk");
    viewer.shows("a.rtk - Overview");
    viewer.input("key t");
    scene_harness::wait_until("the light theme", || viewer.shade() == 255);
    viewer.click(194, 19);
    viewer.shows("Timeline");
    viewer.input("key 3 End");
    viewer.shows("Events - 2 ");
    viewer.input("key 4 Up Up");
    viewer.shows("Draw - 0 ");
    save(&mut viewer, "target.png");
    viewer.click(490, 51);
    viewer.shows("Draw");
    save(&mut viewer, "texture.png");
    then(&mut viewer);
    viewer.quit().ok();
    let (plain, shown) = (sandbox.replay("a.rtk --until-draw 0", "plain.png"), sandbox.picture("target.png"));
    assert!(shown.width == plain.width && shown != plain, "the draw's pixels are tinted");
    assert_eq!(sandbox.picture("texture.png").width, 2048);
    sandbox
}

#[test]
fn the_viewer_inspects_opengl_draws_and_makes_a_heat_map() {
    let sandbox = inspect_draws("gl-scene", |viewer| {
        viewer.input("key 5");
        viewer.shows("Heat map");
        save(viewer, "heat.png");
    });
    assert!(sandbox.picture("heat.png").rgb[0] > 128, "full-screen draws make every pixel hot");
}

#[test]
fn the_viewer_inspects_vulkan_draws() {
    inspect_draws("vulkan-scene", |_| {});
}

#[test]
fn the_viewer_goes_from_a_pixel_to_its_draw_and_tries_the_shader_from_an_editor() {
    let mut sandbox = Sandbox::with_capture("view-edit", "vulkan-scene", "fates");
    sandbox.retake("profile frame.rtk --budget 0 --save frame.rtp").ok();
    // The viewer opens the file with this.
    sandbox.set("VISUAL", r"sleep 1; sed -i 's/colour = texture(picture, uv)/colour = vec4(0, 0, 1, 1)/'");
    let mut viewer = Viewer::start(&mut sandbox, "frame.rtk");
    viewer.shows("Overview");
    viewer.input("key t 4 Home");
    viewer.shows("Draw - 0 ");
    viewer.click(707, 290);
    viewer.shows("Draw - 0 ");
    viewer.click(586, 82);
    viewer.shows("Draw");
    viewer.click(707, 270);
    viewer.shows("Draw - 8 ");

    viewer.input("key ctrl+f 1 t");
    assert_eq!(viewer.shows("Draw - 8 ").rgb[0], 255, "typing fires no shortcut");
    viewer.input("key Escape");
    viewer.click(424, 482);
    viewer.shows("Draw");
    viewer.click(632, 540);
    let at = (250 * Viewer::SIZE[0] as usize + 707) * 3;
    scene_harness::wait_until("the result is blue", || viewer.shows("Draw").rgb[at..at + 3] == [0, 0, 255]);
    viewer.quit().ok();
}

#[test]
fn the_viewer_shows_a_capture_that_cannot_replay_and_needs_a_display() {
    let mut sandbox = captured("view-without-driver", "gl-scene");
    sandbox.set("__EGL_VENDOR_LIBRARY_FILENAMES", "no-such-driver.json");
    let mut viewer = Viewer::start(&mut sandbox, "");
    scene_harness::wait_until("the first frame", || viewer.shade() > 0);
    viewer.open_dialog("ctrl+o");
    viewer.input("type a.rtk");
    viewer.input("key Return");
    viewer.shows("a.rtk - Overview");
    viewer.input("key 3 End");
    viewer.shows("Events - 2 glDrawArrays");
    viewer.quit().ok();
    sandbox.close_display();
    sandbox.retake("view a.rtk").exits(1).says("--html");
    sandbox.retake("view missing.rtk").exits(2).says("missing.rtk");
}
