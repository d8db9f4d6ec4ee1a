//! `retake info`: what a capture holds. Needs no GPU.

use crate::files;
use crate::text::{self, printable};
use anyhow::Context;
use retake_format::{Capture, Description, Section, StreamSize};
use serde::Serialize;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The capture
    file: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Info {
    #[serde(flatten)]
    description: Description,
    format_version: u32,
    frames: usize,
    first_frame: Option<u64>,
    /// Of the last picture that was presented.
    width: Option<u32>,
    height: Option<u32>,
    draws: usize,
    setup_calls: usize,
    frame_calls: usize,
    file_bytes: u64,
    sizes: Vec<StreamSize>,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let capture = files::open_capture(&arguments.file)?;
    let info = gather(&capture).with_context(|| arguments.file.display().to_string())?;
    if arguments.json {
        text::print_json(&info)?;
    } else {
        print(&info, &mut io::stdout().lock())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn gather(capture: &Capture) -> anyhow::Result<Info> {
    let picture = capture.frames().iter().rev().find_map(|frame| frame.picture);
    let (draws, mut description) = (retake_replayer::outline(capture)?.draws().count(), capture.description().clone());
    description.notes.splice(..0, retake_replay::no_draws_note(draws));
    Ok(Info {
        description,
        format_version: capture.format_version(),
        frames: capture.frames().len(),
        first_frame: capture.frames().first().map(|frame| frame.number),
        width: picture.map(|picture| picture.width),
        height: picture.map(|picture| picture.height),
        draws,
        setup_calls: capture.calls(Section::Setup)?.len(),
        frame_calls: capture.calls(Section::Frames)?.len(),
        file_bytes: capture.file_bytes(),
        sizes: capture.sizes(),
    })
}

fn print(info: &Info, out: &mut impl Write) -> io::Result<()> {
    let mut row = |name: &str, value: &str| writeln!(out, "{name:<10}{}", printable(value));
    let description = &info.description;
    row("Program", &description.program)?;
    row("API", &description.api.to_string())?;
    row("Driver", &text::driver(&description.driver))?;
    let time = i64::try_from(description.captured_at).ok().and_then(|time| jiff::Timestamp::from_second(time).ok());
    let time = time.map_or("at an unknown time".to_owned(), |time| time.strftime("%F %T UTC").to_string());
    row("Captured", &format!("{time}, by Retake {}", description.retake_version))?;
    match info.first_frame {
        Some(first) => {
            row("Frames", &format!("{}, from frame {first}, ended by {}", info.frames, description.boundary))
        }
        None => row("Frames", "none complete"),
    }?;
    if let Some((width, height)) = info.width.zip(info.height) {
        row("Picture", &format!("{width}×{height}"))?;
    }
    row("Draws", &info.draws.to_string())?;
    row("Calls", &format!("{} in the frames, {} to set up", info.frame_calls, info.setup_calls))?;
    row("Size", &text::size(info.file_bytes))?;
    for size in &info.sizes {
        let (stored, raw) = (text::size(size.stored_bytes), text::size(size.raw_bytes));
        row("", &format!("{:<12}{stored:>11}  ({raw} unpacked)", size.kind))?;
    }
    if let Some(incomplete) = &description.incomplete {
        row("Partial", &incomplete.to_string())?;
    }
    for (position, note) in description.notes.iter().enumerate() {
        row(if position == 0 { "Notes" } else { "" }, &text::note(note))?;
    }
    Ok(())
}
