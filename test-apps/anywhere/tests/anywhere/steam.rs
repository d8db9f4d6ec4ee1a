//! Stand-ins for Steam's container, its overlay, Flatpak's portal and gamescope.

use crate::*;

pub fn add(suite: &mut Suite) {
    for (name, options) in [("shared", ""), ("private-tmp", "--tmpfs /tmp"), ("own-pids", "--unshare-pid --proc /proc")]
    {
        suite.add(&format!("steam-container-{name}"), move |sandbox| container(sandbox, options));
    }
    suite.add("steam-container-32-bit-probe", probe_of_32_bits);
    suite.add("steam-container-without-mounts", without_mounts);
    suite.add("steam-own-layer-path", own_layer_path);
    suite.add("steam-overlay-is-the-games-alone", overlay);
    suite.add("steam-portal", portal);
    suite.add("steam-portal-without-shims", portal_without_shims);
    suite.add("steam-gamescope-keys", gamescope_keys);
}

fn in_container(options: &str, game: &str) -> Vec<String> {
    [vec![repository("test-apps/anywhere/programs/container.sh")], words(&format!("{options} -- {game}"))].concat()
}

fn container(sandbox: &mut Sandbox, options: &str) {
    let _folder = sandbox.own_runtime_folder();
    build_game(sandbox);
    sandbox.start_retake("run --frame 3 -o out/", &in_container(options, "./game")).finish().ok();
    take_only_capture(sandbox, 2);

    sandbox.open_display();
    // Debian 12's loader does not know this variable, so the order of the layers is left to `scripts/wine-check`.
    script(
        sandbox,
        "start",
        &format!("ls $VK_ADD_IMPLICIT_LAYER_PATH/retake.json && exec {}", vulkan_scene("").join(" ")),
    );
    sandbox.start_retake("run --frame 3 -o out/", &in_container(options, "./start")).finish().ok();
    take_only_capture(sandbox, 2);
}

fn probe_of_32_bits(sandbox: &mut Sandbox) {
    compile(sandbox, "bare", "probe", DYNAMIC_32);
    compile(sandbox, "reaper", "reaper", DYNAMIC_32);
    build_game(sandbox);
    script(sandbox, "start", "./probe && exec ./reaper ./game");
    let run = sandbox.start_retake("run --frame 3 -o out/", &in_container("", "./start")).finish().ok();
    assert_never_says(&run, &["ld.so", "32-bit"]);
    take_only_capture(sandbox, 2);
}

/// The shims load, but cannot reach the launcher.
fn without_mounts(sandbox: &mut Sandbox) {
    let folder = sandbox.own_runtime_folder();
    build_game(sandbox);
    let hidden = format!("--tmpfs $(echo {}/retake-*/run-*)", folder.path().display());
    script(sandbox, "start", &format!("exec bwrap --dev-bind / / {hidden} ./game endless"));
    let mut run = sandbox.start_retake("run --after 0", &words("./start"));
    run.until("the advice", |run| run.stderr().contains("game runs in a sandbox"));
}

fn own_layer_path(sandbox: &mut Sandbox) {
    let show = "printenv VK_IMPLICIT_LAYER_PATH";
    let line = format!("retake run -- sh -c '{show} || echo unset; VK_IMPLICIT_LAYER_PATH=/mine {show}'");
    let run = start_shell(sandbox, &line).finish().ok();
    let ["unset", list] = run.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{}", run.stdout) };
    let own = list.strip_suffix(":/mine").unwrap();
    assert!(std::path::Path::new(own).join("retake.json").exists(), "{list}");
}

fn overlay(sandbox: &mut Sandbox) {
    compile(sandbox, "overlay", "gameoverlayrenderer.so", "-shared -fPIC -ldl");
    compile(sandbox, "game", "game", GLX);
    sandbox.open_display();
    script(
        sandbox,
        "start",
        "cat /proc/$PPID/maps /proc/$PPID/environ >launcher; env >environment; exec ./game endless",
    );
    let steam = "LD_PRELOAD=$PWD/gameoverlayrenderer.so LD_LIBRARY_PATH=/own:/steam-runtime/lib";
    let mut game = start_shell(sandbox, &format!("{steam} retake -v run --exit -o out/ -- ./start"));
    until_said(&mut game, "drew frame 5");
    press_until_heard(sandbox, &mut game, "ctrl+F10");
    game.finish().ok().says("the hotkey is Ctrl+F10").says("2 draws");

    let launcher = sandbox.text("launcher");
    let (maps, variables) = launcher.rsplit_once("[stack]").unwrap();
    assert!(!maps.contains("gameoverlayrenderer") && variables.contains("\0LD_LIBRARY_PATH=/own\0"));
    let game = sandbox.text("environment");
    assert!(game.contains("/gameoverlayrenderer.so\n") && game.contains("LD_LIBRARY_PATH=/own:/steam-runtime/lib\n"));
    assert!(!game.contains("RETAKE_GAME_"));
}

/// Starts a process that is no relation of the launcher's, and that runs `line` in the environment of `./ask`.
fn start_portal(sandbox: &Sandbox, line: &str) -> Running {
    build_game(sandbox);
    let wait = |file| format!("until test -e {file}; do sleep 0.05; done");
    script(sandbox, "ask", &format!("export -p >variables; touch asked; {}", wait("started")));
    start_shell(sandbox, &format!("{}; . ./variables; sh -c 'touch started; {line}'; echo $?", wait("asked")))
}

fn portal(sandbox: &mut Sandbox) {
    let portal = start_portal(sandbox, "sleep 0.3; exec ./game endless >log");
    sandbox.start_retake("run --frame 3 --exit -o out/", &words("./ask")).finish().ok();
    take_only_capture(sandbox, 2);
    assert_eq!(portal.finish().stdout, "143\n", "--exit ends the game");
}

fn portal_without_shims(sandbox: &mut Sandbox) {
    compile(sandbox, "idler", "libvulkan.so.1", "-m32 -shared -nostdlib -fPIC");
    compile(sandbox, "idler", "old", &format!("{DYNAMIC_32} -Wl,--no-as-needed ./libvulkan.so.1"));
    let _portal = start_portal(sandbox, "exec ./old");
    let mut run = sandbox.start_retake("run --after 0 --linger 600", &words("./ask"));
    run.until("the advice", |run| run.stderr().contains("old is a 32-bit program"));
}

/// Beneath gamescope's layer the surface is Wayland's, while the keys go to the X server.
fn gamescope_keys(sandbox: &mut Sandbox) {
    let folder = sandbox.own_runtime_folder();
    sandbox.set("XDG_RUNTIME_DIR", folder.path().display().to_string());
    let mut weston = sandbox.start(&words("weston --socket=wayland-0 --backend=headless-backend.so --no-config"));
    weston.until("Weston listens", |_| folder.path().join("wayland-0").exists());
    sandbox.open_display();
    let game = words("env GAMESCOPE_WAYLAND_DISPLAY=wayland-0 vkcube-wayland");
    let mut game = sandbox.start_retake("-v run --exit -o out/", &game);
    press_until_heard(sandbox, &mut game, "F12");
    assert_never_says(&game.finish().ok().says("retake: captured"), &["will not work"]);
}
