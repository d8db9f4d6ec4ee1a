//! Says what the launcher has seen, and the likely cure, when there is no capture.

use crate::clients::{Clients, api_name};
use crate::event::count;
use crate::executable::{self, Obstacle};
use crate::hotkey::Hotkey;
use crate::processes;
use crate::program::Program;
use retake_runtime::{Boundary, Config, journal};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A script may start thousands of programs.
const MAX_NAMED: usize = 12;

/// The processes seen with a graphics library but no shim, which the journal knows nothing of.
pub struct Unreached {
    /// The file that every process should have loaded.
    shim: PathBuf,
    looked: Option<Instant>,
    /// Each executable, and why.
    found: BTreeMap<PathBuf, Obstacle>,
}

impl Unreached {
    pub fn new(shim: PathBuf) -> Self {
        Self { shim, looked: None, found: BTreeMap::new() }
    }

    /// Looks once a second at most.
    pub fn look(&mut self) {
        if self.looked.is_some_and(|looked| looked.elapsed() < Duration::from_secs(1)) {
            return;
        }
        self.looked = Some(Instant::now());
        let shim = &self.shim;
        for pid in processes::descendants() {
            let process = PathBuf::from(format!("/proc/{}", pid.as_raw_pid()));
            let (Ok(maps), Ok(executable)) = (std::fs::read(process.join("maps")), process.join("exe").read_link())
            else {
                continue;
            };
            let maps = String::from_utf8_lossy(&maps);
            let renders = ["/libGL", "/libEGL", "/libOpenGL", "/libvulkan"].iter().any(|name| maps.contains(name));
            if renders && !maps.contains(&*shim.file_name().unwrap_or_default().to_string_lossy()) {
                let why = if process.join("root").join(shim.strip_prefix("/").unwrap_or(shim)).exists() {
                    Obstacle::NoEnvironment
                } else {
                    Obstacle::Sandboxed
                };
                let why = executable::obstacle(&executable).unwrap_or(why);
                self.found.insert(executable, why);
            }
        }
    }
}

/// What a launcher has seen so far.
pub struct Evidence<'a> {
    pub config: &'a Config,
    pub hotkey: Option<&'a Hotkey>,
    pub program: &'a Program,
    pub clients: &'a Clients,
    pub unreached: &'a Unreached,
    pub was_asked: bool,
}

impl Evidence<'_> {
    pub fn explain(&self) -> Vec<String> {
        let (mut lines, shims) = (Vec::new(), self.clients.all());
        for shim in &shims[shims.len().saturating_sub(MAX_NAMED)..] {
            let (client, frames) = (&shim.client, count(shim.page.frames(), "frame"));
            lines.push(format!(
                "{} (process {}) used {}: {frames}",
                client.program,
                client.pid,
                api_name(client.layer)
            ));
        }

        let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let loaded = journal::read(&self.config.folder, journal::LOADED);
        let mut idle: Vec<_> = loaded.iter().map(name).collect();
        idle.retain(|name| shims.iter().all(|shim| shim.client.program != *name));
        if !idle.is_empty() {
            let more = if idle.len() > MAX_NAMED { ", and more" } else { "" };
            let names = idle[..idle.len().min(MAX_NAMED)].join(", ");
            lines.push(format!("loaded the shims, but made no OpenGL context or Vulkan device: {names}{more}"));
        }

        let started =
            [vec![self.program.name().into()], journal::read(&self.config.folder, journal::STARTING)].concat();
        let mut blocked = self.unreached.found.clone();
        let obstacles = started.into_iter().filter_map(|path| executable::obstacle(&path).map(|why| (path, why)));
        // If something has rendered, one that was not seen to render itself was only a step on the way.
        blocked.extend(obstacles.filter(|(_, why)| shims.is_empty() || !why.spares_children()));
        lines.extend(blocked.iter().take(MAX_NAMED).map(|(path, why)| format!("{} {why}", path.display())));

        if blocked.is_empty() || !loaded.is_empty() {
            lines.push(self.cure(loaded.is_empty()));
        }
        if self.program.crashed() && !self.config.lookup_only {
            lines.push("if it crashes only under Retake, try --lookup-only".to_owned());
        }
        lines.into_iter().map(|line| format!("  {line}")).collect()
    }

    fn cure(&self, none_loaded: bool) -> String {
        let config = self.config;
        match (self.clients.all().iter().map(|shim| shim.page.frames()).max(), config.frame, config.layer) {
            (None, ..) if none_loaded => {
                "no process loaded the shims; `retake doctor` checks that they can load".into()
            }
            (None, _, Some(layer)) => format!("nothing used {}, which --api asks for; try without it", api_name(layer)),
            (None, ..) if config.lookup_only => "nothing was seen to render; try without --lookup-only".into(),
            (None, ..) => "nothing rendered; if the game is started by something that was already running, such as \
                           Steam, put `retake run --` in its launch options"
                .into(),
            (Some(0), ..) if config.boundary == Boundary::Auto => {
                "no frame ended; if the program never presents, try --boundary flush, submit or exit".into()
            }
            (Some(0), ..) => format!("no frame ended by {}; try another --boundary", config.boundary.name()),
            (Some(frames), Some(wanted), _) if wanted >= frames && self.clients.living().next().is_none() => {
                format!("frame {wanted} was not reached; give --frame a number below {frames}")
            }
            _ if self.was_asked || config.frame.is_some() => {
                "the program stopped drawing; it may be paused, hidden or waiting for input".into()
            }
            _ if config.monitor => "it ended too soon to be measured".into(),
            _ => {
                let key =
                    self.hotkey.iter().map(|key| format!("press {key} in the game's window, ")).collect::<String>();
                format!("nothing asked for a capture; {key}run `retake trigger`, or pass --frame or --after")
            }
        }
    }
}
