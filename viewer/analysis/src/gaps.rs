//! Where the GPU idled in a live timeline, and what the program was doing meanwhile.
//!
//! Busy is the union of the intervals of all queues. A gap is blamed on the thread whose work ended it, since other
//! threads may wait all day without holding anything up. While that thread waits for another, the blame passes on to that one.

mod index;
pub(crate) mod threads;

pub(crate) use index::{Index, Part};

use crate::functions::{FunctionTime, Tally};
use retake_format::live::{SpanKind, Timeline};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    OwnCode,
    Sleep,
    Wait,
    Compile,
    Upload,
    Present,
    Driver,
    /// The thread could run, and had no core.
    NoCore,
    Io,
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
            Self::Sleep => return "sleep (a frame limiter, or a wait for something else)".to_owned(),
            Self::NoCore => return "waiting for a CPU core, while other threads or programs have them all".to_owned(),
            Self::Io => return "blocked on I/O (a disk, a pipe or a socket)".to_owned(),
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

/// The cause with the most time over all of its calls, with its longest call and that time.
pub(crate) fn main_kind(blame: &Blame) -> Option<(Cause, &str, u64)> {
    let total = |wanted: Cause| blame.iter().filter(|((cause, _), _)| *cause == wanted).map(|(_, ns)| ns).sum::<u64>();
    let ((cause, call), _) = blame.iter().max_by_key(|((cause, _), ns)| (total(*cause), **ns))?;
    Some((*cause, call, total(*cause)))
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gap {
    pub start_ns: u64,
    pub end_ns: u64,
    /// What took most of it.
    pub cause: Cause,
    pub text: String,
    /// The program's, on the thread that is to blame.
    pub functions: Vec<FunctionTime>,
    pub driver_functions: Vec<FunctionTime>,
}

/// Every gap within the frames, in order.
pub fn gaps(timeline: &Timeline) -> Vec<Gap> {
    let (Some(first), Some(last)) = (timeline.frames.first(), timeline.frames.last()) else { return Vec::new() };
    let index = Index::new(timeline);
    let explain = |gap: Range<u64>| {
        let (mut blame, mut tally) = (Blame::new(), Tally::default());
        index.share_out(gap.clone(), &mut |part| {
            add(&mut blame, part.cause, part.call, part.time.end - part.time.start);
            tally.add(index.cpu, &part);
        });
        let [functions, driver_functions] = tally.ranked(1);
        let (cause, call, _) = main_cause(&blame).unwrap_or((Cause::OwnCode, "", 0));
        Gap { start_ns: gap.start, end_ns: gap.end, cause, text: cause.describe(call), functions, driver_functions }
    };
    index.idle(first.start_ns..last.end_ns).into_iter().map(explain).collect()
}

pub(crate) fn add(blame: &mut Blame, cause: Cause, call: &str, ns: u64) {
    if ns > 0 {
        let total = blame.entry((cause, call.to_owned())).or_default();
        *total = total.saturating_add(ns);
    }
}
