//! `retake diff`: what got slower between two captures or saved profiles.

use super::profile;
use crate::progress::ProgressBar;
use crate::text::print_json;
use anyhow::Context;
use retake_analysis::diff::{self, Diff};
use retake_replayer::{Machine, MeasureOptions, Replayer};
use retake_report::terminal;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The capture or saved profile from before
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The one from after
    #[arg(value_name = "B")]
    after: PathBuf,
    /// Print every pair of draws as JSON
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if the frame or a draw is slower by more than this, beyond noise
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_over: Option<f64>,
    /// Part of the name of the device to replay on
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// How many changed draws to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

fn parse_percent(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').trim_end().parse::<f64>().ok();
    number.filter(|percent| percent.is_finite() && *percent >= 0.0).ok_or("give a percentage, such as 10 or 2.5".into())
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let paths = [&arguments.before, &arguments.after];
    let saved = [profile::open(paths[0])?.measurements, profile::open(paths[1])?.measurements];
    // Each run loads its capture anew: where memory happens to lie is part of the noise that the runs average out.
    let measure = |side: usize| {
        let replayer = Replayer::open(&Machine::local(), paths[side], arguments.device.as_deref());
        let options = MeasureOptions::WITHOUT_EXPERIMENTS;
        let measured = replayer.and_then(|replayer| replayer.measure(&options, &mut ProgressBar::default().watch()));
        measured.with_context(|| paths[side].display().to_string())
    };
    let diff = diff::settle(saved, measure)?;
    if arguments.json {
        paths.iter().zip(&diff.pictures).for_each(|(path, picture)| profile::warn_if_wrong(path.display(), picture));
    }
    print(&diff, &arguments)?;
    let over = arguments.fail_over.zip(diff.worst_percent()).filter(|(limit, worst)| worst > limit);
    over.inspect(|(limit, worst)| say!("slower by {worst}%, which is over the {limit}% allowed"));
    Ok(ExitCode::from(u8::from(over.is_some())))
}

/// The exit status must stand even if nobody reads on.
fn print(diff: &Diff, arguments: &Arguments) -> anyhow::Result<()> {
    let text = || Ok(io::stdout().write_all(terminal::diff(diff, arguments.top).as_bytes())?);
    match if arguments.json { print_json(diff) } else { text() } {
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => Ok(()),
        printed => printed,
    }
}
