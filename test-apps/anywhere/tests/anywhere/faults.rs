//! A game that dies leaves a partial capture, and a launcher that dies leaves a game that plays on.

use crate::*;
use scene_harness::wait_until;

pub fn add(suite: &mut Suite) {
    suite.add("fault-crash-inside-a-call", |sandbox| partial(sandbox, "crash", 139, Some("glReadPixels")));
    suite.add("fault-exit-inside-a-frame", |sandbox| partial(sandbox, "exit", 5, None));
    suite.add("fault-killed-launcher", killed_launcher);
    suite.add("fault-shim-panics", shim_panics);
    suite.add("fault-driver-crashes", |sandbox| bad_driver(sandbox, "crash", "SIGSEGV"));
    suite.add("fault-driver-hangs", |sandbox| bad_driver(sandbox, "hang", "hung"));
    suite.add("fault-replay-is-confined", replay_is_confined);
    suite.add("fault-exit-from-beneath-the-shim", |sandbox| {
        compile(sandbox, "game", "game", GLX);
        sandbox.open_display();
        capture(sandbox, "./game x-error").exits(1).says("BadWindow").says("partial capture");
    });
    suite.add("fault-endless-draw-is-named", endless_draw);
    suite.add("fault-runtime-folder-is-too-long", |sandbox| {
        let long = sandbox.path("y".repeat(80));
        std::fs::create_dir(&long).unwrap();
        sandbox.set("RETAKE_RUNTIME_DIR", long.display().to_string());
        sandbox.retake("run -- true").exits(1).says("no room for a socket").says("set RETAKE_RUNTIME_DIR");
    });
    suite.add("fault-folder-name-is-not-utf-8", |sandbox| {
        let _folder = sandbox.own_runtime_folder();
        build_game(sandbox);
        let mut game = start_shell(sandbox, "retake run -o \"$(printf 'caf\\351/')\" -- ./game endless");
        until_said(&mut game, "drew frame 5");
        start_shell(sandbox, "test -f \"$(retake trigger)\"").finish().ok();
        touch(sandbox, "stop");
        game.finish().ok().says("$'caf\\xe9/");
    });
}

fn endless_draw(sandbox: &mut Sandbox) {
    let (capture, mut draws) = (forging::capture_of(sandbox, &[program("vulkan-scene"), "debug-labels".into()]), 0..);
    forging::forge_calls(sandbox, &capture, |name, call| {
        if name == "vkCmdDraw" && draws.next() == Some(0) {
            call.args[2] = retake_format::Value::Uint(1 << 31);
        }
    });
    sandbox.set("RETAKE_HANG_SECONDS", "3");
    sandbox.retake("replay forged.rtk").exits(1).says("hung").says("vkCmdDraw (draw 0)");
}

fn partial(sandbox: &Sandbox, habit: &str, status: i32, in_flight: Option<&str>) {
    build_game(sandbox);
    let words = in_flight.unwrap_or("no call in flight");
    capture(sandbox, &format!("./game {habit}")).exits(status).says("partial capture").says(words);
    let info = sandbox.retake("info frame.rtk --json").json();
    assert_eq!((info["incomplete"]["call_in_flight"].as_str(), &info["draws"]), (in_flight, &1.into()));
    let dump = sandbox.retake("dump frame.rtk").ok().stdout;
    assert!(dump.contains("glBegin(") && dump.lines().last().unwrap().contains(words), "{dump}");
    sandbox.retake("replay frame.rtk --verify").exits(1).says("partial");
}

fn killed_launcher(sandbox: &mut Sandbox) {
    let folder = sandbox.own_runtime_folder();
    build_game(sandbox);
    let mut run =
        start_shell(sandbox, &format!("retake {CAPTURE} -- sh -c './game stall-inside >log; echo $? >status'"));
    let read = |name| std::fs::read_to_string(sandbox.path(name)).unwrap_or_default();
    run.until("the game is inside its captured frame", |_| read("log").contains("stalled"));
    signal_launcher(sandbox, "KILL");
    run.finish().exits(137);
    touch(sandbox, "go");
    wait_until("the game's end", || !read("status").is_empty());
    assert_eq!((read("status").as_str(), read("log").lines().last()), ("0\n", Some("drew frame 7")));
    assert!(sandbox.files(".").iter().all(|name| !name.ends_with(".rtk")));

    sandbox.retake("ps").ok().says("no program is armed");
    let private = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(sandbox.files(private.to_str().unwrap()).iter().all(|name| name.starts_with("shims-")));
}

fn shim_panics(sandbox: &mut Sandbox) {
    build_game(sandbox);
    sandbox.open_display();
    // Before the captured frame, and inside it.
    for frame in ["1", "3"] {
        sandbox.set("RETAKE_TEST_PANIC", frame);
        for game in [words("./game"), vulkan_scene("")] {
            let run = sandbox.start_retake("run --frame 3 -o out/", &game).finish().exits(1).says("internal fault");
            assert!(run.stdout.contains("drew frame 7"), "{run}");
        }
    }
}

/// Replays a capture on a driver whose `glBegin` does `misdeed`.
fn replay_on_bad_driver(sandbox: &mut Sandbox, misdeed: &str) -> Finished {
    build_game(sandbox);
    capture(sandbox, "./game").ok();
    sandbox.set("LD_PRELOAD", build_bad_driver(sandbox));
    sandbox.set("MISDEED", misdeed);
    sandbox.retake("replay frame.rtk --verify")
}

fn bad_driver(sandbox: &mut Sandbox, misdeed: &str, words: &str) {
    if misdeed == "hang" {
        sandbox.set("RETAKE_HANG_SECONDS", "3");
    }
    replay_on_bad_driver(sandbox, misdeed).exits(1).says(words).says("glBegin");
}

fn replay_is_confined(sandbox: &mut Sandbox) {
    std::fs::create_dir(sandbox.path("home")).unwrap();
    touch(sandbox, "home/secret");
    sandbox.set("HOME", sandbox.path("home").display().to_string());
    // Cargo names its build folder here, which makes that a place where drivers may lie.
    sandbox.set("LD_LIBRARY_PATH", "");
    let replay = replay_on_bad_driver(sandbox, "pry").ok();
    assert!(!replay.stdout.contains("pried"), "a driver's words reached standard output");
    let is_in_force = replay.stderr.contains("kernel has Landlock: 1");
    replay.says(if is_in_force { "pried: read 0, wrote 0" } else { "pried: read 1, wrote 1" });
    sandbox.set("RETAKE_NO_CONFINEMENT", "1");
    sandbox.retake("replay frame.rtk").ok().says("pried: read 1, wrote 1");
}
