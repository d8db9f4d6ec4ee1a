//! The command line of the planted scenes: which of `retake-planted`'s draws a frame has, and how much work each does.

pub use retake_planted::{COMPUTE_SHADER, Cost, Draw, GROUPS, SIZE, TEXTURE_SIDE, texels};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::convert::Infallible;
use std::time::{Duration, Instant};

const TINY_DRAWS: f64 = 500.0;

#[derive(clap::Args, Clone)]
pub struct Plan {
    /// The planted scene's draws, in order.
    #[arg(long, value_delimiter = ',', default_value = "fragment,trivial,vertex,texture,raster,blend,compute")]
    costs: Vec<Cost>,
    /// Multiply the work of the cost at this position, counted from 0, by --scale.
    #[arg(long, value_name = "POSITION")]
    scaled: Option<usize>,
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, requires = "scaled")]
    scale: f64,
    /// Multiply the work of every draw, for a faster or slower device.
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    load: f64,
    /// Wait for the GPU and sleep, after half of the draws.
    #[arg(long, value_name = "MS")]
    pub sleep_middle: Option<u64>,
    /// Wait for the GPU and sleep, after all of the draws.
    #[arg(long, value_name = "MS")]
    pub sleep_end: Option<u64>,
    /// Time each draw alone, print the times as JSON and draw no frames.
    #[arg(long)]
    truth: bool,
    #[command(flatten)]
    pub stalls: crate::stalls::Stalls,
}

/// A draw's cost when it is drawn alone.
#[derive(Debug, Serialize, Deserialize)]
pub struct Truth {
    pub cost: Cost,
    pub ns: u64,
}

impl Plan {
    /// `usual` times `--load`, and at least 1.
    pub fn scaled(&self, usual: u32) -> u32 {
        ((f64::from(usual) * self.load).round() as u32).max(1)
    }

    /// The costs that occur, each once.
    pub fn kinds(&self) -> Vec<Cost> {
        Cost::value_variants().iter().copied().filter(|cost| self.costs.contains(cost)).collect()
    }

    pub fn draws(&self) -> Vec<Draw> {
        let mut draws = Vec::new();
        for (position, &cost) in self.costs.iter().enumerate() {
            let factor = self.load * if self.scaled == Some(position) { self.scale } else { 1.0 };
            let repeats = if cost == Cost::Overhead { (TINY_DRAWS * factor).round() as u32 } else { 1 };
            for _ in 0..repeats.max(1) {
                draws.push(Draw { cost, work: cost.usual_work(), seed: draws.len() as u32 }.scaled(factor));
            }
        }
        draws
    }

    /// With `--truth`, prints each draw's time and ends the program. `finish` performs its draws and waits for them.
    pub fn tell_truth(&self, mut finish: impl FnMut(&[Draw])) {
        if !self.truth {
            return;
        }
        let draws = self.draws();
        let Ok(times) = retake_planted::true_times(&draws, &mut |run| {
            let start = Instant::now();
            finish(run);
            Ok::<_, Infallible>(start.elapsed())
        });
        let truth = |(draw, time): (&Draw, Duration)| Truth { cost: draw.cost, ns: time.as_nanos() as u64 };
        println!("{}", serde_json::json!(draws.iter().zip(times).map(truth).collect::<Vec<_>>()));
        std::process::exit(0);
    }

    /// The frame as runs of draws, each with the time to sleep once it has finished.
    pub fn parts(&self) -> Vec<(Vec<Draw>, Option<Duration>)> {
        let mut first = self.draws();
        let [middle, end] = [self.sleep_middle, self.sleep_end].map(|sleep| sleep.map(Duration::from_millis));
        if middle.is_none() {
            return vec![(first, end)];
        }
        let second = first.split_off(first.len() / 2);
        vec![(first, middle), (second, end)]
    }
}
