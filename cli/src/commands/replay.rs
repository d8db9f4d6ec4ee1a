//! `retake replay`: renders a capture again, and holds the result against the pictures stored in it.

mod compare;
mod job;
#[cfg(feature = "window")]
mod window;

pub use job::{Outcome, ReplayJob, Show};

use crate::worker::{self, Event, ProgressBar};
use crate::{files, text};
use anyhow::{Context, bail};
use compare::Standard;
use retake_format::{Description, NoteKind, Picture};
use retake_replay::ReplayRequest;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The capture
    file: PathBuf,
    /// Save the last picture that the replay presents
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Fail unless the replay matches the stored pictures: exactly on the capture's driver, within 30 dB on another
    #[arg(long, conflicts_with = "until_draw")]
    verify: bool,
    /// Replay N times [default: once, or with --window until it is closed]
    #[arg(long = "loop", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    passes: Option<u64>,
    /// Take the picture from draw K's target, just after that draw; draws count from 0
    #[arg(long, value_name = "K")]
    until_draw: Option<usize>,
    /// Show the replay in a window; Esc closes it
    #[arg(long)]
    window: bool,
    /// Part of the name of the device to replay on; `retake doctor` lists them
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { file, screenshot, verify, passes, until_draw, window, device } = arguments;
    let description = files::open_capture(&file)?.description().clone();
    screenshot.as_deref().map(files::check_output).transpose()?;
    if let Some(incomplete) = &description.incomplete {
        say!("this capture is partial: {}", text::incomplete(incomplete));
    }
    let affects_picture = |kind| matches!(kind, NoteKind::Unsupported | NoteKind::Approximate);
    text::say_notes(description.notes.iter().filter(|note| affects_picture(note.kind)));

    let request = ReplayRequest { device, until_draw };
    // A window shows passes of its own, after one that finds out whether there is anything to show.
    let checked_passes = passes.filter(|_| !window || verify || screenshot.is_some()).unwrap_or(1);
    let mut job = ReplayJob { request, passes: checked_passes, show: Show::Last };
    let (outcome, picture) = replay(&job, &file)?;
    text::say_notes(outcome.replayed.notes.iter().filter(|note| !description.notes.contains(note)));
    if let Some(path) = &screenshot {
        let hint = "there is no screenshot, because the capture presents nothing; --until-draw shows a draw's target";
        files::write_png(path, picture.as_ref().context(hint)?)?;
    }
    let verdict = judge(&description, &outcome, verify);
    if window {
        picture.context("there is nothing to show, because the capture presents nothing")?;
        (job.passes, job.show) = (passes.unwrap_or(u64::MAX), Show::Every);
        #[cfg(feature = "window")]
        window::show(job, &file, &description.program)?;
        #[cfg(not(feature = "window"))]
        bail!("this build of Retake has no windows: build it with the `window` feature, or use --screenshot");
    }
    writeln!(io::stdout(), "{}", text::printable(&verdict.with_context(|| file.display().to_string())?))?;
    Ok(ExitCode::SUCCESS)
}

/// Replays under a progress bar, and returns the last picture too.
pub fn replay(job: &ReplayJob, file: &Path) -> anyhow::Result<(Outcome, Option<Picture>)> {
    let (bar, mut last) = (ProgressBar::default(), None);
    let outcome = worker::run_with(job, Some(file), |event| {
        match event {
            Event::Progress(activity) => bar.show(&activity),
            Event::Picture(picture) => last = Some(picture),
        }
        ControlFlow::Continue(())
    })?;
    Ok((outcome.context("cancelled")?, last))
}

/// The closing line. A wrong picture is an error with `verify`, or when something unsupported explains it.
pub fn judge(description: &Description, outcome: &Outcome, verify: bool) -> anyhow::Result<String> {
    let driver = text::driver(&outcome.replayed.driver);
    let replayed = format!("replayed {} on {driver}", text::count(outcome.passes as usize, "time"));
    let Some(difference) = &outcome.worst else {
        if verify {
            bail!("cannot verify: the capture holds no presented picture");
        }
        return Ok(replayed);
    };
    let standard = Standard::between(&description.driver, &outcome.replayed.driver);
    if standard.accepts(difference) {
        return Ok(format!("{}{replayed}: {difference} ({standard})", if verify { "verified: " } else { "" }));
    }
    let mut notes = description.notes.iter().chain(&outcome.replayed.notes);
    let wrong = format!("the replay on {driver} is not the picture that was captured: {difference} ({standard})");
    if verify || notes.any(|note| note.kind == NoteKind::Unsupported) {
        bail!(wrong);
    }
    say!("warning: {wrong}");
    Ok(replayed)
}
