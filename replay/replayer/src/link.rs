//! The client's end of a conversation with a replaying process, near or far.
//!
//! Threads do the reading and the writing, so that waiting can always be cancelled and a stalled line shows as silence.

use crate::Watch;
use crate::protocol::{self, Answer, PULSE, Question, Reply, Report, Request};
use retake_format::Picture;
use retake_replay::Activity;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::Duration;

/// How soon a cancellation is noticed.
const TICK: Duration = Duration::from_millis(25);

/// Takes each picture of a replay that shows them all, and cancels it by breaking.
pub type OnPicture<'a> = dyn FnMut(Picture) -> ControlFlow<()> + 'a;

/// How a question ended, if not with an answer. After the last three the link is of no more use.
pub enum End {
    Failed {
        error: crate::Error,
        is_fatal: bool,
    },
    Cancelled,
    /// Pulses came, but the work stayed at this call.
    Stalled(Option<usize>),
    Silent,
    Closed,
}

pub struct Limits {
    pub stall: Duration,
    pub silence: Duration,
}

pub struct Link {
    /// A request, and a file whose bytes follow it.
    requests: Sender<(Request, Option<io::Take<File>>)>,
    reports: Receiver<(Report, u64)>,
    /// Whether any bytes have come since it was last cleared. On a slow line, one picture takes long.
    has_heard: Arc<AtomicBool>,
    pub limits: Limits,
    /// The latest that was reported.
    pub activity: Activity,
    /// Whether a cancelled question has yet to end.
    is_behind: bool,
}

struct Heard<R> {
    input: R,
    has_heard: Arc<AtomicBool>,
}

impl<R: Read> Read for Heard<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.input.read(bytes).inspect(|_| self.has_heard.store(true, Relaxed))
    }
}

impl Link {
    pub fn new(input: impl Read + Send + 'static, mut output: impl Write + Send + 'static, limits: Limits) -> Self {
        let has_heard = Arc::default();
        let mut input = BufReader::new(Heard { input, has_heard: Arc::clone(&has_heard) });
        // With little room, the replay runs no faster than its pictures are taken.
        let ((requests, unsent), (received, reports)) =
            (channel::<(Request, Option<io::Take<File>>)>(), sync_channel(1));
        // If either fails, the other process's end says why.
        std::thread::spawn(move || -> io::Result<()> {
            for (request, file) in unsent {
                protocol::send(&mut output, &request)?;
                file.map(|mut file| io::copy(&mut file, &mut output)).transpose()?;
            }
            Ok(())
        });
        std::thread::spawn(move || {
            let next = |input: &mut _| {
                protocol::receive(input).inspect_err(|error| tracing::trace!(%error, "no more reports"))
            };
            while next(&mut input).is_ok_and(|report| received.send(report).is_ok()) {}
        });
        Self { requests, reports, has_heard, limits, activity: Activity::default(), is_behind: false }
    }

    pub fn send(&self, request: Request, following: Option<io::Take<File>>) {
        self.requests.send((request, following)).ok();
    }

    /// Waits for the end of a cancelled question, and drops what it gave. Only a fatal failure is an error.
    pub fn catch_up(&mut self, watch: &mut Watch) -> Result<(), End> {
        if self.is_behind {
            match self.follow(watch, &mut |_| ControlFlow::Continue(())) {
                Ok(_) | Err(End::Failed { is_fatal: false, .. }) => self.is_behind = false,
                Err(end) => return Err(end),
            }
        }
        Ok(())
    }

    /// The answer, and its size in bytes. Call [`Self::catch_up`] first.
    pub fn ask(
        &mut self,
        question: &Question,
        watch: &mut Watch,
        on_picture: &mut OnPicture,
    ) -> Result<(Answer<Reply>, u64), End> {
        self.activity = Activity::default();
        self.send(Request::Ask(question.clone()), None);
        let answer = self.follow(watch, on_picture);
        if let Err(End::Cancelled) = answer {
            self.send(Request::Cancel, None);
            self.is_behind = true;
        }
        answer
    }

    fn follow(&mut self, watch: &mut Watch, on_picture: &mut OnPicture) -> Result<(Answer<Reply>, u64), End> {
        // Pulses and ticks are counted in place of time, so that being suspended is not taken for a hang.
        let (mut last_beats, mut stalled, mut silent) = (0, Duration::ZERO, Duration::ZERO);
        loop {
            let report = self.reports.recv_timeout(TICK);
            silent = if self.has_heard.swap(false, Relaxed) { Duration::ZERO } else { silent + TICK };
            let flow = match report {
                Ok((Report::Answer(answer), bytes)) => return Ok((answer, bytes)),
                Ok((Report::Failed { error, is_fatal }, _)) => return Err(End::Failed { error, is_fatal }),
                Ok((Report::Picture(picture), _)) => on_picture(picture),
                Ok((Report::Pulse { beats, call, activity }, _)) => {
                    stalled = if beats == last_beats { stalled + PULSE } else { Duration::ZERO };
                    (last_beats, self.activity) = (beats, activity);
                    if stalled > self.limits.stall {
                        return Err(End::Stalled(call));
                    }
                    watch(&self.activity)
                }
                Err(RecvTimeoutError::Timeout) if silent > self.limits.silence => return Err(End::Silent),
                Err(RecvTimeoutError::Timeout) => watch(&self.activity),
                Err(RecvTimeoutError::Disconnected) => return Err(End::Closed),
            };
            if flow.is_break() {
                return Err(End::Cancelled);
            }
        }
    }
}
