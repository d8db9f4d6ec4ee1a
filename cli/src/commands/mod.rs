//! The subcommands. Each module has its `Arguments` and an `execute`.

pub mod demo;
pub mod diff;
pub mod doctor;
pub mod dump;
pub mod export;
pub mod info;
pub mod inspect;
pub mod manual;
pub mod monitor;
pub mod pixel;
pub mod profile;
pub mod ps;
pub mod replay;
pub mod run;
pub mod shaders;
mod subject;
pub mod trial;
pub mod trigger;
pub mod trim;
#[cfg(feature = "viewer")]
pub mod view;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Launch a program, and capture a frame of it at the hotkey or when asked
    Run(run::Arguments),
    /// Ask a running program for a capture, and print the file's path
    Trigger(trigger::Arguments),
    /// List the running programs that can be captured
    Ps(ps::Arguments),
    /// Describe a capture: program, driver, frames, draws, sizes and anything unsupported
    Info(info::Arguments),
    /// List a capture's calls
    Dump(dump::Arguments),
    /// Make a Vulkan capture smaller by the contents of buffers and images that its frames do not read
    Trim(trim::Arguments),
    /// Replay a capture, off screen or in a window
    Replay(replay::Arguments),
    /// Report what bounds a frame, where the GPU idles and what limits each draw
    Profile(profile::Arguments),
    /// List each shader with its time, and its registers, spills and instructions on this GPU or another
    Shaders(shaders::Arguments),
    /// List every event that reached a pixel, and what became of it
    Pixel(pixel::Arguments),
    /// Show a draw's state, shaders, resources, uniforms and vertices
    Inspect(inspect::Arguments),
    /// Write a draw's shaders, images, buffers and mesh to a folder
    Export(export::Arguments),
    /// Replay with another shader or other changes, and compare the times and the picture
    Try(trial::Arguments),
    /// Watch a program with no capture: frame times, GPU idle time, hitches and API calls
    Monitor(monitor::Arguments),
    /// Find what got slower between two captures or saved profiles
    Diff(diff::Arguments),
    /// Open the desktop viewer
    #[cfg(feature = "viewer")]
    View(view::Arguments),
    /// Capture, replay and profile a built-in scene, with no display
    Demo(demo::Arguments),
    #[command(name = demo::SCENE_SUBCOMMAND, hide = true)]
    DemoScene(demo::SceneArguments),
    /// Check what works on this machine, and say what would cure the rest
    Doctor(doctor::Arguments),
    #[command(name = doctor::scene::SUBCOMMAND, hide = true)]
    PlantedScene(doctor::scene::Arguments),
    /// Print a script that completes these commands in a shell
    Completions(manual::Arguments),
    /// Print the manual page, for `man -l -`
    Man,
    #[command(name = retake_replayer::REMOTE_SUBCOMMAND, hide = true)]
    Remote,
}

impl Command {
    pub fn execute(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Run(arguments) => run::execute(arguments),
            Self::Trigger(arguments) => trigger::execute(arguments),
            Self::Ps(arguments) => ps::execute(arguments),
            Self::Info(arguments) => info::execute(arguments),
            Self::Dump(arguments) => dump::execute(arguments),
            Self::Trim(arguments) => trim::execute(arguments),
            Self::Replay(arguments) => replay::execute(arguments),
            Self::Profile(arguments) => profile::execute(arguments),
            Self::Shaders(arguments) => shaders::execute(arguments),
            Self::Pixel(arguments) => pixel::execute(arguments),
            Self::Inspect(arguments) => inspect::execute(arguments),
            Self::Export(arguments) => export::execute(arguments),
            Self::Try(arguments) => trial::execute(arguments),
            Self::Monitor(arguments) => monitor::execute(arguments),
            Self::Diff(arguments) => diff::execute(arguments),
            Self::Demo(arguments) => demo::execute(arguments),
            Self::DemoScene(arguments) => demo::play_scene(arguments),
            Self::Doctor(arguments) => doctor::execute(arguments),
            Self::PlantedScene(arguments) => doctor::scene::execute(arguments),
            Self::Completions(arguments) => manual::completions(arguments),
            Self::Man => manual::man(),
            #[cfg(feature = "viewer")]
            Self::View(arguments) => view::execute(arguments),
            Self::Remote => Ok(retake_replayer::serve_remote().map(|()| ExitCode::SUCCESS)?),
        }
    }
}
