//! Debian's OpenArena and SuperTuxKart: their frame rates while armed, and how long a whole profile takes.

use super::tools::{Bench, Tool, words};
use super::{judge, print_row, seconds};
use crate::planted::Program;
use scene_harness::{Running, program};
use std::time::Instant;

/// Games look for updates, so they get no network; and their settings go to the sandbox.
const PRIVATE: &str = "unshare --map-current-user --net env -u XDG_CONFIG_HOME -u XDG_DATA_HOME SDL_AUDIODRIVER=dummy";
const ZINK: &str = "MESA_LOADER_DRIVER_OVERRIDE=zink GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1";
const OPENARENA_FRAMES: u32 = 200;
const KART: &str = "/usr/games/supertuxkart --windowed --screensize=640x480 --no-start-screen --track=hacienda --seed=1 \
                    --numkarts=4 --no-sound --disable-polling --disable-texture-compression --anisotropic=0";
const KART_SETTINGS: &str = r#"<stkconfig version="8"><enable_internet value="2"/>
    <Video enable_high_definition_textures="2" max_texture_size="256"/></stkconfig>"#;

fn start(bench: &Bench, variables: &str, retake: Option<&str>, game: &str) -> Running {
    let folder = bench.sandbox.path(".config/supertuxkart/config-0.10");
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join("config.xml"), KART_SETTINGS)).unwrap();
    let home = vec![format!("HOME={}", bench.sandbox.path("").display())];
    let retake = retake.map(|options| [vec![program("retake")], words(&format!("run {options} --"))].concat());
    bench.sandbox.start(&[words(PRIVATE), words(variables), home, retake.unwrap_or_default(), words(game)].concat())
}

/// A time demo draws the same frames however long they take. The game says when it passes the two marks.
fn openarena_ms(bench: &Bench, tool: Tool) -> f64 {
    let (variables, options) = if bench.program == Program::Gl { ("", "") } else { (ZINK, "--api vulkan") };
    // The console waits twice in a frame.
    let game = format!(
        "/usr/games/openarena +set r_mode 3 +set r_fullscreen 0 +set s_initsound 0 +set net_enabled 0 +set timedemo 1 \
         +demo demo088-test1 +wait 60 +echo first-mark +wait {} +echo last-mark +quit",
        2 * OPENARENA_FRAMES
    );
    let mut game = start(bench, variables, (tool == Tool::Retake).then_some(options), &game);
    let [first, last] = ["\nfirst-mark", "\nlast-mark"].map(|mark| {
        game.until(mark, |game| game.stderr().contains(mark));
        Instant::now()
    });
    game.finish();
    (last - first).as_secs_f64() * 1e3 / f64::from(OPENARENA_FRAMES)
}

fn kart(bench: &Bench, options: &str) -> String {
    format!("{KART} --render-driver={} {options}", if bench.program == Program::Gl { "gl" } else { "vulkan" })
}

fn kart_ms(bench: &Bench, tool: Tool) -> f64 {
    let said =
        start(bench, "", (tool == Tool::Retake).then_some(""), &kart(bench, "--profile-time=10 --log=0")).finish();
    let rate =
        said.stdout.split_once("Average FPS: ").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
    1e3 / rate.unwrap_or_else(|| -> f64 { panic!("no frame rate from {said}") })
}

pub fn frame_rates(bench: &Bench) -> bool {
    let compare = |name: &str, frame_ms: fn(&Bench, Tool) -> f64| {
        let [figures] = bench.best(&[Tool::Bare, Tool::Retake], |tool| [frame_ms(bench, tool)]);
        print_row(&format!("{:?} {name}, ms a frame", bench.program), &figures);
        judge("Retake over bare", figures[1].1 / figures[0].1, 1.02)
    };
    compare(if bench.program == Program::Gl { "OpenArena" } else { "OpenArena on Zink" }, openarena_ms)
        & compare("SuperTuxKart", kart_ms)
}

pub fn whole_profile(bench: &Bench) -> bool {
    start(bench, "", Some("--frame 60 --exit --overwrite -o kart.rtk"), &kart(bench, "--race-now")).finish().ok();
    // This leaves the peaks in the cache.
    bench.sandbox.retake("profile kart.rtk --budget 0").ok();
    let mut report = serde_json::Value::Null;
    let taken = seconds(|| report = bench.sandbox.retake("profile kart.rtk --json").json());
    let frame = report["frame"]["gpu_ns"].as_f64().unwrap() / 1e9;
    println!("{:?} a whole profile of SuperTuxKart: {taken:.1} s, for a frame of {:.1} ms", bench.program, 1e3 * frame);
    judge("in frame times", taken / frame, 200.0)
}
