//! With no capture, Retake says what it saw. `ps`, `trigger` and `doctor` tell the truth, and nothing waits for ever.

use crate::*;
use std::os::unix::fs::PermissionsExt;

pub fn add(suite: &mut Suite) {
    suite.add("explain-programs-that-cannot-load", programs_that_cannot_load);
    suite.add("explain-a-32-bit-wrapper", wrapper);
    suite.add("explain-sandboxes", sandboxes);
    suite.add("explain-what-was-seen", what_was_seen);
    suite.add("explain-leftover-processes", leftover_processes);
    suite.add("explain-signals", signals);
    suite.add("trigger-from-outside", trigger_from_outside);
    suite.add("trigger-with-no-frame", trigger_with_no_frame);
    suite.add("trigger-is-private", trigger_is_private);
    suite.add("doctor", doctor);
}

fn programs_that_cannot_load(sandbox: &mut Sandbox) {
    compile(sandbox, "bare", "static", "-static -nostdlib");
    compile(sandbox, "bare", "old", "-m32 -static -nostdlib");
    for (command, kind) in [("./static", "statically linked"), ("./old", "32-bit"), ("chage --help", "setuid, setgid")]
    {
        capture(sandbox, command).exits(1).says(kind);
        capture(sandbox, &format!("env {command}")).exits(1).says(kind);
    }
}

fn wrapper(sandbox: &mut Sandbox) {
    compile(sandbox, "reaper", "reaper", "-m32 -static -nostdlib");
    build_game(sandbox);
    let missed = sandbox.start_retake("run --frame 50", &words("./reaper ./game")).finish();
    for run in [capture(sandbox, "./reaper ./game").ok(), missed.exits(1).says("frame 50 was not reached")] {
        assert!(!run.stderr.contains("64-bit build"), "false advice from {run}");
    }
}

fn sandboxes(sandbox: &mut Sandbox) {
    let folder = sandbox.own_runtime_folder();
    let folder = folder.path().display();
    build_game(sandbox);
    capture(sandbox, &format!("bwrap --dev-bind / / --tmpfs {folder} ./game")).exits(1).says("a sandbox hides");
    let read_only = format!("bwrap --dev-bind / / --ro-bind {folder} {folder} ./game");
    capture(sandbox, &read_only).exits(1).says("a sandbox must let");
    capture(sandbox, "bwrap --dev-bind / / --unshare-pid --unshare-net ./game").ok();
    assert_verifies(sandbox, "frame.rtk", 2);
}

fn what_was_seen(sandbox: &mut Sandbox) {
    build_game(sandbox);
    let run = start_shell(sandbox, "retake run --frame 50 -- sh -c 'ls; ./game'").finish().exits(1);
    run.says("used OpenGL: 8 frames").says("or Vulkan device: ").says(", ls").says("frame 50 was not reached");
    sandbox.start_retake("run", &words("./game")).finish().ok().says("press F12");
    sandbox.start_retake("run --frame 1 --api vulkan", &words("./game")).finish().exits(1).says("--api");
    sandbox.start_retake("run --after 100", &words("./game")).finish().exits(1).says("no capture");
}

fn leftover_processes(sandbox: &mut Sandbox) {
    let daemon = "sh -c '(while ! test -e stop; do sleep 0.1; done) & exit 4'";
    start_shell(sandbox, &format!("retake run --linger 0.2 -- {daemon}")).finish().exits(4).says("no capture");
    touch(sandbox, "stop");
    // One that ignores SIGTERM, in a session of its own.
    let stubborn = "setsid sh -c 'trap \"\" TERM; echo $$; while :; do sleep 0.1; done'";
    let run = start_shell(sandbox, &format!("retake run --timeout 1 -- {stubborn}")).finish().exits(1);
    let pid: u32 = run.stdout.trim().parse().unwrap();
    assert!(!std::path::Path::new(&format!("/proc/{pid}")).exists());
}

fn signals(sandbox: &mut Sandbox) {
    let _folder = sandbox.own_runtime_folder();
    for (signal, trap, status) in [("INT", "", 130), ("TERM", "", 143), ("INT", "trap \"exit 9\" INT;", 9)] {
        // A test that runs in the background inherits an ignored SIGINT.
        let line = format!("exec env --default-signal retake run -- sh -c '{trap} echo ready; sleep 100; exit 1'");
        let mut run = start_shell(sandbox, &line);
        until_said(&mut run, "ready");
        signal_launcher(sandbox, signal);
        run.finish().exits(status);
    }
}

fn trigger_from_outside(sandbox: &mut Sandbox) {
    let _folder = sandbox.own_runtime_folder();
    build_game(sandbox);
    sandbox.retake("trigger").exits(1).says("no program is armed");
    let mut games =
        ["one", "two"].map(|name| sandbox.start_retake(&format!("run -o {name}/"), &words("./game endless")));
    games.iter_mut().for_each(|game| until_said(game, "drew frame 1"));

    let listed = sandbox.retake("ps --json").json()["programs"].as_array().unwrap().clone();
    assert_eq!(listed.len(), 2);
    sandbox.retake("trigger").exits(2).says("several");
    for armed in &listed {
        assert_eq!((&armed["program"], &armed["api"]), (&"game".into(), &"opengl".into()));
        assert!(sandbox.retake("ps").ok().stdout.contains(&armed["pid"].to_string()));
        assert_verifies(sandbox, sandbox.retake(&format!("trigger {}", armed["pid"])).ok().stdout.trim(), 2);
    }
    touch(sandbox, "stop");
    games.into_iter().for_each(|game| _ = game.finish().ok());
    assert_eq!([sandbox.files("one").len(), sandbox.files("two").len()], [1, 1]);
    assert_eq!(sandbox.retake("ps --json").json()["programs"], serde_json::json!([]));
}

fn trigger_with_no_frame(sandbox: &mut Sandbox) {
    let _folder = sandbox.own_runtime_folder();
    build_game(sandbox);
    let mut game = sandbox.start_retake("run -o frame.rtk", &words("./game stall"));
    until_said(&mut game, "drew frame 2");
    sandbox.retake("trigger").exits(1).says("no frame has followed").says("3 frames");
    touch(sandbox, "go");
    game.finish().ok().says("no frame has followed");
    assert_eq!(assert_verifies(sandbox, "frame.rtk", 2)["first_frame"], 3);
}

fn trigger_is_private(sandbox: &mut Sandbox) {
    let folder = sandbox.own_runtime_folder();
    sandbox.retake("ps").ok();
    let private = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(private.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    std::fs::set_permissions(&private, PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.retake("run -- true").exits(1).says("other users have access");
    std::fs::remove_dir(&private).unwrap();
    std::os::unix::fs::symlink(folder.path(), &private).unwrap();
    sandbox.retake("trigger").exits(1).says("not a folder that belongs to you");
}

fn doctor(sandbox: &mut Sandbox) {
    sandbox.open_display();
    let report = sandbox.retake("doctor --json").json();
    let checks = report["checks"].as_array().unwrap();
    for name in ["X11 hotkey", "OpenGL capture", "OpenGL replay", "OpenGL timing", "Vulkan capture", "Vulkan timing"] {
        assert!(checks.iter().any(|check| check["name"] == name && check["status"] != "failed"), "{name}: {report}");
    }
    sandbox.set("VK_ICD_FILENAMES", "missing.json");
    sandbox.set("__EGL_VENDOR_LIBRARY_FILENAMES", "missing.json");
    let report = sandbox.retake("doctor").exits(1).stdout;
    assert!(report.contains("mesa-vulkan-drivers") && report.contains("libegl-mesa0"), "{report}");
}
