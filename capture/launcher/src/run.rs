//! Takes a launch to its end, capturing and stopping at set times.

use crate::error::Error;
use crate::event::{Event, Notice};
use crate::launch::Launch;
use crate::launcher::Launcher;
use std::path::PathBuf;
use std::time::Duration;

/// When to capture, beyond `Config::frame`, and when to stop.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// Capture this long after the launch.
    pub after: Option<Duration>,
    /// End the program once a capture is complete.
    pub exit: bool,
    /// End the program after this long, captured or not.
    pub timeout: Option<Duration>,
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The complete captures, in the order that they were finished.
    pub captures: Vec<PathBuf>,
    /// Whether a capture failed, or is partial.
    pub failed: bool,
    /// Whether a capture that `Config::frame` or [`Plan::after`] asks for was not made.
    pub missed: bool,
    /// If there is no capture, [the likely reason](Launcher::explain).
    pub explanation: Vec<String>,
    /// As in [`Event::Ended`].
    pub program_status: Option<u8>,
}

/// Runs the program to its end, and shows each event to `on_event`.
pub fn run(launch: Launch, plan: &Plan, mut on_event: impl FnMut(&Event)) -> Result<Summary, Error> {
    let frame = launch.config.frame;
    let is_scheduled = frame.is_some() || plan.after.is_some();
    let mut launcher = Launcher::start(launch)?;
    let (mut after, mut timeout) = (plan.after, plan.timeout);
    let (mut summary, mut frame_made) = (Summary::default(), false);
    summary.program_status = loop {
        if after.take_if(|after| launcher.elapsed() >= *after).is_some() {
            launcher.request_capture();
        }
        if let Some(timeout) = timeout.take_if(|timeout| launcher.elapsed() >= *timeout) {
            on_event(&Event::Notice(Notice::TimedOut(timeout)));
            launcher.end_program();
        }
        let event = launcher.next_event()?;
        on_event(&event);
        match event {
            Event::Captured(captured) if captured.is_complete() => {
                // A capture may slip to a later frame, and says so.
                frame_made |= frame.is_some_and(|frame| *captured.frames.start() >= frame);
                summary.captures.push(captured.path);
                launcher.expect_no_more_processes();
                if plan.exit {
                    launcher.discard_unfinished_captures();
                    launcher.end_program();
                }
            }
            Event::Captured(_) | Event::CaptureFailed(_) => {
                summary.failed = true;
                // Nothing else is scheduled, so whoever waits for this run would wait for ever.
                if plan.exit && is_scheduled && !launcher.is_capturing() {
                    launcher.end_program();
                }
            }
            Event::Ended { status } => break status,
            Event::Notice(_) | Event::Measured { .. } | Event::Quiet => {}
        }
    };
    let missed_time = plan.after.is_some() && (after.is_some() || summary.captures.is_empty());
    summary.missed = missed_time || (frame.is_some() && !frame_made);
    if summary.captures.is_empty() {
        summary.explanation = launcher.explain();
    }
    Ok(summary)
}
