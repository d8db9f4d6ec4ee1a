//! From errors to one line and an exit status: 2 for bad arguments or a bad file, 1 for anything else.

use crate::text::printable;
use std::fmt;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

#[derive(Debug)]
struct BadInput(String);

impl fmt::Display for BadInput {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

/// An error that the arguments or a file are to blame for. It stays one under added context.
pub fn bad_input(message: impl fmt::Display) -> anyhow::Error {
    BadInput(message.to_string()).into()
}

pub fn is_bad_input(error: &anyhow::Error) -> bool {
    error.is::<BadInput>()
        || error.is::<retake_format::Error>()
        || error.downcast_ref().is_some_and(retake_replayer::Error::is_bad_input)
        || error.downcast_ref().is_some_and(retake_launcher::Error::is_bad_input)
}

/// The error with its causes, on one line.
pub fn describe(error: &anyhow::Error) -> String {
    let mut causes: Vec<String> = error.chain().map(ToString::to_string).collect();
    // An error that only wraps another repeats its words.
    causes.dedup();
    causes.join(": ")
}

/// Prints the error, and gives its status.
pub fn report(error: &anyhow::Error) -> ExitCode {
    // A bare broken pipe is standard output's: its reader, such as `head`, has all that it wants.
    if error.chain().len() == 1 && error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    say!("{}", printable(&describe(error)));
    ExitCode::from(if is_bad_input(error) { 2 } else { 1 })
}
