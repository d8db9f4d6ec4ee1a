//! The hotkey with modifiers: on X11 under a keyboard grab, and on Wayland for both APIs.

use crate::*;

const RUN: &str = "run --hotkey ctrl+shift+f9 -o out/";

pub fn add(suite: &mut Suite) {
    suite.add("hotkey-x11-grabbed", x11_grabbed);
    suite.add("hotkey-presses-do-not-pile-up", |sandbox| {
        compile(sandbox, "game", "game", GLX);
        sandbox.open_display();
        let mut game = sandbox.start_retake("run -o out/", &words("env HIDDEN_WINDOW=1 ./game stall"));
        until_said(&mut game, "drew frame 2");
        xdotool(sandbox, &format!("key{}", " F12".repeat(10)));
        game.until("the notice", |game| game.stderr().contains("the hotkey is ignored"));
        touch(sandbox, "go");
        game.finish().ok();
        assert!(captures(sandbox).len() <= 2);
    });
    suite.add("hotkey-wayland-egl", wayland_egl);
    suite.add("hotkey-wayland-vulkan", wayland_vulkan);
}

fn xdotool(sandbox: &Sandbox, commands: &str) {
    sandbox.run(&words(&format!("xdotool {commands}"))).ok();
}

fn captures(sandbox: &Sandbox) -> Vec<String> {
    sandbox.files("out").into_iter().filter(|name| name.ends_with(".rtk")).map(|name| format!("out/{name}")).collect()
}

/// Only the whole chord captures, once however long it is held, and the game gets its keys all the same.
fn play_sdl(sandbox: &Sandbox, mut game: Running) {
    until_said(&mut game, "focused");
    xdotool(sandbox, "key F9 key ctrl+F9 key Num_Lock keydown ctrl+shift+F9 sleep 1 keyup ctrl+shift+F9 key a");
    until_said(&mut game, "released A");
    game.until("the capture", |_| !captures(sandbox).is_empty());
    let frames = |game: &Running| game.stdout().matches("drew frame").count();
    let later = frames(&game) + 40;
    game.until("any further capture", |game| frames(game) > later);
    touch(sandbox, "stop");
    assert!(game.finish().ok().stdout.matches("released F9").count() >= 3);
    assert_eq!(captures(sandbox).len(), 1);
    assert_verifies(sandbox, &captures(sandbox)[0], 1);
}

fn x11_grabbed(sandbox: &mut Sandbox) {
    compile(sandbox, "sdl", "sdl", "-lSDL2 -lGL");
    sandbox.open_display();
    let mut game = sandbox.start_retake(RUN, &words("./sdl"));
    until_said(&mut game, "drew frame 5");
    xdotool(sandbox, "search --name ^sdl$ windowfocus --sync");
    play_sdl(sandbox, game);
}

/// Weston in an X window, so that xdotool's keys reach its clients.
fn start_compositor(sandbox: &mut Sandbox) -> (Running, tempfile::TempDir) {
    let folder = sandbox.own_runtime_folder();
    sandbox.set("XDG_RUNTIME_DIR", folder.path().display().to_string());
    sandbox.open_display();
    let options = "--backend=x11-backend.so --shell=kiosk-shell.so --use-pixman --no-config --width=600 --height=560";
    let mut weston = sandbox.start(&words(&format!("weston --socket=test {options}")));
    weston.until("Weston listens", |_| folder.path().join("test").exists());
    xdotool(sandbox, "search --sync --onlyvisible --class weston windowfocus --sync");
    (weston, folder)
}

fn wayland_egl(sandbox: &mut Sandbox) {
    compile(sandbox, "sdl", "sdl", "-lSDL2 -lGL");
    let _compositor = start_compositor(sandbox);
    let mut game =
        sandbox.start_retake(RUN, &words("env -u DISPLAY WAYLAND_DISPLAY=test SDL_VIDEODRIVER=wayland ./sdl"));
    until_said(&mut game, "drew frame 5");
    play_sdl(sandbox, game);
}

fn wayland_vulkan(sandbox: &mut Sandbox) {
    let _compositor = start_compositor(sandbox);
    let mut game =
        sandbox.start_retake(&format!("{RUN} --exit"), &words("env -u DISPLAY WAYLAND_DISPLAY=test vkcube-wayland"));
    game.until("some frames", |_| sandbox.retake("ps --json").json()["programs"][0]["frames"].as_u64() > Some(5));
    xdotool(sandbox, "key --delay 60 ctrl+shift+F9");
    game.finish().ok();
    assert_eq!(assert_verifies(sandbox, &captures(sandbox)[0], 1)["api"], "vulkan");
}
