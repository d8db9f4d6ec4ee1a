//! `retake trigger`: asks a running program for a capture, waits for it, and prints its path.

use super::ps::find_launchers;
use crate::status::bad_input;
use crate::text;
use retake_launcher::control::TriggerError;
use std::io::{self, IsTerminal, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, as `retake ps` lists it, or its launcher; not needed when only one launcher is running
    pid: Option<u32>,
}

pub fn execute(Arguments { pid }: Arguments) -> anyhow::Result<ExitCode> {
    match find_launchers()?.trigger(pid) {
        Ok(path) => {
            // A script needs the very bytes.
            match io::stdout().is_terminal() {
                true => writeln!(io::stdout(), "{}", text::printable(&retake_host::shown(&path)))?,
                false => io::stdout().write_all(&[path.as_os_str().as_bytes(), b"\n"].concat())?,
            }
            Ok(ExitCode::SUCCESS)
        }
        Err(TriggerError::NotCaptured(lines)) => {
            text::say_lines(&lines);
            Ok(ExitCode::FAILURE)
        }
        Err(error @ TriggerError::Ambiguous(_)) => Err(bad_input(error)),
        Err(error) => Err(error.into()),
    }
}
