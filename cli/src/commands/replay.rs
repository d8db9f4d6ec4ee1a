//! `retake replay`: renders a capture again, and holds the result against the pictures stored in it.

#[cfg(feature = "window")]
mod window;

use crate::progress::ProgressBar;
use crate::{files, text};
use anyhow::{Context, bail};
use retake_format::{Description, NoteKind};
use retake_replay::picture::Check;
use retake_replayer::{Answer, Machine, Played, ReplayOptions, Replayer};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The capture
    file: PathBuf,
    /// Save the last picture that the replay presents, as .png, .jpg, .exr or .ktx2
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
    screenshot.as_deref().map(files::check_picture_output).transpose()?;
    if let Some(incomplete) = &description.incomplete {
        say!("this capture is partial: {incomplete}");
    }
    let affects_picture = |kind| matches!(kind, NoteKind::Unsupported | NoteKind::Approximate);
    text::say_notes(description.notes.iter().filter(|note| affects_picture(note.kind)));

    let named = || file.display().to_string();
    let replayer = Replayer::open(&Machine::local(), &file, device.as_deref()).with_context(named)?;
    // A window shows passes of its own, after one that finds out whether there is anything to show.
    let checked_passes = passes.filter(|_| !window || verify || screenshot.is_some()).unwrap_or(1);
    let options = ReplayOptions { passes: checked_passes, until_draw };
    let played = replayer.replay(&options, &mut ProgressBar::default().watch()).with_context(named)?;
    let Played { replayed, last, .. } = &played.value;
    text::say_notes(replayed.notes.iter().filter(|note| !description.notes.contains(note)));
    if let Some(path) = &screenshot {
        let hint = "there is no screenshot, because the capture presents nothing; --until-draw shows a draw's target";
        files::write_picture(path, last.as_ref().context(hint)?)?;
    }
    let verdict = judge(&description, &played, verify);
    if window {
        last.as_ref().context("there is nothing to show, because the capture presents nothing")?;
        #[cfg(feature = "window")]
        window::show(replayer, ReplayOptions { passes: passes.unwrap_or(u64::MAX), until_draw }, &description.program)
            .with_context(named)?;
        #[cfg(not(feature = "window"))]
        bail!("this build of Retake has no windows: build it with the `window` feature, or use --screenshot");
    }
    writeln!(io::stdout(), "{}", text::printable(&verdict.with_context(named)?))?;
    Ok(ExitCode::SUCCESS)
}

/// The closing line. A wrong picture is an error with `verify`, or when something unsupported explains it.
pub fn judge(description: &Description, played: &Answer<Played>, verify: bool) -> anyhow::Result<String> {
    let (Played { replayed, passes, .. }, detail) = (&played.value, &played.picture.detail);
    let driver = text::driver(&replayed.driver);
    let done = format!("replayed {} on {driver}", text::count(*passes as usize, "time"));
    match played.picture.check {
        Check::Unchecked if verify => bail!("cannot verify: {detail}"),
        Check::Unchecked => Ok(done),
        Check::Exact | Check::Close => Ok(format!("{}{done}: {detail}", if verify { "verified: " } else { "" })),
        Check::Differs => {
            let wrong = format!("the replay on {driver} is not the picture that was captured: {detail}");
            let mut notes = description.notes.iter().chain(&replayed.notes);
            if verify || notes.any(|note| note.kind == NoteKind::Unsupported) {
                bail!(wrong);
            }
            say!("warning: {wrong}");
            Ok(done)
        }
    }
}
