//! What draws before the game does takes no capture from it, and leaves no file.

use crate::*;

pub fn add(suite: &mut Suite) {
    for how in ["idle", "finish", "window"] {
        suite.add(&format!("probe-{how}-in-the-game"), move |sandbox| in_the_game(sandbox, how));
        suite.add(&format!("probe-{how}-in-a-helper"), move |sandbox| in_a_helper(sandbox, how));
    }
    suite.add("probe-vulkan-device", vulkan_device);
    suite.add("probe-takes-no-trigger", takes_no_trigger);
    suite.add("probe-splash-screen", splash_screen);
    suite.add("probe-chosen-by-name", chosen_by_name);
    suite.add("probe-is-no-frame-to-monitor", monitor);
}

/// Returns the start of a shell command that runs a program with the probe in it.
fn build_probe(sandbox: &mut Sandbox, how: &str) -> String {
    compile(sandbox, "probe", "probe.so", "-shared -fPIC -lEGL -lGL -lX11");
    sandbox.open_display();
    format!("PROBE={how} LD_PRELOAD=$LD_PRELOAD:./probe.so")
}

fn vulkan_game(options: &str) -> String {
    vulkan_scene(&format!("--frames 1000000 --until stop {options}")).join(" ")
}

/// Returns what `info` says of the one capture, which has the game's two draws.
#[track_caller]
fn capture_game(sandbox: &Sandbox, trigger: &str, line: &str) -> serde_json::Value {
    start_shell(sandbox, &format!("retake run {trigger} --exit -o out/ -- sh -c '{line}'")).finish().ok();
    let info = take_only_capture(sandbox, 2);
    assert_eq!((&info["draws"], &info["boundary"]), (&2.into(), &"present".into()), "{trigger} on {line}");
    info
}

fn in_the_game(sandbox: &mut Sandbox, how: &str) {
    let probe = build_probe(sandbox, how);
    for trigger in ["--frame 0", "--after 0"] {
        assert_eq!(capture_game(sandbox, trigger, &format!("{probe} {}", vulkan_game("")))["api"], "vulkan");
    }
    compile(sandbox, "game", "game", if how == "window" { GLX } else { EGL });
    capture_game(sandbox, "--frame 0", &format!("{probe} ./game endless"));
}

fn in_a_helper(sandbox: &mut Sandbox, how: &str) {
    let probe = build_probe(sandbox, how);
    build_game(sandbox);
    for trigger in ["--frame 0", "--after 0"] {
        let info = capture_game(sandbox, trigger, &format!("{probe} /bin/true; sleep 0.2; ./game endless"));
        assert_eq!(info["program"], "game");
    }
}

fn vulkan_device(sandbox: &mut Sandbox) {
    sandbox.open_display();
    for work in ["upload", "draw"] {
        let info = capture_game(sandbox, "--frame 0", &vulkan_game(&format!("--probe {work}")));
        assert!(info["first_frame"] == 0 && !info["notes"].to_string().contains("several devices"), "{info}");
    }
    capture_game(sandbox, "--after 0", &format!("{}; {}", vulkan_scene("--never-present").join(" "), vulkan_game("")));
}

fn takes_no_trigger(sandbox: &mut Sandbox) {
    let (_folder, probe) = (sandbox.own_runtime_folder(), build_probe(sandbox, "idle"));
    let line = format!("echo ready; until test -e go; do sleep 0.05; done; {probe} {}", vulkan_game("--pause 5"));
    let mut game = start_shell(sandbox, &format!("retake -v run -o out/ -- sh -c '{line}'"));
    until_said(&mut game, "ready");
    let trigger = sandbox.start_retake("trigger", &[]);
    game.until("the request", |game| game.stderr().contains("Trigger"));
    touch(sandbox, "go");
    // On a busy machine the trigger stops waiting before the game has started, and its request stands.
    let trigger = trigger.finish();
    assert!(trigger.stdout.contains("vulkan-scene-") || trigger.stderr.contains("no frame has followed"), "{trigger}");
    game.until("the capture", |game| game.stderr().contains("retake: captured"));

    let listed = &sandbox.retake("ps --json").json()["programs"];
    assert!(listed.as_array().unwrap().len() == 1 && listed[0]["api"] == "vulkan", "{listed}");
    touch(sandbox, "stop");
    game.finish().ok();
    assert_eq!(take_only_capture(sandbox, 2)["api"], "vulkan");
}

fn splash_screen(sandbox: &mut Sandbox) {
    build_game(sandbox);
    std::fs::copy(sandbox.path("game"), sandbox.path("splash")).unwrap();
    let run = start_shell(sandbox, "retake run --frame 3 --exit -o out/ -- sh -c './splash; ./game endless &'");
    run.finish().ok().says("passed over splash");
    assert_eq!(take_only_capture(sandbox, 2)["program"], "game");
}

fn chosen_by_name(sandbox: &mut Sandbox) {
    build_game(sandbox);
    let all = r"bash -c '(exec -a C:/windows/explorer.exe ./game); (exec -a menu.exe ./game); ./game'";
    for (option, names) in [("", vec!["game", "menu.exe"]), ("--process MENU", vec!["menu.exe"])] {
        start_shell(sandbox, &format!("rm -rf out; retake run --frame 3 {option} -o out/ -- {all}")).finish().ok();
        let files = sandbox.files("out");
        assert_eq!(files.iter().map(|file| file.split('-').next().unwrap()).collect::<Vec<_>>(), names);
    }
    let run = start_shell(sandbox, &format!("retake run --frame 3 --process cave -- {all}")).finish().exits(1);
    run.says("no process called cave").says("left alone").says("menu.exe");
}

fn monitor(sandbox: &mut Sandbox) {
    let probe = build_probe(sandbox, "idle");
    let line = format!("retake monitor --seconds 0.1 -- sh -c '{probe} /bin/true; sleep 600'");
    start_shell(sandbox, &line).finish().exits(1).says("no frame was measured");
    let line = format!("retake monitor --json -- sh -c '{probe} {}'", vulkan_scene("").join(" "));
    assert_never_says(&start_shell(sandbox, &line).finish().ok(), &["processes rendered"]);
}
