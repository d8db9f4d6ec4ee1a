//! `profile --on`: measures the same captures on several machines at once.

use super::measure::{Measured, Settings};
use super::outputs::Outputs;
use super::{print, warn_if_wrong};
use crate::progress::ProgressBar;
use crate::status::{self, bad_input};
use crate::text::print_json;
use anyhow::Context;
use retake_analysis::Profile;
use retake_replayer::{Error, Host, Machine, Ssh};
use retake_report::{json, terminal};
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread::ScopedJoinHandle;

pub struct Plan {
    pub files: Vec<PathBuf>,
    /// Each file's profile, with no measurements yet.
    pub opened: Vec<Profile>,
    pub hosts: Vec<Host>,
    pub ssh: Ssh,
    pub settings: Settings,
}

#[derive(serde::Serialize)]
struct Document<'a> {
    host: &'a str,
    #[serde(flatten)]
    report: json::Document<'a>,
}

/// A machine that fails is reported, and costs none of the others' results.
pub(super) fn execute(plan: Plan, outputs: &Outputs, json: bool, top: usize) -> anyhow::Result<ExitCode> {
    let Plan { files, opened, hosts, .. } = &plan;
    if let Some((path, _)) =
        files.iter().zip(opened).find(|(_, profile)| profile.measurements.is_some() || profile.run.is_some())
    {
        return Err(bad_input(format!("{} is a saved profile, and --on needs a capture", path.display())));
    }
    let outputs: Vec<_> =
        (1..).zip(hosts).map(|(place, host)| outputs_for(outputs, place, host, hosts.len())).collect();
    outputs.iter().try_for_each(|outputs| outputs.check(files))?;
    let results = plan.measure();

    let mut documents = Vec::new();
    for (position, path) in files.iter().enumerate() {
        let mut columns = Vec::new();
        for ((host, results), outputs) in hosts.iter().map(Host::name).zip(&results).zip(&outputs) {
            let Some(measured @ Measured { profile, report, .. }) = results.files.get(position) else { continue };
            outputs.write(measured)?;
            if json {
                let name = format!("{} on {host}", path.display());
                report.replay.iter().for_each(|replay| warn_if_wrong(&name, &replay.picture));
                documents.push(Document { host, report: json::document(profile, report) });
            } else {
                print(&format!("\n== {path:?} on {host}\n{}", terminal::profile(profile, report, top)))?;
                columns.push((host, report));
            }
        }
        if columns.len() > 1 {
            print(&format!("\n== {path:?} side by side\n{}", terminal::side_by_side(&columns, top)))?;
        }
    }
    // The shape follows what was asked for, not what succeeded.
    match &documents[..] {
        [only] if files.len() * hosts.len() == 1 => print_json(only)?,
        several if json && files.len() * hosts.len() > 1 => print_json(&several)?,
        _ => {}
    }
    let statuses: Vec<_> = results.iter().filter_map(|results| results.failure.as_ref()).map(status::report).collect();
    Ok(statuses.into_iter().next().unwrap_or(ExitCode::SUCCESS))
}

/// With several machines, `report.html` becomes `report-1-HOST.html` and so on.
fn outputs_for(outputs: &Outputs, place: usize, host: &Host, machines: usize) -> Outputs {
    let label = if host.is_local() { "local".to_owned() } else { host.name().replace(['/', ':'], "_") };
    if machines > 1 { outputs.with_suffix(&format!("-{place}-{label}")) } else { outputs.clone() }
}

/// What one machine measured, in the order of the files, up to its first failure.
struct Results {
    files: Vec<Measured>,
    failure: Option<anyhow::Error>,
}

impl Plan {
    fn measure(&self) -> Vec<Results> {
        // One after another, and before any progress bar: each login may ask for a password.
        let machines: Vec<_> = self.hosts.iter().map(|host| Machine::connect(host, &self.ssh)).collect();
        let bars = indicatif::MultiProgress::new();
        std::thread::scope(|scope| {
            let start = |(host, machine): (&Host, Result<Machine, Error>)| {
                let (bar, on) = (ProgressBar::among(&bars, host.name()), format!("on {}", host.name()));
                scope.spawn(move || {
                    let mut files = Vec::new();
                    let failure = self.measure_each(machine, &bar, &mut files).context(on).err();
                    Results { files, failure }
                })
            };
            let threads: Vec<_> = self.hosts.iter().zip(machines).map(start).collect();
            let join = |thread: ScopedJoinHandle<Results>| thread.join().unwrap_or_else(|panic| resume_unwind(panic));
            threads.into_iter().map(join).collect()
        })
    }

    fn measure_each(
        &self,
        machine: Result<Machine, Error>,
        bar: &ProgressBar,
        done: &mut Vec<Measured>,
    ) -> anyhow::Result<()> {
        let machine = machine?;
        for (path, opened) in self.files.iter().zip(&self.opened) {
            done.push(self.settings.measure(&machine, path, opened.clone(), bar)?);
        }
        Ok(())
    }
}
