//! `retake trim`: drops from a capture what its frames do not read.

use crate::progress::ProgressBar;
use crate::{files, text};
use anyhow::Context;
use retake_replayer::{Machine, TrimWhen, Trimmed};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The capture, which is replaced
    file: PathBuf,
}

pub fn execute(Arguments { file }: Arguments) -> anyhow::Result<ExitCode> {
    files::open_capture(&file)?;
    if !trim(&file, TrimWhen::AnythingIsSpare)? {
        say!("{} holds nothing that can be dropped", file.display());
    }
    Ok(ExitCode::SUCCESS)
}

/// For captures that have just been made. One that cannot be trimmed is as good as it was, so that is no failure.
pub fn after_run(captures: &[PathBuf]) {
    // The user may have moved a capture while the program ran.
    for capture in captures.iter().filter(|capture| capture.exists()) {
        if let Err(error) = trim(capture, TrimWhen::Worthwhile) {
            say!("{}", crate::status::describe(&error));
        }
    }
}

/// Returns whether anything was dropped, and says so if it was.
fn trim(file: &Path, when: TrimWhen) -> anyhow::Result<bool> {
    let trimmed = retake_replayer::trim(&Machine::local(), file, when, &mut ProgressBar::default().watch());
    let trimmed = trimmed.with_context(|| format!("{} is kept whole", file.display()))?;
    if let Some(Trimmed { dropped_bytes, file_bytes_before, file_bytes }) = trimmed {
        let [dropped, before, after] = [dropped_bytes, file_bytes_before, file_bytes].map(text::size);
        say!("trimmed {} from {before} to {after}: its frames do not read {dropped} of its data", file.display());
    }
    Ok(trimmed.is_some())
}
