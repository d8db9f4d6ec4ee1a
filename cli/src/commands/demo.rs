//! `retake demo`: captures, replays, verifies and profiles a built-in scene, by way of the ordinary commands.

use super::{profile, replay, run};
use crate::text::printable;
use anyhow::{Context, bail, ensure};
use clap::{FromArgMatches, ValueEnum};
use retake_launcher::{Destination, Launch, Plan};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// The hidden subcommand that plays the part of the game.
pub const SCENE_SUBCOMMAND: &str = "demo-scene";
/// The scene's exit status on a machine with no driver for it: `EX_UNAVAILABLE`.
const UNAVAILABLE: u8 = 69;
/// Late enough for the frames before it to be measured with the shaders compiled.
const CAPTURED_FRAME: u32 = 8;
const EXPERIMENT_SECONDS: &str = "8";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Api {
    #[value(alias = "opengl")]
    Gl,
    Vulkan,
}

impl Api {
    /// On the command line and in file names, and in prose.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Gl => ("opengl", "OpenGL"),
            Self::Vulkan => ("vulkan", "Vulkan"),
        }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Only this API [default: each that the machine has]
    #[arg(long, ignore_case = true)]
    api: Option<Api>,
    /// Where to leave the captures, pictures and profiles [default: a new temporary folder]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct SceneArguments {
    api: Api,
    frames: u32,
}

pub fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut apis = Vec::new();
    for api in arguments.api.map_or(Api::value_variants().to_vec(), |api| vec![api]) {
        let words = scene_command(api, 0)?;
        let trial = Command::new(&words[0]).args(&words[1..]).output().context("cannot start the demo's scene")?;
        if trial.status.code() == Some(UNAVAILABLE.into()) {
            say!("no {} demo: {}", api.names().1, printable(String::from_utf8_lossy(&trial.stdout).trim()));
        } else {
            apis.push(api);
        }
    }
    ensure!(!apis.is_empty(), "the demo needs a driver; `retake doctor` says what to install");

    let folder = match arguments.output {
        Some(folder) => std::fs::create_dir_all(&folder).map(|()| folder),
        None => tempfile::Builder::new().prefix("retake-demo-").tempdir().map(tempfile::TempDir::keep),
    };
    let folder = std::path::absolute(folder.context("cannot make a folder for the demo")?)?;
    let mut captures = Vec::new();
    for api in apis {
        say!("{}: capturing frame {CAPTURED_FRAME} of the built-in scene", api.names().1);
        captures.push(demonstrate(api, &folder).with_context(|| format!("the {} demo failed", api.names().1))?);
    }
    for capture in captures {
        say!("left {}, with its picture (.png) and profile (.rtp) beside it", capture.display());
    }
    Ok(ExitCode::SUCCESS)
}

fn scene_command(api: Api, frames: u32) -> anyhow::Result<Vec<std::ffi::OsString>> {
    let own = std::env::current_exe().context("cannot find the retake program itself")?;
    Ok(vec![own.into(), SCENE_SUBCOMMAND.into(), api.names().0.into(), frames.to_string().into()])
}

/// Returns the capture's path.
fn demonstrate(api: Api, folder: &Path) -> anyhow::Result<PathBuf> {
    let mut launch = Launch::new(scene_command(api, CAPTURED_FRAME + 1)?);
    launch.config.frame = Some(CAPTURED_FRAME.into());
    launch.destination = Some(Destination::new(Some(folder.join(format!("{}.rtk", api.names().0))), false)?);
    let ending = run::capture(launch, &Plan::default(), false)?;
    let (Some(capture), 0) = (ending.captures.first(), ending.status) else {
        bail!("its run ended with status {}", ending.status);
    };
    let [picture, saved] = ["png", "rtp"].map(|kind| capture.with_extension(kind));
    replay::execute(parse(capture, &["--verify", "--screenshot"], &picture)?)?;
    profile::execute(parse(capture, &["--budget", EXPERIMENT_SECONDS, "--save"], &saved)?)?;
    Ok(capture.clone())
}

/// A command's arguments, as if `CAPTURE OPTIONS… OUTPUT` had been typed.
fn parse<T: clap::Args + FromArgMatches>(capture: &Path, options: &[&str], output: &Path) -> anyhow::Result<T> {
    let words = [capture.as_os_str()].into_iter().chain(options.iter().map(OsStr::new)).chain([output.as_os_str()]);
    let command = T::augment_args(clap::Command::new("demo").no_binary_name(true));
    Ok(T::from_arg_matches(&command.try_get_matches_from(words)?)?)
}

pub fn play_scene(SceneArguments { api, frames }: SceneArguments) -> anyhow::Result<ExitCode> {
    let played = match api {
        Api::Gl => retake_demo::opengl::play(frames),
        Api::Vulkan => retake_demo::vulkan::play(frames),
    };
    match played {
        // On standard output, apart from what drivers print as they fail.
        Err(retake_demo::Error::Unavailable(reason)) => {
            println!("{reason}");
            Ok(ExitCode::from(UNAVAILABLE))
        }
        other => Ok(other.map(|()| ExitCode::SUCCESS)?),
    }
}
