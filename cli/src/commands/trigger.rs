//! `retake trigger`: asks a running program for a capture, waits for it, and prints its path.

use crate::launch::control::{self, Armed, Reply, Request};
use crate::status::bad_input;
use crate::text;
use anyhow::{Context, bail};
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, as `retake ps` lists it, or its launcher; not needed when only one launcher is running
    pid: Option<u32>,
}

pub fn execute(Arguments { pid }: Arguments) -> anyhow::Result<ExitCode> {
    let mut sessions = control::sessions()?;
    let is_named =
        |armed: &Armed| pid.is_none_or(|pid| [armed.pid, armed.launcher_pid, armed.launched_pid].contains(&pid));
    sessions.retain(|session| session.armed.iter().any(is_named));
    let session = match (&sessions[..], pid) {
        ([session], _) => session,
        ([], None) => bail!("no program is armed; start one with `retake run -- PROGRAM`"),
        ([], Some(pid)) => bail!("process {pid} is not armed; `retake ps` lists those that are"),
        _ => {
            let all = sessions.iter().flat_map(|session| &session.armed);
            let names: Vec<_> = all.map(|armed| format!("{} ({})", armed.pid, armed.program)).collect();
            return Err(bad_input(format!("several programs are armed; name one of {}", names.join(", "))));
        }
    };
    let renders = |pid: &u32| session.armed.iter().any(|armed| armed.pid == *pid && armed.api.is_some());
    let lost = "the program or its launcher stopped before the capture was made";
    let mut line = session.ask(&Request::Trigger(pid.filter(renders))).context(lost)?;
    loop {
        match line.receive().ok().context(lost)? {
            Reply::Captured(path) => {
                writeln!(io::stdout(), "{}", text::printable(&path))?;
                return Ok(ExitCode::SUCCESS);
            }
            Reply::Failed(lines) => {
                lines.iter().for_each(|line| text::say_line(line));
                return Ok(ExitCode::FAILURE);
            }
            Reply::Working | Reply::List(_) => {}
        }
    }
}
