//! Each API's round trip: the built-in scene is captured once, then replayed and timed on every device.

use super::{Checks, Status, run_retake};
use crate::commands::demo::{self, SCENE_SUBCOMMAND};
use crate::commands::replay;
use crate::progress::ProgressBar;
use crate::{files, text};
use anyhow::ensure;
use retake_format::{Api, Driver};
use retake_replay::Method;
use retake_replay::timing::TOLERANCE;
use retake_replayer::{Machine, MeasureOptions, ReplayOptions, Replayer};
use std::path::Path;

/// Each API, the scene's name for it, and what to install.
const APIS: [(Api, demo::Api, &str); 2] = [
    (Api::OpenGl, demo::Api::Gl, "install EGL and a driver; on Debian: libegl1 libegl-mesa0 libgl1-mesa-dri"),
    (Api::Vulkan, demo::Api::Vulkan, "install the loader and a driver; on Debian: libvulkan1 mesa-vulkan-drivers"),
];
const UPDATE: &str = "try a newer driver; for one that lies in your home folder, set RETAKE_NO_CONFINEMENT=1";

/// Returns the devices that replayed truly.
pub(super) fn check(
    checks: &mut Checks,
    only_api: Option<demo::Api>,
    only_device: Option<&str>,
) -> anyhow::Result<Vec<(demo::Api, String)>> {
    let (folder, mut working, mut is_any_named) = (tempfile::tempdir()?, Vec::new(), false);
    let part = only_device.unwrap_or_default().trim().to_lowercase();
    for (api, scene_api, install) in APIS.into_iter().filter(|row| only_api.is_none_or(|only| only == row.1)) {
        let (mut devices, found) = match devices(api) {
            Ok(devices) => (devices.clone(), Ok(text::count(devices.len(), "device"))),
            Err(error) => (Vec::new(), Err(error)),
        };
        devices.retain(|driver| driver.device.to_lowercase().contains(&part));
        // A device is chosen by its name, so of twins only the first can be reached.
        devices.dedup();
        is_any_named |= !devices.is_empty();
        let (scene, _) = scene_api.names();
        let file = folder.path().join(format!("{scene}.rtk"));
        if !checks.add(&format!("{api} driver"), None, found, Status::Failed, install)
            || devices.is_empty()
            || !checks.add(&format!("{api} capture"), None, capture(scene, &file), Status::Failed, UPDATE)
        {
            continue;
        }
        for Driver { device, .. } in &devices {
            let replayer = Replayer::open(&Machine::local(), &file, Some(device))?;
            if checks.add(&format!("{api} replay"), Some(device), verify(&replayer, &file), Status::Failed, UPDATE) {
                let cure = "close other programs and try again; until it passes, distrust this device's per-draw times";
                checks.add(&format!("{api} timing"), Some(device), time(&replayer), Status::Warning, cure);
                working.push((scene_api, device.clone()));
            }
        }
    }
    if let Some(name) = only_device.filter(|_| !is_any_named) {
        let none = Err(anyhow::anyhow!("no device is named \"{name}\""));
        checks.add("Device", None, none, Status::Failed, "leave out --device to see the names");
    }
    Ok(working)
}

fn devices(api: Api) -> anyhow::Result<Vec<Driver>> {
    let devices = Machine::local().devices(api, &mut ProgressBar::default().watch())?;
    ensure!(!devices.is_empty(), "no device was found");
    Ok(devices)
}

fn capture(scene: &str, file: &Path) -> anyhow::Result<String> {
    let own = std::env::current_exe()?;
    let options = ["run", "--frame", "1", "--timeout", "60", "-o"].map(AsRef::as_ref);
    let game = [SCENE_SUBCOMMAND, scene, "2"].map(AsRef::as_ref);
    run_retake(&[&options[..], &[file.as_os_str(), "--".as_ref(), own.as_os_str()], &game].concat())?;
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
    let Method { name, self_test_error_percent, short_error_percent, .. } = measured.method;
    let error = self_test_error_percent.max(short_error_percent.unwrap_or(0.0));
    ensure!(error <= TOLERANCE * 100.0, "no method was truthful; the best, \"{name}\", was off by {error:.0}%");
    Ok(format!("\"{name}\" is truthful here: within {error:.0}% on draws of known cost"))
}
