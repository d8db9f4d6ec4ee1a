//! The files that `profile` writes.

use super::measure::Measured;
use crate::files;
use crate::status::bad_input;
use anyhow::Context;
use retake_host::{folder_of, with_suffix};
use retake_report::{csv, html, perfetto, saved};
use std::path::{Path, PathBuf};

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
}

impl Outputs {
    pub fn check(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let place = |path: &Path| {
            let unmade = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
            path.canonicalize().ok().or_else(unmade)
        };
        let mut taken: Vec<_> = inputs.iter().map(|path| place(path)).collect();
        for path in [&self.save, &self.csv, &self.html, &self.perfetto].into_iter().flatten() {
            if inputs.len() > 1 {
                return Err(bad_input("--save, --csv, --html and --perfetto each take one FILE's report"));
            }
            files::check_output(path)?;
            if taken.contains(&place(path)) {
                return Err(bad_input(format!("cannot write {}: it is named twice", path.display())));
            }
            taken.push(place(path));
        }
        Ok(())
    }

    pub fn shows_pictures(&self) -> bool {
        self.html.is_some()
    }

    /// With `suffix` before each file's extension.
    pub fn with_suffix(&self, suffix: &str) -> Self {
        let [save, csv, html, perfetto] =
            [&self.save, &self.csv, &self.html, &self.perfetto].map(|path| Some(with_suffix(path.as_ref()?, suffix)));
        Self { save, csv, html, perfetto }
    }

    pub fn write(&self, Measured { profile, report, pictures }: &Measured) -> anyhow::Result<()> {
        write(self.save.as_deref(), |out| Ok(saved::write(profile, out)?))?;
        write(self.csv.as_deref(), |out| {
            Ok(csv::write(report.replay.as_ref().context("nothing was measured")?, out)?)
        })?;
        write(self.perfetto.as_deref(), |out| Ok(perfetto::write(profile, report, out)?))?;
        write(self.html.as_deref(), |out| Ok(html::write(profile, report, pictures, out)?))
    }
}

fn write(path: Option<&Path>, make: impl FnOnce(&mut Vec<u8>) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    let mut bytes = Vec::new();
    make(&mut bytes)?;
    files::write(path, &bytes)
}
