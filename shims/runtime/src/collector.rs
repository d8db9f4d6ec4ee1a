//! Gathers the live timeline, from any thread, in bounded memory. A shim keeps one in a `static`.
//!
//! - In a frame that began in [`Phase::Measuring`](crate::Phase), put [`Collector::enter`] and [`Collector::leave`]
//!   around each call of the program's, and give [`Collector::gpu`] each interval once it is known, however late.
//! - At every boundary, measured or not, call [`Collector::end_frame`] once the present has returned and been left.
//!   Under `monitor`, call [`Collector::send_if_due`] next; and at exit, end the last frame and [`Collector::send`].
//! - When a recording starts, wait for the intervals outstanding and call [`Collector::attach`], before the snapshot.

mod annotations;

use crate::wire::{self, Message};
use crate::{RawStack, Recording, Session, now_ns, thread_number};
use annotations::Annotations;
use retake_format::live::{ATTACHMENT, CallTotal, Frame, GpuInterval, Span, SpanKind, Timeline};
use retake_format::{Note, NoteKind};
use std::cell::Cell;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// Threads share this many locks, so that those which record side by side rarely meet.
const LANES: usize = 16;
/// A shorter call is only counted.
const SHORTEST_SPAN_NS: u64 = 20_000;
/// A pause between two calls is checked for sleep from this length on.
const SHORTEST_SLEEP_NS: u64 = 400_000;
/// Reading a thread's CPU time is a system call, so it is done no oftener than this.
const CPU_CLOCK_PERIOD_NS: u64 = 100_000;
/// GPU intervals nearer than this are joined.
const SHORTEST_GAP_NS: u64 = 2_000;
/// Of spans in a lane, and of GPU intervals.
const MAX_ENTRIES: usize = 1 << 16;
/// Outside `monitor`, only the latest frames are kept: enough to last this long, within these bounds.
const KEPT_NS: u64 = 250_000_000;
const KEPT_FRAMES: std::ops::RangeInclusive<usize> = 4..=30;
/// Under `--on-hitch`, as much as a second more than this is kept, so that forgetting is rare.
const ROLLING_NS: u64 = 3_000_000_000;
const ROLLING_FRAMES: std::ops::RangeInclusive<usize> = 8..=1000;
const SEND_PERIOD_NS: u64 = 100_000_000;

pub struct Collector {
    lanes: [Mutex<Lane>; LANES],
    shared: Mutex<Shared>,
    annotations: Mutex<Annotations>,
}

/// A call in progress.
#[derive(Clone, Copy)]
pub struct Entered {
    pub start_ns: u64,
}

struct Lane {
    spans: Vec<Span>,
    /// By command id; those in use are listed in `called`.
    totals: Vec<Total>,
    called: Vec<usize>,
    overflowed: bool,
}

#[derive(Clone, Copy, Default)]
struct Total {
    name: &'static str,
    count: u64,
    total_ns: u64,
    longest_ns: u64,
}

struct Shared {
    gpu_method: Option<&'static str>,
    lacks_query_results: bool,
    frames: Vec<Ended>,
    gpu: Vec<GpuInterval>,
    /// The end of the last frame, or 0 before there is one.
    frame_start_ns: u64,
    overhead_ns: u64,
    notes: Vec<Note>,
    last_sent_ns: u64,
    monitoring: bool,
    rolling: bool,
    measuring: bool,
}

struct Ended {
    frame: Frame,
    totals: Vec<Total>,
    overhead_ns: u64,
}

#[derive(Clone, Copy)]
struct ThreadClock {
    left_ns: u64,
    read_ns: u64,
    cpu_ns: u64,
}

thread_local!(static CLOCK: Cell<ThreadClock> = const { Cell::new(ThreadClock { left_ns: 0, read_ns: 0, cpu_ns: 0 }) });

/// What one `enter` and `leave` cost on this machine.
static CALL_COST_NS: LazyLock<u64> = LazyLock::new(|| {
    let (collector, clock) = (Collector::new(), CLOCK.get());
    let hundred = |_| {
        let start = now_ns();
        (0..100).for_each(|_| _ = collector.leave(collector.enter(), 0, "", SpanKind::Other));
        now_ns() - start
    };
    let cost = (0..3).map(hundred).min().unwrap_or(0) / 100;
    CLOCK.set(clock);
    cost
});

impl Default for Collector {
    fn default() -> Self {
        Self::new()
    }
}

impl Collector {
    pub const fn new() -> Self {
        Self {
            lanes: [const {
                Mutex::new(Lane { spans: Vec::new(), totals: Vec::new(), called: Vec::new(), overflowed: false })
            }; LANES],
            shared: Mutex::new(Shared {
                gpu_method: None,
                lacks_query_results: false,
                frames: Vec::new(),
                gpu: Vec::new(),
                frame_start_ns: 0,
                overhead_ns: 0,
                notes: Vec::new(),
                last_sent_ns: 0,
                monitoring: false,
                rolling: false,
                measuring: false,
            }),
            annotations: Mutex::new(Annotations::NONE),
        }
    }

    /// Call once the session is attached: frame 0 starts now.
    pub fn start(&self, session: &Session) {
        let mut shared = lock(&self.shared);
        (shared.frame_start_ns, shared.monitoring) = (now_ns(), session.config().monitor);
        shared.rolling = session.config().on_hitch.is_some();
    }

    /// Says how GPU intervals are found. Until this is called, the GPU is reported as unknown.
    pub fn set_gpu_method(&self, method: &'static str) {
        lock(&self.shared).gpu_method = Some(method);
    }

    /// Call if the GPU has finished some work and its timestamps have not come. It is then unknown for good.
    pub fn give_up_on_queries(&self) {
        lock(&self.shared).lacks_query_results = true;
        self.note(no_query_results());
    }

    /// Says what is not measured, or not exactly. It goes with every later timeline.
    pub fn note(&self, note: Note) {
        let notes = &mut lock(&self.shared).notes;
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn enter(&self) -> Entered {
        let (start_ns, clock) = (now_ns(), CLOCK.get());
        let pause_ns = start_ns - clock.left_ns;
        if pause_ns >= SHORTEST_SLEEP_NS && clock.left_ns != 0 {
            let asleep_ns = pause_ns.saturating_sub(thread_cpu_ns().saturating_sub(clock.cpu_ns));
            if asleep_ns >= SHORTEST_SLEEP_NS {
                let (thread, end_ns) = (thread_number(), start_ns);
                let span =
                    Span { thread, call: "".into(), kind: SpanKind::Sleep, start_ns: end_ns - asleep_ns, end_ns };
                self.lane(thread).push(span);
            }
            // A call nested in this one must not find the same pause.
            CLOCK.set(ThreadClock { left_ns: 0, ..clock });
        }
        Entered { start_ns }
    }

    /// `command` is any small number that stands for `name`, such as its catalog id. Returns the time now.
    pub fn leave(&self, entered: Entered, command: u32, name: &'static str, kind: SpanKind) -> u64 {
        let (start_ns, end_ns, thread) = (entered.start_ns, now_ns(), thread_number());
        self.annotate(thread, start_ns..end_ns, kind);
        let mut clock = ThreadClock { left_ns: end_ns, ..CLOCK.get() };
        if end_ns - clock.read_ns >= CPU_CLOCK_PERIOD_NS {
            (clock.read_ns, clock.cpu_ns) = (end_ns, thread_cpu_ns());
        }
        CLOCK.set(clock);

        let (command, length_ns) = (command as usize, end_ns - start_ns);
        let mut lane = self.lane(thread);
        if lane.totals.len() <= command {
            lane.totals.resize(command + 1, Total::default());
        }
        if lane.totals[command].count == 0 {
            lane.called.push(command);
        }
        let total = &mut lane.totals[command];
        let longest_ns = total.longest_ns.max(length_ns);
        *total = Total { name, count: total.count + 1, total_ns: total.total_ns + length_ns, longest_ns };
        if length_ns >= SHORTEST_SPAN_NS || matches!(kind, SpanKind::Present | SpanKind::Submit) {
            lane.push(Span { thread, call: name.into(), kind, start_ns, end_ns });
        }
        end_ns
    }

    /// The GPU was at work, by `CLOCK_MONOTONIC`. Intervals may overlap and come in any order.
    pub fn gpu(&self, queue: u32, start_ns: u64, end_ns: u64) {
        let mut shared = lock(&self.shared);
        let full = shared.gpu.len() >= MAX_ENTRIES;
        let touches = |last: &GpuInterval| {
            last.queue == queue && start_ns <= last.end_ns + SHORTEST_GAP_NS && last.start_ns <= end_ns
        };
        match shared.gpu.last_mut().filter(|last| full || touches(last)) {
            Some(last) => (last.start_ns, last.end_ns) = (last.start_ns.min(start_ns), last.end_ns.max(end_ns)),
            None => shared.gpu.push(GpuInterval { queue, start_ns, end_ns }),
        }
    }

    /// Time that the shim spent on measuring, such as on its queries. `enter` and `leave` count themselves.
    pub fn add_overhead(&self, ns: u64) {
        lock(&self.shared).overhead_ns += ns;
    }

    /// Ends frame `number`. One that was not `measured` throughout, or was recorded, discards all before it.
    pub fn end_frame(&self, number: u64, measured: bool) {
        let end_ns = now_ns();
        let mut shared = lock(&self.shared);
        let start_ns = std::mem::replace(&mut shared.frame_start_ns, end_ns);
        if !measured {
            CLOCK.set(ThreadClock { left_ns: 0, ..CLOCK.get() });
        }
        if !std::mem::replace(&mut shared.measuring, measured) && !measured {
            return;
        }
        let totals: Vec<Total> = self.lanes.iter().flat_map(|lane| lock(lane).take_totals()).collect();
        let calls_ns = totals.iter().map(|total| total.count).sum::<u64>() * *CALL_COST_NS;
        let overhead_ns = std::mem::take(&mut shared.overhead_ns) + calls_ns + (now_ns() - end_ns);
        if measured && start_ns != 0 {
            shared.frames.push(Ended { frame: Frame { number, start_ns, end_ns }, totals, overhead_ns });
        } else {
            shared.frames.clear();
        }
        let (frames, crowded) = (&shared.frames, shared.gpu.len() > MAX_ENTRIES / 2);
        let stale = if shared.monitoring {
            frames.len().saturating_sub(MAX_ENTRIES)
        } else if shared.rolling {
            let is_full = crowded || self.lanes.iter().any(|lane| lock(lane).spans.len() > MAX_ENTRIES / 2);
            let older = |ns: u64| frames.partition_point(|ended| ended.frame.end_ns + ns < end_ns);
            let is_due = is_full || frames.len() > *ROLLING_FRAMES.end() || older(ROLLING_NS * 4 / 3) > 0;
            let stale = if is_due { older(ROLLING_NS).max(frames.len() / 4) } else { 0 };
            stale.min(frames.len().saturating_sub(*ROLLING_FRAMES.start()))
        } else {
            let old = frames.partition_point(|ended| crowded || ended.frame.end_ns + KEPT_NS < end_ns);
            old.min(frames.len().saturating_sub(*KEPT_FRAMES.start()))
                .max(frames.len().saturating_sub(*KEPT_FRAMES.end()))
        };
        if stale == 0 && !frames.is_empty() {
            return;
        }
        shared.frames.drain(..stale);
        let kept_from_ns = shared.frames.first().map_or(end_ns, |ended| ended.frame.start_ns);
        self.forget_before(&mut shared, kept_from_ns);
    }

    /// Whether measuring took more than a hundredth of the last frame.
    pub(crate) fn was_costly(&self) -> bool {
        let shared = lock(&self.shared);
        shared.frames.last().is_some_and(|ended| 100 * ended.overhead_ns > ended.frame.end_ns - ended.frame.start_ns)
    }

    /// Takes out the frames that ended by `settled_ns`, if there are any.
    ///
    /// `settled_ns` is when the oldest GPU work whose interval is still unknown was issued, or `u64::MAX`.
    pub fn take(&self, settled_ns: u64) -> Option<Timeline> {
        self.take_with_callers(settled_ns).map(|(timeline, _)| timeline)
    }

    fn take_with_callers(&self, settled_ns: u64) -> Option<(Timeline, Vec<RawStack>)> {
        let mut shared = lock(&self.shared);
        let count = shared.frames.partition_point(|ended| ended.frame.end_ns <= settled_ns);
        let ended: Vec<Ended> = shared.frames.drain(..count).collect();
        let (start_ns, end_ns) = (ended.first()?.frame.start_ns, ended.last()?.frame.end_ns);
        let mut timeline = Timeline {
            gpu_method: shared.gpu_method.filter(|_| !shared.lacks_query_results).map(str::to_owned),
            frames: ended.iter().map(|ended| ended.frame).collect(),
            spans: Vec::new(),
            gpu: shared.gpu.iter().filter(|busy| busy.start_ns < end_ns).copied().collect(),
            calls: sum_totals(&ended),
            overhead_ns: ended.iter().map(|ended| ended.overhead_ns).sum(),
            notes: shared.notes.clone(),
            ..Timeline::default()
        };
        let callers = lock(&self.annotations).add_to(&mut timeline, start_ns..end_ns);
        let mut overflowed = shared.gpu.len() >= MAX_ENTRIES;
        for mut lane in self.lanes.iter().map(lock) {
            let inside = lane.spans.iter().filter(|span| span.start_ns < end_ns && span.end_ns > start_ns);
            timeline.spans.extend(inside.cloned());
            overflowed |= std::mem::take(&mut lane.overflowed);
        }
        if overflowed {
            let detail = format!("over {MAX_ENTRIES} spans or GPU intervals: some gaps and their causes are missing");
            timeline.notes.push(Note::new(NoteKind::Approximate, "live timeline", detail));
        }
        self.forget_before(&mut shared, end_ns);
        Some((timeline, callers))
    }

    /// Stores the measured frames, if there are any, in a capture.
    pub fn attach(&self, recording: &mut Recording) {
        self.attach_settled(recording, u64::MAX);
    }

    /// The same for the settled frames alone (see [`Collector::take`]). Returns whether there were any.
    pub fn attach_settled(&self, recording: &mut Recording, settled_ns: u64) -> bool {
        let mut taken = self.take_with_callers(settled_ns);
        // As a note of the capture's own, it is shown at once.
        if lock(&self.shared).lacks_query_results {
            taken.iter_mut().for_each(|(timeline, _)| timeline.notes.retain(|note| *note != no_query_results()));
            recording.note(no_query_results());
        }
        let Some((timeline, callers)) = taken else { return false };
        recording.attach(ATTACHMENT, &wire::measurement(&Timeline { hitch: recording.hitch, ..timeline }, &callers));
        true
    }

    /// Sends the settled frames (see [`Collector::take`]) to `retake monitor`: the first at once, then ten times a
    /// second.
    pub fn send_if_due(&self, session: &Session, settled_ns: u64) {
        let last_sent_ns = lock(&self.shared).last_sent_ns;
        if now_ns() - last_sent_ns >= SEND_PERIOD_NS {
            self.send(session, settled_ns);
        }
    }

    /// Sends the settled frames now. Does nothing outside `monitor`.
    pub fn send(&self, session: &Session, settled_ns: u64) {
        let start_ns = now_ns();
        if let Some((timeline, callers)) =
            session.config().monitor.then(|| self.take_with_callers(settled_ns)).flatten()
        {
            session.send(&Message::Measured, &wire::measurement(&timeline, &callers));
            let mut shared = lock(&self.shared);
            shared.last_sent_ns = now_ns();
            shared.overhead_ns += shared.last_sent_ns - start_ns;
        }
    }

    fn lane(&self, thread: u32) -> MutexGuard<'_, Lane> {
        lock(&self.lanes[thread as usize % LANES])
    }

    fn forget_before(&self, shared: &mut Shared, time_ns: u64) {
        shared.gpu.retain(|busy| busy.end_ns > time_ns);
        lock(&self.annotations).forget_before(time_ns);
        self.lanes.iter().for_each(|lane| lock(lane).spans.retain(|span| span.end_ns > time_ns));
    }
}

impl Lane {
    fn push(&mut self, span: Span) {
        if self.spans.len() < MAX_ENTRIES {
            self.spans.push(span);
        } else {
            self.overflowed = true;
        }
    }

    fn take_totals(&mut self) -> Vec<Total> {
        self.called.drain(..).map(|command| std::mem::take(&mut self.totals[command])).collect()
    }
}

fn no_query_results() -> Note {
    Note::new(
        NoteKind::Remark,
        "GPU idle time",
        "it is unknown, because the GPU finishes its work but gives no query results",
    )
}

fn sum_totals(frames: &[Ended]) -> Vec<CallTotal> {
    let mut totals: Vec<&Total> = frames.iter().flat_map(|ended| &ended.totals).collect();
    totals.sort_unstable_by_key(|total| total.name);
    let sum = |same: &[&Total]| CallTotal {
        name: same[0].name.to_owned(),
        count: same.iter().map(|total| total.count).sum(),
        total_ns: same.iter().map(|total| total.total_ns).sum(),
        longest_ns: same.iter().map(|total| total.longest_ns).max().unwrap_or(0),
    };
    totals.chunk_by(|a, b| a.name == b.name).map(sum).collect()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn thread_cpu_ns() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place to write.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

#[cfg(test)]
mod tests;
