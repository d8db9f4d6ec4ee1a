//! The most that a device can do in a second, unit by unit: measured with small workloads, and cached.

mod recipes;

pub use recipes::{COPY_BYTES, Recipe, TARGET_SIDE, TEXTURE_SIDE};

use crate::{Error, MeasureRequest, Progress, identity};
use retake_format::Driver;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A workload grows until it takes this long.
const LONG_ENOUGH_NS: u64 = 8_000_000;
const MAX_SCALE: u32 = 4096;
const ROUNDS: usize = 5;
/// The cache is measured again when this workload runs faster than it says by this factor.
const SPOT_CHECK: Workload = Workload::FragmentArithmetic;
const OUTDATED: f64 = 1.2;

/// Variables with these beginnings can make a driver skip work, and peaks from such a run must not serve another.
const TUNING: [&str; 10] = ["LP_", "GALLIVM_", "GALLIUM_", "NIR_", "RADV_", "AMD_", "ACO_", "INTEL_", "NVK_", "ZINK_"];

/// Units a second. A workload that the device cannot run is absent.
pub type Peaks = BTreeMap<Workload, f64>;

/// Each strains one unit; [`Workload::recipe`] says how.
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
    /// The same with 8 bilinear samples, near one another, of a 256×256 RGBA8 texture. Unit: a sample.
    Fetches,
    /// That arithmetic in a compute shader. Unit: see `FragmentArithmetic`.
    ComputeArithmetic,
    /// A copy between buffers of 32 MiB. Unit: a byte read or written.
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
}

/// One run of a workload.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub units: f64,
    pub gpu_ns: u64,
}

/// The peaks of `driver` under `api` ("opengl" or "vulkan"), from the cache if they are there.
///
/// `run(workload, scale)` does the recipe `scale` times over, and times it as a draw is timed. It gives `None` for what
/// the device lacks.
pub fn cached_or_measured(
    api: &str,
    driver: &Driver,
    request: &MeasureRequest,
    progress: &Progress,
    mut run: impl FnMut(Workload, u32) -> Result<Option<Sample>, Error>,
) -> Result<Peaks, Error> {
    let path = cache_path(api, driver);
    let cached = path.as_ref().filter(|_| !request.fresh_peaks).and_then(|path| std::fs::read(path).ok());
    let cached: Peaks = cached.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    // Peaks from a busy machine are too low, and would make every later draw look near its limit.
    if let Some(peak) = cached.get(&SPOT_CHECK)
        && measure(&[SPOT_CHECK], progress, &mut run)?.values().all(|now| *now < peak * OUTDATED)
    {
        tracing::debug!(?path, peaks = ?cached, "took the peaks from the cache");
        return Ok(cached);
    }
    let mut peaks = measure(&Workload::ALL, progress, run)?;
    peaks.iter_mut().for_each(|(workload, peak)| *peak = peak.max(cached.get(workload).copied().unwrap_or(0.0)));
    tracing::debug!(?peaks, "measured the peaks");
    // With no cache, the next profile only takes longer.
    if let Some(path) = path.filter(|_| !peaks.is_empty())
        && let Err(error) = store(&path, &peaks)
    {
        tracing::warn!(?path, %error, "cannot keep the peaks");
    }
    Ok(peaks)
}

fn measure(
    workloads: &[Workload],
    progress: &Progress,
    mut run: impl FnMut(Workload, u32) -> Result<Option<Sample>, Error>,
) -> Result<Peaks, Error> {
    let mut scales = BTreeMap::new();
    for &workload in workloads {
        progress.step("measuring the device's peaks", 0, ROUNDS)?;
        // The first run compiles shaders.
        if run(workload, 1)?.is_some() {
            let mut scale = 1;
            while scale < MAX_SCALE && run(workload, scale)?.is_some_and(|sample| sample.gpu_ns < LONG_ENOUGH_NS) {
                scale *= 2;
            }
            scales.insert(workload, scale);
        }
    }
    // Taking turns keeps a burst of other work on the machine from spoiling every run of one workload.
    let mut peaks = Peaks::new();
    for round in 0..ROUNDS {
        progress.step("measuring the device's peaks", round, ROUNDS)?;
        for (&workload, &scale) in &scales {
            if let Some(sample) = run(workload, scale)?.filter(|sample| sample.gpu_ns > 0) {
                let peak = peaks.entry(workload).or_default();
                *peak = peak.max(sample.units * 1e9 / sample.gpu_ns as f64);
            }
        }
    }
    Ok(peaks)
}

fn cache_path(api: &str, driver: &Driver) -> Option<PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = named.or_else(|| Some(std::env::home_dir()?.join(".cache")))?;
    // A software renderer's peaks depend on the cores that it may use.
    let cores = std::thread::available_parallelism().ok();
    let is_tuning =
        |name: &OsString| name.to_str().is_some_and(|name| TUNING.iter().any(|start| name.starts_with(start)));
    let tuning: BTreeMap<_, _> = std::env::vars_os().filter(|(name, _)| is_tuning(name)).collect();
    let key = format!("{} {driver:?} {cores:?} {tuning:?}", env!("CARGO_PKG_VERSION"));
    Some(folder.join(format!("retake/peaks/{api}-{:012x}.json", identity(key.as_bytes()))))
}

fn store(path: &Path, peaks: &Peaks) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let file = tempfile::NamedTempFile::new_in(folder)?;
    serde_json::to_writer(&file, peaks)?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn workloads_grow_until_their_fixed_cost_does_not_count() {
        let run = |workload, scale| {
            let sample = Sample { units: f64::from(scale) * 1e4, gpu_ns: 100_000 + u64::from(scale) * 10_000 };
            Ok((workload == Workload::Pixels).then_some(sample))
        };
        let peaks = measure(&Workload::ALL, &Progress::default(), run).unwrap();
        assert_eq!(peaks.len(), 1);
        assert!((0.98e9..1e9).contains(&peaks[&Workload::Pixels]));
    }
}
