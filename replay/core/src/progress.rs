use crate::Error;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

thread_local!(static THREADS_CALL: Cell<Option<usize>> = const { Cell::new(None) });

/// What a replayer is doing, for a progress bar, a watchdog or a crash report on another thread.
#[derive(Default)]
pub struct Progress {
    /// The call's position plus one, or 0.
    call: AtomicU64,
    beats: AtomicU64,
    activity: Mutex<Activity>,
    is_cancelled: AtomicBool,
    on_new_activity: OnceLock<fn()>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Activity {
    /// Such as "timing draws".
    pub name: String,
    pub done: u64,
    pub total: u64,
}

impl Progress {
    /// The position of a call that is Retake's own, on which no crash is to be blamed.
    pub const OWN_CALL: usize = usize::MAX;

    /// Notes the call that goes to the driver next, counting the setup calls and then the frame calls. Cheap enough
    /// for every call.
    pub fn enter_call(&self, position: usize) {
        self.call.store((position as u64).wrapping_add(1), Relaxed);
        self.beat();
    }

    /// For a thread that makes calls beside others, so that a crash on it is blamed on its own call.
    pub fn enter_call_on_this_thread(position: usize) {
        THREADS_CALL.set(Some(position));
    }

    pub fn report(&self, name: &str, done: usize, total: usize) {
        self.call.store(0, Relaxed);
        self.beat();
        let activity = Activity { name: name.to_owned(), done: done as u64, total: total as u64 };
        let is_new = self.activity.lock().is_ok_and(|mut last| std::mem::replace(&mut *last, activity).name != name);
        self.on_new_activity.get().filter(|_| is_new).inspect(|tell| tell());
    }

    /// Has `tell` called before each new kind of work begins, so that a crash in it is never blamed on the one before.
    /// Only the first that is given counts.
    pub fn on_new_activity(&self, tell: fn()) {
        self.on_new_activity.get_or_init(|| tell);
    }

    /// Reports, and fails if the work has been cancelled. Call it only between passes, where a player can stop.
    pub fn step(&self, name: &str, done: usize, total: usize) -> Result<(), Error> {
        self.report(name, done, total);
        if self.is_cancelled() { Err(Error::Request("cancelled".into())) } else { Ok(()) }
    }

    pub fn set_cancelled(&self, is_cancelled: bool) {
        self.is_cancelled.store(is_cancelled, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    fn beat(&self) {
        self.beats.store(self.beats.load(Relaxed) + 1, Relaxed);
    }

    /// The latest call since the last report. Safe to ask in a signal handler.
    pub fn call(&self) -> Option<usize> {
        THREADS_CALL.get().or(self.call.load(Relaxed).checked_sub(1).map(|position| position as usize))
    }

    /// A number that changes for as long as the replayer gets anywhere.
    pub fn beats(&self) -> u64 {
        self.beats.load(Relaxed)
    }

    pub fn activity(&self) -> Activity {
        self.activity.lock().map(|activity| activity.clone()).unwrap_or_default()
    }
}
