//! `retake ps`: this user's programs that are armed.

use crate::launch::control;
use crate::text::{self, printable};
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut programs: Vec<_> = control::sessions()?.into_iter().flat_map(|session| session.armed).collect();
    programs.sort_by_key(|armed| armed.pid);
    if arguments.json {
        text::print_json(&serde_json::json!({ "programs": programs }))?;
    } else if programs.is_empty() {
        say!("no program is armed; start one with `retake run -- PROGRAM`");
    } else {
        let mut out = io::stdout().lock();
        writeln!(out, "{:>8}  {:<8}{:>9}  PROGRAM", "PID", "API", "FRAMES")?;
        for armed in programs {
            let api = armed.api.as_deref().unwrap_or("none yet");
            writeln!(out, "{:>8}  {api:<8}{:>9}  {}", armed.pid, armed.frames, printable(&armed.program))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
