//! Finds, through `/proc`, the processes that render without a shim.
//!
//! Only these are blamed for a missing capture. On the way to a game lie many programs that could not load a shim and
//! need none: Wine's loaders, Steam's 32-bit probes, a static `ldconfig`.

use crate::clients::Clients;
use crate::executable::{self, Obstacle};
use crate::processes;
use crate::program::Program;
use retake_runtime::{Config, names};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_millis(400);
const GRAPHICS_LIBRARIES: [&str; 4] = ["/libGL", "/libEGL", "/libOpenGL", "/libvulkan"];
/// Wine loads the host's libraries into anything that has a window, and these only into what uses them.
const WINES_GRAPHICS_LIBRARIES: [&str; 2] = ["/opengl32.", "/winevulkan."];

pub struct Unreached {
    /// The file that every process should have loaded.
    shim: PathBuf,
    looked: Option<Instant>,
    /// Those of the last look. A probe is gone by the next.
    suspects: BTreeSet<u32>,
    /// Each executable, or each Windows program, and why.
    pub found: BTreeMap<PathBuf, Obstacle>,
}

impl Unreached {
    pub fn new(shim: PathBuf) -> Self {
        Self { shim, looked: None, suspects: BTreeSet::new(), found: BTreeMap::new() }
    }

    /// Call often. It looks now and then, while nothing that has attached draws.
    pub fn look(&mut self, config: &Config, program: &Program, clients: &Clients) {
        if self.looked.is_some_and(|looked| looked.elapsed() < PERIOD) {
            return;
        }
        self.looked = Some(Instant::now());
        if clients.living().any(|shim| shim.page.frames() > 0) {
            return;
        }
        let members = program.members().into_iter().map(|pid| pid.as_raw_pid() as u32);
        let mut pids: BTreeSet<_> = members.chain(processes::configured_with(&config.folder)).collect();
        pids.retain(|pid| clients.all().iter().all(|shim| shim.client.pid != *pid));
        let earlier = std::mem::take(&mut self.suspects);
        for pid in pids {
            let Some((path, why)) = self.examine(config, Path::new(&format!("/proc/{pid}"))) else { continue };
            self.suspects.insert(pid);
            self.found.extend(earlier.contains(&pid).then_some((path, why)));
        }
    }

    /// `None` unless the process renders, and something keeps the shims from it.
    fn examine(&self, config: &Config, process: &Path) -> Option<(PathBuf, Obstacle)> {
        let (maps, executable) = (std::fs::read(process.join("maps")).ok()?, process.join("exe").read_link().ok()?);
        let (maps, name) = (String::from_utf8_lossy(&maps), names::of_process(process, None));
        let has_any = |libraries: &[&str]| libraries.iter().any(|library| maps.contains(library));
        let is_wine = names::is_wine_loader(&executable.to_string_lossy());
        if !has_any(&GRAPHICS_LIBRARIES) || (is_wine && !has_any(&WINES_GRAPHICS_LIBRARIES)) || !config.wants(&name) {
            return None;
        }
        let can_see = |path: &Path| process.join("root").join(path.strip_prefix("/").unwrap_or(path)).exists();
        // In a container the executable's path means another file, or none.
        let why = match executable::obstacle(&process.join("exe")) {
            Some(Obstacle::Is32Bit) if is_wine => Obstacle::Wine32Bit,
            // A static program that has libraries is a loader, like Wine's.
            Some(why) if why != Obstacle::Static => why,
            _ if !can_see(&self.shim) || !can_see(&config.socket()) => Obstacle::Sandboxed,
            _ if !maps.contains(&*self.shim.file_name()?.to_string_lossy()) => Obstacle::NoEnvironment,
            _ => return None,
        };
        Some((if is_wine { name.into() } else { executable }, why))
    }
}
