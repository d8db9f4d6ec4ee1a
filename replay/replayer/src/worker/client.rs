//! The worker's tie to its client: questions come in, and a pulse and the answers go out.

use crate::Error;
use crate::protocol::{self, PULSE, Question, Report, Request};
use retake_replay::Progress;
use std::io::{self, BufReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

const PATIENCE_WHEN_CANCELLED: Duration = Duration::from_secs(5);

static CLIENT: OnceLock<Client> = OnceLock::new();

pub struct Client {
    /// A question that stops reporting here is taken to hang.
    pub progress: Progress,
    socket: UnixStream,
    /// Whether a question is open. Whoever writes to the socket holds this.
    is_waiting: Mutex<bool>,
    asked: Condvar,
}

impl Client {
    /// On standard input. From here on, a panic is reported to the client.
    pub fn connect() -> (&'static Self, Receiver<Question>) {
        let Ok(socket) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from) else { leave() };
        let (progress, is_waiting, asked) = Default::default();
        let client = CLIENT.get_or_init(|| Self { progress, socket, is_waiting, asked });
        client.progress.on_new_activity(|| _ = CLIENT.get().inspect(|client| client.send(&client.pulse())));
        std::panic::set_hook(Box::new(|panic| {
            let fault = panic.to_string().replace('\n', " ");
            client.die(Error::Failed(format!("an internal fault stopped the replay: {fault}")))
        }));
        let (sender, questions) = channel();
        std::thread::spawn(move || client.listen(&sender));
        std::thread::spawn(|| client.keep_pulse());
        (client, questions)
    }

    /// It waits while the client is behind.
    pub fn send(&self, report: &Report) {
        let mut is_waiting = self.lock();
        *is_waiting &= !matches!(report, Report::Answer(_) | Report::Failed { .. });
        self.write(report);
    }

    pub fn die(&self, error: Error) -> ! {
        self.send(&Report::Failed { error, is_fatal: true });
        leave()
    }

    /// With no client, there is nothing left to do.
    fn listen(&self, questions: &Sender<Question>) -> ! {
        let mut input = BufReader::new(&self.socket);
        loop {
            match protocol::receive(&mut input) {
                Ok((Request::Ask(question), _)) => {
                    self.progress.set_cancelled(false);
                    *self.lock() = true;
                    self.asked.notify_one();
                    questions.send(question).ok();
                }
                Ok((Request::Cancel, _)) => self.progress.set_cancelled(true),
                Ok((Request::Load { .. }, _)) | Err(_) => leave(),
            }
        }
    }

    /// It also ends a cancelled question that gets nowhere, since the client no longer watches that.
    fn keep_pulse(&self) -> ! {
        let (mut last_beats, mut stalled) = (0, Duration::ZERO);
        loop {
            let turn = self.asked.wait_while(self.lock(), |is_waiting| !*is_waiting);
            self.write(&self.pulse());
            drop(turn);
            let is_stuck = self.progress.is_cancelled() && self.progress.beats() == last_beats;
            (last_beats, stalled) = (self.progress.beats(), if is_stuck { stalled + PULSE } else { Duration::ZERO });
            if stalled > PATIENCE_WHEN_CANCELLED {
                leave();
            }
            std::thread::sleep(PULSE);
        }
    }

    fn pulse(&self) -> Report {
        let progress = &self.progress;
        Report::Pulse { beats: progress.beats(), call: progress.call(), activity: progress.activity() }
    }

    fn lock(&self) -> MutexGuard<'_, bool> {
        self.is_waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, report: &Report) {
        if protocol::send(&self.socket, report).is_err() {
            leave();
        }
    }
}

/// Ends the process without the drivers' exit handlers, which may crash or hang.
pub fn leave() -> ! {
    // SAFETY: `_exit` has no precondition.
    unsafe { libc::_exit(0) }
}
