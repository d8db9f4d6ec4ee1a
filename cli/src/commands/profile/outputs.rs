//! The files that `profile` writes.

use super::measure::Measured;
use crate::files::{self, write_with as write};
use crate::status::bad_input;
use anyhow::Context;
use retake_host::with_suffix;
use retake_report::{csv, flame, html, perfetto, saved};
use std::path::PathBuf;

#[derive(Clone, clap::Args)]
pub struct Outputs {
    /// Save the measurements (.rtp), for `profile`, `diff` and `view` to read with no GPU
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write a row for each draw, clear and copy
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write one self-contained page, with no meshes, textures or shader source
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a trace for Perfetto's UI
    #[arg(long, value_name = "FILE")]
    perfetto: Option<PathBuf>,
    /// Write a flame graph of where the running program's CPU time went
    #[arg(long, value_name = "SVG")]
    flamegraph: Option<PathBuf>,
}

impl Outputs {
    pub fn check(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let reports = || [&self.csv, &self.html, &self.perfetto, &self.flamegraph].into_iter().flatten();
        if inputs.len() > 1 && self.save.iter().chain(reports()).next().is_some() {
            return Err(bad_input("--save, --csv, --html, --flamegraph and --perfetto each take one FILE's report"));
        }
        files::check_outputs(self.save.iter().chain(reports()), inputs)?;
        files::check_not_profiles(reports())
    }

    /// Whether one of them goes to standard output, which the report then leaves alone.
    pub fn takes_stdout(&self) -> bool {
        [&self.save, &self.csv, &self.html, &self.perfetto, &self.flamegraph]
            .into_iter()
            .flatten()
            .any(|path| path.as_os_str() == "-")
    }

    pub fn shows_pictures(&self) -> bool {
        self.html.is_some()
    }

    /// With `suffix` before each file's extension.
    pub fn with_suffix(&self, suffix: &str) -> Self {
        let [save, csv, html, perfetto, flamegraph] =
            [&self.save, &self.csv, &self.html, &self.perfetto, &self.flamegraph]
                .map(|path| Some(with_suffix(path.as_ref()?, suffix)));
        Self { save, csv, html, perfetto, flamegraph }
    }

    pub fn write(&self, Measured { profile, report, pictures }: &Measured) -> anyhow::Result<()> {
        write(self.save.as_deref(), |out| Ok(saved::write(profile, out)?))?;
        write(self.csv.as_deref(), |out| {
            Ok(csv::write(report.replay.as_ref().context("nothing was measured")?, out)?)
        })?;
        write(self.perfetto.as_deref(), |out| Ok(perfetto::write(profile, report, out)?))?;
        write(self.html.as_deref(), |out| {
            Ok(html::write_with_captions(profile, report, &pictures.0, &pictures.1, out)?)
        })?;
        write(self.flamegraph.as_deref(), |out| {
            let mut stacks = profile.run.as_ref().map(|run| run.log.flame.clone()).unwrap_or_default();
            profile.timeline.iter().flat_map(|timeline| &timeline.cpu).for_each(|cpu| stacks.add(cpu, 0..u64::MAX));
            Ok(flame::write_svg(
                Some(&stacks).filter(|it| !it.0.is_empty()).context(files::NO_SAMPLES)?,
                &profile.capture.program,
                out,
            )?)
        })
    }
}
