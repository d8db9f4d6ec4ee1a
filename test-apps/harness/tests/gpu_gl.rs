//! OpenGL on the test GPU and on softpipe: what a hardware driver does that llvmpipe does not.
//!
//! The test GPU logs for how long it was busy, so each run is compared with its own truth, however fast the machine is.

use scene_harness::{Finished, Sandbox, program, test_gpu};
use serde_json::Value;

const TOLERANCE_POINTS: f64 = 10.0;
/// Work in a swap is known for such only from the third, so the first frames must be a small share.
const FRAMES: usize = 60;
/// The scene `slow-caller` with few draws.
const LIGHT: &str = "slow-caller --load 0.1";

fn on_test_gpu(name: &str, traits: &str) -> Sandbox {
    let mut sandbox = Sandbox::new(&format!("gpu-gl-{name}"));
    test_gpu::opengl(&mut sandbox, traits);
    sandbox
}

fn under(sandbox: &mut Sandbox, retake: &str, scene: &str) -> Finished {
    if scene.contains("glx") {
        sandbox.open_display();
    }
    let words = [program("gl-scene")].into_iter().chain(scene.split_whitespace().map(String::from));
    sandbox.start_retake(retake, &words.collect::<Vec<_>>()).finish().ok()
}

fn capture(sandbox: &mut Sandbox, scene: &str) {
    under(sandbox, "run --frame 5 --exit --overwrite -o frame.rtk", scene);
}

fn monitor(sandbox: &mut Sandbox, scene: &str) -> Value {
    under(sandbox, "monitor --json", &format!("{scene} --frames {FRAMES}")).json()["live"].take()
}

/// Over the last frames that the test GPU has logged.
fn true_idle_percent(sandbox: &Sandbox, frames: usize) -> f64 {
    let parse = |line: &String| {
        let (end, busy) = line.strip_prefix("frame ends at ")?.strip_suffix(" ns")?.split_once(" ns, busy for ")?;
        Some((end.parse::<f64>().ok()?, busy.parse::<f64>().ok()?))
    };
    let ends: Vec<_> = test_gpu::take_log(sandbox).iter().filter_map(parse).collect();
    let (first, last) = (ends[ends.len().saturating_sub(1 + frames)], ends[ends.len() - 1]);
    100.0 - 100.0 * (last.1 - first.1) / (last.0 - first.0)
}

#[track_caller]
fn monitor_truly(name: &str, traits: &str, scene: &str) -> Value {
    let mut sandbox = on_test_gpu(name, traits);
    let live = monitor(&mut sandbox, scene);
    let frames = live["frames"].as_u64().unwrap() as usize;
    assert!(frames > FRAMES / 2, "only {frames} frames were measured");
    let truth = true_idle_percent(&sandbox, frames);
    let idle = live["gpu_idle_percent"].as_f64().unwrap();
    assert!((idle - truth).abs() < TOLERANCE_POINTS, "{idle}% idle for a true {truth:.1}%: {}", live["summary"]);
    live
}

#[track_caller]
fn assert_replays_on(sandbox: &Sandbox, options: &str, device: &str) {
    let said = sandbox.retake(&format!("replay frame.rtk {options}")).ok().stdout;
    assert!(said.contains(&format!(" on {device}")), "not on {device}: {said}");
}

#[test]
fn a_wait_between_two_batches_is_idle_time() {
    let live = monitor_truly("batches", "batching,overlap", "slow-caller");
    assert_eq!(live["verdict"], "cpu-bound");
}

#[test]
fn a_driver_that_holds_no_work_is_idle_between_many_draws() {
    monitor_truly("no-batches", "", "slow-caller --load 1.5");
}

#[test]
fn vsync_in_the_first_clear_is_the_present() {
    let live = monitor_truly("vsync", "batching,vsync=33333", "triangle --platform glx");
    assert_eq!((&live["verdict"], &live["idle_causes"][0]["call"]), (&"present-bound".into(), &"glClear".into()));
}

#[test]
fn the_swaps_own_work_is_busy_time() {
    monitor_truly("swap-work", "batching,swap-work=8000", &format!("{LIGHT} --platform glx"));
}

#[test]
fn a_gpu_that_waits_for_the_display_is_idle() {
    monitor_truly("queued-vsync", "batching,queued-vsync", &format!("{LIGHT} --platform glx"));
}

#[test]
fn another_threads_rendering_is_busy_time() {
    monitor_truly("worker", "batching,speed=2", "busy-worker");
}

#[test]
fn timestamps_may_wrap() {
    // With work in the swap, a frame's times are read a frame later, so the wrap falls between the two.
    let live = monitor_truly("narrow", "batching,swap-work=10000,narrow=200", "triangle --platform glx");
    assert_eq!(live["notes"], Value::Array(Vec::new()));
}

#[test]
fn the_gpus_clock_may_be_unreadable() {
    monitor_truly("unreadable", "batching,unreadable,narrow=100,speed=1", "planted --costs fragment --load 0.5");
}

#[test]
fn softpipe_is_timed_in_order() {
    let mut sandbox = Sandbox::new("gpu-gl-softpipe");
    sandbox.set("GALLIUM_DRIVER", "softpipe");
    let live = monitor(&mut sandbox, "immediate-mode --pause 10");
    assert_eq!(live["gpu_method"], "timestamps around the draws");
    let (busy, sleep) = (live["gpu_busy_percent"].as_f64().unwrap(), &live["idle_causes"][0]);
    assert!(busy > 0.0 && sleep["cause"] == "sleep" && sleep["ns_per_frame"].as_u64().unwrap() > 9_000_000, "{live}");
}

#[test]
fn a_flush_does_not_wait_for_the_drivers_thread() {
    let mut sandbox = on_test_gpu("driver-thread", "driver-thread");
    // A capture is far off, so nothing is measured. The scene calls glFinish twice in each frame.
    let mut asked_in = |frames: u32| {
        under(&mut sandbox, "run", &format!("planted --costs trivial --sleep-end 0 --platform glx --frames {frames}"));
        test_gpu::take_log(&sandbox).iter().filter(|line| *line == "drained by glGetIntegerv 0x0c01").count()
    };
    assert_eq!(asked_in(20), asked_in(2));
}

#[test]
fn the_replay_takes_the_gpu_that_the_program_used() {
    let mut sandbox = on_test_gpu("two-devices", "two-devices");
    capture(&mut sandbox, "triangle");
    assert_replays_on(&sandbox, "", "Test GPU");
    assert_replays_on(&sandbox, "--device integrated", "Integrated test GPU");
}

#[test]
fn a_driver_may_need_privileges_when_it_is_first_loaded() {
    let mut sandbox = on_test_gpu("device-file", "");
    let _folder = sandbox.own_runtime_folder();
    capture(&mut sandbox, "triangle");
    sandbox.set("RETAKE_TEST_GPU", "device-file");
    sandbox.retake("replay frame.rtk").ok();
}

#[test]
fn the_replay_gets_the_drivers_settings_for_the_game() {
    const SETTINGS: &str = r#"<driconf><device><application name="A game" executable="game.exe">
        <option name="force_gl_renderer" value="Tuned for the game"/></application></device></driconf>"#;
    let mut sandbox = Sandbox::new("gpu-gl-driconf");
    std::fs::write(sandbox.path(".drirc"), SETTINGS).unwrap();
    sandbox.set("HOME", sandbox.path("").display().to_string());
    let wine = ["bash", "-c", r"exec -a 'C:\games\game.exe' $0 triangle", &program("gl-scene")].map(String::from);
    sandbox.start_retake("run --frame 5 --exit -o frame.rtk", &wine).finish().ok();
    assert_replays_on(&sandbox, "", "Tuned for the game");
}

#[test]
fn a_cached_binary_gives_way_to_the_source() {
    let mut sandbox = Sandbox::new("gpu-gl-binary");
    let mut is_binary = |keeps: &str| {
        sandbox.set("RETAKE_KEEP_PROGRAM_BINARIES", keeps);
        capture(&mut sandbox, "cached-binary");
        sandbox.retake("dump frame.rtk").ok().stdout.contains("glProgramBinary")
    };
    assert_eq!([is_binary(""), is_binary("1")], [false, true]);
}

#[test]
fn pixel_buffers_are_made_on_their_own_targets() {
    let mut sandbox = Sandbox::new("gpu-gl-pixel-buffers");
    capture(&mut sandbox, "pixel-buffers");
    let dump = sandbox.retake("dump frame.rtk").ok().stdout;
    for target in ["GL_PIXEL_PACK_BUFFER", "GL_PIXEL_UNPACK_BUFFER"] {
        assert!(dump.contains(&format!("glBufferData(target = {target}")), "no buffer on {target} in:\n{dump}");
    }
}
