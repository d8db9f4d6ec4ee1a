//! `retake profile`: measures a capture, or reads a saved profile, and writes the reports.

mod machines;

use crate::commands::replay::{ReplayJob, Show};
use crate::remote::{Host, Ssh};
use crate::status::{self, bad_input};
use crate::text::{parse_seconds, print_json};
use crate::worker::{self, Event, Job, Link};
use crate::{api, files};
use anyhow::Context;
use retake_analysis::{Profile, Report};
use retake_format::Picture;
use retake_replay::{MeasureRequest, Measurements, ReplayRequest};
use retake_report::{csv, html, json, perfetto, saved, terminal};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

pub const DEFAULT_BUDGET: Duration = Duration::from_secs(20);
pub const DEFAULT_ROWS: usize = 8;
const THUMBNAILS: usize = 6;

#[derive(clap::Args)]
pub struct Arguments {
    /// Captures, or profiles saved with --save
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the whole report as JSON; for several files, an array of reports
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    outputs: Outputs,
    /// Part of the name of the device to replay on
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// The most time to spend on experiments; 0 runs none [default: 20]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    budget: Option<Duration>,
    /// Measure the device's peaks again, even if they are cached
    #[arg(long)]
    fresh_peaks: bool,
    /// How many of the costliest draws to list
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ROWS)]
    top: usize,
    /// Replay on this machine, through ssh; give it again to compare machines, with `.` for this one
    #[arg(long, value_name = "[USER@]HOST")]
    on: Vec<Host>,
    #[command(flatten)]
    ssh: Ssh,
}

#[derive(Clone, clap::Args)]
struct Outputs {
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

#[derive(Serialize, Deserialize)]
pub struct MeasureJob(pub MeasureRequest);

impl Job for MeasureJob {
    const NAME: &str = "measure";
    type Output = Measurements;

    fn run(self, link: &Link) -> anyhow::Result<Measurements> {
        let capture = link.capture()?;
        Ok((api::backend(capture.description().api)?.measure)(&capture, &self.0, &link.progress)?)
    }
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { files, json, outputs, device, budget, fresh_peaks, top, on, ssh } = arguments;
    outputs.check(&files)?;
    let experiment_budget_ms = budget.unwrap_or(DEFAULT_BUDGET).as_millis() as u64;
    let request = MeasureRequest { device, experiment_budget_ms, fresh_peaks };
    // A mistyped name among many is found before any is measured.
    let opened = files.iter().map(|path| open(path)).collect::<anyhow::Result<Vec<_>>>()?;
    if !on.is_empty() {
        return machines::execute(machines::Plan { files, opened, hosts: on, ssh, request }, &outputs, json, top);
    }
    let mut done = Vec::new();
    for (path, mut profile) in files.iter().zip(opened) {
        let is_capture = profile.measurements.is_none();
        if is_capture {
            profile.measurements = Some(worker::run(&MeasureJob(request.clone()), Some(path))?);
        }
        let report = Report::of(&profile);
        if !json {
            let heading = if files.len() > 1 { format!("\n== {path:?}\n") } else { String::new() };
            print(&(heading + &terminal::profile(&profile, &report, top)))?;
        }
        outputs.write(&profile, &report, || {
            if is_capture { pictures(path, &request, &report) } else { Ok(html::Pictures::default()) }
        })?;
        done.extend(json.then_some((profile, report)));
    }
    match &done.iter().map(|(profile, report)| json::document(profile, report)).collect::<Vec<_>>()[..] {
        [] => {}
        [only] => print_json(only)?,
        several => print_json(&several)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A reader that has seen enough, such as `head`, must not cost the files that were asked for.
fn print(text: &str) -> io::Result<()> {
    let printed = io::stdout().write_all(text.as_bytes());
    printed.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// A saved profile; or a capture's, with no measurements yet. Needs no GPU.
pub fn open(path: &Path) -> anyhow::Result<Profile> {
    let named = || path.display().to_string();
    match saved::read(path).map_err(bad_input).with_context(named)? {
        Some(profile) if profile.measurements.is_none() => Err(bad_input("it holds no measurements").context(named())),
        Some(profile) => Ok(profile),
        None => saved::unmeasured(&files::open_capture(path)?).with_context(named),
    }
}

impl Outputs {
    fn check(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let place = |path: &Path| {
            let unmade = || Some(retake_host::folder_of(path).canonicalize().ok()?.join(path.file_name()?));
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

    fn write(
        &self,
        profile: &Profile,
        report: &Report,
        pictures: impl FnOnce() -> anyhow::Result<html::Pictures>,
    ) -> anyhow::Result<()> {
        write(self.save.as_deref(), |out| Ok(saved::write(profile, out)?))?;
        write(self.csv.as_deref(), |out| {
            Ok(csv::write(report.replay.as_ref().context("nothing was measured")?, out)?)
        })?;
        write(self.perfetto.as_deref(), |out| Ok(perfetto::write(profile, report, out)?))?;
        write(self.html.as_deref(), |out| Ok(html::write(profile, report, &pictures()?, out)?))
    }
}

fn write(path: Option<&Path>, make: impl FnOnce(&mut Vec<u8>) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    let mut bytes = Vec::new();
    make(&mut bytes)?;
    files::write(path, &bytes)
}

/// The picture in the capture, which takes no replay.
fn stored_picture(path: &Path) -> anyhow::Result<html::Pictures> {
    let capture = files::open_capture(path)?;
    let presented = capture.frames().iter().rfind(|frame| frame.picture.is_some());
    let frame = presented.map(|frame| capture.picture(frame)).transpose()?.flatten();
    Ok(html::Pictures { frame, ..Default::default() })
}

fn pictures(path: &Path, request: &MeasureRequest, report: &Report) -> anyhow::Result<html::Pictures> {
    let mut pictures = stored_picture(path)?;
    let bar = worker::ProgressBar::default();
    let costliest = report.replay.iter().flat_map(|replay| replay.costliest_draws()).filter_map(|draw| draw.index);
    for (done, draw) in (0..).zip(costliest.take(THUMBNAILS)) {
        let activity = retake_replay::Activity { name: "making thumbnails".into(), done, total: THUMBNAILS as u64 };
        let show = |_| {
            bar.show(&activity);
            ControlFlow::Continue(())
        };
        match target_after(path, request.device.clone(), draw, show) {
            Ok(picture) => pictures.draws.extend(picture.map(|picture| (draw, picture))),
            Err(error) => say!("draw {draw} has no thumbnail: {}", status::describe(&error)),
        }
    }
    Ok(pictures)
}

/// The draw's target just after it, as `replay --until-draw` shows it. `None` if cancelled.
pub fn target_after(
    path: &Path,
    device: Option<String>,
    draw: usize,
    mut on_progress: impl FnMut(retake_replay::Activity) -> ControlFlow<()>,
) -> anyhow::Result<Option<Picture>> {
    let job = ReplayJob { request: ReplayRequest { device, until_draw: Some(draw) }, passes: 1, show: Show::Last };
    let mut target = None;
    worker::run_with(&job, Some(path), |event| match event {
        Event::Progress(activity) => on_progress(activity),
        Event::Picture(picture) => {
            target = Some(picture);
            ControlFlow::Continue(())
        }
    })?;
    Ok(target)
}
