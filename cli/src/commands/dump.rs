//! `retake dump`: lists a capture's calls. Needs no GPU.

use crate::files;
use anyhow::Context;
use retake_format::Outline;
use retake_report::calls;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The capture
    file: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Leave out the calls that rebuild the state from before the first frame
    #[arg(long)]
    no_setup: bool,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let capture = files::open_capture(&arguments.file)?;
    let outline = retake_replayer::outline(&capture);
    let rows = calls::rows(&capture, outline.as_ref().unwrap_or(&Outline::default()));
    let rows = rows.with_context(|| arguments.file.display().to_string())?;
    // The calls themselves may show what is wrong with them.
    if let Err(error) = outline {
        say!("draws are not numbered: {error}");
    }
    let rows = rows.filter(|row| !(arguments.no_setup && row.is_setup()));
    let mut out = BufWriter::new(io::stdout().lock());
    if arguments.json {
        calls::write_json(&capture, rows, &mut out)
    } else {
        calls::write_text(&capture, rows, &mut out)
    }?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
