//! Says what the launcher has seen, and the likely cure, when there is no capture.

use super::{Launcher, executable, program};
use crate::text::count;
use retake_runtime::{Boundary, Layer, journal};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A script may start thousands of programs.
const MAX_NAMED: usize = 12;

pub fn api_name(layer: Layer) -> &'static str {
    match layer {
        Layer::Gl => "OpenGL",
        Layer::Vulkan => "Vulkan",
    }
}

/// The processes seen with a graphics library but no shim, which the journal knows nothing of.
#[derive(Default)]
pub struct Strays {
    looked: Option<Instant>,
    /// Each executable, and why.
    found: BTreeMap<PathBuf, &'static str>,
}

impl Strays {
    /// Looks once a second at most. `shim` is the file that every process should have loaded.
    pub fn look(&mut self, shim: &Path) {
        if self.looked.is_some_and(|looked| looked.elapsed() < Duration::from_secs(1)) {
            return;
        }
        self.looked = Some(Instant::now());
        for pid in program::descendants() {
            let process = PathBuf::from(format!("/proc/{}", pid.as_raw_pid()));
            let (Ok(maps), Ok(executable)) = (std::fs::read(process.join("maps")), process.join("exe").read_link())
            else {
                continue;
            };
            let maps = String::from_utf8_lossy(&maps);
            let renders = ["/libGL", "/libEGL", "/libOpenGL", "/libvulkan"].iter().any(|name| maps.contains(name));
            if renders && !maps.contains(&*shim.file_name().unwrap_or_default().to_string_lossy()) {
                let why = if process.join("root").join(shim.strip_prefix("/").unwrap_or(shim)).exists() {
                    "was started without the shims' environment; put `retake run --` right before it"
                } else {
                    "runs in a sandbox that hides the shims; let it read and write Retake's folder, which `retake doctor` names"
                };
                let why = executable::obstacle(&executable).unwrap_or(why);
                self.found.insert(executable, why);
            }
        }
    }
}

impl Launcher {
    /// Indented lines: each process that rendered, those that could not load the shims or never rendered, and the cure.
    pub fn explain(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for shim in &self.shims[self.shims.len().saturating_sub(MAX_NAMED)..] {
            let (client, frames) = (&shim.client, count(shim.page.frames() as usize, "frame"));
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
        idle.retain(|name| self.shims.iter().all(|shim| shim.client.program != *name));
        if !idle.is_empty() {
            let more = if idle.len() > MAX_NAMED { ", and more" } else { "" };
            let names = idle[..idle.len().min(MAX_NAMED)].join(", ");
            lines.push(format!("loaded the shims, but made no OpenGL context or Vulkan device: {names}{more}"));
        }

        let started =
            [vec![self.program.name().into()], journal::read(&self.config.folder, journal::STARTING)].concat();
        let mut blocked = self.strays.found.clone();
        blocked.extend(started.into_iter().filter_map(|path| executable::obstacle(&path).map(|why| (path, why))));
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
        let config = &self.config;
        match (self.shims.iter().map(|shim| shim.page.frames()).max(), config.frame, config.layer) {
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
            (Some(frames), Some(wanted), _) if wanted >= frames && self.live_shims().next().is_none() => {
                format!("frame {wanted} was not reached; give --frame a number below {frames}")
            }
            _ if self.requests.was_ever_asked || config.frame.is_some() => {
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
