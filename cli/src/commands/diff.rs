//! `retake diff`: what changed between two captures, saved profiles or saved runs, and whether that may pass.

mod sides;

use crate::files;
use crate::status::bad_input;
use crate::text::{parse_seconds, print_json};
use retake_analysis::diff::{Gate, Judgement, PictureChange, RunDiff};
use retake_report::comparison;
use retake_report::sheet::Sheet;
use serde::Serialize;
use sides::Sides;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// The capture, saved profile or saved run from before
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The one from after
    #[arg(value_name = "B")]
    after: PathBuf,
    /// Print every pair of draws as JSON
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if the frame or a draw is slower by more than this, or if noise could hide that
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_over: Option<f64>,
    /// With --fail-over, measure on for this long at most while the noise is too large
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    budget: Duration,
    /// Exit with status 1 if there are this many more draws, vertices, fragments, shader operations or bytes; needs no clock
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_on_work: Option<f64>,
    /// Exit with status 1 if the two captures' pictures differ
    #[arg(long)]
    fail_on_picture: bool,
    /// A pixel differs if one of its channels does by more than this, of 255
    #[arg(long, value_name = "LEVELS", default_value_t = 2)]
    picture_tolerance: u8,
    /// So many of the pixels may differ
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = parse_percent)]
    picture_share: f64,
    /// Let a gate pass although B lacks a pass of A's, or many of its draws
    #[arg(long)]
    allow_removals: bool,
    /// Write the comparison as a page, with both pictures and the changed lines of shaders
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write it as Markdown, for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Part of the name of the device to replay on
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// How many changed draws to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

#[derive(Serialize)]
struct Document<'a, D> {
    #[serde(flatten)]
    diff: &'a D,
    gates: &'a [Gate],
    picture_change: Option<PictureChange>,
}

fn parse_percent(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').trim_end().replace(',', ".").parse::<f64>().ok();
    number.filter(|percent| percent.is_finite() && *percent >= 0.0).ok_or("give a percentage, such as 10 or 2.5".into())
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { fail_over, fail_on_work, allow_removals, .. } = arguments;
    let (paths, outputs) =
        ([arguments.before.clone(), arguments.after.clone()], || arguments.html.iter().chain(&arguments.markdown));
    files::check_outputs(outputs(), &paths)?;
    files::check_not_profiles(outputs())?;
    let [before, after] = paths.each_ref().map(|path| path.file_name().unwrap_or_default().display().to_string());
    let (sides, title) = (Sides::open(paths, arguments.device.clone())?, format!("{before} against {after}"));
    if let Some(runs) = sides.runs()? {
        if fail_on_work.is_some() || arguments.fail_on_picture {
            return Err(bad_input("a run that `monitor` saved has no work and no picture to compare"));
        }
        let diff = RunDiff::of(runs);
        let gates = Vec::from_iter(fail_over.map(|limit| diff.time_gate(limit)));
        return arguments.report(
            &Document { diff: &diff, gates: &gates, picture_change: None },
            &comparison::of_runs(title, &diff, &gates),
            "",
        );
    }

    let pictures = sides.pictures()?;
    let picture_change =
        pictures.as_ref().map(|[old, new]| PictureChange::between(old, new, arguments.picture_tolerance));
    let counted = (fail_on_work.is_some() || (arguments.fail_on_picture && fail_over.is_none()))
        .then(|| sides.count())
        .transpose()?;
    let work_gate = counted.as_ref().zip(fail_on_work).map(|(counted, limit)| counted.work_gate(limit, allow_removals));
    let mut diff = match (counted, fail_over) {
        (Some(counted), None) => counted,
        (counted, limit) => {
            let mut timed = sides.time(limit, arguments.budget)?;
            counted.into_iter().for_each(|counted| timed.work = counted.work);
            timed
        }
    };
    sides.add_details(&mut diff);
    let picture_gate =
        arguments.fail_on_picture.then(|| Gate::of_picture(picture_change.as_ref(), arguments.picture_share));
    let gates = Vec::from_iter(
        [fail_over.map(|limit| diff.time_gate(limit, allow_removals)), work_gate, picture_gate].into_iter().flatten(),
    );
    if arguments.json {
        [before, after]
            .iter()
            .zip(&diff.pictures)
            .for_each(|(name, picture)| super::profile::warn_if_wrong(name, picture));
    }
    let figures = pictures
        .as_ref()
        .filter(|_| arguments.html.is_some())
        .map(|it| comparison::figures(it.each_ref()))
        .transpose()?;
    let sheet = comparison::of_frames(title, &diff, &gates, picture_change.as_ref(), arguments.top);
    arguments.report(&Document { diff: &diff, gates: &gates, picture_change }, &sheet, &figures.unwrap_or_default())
}

impl Arguments {
    fn report(&self, document: &Document<impl Serialize>, sheet: &Sheet, figures: &str) -> anyhow::Result<ExitCode> {
        let is_taken = self.html.iter().chain(&self.markdown).any(|path| path.as_os_str() == "-");
        let text = || Ok(io::stdout().write_all(if is_taken { String::new() } else { sheet.text() }.as_bytes())?);
        // The exit status must stand even if nobody reads on.
        match if self.json { print_json(document) } else { text() } {
            Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => {}
            printed => printed?,
        }
        self.html.iter().try_for_each(|path| files::write(path, sheet.html(figures).as_bytes()))?;
        self.markdown.iter().try_for_each(|path| files::write(path, sheet.markdown().as_bytes()))?;
        let unpassed: Vec<_> = document.gates.iter().filter(|gate| gate.judgement != Judgement::Passed).collect();
        unpassed.iter().for_each(|gate| say!("{}", gate.sentence()));
        Ok(ExitCode::from(u8::from(!unpassed.is_empty())))
    }
}
