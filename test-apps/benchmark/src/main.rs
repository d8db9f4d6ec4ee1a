//! Holds Retake's measurements against frames whose true costs are known, on the driver that the environment selects.
//!
//! These depend on a quiet machine, so they are not tests. The status is 1 if a figure is out of bounds.

mod cpu;
mod diff;
mod gates;
mod idle;
mod limiters;
mod peers;
mod planted;
mod timing;

use clap::Parser;
use planted::Program;
use std::process::ExitCode;

#[derive(Parser)]
#[command(about = "Holds Retake's measurements against frames whose true costs are known")]
struct Arguments {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// The planted programs to use.
    #[arg(long, global = true, value_delimiter = ',', default_value = "gl,vulkan,vulkan-offscreen")]
    programs: Vec<Program>,
    /// Multiply the work of every draw. A GPU needs 100 or more for draws to take over a millisecond.
    #[arg(long, global = true, value_name = "FACTOR", default_value_t = 1.0)]
    load: f64,
    /// How often `limiters`, `diff`, `gates` and `cpu` repeat their check.
    #[arg(long, global = true, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    /// Each draw's time in `retake profile`, against its time when drawn alone.
    Timing,
    /// Idle time and verdict, from a capture and from `retake monitor`, against a planted sleep.
    Idle,
    /// The limiter of each draw, against the one that was planted.
    Limiters,
    /// `retake diff` on a capture against itself, and against a planted slowdown.
    Diff,
    /// `retake diff`'s gates beside a busy process.
    Gates,
    /// The causes of planted hitches, and the cost of sampling.
    Cpu,
    /// What Retake costs, beside the bare program, RenderDoc, apitrace and GFXReconstruct.
    Peers(peers::Arguments),
}

fn main() -> ExitCode {
    let Arguments { benchmark, programs, load, runs } = Arguments::parse();
    let mut passed = true;
    for program in programs {
        let planted = planted::Planted::new(program, load);
        passed &= match &benchmark {
            Benchmark::Timing => timing::run(&planted),
            Benchmark::Idle => idle::run(&planted),
            Benchmark::Limiters => limiters::run(&planted, runs),
            Benchmark::Diff => diff::run(&planted, runs),
            Benchmark::Gates => gates::run(&planted, runs),
            Benchmark::Cpu => program == Program::VulkanOffscreen || cpu::run(&planted, runs),
            Benchmark::Peers(arguments) => peers::run(program, arguments),
        };
    }
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
