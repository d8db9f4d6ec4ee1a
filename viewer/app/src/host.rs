//! Who does the viewer's replays.

use crate::{Outcome, Watch};
use retake_format::{Call, Capture, Outline, Picture};
use retake_replay::edits::{Edit, Refusal, Tried};
use retake_replay::inspect::Query;
use retake_replay::{Activity, Inspection, Look, Measurements, PictureCheck};
use retake_replayer::{Answer, Error, Machine, MeasureOptions, Replayer};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// The open capture, and the one that it is compared with.
const KEPT: usize = 2;
/// Measuring that gave way begins again after so many pauses with no question.
const QUIET: (u32, Duration) = (15, Duration::from_millis(100));

/// The work that needs to know the APIs. A replay reports to its [`Watch`], and fails once that says to stop.
pub trait Host: Send + Sync {
    fn outline(&self, capture: &Capture) -> Outcome<Outline>;
    fn call_text(&self, capture: &Capture, call: &Call) -> String;
    fn measure(&self, capture: &Path, experiments: bool, watch: &Watch) -> Outcome<Measurements>;
    /// The draw's target just after it.
    fn target(&self, capture: &Path, draw: usize, watch: &Watch) -> Outcome<Picture>;
    fn inspect(&self, capture: &Path, query: Query, watch: &Watch) -> Outcome<Inspection>;

    /// The times alone, to show while `measure` works. `None` if they would come no sooner.
    fn time(&self, _capture: &Path, _watch: &Watch) -> Outcome<Option<Measurements>> {
        Ok(None)
    }

    fn try_edits(&self, _capture: &Path, _edits: Vec<Edit>, _watch: &Watch) -> Outcome<Answer<Result<Tried, Refusal>>> {
        Err("this viewer's host cannot try changes".into())
    }

    /// Measures one draw, with experiments.
    fn examine(&self, capture: &Path, _draw: usize, watch: &Watch) -> Outcome<Measurements> {
        self.measure(capture, true, watch)
    }

    /// Questions about this path are from now on about the file that it names now.
    fn open(&self, _capture: &Path) -> Outcome<()> {
        Ok(())
    }

    /// What is shown of a draw when it is selected. By default, it is put together from three questions.
    fn look(&self, capture: &Path, draw: usize, watch: &Watch) -> Outcome<Answer<Look>> {
        let coverage = match self.inspect(capture, Query::Coverage(vec![draw]), watch)? {
            Inspection::Coverage(mut found) => found.pop().flatten(),
            _ => None,
        };
        let details = self.inspect(capture, Query::Draw(draw), watch).and_then(|inspection| match inspection {
            Inspection::Draw(details) => Ok(details),
            _ => Err("the host answered another question".into()),
        });
        let value = Look { target: self.target(capture, draw, watch), coverage, details };
        Ok(Answer { value, picture: PictureCheck::unchecked("this viewer's host makes no comparison") })
    }
}

/// The host that keeps a [`Replayer`] for each open capture.
pub struct Replayers {
    machine: Machine,
    device: Option<String>,
    /// The one that was used last stands last.
    open: Mutex<VecDeque<Kept>>,
    /// How many questions the user is waiting for.
    awaited: AtomicUsize,
}

struct Kept {
    path: PathBuf,
    version: Option<FileVersion>,
    replayer: Arc<Replayer>,
}

/// A file's inode, size and time of change.
type FileVersion = (u64, u64, i64, i64);

fn version(path: &Path) -> Option<FileVersion> {
    path.metadata().ok().map(|file| (file.ino(), file.len(), file.mtime(), file.mtime_nsec()))
}

impl Replayers {
    pub fn new(machine: Machine, device: Option<String>) -> Self {
        Self { machine, device, open: Mutex::default(), awaited: AtomicUsize::new(0) }
    }

    /// The one that is kept for the path if it `is_current`, or else a new one.
    fn replayer(&self, path: &Path, is_current: impl Fn(&Kept) -> bool) -> Result<Arc<Replayer>, Error> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let found = open.iter().position(|kept| kept.path == path).and_then(|at| open.remove(at));
        let new = || {
            let replayer = Arc::new(Replayer::open(&self.machine, path, self.device.as_deref())?);
            Ok::<_, Error>(Kept { path: path.to_owned(), version: version(path), replayer })
        };
        let kept = found.filter(is_current).map_or_else(new, Ok)?;
        let replayer = Arc::clone(&kept.replayer);
        open.push_back(kept);
        if open.len() > KEPT {
            open.pop_front();
        }
        Ok(replayer)
    }

    fn ask<T>(
        &self,
        path: &Path,
        watch: &Watch,
        question: impl FnOnce(&Replayer, &mut retake_replayer::Watch) -> Result<T, Error>,
    ) -> Outcome<T> {
        self.awaited.fetch_add(1, Relaxed);
        let replayer = self.replayer(path, |_| true);
        let answer = replayer.and_then(|it| question(&it, &mut |activity| watch.report(activity.clone())));
        self.awaited.fetch_sub(1, Relaxed);
        answer.map_err(|error| format!("{}: {error}", path.display()))
    }

    /// For a long question. It gives way to any other, and begins again when the user has stopped asking: two replays
    /// at once would spoil its times.
    fn ask_patiently<T>(
        &self,
        path: &Path,
        watch: &Watch,
        question: impl Fn(&Replayer, &mut retake_replayer::Watch) -> Result<T, Error>,
    ) -> Outcome<T> {
        let is_awaited = || self.awaited.load(Relaxed) > 0;
        let mut report =
            |activity: &Activity| if is_awaited() { ControlFlow::Break(()) } else { watch.report(activity.clone()) };
        loop {
            match self.replayer(path, |_| true).and_then(|replayer| question(&replayer, &mut report)) {
                Err(Error::Cancelled) => {}
                answer => return answer.map_err(|error| format!("{}: {error}", path.display())),
            }
            let mut quiet = 0;
            while quiet < QUIET.0 {
                if watch
                    .report(Activity { name: "measuring waits while you look".into(), ..Activity::default() })
                    .is_break()
                {
                    return Err(Error::Cancelled.to_string());
                }
                std::thread::sleep(QUIET.1);
                quiet = if is_awaited() { 0 } else { quiet + 1 };
            }
        }
    }
}

impl Host for Replayers {
    fn outline(&self, capture: &Capture) -> Outcome<Outline> {
        retake_replayer::outline(capture).map_err(|error| error.to_string())
    }

    fn call_text(&self, capture: &Capture, call: &Call) -> String {
        retake_report::calls::call_text(capture, call)
    }

    fn measure(&self, capture: &Path, experiments: bool, watch: &Watch) -> Outcome<Measurements> {
        let options = if experiments { MeasureOptions::default() } else { MeasureOptions::WITHOUT_EXPERIMENTS };
        self.ask_patiently(capture, watch, |replayer, watch| replayer.measure(&options, watch))
    }

    fn time(&self, capture: &Path, watch: &Watch) -> Outcome<Option<Measurements>> {
        self.ask_patiently(capture, watch, Replayer::time).map(Some)
    }

    fn try_edits(&self, capture: &Path, edits: Vec<Edit>, watch: &Watch) -> Outcome<Answer<Result<Tried, Refusal>>> {
        self.ask(capture, watch, |replayer, watch| replayer.try_edits(edits, watch))
    }

    fn examine(&self, capture: &Path, draw: usize, watch: &Watch) -> Outcome<Measurements> {
        self.ask(capture, watch, |replayer, watch| replayer.examine(draw, watch))
    }

    fn target(&self, capture: &Path, draw: usize, watch: &Watch) -> Outcome<Picture> {
        self.ask(capture, watch, |replayer, watch| Ok(replayer.target(draw, watch)?.value))
    }

    fn inspect(&self, capture: &Path, query: Query, watch: &Watch) -> Outcome<Inspection> {
        self.ask(capture, watch, |replayer, watch| Ok(replayer.inspect(query, watch)?.value))
    }

    fn open(&self, capture: &Path) -> Outcome<()> {
        let opened = self.replayer(capture, |kept| kept.version == version(capture));
        opened.map(drop).map_err(|error| format!("{}: {error}", capture.display()))
    }

    fn look(&self, capture: &Path, draw: usize, watch: &Watch) -> Outcome<Answer<Look>> {
        self.ask(capture, watch, |replayer, watch| replayer.look(draw, watch))
    }
}
