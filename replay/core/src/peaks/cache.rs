//! Peaks that have been measured, kept on disk for each device, driver and API.

use super::Effort;
use crate::demands::ACTIVITIES;
use crate::{Error, MeasureRequest, Progress, identity};
use retake_format::Driver;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

/// What is kept is dropped when the device turns out faster by this factor, and not added to while it is so much slower.
const CHANGED: f64 = 1.2;
/// Taking turns keeps a burst of other work on the machine from spoiling every run of one workload.
const ROUNDS: usize = 2;
/// Variables with these beginnings can make a driver skip work, and peaks from such a run must not serve another.
const TUNING: [&str; 10] = ["LP_", "GALLIVM_", "GALLIUM_", "NIR_", "RADV_", "AMD_", "ACO_", "INTEL_", "NVK_", "ZINK_"];

/// Gives a workload's units a second, or `None` if the device cannot run it.
pub type Measure<'a, K> = dyn FnMut(&K, Effort) -> Result<Option<f64>, Error> + 'a;

pub struct Cache {
    /// `None` where nothing is to be kept.
    path: Option<PathBuf>,
    /// By the workload's description. Those that could not run are not kept.
    peaks: BTreeMap<String, Option<f64>>,
}

impl Cache {
    /// Runs one workload, since peaks from a busy machine are too low and would make every later draw look near its limit.
    pub fn open<K: Debug>(
        api: &str,
        driver: &Driver,
        request: &MeasureRequest,
        spot_check: &K,
        measure: &mut Measure<K>,
    ) -> Result<Self, Error> {
        let path = path(api, driver);
        let kept = path.as_ref().filter(|_| !request.fresh_peaks).and_then(|path| std::fs::read(path).ok());
        let mut cache =
            Self { path, peaks: kept.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default() };
        if let Some((then, now)) = cache.get(spot_check).zip(measure(spot_check, Effort::THOROUGH)?) {
            tracing::debug!(path = ?cache.path, then, now, "checked the cached peaks");
            if now > then * CHANGED {
                cache.peaks.clear();
            }
            cache.path.take_if(|_| now < then / CHANGED);
        }
        Ok(cache)
    }

    pub fn get(&self, workload: &impl Debug) -> Option<f64> {
        *self.peaks.get(&format!("{workload:?}"))?
    }

    /// Measures those of the workloads that are not known yet.
    pub fn fill<K: Debug>(&mut self, wanted: &[K], progress: &Progress, measure: &mut Measure<K>) -> Result<(), Error> {
        let named = wanted.iter().map(|workload| (format!("{workload:?}"), workload));
        let missing: BTreeMap<String, &K> = named.filter(|(name, _)| !self.peaks.contains_key(name)).collect();
        for (done, (name, workload)) in missing.iter().cycle().take(ROUNDS * missing.len()).enumerate() {
            progress.step(ACTIVITIES[1], done, ROUNDS * missing.len())?;
            let (peak, best) = (measure(workload, Effort::THOROUGH)?, self.peaks.entry(name.clone()).or_default());
            *best = peak.into_iter().chain(*best).reduce(f64::max);
            tracing::debug!(name, peak, "measured a peak");
        }
        // With no cache, the next profile only takes longer.
        if let Some(path) = self.path.as_ref().filter(|_| missing.keys().any(|name| self.peaks[name].is_some()))
            && let Err(error) = store(path, &BTreeMap::from_iter(self.peaks.iter().filter(|(_, peak)| peak.is_some())))
        {
            tracing::warn!(?path, %error, "cannot keep the peaks");
        }
        Ok(())
    }
}

pub fn store(path: &Path, value: &impl serde::Serialize) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let file = tempfile::NamedTempFile::new_in(folder)?;
    serde_json::to_writer(&file, value)?;
    file.persist(path)?;
    Ok(())
}

pub fn path(api: &str, driver: &Driver) -> Option<PathBuf> {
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
