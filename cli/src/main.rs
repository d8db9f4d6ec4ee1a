//! The `retake` command: arguments, launching, and the child processes in which drivers run.

#[macro_use]
mod text;

mod api;
mod commands;
mod files;
mod launch;
mod status;
mod system_load;
mod worker;

use clap::Parser;
use std::process::ExitCode;

/// A frame profiler for OpenGL and Vulkan: capture a frame of any game, replay it anywhere, and time every draw.
#[derive(Parser)]
#[command(name = "retake", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Arguments::parse().command.execute().unwrap_or_else(|error| status::report(&error))
}
