//! `retake profile`: measures a capture, or reads a saved profile, and writes the reports.

mod machines;
mod measure;
mod outputs;

use crate::files;
use crate::progress::ProgressBar;
use crate::status::bad_input;
use crate::text::{parse_seconds, print_json};
use anyhow::Context;
use measure::Settings;
use outputs::Outputs;
use retake_analysis::Profile;
use retake_replay::picture::{Check, PictureCheck};
use retake_replayer::{Host, Machine, MeasureOptions, Ssh};
use retake_report::{json, saved, terminal};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

pub const DEFAULT_ROWS: usize = 8;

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
    /// Read no hardware counters
    #[arg(long)]
    no_counters: bool,
    /// How many of the costliest draws to list
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ROWS)]
    top: usize,
    /// Replay on this machine, through ssh; give it again to compare machines, with `.` for this one
    #[arg(long, value_name = "[USER@]HOST")]
    on: Vec<Host>,
    /// The command that stands for ssh, with options, such as 'ssh -i KEY'
    #[arg(long, value_name = "COMMAND", env = "RETAKE_SSH", default_value_t = Ssh::default().command)]
    ssh: String,
    /// The other machines' retake, if it is not on their PATH or in ~/.cargo/bin or ~/.local/bin
    #[arg(long, value_name = "PATH", env = "RETAKE_REMOTE", default_value_t = Ssh::default().remote_retake)]
    remote_retake: String,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { files, json, outputs, device, budget, fresh_peaks, no_counters, top, on, ssh, remote_retake } =
        arguments;
    outputs.check(&files)?;
    if json && outputs.takes_stdout() {
        return Err(bad_input("--json and a file named - cannot both have standard output"));
    }
    let options = MeasureOptions {
        budget: budget.unwrap_or(MeasureOptions::default().budget),
        fresh_peaks,
        counters: !no_counters,
        ..Default::default()
    };
    let settings = Settings { device, options, wants_pictures: outputs.shows_pictures() };
    // A mistyped name among many is found before any is measured.
    let opened = files.iter().map(|path| open(path)).collect::<anyhow::Result<Vec<_>>>()?;
    if !on.is_empty() {
        let plan = machines::Plan { files, opened, hosts: on, ssh: Ssh { command: ssh, remote_retake }, settings };
        return machines::execute(plan, &outputs, json, top);
    }
    let mut done = Vec::new();
    for (path, opened) in files.iter().zip(opened) {
        let measured = settings.measure(&Machine::local(), path, opened, &ProgressBar::default())?;
        if json {
            measured.report.replay.iter().for_each(|replay| warn_if_wrong(path.display(), &replay.picture));
        } else if !outputs.takes_stdout() {
            let heading = if files.len() > 1 { format!("\n== {path:?}\n") } else { String::new() };
            print(&(heading + &terminal::profile(&measured.profile, &measured.report, top)))?;
        }
        outputs.write(&measured)?;
        done.extend(json.then_some(measured));
    }
    match &done.iter().map(|done| json::document(&done.profile, &done.report)).collect::<Vec<_>>()[..] {
        [] => {}
        [only] => print_json(only)?,
        several => print_json(&several)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// For when standard output is JSON, which a person may never read.
pub fn warn_if_wrong(name: impl Display, picture: &PictureCheck) {
    picture.warning().filter(|_| picture.check == Check::Differs).inspect(|warning| say!("{name}: {warning}"));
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
        Some(profile) if profile.measurements.is_none() && profile.run.is_none() => {
            Err(bad_input("it holds no measurements").context(named()))
        }
        Some(profile) => Ok(profile),
        None => saved::unmeasured(&files::open_capture(path)?).with_context(named),
    }
}
