//! `retake ps`: this user's programs that are armed.

use crate::text::{self, printable};
use retake_launcher::control::{Launchers, TriggerError};
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let launchers = find_launchers()?;
    let mut programs: Vec<_> = launchers.processes().collect();
    programs.sort_by_key(|process| process.pid);
    if arguments.json {
        text::print_json(&serde_json::json!({ "programs": programs }))?;
    } else if programs.is_empty() {
        say!("{}", TriggerError::NoLauncher);
    } else {
        let mut out = io::stdout().lock();
        writeln!(out, "{:>8}  {:<8}{:>9}  PROGRAM", "PID", "API", "FRAMES")?;
        for process in programs {
            let api = process.api.as_deref().unwrap_or("none yet");
            writeln!(out, "{:>8}  {api:<8}{:>9}  {}", process.pid, process.frames, printable(&process.program))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Names those that do not answer.
pub fn find_launchers() -> anyhow::Result<Launchers> {
    let launchers = Launchers::find()?;
    for folder in &launchers.silent {
        say!("the launcher of {} does not answer: is it suspended?", folder.display());
    }
    Ok(launchers)
}
