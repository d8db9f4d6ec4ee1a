//! The tests of `retake run`'s triggers, which are the same for every API.

use crate::{Running, Sandbox, Suite, TestCase, assert_same};

/// Runs until the test says stop.
const ENDLESS: &str = "--frames 1000000 --until stop";

/// Adds the tests, for a scene that draws in a window.
pub fn add(suite: &mut Suite, scene: &TestCase) {
    type Test = fn(&mut Sandbox, &TestCase);
    let tests: [(&str, Test); _] = [
        ("first-frame", first_frame),
        ("several-frames", several_frames),
        ("after-and-exit", after_and_exit),
        ("frame-never-reached", frame_never_reached),
        ("hotkey-twice", hotkey_twice),
        ("tap-at-one-frame-a-second", tap_at_one_frame_a_second),
        ("through-a-shell", through_a_shell),
    ];
    for (name, test) in tests {
        let scene = scene.clone();
        suite.add(&format!("trigger-{name}"), move |sandbox| {
            scene.prepare(sandbox);
            test(sandbox, &scene);
        });
    }
}

/// Checks that `file` replays as the last of the frames it says it holds, and returns the number of the first.
pub fn replays_truly(sandbox: &Sandbox, scene: &TestCase, file: &str, frames: u64) -> u64 {
    let info = sandbox.retake(&format!("info {file} --json")).json();
    assert_eq!(info["frames"], frames);
    assert_eq!(info["draws"], frames * scene.draws);
    let first = info["first_frame"].as_u64().unwrap();
    let replayed = sandbox.replay(&format!("{file} --verify --loop 2"), "replay.png");
    assert_same(&replayed, &scene.true_picture(sandbox, first + frames - 1), file);
    first
}

fn first_frame(sandbox: &mut Sandbox, scene: &TestCase) {
    sandbox.start_retake("run --frame 0 -o frame.rtk", &scene.command).finish().ok();
    assert_eq!(replays_truly(sandbox, scene, "frame.rtk", 1), 0);
}

fn several_frames(sandbox: &mut Sandbox, scene: &TestCase) {
    sandbox.start_retake("run --frame 2 --frames 3 -o frame.rtk", &scene.command).finish().ok();
    assert_eq!(replays_truly(sandbox, scene, "frame.rtk", 3), 2);
}

fn after_and_exit(sandbox: &mut Sandbox, scene: &TestCase) {
    let (start, game) = (std::time::Instant::now(), scene.with(&format!("{ENDLESS} --pause 10")));
    sandbox.start_retake("run --after 0.7 --exit -o frame.rtk", &game).finish().ok();
    assert!(start.elapsed().as_secs_f64() > 0.7, "the capture came early");
    replays_truly(sandbox, scene, "frame.rtk", 1);
}

fn frame_never_reached(sandbox: &mut Sandbox, scene: &TestCase) {
    sandbox.start_retake("run --frame 100 -o out/", &scene.with("--frames 3")).finish().exits(1).says("no capture");
    assert_eq!(sandbox.files("out"), [""; 0]);
}

fn frames_drawn(game: &Running) -> usize {
    game.stdout().matches("drew frame").count()
}

fn captures(sandbox: &Sandbox) -> Vec<String> {
    sandbox.files("out").into_iter().filter(|name| name.ends_with(".rtk")).map(|name| format!("out/{name}")).collect()
}

/// Taps F12 for 60 ms just after a frame, waits for one more capture, and then for the scene to play on.
fn tap(sandbox: &Sandbox, game: &mut Running) {
    let next_frame = |game: &mut Running| {
        let drawn = frames_drawn(game);
        game.until("another frame", |game| frames_drawn(game) > drawn);
    };
    let before = captures(sandbox).len();
    next_frame(game);
    let focus = ["xdotool", "search", "--name", "^scene$", "windowfocus", "--sync"];
    sandbox
        .run(
            &[&focus[..], &["keydown", "--window", "0", "F12", "sleep", "0.06", "keyup", "--window", "0", "F12"]]
                .concat(),
        )
        .ok();
    game.until("the hotkey's capture", |_| captures(sandbox).len() > before);
    next_frame(game);
}

/// Plays with `pause` ms between frames, taps the hotkey `taps` times, and returns the captured frames' numbers.
fn play_and_tap(sandbox: &Sandbox, scene: &TestCase, pause: u32, taps: usize) -> Vec<u64> {
    let mut game = sandbox.start_retake("run -o out/", &scene.with(&format!("{ENDLESS} --pause {pause}")));
    (0..taps).for_each(|_| tap(sandbox, &mut game));
    std::fs::write(sandbox.path("stop"), "").unwrap();
    game.finish().ok();
    captures(sandbox).iter().map(|file| replays_truly(sandbox, scene, file, 1)).collect()
}

fn hotkey_twice(sandbox: &mut Sandbox, scene: &TestCase) {
    let frames = play_and_tap(sandbox, scene, 20, 2);
    assert!(frames.len() == 2 && frames[0] != frames[1], "captured frames {frames:?}");
}

fn tap_at_one_frame_a_second(sandbox: &mut Sandbox, scene: &TestCase) {
    assert_eq!(play_and_tap(sandbox, scene, 1000, 1).len(), 1);
}

fn through_a_shell(sandbox: &mut Sandbox, scene: &TestCase) {
    let script = ["sh", "-c", r#"ls >/dev/null; sh -c '"$@"' inner "$@"; exit 7"#, "outer"].map(String::from);
    sandbox.start_retake("run --frame 3 -o frame.rtk", &[&script[..], &scene.command].concat()).finish().exits(7);
    assert_eq!(replays_truly(sandbox, scene, "frame.rtk", 1), 3);
}
