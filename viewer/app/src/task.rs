//! Work on another thread, with progress. Dropping a task cancels it.

use crate::{Host, Outcome};
use eframe::egui::{Context, Ui};
use retake_replay::Activity;
use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};

/// The working thread's end of a task.
pub struct Watch {
    activity: Mutex<Activity>,
    cancelled: AtomicBool,
    context: Context,
}

impl Watch {
    /// Shows progress, and says whether to go on.
    pub fn report(&self, activity: Activity) -> ControlFlow<()> {
        let mut shown = self.activity.lock().unwrap_or_else(PoisonError::into_inner);
        // The window shares the GPU with what is being timed, so it redraws only for a new step, and late.
        if *shown != activity {
            let delay = if shown.name == activity.name { 2.5 } else { 0.1 };
            self.context.request_repaint_after_secs(delay);
            *shown = activity;
        }
        if self.cancelled.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Starts tasks.
#[derive(Clone)]
pub struct Workers {
    pub host: Arc<dyn Host>,
    pub context: Context,
    /// How many have started, and how many have ended.
    counts: Arc<[AtomicUsize; 2]>,
    /// How many had ended when this frame began. The results of later ones may not have been shown.
    shown: usize,
}

impl Workers {
    pub fn new(host: Arc<dyn Host>, context: Context) -> Self {
        Self { host, context, counts: Arc::default(), shown: 0 }
    }

    pub fn are_busy(&self) -> bool {
        self.counts[0].load(Relaxed) > self.shown
    }

    pub fn begin_frame(&mut self) {
        self.shown = self.counts[1].load(Acquire);
    }

    pub fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Host, &Watch) -> Outcome<T> + Send + 'static,
    ) -> Task<T> {
        let (sender, receiver) = mpsc::channel();
        let (activity, cancelled) = Default::default();
        let watch = Arc::new(Watch { activity, cancelled, context: self.context.clone() });
        let (host, watched, counts) = (Arc::clone(&self.host), Arc::clone(&watch), Arc::clone(&self.counts));
        counts[0].fetch_add(1, Relaxed);
        std::thread::spawn(move || {
            // A panic drops the sender, and that is how the task learns of it.
            std::panic::catch_unwind(AssertUnwindSafe(|| { sender }.send(work(&*host, &watched)))).ok();
            counts[1].fetch_add(1, Release);
            watched.context.request_repaint();
        });
        Task::Running(Running { receiver, watch })
    }
}

pub enum Task<T> {
    Running(Running<T>),
    Done(T),
    Failed(String),
}

pub struct Running<T> {
    receiver: Receiver<Outcome<T>>,
    watch: Arc<Watch>,
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.watch.cancelled.store(true, Relaxed);
    }
}

impl<T> Task<T> {
    /// The result, if it has come.
    pub fn poll(&mut self) -> Option<&mut T> {
        if let Self::Running(running) = self {
            match running.receiver.try_recv() {
                Ok(outcome) => *self = outcome.map_or_else(Self::Failed, Self::Done),
                Err(TryRecvError::Disconnected) => *self = Self::Failed("an error in Retake stopped this".into()),
                Err(TryRecvError::Empty) => {}
            }
        }
        if let Self::Done(result) = self { Some(result) } else { None }
    }

    pub fn failure(&self) -> Option<&str> {
        if let Self::Failed(message) = self { Some(message) } else { None }
    }

    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running(_))
    }

    /// The result; or in its place on screen, the progress or the failure.
    pub fn show(&mut self, ui: &mut Ui) -> Option<&mut T> {
        self.poll();
        match self {
            Self::Running(running) => {
                let activity = running.watch.activity.lock().unwrap_or_else(PoisonError::into_inner).clone();
                if ui.horizontal_wrapped(|ui| progress(ui, &activity)).inner {
                    *self = Self::Failed("Cancelled.".into());
                }
            }
            Self::Failed(message) => crate::widgets::failure(ui, message),
            Self::Done(_) => {}
        }
        self.poll()
    }
}

/// The task of the last thing that was asked for.
pub struct Latest<K, T>(Option<(K, Task<T>)>);

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, T> Latest<K, T> {
    pub fn of(&mut self, key: K, start: impl FnOnce() -> Task<T>) -> &mut Task<T> {
        self.0.take_if(|(own, _)| *own != key);
        &mut self.0.get_or_insert_with(|| (key, start())).1
    }
}

/// Returns whether the user cancelled.
fn progress(ui: &mut Ui, activity: &Activity) -> bool {
    let cancelled = ui.button("Cancel").clicked();
    if activity.total > 0 {
        let done = activity.done as f32 / activity.total as f32;
        ui.add(eframe::egui::ProgressBar::new(done).desired_width(140.0).desired_height(8.0));
    }
    ui.label(format!("{}…", if activity.name.is_empty() { "working" } else { &activity.name }));
    cancelled
}
