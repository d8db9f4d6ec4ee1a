//! The most that a device can do in a second, of each kind of work: measured with probes, and cached.

pub(crate) mod cache;
mod recipes;

pub use recipes::{COPY_BYTES, Recipe, TARGET_SIDE, TEXTURE_SIDE};

use crate::demands::ACTIVITIES;
use crate::listing::{Access, ShaderOp, Stage};
use crate::player::{Timed, Timer};
use crate::probes::{MAX_TAPS, MIXTURE, Probe, SMALL_TILE_PIXELS, Sampling, Target};
use crate::{Error, MeasureRequest, Progress};
use cache::Cache;
use retake_format::Driver;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A copy between two buffers of this size moves four times what the largest cache of a gaming GPU holds.
pub(crate) const UNCACHED_BYTES: u32 = 256 << 20;
/// Dispatches scale by their groups in y, of which every device allows twice this.
const MAX_SCALE: u32 = 1 << 15;
/// The edge waste of squares of four pixels, which is the least that derivatives allow.
const QUAD_WASTE: f64 = 3.0;
const SPOT_CHECK: Workload = Workload::FragmentArithmetic;

/// Units a second. A workload that the device cannot run is absent.
pub type Peaks = BTreeMap<Workload, f64>;

/// The peaks of the device under no draw's conditions in particular.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Workload {
    /// Vertices of triangles that all lie outside the view, through a shader that only places them. Unit: a vertex.
    Vertices,
    /// The same through a shader of a few hundred multiplications and additions. Unit: see `FragmentArithmetic`.
    VertexArithmetic,
    /// Visible triangles of about one pixel each, in a constant colour. Unit: a triangle.
    Triangles,
    /// Triangles that cover the target, in a constant colour. Unit: a pixel.
    Pixels,
    /// The same, translucent and blended. Unit: a pixel.
    BlendedPixels,
    /// The same, unblended, with a few hundred multiplications and additions of `vec4`s that cannot be folded away.
    /// Unit: invocations times the shader's [`arithmetic`](crate::ShaderCost::arithmetic).
    FragmentArithmetic,
    /// The same with bilinear samples, near one another, of a 256×256 RGBA8 texture. Unit: a sample.
    Fetches,
    /// That arithmetic in a compute shader. Unit: see `FragmentArithmetic`.
    ComputeArithmetic,
    /// A copy between buffers that fit in no cache. Unit: a byte read or written.
    Bytes,
    /// Draws of one tiny triangle each, timed together. Unit: a draw.
    Draws,
}

impl Workload {
    pub const ALL: [Self; 10] = [
        Self::Vertices,
        Self::VertexArithmetic,
        Self::Triangles,
        Self::Pixels,
        Self::BlendedPixels,
        Self::FragmentArithmetic,
        Self::Fetches,
        Self::ComputeArithmetic,
        Self::Bytes,
        Self::Draws,
    ];

    /// What measures it, and how many of its units one of the probe's is.
    fn probe(self) -> (Probe, f64) {
        // A shader's arithmetic counts a multiplication and the addition that is fused with it.
        let arithmetic = |stage| (Probe::Operations(stage, ShaderOp::Plain), 2.0);
        match self {
            Self::Vertices => (Probe::Vertices, 1.0),
            Self::VertexArithmetic => arithmetic(Stage::Vertex),
            Self::Triangles => (Probe::Triangles, 1.0),
            Self::Pixels => (Probe::Pixels(Target::plain(false)), 1.0),
            Self::BlendedPixels => (Probe::Pixels(Target::plain(true)), 1.0),
            Self::FragmentArithmetic => arithmetic(Stage::Fragment),
            Self::Fetches => (Probe::Fetches(Sampling::plain(Access::Sample)), 1.0),
            Self::ComputeArithmetic => arithmetic(Stage::Compute),
            Self::Bytes => (Probe::Copy(UNCACHED_BYTES), 1.0),
            Self::Draws => (Probe::Draws, 1.0),
        }
    }
}

/// One run of a workload.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub units: f64,
    pub gpu_ns: u64,
}

/// How long to measure one peak.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// A workload grows until it takes this long, so that its fixed cost does not count.
    long_enough_ns: u64,
}

impl Effort {
    const THOROUGH: Self = Self { long_enough_ns: 5_000_000 };
    const QUICK: Self = Self { long_enough_ns: 2_000_000 };
    const RUNS: u64 = 4;

    /// The least time of a workload at a scale of 1. `run` does it so many times over, and reads the time.
    pub fn least_ns(self, mut run: impl FnMut(u32) -> Result<Option<u64>, Error>) -> Result<Option<f64>, Error> {
        // The first run compiles shaders.
        run(1)?;
        let (mut scale, mut runs, mut spent_ns, mut least_ns) = (1, 0, 0, f64::INFINITY);
        while runs < Self::RUNS && spent_ns < 5 * Self::RUNS * self.long_enough_ns {
            let Some(ns) = run(scale)? else { return Ok(None) };
            if ns < self.long_enough_ns && scale < MAX_SCALE {
                scale = MAX_SCALE.min(scale * (self.long_enough_ns / ns.max(1) + 1).min(16) as u32);
            } else {
                (runs, spent_ns) = (runs + 1, spent_ns + ns);
                least_ns = least_ns.min(ns as f64 / f64::from(scale));
            }
        }
        Ok(Some(least_ns).filter(|ns| *ns > 0.0))
    }
}

/// Finds peaks as they are wanted, and remembers them.
pub(crate) struct Prober<'a> {
    pub player: &'a mut dyn Timed,
    timer: Timer,
    progress: &'a Progress,
    cache: Cache,
    /// Of the game's own textures.
    particular: BTreeMap<Probe, Option<f64>>,
}

impl<'a> Prober<'a> {
    pub fn new(
        player: &'a mut dyn Timed,
        timer: Timer,
        request: &MeasureRequest,
        progress: &'a Progress,
    ) -> Result<Self, Error> {
        progress.step(ACTIVITIES[1], 0, 0)?;
        let (api, driver) = (player.api(), player.driver());
        let measure = &mut |probe: &Probe, effort| rate(player, timer, probe, effort);
        let cache = Cache::open(api, &driver, request, &SPOT_CHECK.probe().0, measure)?;
        Ok(Self { player, timer, progress, cache, particular: BTreeMap::new() })
    }

    /// Units a second, for each.
    pub fn peaks(&mut self, probes: &[Probe]) -> Result<Vec<Option<f64>>, Error> {
        let (general, particular): (Vec<Probe>, Vec<Probe>) = probes.iter().cloned().partition(Probe::is_general);
        let measure = &mut |probe: &Probe, effort| rate(self.player, self.timer, probe, effort);
        self.cache.fill(&general, self.progress, measure)?;
        for probe in particular {
            if !self.particular.contains_key(&probe) {
                self.progress.step(ACTIVITIES[2], 0, 0)?;
                let peak = rate(self.player, self.timer, &probe, Effort::QUICK)?;
                let peak = peak.map(|peak| self.without_pixels(&probe, peak)).transpose()?;
                self.particular.insert(probe, peak);
            }
        }
        Ok(probes
            .iter()
            .map(|probe| self.particular.get(probe).map_or_else(|| self.cache.get(probe), |it| *it))
            .collect())
    }

    pub fn general_peaks(&mut self) -> Result<Peaks, Error> {
        let peaks = self.peaks(&Workload::ALL.map(|workload| workload.probe().0))?;
        let in_own_units = |(workload, peak): (Workload, Option<f64>)| Some((workload, peak? * workload.probe().1));
        Ok(Workload::ALL.into_iter().zip(peaks).filter_map(in_own_units).collect())
    }

    pub fn habits(&mut self) -> Result<Habits, Error> {
        let [plain, special] = MIXTURE.map(|(operation, _)| Probe::Operations(Stage::Fragment, operation));
        let peaks = self.peaks(&[plain, special, Probe::Mixture, Probe::Edges, Probe::Triangles])?;
        let [Some(plain), Some(special), Some(both), Some(small), Some(triangles)] = peaks[..] else {
            // These claim the least work.
            return Ok(Habits { overlaps: true, edge_waste: QUAD_WASTE });
        };
        let (first, second) = (MIXTURE[0].1 / plain, MIXTURE[1].1 / special);
        let overlaps = 1.0 / both < first.max(second) + first.min(second) / 4.0;
        let pixels = f64::from(SMALL_TILE_PIXELS) / 2.0;
        let shaded = (pixels * MIXTURE[0].1 / small - if overlaps { 0.0 } else { 1.0 / triangles }) / first;
        tracing::trace!(overlaps, shaded, pixels, "worked out the device's habits");
        Ok(Habits { overlaps, edge_waste: QUAD_WASTE.max((shaded - pixels) / pixels.sqrt()) })
    }

    /// A probe of fewer fetches spends much of its time on its pixels, which are another unit's work.
    fn without_pixels(&mut self, probe: &Probe, peak: f64) -> Result<f64, Error> {
        let Probe::Fetches(Sampling { taps: taps @ ..MAX_TAPS, .. }) = *probe else { return Ok(peak) };
        let pixels = self.peaks(&[Probe::Fetches(Sampling { taps: 0, ..Sampling::plain(Access::Sample) })])?[0];
        let (whole, bare) = (1.0 / peak, pixels.map_or(0.0, |pixels| 1.0 / pixels / f64::from(taps)));
        // A difference that is smaller would be mostly noise.
        Ok(1.0 / (whole - bare).max(whole / 4.0))
    }
}

/// How a device puts its work together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Habits {
    /// Whether a mixture of two kinds of operation takes about the longer of their times, rather than their sum.
    pub overlaps: bool,
    /// Pixels are shaded in blocks, so a triangle of `n` pixels shades this many times √n more at its edges.
    pub edge_waste: f64,
}

fn rate(player: &mut dyn Timed, timer: Timer, probe: &Probe, effort: Effort) -> Result<Option<f64>, Error> {
    Ok(player.time_probe(timer, probe, effort)?.map(|ns| probe.units() * 1e9 / ns))
}

/// The peaks of `driver` under `api` ("opengl" or "vulkan"), from the cache if they are there.
///
/// `run(workload, scale)` does the [recipe](Workload::recipe) `scale` times over, and times it as a draw is timed. It
/// gives `None` for what the device lacks.
#[deprecated = "supply a `Player`, and call `Session::measure`"]
pub fn cached_or_measured(
    api: &str,
    driver: &Driver,
    request: &MeasureRequest,
    progress: &Progress,
    mut run: impl FnMut(Workload, u32) -> Result<Option<Sample>, Error>,
) -> Result<Peaks, Error> {
    let measure = &mut |workload: &Workload, effort: Effort| {
        let mut units = 0.0;
        let least_ns = effort.least_ns(|scale| {
            Ok(run(*workload, scale)?.inspect(|sample| units = sample.units / f64::from(scale)).map(|it| it.gpu_ns))
        })?;
        Ok(least_ns.map(|ns| units * 1e9 / ns))
    };
    let mut cache = Cache::open(api, driver, request, &SPOT_CHECK, measure)?;
    cache.fill(&Workload::ALL, progress, measure)?;
    Ok(Workload::ALL.into_iter().filter_map(|workload| Some((workload, cache.get(&workload)?))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workload_grows_until_its_fixed_cost_does_not_count() {
        let least_ns = Effort::THOROUGH.least_ns(|scale| Ok(Some(100_000 + u64::from(scale) * 10_000)));
        assert!((10_000.0..10_200.0).contains(&least_ns.unwrap().unwrap()));
    }

    #[test]
    fn a_clock_that_fails_or_stands_still_gives_no_peak() {
        for reading in [None, Some(0)] {
            assert_eq!(Effort::QUICK.least_ns(|_| Ok(reading)).unwrap(), None);
        }
    }
}
