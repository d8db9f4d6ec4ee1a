//! Frames with planted costs: which draws, how much work each does, and their true times.
//!
//! Both APIs draw the same plan with the same shaders, those in `shaders/`.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

pub const SIZE: [u32; 2] = [512, 512];
/// The side of the noise texture that [`Cost::Texture`] reads.
pub const TEXTURE_SIDE: u32 = 2048;
/// [`Cost::Compute`] runs this many groups, and each writes 64 floats.
pub const GROUPS: u32 = 512;
const TINY_DRAWS: usize = 500;
pub const SHADER_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");

/// The RGBA texels for [`Cost::Texture`]. They repeat at an odd length, which keeps captures small.
pub fn texels() -> Vec<u8> {
    let length = (4 * TEXTURE_SIDE * TEXTURE_SIDE) as usize;
    let mut texels = crate::content::noise(65_537, 1).repeat(length / 65_537 + 1);
    texels.truncate(length);
    texels
}

/// What limits a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cost {
    /// Arithmetic on many vertices, whose triangles are culled.
    Vertex,
    /// Many triangles of a few pixels each.
    Raster,
    /// Arithmetic on every pixel.
    Fragment,
    /// Scattered reads of a large texture.
    Texture,
    /// Many blended layers of one colour.
    Blend,
    /// A dispatch of arithmetic.
    Compute,
    /// Hundreds of tiny draws, with a change of constants between them.
    Overhead,
    /// One tiny draw.
    Trivial,
}

impl Cost {
    /// The vertex and fragment shader, by file name in `shaders/`. A dispatch has neither, and uses `planted.comp`.
    pub fn shaders(self) -> Option<[&'static str; 2]> {
        Some(match self {
            Self::Vertex => ["planted-heavy.vert", "planted-flat.frag"],
            Self::Raster | Self::Overhead | Self::Trivial => ["planted-tiny.vert", "planted-flat.frag"],
            Self::Fragment => ["planted-screen.vert", "planted-arithmetic.frag"],
            Self::Texture => ["planted-screen.vert", "planted-scattered.frag"],
            Self::Blend => ["planted-screen.vert", "planted-flat.frag"],
            Self::Compute => return None,
        })
    }
}

/// One draw or dispatch.
#[derive(Clone, Copy)]
pub struct Draw {
    pub cost: Cost,
    pub vertices: u32,
    /// The shaders' constants: how often their loops run, and a number that varies the picture.
    pub constants: [i32; 2],
}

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
            let work = |usual: usize| ((usual as f64 * factor).round() as u32).max(1);
            let (triangles, rounds, repeats) = match cost {
                Cost::Vertex => (work(10_000), 400, 1),
                Cost::Raster => (work(60_000), 0, 1),
                Cost::Fragment => (1, work(100), 1),
                Cost::Texture => (1, work(4), 1),
                Cost::Blend => (work(20), 0, 1),
                Cost::Compute => (0, work(400), 1),
                Cost::Overhead => (1, 0, work(TINY_DRAWS)),
                Cost::Trivial => (1, 0, 1),
            };
            for _ in 0..repeats {
                draws.push(Draw { cost, vertices: 3 * triangles, constants: [rounds as i32, draws.len() as i32] });
            }
        }
        draws
    }

    /// With `--truth`, prints each draw's time and ends the program. `finish` performs its draws and waits for them.
    ///
    /// A time is the median wall time of `finish` with that draw, less that with none.
    pub fn tell_truth(&self, mut finish: impl FnMut(&[Draw])) {
        const ROUNDS: usize = 15;
        if !self.truth {
            return;
        }
        let draws = self.draws();
        finish(&draws);
        let batches: Vec<&[Draw]> = draws.chunks(1).chain([&[][..]]).collect();
        let mut times = vec![Vec::new(); batches.len()];
        // Interleaved, so that a disturbance touches one sample of many draws and not all samples of one.
        for _ in 0..ROUNDS {
            for (batch, times) in batches.iter().zip(&mut times) {
                let start = Instant::now();
                finish(batch);
                times.push(start.elapsed());
            }
        }
        let mut medians: Vec<Duration> =
            times.iter_mut().map(|times| *times.select_nth_unstable(ROUNDS / 2).1).collect();
        let floor = medians.pop().unwrap();
        let truth = |(draw, time): (&Draw, Duration)| Truth {
            cost: draw.cost,
            ns: time.saturating_sub(floor).as_nanos() as u64,
        };
        println!("{}", serde_json::json!(draws.iter().zip(medians).map(truth).collect::<Vec<_>>()));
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
