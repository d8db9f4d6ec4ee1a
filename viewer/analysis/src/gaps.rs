//! Where the GPU idled in a live timeline, and what the program was doing meanwhile.
//!
//! Busy is the union of the intervals of all queues. A gap is blamed on the thread whose work ended it, since other
//! threads may wait all day without holding anything up. Only while that thread sleeps are the others asked.

use retake_format::live::{Span, SpanKind, Timeline};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    OwnCode,
    Sleep,
    Wait,
    Compile,
    Upload,
    Present,
    Driver,
}

impl Cause {
    pub fn of(kind: SpanKind) -> Self {
        match kind {
            SpanKind::Present => Self::Present,
            SpanKind::Compile => Self::Compile,
            SpanKind::Upload => Self::Upload,
            SpanKind::Wait => Self::Wait,
            SpanKind::Sleep => Self::Sleep,
            SpanKind::Submit | SpanKind::Draw | SpanKind::Other => Self::Driver,
        }
    }

    /// In words, with the call if there is one.
    pub fn describe(self, call: &str) -> String {
        let what = match self {
            Self::OwnCode => return "the program's own code and short API calls".to_owned(),
            Self::Sleep => return "sleep (a frame limiter, I/O or another thread)".to_owned(),
            Self::Wait => "a wait or read-back",
            Self::Compile => "shader or pipeline compilation",
            Self::Upload => "an upload",
            Self::Present => "present or vsync",
            Self::Driver => "the driver's CPU work",
        };
        format!("{what} in {call}")
    }
}

/// Nanoseconds by cause and call.
pub type Blame = BTreeMap<(Cause, String), u64>;

/// The largest entry.
pub fn main_cause(blame: &Blame) -> Option<(Cause, &str, u64)> {
    blame.iter().max_by_key(|(_, ns)| **ns).map(|((cause, call), ns)| (*cause, call.as_str(), *ns))
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gap {
    pub start_ns: u64,
    pub end_ns: u64,
    /// What took most of it.
    pub cause: Cause,
    pub text: String,
}

/// Every gap within the frames, in order.
pub fn gaps(timeline: &Timeline) -> Vec<Gap> {
    let (Some(first), Some(last)) = (timeline.frames.first(), timeline.frames.last()) else { return Vec::new() };
    let index = Index::new(timeline);
    let explain = |gap: Range<u64>| {
        let mut blame = Blame::new();
        index.blame(gap.clone(), &mut blame);
        let (cause, call, _) = main_cause(&blame).unwrap_or((Cause::OwnCode, "", 0));
        Gap { start_ns: gap.start, end_ns: gap.end, cause, text: cause.describe(call) }
    };
    index.idle(first.start_ns..last.end_ns).into_iter().map(explain).collect()
}

/// A timeline sorted for looking up.
pub(crate) struct Index<'a> {
    /// `None` if the GPU was not measured.
    busy: Option<Vec<Range<u64>>>,
    /// In order, without those nested in others.
    threads: BTreeMap<u32, Vec<&'a Span>>,
    /// When each call that gives the GPU work began, and on which thread.
    feeds: Vec<(u64, u32)>,
}

impl<'a> Index<'a> {
    pub fn new(timeline: &'a Timeline) -> Self {
        let mut busy: Vec<_> =
            timeline.gpu.iter().map(|busy| busy.start_ns..busy.end_ns).filter(|busy| !busy.is_empty()).collect();
        busy.sort_unstable_by_key(|busy| busy.start);
        busy.dedup_by(|next, kept| {
            let joins = next.start <= kept.end;
            kept.end = if joins { kept.end.max(next.end) } else { kept.end };
            joins
        });
        let mut spans: Vec<&Span> = timeline.spans.iter().collect();
        spans.sort_unstable_by_key(|span| span.start_ns);
        let (mut threads, mut feeds) = (BTreeMap::<u32, Vec<&Span>>::new(), Vec::new());
        for span in spans {
            if matches!(span.kind, SpanKind::Submit | SpanKind::Draw | SpanKind::Present) {
                feeds.push((span.start_ns, span.thread));
            }
            let thread = threads.entry(span.thread).or_default();
            if thread.last().is_none_or(|last| last.end_ns < span.end_ns) {
                thread.push(span);
            }
        }
        Self { busy: timeline.gpu_method.is_some().then_some(busy), threads, feeds }
    }

    pub fn idle(&self, window: Range<u64>) -> Vec<Range<u64>> {
        let Some(busy) = &self.busy else { return Vec::new() };
        let (mut gaps, mut at) = (Vec::new(), window.start);
        let from = busy.partition_point(|busy| busy.end <= window.start);
        for busy in busy[from..].iter().take_while(|busy| busy.start < window.end) {
            gaps.push(at..busy.start);
            at = busy.end;
        }
        gaps.push(at..window.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    /// Shares out all of `gap`.
    pub fn blame(&self, gap: Range<u64>, blame: &mut Blame) {
        let feed = self.feeds.partition_point(|(start_ns, _)| *start_ns <= gap.end).saturating_sub(1);
        let owner = self.feeds.get(feed).map(|(_, thread)| *thread).or(self.threads.keys().next().copied());
        let mut left_ns = gap.end.saturating_sub(gap.start);
        for (span, part) in owner.into_iter().flat_map(|owner| self.within(owner, gap.clone())) {
            let mut ns = (part.end - part.start).min(left_ns);
            left_ns -= ns;
            if let Some((other, other_ns)) = self.waited_for(span, part) {
                add(blame, Cause::of(other.kind), &other.call, other_ns.min(ns));
                ns -= other_ns.min(ns);
            }
            add(blame, Cause::of(span.kind), &span.call, ns);
        }
        add(blame, Cause::OwnCode, "", left_ns);
    }

    /// The longest call of another thread's that explains a sleep.
    fn waited_for(&self, sleep: &Span, part: Range<u64>) -> Option<(&'a Span, u64)> {
        let others = self.threads.keys().filter(|thread| sleep.kind == SpanKind::Sleep && **thread != sleep.thread);
        others
            .flat_map(|thread| self.within(*thread, part.clone()))
            .filter(|(span, _)| matches!(span.kind, SpanKind::Present | SpanKind::Compile | SpanKind::Upload))
            .map(|(span, part)| (span, part.end - part.start))
            .max_by_key(|(_, ns)| *ns)
    }

    fn within(&self, thread: u32, window: Range<u64>) -> impl Iterator<Item = (&'a Span, Range<u64>)> {
        let spans = &self.threads[&thread];
        spans[spans.partition_point(|span| span.end_ns <= window.start)..]
            .iter()
            .take_while(move |span| span.start_ns < window.end)
            .map(move |span| (*span, span.start_ns.max(window.start)..span.end_ns.min(window.end)))
            .filter(|(_, part)| !part.is_empty())
    }
}

pub(crate) fn add(blame: &mut Blame, cause: Cause, call: &str, ns: u64) {
    if ns > 0 {
        let total = blame.entry((cause, call.to_owned())).or_default();
        *total = total.saturating_add(ns);
    }
}
