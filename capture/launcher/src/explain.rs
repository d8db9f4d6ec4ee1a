//! Says what the launcher has seen, and the likely cure, when there is no capture.

use crate::clients::{Attached, Clients, api_name};
use crate::event::count;
use crate::executable::{self, Obstacle};
use crate::hotkey::Hotkey;
use crate::program::Program;
use crate::unreached::Unreached;
use retake_runtime::{Boundary, Config, journal, names};
use std::path::PathBuf;

/// A script may start thousands of programs.
const MAX_NAMED: usize = 12;

/// What a launcher has seen so far.
pub struct Evidence<'a> {
    pub config: &'a Config,
    pub hotkey: Option<&'a Hotkey>,
    pub program: &'a Program,
    pub clients: &'a Clients,
    pub unreached: &'a Unreached,
    pub was_asked: bool,
    /// Whether something may yet render.
    pub is_running: bool,
}

impl Evidence<'_> {
    pub fn explain(&self) -> Vec<String> {
        let (mut lines, shims) = (Vec::new(), self.clients.by_process().collect::<Vec<_>>());
        for shim in &shims[shims.len().saturating_sub(MAX_NAMED)..] {
            let (client, frames) = (&shim.client, count(shim.page.frames(), "frame"));
            lines.push(format!(
                "{} (process {}) used {}: {frames}",
                client.program,
                client.pid,
                api_name(client.layer)
            ));
        }

        let loaded = journal::read(&self.config.folder, journal::LOADED);
        let mut others: Vec<_> = loaded.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        let is_attached = |name: &str| self.clients.all().iter().any(|shim| names::is_same(name, &shim.client.program));
        others.retain(|name| !is_attached(name) && !names::is_wine_loader(name));
        let (idle, ignored): (Vec<_>, Vec<_>) = others.into_iter().partition(|name| self.config.wants(name));
        lines.extend(listed("loaded the shims, but made no OpenGL context or Vulkan device", &idle));
        lines.extend(listed("left alone, unless --process names them", &ignored));

        let mut blocked: Vec<_> = self.unreached.found.clone().into_iter().collect();
        blocked.extend(self.dead_end().filter(|_| self.unreached.found.is_empty() && shims.is_empty()));
        lines.extend(blocked.iter().take(MAX_NAMED).map(|(path, why)| format!("{} {why}", path.display())));

        if blocked.is_empty() || shims.iter().any(|shim| shim.page.frames() > 0) {
            lines.push(self.cure(loaded.is_empty()));
        }
        if self.program.crashed() && !self.config.lookup_only {
            lines.push("if it crashes only under Retake, try --lookup-only".to_owned());
        }
        lines.into_iter().map(|line| format!("  {line}")).collect()
    }

    /// The program that the launched process became, if it cannot load the shims and nothing did after it. That is
    /// what the user asked for, so it needs no sign of rendering; a static game would show none.
    fn dead_end(&self) -> Option<(PathBuf, Obstacle)> {
        let mut entries = journal::entries(&self.config.folder);
        let path = match entries.iter().rposition(|(tag, _)| *tag != journal::STARTING) {
            Some(last) => Some(entries.swap_remove(last)).filter(|(tag, _)| *tag == journal::BECOMING)?.1,
            None => self.program.name().into(),
        };
        let why = executable::obstacle(&path).filter(|_| !names::is_wine_loader(&path.to_string_lossy()))?;
        // While it runs, it may yet start the game.
        (!self.is_running || !why.spares_children()).then_some((path, why))
    }

    fn cure(&self, none_loaded: bool) -> String {
        let config = self.config;
        let is_early = self.is_running || self.program.was_cut_short();
        let counts = |shim: &&Attached| !(self.is_running && shim.only_probed() && !shim.is_alive());
        let most_frames = self.clients.by_process().filter(counts).map(|shim| shim.page.frames()).max();
        match (most_frames, config.frame, config.layer) {
            (None, ..) if self.is_running => "there is no frame yet; the program may still be starting".into(),
            (None, ..) if none_loaded => {
                "no process loaded the shims; `retake doctor` checks that they can load".into()
            }
            (None, ..) if !config.processes.is_empty() => {
                format!("no process called {} rendered, which --process asks for", config.processes.join(" or "))
            }
            (None, _, Some(layer)) => format!("nothing used {}, which --api asks for; try without it", api_name(layer)),
            (None, ..) if config.lookup_only => "nothing was seen to render; try without --lookup-only".into(),
            (None, ..) if is_early => "the program was ended before its first frame; give it longer to start".into(),
            (None, ..) => "nothing rendered; if the game is started by something that was already running, such as \
                           Steam, put `retake run --` in its launch options"
                .into(),
            (Some(0), ..) if config.boundary == Boundary::Auto => {
                let cause = if is_early { "; the program may need longer to start" } else { "" };
                format!("no frame ended{cause}; if it never presents, try --boundary flush, submit or exit")
            }
            (Some(0), ..) => format!("no frame ended by {}; try another --boundary", config.boundary.name()),
            (Some(frames), Some(wanted), _) if wanted >= frames && self.clients.living().next().is_none() => {
                format!("frame {wanted} was not reached; give --frame a number below {frames}")
            }
            _ if self.was_asked || config.frame.is_some() => {
                "the program stopped drawing; it may be loading, paused, hidden or waiting for input".into()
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

fn listed(heading: &str, names: &[String]) -> Option<String> {
    let more = if names.len() > MAX_NAMED { ", and more" } else { "" };
    (!names.is_empty()).then(|| format!("{heading}: {}{more}", names[..names.len().min(MAX_NAMED)].join(", ")))
}
