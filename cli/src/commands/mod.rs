//! The subcommands. Each module has its `Arguments` and an `execute`.

pub mod dump;
pub mod info;
pub mod replay;
pub mod run;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Launch a program with capture armed
    Run(run::Arguments),
    /// Describe a capture: program, driver, frames, draws, sizes and anything unsupported
    Info(info::Arguments),
    /// List a capture's calls
    Dump(dump::Arguments),
    /// Replay a capture, off screen or in a window
    Replay(replay::Arguments),
    #[command(name = crate::worker::SUBCOMMAND, hide = true)]
    Worker(crate::worker::Arguments),
}

impl Command {
    pub fn execute(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Run(arguments) => run::execute(arguments),
            Self::Info(arguments) => info::execute(arguments),
            Self::Dump(arguments) => dump::execute(arguments),
            Self::Replay(arguments) => replay::execute(arguments),
            Self::Worker(arguments) => crate::worker::serve(arguments),
        }
    }
}
