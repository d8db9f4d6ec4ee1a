//! Follows each request for a capture until one is made, or it is plain that none is coming.

use crate::clients::{Clients, Standing};
use crate::control::{Connection, Reply};
use crate::event::Stall;
use crate::inbox::{Outcome, Recording};
use retake_runtime::{Boundary, Config};
use std::time::{Duration, Instant};

/// A request that no capture follows for this long is reported.
const UNANSWERED: Duration = Duration::from_secs(4);

/// So is a frame that lasts this long, if it is being captured or a scheduled frame is waiting behind it.
const UNFINISHED: Duration = Duration::from_secs(10);

pub struct Requests {
    /// When a capture was asked for that has not begun.
    asked: Option<Instant>,
    /// A request stands for each process that starts to render, until the game has answered it.
    pub standing: bool,
    /// Whether the hotkey or `retake trigger` has been used.
    pub was_asked_by_hand: bool,
    pub was_ever_asked: bool,
    triggers: Vec<Trigger>,
    /// The frames and the recorded bytes of all shims together, and when that number last changed.
    progress: u64,
    last_frame: Instant,
    stall_reported: bool,
}

/// Another process that is waiting for its capture.
struct Trigger {
    connection: Connection,
    pid: Option<u32>,
    /// The number of the capture that began for it.
    capture: Option<u64>,
    /// Whether that capture is of a program that had shown frames. Otherwise the first that is kept will do.
    is_sure: bool,
    asked: Instant,
    last_reply: Instant,
}

impl Requests {
    pub fn new() -> Self {
        Self {
            asked: None,
            standing: false,
            was_asked_by_hand: false,
            was_ever_asked: false,
            triggers: Vec::new(),
            progress: 0,
            last_frame: Instant::now(),
            stall_reported: false,
        }
    }

    pub fn asked_now(&mut self) {
        self.asked.get_or_insert_with(Instant::now);
        self.was_ever_asked = true;
    }

    pub fn add_trigger(&mut self, connection: Connection, pid: Option<u32>) {
        self.asked_now();
        self.was_asked_by_hand = true;
        let asked = Instant::now();
        self.triggers.push(Trigger { connection, pid, capture: None, is_sure: false, asked, last_reply: asked });
    }

    /// Call often: a trigger that hears nothing takes the launcher for dead.
    pub fn keep_triggers_waiting(&mut self) {
        for trigger in self.triggers.iter_mut().filter(|trigger| trigger.last_reply.elapsed().as_secs() > 0) {
            trigger.last_reply = Instant::now();
            trigger.connection.reply(&Reply::Working);
        }
    }

    /// Turns away those that wait for this capture, or with `None` for one to begin.
    pub fn fail_triggers(&mut self, capture: Option<u64>, lines: &[String]) {
        for mut trigger in self.triggers.extract_if(.., |trigger| trigger.capture == capture) {
            trigger.connection.reply(&Reply::Failed(lines.to_vec()));
        }
    }

    pub fn capture_began(&mut self, recording: &Recording, standing: Standing) {
        let mut waiting = self.triggers.iter_mut().filter(|trigger| trigger.capture.is_none());
        if let Some(trigger) = waiting.find(|trigger| trigger.pid.is_none_or(|pid| pid == recording.client.pid)) {
            (trigger.capture, trigger.is_sure) = (Some(recording.number), standing >= Standing::Brief);
        }
        self.standing &= standing < Standing::Steady;
        self.was_ever_asked = true;
        self.asked = self.triggers.iter().any(|trigger| trigger.capture.is_none()).then(Instant::now);
    }

    pub fn capture_ended(&mut self, recording: &Recording, outcome: Option<&Outcome>) {
        self.standing &= outcome.is_none();
        let will_do = |trigger: &Trigger| {
            let is_its_process = trigger.pid.is_none_or(|pid| pid == recording.client.pid);
            outcome.is_some() && !trigger.is_sure && is_its_process && trigger.asked <= recording.began
        };
        let own = self.triggers.iter().position(|trigger| trigger.capture == Some(recording.number));
        let Some(position) = own.or_else(|| self.triggers.iter().position(will_do)) else { return };
        let reply = match outcome {
            Some(Ok(captured)) if captured.is_complete() => match std::path::absolute(&captured.path) {
                Ok(path) => path.into_os_string().into_string().map_or_else(Reply::CapturedAt, Reply::Captured),
                Err(error) => Reply::Failed(vec![format!("{captured}, but its folder has no path: {error}")]),
            },
            Some(Ok(partial)) => Reply::Failed(vec![partial.to_string()]),
            Some(Err(failed)) => Reply::Failed(vec![failed.to_string()]),
            // This shim will try again, or another will.
            None => {
                (self.triggers[position].capture, self.triggers[position].is_sure) = (None, false);
                return self.asked_now();
            }
        };
        self.triggers.remove(position).connection.reply(&reply);
        self.asked.take_if(|_| self.triggers.is_empty() && own.is_none());
    }

    /// Call often. Gives each stall once, with the number of the capture that is stuck, if one is.
    pub fn find_stall(
        &mut self,
        config: &Config,
        clients: &Clients,
        recordings: &[Recording],
    ) -> Option<(Stall, Option<u64>)> {
        // A large snapshot is slow, but it keeps writing.
        let progress = clients.all().iter().map(|shim| shim.page.frames() + shim.page.recorded_bytes()).sum();
        if std::mem::replace(&mut self.progress, progress) != progress {
            (self.last_frame, self.stall_reported) = (Instant::now(), false);
        }
        let silence = self.last_frame.elapsed();
        if silence < UNANSWERED {
            return None;
        }
        let lacks_frames = |recording: &&Recording| {
            let end = recording.first_frame + u64::from(config.frames);
            clients.find(&recording.client).is_some_and(|shim| shim.page.frames() < end)
                && !clients.is_outdone(&recording.client)
        };
        match recordings.iter().find(lacks_frames) {
            // A snapshot may take some seconds, and with `Boundary::Exit` the frame is the whole run.
            Some(Recording { began, client, number, .. })
                if began.elapsed() > UNFINISHED && !self.stall_reported && config.boundary != Boundary::Exit =>
            {
                self.stall_reported = true;
                Some((Stall::Capture { program: client.program.clone() }, Some(*number)))
            }
            None if self.asked.take_if(|asked| asked.elapsed() > UNANSWERED).is_some() => {
                Some((Stall::Request { waited: UNANSWERED }, None))
            }
            None if !self.was_ever_asked && !self.stall_reported && silence > UNFINISHED => {
                let frame = config.frame?;
                self.stall_reported = true;
                Some((Stall::Scheduled { frame, waited: UNFINISHED }, None))
            }
            _ => None,
        }
    }
}
