//! The files that `monitor` writes when the run is over.

use crate::files;
use anyhow::Context;
use retake_analysis::run::Run;
use retake_analysis::{Profile, Report};
use retake_format::{Api, Description};
use retake_launcher::{Client, Layer};
use retake_report::{flame, html, saved};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Outputs {
    /// Save the run (.rtp), for `view`, `diff` and `profile` to read
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write one self-contained page, with a graph of the frame times and the longest frames' timelines
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a flame graph of where the CPU's time went
    #[arg(long, value_name = "SVG")]
    flamegraph: Option<PathBuf>,
    /// Write the whole run as a trace for Perfetto's UI
    #[arg(long, value_name = "FILE")]
    pub perfetto: Option<PathBuf>,
}

impl Outputs {
    pub fn check(&self) -> anyhow::Result<()> {
        files::check_outputs([&self.save, &self.html, &self.flamegraph, &self.perfetto].into_iter().flatten(), &[])?;
        files::check_not_profiles([&self.html, &self.flamegraph, &self.perfetto].into_iter().flatten())
    }

    pub fn need_log(&self) -> bool {
        self.save.is_some() || self.html.is_some() || self.flamegraph.is_some()
    }

    pub fn write(&self, client: &Client, run: Run) -> anyhow::Result<()> {
        let (program, system, stacks) = (client.program.clone(), run.live.system.clone(), run.log.flame.clone());
        let capture = Description {
            api: if client.layer == Layer::Gl { Api::OpenGl } else { Api::Vulkan },
            driver: Default::default(),
            program,
            retake_version: env!("CARGO_PKG_VERSION").into(),
            captured_at: std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            boundary: String::new(),
            notes: Vec::new(),
            incomplete: None,
        };
        let profile = Profile { capture, frames: 0, timeline: None, system, measurements: None, run: Some(run) };
        files::write_with(self.save.as_deref(), |out| Ok(saved::write(&profile, out)?))?;
        files::write_with(self.html.as_deref(), |out| {
            Ok(html::write(&profile, &Report::of(&profile), &Default::default(), out)?)
        })?;
        files::write_with(self.flamegraph.as_deref(), |out| {
            let sampled = Some(&stacks).filter(|stacks| !stacks.0.is_empty());
            Ok(flame::write_svg(sampled.context(files::NO_SAMPLES)?, &client.program, out)?)
        })
    }
}
