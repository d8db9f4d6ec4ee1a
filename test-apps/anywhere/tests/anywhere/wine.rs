//! What Wine does to a process, with no Wine: its loaders, its names and its windows. `scripts/wine-check` has the real one.

use crate::*;

const FALSE_ADVICE: [&str; 5] = ["32-bit", "statically linked", "nothing rendered", "ELF class", "cannot be preloaded"];

pub fn add(suite: &mut Suite) {
    suite.add("wine-names", names);
    suite.add("wine-loaders-are-not-blamed", loaders_are_not_blamed);
    suite.add("wine-32-bit-game-is-blamed", game_of_32_bits);
    suite.add("wine-hotkey-for-a-hidden-window", hidden_window);
}

fn names(sandbox: &mut Sandbox) {
    let _folder = sandbox.own_runtime_folder();
    compile(sandbox, "game", "wine64-preloader", EGL);
    let line = r#"retake run --exit -o out/ -- bash -c 'exec -a "C:\My Games\cave.exe" ./wine64-preloader endless'"#;
    let mut game = start_shell(sandbox, line);
    until_said(&mut game, "drew frame 1");
    assert_eq!(sandbox.retake("ps --json").json()["programs"][0]["program"], "cave.exe");
    assert!(sandbox.retake("trigger").ok().stdout.contains("/cave.exe-"));
    game.finish().ok();
    assert_eq!(take_only_capture(sandbox, 2)["program"], "cave.exe");

    sandbox.open_display();
    for (application, name) in [("Mine.EXE", "Mine.EXE"), ("Mine", "vulkan-scene")] {
        let game = vulkan_scene(&format!("--application {application}"));
        sandbox.start_retake("run --frame 1 -o out/", &game).finish().ok();
        assert_eq!(take_only_capture(sandbox, 2)["program"], name);
    }
}

fn loaders_are_not_blamed(sandbox: &mut Sandbox) {
    compile(sandbox, "reaper", "wine", DYNAMIC_32);
    compile(sandbox, "bare", "static", "-static -nostdlib");
    compile(sandbox, "bare", "probe", DYNAMIC_32);
    build_game(sandbox);
    script(sandbox, "slow", "./static; ./probe; until test -e go; do sleep 0.05; done; exec ./wine ./game");
    let mut run = sandbox.start_retake("run --after 0 -o out/", &words("./wine ./slow"));
    run.until("the slow start is remarked on", |run| run.stderr().contains("may still be starting"));
    touch(sandbox, "go");
    assert_never_says(&run.finish().ok(), &FALSE_ADVICE);
    take_only_capture(sandbox, 2);

    let run = start_shell(sandbox, "retake run --frame 0 -- sh -c './static; ./probe; exit 0'").finish().exits(1);
    assert_never_says(&run, &FALSE_ADVICE[..2]);
}

fn game_of_32_bits(sandbox: &mut Sandbox) {
    for library in ["libvulkan.so.1", "winevulkan.so"] {
        compile(sandbox, "bare", library, "-m32 -shared -nostdlib");
    }
    let with = |libraries| format!("{DYNAMIC_32} -Wl,--no-as-needed {libraries}");
    compile(sandbox, "idler", "wine", &with("./libvulkan.so.1"));
    compile(sandbox, "idler", "wine-preloader", &with("./libvulkan.so.1 ./winevulkan.so"));
    let line = "retake run --after 0 -- bash -c '(exec -a menu.exe ./wine) & (exec -a old.exe ./wine-preloader); :'";
    let mut run = start_shell(sandbox, line);
    run.until("the advice", |run| run.stderr().contains("no frame has followed") && run.stderr().contains("WOW64"));
    assert!(run.stderr().contains("old.exe runs in") && !run.stderr().contains("menu.exe"), "{}", run.stderr());
}

fn hidden_window(sandbox: &mut Sandbox) {
    compile(sandbox, "game", "game", GLX);
    sandbox.open_display();
    let mut game = sandbox.start_retake("-v run --exit -o out/", &words("env HIDDEN_WINDOW=1 ./game endless"));
    until_said(&mut game, "drew frame 5");
    press_until_heard(sandbox, &mut game, "F12");
    game.finish().ok().says("2 draws");
}
