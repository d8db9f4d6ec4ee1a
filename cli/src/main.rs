//! The `retake` command: arguments in, text out. `retake-launcher` and `retake-replayer` do the work.

#[macro_use]
mod text;

mod commands;
mod files;
mod log;
mod notify;
mod progress;
mod status;

use clap::Parser;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A frame profiler for OpenGL and Vulkan: capture a frame of any game, replay it anywhere, and time every draw.
#[derive(Parser)]
#[command(name = "retake", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    /// Log what Retake does to standard error, for a bug report; -vv logs more, and RETAKE_LOG chooses the parts
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

fn main() -> ExitCode {
    // With a handler, a write beyond the limit on file sizes is an error like any other; and a child starts afresh.
    signal_hook::flag::register(libc::SIGXFSZ, Arc::new(AtomicBool::new(false))).ok();
    execute().unwrap_or_else(|error| status::report(&error))
}

fn execute() -> anyhow::Result<ExitCode> {
    // A replay process has no arguments of the usual kind, and gets its level from the variable.
    let is_chosen = log::chosen()?.map(log::start).is_some();
    retake_replayer::serve_if_asked();
    let Arguments { command, verbose } = Arguments::parse();
    if let Some(filter) = log::verbose(verbose).filter(|_| !is_chosen) {
        log::start(filter);
    }
    let system = rustix::system::uname();
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    tracing::info!(version = env!("CARGO_PKG_VERSION"), kernel = ?system.release(), ?arguments, "Retake");
    command.execute()
}
