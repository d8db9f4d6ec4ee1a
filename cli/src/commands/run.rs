//! `retake run`: launches a program with capture armed, and says what came of it.

use crate::launch::{Destination, Event, Hotkey, Launch, Launcher, Outcome};
use crate::text::{self, parse_seconds};
use retake_runtime::{Boundary, Config, Layer};
use serde::de::{DeserializeOwned, IntoDeserializer};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, or a folder for files named after program, time and frame [default: the current folder]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace the file that -o names, if it exists
    #[arg(long, visible_alias = "force")]
    overwrite: bool,
    /// The key that captures a frame, with modifiers as in Ctrl+Shift+F9
    #[arg(long, value_name = "KEY", default_value = Hotkey::USUAL)]
    hotkey: Hotkey,
    /// Capture frame N; frames count from 0
    #[arg(long, value_name = "N")]
    frame: Option<u64>,
    /// Capture this long after the launch
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    after: Option<Duration>,
    /// Put K consecutive frames in each capture
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// End the program and its descendants once a capture is complete
    #[arg(long)]
    exit: bool,
    /// End the program and its descendants after this long, captured or not
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    program: Program,
}

/// The arguments of every command that launches a program.
#[derive(clap::Args)]
pub struct Program {
    /// What ends a frame
    #[arg(long, default_value = "auto", ignore_case = true)]
    #[arg(value_parser = named::<Boundary>(&["auto", "present", "flush", "submit", "exit"]))]
    boundary: Boundary,
    /// Which layer records when one API runs on the other [default: the one that the program calls]
    #[arg(long, ignore_case = true, value_parser = named::<Layer>(&["gl", "vulkan"]))]
    api: Option<Layer>,
    /// Intercept only the OpenGL commands that the program looks up; for a program that crashes only under Retake
    #[arg(long)]
    lookup_only: bool,
    /// When the program ends and leaves processes behind, wait this long for one of them to render
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = parse_seconds)]
    linger: Duration,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM", value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

impl Program {
    pub fn into_launch(self) -> Launch {
        let mut launch = Launch::new(self.command);
        launch.config =
            Config { boundary: self.boundary, layer: self.api, lookup_only: self.lookup_only, ..launch.config };
        launch.linger = self.linger;
        launch
    }
}

/// Parses one of `names` as serde would, in any case.
fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl clap::builder::TypedValueParser<Value = T> {
    use clap::builder::TypedValueParser;
    clap::builder::PossibleValuesParser::new(names).try_map(|name| -> Result<T, serde::de::value::Error> {
        T::deserialize(name.to_lowercase().into_deserializer())
    })
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { output, overwrite, hotkey, frame, after, frames, exit, timeout, program } = arguments;
    let mut launch = program.into_launch();
    // The one frame of such a run has begun before anyone could ask for it.
    let frame = frame.or((launch.config.boundary == Boundary::Exit).then_some(0));
    launch.config = Config { frame, frames, ..launch.config };
    launch.destination = Some(Destination::new(output, overwrite)?);
    launch.hotkey = Some(hotkey);
    let ending = capture(launch, &Plan { after, exit, timeout })?;
    Ok(ExitCode::from(ending.status))
}

/// When to capture, beyond [`Config::frame`], and when to stop.
#[derive(Default)]
pub struct Plan {
    pub after: Option<Duration>,
    pub exit: bool,
    pub timeout: Option<Duration>,
}

pub struct Ending {
    /// The complete captures, in the order that they were finished.
    pub captures: Vec<PathBuf>,
    pub status: u8,
}

/// Runs the program to its end, printing a line for each capture, or why there was none.
pub fn capture(launch: Launch, plan: &Plan) -> anyhow::Result<Ending> {
    let frame = launch.config.frame;
    let scheduled = frame.is_some() || plan.after.is_some();
    let mut launcher = Launcher::start(launch)?;
    let (mut after, mut timeout) = (plan.after, plan.timeout);
    let (mut captures, mut failed, mut frame_made) = (Vec::new(), false, false);
    let program_status = loop {
        if after.take_if(|after| launcher.elapsed() >= *after).is_some() {
            launcher.request_capture();
        }
        if let Some(timeout) = timeout.take_if(|timeout| launcher.elapsed() >= *timeout) {
            say!("ending the program after {} s, as --timeout asks", timeout.as_secs_f64());
            launcher.end_program();
        }
        match launcher.next_event() {
            Event::Capture(Outcome::Complete { path, first_frame }) => {
                // A capture may slip to a later frame, and says so.
                frame_made |= frame.is_some_and(|frame| first_frame >= frame);
                captures.push(path);
                launcher.expect_no_more_processes();
                if plan.exit {
                    launcher.discard_unfinished_captures();
                    launcher.end_program();
                }
            }
            Event::Capture(Outcome::Failed(_)) => {
                failed = true;
                // Nothing else is scheduled, so whoever waits for this run would wait for ever.
                if plan.exit && scheduled && !launcher.is_capturing() {
                    launcher.end_program();
                }
            }
            Event::Ended { status } => break status,
            Event::Measured { .. } | Event::Quiet => {}
        }
    };

    let missed_frame = frame.filter(|_| !frame_made);
    let missed = missed_frame.is_some() || (plan.after.is_some() && (after.is_some() || captures.is_empty()));
    if captures.is_empty() && !failed {
        say!("no capture was made");
        launcher.explain().iter().for_each(|line| text::say_line(line));
    } else if missed && !failed {
        say!(
            "the program ended before the capture that {} asks for",
            if frame.is_some() { "--frame" } else { "--after" }
        );
    }
    let status = match program_status {
        _ if plan.exit && !captures.is_empty() && !missed => 0,
        Some(0) | None if missed => 1,
        None => u8::from(captures.is_empty()),
        Some(status) => status,
    };
    Ok(Ending { captures, status })
}
