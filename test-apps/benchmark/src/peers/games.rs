//! Debian's OpenArena and SuperTuxKart: their frame rates while armed, and how long a profile takes and what it explains.

use super::tools::{Bench, Tool, words};
use super::{judge, print_row, seconds};
use crate::planted::Program;
use scene_harness::{Running, Sandbox, program};
use std::time::{Duration, Instant};

/// Games look for updates, so they get no network.
const PRIVATE: &str = "unshare --map-current-user --net env -u XDG_CONFIG_HOME -u XDG_DATA_HOME SDL_AUDIODRIVER=dummy";
const ZINK: &str = "MESA_LOADER_DRIVER_OVERRIDE=zink GALLIUM_DRIVER=zink LIBGL_ALWAYS_SOFTWARE=1";
/// A shared host's speed drifts by more than 2% within a run, so the bare and the armed game take turns this long.
const TURN: Duration = Duration::from_millis(400);
/// SuperTuxKart's seed does not settle everything: some runs take another course, and nearly twice as long. The number
/// that it prints after these words tells them apart.
const COURSE_MARK: &str = "Number of frames: ";
const TRIES: usize = 6;
const OPENARENA: &str = "/usr/games/openarena +set r_mode 3 +set r_fullscreen 0 +set s_initsound 0 +set net_enabled 0 \
                         +set timedemo 1 +demo demo088-test1 +wait 60 +echo first-mark +wait 1200 +echo last-mark +quit";
const ARENA_MAP: &str = "/usr/games/openarena +set r_mode 3 +set r_fullscreen 0 +set s_initsound 0 +set net_enabled 0 \
                         +set cl_renderer opengl1 +set com_introplayed 1 +map oa_dm1";
const KART: &str = "/usr/games/supertuxkart --windowed --screensize=640x480 --no-start-screen --track=hacienda --seed=1 \
                    --numkarts=4 --no-sound --disable-polling --disable-texture-compression --anisotropic=0";
const KART_SETTINGS: &str = r#"<stkconfig version="8"><enable_internet value="2"/>
    <Video enable_high_definition_textures="2" max_texture_size="256"/></stkconfig>"#;

/// A run that draws the same frames however long they take.
struct Course {
    name: &'static str,
    /// Words for `env`.
    surroundings: &'static str,
    retake_options: &'static str,
    game: String,
    /// What the game prints before those frames, and after them.
    marks: [&'static str; 2],
}

fn start(sandbox: &Sandbox, surroundings: &str, retake: Option<&str>, game: &str) -> Running {
    let folder = sandbox.path(".config/supertuxkart/config-0.10");
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join("config.xml"), KART_SETTINGS)).unwrap();
    let home = vec![format!("HOME={}", sandbox.path("").display())];
    let retake = retake.map(|options| [vec![program("retake")], words(&format!("run {options} --"))].concat());
    sandbox.start(&[words(PRIVATE), home, words(surroundings), retake.unwrap_or_default(), words(game)].concat())
}

fn kart(program: Program, options: &str) -> String {
    format!("{KART} --render-driver={} {options}", if program == Program::Gl { "gl" } else { "vulkan" })
}

/// How long each of the two runs between its marks, in seconds. `None` if they drew different frames.
fn race(course: &Course) -> Option<[(Tool, f64); 2]> {
    let has_said = |game: &Running, mark: &str| game.stdout().contains(mark) || game.stderr().contains(mark);
    let mut runners = [Tool::Bare, Tool::Retake].map(|tool| {
        let mut sandbox = Sandbox::on_selected_driver(&format!("benchmark-game-{tool:?}"));
        sandbox.open_display();
        let retake = (tool == Tool::Retake).then_some(course.retake_options);
        let mut game = start(&sandbox, course.surroundings, retake, &course.game);
        game.until(course.marks[0], |game| has_said(game, course.marks[0]));
        game.set_paused(true);
        (game, tool, 0.0, sandbox)
    });
    while runners.iter().any(|(game, ..)| !has_said(game, course.marks[1])) {
        for (game, _, taken, _) in runners.iter_mut().filter(|(game, ..)| !has_said(game, course.marks[1])) {
            let turn = Instant::now();
            game.set_paused(false);
            game.until(course.marks[1], |game| turn.elapsed() > TURN || has_said(game, course.marks[1]));
            game.set_paused(true);
            *taken += turn.elapsed().as_secs_f64();
        }
    }
    let [bare, armed] = runners.each_ref().map(|(game, ..)| {
        game.stdout().split_once(COURSE_MARK).and_then(|(_, rest)| rest.split(' ').next()).map(String::from)
    });
    (bare == armed).then(|| runners.map(|(_, tool, taken, _)| (tool, taken)))
}

pub fn frame_rates(program: Program) -> bool {
    let (name, surroundings, retake_options) =
        if program == Program::Gl { ("OpenArena", "", "") } else { ("OpenArena on Zink", ZINK, "--api vulkan") };
    let courses = [
        Course { name, surroundings, retake_options, game: OPENARENA.into(), marks: ["\nfirst-mark", "\nlast-mark"] },
        Course {
            name: "SuperTuxKart",
            surroundings: "stdbuf -oL",
            retake_options: "",
            game: kart(program, "--profile-time=1 --log=0"),
            marks: ["void onStart()", "Average FPS"],
        },
    ];
    let measure = |course: &Course| {
        let figures = (0..TRIES).find_map(|_| race(course)).expect("the game takes the same course twice");
        print_row(&format!("{program:?} {}, s for the same frames", course.name), &figures);
        judge("Retake over bare", figures[1].1 / figures[0].1, 1.02)
    };
    courses.iter().map(measure).filter(|met| !met).count() == 0
}

/// Leaves `kart.rtk` with its saved profile beside it, and the peaks in the cache. Returns the report.
pub fn capture_kart(Bench { sandbox, program, .. }: &Bench) -> serde_json::Value {
    start(sandbox, "", Some("--frame 60 --exit --overwrite -o kart.rtk"), &kart(*program, "--race-now")).finish().ok();
    sandbox.retake("profile kart.rtk --budget 0 --json --save kart.rtp").json()
}

pub fn viewer(bench: &Bench) -> bool {
    let report = capture_kart(bench);
    super::viewer::steps(
        &format!("{:?} SuperTuxKart in the viewer", bench.program),
        &bench.sandbox.path("kart.rtk"),
        &report,
    )
}

fn costliest_first(report: &serde_json::Value) -> Vec<serde_json::Value> {
    let mut draws = report["draws"].as_array().unwrap().clone();
    draws.sort_by_key(|draw| std::cmp::Reverse(draw["gpu_ns"].as_u64()));
    draws
}

pub fn sol(bench @ Bench { sandbox, program, .. }: &Bench) -> bool {
    capture_kart(bench);
    let mut games = vec![("SuperTuxKart", "kart.rtk")];
    if *program == Program::Gl {
        start(sandbox, "", Some("--frame 100 --exit --overwrite -o arena.rtk"), ARENA_MAP).finish().ok();
        games.push(("OpenArena", "arena.rtk"));
    }
    let is_explained = |(name, file): &(&str, &str)| {
        let (mut differing, mut tops) = (0.0, Vec::new());
        for draw in &costliest_first(&sandbox.retake(&format!("profile {file} --json")).json())[..10] {
            let figures = draw["sol"].as_object().unwrap().iter().map(|(unit, it)| (unit, it.as_f64().unwrap()));
            let (unit, top) = figures.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            differing += f64::from(draw["limiter"]["unit"] != **unit || draw["limiter"]["source"] != "experiment");
            tops.push(top);
        }
        println!("{program:?} {name}, the top SOL of the ten costliest draws: {tops:.0?}");
        let is_agreed = judge("those whose unit is not the experiments' limiter", differing, 2.0);
        judge("100 less their mean", 100.0 - tops.iter().sum::<f64>() / 10.0, 50.0) && is_agreed
    };
    games.iter().filter(|game| !is_explained(game)).count() == 0
}

pub fn short_budget(bench: &Bench) -> bool {
    capture_kart(bench);
    // As on a first profile, the changed shaders are in no cache.
    let profile =
        format!("env MESA_SHADER_CACHE_DISABLE=true {} profile kart.rtk --budget 2 --json", program("retake"));
    let draws = costliest_first(&bench.sandbox.run(&words(&profile)).json());
    let examined = draws.iter().take_while(|draw| draw["experiments"].as_array().unwrap().len() > 1).count();
    println!("{:?} SuperTuxKart with --budget 2: experiments on the {examined} costliest draws", bench.program);
    judge("of the costliest three, those without", 3_usize.saturating_sub(examined) as f64, 0.0)
}

pub fn whole_profile(bench @ Bench { sandbox, program, .. }: &Bench) -> bool {
    capture_kart(bench);
    let mut report = serde_json::Value::Null;
    let taken = seconds(|| report = sandbox.retake("profile kart.rtk --json --save kart.rtp").json());
    let frame = report["frame"]["gpu_ns"].as_f64().unwrap() / 1e9;
    println!("{program:?} a whole profile of SuperTuxKart: {taken:.1} s, for a frame of {:.1} ms", 1e3 * frame);
    judge("in frame times", taken / frame, 60.0)
}
