//! `retake view`: opens the viewer.

use anyhow::{Context, anyhow};
use retake_format::Capture;
use retake_replayer::Machine;
use retake_viewer::Replayers;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// A capture or a saved profile
    file: Option<PathBuf>,
    /// A later one, to compare it with
    other: Option<PathBuf>,
    /// Part of the name of the device to replay on
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
}

pub fn execute(Arguments { file, other, device }: Arguments) -> anyhow::Result<ExitCode> {
    const INSTEAD: &str = "`retake profile FILE --html PAGE` writes a report for a browser";
    // Only the index is read here, so that the window comes at once.
    for path in file.iter().chain(&other).filter(|path| !retake_report::saved::is_json(path)) {
        Capture::open(path).with_context(|| path.display().to_string())?;
    }
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err(anyhow!("there is no display; {INSTEAD}"));
    }
    // The window libraries panic where one that they load, such as libxkbcommon-x11, is missing.
    std::panic::set_hook(Box::new(|panic| say!("{}", panic.payload_as_str().unwrap_or("an error in the viewer"))));
    let host = || Arc::new(Replayers::new(Machine::local(), device));
    let shown = std::panic::catch_unwind(|| retake_viewer::run(host(), file, other));
    let shown = shown.unwrap_or_else(|_| Err("see above".to_owned()));
    shown.map_err(|why| anyhow!("the viewer cannot run: {why}; {INSTEAD}"))?;
    Ok(ExitCode::SUCCESS)
}
