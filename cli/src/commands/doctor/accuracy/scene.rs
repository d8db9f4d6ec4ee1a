//! Both ends of the hidden subcommand that draws the planted scene, as a program that knows nothing of Retake.

use crate::commands::demo::Api;
use crate::commands::doctor::run_retake;
use crate::files;
use anyhow::Context;
use retake_demo::planted::{self, Sleep};
use retake_planted::Draw;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const SUBCOMMAND: &str = "planted-scene";
/// A job takes seconds. After this many, the driver is taken to hang.
const PATIENCE_SECONDS: u32 = 45;

#[derive(clap::Args)]
pub struct Arguments {
    api: Api,
    device: String,
    /// As JSON.
    job: String,
    /// Where the answer goes. Drivers and launchers print to both streams.
    answer: PathBuf,
}

/// Each is the method of [`planted::Scene`] with that name.
#[derive(Serialize, Deserialize)]
pub enum Job {
    Plan,
    TrueTimes(Vec<Draw>),
    Play { draws: Vec<Draw>, frames: u32, sleep: Sleep },
}

pub struct Scene<'a> {
    pub api: Api,
    pub device: &'a str,
    pub folder: &'a Path,
}

impl Scene<'_> {
    /// With no part of Retake loaded into the scene.
    pub fn ask<T: DeserializeOwned>(&self, job: Job) -> anyhow::Result<T> {
        Ok(self.start(Vec::new(), job)?.0)
    }

    /// Under the Retake `command` that launches a program. Also returns what that command prints.
    pub fn ask_under<T: DeserializeOwned>(&self, command: &[&OsStr], job: Job) -> anyhow::Result<(T, Vec<u8>)> {
        let own = std::env::current_exe()?;
        // Otherwise OpenGL's flushes before the first swap would count as frames. Vulkan's frames are marked.
        let options = ["--boundary", if self.api == Api::Gl { "present" } else { "auto" }, "--"].map(OsStr::new);
        self.start([command, &options, &[own.as_os_str()]].concat(), job)
    }

    fn start<T: DeserializeOwned>(&self, before: Vec<&OsStr>, job: Job) -> anyhow::Result<(T, Vec<u8>)> {
        let (job, answer) = (serde_json::to_string(&job)?, tempfile::NamedTempFile::new_in(self.folder)?);
        let words = [SUBCOMMAND, self.api.names().0, "--", self.device, &job].map(OsStr::new);
        let printed = run_retake(&[&before, &words[..], &[answer.path().as_os_str()]].concat())?;
        Ok((serde_json::from_slice(&std::fs::read(answer.path())?).context("the scene gave no answer")?, printed))
    }
}

pub fn execute(Arguments { api, device, job, answer }: Arguments) -> anyhow::Result<ExitCode> {
    // SAFETY: takes no pointer. Nothing handles the signal, so it ends the process.
    unsafe { libc::alarm(PATIENCE_SECONDS) };
    let job: Job = serde_json::from_str(&job).map_err(crate::status::bad_input)?;
    let mut scene = match api {
        Api::Gl => planted::Scene::in_opengl(&device)?,
        Api::Vulkan => planted::Scene::in_vulkan(&device)?,
    };
    let json = match job {
        Job::Plan => serde_json::to_vec(&scene.plan()?),
        Job::TrueTimes(draws) => serde_json::to_vec(&scene.true_times(&draws)?),
        Job::Play { draws, frames, sleep } => serde_json::to_vec(&scene.play(&draws, frames, sleep)?),
    };
    files::write(&answer, &json?)?;
    Ok(ExitCode::SUCCESS)
}
