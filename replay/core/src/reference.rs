//! A workload that never changes, run between the passes. It raises a GPU's clock, and shows when the device is slow.

use crate::Error;
use crate::peaks::cache;
use crate::player::{Timed, Timer};
use crate::self_test::Tested;
use crate::timing::summarise_column;
use std::path::PathBuf;
use std::time::Duration;

/// Long enough for a clock to rise, and as an idle time for a quick one to fall.
const RAMP: Duration = Duration::from_millis(40);
/// The wait for each run leaves the device idle, so the clock is raised with runs that are this many times longer.
const HEAVY: u32 = 4;
/// So much slower than when it was warm, the device still counts as warm.
const WARM: f64 = 1.05;
/// So much slower after idling, its clock has fallen.
const FALLEN: f64 = 1.2;
/// A scheduler favours short bursts, so after a long pass the workload runs for this fraction of the pass's time.
const SHARE_OF_PASS: u32 = 100;
/// After this many passes, a slow device runs the workload only when it adds no more than a twentieth to the time.
const ALWAYS_WATCHED: usize = 2;
const REST: u64 = 20;

pub struct Reference {
    timer: Timer,
    instances: u32,
    floor_ns: u64,
    /// What a run takes once the clock has risen. `None` on a device that is not worth warming.
    warm_ns: Option<u64>,
    runs_ns: Vec<u64>,
    /// The mean run after each pass.
    after_passes_ns: Vec<Option<u64>>,
    unwatched: Duration,
}

impl Reference {
    pub fn new(player: &mut dyn Timed, tested: &Tested) -> Result<Self, Error> {
        let (timer, instances, floor_ns) = (tested.timer, tested.pixel_instances, tested.method.floor_ns);
        let mut reference = Self {
            timer,
            instances,
            floor_ns,
            warm_ns: None,
            runs_ns: Vec::new(),
            after_passes_ns: Vec::new(),
            unwatched: Duration::ZERO,
        };
        if tested.resolves_microseconds() {
            reference.run_until(player, 0)?;
            player.pause(RAMP);
            if let Some((cold_ns, warm_ns)) = reference.run(player)?.zip(reference.warm_ns) {
                tracing::debug!(cold_ns, warm_ns, "the reference workload after idling");
                if cold_ns as f64 > FALLEN * warm_ns as f64 {
                    player.keep_busy(Some(Duration::from_nanos(warm_ns) / instances));
                }
            }
        }
        Ok(reference)
    }

    /// Call before a pass.
    pub fn warm_up(&mut self, player: &mut dyn Timed) -> Result<(), Error> {
        let Some(warm_ns) = self.warm_ns else { return Ok(()) };
        player.rewind()?;
        self.run_until(player, (warm_ns as f64 * WARM) as u64)
    }

    /// Call after a pass that took this long.
    pub fn watch(&mut self, player: &mut dyn Timed, pass_time: Duration) -> Result<(), Error> {
        self.unwatched += pass_time;
        let is_due = self.runs_ns.last().is_none_or(|ns| self.unwatched >= Duration::from_nanos(REST * ns));
        if !is_due && self.warm_ns.is_none() && self.after_passes_ns.len() >= ALWAYS_WATCHED {
            return Ok(());
        }
        let (end, first) = (player.now() + std::mem::take(&mut self.unwatched) / SHARE_OF_PASS, self.runs_ns.len());
        while self.run(player)?.is_some() && player.now() < end {}
        let runs_ns = &self.runs_ns[first..];
        self.after_passes_ns.push(runs_ns.iter().sum::<u64>().checked_div(runs_ns.len() as u64));
        Ok(())
    }

    /// How much slower the device was after the passes than at its best, in percent.
    ///
    /// A device that is slow throughout looks steady, so its best is kept in `memory` from one profile to the next.
    pub fn slowdown_percent(&self, memory: Option<PathBuf>, forgets: bool) -> Option<f64> {
        let each = |ns: u64| ns as f64 / f64::from(self.instances);
        let usual = each(summarise_column(self.after_passes_ns.iter().copied(), 0)?.gpu_ns);
        let mut runs_ns = self.runs_ns.clone();
        runs_ns.sort_unstable();
        // One faulty reading must not be remembered for ever.
        let best = each(*runs_ns.get(1).or(runs_ns.first())?);
        let read = |path: &PathBuf| serde_json::from_slice::<f64>(&std::fs::read(path).ok()?).ok();
        let remembered = memory.as_ref().filter(|_| !forgets).and_then(read).filter(|ns| *ns > 0.0 && *ns <= best);
        if let Some(path) = memory.filter(|_| remembered.is_none())
            && let Err(error) = cache::store(&path, &best)
        {
            tracing::warn!(?path, %error, "cannot keep the device's best speed");
        }
        tracing::debug!(usual, best, remembered, "nanoseconds for an instance of the reference workload");
        Some((1000.0 * (usual / remembered.unwrap_or(best) - 1.0)).round().max(0.0) / 10.0)
    }

    /// Runs until one run is this quick. If none is, the quickest is what warm means from here on.
    fn run_until(&mut self, player: &mut dyn Timed, quick_ns: u64) -> Result<(), Error> {
        let (end, first) = (player.now() + RAMP, self.runs_ns.len());
        loop {
            if self.run(player)?.is_none_or(|ns| ns <= quick_ns) && quick_ns > 0 {
                return Ok(());
            }
            if player.now() >= end {
                break;
            }
            player.time_reference(self.timer, HEAVY * self.instances)?;
        }
        self.warm_ns = self.runs_ns[first..].iter().copied().min().or(self.warm_ns);
        Ok(())
    }

    fn run(&mut self, player: &mut dyn Timed) -> Result<Option<u64>, Error> {
        let read_ns = player.time_reference(self.timer, self.instances)?;
        let ns = read_ns.map(|ns| ns.saturating_sub(self.floor_ns)).filter(|ns| *ns > 0);
        self.runs_ns.extend(ns);
        Ok(ns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::Fake;
    use crate::{Progress, self_test};

    #[test]
    fn a_device_that_is_slow_throughout_is_found_out_by_an_earlier_profile() {
        let folder = tempfile::tempdir().unwrap();
        let slowdown = |slowness: f64, forgets| {
            let mut fake = Fake { slowness: Box::new(move |_| slowness), ..Fake::of(&[]) };
            let tested = self_test::run(&mut fake, &Progress::default()).unwrap();
            let mut reference = Reference::new(&mut fake, &tested).unwrap();
            (0..3).for_each(|_| reference.watch(&mut fake, Duration::from_secs(1)).unwrap());
            reference.slowdown_percent(Some(folder.path().join("best")), forgets).unwrap()
        };
        let runs = [(2.34, false), (1.0, false), (2.34, false), (1.5, true), (3.0, false)];
        assert_eq!(runs.map(|(slowness, forgets)| slowdown(slowness, forgets)), [0.0, 0.0, 134.0, 0.0, 100.0]);
    }
}
