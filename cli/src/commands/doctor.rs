//! `retake doctor`: what works on this machine, what does not, and the cure. Everything is tried, nothing is assumed.

mod accuracy;
mod graphics;

pub use accuracy::scene;

use super::demo::Api;
use crate::status::describe;
use crate::text::{self, printable};
use anyhow::{Context, ensure};
use retake_launcher::{Shims, check_x11_hotkey};
use retake_replayer::{Machine, unwatched};
use serde::Serialize;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Arguments {
    /// Also check draw times, idle time and limiters against a scene whose truth is known; takes up to two minutes
    #[arg(long)]
    accuracy: bool,
    /// With --accuracy, measure again what fails until this long after the start
    #[arg(long, value_name = "SECONDS", default_value = "100", value_parser = text::parse_seconds, requires = "accuracy")]
    budget: Duration,
    /// Check only this API
    #[arg(long, ignore_case = true)]
    api: Option<Api>,
    /// Check only the devices whose names hold this, in any case
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Ok,
    /// Retake works, with a limit.
    Warning,
    Failed,
}

#[derive(Serialize)]
struct Check {
    name: String,
    device: Option<String>,
    status: Status,
    detail: String,
    cure: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_percent: Option<f64>,
}

struct Finding {
    passed: bool,
    detail: String,
    /// How far a figure is from the truth, in either direction.
    error_percent: Option<f64>,
}

/// The checks so far. Each is printed as it is made, unless JSON is wanted.
struct Checks {
    made: Vec<Check>,
    json: bool,
}

impl Checks {
    /// Returns whether it passed. `otherwise` is how much a failure matters.
    fn add(
        &mut self,
        name: &str,
        device: Option<&str>,
        found: anyhow::Result<String>,
        otherwise: Status,
        cure: &'static str,
    ) -> bool {
        let (passed, detail) = (found.is_ok(), found.unwrap_or_else(|error| describe(&error)));
        self.add_finding(name, device, Finding { passed, detail, error_percent: None }, otherwise, cure);
        passed
    }

    fn add_finding(
        &mut self,
        name: &str,
        device: Option<&str>,
        finding: Finding,
        otherwise: Status,
        cure: &'static str,
    ) {
        let Finding { passed, detail, error_percent } = finding;
        let (status, cure) = if passed { (Status::Ok, None) } else { (otherwise, Some(cure)) };
        if !self.json {
            let mark = ["ok", "warning", "FAILED"][status as usize];
            let cure = cure.map_or(String::new(), |cure| format!("{:25}cure: {cure}\n", ""));
            write!(io::stdout(), "{mark:<9}{name:<16}{}\n{cure}", printable(&detail)).ok();
        }
        self.made.push(Check {
            name: name.to_owned(),
            device: device.map(str::to_owned),
            status,
            detail,
            cure,
            error_percent,
        });
    }
}

pub fn execute(Arguments { accuracy, budget, api, device, json }: Arguments) -> anyhow::Result<ExitCode> {
    let (start, mut checks) = (Instant::now(), Checks { made: Vec::new(), json });
    let cure = "set RETAKE_RUNTIME_DIR to a folder of your own that is not mounted noexec";
    checks.add("Shims", None, shims(), Status::Failed, cure);
    let cure =
        "use Linux 5.13 or later with Landlock on, and unset RETAKE_NO_CONFINEMENT; or replay only what you trust";
    checks.add("Confinement", None, confinement(), Status::Warning, cure);
    let sampling = retake_launcher::check_sampling()
        .map(|()| "reports can name the functions behind idle time and hitches".to_owned());
    let sampling = sampling.context("reports name threads but no functions, because sampling is refused");
    checks.add("CPU sampling", None, sampling, Status::Warning, retake_launcher::SAMPLING_CURE);
    displays(&mut checks);
    let working = graphics::check(&mut checks, api, device.as_deref())?;
    if accuracy {
        accuracy::check(&mut checks, &working, || budget.saturating_sub(start.elapsed()))?;
    }

    let ok = checks.made.iter().all(|check| check.status != Status::Failed);
    if json {
        text::print_json(
            &serde_json::json!({ "ok": ok, "version": env!("CARGO_PKG_VERSION"), "checks": checks.made }),
        )?;
    }
    Ok(ExitCode::from(u8::from(!ok)))
}

/// Runs another `retake`, and returns its standard output.
fn run_retake(arguments: &[&OsStr]) -> anyhow::Result<Vec<u8>> {
    let ended = Command::new(std::env::current_exe()?).args(arguments).stdin(Stdio::null()).output()?;
    if !ended.status.success() {
        let said = [&ended.stdout, &ended.stderr].map(|bytes| String::from_utf8_lossy(bytes)).concat();
        let said = said.replace("retake: ", "").lines().map(str::trim).collect::<Vec<_>>().join("; ");
        let ending = format!("`retake {}` {}", arguments[0].display(), retake_host::describe_end(ended.status));
        anyhow::bail!(if said.is_empty() {
            ending
        } else if ended.status.code().is_some() {
            said
        } else {
            format!("{said}; {ending}")
        });
    }
    Ok(ended.stdout)
}

fn shims() -> anyhow::Result<String> {
    let (shims, private) = (Shims::unpack()?, retake_host::private_folder()?);
    let folder = shims.folder().display();
    Ok(format!("unpacked in {folder}; a sandboxed game must also be able to write to {}", private.display()))
}

fn confinement() -> anyhow::Result<String> {
    ensure!(Machine::local().is_confined(&mut unwatched)?, "a replay runs with all of your rights");
    Ok("a replay cannot write your files or read your home folder".to_owned())
}

fn displays(checks: &mut Checks) {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let (x11, wayland) = (variable("DISPLAY"), variable("WAYLAND_DISPLAY"));
    if let Some(display) = &x11 {
        let heard =
            check_x11_hotkey(display).map(|()| format!("display {display} reports keys, whoever has grabbed them"));
        let heard = heard.with_context(|| format!("display {display}"));
        checks.add(
            "X11 hotkey",
            None,
            heard,
            Status::Failed,
            "correct DISPLAY and XAUTHORITY, or use `retake trigger`",
        );
    }
    if let Some(name) = &wayland {
        let socket = PathBuf::from(variable("XDG_RUNTIME_DIR").unwrap_or_default()).join(name);
        let heard = UnixStream::connect(&socket).with_context(|| socket.display().to_string()).and_then(|_| {
            retake_runtime::check_wayland_libraries().map_err(anyhow::Error::msg)?;
            Ok(format!("display {name} answers, and the libraries that hear its keys load"))
        });
        let cure = "correct WAYLAND_DISPLAY and install libxkbcommon, or use `retake trigger`";
        checks.add("Wayland hotkey", None, heard, Status::Failed, cure);
    }
    if x11.is_none() && wayland.is_none() {
        let none = Err(anyhow::anyhow!("there is none, so there is no hotkey; replay and profile need none"));
        checks.add("Display", None, none, Status::Warning, "capture with --frame, --after or `retake trigger`");
    }
}
