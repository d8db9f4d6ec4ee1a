//! How busy the system says the GPU is, from NVML and from DRM fdinfo, to put beside Retake's own figure.
//!
//! Either may be absent, which is no error. Each is only asked while the program holds that driver's device open.

use nvml_wrapper::Nvml;
use nvml_wrapper::enum_wrappers::device::Clock;
use retake_format::live::SystemLoad;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_millis(500);

#[derive(Default)]
struct History {
    latest: Vec<SystemLoad>,
    /// By source and device: the mean so far, and of how many samples.
    means: BTreeMap<(String, String), (SystemLoad, f64)>,
}

type Histories = Mutex<BTreeMap<u32, History>>;

/// Samples each process on a thread of its own, until the process ends or the last clone of this is dropped.
#[derive(Clone, Default)]
pub struct Sampler(Arc<Histories>);

impl Sampler {
    /// Asking again does nothing.
    pub fn watch(&self, pid: u32) {
        lock(&self.0).entry(pid).or_insert_with(|| {
            let histories = Arc::downgrade(&self.0);
            std::thread::spawn(move || follow(pid, &histories));
            History::default()
        });
    }

    /// The last half second's.
    pub fn latest(&self, pid: u32) -> Vec<SystemLoad> {
        lock(&self.0).get(&pid).iter().flat_map(|history| history.latest.clone()).collect()
    }

    /// The mean load since [`Self::watch`], with the latest clocks.
    pub fn overall(&self, pid: u32) -> Vec<SystemLoad> {
        lock(&self.0)
            .get(&pid)
            .iter()
            .flat_map(|history| history.means.values())
            .map(|(mean, _)| mean.clone())
            .collect()
    }
}

fn lock(histories: &Histories) -> MutexGuard<'_, BTreeMap<u32, History>> {
    histories.lock().unwrap_or_else(PoisonError::into_inner)
}

fn follow(pid: u32, histories: &Weak<Histories>) {
    let (mut before, started) = (Engines::new(), Instant::now());
    while let Ok(files) = std::fs::read_dir(format!("/proc/{pid}/fd")) {
        let (mut engines, mut uses_nvidia) = (Engines::new(), false);
        for file in files.flatten() {
            let target = std::fs::read_link(file.path()).unwrap_or_default();
            uses_nvidia |= target == Path::new("/dev/nvidiactl");
            if target.starts_with("/dev/dri") {
                let path = format!("/proc/{pid}/fdinfo/{}", file.file_name().display());
                engines.extend(parse_fdinfo(&std::fs::read_to_string(path).unwrap_or_default(), started.elapsed()));
            }
        }
        let mut loads = drm_loads(&before, &engines);
        loads.extend(uses_nvidia.then(nvml_loads).unwrap_or_default());
        before = engines;
        let Some(histories) = histories.upgrade() else { return };
        lock(&histories).entry(pid).or_default().add(loads);
        std::thread::sleep(PERIOD);
    }
}

impl History {
    fn add(&mut self, loads: Vec<SystemLoad>) {
        for load in &loads {
            let key = (load.source.clone(), load.device.clone());
            let (mean, samples) = self.means.entry(key).or_insert((load.clone(), 0.0));
            *samples += 1.0;
            let busy_percent = mean.busy_percent + (load.busy_percent - mean.busy_percent) / *samples;
            *mean = SystemLoad { busy_percent, ..load.clone() };
        }
        self.latest = loads;
    }
}

fn nvml_loads() -> Vec<SystemLoad> {
    // Only the versioned name comes with the driver; the plain one is in its development package.
    static NVML: LazyLock<Option<Nvml>> = LazyLock::new(|| {
        let loaded = Nvml::builder().lib_path("libnvidia-ml.so.1".as_ref()).init();
        loaded.inspect_err(|error| tracing::info!(%error, "NVML is not available")).ok()
    });
    let Some(nvml) = &*NVML else { return Vec::new() };
    let load = |index| {
        let device = nvml.device_by_index(index).ok()?;
        Some(SystemLoad {
            source: "NVML".to_owned(),
            device: format!("{} (GPU {index})", device.name().ok()?),
            busy_percent: device.utilization_rates().ok()?.gpu.into(),
            clock_mhz: device.clock_info(Clock::Graphics).ok(),
            memory_clock_mhz: device.clock_info(Clock::Memory).ok(),
        })
    };
    (0..nvml.device_count().unwrap_or(0)).filter_map(load).collect()
}

/// By device, engine and client. Descriptors that were duplicated share a client, and so count once.
type Engines = BTreeMap<(String, String, String), Engine>;

/// Two counters in one unit, nanoseconds or cycles.
#[derive(Clone, Copy)]
struct Engine {
    busy: f64,
    elapsed: f64,
    clock_mhz: Option<u32>,
}

/// The keys are those of the kernel's "DRM client usage stats".
fn parse_fdinfo(text: &str, now: Duration) -> Engines {
    let fields: BTreeMap<&str, &str> =
        text.lines().filter_map(|line| line.split_once(':')).map(|(key, value)| (key, value.trim())).collect();
    let field = |key: &str| fields.get(key).copied().unwrap_or_default();
    let number = |key: &str, name: &str| {
        let value = field(&format!("drm-{key}-{name}"));
        let (digits, unit) = value.split_once(' ').unwrap_or((value, ""));
        let scale = match unit {
            "MHz" => 1e6,
            "KHz" => 1e3,
            _ => 1.0,
        };
        Some(digits.parse::<f64>().ok()? * scale)
    };
    let engine = |key: &&str| {
        let (name, busy, elapsed) = match key.strip_prefix("drm-total-cycles-") {
            Some(name) => (name, number("cycles", name)?, number("total-cycles", name)?),
            None => {
                let name = key.strip_prefix("drm-engine-").filter(|name| !name.starts_with("capacity-"))?;
                (name, number("engine", name)?, now.as_nanos() as f64)
            }
        };
        let elapsed = elapsed * number("engine-capacity", name).unwrap_or(1.0);
        let clock_mhz = number("curfreq", name).map(|hz| (hz / 1e6) as u32);
        let device = format!("{} {}", field("drm-driver"), field("drm-pdev")).trim().to_owned();
        Some(((device, name.to_owned(), field("drm-client-id").to_owned()), Engine { busy, elapsed, clock_mhz }))
    };
    fields.keys().filter_map(engine).collect()
}

/// Each device's busiest engine.
fn drm_loads(before: &Engines, after: &Engines) -> Vec<SystemLoad> {
    let mut engines: BTreeMap<(&String, &String), (f64, Option<u32>)> = BTreeMap::new();
    for (key @ (device, name, _), now) in after {
        if let Some(then) = before.get(key).filter(|then| then.elapsed < now.elapsed) {
            let (percent, clock_mhz) = engines.entry((device, name)).or_default();
            // The kernel lets a counter step back for a while.
            *percent += 100.0 * (now.busy - then.busy).max(0.0) / (now.elapsed - then.elapsed);
            *clock_mhz = now.clock_mhz;
        }
    }
    let load = |((device, _), (percent, clock_mhz)): ((&String, _), (f64, _))| SystemLoad {
        source: "DRM fdinfo".to_owned(),
        device: device.clone(),
        busy_percent: percent.min(100.0),
        clock_mhz,
        memory_clock_mhz: None,
    };
    let mut loads: Vec<SystemLoad> = engines.into_iter().map(load).collect();
    loads.sort_by(|a, b| a.device.cmp(&b.device).then(b.busy_percent.total_cmp(&a.busy_percent)));
    loads.dedup_by(|a, b| a.device == b.device);
    loads
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(before: &str, after: &str) -> (String, f64, Option<u32>) {
        let loads = drm_loads(&parse_fdinfo(before, Duration::ZERO), &parse_fdinfo(after, Duration::from_secs(1)));
        assert_eq!(loads.len(), 1);
        (loads[0].device.clone(), loads[0].busy_percent, loads[0].clock_mhz)
    }

    #[test]
    fn the_busiest_engine_counts() {
        let text = |gfx: u64, video: u64| {
            format!(
                "pos:\t0\ndrm-driver:\tamdgpu\ndrm-pdev:\t0000:03:00.0\ndrm-client-id:\t7\ndrm-engine-gfx:\t{gfx} ns\n\
                 drm-curfreq-gfx:\t800000 KHz\ndrm-engine-video:\t{video} ns\ndrm-engine-capacity-video:\t2\n"
            )
        };
        let found = load(&text(5, 0), &text(370_000_005, 600_000_000));
        assert_eq!(found, ("amdgpu 0000:03:00.0".to_owned(), 37.0, Some(800)));
    }

    #[test]
    fn cycles_serve_where_a_driver_gives_no_time() {
        let text =
            |busy: u64, all: u64| format!("drm-driver: xe\ndrm-cycles-rcs: {busy}\ndrm-total-cycles-rcs: {all}\n");
        assert_eq!(load(&text(10, 1000), &text(60, 1200)), ("xe".to_owned(), 25.0, None));
    }
}
