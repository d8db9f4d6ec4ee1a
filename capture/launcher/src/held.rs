//! Holds a capture back until it is plain that it is of the game.
//!
//! Before a game draws, other things do: a context that tests the driver, a launcher, a splash screen. Each of them has
//! a frame 0, and hears a request that stands. Their captures must neither be left as files nor end the run, and only
//! what happens next tells them from the first frames of a game.

use crate::clients::{Attached, Clients, Standing};
use crate::inbox::Recording;
use crate::processes;
use crate::program::Program;
use crate::receive::Written;
use retake_format::NoteKind;
use retake_runtime::STEADY_FRAMES;
use std::time::{Duration, Instant};

/// A program that still draws after this long is no splash screen, and one that has stopped for this long has stopped.
const GRACE: Duration = Duration::from_secs(3);

pub struct Held {
    pub recording: Recording,
    pub written: Written,
    since: Instant,
    /// The shim's count of frames, and when that last changed.
    progress: (u64, Instant),
    /// Once it has stopped drawing: whether the game may be yet to come.
    expects_successor: Option<bool>,
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Keep,
    /// It is of a probe, which is not worth a word.
    Drop,
    /// It is of another program than the one with this name, which does more.
    PassOver(String),
}

pub struct Circumstances<'a> {
    pub clients: &'a Clients,
    pub program: &'a Program,
    /// Whether the same shim has begun another capture since.
    pub is_repeated: bool,
    /// Whether a person or the program chose the moment, rather than `Config::frame` or a timer.
    pub is_deliberate: bool,
    /// How long another process may take to start rendering.
    pub linger: Duration,
    pub is_over: bool,
}

impl Held {
    pub fn new(recording: Recording, written: Written) -> Self {
        let since = Instant::now();
        Self { recording, written, since, progress: (0, since), expects_successor: None }
    }

    /// `None` while it is too soon to say.
    pub fn judge(&mut self, now: &Circumstances) -> Option<Verdict> {
        let crashed =
            self.written.captured.description.incomplete.as_ref().is_some_and(|end| end.call_in_flight.is_some());
        let Some(shim) = now.clients.find(&self.recording.client).filter(|_| !crashed) else {
            return Some(Verdict::Keep);
        };
        let (standing, frames) = (self.standing(shim), shim.page.frames());
        if standing < Standing::Brief && now.is_repeated && shim.page.presents() {
            return Some(Verdict::Drop);
        }
        if self.progress.0 != frames {
            self.progress = (frames, Instant::now());
        }
        let keeps_drawing = frames >= STEADY_FRAMES || self.progress.1 > self.since + GRACE;
        shim.is_lasting.set(keeps_drawing || shim.is_lasting.get());
        if keeps_drawing || (standing >= Standing::Brief && now.is_deliberate) {
            return Some(Verdict::Keep);
        }

        let quiet = self.progress.1.elapsed();
        if !now.is_over && quiet < GRACE && shim.is_alive() && !self.shares_process(now.clients, standing) {
            return None;
        }
        if let Some(rival) = rivals(now.clients, shim, standing).next() {
            let is_probe = standing == Standing::Idle || rival.client.pid == shim.client.pid;
            return Some(if is_probe { Verdict::Drop } else { Verdict::PassOver(rival.client.program.clone()) });
        }
        let expects_successor = *self.expects_successor.get_or_insert_with(|| may_have_successor(now, shim, standing));
        (now.is_over || !expects_successor || quiet >= now.linger).then_some(Verdict::Keep)
    }

    /// That of the captured frame itself, which may be below its shim's.
    fn standing(&self, shim: &Attached) -> Standing {
        let notes = &self.written.captured.description.notes;
        let is_guessed = notes.iter().any(|note| note.kind == NoteKind::Remark && note.subject == "frame boundary");
        match shim.standing() {
            shown @ (Standing::Brief | Standing::Steady) if !is_guessed => shown,
            _ if self.written.has_work => Standing::OffScreen,
            _ => Standing::Idle,
        }
    }

    /// Whether its process shows frames through the other API, so that there is nothing to wait for.
    fn shares_process(&self, clients: &Clients, standing: Standing) -> bool {
        let own = &self.recording.client;
        let mut others = clients.all().iter().filter(|other| other.client.pid == own.pid && other.client != *own);
        standing < Standing::Brief && others.any(|other| other.standing() == Standing::Steady)
    }
}

/// The shims that look more like the game. A splash screen gives way only to what came after it.
fn rivals<'a>(clients: &'a Clients, shim: &'a Attached, standing: Standing) -> impl Iterator<Item = &'a Attached> {
    let is_own = move |other: &&Attached| other.client == shim.client;
    let candidates = clients.all().iter().skip_while(move |other| standing >= Standing::Brief && !is_own(other));
    candidates.filter(move |other| !is_own(other) && other.standing() > standing)
}

/// Whether the process did no work, has ended, or has been followed by another.
fn may_have_successor(now: &Circumstances, shim: &Attached, standing: Standing) -> bool {
    let Some(own) = processes::started(shim.client.pid).filter(|_| standing > Standing::Idle) else { return true };
    let is_younger = |pid: u32| pid != shim.client.pid && processes::started(pid).is_some_and(|other| other > own);
    now.program.members().iter().any(|pid| is_younger(pid.as_raw_pid() as u32))
}
