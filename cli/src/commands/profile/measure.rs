//! Measures one capture on one machine, with the pictures that its page needs.

use crate::files;
use crate::progress::ProgressBar;
use anyhow::Context;
use retake_analysis::{Profile, Report};
use retake_replayer::{Machine, MeasureOptions, Replayer};
use retake_report::html::Pictures;
use std::path::Path;

const THUMBNAILS: usize = 6;

pub struct Settings {
    pub device: Option<String>,
    pub options: MeasureOptions,
    pub wants_pictures: bool,
}

pub struct Measured {
    pub profile: Profile,
    pub report: Report,
    pub pictures: Pictures,
}

impl Settings {
    /// A saved profile is taken as it is.
    pub fn measure(
        &self,
        machine: &Machine,
        path: &Path,
        opened: Profile,
        bar: &ProgressBar,
    ) -> anyhow::Result<Measured> {
        if opened.measurements.is_some() || opened.run.is_some() {
            return Ok(Measured { report: Report::of(&opened), profile: opened, pictures: Pictures::default() });
        }
        let named = || path.display().to_string();
        let replayer = Replayer::open(machine, path, self.device.as_deref()).with_context(named)?;
        let measurements = replayer.measure(&self.options, &mut bar.watch()).with_context(named)?;
        let profile = Profile { measurements: Some(measurements), ..opened };
        let report = Report::of(&profile);
        let pictures = if self.wants_pictures { pictures(&replayer, path, &report, bar)? } else { Pictures::default() };
        Ok(Measured { profile, report, pictures })
    }
}

fn pictures(replayer: &Replayer, path: &Path, report: &Report, bar: &ProgressBar) -> anyhow::Result<Pictures> {
    let capture = files::open_capture(path)?;
    let presented = capture.frames().iter().rfind(|frame| frame.picture.is_some());
    let frame = presented.map(|frame| capture.picture(frame)).transpose()?.flatten();
    let mut pictures = Pictures { frame, ..Pictures::default() };
    let costliest = report.replay.iter().flat_map(|replay| replay.costliest_draws()).filter_map(|draw| draw.index);
    for draw in costliest.take(THUMBNAILS) {
        match replayer.target(draw, &mut bar.watch()) {
            Ok(target) => _ = pictures.draws.insert(draw, target.value),
            Err(error) => say!("draw {draw} has no thumbnail: {error}"),
        }
    }
    Ok(pictures)
}
