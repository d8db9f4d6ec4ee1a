use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What a replayer is doing, for a progress bar, a watchdog or a crash report on another thread.
#[derive(Default)]
pub struct Progress {
    /// The call's position plus one, or 0.
    call: AtomicU64,
    beats: AtomicU64,
    activity: Mutex<Activity>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Activity {
    /// Such as "timing draws".
    pub name: String,
    pub done: u64,
    pub total: u64,
}

impl Progress {
    /// Notes the call that goes to the driver next, counting the setup calls and then the frame calls. Cheap enough
    /// for every call.
    pub fn enter_call(&self, position: usize) {
        self.call.store(position as u64 + 1, Relaxed);
        self.beat();
    }

    pub fn report(&self, name: &str, done: usize, total: usize) {
        self.call.store(0, Relaxed);
        self.beat();
        if let Ok(mut activity) = self.activity.lock() {
            *activity = Activity { name: name.to_owned(), done: done as u64, total: total as u64 };
        }
    }

    fn beat(&self) {
        self.beats.store(self.beats.load(Relaxed) + 1, Relaxed);
    }

    /// The latest call since the last report. Safe to ask in a signal handler.
    pub fn call(&self) -> Option<usize> {
        self.call.load(Relaxed).checked_sub(1).map(|position| position as usize)
    }

    /// A number that changes for as long as the replayer gets anywhere.
    pub fn beats(&self) -> u64 {
        self.beats.load(Relaxed)
    }

    pub fn activity(&self) -> Activity {
        self.activity.lock().map(|activity| activity.clone()).unwrap_or_default()
    }
}
