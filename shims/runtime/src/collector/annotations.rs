//! What a timeline holds beside times: the program's debug groups, its threads' ids, and the stacks of its slow calls.

use super::{Collector, MAX_ENTRIES, SHORTEST_SPAN_NS, lock};
use crate::{RawStack, now_ns, thread_number};
use retake_format::live::{Label, SpanKind, Timeline};
use std::cell::{Cell, RefCell};
use std::ops::Range;

const SLOW_CALL_NS: u64 = 2_000_000;
/// The stacks of so many of the slowest calls are kept, each of so many pages.
const MAX_CALLERS: usize = 32;
const CALLER_PAGES: usize = 6;
const MAX_THREADS: usize = 1024;
const MAX_LABEL_DEPTH: usize = 16;
const MAX_LABEL_BYTES: usize = 100;

pub struct Annotations {
    labels: Vec<Label>,
    thread_ids: Vec<(u32, u32)>,
    /// Each with how long its call took.
    callers: Vec<(u64, RawStack)>,
}

thread_local! {
    static IS_LISTED: Cell<bool> = const { Cell::new(false) };
    /// The groups that this thread is in, each with its start.
    static OPEN: RefCell<Vec<(String, u64)>> = const { RefCell::new(Vec::new()) };
}

impl Annotations {
    pub const NONE: Self = Self { labels: Vec::new(), thread_ids: Vec::new(), callers: Vec::new() };

    /// Gives the callers.
    pub fn add_to(&mut self, timeline: &mut Timeline, window: Range<u64>) -> Vec<RawStack> {
        let inside = self.labels.iter().filter(|label| label.start_ns < window.end && label.end_ns > window.start);
        (timeline.labels, timeline.thread_ids) = (inside.cloned().collect(), self.thread_ids.clone());
        self.callers.extract_if(.., |(_, stack)| stack.at_ns <= window.end).map(|(_, stack)| stack).collect()
    }

    pub fn forget_before(&mut self, time_ns: u64) {
        self.labels.retain(|label| label.end_ns > time_ns);
        self.callers.retain(|(_, stack)| stack.at_ns > time_ns);
    }
}

impl Collector {
    /// Call as a measured call returns.
    #[inline]
    pub(super) fn annotate(&self, thread: u32, call: Range<u64>, kind: SpanKind) {
        if !IS_LISTED.replace(true) {
            let ids = &mut lock(&self.annotations).thread_ids;
            ids.drain(..ids.len().saturating_sub(MAX_THREADS));
            // SAFETY: it only answers.
            ids.push((thread, unsafe { libc::syscall(libc::SYS_gettid) } as u32));
        }
        let length_ns = call.end - call.start;
        if length_ns >= SLOW_CALL_NS && kind != SpanKind::Present {
            let callers = &mut lock(&self.annotations).callers;
            let place = callers.partition_point(|(longer_ns, _)| *longer_ns > length_ns);
            if place < MAX_CALLERS {
                callers.insert(place, (length_ns, RawStack::take(call.end, CALLER_PAGES)));
                callers.truncate(MAX_CALLERS);
            }
        }
    }

    pub fn begin_label(&self, text: &[u8]) {
        let text = String::from_utf8_lossy(&text[..text.len().min(MAX_LABEL_BYTES)]).into_owned();
        let begin = |open: &RefCell<Vec<_>>| {
            let open = &mut *open.borrow_mut();
            // Groups whose ends were missed, while nothing was measured, must not pile up.
            open.drain(..open.len().saturating_sub(MAX_LABEL_DEPTH));
            open.push((text, now_ns()));
        };
        OPEN.try_with(begin).ok();
    }

    pub fn end_label(&self) {
        let ended = OPEN.try_with(|open| {
            let open = &mut *open.borrow_mut();
            Some((open.pop()?, open.len() as u32))
        });
        let (Ok(Some(((text, start_ns), depth))), end_ns) = (ended, now_ns()) else { return };
        if end_ns - start_ns >= SHORTEST_SPAN_NS {
            let labels = &mut lock(&self.annotations).labels;
            labels.extend((labels.len() < MAX_ENTRIES).then(|| Label {
                thread: thread_number(),
                text,
                depth,
                start_ns,
                end_ns,
            }));
        }
    }
}
