//! `doctor --accuracy`: Retake's figures for a planted scene, against what the scene finds with the CPU's clock.
//!
//! The figures come from the ordinary `run`, `monitor` and `profile` commands, each in a process of its own.

mod idle;
pub mod scene;
mod times;

use super::{Checks, Finding, Status, run_retake};
use crate::commands::demo::Api;
use anyhow::Context;
use retake_demo::planted::{Planned, Sleep};
use retake_planted::{Cost, Draw};
use scene::{Job, Scene};
use serde::Deserialize;
use std::path::Path;
use std::time::{Duration, Instant};

/// Other work on the machine can spoil a measurement, where a fault spoils every one. So what fails is measured again,
/// this often at most, while there is time.
const MAX_ATTEMPTS: usize = 6;
const CAPTURED_FRAME: u32 = 8;
const EXPERIMENT_SECONDS: &str = "6";
const CURE: &str = "close other programs and try again; if it fails again, distrust such figures here and report it";

/// What is read of `profile --json`.
#[derive(Deserialize)]
struct Profile {
    live: Option<idle::Live>,
    draws: Vec<ProfiledDraw>,
}

#[derive(Deserialize)]
struct ProfiledDraw {
    gpu_ns: Option<u64>,
    bottleneck: Option<String>,
}

/// `left` is the time that remains for further attempts, which the devices share.
pub(super) fn check(checks: &mut Checks, devices: &[(Api, String)], left: impl Fn() -> Duration) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    for (done, (api, device)) in devices.iter().enumerate() {
        let deadline = Instant::now() + left() / (devices.len() - done) as u32;
        let scene = Scene { api: *api, device, folder: folder.path() };
        let name = |what: &str| format!("{} {what}", api.names().1);
        let (summary, findings) = match examine(&scene, deadline) {
            Ok(findings) => (Ok(format!("planted draws on {device}")), findings),
            Err(error) => (Err(error.context(device.clone())), Vec::new()),
        };
        let cure = "try a newer driver; the planted scene needs OpenGL 4.3 or Vulkan 1.1";
        checks.add(&name("scene"), Some(device), summary, Status::Failed, cure);
        for (what, finding) in findings {
            checks.add_finding(&name(what), Some(device), finding, Status::Failed, CURE);
        }
    }
    Ok(())
}

fn examine(scene: &Scene, deadline: Instant) -> anyhow::Result<Vec<(&'static str, Finding)>> {
    let planned: Vec<Planned> = scene.ask(Job::Plan)?;
    let draws: Vec<Draw> = planned.iter().map(|planned| planned.draw).collect();
    let tell_truth = || scene.ask::<Vec<Duration>>(Job::TrueTimes(draws.clone()));
    let mut times = times::Readings::new(tell_truth()?);
    // About half of the frame, which is far from the bounds of any verdict.
    let sleep = times.true_total();
    let (file, before) = (scene.folder.join("planted.rtk"), Sleep::Before(sleep));

    let mut cases = [Sleep::Never, Sleep::Midway(sleep), before].map(|sleep| (sleep, None));
    let mut limiters: Vec<_> = planned.iter().map(|planned| (!planned.is_short).then_some(None)).collect();
    let (is_open, mut frames) = (|finding: &Option<Finding>| finding.as_ref().is_none_or(|it| !it.passed), Vec::new());
    for _ in 0..MAX_ATTEMPTS {
        let began = Instant::now();
        let [monitored @ .., (_, captured)] = &mut cases;
        for (sleep, finding) in monitored.iter_mut().filter(|(_, finding)| is_open(finding)) {
            *finding = Some(idle::monitor(scene, &draws, *sleep)?);
        }
        let (needs_capture, needs_experiments) = (is_open(captured), limiters.iter().flatten().any(is_open));
        if needs_capture {
            let frame = CAPTURED_FRAME.to_string();
            let job = Job::Play { draws: draws.clone(), frames: CAPTURED_FRAME + 1, sleep: before };
            let options = ["run", "--frame", &frame, "--overwrite", "-o"].map(AsRef::as_ref);
            (frames, _) = scene.ask_under(&[&options[..], &[file.as_os_str()]].concat(), job)?;
        }
        if needs_capture || needs_experiments || !times.findings(&draws).all(|finding| finding.passed) {
            let profile = profile(scene, &file, needs_experiments)?;
            anyhow::ensure!(profile.draws.len() == draws.len(), "the capture lacks some of the scene's draws");
            times.add(profile.draws.iter().map(|draw| draw.gpu_ns).collect(), tell_truth()?);
            if needs_capture {
                let undisturbed = frames.get(..CAPTURED_FRAME as usize).context("the scene drew too few frames")?;
                *captured = Some(idle::judge("profile", before, profile.live, undisturbed));
            }
            for ((finding, draw), profiled) in limiters.iter_mut().zip(&draws).zip(&profile.draws) {
                if let Some(finding) = finding.as_mut().filter(|finding| is_open(finding)) {
                    *finding = Some(judge_limiter(draw.cost, profiled.bottleneck.as_deref()));
                }
            }
        }
        let is_done = !cases.iter().map(|(_, finding)| finding).chain(limiters.iter().flatten()).any(is_open)
            && times.findings(&draws).all(|finding| finding.passed);
        if is_done || Instant::now() + began.elapsed() > deadline {
            break;
        }
    }
    let times = times.findings(&draws).map(|finding| ("time", finding));
    let idle = cases.into_iter().filter_map(|(_, finding)| Some(("idle", finding?)));
    Ok(times.chain(idle).chain(limiters.into_iter().flatten().flatten().map(|it| ("limiter", it))).collect())
}

fn profile(scene: &Scene, file: &Path, with_experiments: bool) -> anyhow::Result<Profile> {
    let budget = if with_experiments { EXPERIMENT_SECONDS } else { "0" };
    let options = ["profile", "--json", "--budget", budget, "--device", scene.device].map(AsRef::as_ref);
    Ok(serde_json::from_slice(&run_retake(&[&options[..], &[file.as_os_str()]].concat())?)?)
}

fn judge_limiter(cost: Cost, named: Option<&str>) -> Finding {
    let planted = if cost == Cost::Trivial { Cost::Overhead } else { cost }.to_string();
    let detail = format!("a draw limited by {planted} is said to be limited by {}", named.unwrap_or("nothing"));
    Finding { passed: named == Some(&planted), detail, error_percent: None }
}
