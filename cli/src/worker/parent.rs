//! The parent's side: starts the child, passes on its progress, and explains its death.

use super::channel::Report;
use super::child::PULSE;
use super::{Job, SUBCOMMAND};
use crate::status::bad_input;
use crate::{lines, text};
use anyhow::{Context, anyhow};
use retake_format::{Capture, Picture, Section};
use retake_replay::Activity;
use std::io::{self, BufReader, ErrorKind, Read};
use std::ops::ControlFlow;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Sets how long one step of a replay may take.
const PATIENCE_VARIABLE: &str = "RETAKE_HANG_SECONDS";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);

pub enum Event {
    /// Comes ten times a second, so a caller can cancel promptly.
    Progress(Activity),
    /// From [`Link::show`](super::Link::show).
    Picture(Picture),
}

/// Does `job` under a progress bar. Errors name `capture`.
pub fn run<J: Job>(job: &J, capture: Option<&Path>) -> anyhow::Result<J::Output> {
    let bar = ProgressBar::default();
    let output = run_with(job, capture, |event| {
        if let Event::Progress(activity) = event {
            bar.show(&activity);
        }
        ControlFlow::Continue(())
    });
    output?.context("cancelled")
}

/// Does `job`, unless `on_event` breaks: that ends the child, and gives `None`. Errors name `capture`.
pub fn run_with<J: Job>(
    job: &J,
    capture: Option<&Path>,
    on_event: impl FnMut(Event) -> ControlFlow<()>,
) -> anyhow::Result<Option<J::Output>> {
    let output = run_unnamed(job, capture, on_event);
    match capture {
        Some(path) => output.with_context(|| path.display().to_string()),
        None => output,
    }
}

/// [`run_with`], for a capture whose path means nothing to the user.
pub fn run_unnamed<J: Job>(
    job: &J,
    capture: Option<&Path>,
    mut on_event: impl FnMut(Event) -> ControlFlow<()>,
) -> anyhow::Result<Option<J::Output>> {
    let output = Worker::start(J::NAME, job, capture)?.follow(&mut on_event)?;
    Ok(output.map(|json| serde_json::from_str(&json)).transpose()?)
}

struct Worker<'a> {
    child: Child,
    channel: BufReader<UnixStream>,
    capture: Option<&'a Path>,
    patience: Duration,
    activity: Activity,
}

impl<'a> Worker<'a> {
    fn start(name: &str, job: &impl serde::Serialize, capture: Option<&'a Path>) -> anyhow::Result<Self> {
        let patience = match std::env::var(PATIENCE_VARIABLE) {
            Ok(seconds) => {
                text::parse_seconds(&seconds).map_err(|why| bad_input(format!("{PATIENCE_VARIABLE}: {why}")))?
            }
            Err(_) => DEFAULT_PATIENCE,
        };
        let (mut ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(patience.max(Duration::from_secs(5))))?;
        // This path still leads to the running executable after an upgrade has replaced the file.
        let child = Command::new("/proc/self/exe")
            .arg0("retake")
            .args([SUBCOMMAND, "--", name])
            .args(capture)
            .envs(super::confine::variables())
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start the replay process")?;
        lines::send(&mut ours, job).context("the replay process did not start")?;
        Ok(Self { child, channel: BufReader::new(ours), capture, patience, activity: Activity::default() })
    }

    fn follow(&mut self, on_event: &mut dyn FnMut(Event) -> ControlFlow<()>) -> anyhow::Result<Option<String>> {
        // Pulses are counted in place of time, so that being suspended is not taken for a hang.
        let (mut last_beats, mut stalled) = (0, Duration::ZERO);
        loop {
            let event = match lines::receive(&mut self.channel) {
                Ok(Report::Pulse { beats, call, activity }) => {
                    stalled = if beats == last_beats { stalled + PULSE } else { Duration::ZERO };
                    (last_beats, self.activity) = (beats, activity.clone());
                    if stalled > self.patience {
                        return Err(self.hang(call));
                    }
                    Event::Progress(activity)
                }
                Ok(Report::Picture { width, height }) => {
                    let mut picture = Picture::black(width, height);
                    self.channel.read_exact(&mut picture.rgb).map_err(|error| self.loss(&error))?;
                    Event::Picture(picture)
                }
                Ok(Report::Done(output)) => return Ok(Some(output)),
                Ok(Report::Failed { message, bad_input: true }) => return Err(bad_input(message)),
                Ok(Report::Failed { message, .. }) => return Err(anyhow!(message)),
                Err(error) => return Err(self.loss(&error)),
            };
            if on_event(event).is_break() {
                return Ok(None);
            }
        }
    }

    fn hang(&self, call: Option<usize>) -> anyhow::Error {
        let (seconds, place) = (self.patience.as_secs_f64(), self.place(call));
        anyhow!("the replay hung for {seconds} s {place}; if it is only slow, raise {PATIENCE_VARIABLE}")
    }

    fn loss(&mut self, error: &io::Error) -> anyhow::Error {
        if error.kind() == ErrorKind::WouldBlock {
            return self.hang(None);
        }
        self.child.kill().ok();
        let end = self.child.wait().map_or("ended".to_owned(), retake_host::describe_end);
        let mut call = [0; size_of::<usize>()];
        let call = self.child.stdout.take().and_then(|mut pipe| pipe.read_exact(&mut call).ok().map(|()| call));
        anyhow!("the replay crashed {}: its process {end}", self.place(call.map(usize::from_ne_bytes)))
    }

    fn place(&self, call: Option<usize>) -> String {
        match call.and_then(|position| Some((position, call_name(self.capture?, position)?))) {
            Some((position, name)) => format!("at call {position}, {name}"),
            None if self.activity.name.is_empty() => "as it started".to_owned(),
            None => format!("while {}", self.activity.name),
        }
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn call_name(capture: &Path, position: usize) -> Option<String> {
    let capture = Capture::open(capture).ok()?;
    let mut calls = capture.calls(Section::Setup).ok()?.iter().chain(capture.calls(Section::Frames).ok()?);
    Some(capture.command_name(calls.nth(position)?).to_owned())
}

/// Drawn on standard error if that is a terminal, and wiped when dropped.
pub struct ProgressBar(indicatif::ProgressBar);

impl Default for ProgressBar {
    fn default() -> Self {
        Self(indicatif::ProgressBar::no_length().with_finish(indicatif::ProgressFinish::AndClear))
    }
}

impl ProgressBar {
    /// One of several that are shown together.
    pub fn among(others: &indicatif::MultiProgress) -> Self {
        Self(others.add(Self::default().0))
    }

    pub fn show(&self, activity: &Activity) {
        let template = if activity.total == 0 { "{spinner} {msg}" } else { "{spinner} {msg} {bar:30} {pos}/{len}" };
        self.0.set_style(indicatif::ProgressStyle::with_template(template).expect("both templates are valid"));
        self.0.set_length(activity.total);
        self.0.set_position(activity.done);
        self.0.set_message(text::printable(&activity.name));
    }
}
