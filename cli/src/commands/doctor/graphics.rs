//! Each API's round trip: the built-in scene is captured once, then replayed and timed on every device.

use super::{Checks, Status};
use crate::commands::demo::SCENE_SUBCOMMAND;
use crate::commands::profile::MeasureJob;
use crate::commands::replay::{self, ReplayJob, Show};
use crate::worker::{self, Job, Link};
use crate::{api, files, text};
use anyhow::ensure;
use retake_format::{Api, Driver};
use retake_replay::timing::TOLERANCE;
use retake_replay::{MeasureRequest, Method, ReplayRequest};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::process::{Command, Stdio};

/// Each API, the scene's name for it, and what to install.
const APIS: [(Api, &str, &str); 2] = [
    (Api::OpenGl, "opengl", "install EGL and a driver; on Debian: libegl1 libegl-mesa0 libgl1-mesa-dri"),
    (Api::Vulkan, "vulkan", "install the loader and a driver; on Debian: libvulkan1 mesa-vulkan-drivers"),
];
const UPDATE: &str = "try a newer driver; for one that lies in your home folder, set RETAKE_NO_CONFINEMENT=1";

#[derive(Serialize, Deserialize)]
pub struct DevicesJob(Api);

impl Job for DevicesJob {
    const NAME: &str = "devices";
    type Output = Vec<Driver>;

    fn run(self, link: &Link) -> anyhow::Result<Vec<Driver>> {
        link.progress.report("listing the devices", 0, 0);
        let devices = (api::backend(self.0)?.devices)()?;
        ensure!(!devices.is_empty(), "no device was found");
        Ok(devices)
    }
}

pub(super) fn check(checks: &mut Checks) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    for (api, scene, install) in APIS {
        let (devices, found) = match worker::run(&DevicesJob(api), None) {
            Ok(devices) => (devices.clone(), Ok(text::count(devices.len(), "device"))),
            Err(error) => (Vec::new(), Err(error)),
        };
        let file = folder.path().join(format!("{scene}.rtk"));
        if !checks.add(&format!("{api} driver"), None, found, Status::Failed, install)
            || !checks.add(&format!("{api} capture"), None, capture(scene, &file), Status::Failed, UPDATE)
        {
            continue;
        }
        for Driver { device, .. } in &devices {
            if checks.add(&format!("{api} replay"), Some(device), verify(&file, device), Status::Failed, UPDATE) {
                let cure = "close other programs and try again; until it passes, distrust this device's per-draw times";
                checks.add(&format!("{api} timing"), Some(device), time(&file, device), Status::Warning, cure);
            }
        }
    }
    Ok(())
}

fn capture(scene: &str, file: &Path) -> anyhow::Result<String> {
    let own = std::env::current_exe()?;
    let mut run = Command::new(&own);
    run.args(["run", "--frame", "1", "--timeout", "60", "-o"]).arg(file).arg("--").arg(&own);
    let ended = run.args([SCENE_SUBCOMMAND, scene, "2"]).stdin(Stdio::null()).output()?;
    let said = [&ended.stdout, &ended.stderr].map(|bytes| String::from_utf8_lossy(bytes)).concat();
    ensure!(
        ended.status.success(),
        "{}",
        said.replace("retake: ", "").lines().map(str::trim).collect::<Vec<_>>().join("; ")
    );
    let capture = files::open_capture(file)?;
    let draws = text::count(api::outline(&capture)?.draws().count(), "draw");
    Ok(format!("{draws} of the built-in scene, on {}", capture.description().driver.device))
}

fn verify(file: &Path, device: &str) -> anyhow::Result<String> {
    let request = ReplayRequest { device: Some(device.to_owned()), until_draw: None };
    let (outcome, _) = replay::replay(&ReplayJob { request, passes: 1, show: Show::Last }, file)?;
    replay::judge(files::open_capture(file)?.description(), &outcome, true)
}

fn time(file: &Path, device: &str) -> anyhow::Result<String> {
    let request = MeasureRequest { device: Some(device.to_owned()), ..Default::default() };
    let Method { name, self_test_error_percent: error, .. } = worker::run(&MeasureJob(request), Some(file))?.method;
    ensure!(error <= TOLERANCE * 100.0, "no method was truthful; the best, \"{name}\", was off by {error:.0}%");
    Ok(format!("\"{name}\" is truthful here: within {error:.0}% on draws of known cost"))
}
