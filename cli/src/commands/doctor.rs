//! `retake doctor`: what works on this machine, what does not, and the cure. Everything is tried, nothing is assumed.

mod graphics;

use crate::status::describe;
use crate::text::{self, printable};
use anyhow::{Context, ensure};
use retake_launcher::{Shims, check_x11_hotkey};
use retake_replayer::{Machine, unwatched};
use serde::Serialize;
use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Arguments {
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
        let (status, cure) = if found.is_ok() { (Status::Ok, None) } else { (otherwise, Some(cure)) };
        let detail = found.unwrap_or_else(|error| describe(&error));
        if !self.json {
            let mark = ["ok", "warning", "FAILED"][status as usize];
            let cure = cure.map_or(String::new(), |cure| format!("{:25}cure: {cure}\n", ""));
            write!(io::stdout(), "{mark:<9}{name:<16}{}\n{cure}", printable(&detail)).ok();
        }
        self.made.push(Check { name: name.to_owned(), device: device.map(str::to_owned), status, detail, cure });
        status == Status::Ok
    }
}

pub fn execute(Arguments { json }: Arguments) -> anyhow::Result<ExitCode> {
    let mut checks = Checks { made: Vec::new(), json };
    let cure = "set RETAKE_RUNTIME_DIR to a folder of your own that is not mounted noexec";
    checks.add("Shims", None, shims(), Status::Failed, cure);
    let cure =
        "use Linux 5.13 or later with Landlock on, and unset RETAKE_NO_CONFINEMENT; or replay only what you trust";
    checks.add("Confinement", None, confinement(), Status::Warning, cure);
    displays(&mut checks);
    graphics::check(&mut checks)?;

    let ok = checks.made.iter().all(|check| check.status != Status::Failed);
    if json {
        text::print_json(
            &serde_json::json!({ "ok": ok, "version": env!("CARGO_PKG_VERSION"), "checks": checks.made }),
        )?;
    }
    Ok(ExitCode::from(u8::from(!ok)))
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
