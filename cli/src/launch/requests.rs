//! Follows each request for a capture until one is made, or it is plain that none is coming.

use super::control::{Armed, Line, Reply, Request};
use super::{Launcher, Outcome, Recording, explain};
use retake_runtime::Boundary;
use std::time::{Duration, Instant};

/// A request that no capture follows for this long is reported.
const UNANSWERED: Duration = Duration::from_secs(4);

/// So is a frame that lasts this long, if it is being captured or `--frame` is waiting behind it.
const UNFINISHED: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Requests {
    /// When a capture was asked for that has not begun.
    asked: Option<Instant>,
    /// A request stands for whichever process renders first.
    pub standing: bool,
    pub was_ever_asked: bool,
    triggers: Vec<Trigger>,
    /// The frames of all shims together, and when that number last changed.
    frames: u64,
    last_frame: Option<Instant>,
    stall_reported: bool,
}

/// A `retake trigger` that is waiting for its capture.
struct Trigger {
    line: Line,
    pid: Option<u32>,
    /// The number of the capture that began for it.
    capture: Option<u64>,
    last_word: Instant,
}

impl Requests {
    pub fn asked_now(&mut self) {
        self.asked.get_or_insert_with(Instant::now);
        self.was_ever_asked = true;
    }

    pub fn capture_began(&mut self, number: u64, pid: u32) {
        let mut waiting = self.triggers.iter_mut().filter(|trigger| trigger.capture.is_none());
        if let Some(trigger) = waiting.find(|trigger| trigger.pid.is_none_or(|wanted| wanted == pid)) {
            trigger.capture = Some(number);
        }
        (self.standing, self.was_ever_asked) = (false, true);
        self.asked = self.triggers.iter().any(|trigger| trigger.capture.is_none()).then(Instant::now);
    }

    pub fn capture_ended(&mut self, number: u64, outcome: Option<&Outcome>) {
        let Some(position) = self.triggers.iter().position(|trigger| trigger.capture == Some(number)) else { return };
        let reply = match outcome {
            Some(Outcome::Complete { path, .. }) => {
                Reply::Captured(std::path::absolute(path).unwrap_or(path.clone()).display().to_string())
            }
            Some(Outcome::Failed(why)) => Reply::Failed(vec![why.clone()]),
            // The shim will try again.
            None => {
                self.triggers[position].capture = None;
                return self.asked_now();
            }
        };
        self.triggers.remove(position).line.send(&reply).ok();
    }
}

impl Launcher {
    /// Asks every process that renders for a capture, and those that start later, until one begins.
    pub fn request_capture(&mut self) {
        self.live_shims().for_each(|shim| shim.page.request_capture());
        self.requests.standing = true;
        self.requests.asked_now();
    }

    pub(super) fn tend_requests(&mut self) {
        while let Some((request, mut line)) = self.control.as_ref().and_then(|control| control.accept()) {
            let Request::Trigger(pid) = request else {
                line.send(&Reply::List(self.armed())).ok();
                continue;
            };
            match pid {
                None => self.request_capture(),
                Some(pid) => {
                    self.live_shims()
                        .filter(|shim| shim.client.pid == pid)
                        .for_each(|shim| shim.page.request_capture());
                    self.requests.asked_now();
                }
            }
            self.requests.triggers.push(Trigger { line, pid, capture: None, last_word: Instant::now() });
        }

        for trigger in self.requests.triggers.iter_mut().filter(|trigger| trigger.last_word.elapsed().as_secs() > 0) {
            trigger.last_word = Instant::now();
            trigger.line.send(&Reply::Working).ok();
        }

        self.report_stall();
    }

    /// Speaks up when a request or a capture is waiting for a frame, and none has ended for some seconds.
    fn report_stall(&mut self) {
        let (requests, frames) = (&mut self.requests, self.shims.iter().map(|shim| shim.page.frames()).sum());
        if std::mem::replace(&mut requests.frames, frames) != frames {
            (requests.last_frame, requests.stall_reported) = (Some(Instant::now()), false);
        }
        let silence = requests.last_frame.unwrap_or(self.started).elapsed();
        if self.program.is_ending() || silence < UNANSWERED {
            return;
        }
        let lacks_frames = |recording: &&Recording| {
            let mut shims = self.shims.iter().filter(|shim| shim.client.page == recording.client.page);
            shims.any(|shim| shim.page.frames() < recording.first_frame + u64::from(self.config.frames))
        };
        let recording = self.recordings.iter().find(lacks_frames);
        let first_line = match recording {
            // A snapshot may take some seconds, and with `--boundary exit` the frame is the whole run.
            Some(Recording { began, client, .. })
                if began.elapsed() > UNFINISHED
                    && !requests.stall_reported
                    && self.config.boundary != Boundary::Exit =>
            {
                requests.stall_reported = true;
                format!("{} has yet to end the frame that is being captured", client.program)
            }
            None if requests.asked.take_if(|asked| asked.elapsed() > UNANSWERED).is_some() => {
                format!(
                    "no frame has followed the request for {} s; the next one will be captured",
                    UNANSWERED.as_secs()
                )
            }
            None if !requests.was_ever_asked && !requests.stall_reported && silence > UNFINISHED => {
                let Some(frame) = self.config.frame else { return };
                requests.stall_reported = true;
                format!("still waiting for frame {frame}, and no frame has ended for {} s", UNFINISHED.as_secs())
            }
            _ => return,
        };
        let lines = [vec![first_line], self.explain()].concat();
        lines.iter().for_each(|line| say!("{line}"));
        let is_stuck = |trigger: &mut Trigger| trigger.capture == recording.map(|recording| recording.number);
        for mut trigger in self.requests.triggers.extract_if(.., is_stuck) {
            trigger.line.send(&Reply::Failed(lines.clone())).ok();
        }
    }

    fn armed(&self) -> Vec<Armed> {
        let launched_pid = self.program.pid();
        let waiting = Armed {
            pid: launched_pid,
            program: self.program.name().to_owned(),
            api: None,
            frames: 0,
            launcher_pid: std::process::id(),
            launched_pid,
        };
        let rendering = self.live_shims().map(|shim| Armed {
            pid: shim.client.pid,
            program: shim.client.program.clone(),
            api: Some(explain::api_name(shim.client.layer).to_lowercase()),
            frames: shim.page.frames(),
            ..waiting.clone()
        });
        Some(rendering.collect::<Vec<_>>()).filter(|rendering| !rendering.is_empty()).unwrap_or(vec![waiting])
    }
}
