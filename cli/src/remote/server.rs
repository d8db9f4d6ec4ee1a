//! The far side. It keeps nothing, and stops as soon as the connection does.

use super::{GREETING, Reply, Request, VERSION};
use crate::commands::profile::MeasureJob;
use crate::worker::{self, Event};
use crate::{lines, status};
use anyhow::{Context, ensure};
use retake_replay::{Activity, Measurements};
use std::io::{self, BufRead, Read, Write};
use std::ops::ControlFlow;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::process::ExitCode;

const BLOCK_BYTES: u64 = 128 << 10;

pub fn serve() -> anyhow::Result<ExitCode> {
    writeln!(io::stdout(), "\n{GREETING}{VERSION}")?;
    let mut input = io::stdin().lock();
    while !input.fill_buf()?.is_empty() {
        let request: Request = lines::receive(&mut input).context("the request is not one of this version")?;
        let mut capture = (&mut input).take(request.capture_bytes);
        let reply = measure(request, &mut capture).map_or_else(
            |error| Reply::Failed { message: status::describe(&error), bad_input: status::is_bad_input(&error) },
            Reply::Done,
        );
        send(&reply)?;
        io::copy(&mut capture, &mut io::sink())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn send(reply: &Reply<Measurements>) -> io::Result<()> {
    lines::send(&mut io::stdout(), reply)
}

fn measure(request: Request, capture: &mut impl Read) -> anyhow::Result<Measurements> {
    // With no name, the file cannot be left behind.
    let no_room = || format!("cannot store the capture in {}", std::env::temp_dir().display());
    let mut file = tempfile::tempfile().with_context(no_room)?;
    let blocks = request.capture_bytes.div_ceil(BLOCK_BYTES);
    for done in 0..blocks {
        send(&Reply::Progress(Activity { name: "sending the capture".to_owned(), done, total: blocks }))?;
        ensure!(
            io::copy(&mut capture.take(BLOCK_BYTES), &mut file).with_context(no_room)? > 0,
            "the capture is cut short"
        );
    }
    let path = PathBuf::from(format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()));
    let measured = worker::run_unnamed(&MeasureJob(request.measure), Some(&path), |event| {
        let Event::Progress(activity) = event else { return ControlFlow::Continue(()) };
        if send(&Reply::Progress(activity)).is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    measured?.context("the connection was lost")
}
