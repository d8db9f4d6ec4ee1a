//! `retake monitor`: the live report over a whole run, with no capture.

mod outputs;

use super::run::{Program, say_event, say_obstacle};
use crate::files;
use crate::text::{self, parse_seconds, print_json};
use anyhow::Context;
use retake_analysis::live::{Accumulator, Live};
use retake_analysis::run::{Log, Run};
use retake_host::Output;
use retake_launcher::{Client, Event, Launcher, STEADY_FRAMES};
use retake_report::perfetto::Trace;
use retake_report::terminal;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// The live line shows the frames of about this long.
const STATUS_PERIOD: Duration = Duration::from_millis(500);
/// With no frame by then, the user is told why that may be.
const SILENCE: Duration = Duration::from_secs(10);
/// If `--seconds` are over with no frame, the first is awaited for this much longer.
const OVERTIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Arguments {
    /// End the program and its descendants this long after the launch; with no frame measured, fail
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Print the report as JSON; the program's standard output goes to standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    outputs: outputs::Outputs,
    /// How many API calls to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    program: Program,
}

/// One process that renders.
struct Watched {
    client: Client,
    whole: Accumulator,
    recent: Accumulator,
    log: Log,
}

#[derive(serde::Serialize)]
struct Document<'a> {
    program: Option<&'a str>,
    live: Option<&'a Live>,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { seconds, json, outputs, top, program } = arguments;
    let perfetto = &outputs.perfetto;
    let unwritable = || format!("cannot write {}", perfetto.clone().unwrap_or_default().display());
    let mut launch = program.into_launch();
    (launch.config.monitor, launch.stdout_to_stderr) = (true, json);
    outputs.check()?;
    let mut trace_file = perfetto.as_deref().map(files::create).transpose()?;
    let mut trace =
        trace_file.as_mut().map(|it| Trace::begin(BufWriter::new(it.file()))).transpose().with_context(unwritable)?;
    let mut traced = Ok(());
    say_obstacle(&launch);
    let mut launcher = Launcher::start(launch)?;
    let (mut watched, line) = (BTreeMap::<PathBuf, Watched>::new(), status_line());
    let (mut deadline, mut silence, mut shown) = (seconds, Some(SILENCE), Duration::ZERO);
    let status = loop {
        let has_game = || watched.values().any(|process| !launcher.is_probe(&process.client));
        let is_due = |deadline: &mut Duration| {
            launcher.elapsed().checked_sub(*deadline).is_some_and(|late| late >= OVERTIME || has_game())
        };
        if deadline.take_if(is_due).is_some() {
            watched.retain(|_, process| !launcher.is_probe(&process.client));
            launcher.end_program();
        }
        if silence.take_if(|silence| launcher.elapsed() >= *silence).is_some() && watched.is_empty() {
            say!("no frame has been measured in {} s; still waiting", SILENCE.as_secs());
            text::say_lines(&launcher.explain());
        }
        match launcher.next_event()? {
            Event::Measured { client, timeline } => {
                // A probe's one frame, or a splash screen's few, may come long before the game.
                if timeline.frames.last().is_some_and(|frame| frame.number >= STEADY_FRAMES) {
                    launcher.expect_no_more_processes();
                }
                if let Some(trace) = trace.as_mut().filter(|_| traced.is_ok()) {
                    traced = trace.live(client.pid, &client.program, &timeline);
                }
                let (whole, recent, log) = Default::default();
                let process = watched.entry(client.page.clone()).or_insert(Watched { client, whole, recent, log });
                if outputs.need_log() {
                    process.log.add(&timeline);
                }
                process.whole.add(&timeline);
                process.recent.add(&timeline);
                if launcher.elapsed() - shown >= STATUS_PERIOD {
                    shown = launcher.elapsed();
                    std::mem::take(&mut process.recent).live().inspect(|live| line.set_message(terminal::status(live)));
                }
            }
            Event::Ended { status } => break status,
            other => say_event(&other),
        }
    };
    line.finish_and_clear();

    // A program that only ever does one frame's work is reported all the same.
    if watched.values().any(|process| !launcher.is_probe(&process.client)) {
        watched.retain(|_, process| !launcher.is_probe(&process.client));
    }
    let main = watched.values().max_by_key(|process| process.whole.frames());
    let live = main.and_then(|main| Some(Live { system: launcher.system_load(&main.client), ..main.whole.live()? }));
    let program = main.map(|main| main.client.program.as_str());
    if watched.len() > 1 {
        say!("{} processes rendered; this report is of the one with the most frames", watched.len());
    }
    if live.is_none() {
        say!("no frame was measured");
        text::say_lines(&launcher.explain());
    }
    let traced = traced.and_then(|()| trace.map_or(Ok(()), |trace| trace.finish()?.flush()));
    // A run with no frame leaves an older trace as it was.
    let traced = traced.and_then(|()| trace_file.filter(|_| live.is_some()).map_or(Ok(()), Output::finish));
    let run = |(main, live): (&Watched, &Live)| {
        outputs.write(&main.client, Run { live: live.clone(), log: main.log.clone() })
    };
    let written = main.zip(live.as_ref()).map_or(Ok(()), run);
    if json {
        print_json(&Document { program, live: live.as_ref() })?;
    } else if let Some((program, live)) = program.zip(live.as_ref()) {
        io::stdout().write_all(terminal::monitor(program, live, top).as_bytes())?;
    }
    traced.with_context(unwritable).and(written)?;
    let failed = seconds.is_some() && live.is_none();
    Ok(ExitCode::from(status.filter(|status| *status != 0).unwrap_or(failed.into())))
}

/// Drawn on standard error, if that is a terminal.
fn status_line() -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
    indicatif::ProgressBar::no_length().with_style(style)
}
