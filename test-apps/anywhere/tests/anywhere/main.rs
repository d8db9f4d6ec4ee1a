//! Retake attaches or says why, survives faults, and replays on other machines.
//!
//! Most of these hazards lie in how a program is linked or started, so the programs are C, built as each test needs.

mod attaching;
mod damage;
mod descriptor_memory;
mod explaining;
mod faults;
mod forging;
mod hotkeys;
mod installing;
mod numbering;
mod probing;
mod ray_tracing;
mod remote;
mod replayer;
mod sampling;
mod steam;
mod translating;
mod wine;
mod wrong_picture;

use scene_harness::{Finished, Running, Sandbox, Suite, program};
use std::os::unix::fs::PermissionsExt;

const GOLDEN: &str = "test-apps/harness/tests/golden";
const GLX: &str = "-DUSE_GLX -lGL -lX11";
/// For a 32-bit program that has a dynamic loader but no libc.
const DYNAMIC_32: &str = "-m32 -nostdlib -fPIE -pie -Wl,--dynamic-linker=/lib/ld-linux.so.2";
const EGL: &str = "-lEGL -lOpenGL";
/// Captures frame 3, in which `game.c` does its awkward thing.
const CAPTURE: &str = "run --frame 3 -o frame.rtk";

fn main() {
    let mut suite = Suite::new("anywhere");
    for add in [
        attaching::add,
        damage::add,
        descriptor_memory::add,
        explaining::add,
        faults::add,
        hotkeys::add,
        installing::add,
        numbering::add,
        probing::add,
        ray_tracing::add,
        remote::add,
        replayer::add,
        sampling::add,
        steam::add,
        translating::add,
        wine::add,
        wrong_picture::add,
    ] {
        add(&mut suite);
    }
    suite.run()
}

fn repository(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}

fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

/// Builds `programs/SOURCE.c` as `output` in the sandbox.
fn compile(sandbox: &Sandbox, source: &str, output: &str, flags: &str) {
    let source = repository(&format!("test-apps/anywhere/programs/{source}.c"));
    sandbox.run(&[vec!["cc".into(), source, "-o".into(), output.into()], words(flags)].concat()).ok();
}

fn build_game(sandbox: &Sandbox) {
    compile(sandbox, "game", "game", EGL);
}

/// Returns the path to preload.
fn build_bad_driver(sandbox: &Sandbox) -> String {
    std::fs::create_dir(sandbox.path("driver")).unwrap();
    compile(sandbox, "driver", "driver/driver.so", "-shared -fPIC -ldl");
    sandbox.path("driver/driver.so").display().to_string()
}

fn script(sandbox: &Sandbox, name: &str, body: &str) {
    std::fs::write(sandbox.path(name), format!("#!/bin/sh\n{body}\n")).unwrap();
    std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

/// Shell lines that choose the sandbox's drivers and cache.
fn exports(sandbox: &Sandbox) -> String {
    sandbox.run(&["sh", "-c", "export -p | grep -E 'XDG_CACHE|LIBGL|__EGL|VK_|RETAKE_|LD_LIBRARY'"]).ok().stdout
}

fn vulkan_scene(options: &str) -> Vec<String> {
    [vec![program("vulkan-scene")], words("triangle"), words(options)].concat()
}

fn capture(sandbox: &Sandbox, command: &str) -> Finished {
    sandbox.start_retake(CAPTURE, &words(command)).finish()
}

/// `retake` in a shell line stands for the one under test.
fn start_shell(sandbox: &Sandbox, line: &str) -> Running {
    let folder = std::path::Path::new(&program("retake")).parent().unwrap().display().to_string();
    sandbox.start(&["sh", "-c", &format!("PATH=\"$0:$PATH\"; {line}"), &folder])
}

/// The capture replays exactly, and has at least this many draws. Returns what `info` says.
#[track_caller]
fn assert_verifies(sandbox: &Sandbox, file: &str, draws: u64) -> serde_json::Value {
    let retake = program("retake");
    sandbox.run(&[&retake, "replay", "--verify", file]).ok();
    let info = sandbox.run(&[&retake, "info", "--json", file]).json();
    assert!(info["draws"].as_u64().unwrap() >= draws, "too few draws: {info}");
    info
}

#[track_caller]
fn assert_never_says(run: &Finished, phrases: &[&str]) {
    assert!(!phrases.iter().any(|phrase| run.stderr.contains(phrase)), "expected none of {phrases:?} from {run}");
}

/// The folder `out` holds one file and no more, which verifies and is then removed. Returns what `info` says.
#[track_caller]
fn take_only_capture(sandbox: &Sandbox, draws: u64) -> serde_json::Value {
    let [file] = &sandbox.files("out")[..] else { panic!("expected one capture: {:?}", sandbox.files("out")) };
    let info = assert_verifies(sandbox, &format!("out/{file}"), draws);
    std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    info
}

/// The launcher starts to listen a little after the game's first frames. It must have `-v`.
fn press_until_heard(sandbox: &Sandbox, game: &mut Running, key: &str) {
    game.until("the key is heard", |game| {
        let is_heard = game.stderr().contains("the hotkey was pressed");
        if !is_heard {
            sandbox.run(&["xdotool", "key", key, "sleep", "0.3"]).ok();
        }
        is_heard
    });
}

fn touch(sandbox: &Sandbox, name: &str) {
    std::fs::write(sandbox.path(name), "").unwrap();
}

fn until_said(game: &mut Running, words: &str) {
    game.until(words, |game| game.stdout().contains(words));
}

/// Sends a signal to the one launcher in this test's own runtime folder.
fn signal_launcher(sandbox: &Sandbox, signal: &str) {
    let launcher = &sandbox.retake("ps --json").json()["programs"][0]["launcher_pid"];
    sandbox.run(&["sh", "-c", &format!("kill -{signal} {}", launcher.as_u64().unwrap())]).ok();
}
