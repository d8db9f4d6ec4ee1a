//! The `retake` command: arguments, launching, and the child processes in which drivers run.

#[macro_use]
mod text;

mod api;
mod commands;
mod files;
mod lines;
mod remote;
mod status;
mod worker;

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
}

fn main() -> ExitCode {
    // With a handler, a write beyond the limit on file sizes is an error like any other; and a child starts afresh.
    signal_hook::flag::register(libc::SIGXFSZ, Arc::new(AtomicBool::new(false))).ok();
    Arguments::parse().command.execute().unwrap_or_else(|error| status::report(&error))
}
