//! Each context's batch of work, and the one GPU that all of them are sent to.

use gpu_model::{Gpu, Step, Trait, clock, options};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock};

static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Mutex::new(Gpu::new(options(), clock::now_ns())));
static CONTEXTS: Mutex<BTreeMap<usize, Context>> = Mutex::new(BTreeMap::new());
/// For how long the GPU works on all that it has been sent.
pub static BUSY_NS: AtomicU64 = AtomicU64::new(0);

thread_local!(static CURRENT: Cell<usize> = const { Cell::new(0) });

/// When the GPU passes a point in the work, which is known once that point's batch is sent.
pub type Moment = Arc<OnceLock<u64>>;

/// When a query's result is ready, and for a timer what it measures.
#[derive(Clone)]
pub enum Query {
    Timestamp(Moment),
    Elapsed(Moment, Moment),
    Other(Moment),
}

#[derive(Default)]
pub struct Context {
    steps: Vec<Step>,
    /// With their positions among the steps.
    moments: Vec<(usize, Moment)>,
    draws: u64,
    /// When the last batch that was sent ends.
    idle_from_ns: u64,
    pub in_primitive: bool,
    pub queries: BTreeMap<u32, Query>,
    /// By target and index: the name of each query that is running, and when it began.
    pub running: BTreeMap<(u32, u32), (u32, Moment)>,
    /// When the last frame that was swapped is finished.
    pub swapped_ns: u64,
    /// When the window has a buffer to draw to again, if no call has waited for that yet.
    pub back_buffer_ns: Option<u64>,
    /// No batch starts before this.
    pub held_until_ns: u64,
}

pub fn gpu() -> MutexGuard<'static, Gpu> {
    GPU.lock().unwrap()
}

/// `work` must not wait, since it holds up every other context.
pub fn with_current<T>(work: impl FnOnce(&mut Context) -> T) -> T {
    work(CONTEXTS.lock().unwrap().entry(CURRENT.get()).or_default())
}

pub fn set_current(handle: usize) {
    if CURRENT.get() != handle {
        with_current(Context::send);
        CURRENT.set(handle);
    }
}

pub fn finish() {
    clock::wait_until(with_current(Context::send));
}

/// Sends the batch if the moment is still in it. `None` if it is in another context's.
pub fn time_of(moment: &Moment) -> Option<u64> {
    if moment.get().is_none() {
        with_current(Context::send);
    }
    moment.get().copied()
}

impl Context {
    /// Like iris, it sends a full batch as the next draw begins. A timestamp before that draw is then in the earlier one.
    pub fn add_work(&mut self, step: Step) {
        if options().number(Trait::Batching).is_some_and(|limit| self.draws >= limit) {
            self.send();
        }
        self.draws += 1;
        self.add(step);
    }

    pub fn add(&mut self, step: Step) {
        self.steps.push(step);
        if !options().has(Trait::Batching) {
            self.send();
        }
    }

    pub fn mark(&mut self) -> Moment {
        let moment = Moment::default();
        self.moments.push((self.steps.len(), moment.clone()));
        self.add(Step::Timestamp);
        moment
    }

    /// Returns when the context's work ends.
    pub fn send(&mut self) -> u64 {
        if !self.steps.is_empty() {
            let batch = gpu().run(0, clock::now_ns().max(self.held_until_ns), &self.steps);
            BUSY_NS.fetch_add(batch.end_ns - batch.start_ns, Relaxed);
            self.moments.drain(..).for_each(|(step, moment)| _ = moment.set(batch.steps_ns[step]));
            self.steps.clear();
            (self.draws, self.idle_from_ns) = (0, batch.end_ns);
        }
        self.idle_from_ns
    }
}
