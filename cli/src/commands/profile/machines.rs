//! `profile --on`: measures the same captures on several machines at once.

use super::{MeasureJob, Outputs, print, stored_picture};
use crate::remote::{Connection, Host, Ssh};
use crate::status::{self, bad_input};
use crate::text::print_json;
use crate::worker::{self, Event, ProgressBar};
use anyhow::Context;
use retake_analysis::{Profile, Report};
use retake_replay::{Activity, MeasureRequest, Measurements};
use retake_report::{json, terminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

pub struct Plan {
    pub files: Vec<PathBuf>,
    /// Each file's profile, with no measurements yet.
    pub opened: Vec<Profile>,
    pub hosts: Vec<Host>,
    pub ssh: Ssh,
    pub request: MeasureRequest,
}

#[derive(serde::Serialize)]
struct Document<'a> {
    host: &'a str,
    #[serde(flatten)]
    report: json::Document<'a>,
}

/// A machine that fails is reported, and costs none of the others' results.
pub(super) fn execute(plan: Plan, outputs: &Outputs, json: bool, top: usize) -> anyhow::Result<ExitCode> {
    let Plan { files, opened, hosts, ssh, request } = plan;
    if let Some((path, _)) = files.iter().zip(&opened).find(|(_, profile)| profile.measurements.is_some()) {
        return Err(bad_input(format!("{} is a saved profile, and --on needs a capture", path.display())));
    }
    let outputs: Vec<_> =
        (1..).zip(&hosts).map(|(place, host)| outputs_for(outputs, place, host, hosts.len())).collect();
    outputs.iter().try_for_each(|outputs| outputs.check(&files))?;
    let measured = measure(&hosts, &ssh, &files, &request);

    let mut done = Vec::new();
    for (position, (path, unmeasured)) in files.iter().zip(&opened).enumerate() {
        let mut reports = Vec::new();
        for ((host, measured), outputs) in hosts.iter().zip(&measured).zip(&outputs) {
            let Some(measurements) = measured.files.get(position) else { continue };
            let profile = Profile { measurements: Some(measurements.clone()), ..unmeasured.clone() };
            let report = Report::of(&profile);
            outputs.write(&profile, &report, || stored_picture(path))?;
            if !json {
                print(&format!("\n== {path:?} on {}\n{}", host.name(), terminal::profile(&profile, &report, top)))?;
            }
            reports.push((host.name(), profile, report));
        }
        if !json && reports.len() > 1 {
            let columns: Vec<_> = reports.iter().map(|(host, _, report)| (*host, report)).collect();
            print(&format!("\n== {path:?} side by side\n{}", terminal::side_by_side(&columns, top)))?;
        }
        done.extend(reports.into_iter().filter(|_| json));
    }
    let documents =
        done.iter().map(|(host, profile, report)| Document { host, report: json::document(profile, report) });
    // The shape follows what was asked for, not what succeeded.
    match &documents.collect::<Vec<_>>()[..] {
        [only] if files.len() * hosts.len() == 1 => print_json(only)?,
        several if json && files.len() * hosts.len() > 1 => print_json(&several)?,
        _ => {}
    }
    let statuses: Vec<_> =
        measured.iter().filter_map(|measured| measured.failure.as_ref()).map(status::report).collect();
    Ok(statuses.into_iter().next().unwrap_or(ExitCode::SUCCESS))
}

/// With several machines, `report.html` becomes `report-1-HOST.html` and so on.
fn outputs_for(outputs: &Outputs, place: usize, host: &Host, machines: usize) -> Outputs {
    let mut outputs = outputs.clone();
    let label = if host.is_local() { "local".to_owned() } else { host.name().replace(['/', ':'], "_") };
    let paths = [&mut outputs.save, &mut outputs.csv, &mut outputs.html, &mut outputs.perfetto];
    for path in paths.into_iter().flatten().filter(|_| machines > 1) {
        *path = retake_host::with_suffix(path, &format!("-{place}-{label}"));
    }
    outputs
}

/// What one machine measured, in the order of the files, up to its first failure.
struct Measured {
    files: Vec<Measurements>,
    failure: Option<anyhow::Error>,
}

fn measure(hosts: &[Host], ssh: &Ssh, files: &[PathBuf], request: &MeasureRequest) -> Vec<Measured> {
    // One after another, and before any progress bar: each login may ask for a password.
    let open = |host: &Host| (!host.is_local()).then(|| Connection::open(host, ssh)).transpose();
    let connections: Vec<_> = hosts.iter().map(open).collect();
    let bars = indicatif::MultiProgress::new();
    std::thread::scope(|scope| {
        let start = |(host, connection): (&Host, anyhow::Result<Option<Connection>>)| {
            let (bar, name) = (ProgressBar::among(&bars), host.name().to_owned());
            scope.spawn(move || {
                let show = |activity: &Activity| {
                    bar.show(&Activity { name: format!("{name}: {}", activity.name), ..*activity })
                };
                let mut done = Vec::new();
                let result =
                    connection.and_then(|connection| measure_each(connection, files, request, &show, &mut done));
                Measured { files: done, failure: result.with_context(|| format!("on {name}")).err() }
            })
        };
        let threads: Vec<_> = hosts.iter().zip(connections).map(start).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

fn measure_each(
    mut connection: Option<Connection>,
    files: &[PathBuf],
    request: &MeasureRequest,
    show: &dyn Fn(&Activity),
    done: &mut Vec<Measurements>,
) -> anyhow::Result<()> {
    for path in files {
        done.push(match &mut connection {
            Some(connection) => {
                connection.measure(path, request.clone(), show).with_context(|| path.display().to_string())?
            }
            None => worker::run_with(&MeasureJob(request.clone()), Some(path), |event| {
                if let Event::Progress(activity) = event {
                    show(&activity);
                }
                ControlFlow::Continue(())
            })?
            .context("cancelled")?,
        });
    }
    Ok(())
}
