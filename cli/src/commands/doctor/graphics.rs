//! Each API's round trip: the built-in scene is captured once, then replayed and timed on every device.

use super::{Checks, Status};
use crate::commands::demo::SCENE_SUBCOMMAND;
use crate::commands::replay;
use crate::progress::ProgressBar;
use crate::{files, text};
use anyhow::ensure;
use retake_format::{Api, Driver};
use retake_replay::Method;
use retake_replay::timing::TOLERANCE;
use retake_replayer::{Machine, MeasureOptions, ReplayOptions, Replayer};
use std::path::Path;
use std::process::{Command, Stdio};

/// Each API, the scene's name for it, and what to install.
const APIS: [(Api, &str, &str); 2] = [
    (Api::OpenGl, "opengl", "install EGL and a driver; on Debian: libegl1 libegl-mesa0 libgl1-mesa-dri"),
    (Api::Vulkan, "vulkan", "install the loader and a driver; on Debian: libvulkan1 mesa-vulkan-drivers"),
];
const UPDATE: &str = "try a newer driver; for one that lies in your home folder, set RETAKE_NO_CONFINEMENT=1";

pub(super) fn check(checks: &mut Checks) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    for (api, scene, install) in APIS {
        let (devices, found) = match devices(api) {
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
            let replayer = Replayer::open(&Machine::local(), &file, Some(device))?;
            if checks.add(&format!("{api} replay"), Some(device), verify(&replayer, &file), Status::Failed, UPDATE) {
                let cure = "close other programs and try again; until it passes, distrust this device's per-draw times";
                checks.add(&format!("{api} timing"), Some(device), time(&replayer), Status::Warning, cure);
            }
        }
    }
    Ok(())
}

fn devices(api: Api) -> anyhow::Result<Vec<Driver>> {
    let devices = Machine::local().devices(api, &mut ProgressBar::default().watch())?;
    ensure!(!devices.is_empty(), "no device was found");
    Ok(devices)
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
    let draws = text::count(retake_replayer::outline(&capture)?.draws().count(), "draw");
    Ok(format!("{draws} of the built-in scene, on {}", capture.description().driver.device))
}

fn verify(replayer: &Replayer, file: &Path) -> anyhow::Result<String> {
    let played = replayer.replay(&ReplayOptions::default(), &mut ProgressBar::default().watch())?;
    replay::judge(files::open_capture(file)?.description(), &played, true)
}

fn time(replayer: &Replayer) -> anyhow::Result<String> {
    let measured = replayer.measure(&MeasureOptions::WITHOUT_EXPERIMENTS, &mut ProgressBar::default().watch())?;
    let Method { name, self_test_error_percent: error, .. } = measured.method;
    ensure!(error <= TOLERANCE * 100.0, "no method was truthful; the best, \"{name}\", was off by {error:.0}%");
    Ok(format!("\"{name}\" is truthful here: within {error:.0}% on draws of known cost"))
}
