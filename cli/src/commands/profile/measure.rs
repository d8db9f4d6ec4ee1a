//! Measures one capture on one machine, with the pictures that its page needs.

use crate::files;
use crate::progress::ProgressBar;
use anyhow::Context;
use retake_analysis::{Profile, Report};
use retake_replay::Inspection;
use retake_replay::inspect::{Query, Texels};
use retake_replayer::{Machine, MeasureOptions, Replayer};
use retake_report::html::{Captions, Pictures};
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
    pub pictures: (Pictures, Captions),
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
            return Ok(Measured { report: Report::of(&opened), profile: opened, pictures: Default::default() });
        }
        let named = || path.display().to_string();
        let replayer = Replayer::open(machine, path, self.device.as_deref()).with_context(named)?;
        let measurements = replayer.measure(&self.options, &mut bar.watch()).with_context(named)?;
        let profile = Profile { measurements: Some(measurements), ..opened };
        let report = Report::of(&profile);
        let pictures = if self.wants_pictures { pictures(&replayer, path, &report, bar)? } else { Default::default() };
        Ok(Measured { profile, report, pictures })
    }
}

fn pictures(
    replayer: &Replayer,
    path: &Path,
    report: &Report,
    bar: &ProgressBar,
) -> anyhow::Result<(Pictures, Captions)> {
    let (mut pictures, mut captions) =
        (Pictures { frame: files::presented(path)?, ..Pictures::default() }, Captions::new());
    let costliest = report.replay.iter().flat_map(|replay| replay.costliest_draws()).filter_map(|draw| draw.index);
    for draw in costliest.take(THUMBNAILS) {
        let caption = match written_by(replayer, draw, bar) {
            Ok(texels) => {
                let range = texels.visible_range();
                pictures.draws.insert(draw, texels.picture(range.unwrap_or([0.0, 1.0])));
                range.map(|[low, high]| format!("Shown from {low:.3} (black) to {high:.3} (white)."))
            }
            Err(why) => Some(format!("No picture: {why}.")),
        };
        captions.extend(caption.map(|caption| (draw, caption)));
    }
    Ok((pictures, captions))
}

/// A draw's first target, or the first image that a dispatch writes.
fn written_by(replayer: &Replayer, draw: usize, bar: &ProgressBar) -> Result<Texels, String> {
    let details = replayer.look(draw, &mut bar.watch()).map_err(|error| error.to_string())?.value.details?;
    let image =
        details.images.iter().find(|image| image.is_target || image.is_stored_to).ok_or("it writes no image")?;
    match replayer
        .inspect(Query::Image { draw, id: image.id, level: 0, layer: 0 }, &mut bar.watch())
        .map_err(|error| error.to_string())?
        .value
    {
        Inspection::Image(texels) => Ok(texels),
        _ => Err(crate::commands::subject::OTHER_ANSWER.into()),
    }
}
