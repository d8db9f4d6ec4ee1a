//! What Retake costs, beside the bare program and the other capture tools. The tools take turns within each round.

mod edits;
mod games;
mod scale;
mod tools;
mod viewer;

use crate::planted::Program;
use clap::ValueEnum;
use scene_kit::{Log, STORM_CALLS};
use std::time::Instant;
use tools::{Bench, Tool};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure [default: all]
    parts: Vec<Part>,
    /// Each figure is the best of this many.
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Time for each cheap call while armed.
    Calls,
    /// Growth over 100,000 frames that make and destroy objects.
    Memory,
    /// The pause at the trigger, the file's size and the time to load it, with 128 MiB of textures.
    Capture,
    /// Looped replay of a frame of 100,000 cheap calls.
    Replay,
    /// 10,000 against 100,000 draws.
    ManyDraws,
    /// 400 MiB against 4,000 MiB of textures.
    ManyBytes,
    /// The pause at the trigger, with large mappings and with 20,000 objects.
    Pauses,
    /// Frames that make and destroy objects, and calls during loading, while armed.
    Waiting,
    /// The memory that 500,000 draws take.
    ReplayMemory,
    /// Two starts of a replay with 20,000 pipelines.
    Pipelines,
    /// How long a diff of three draws takes, and a profile of 50,000.
    Answers,
    /// The frame rates of OpenArena and SuperTuxKart while armed.
    Games,
    /// A profile of SuperTuxKart, with experiments.
    WholeProfile,
    /// Which of SuperTuxKart's draws get experiments from `--budget 2`.
    ShortBudget,
    /// Going from draw to draw of SuperTuxKart in the viewer.
    Viewer,
    /// Whether the speed of light explains the costliest draws of SuperTuxKart and OpenArena.
    Sol,
    /// The history of pixels of SuperTuxKart.
    Pixel,
    /// `retake try` with a shader unchanged, and with a quarter of its loop.
    Try,
}

pub fn run(program: Program, arguments: &Arguments) -> bool {
    // The peers end frames only at presents.
    if program == Program::VulkanOffscreen {
        return true;
    }
    let bench = Bench::new(program, arguments.rounds);
    let parts = if arguments.parts.is_empty() { Part::value_variants() } else { &arguments.parts };
    let measure = |part: &Part| match part {
        Part::Calls => calls(&bench),
        Part::Memory => memory(&bench),
        Part::Capture => capture(&bench),
        Part::Replay => replay(&bench),
        Part::ManyDraws => growth(&bench, "planted --costs overhead", 20),
        Part::ManyBytes => growth(&bench, "large-resources", 100),
        Part::Pauses => scale::pauses(&bench),
        Part::Waiting => scale::waiting(&bench),
        Part::ReplayMemory => scale::replay_memory(&bench),
        Part::Pipelines => scale::pipelines(&bench),
        Part::Answers => scale::answers(&bench),
        Part::Games => games::frame_rates(program),
        Part::WholeProfile => games::whole_profile(&bench),
        Part::ShortBudget => games::short_budget(&bench),
        Part::Sol => games::sol(&bench),
        Part::Pixel => edits::pixel_history(&bench),
        Part::Try => edits::quarter_loop(&bench),
        Part::Viewer => games::viewer(&bench),
    };
    parts.iter().map(measure).filter(|met| !met).count() == 0
}

/// Prints a figure of Retake's beside its limit, and returns whether it is within it.
fn judge(what: &str, figure: f64, limit: f64) -> bool {
    println!("  {what}: {figure:.3}, at most {limit}: {}", if figure <= limit { "met" } else { "MISSED" });
    figure <= limit
}

fn print_row(title: &str, figures: &[(Tool, f64)]) {
    let cell = |(tool, figure): &(Tool, f64)| match figure.is_finite() {
        true => format!("{tool:?} {figure:.2}"),
        false => format!("{tool:?} fails"),
    };
    let cells: Vec<_> = figures.iter().map(cell).collect();
    println!("{title}: {}", cells.join(", "));
}

/// Prints the figures, of which the first is Retake's, and judges it against the best of the others.
fn judge_beside_peers(title: &str, figures: &[(Tool, f64)], limit: f64) -> bool {
    print_row(title, figures);
    if figures.iter().any(|(_, figure)| *figure <= 0.0) {
        println!("  lost in noise: MISSED");
        return false;
    }
    let best = figures[1..].iter().map(|(_, figure)| *figure).filter(|figure| figure.is_finite()).reduce(f64::min);
    best.is_some_and(|best| judge("Retake over the best peer", figures[0].1 / best, limit))
}

fn median_ns(log: &Log) -> f64 {
    *log.frame_ns.clone().select_nth_unstable(log.frame_ns.len() / 2).1 as f64
}

fn pause_ms(log: &Log) -> f64 {
    // The first frames compile shaders.
    (*log.frame_ns[3..].iter().max().unwrap() as f64 - median_ns(log)) / 1e6
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn calls(bench: &Bench) -> bool {
    const LOAD: u32 = 50;
    let storms: &[_] = match bench.program {
        Program::Gl => &[("", 1.15)],
        _ => &[("--discard", 1.2), ("--discard --one-time", 1.15), ("--discard --threads 2", 1.5)],
    };
    let tools = [&[Tool::Bare, Tool::Retake][..], &bench.peers].concat();
    let measure = |&(options, limit): &(&str, f64)| {
        let scene = format!("call-storm --load {LOAD} --frames 15 {options}");
        let [figures] =
            bench.best(&tools, |tool| [median_ns(&bench.armed(tool, &scene)) / f64::from(LOAD * STORM_CALLS)]);
        print_row(&format!("{:?} armed {options}, ns a call", bench.program), &figures);
        judge("Retake over bare", figures[1].1 / figures[0].1, limit)
    };
    storms.iter().map(measure).filter(|met| !met).count() == 0
}

fn memory(bench: &Bench) -> bool {
    let figures = [Tool::Bare, Tool::Retake].map(|tool| {
        let log = bench.armed(tool, "churn --frames 100000");
        (tool, (log.final_kb as f64 - log.early_kb as f64) / 1024.0)
    });
    print_row(&format!("{:?} growth from frame 10,000 to 100,000, MiB", bench.program), &figures);
    judge("Retake less bare", figures[1].1 - figures[0].1, 1.0)
}

fn capture(bench: &Bench) -> bool {
    let [pauses, sizes, loads] = bench.best(&[&[Tool::Retake][..], &bench.peers].concat(), |tool| {
        let (log, file) = bench.capture(tool, "large-resources --load 32");
        let file = bench.trimmed(tool, file);
        let bytes = bench.sandbox.path(&file).metadata().unwrap().len();
        [pause_ms(&log), bytes as f64 / 1e6, bench.replay(tool, &file, 1)]
    });
    // apitrace records from the launch, so it has no trigger to pause at.
    let pauses: Vec<_> = pauses.into_iter().filter(|(tool, _)| *tool != Tool::Apitrace).collect();
    let title = |what| format!("{:?} {what}", bench.program);
    judge_beside_peers(&title("pause at the trigger, ms"), &pauses, 0.5)
        & judge_beside_peers(&title("capture size, MB"), &sizes, 0.5)
        & judge_beside_peers(&title("load and first replay, s"), &loads, 1.0)
}

fn replay(bench: &Bench) -> bool {
    // Enough to take several times as long as starting does, or its noise would decide.
    let loops: u32 = if bench.program == Program::Gl { 401 } else { 61 };
    const SCENE: &str = "call-storm --load 50";
    let tools: Vec<_> =
        [Tool::Retake].iter().chain(&bench.peers).copied().filter(|tool| *tool != Tool::RenderDoc).collect();
    // The best of each is taken before they are subtracted: the least difference would be the noisiest.
    let [once, looped] = bench.best(&tools, |tool| {
        // glretrace loops the trimmed frame, but not the last of this program's whole trace.
        let file = bench.trimmed(tool, bench.capture(tool, SCENE).1);
        let once = bench.replay(tool, &file, 1);
        // gfxrecon-replay cannot loop, so it gets that many frames.
        let file = if tool == Tool::GfxReconstruct { bench.gfxreconstruct_frames(SCENE, loops) } else { file };
        [once, bench.replay(tool, &file, loops)]
    });
    let each_loop =
        |((tool, once), (_, looped)): ((Tool, f64), (Tool, f64))| (tool, 1e3 * (looped - once) / f64::from(loops - 1));
    let mut figures: Vec<_> = once.into_iter().zip(looped).map(each_loop).collect();
    // The peers decode every frame again, so the fair measure is the program itself, which decodes nothing.
    let [bare] =
        bench.best(&[Tool::Bare], |tool| [median_ns(&bench.armed(tool, &format!("{SCENE} --frames 15"))) / 1e6]);
    figures.extend(&bare);
    print_row(&format!("{:?} looped replay, ms a frame", bench.program), &figures);
    judge("Retake over the program itself", figures[0].1 / bare[0].1, 1.5)
}

/// Runs `scene` at `load` and at ten times that. No step may take more than 15 times as long.
fn growth(bench: &Bench, scene: &str, load: u32) -> bool {
    let [small, large] = [load, 10 * load].map(|load| {
        let scene = format!("{scene} --load {load}");
        let (mut log, mut file) = Default::default();
        let run = seconds(|| (log, file) = bench.capture(Tool::Retake, &scene));
        let replay = bench.replay(Tool::Retake, &file, 1);
        let profile = seconds(|| drop(bench.sandbox.retake(&format!("profile {file} --budget 0 --json")).ok()));
        let (pause, extra) = (pause_ms(&log) / 1e3, log.peak_kb.saturating_sub(log.early_kb) / 1024);
        println!(
            "{:?} {scene}: run {run:.2} s with a pause of {pause:.2} s and {extra} MiB more in the program, \
             replay {replay:.2} s, profile {profile:.2} s",
            bench.program
        );
        [run, replay, profile]
    });
    let judged = ["run", "replay", "profile"]
        .iter()
        .enumerate()
        .map(|(step, name)| judge(name, large[step] / small[step], 15.0));
    judged.filter(|met| !met).count() == 0
}
