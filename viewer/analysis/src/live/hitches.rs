//! Why one frame was slow.

use crate::functions::{self, FunctionTime, Tally};
use crate::gaps::{self, Blame, Cause, Index, threads};
use crate::text::time;
use retake_format::live::{Frame, Function, Span, SpanKind, State, Timeline};
use serde::{Deserialize, Serialize};

const CALLS: usize = 5;
const CALLERS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hitch {
    pub frame: u64,
    pub ns: u64,
    pub cause: String,
    /// `None` if it is the GPU's work.
    pub kind: Option<Cause>,
    /// Those that ran on the thread that held the frame up, the costliest first.
    pub functions: Vec<FunctionTime>,
    pub driver_functions: Vec<FunctionTime>,
    /// Its slowest API calls.
    pub calls: Vec<SlowCall>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlowCall {
    pub name: String,
    pub ns: u64,
    /// The program's functions that made it, the innermost first.
    pub stack: Vec<Function>,
}

impl SlowCall {
    pub(crate) fn of(span: &Span, index: &Index) -> Self {
        let found = index
            .thread(span.thread)
            .and_then(|it| threads::within(&it.callers, span.end_ns..span.end_ns.saturating_add(1)).first());
        let mut stack = index.cpu.zip(found).map(|(cpu, (_, stack))| cpu.stacks.callers(*stack)).unwrap_or_default();
        stack.truncate(CALLERS);
        Self { name: span.call.to_string(), ns: span.end_ns.saturating_sub(span.start_ns), stack }
    }

    /// Such as "glReadPixels, 40.0 ms, from shoot (game, main.c:8), from main".
    pub fn text(&self) -> String {
        let first = self.stack.first().map(functions::title_of);
        let callers = first.into_iter().chain(self.stack.iter().skip(1).take(2).map(|it| it.name.clone()));
        format!("{}, {}{}", self.name, time(self.ns), callers.map(|name| format!(", from {name}")).collect::<String>())
    }
}

impl Hitch {
    /// Any one frame of a timeline, explained as a hitch is.
    pub fn in_timeline(timeline: &Timeline, number: u64) -> Option<Self> {
        let frame = *timeline.frames.iter().find(|frame| frame.number == number && frame.start_ns <= frame.end_ns)?;
        let (index, mut idle) = (Index::new(timeline), Blame::new());
        index.idle(frame.start_ns..frame.end_ns).into_iter().for_each(|gap| index.blame(gap, &mut idle));
        Some(Self::of(frame, &index, timeline.gpu_method.as_ref().map(|_| &idle)))
    }

    /// `idle` is the frame's idle time, if the GPU was measured.
    pub(crate) fn of(frame: Frame, index: &Index, idle: Option<&Blame>) -> Self {
        let (window, ns) = (frame.start_ns..frame.end_ns, frame.end_ns - frame.start_ns);
        let (mut whole, mut at_work, mut tally) = (Blame::new(), Blame::new(), Tally::default());
        index.share_out(window.clone(), &mut |part| {
            let length_ns = part.time.end - part.time.start;
            let states = |it| {
                [State::Running, State::Ready].map(|state| threads::time_in(it, part.time.clone(), state)).iter().sum()
            };
            gaps::add(&mut whole, part.cause, part.call, length_ns);
            gaps::add(&mut at_work, part.cause, part.call, part.thread.map_or(0, states));
            tally.add(index.cpu, &part);
        });
        let idle = idle.unwrap_or(&whole);
        let busy_ns = ns.saturating_sub(idle.values().sum());
        // A driver that copies on the caller's thread may have that counted as the GPU's work.
        let is_copy =
            |(cause, _, own_ns): &(Cause, &str, u64)| matches!(cause, Cause::Upload | Cause::Wait) && 2 * own_ns > ns;
        let main = gaps::main_kind(idle).filter(|(.., ns)| *ns > busy_ns).or(gaps::main_kind(&at_work).filter(is_copy));
        let (kind, cause) = match (main, gaps::main_kind(&whole)) {
            (Some((cause, call, ns)), _) => (Some(cause), format!("{}: {}", cause.describe(call), time(ns))),
            _ if index.is_compiling(window.clone(), None) => (
                Some(Cause::Compile),
                format!("shader or pipeline compilation on a thread of the driver's: {}", time(busy_ns)),
            ),
            (None, Some((Cause::Driver, call, own_ns)))
                if 2 * own_ns > ns && index.cpu.is_none_or(|cpu| cpu.period_ns == 0) =>
            {
                (None, format!("the GPU's work, or compiling a shader, in {call}: {}", time(own_ns)))
            }
            _ => (None, format!("the GPU's work: {}", time(busy_ns))),
        };
        let mut calls: Vec<&Span> = index.all_calls(window).map(|(span, _)| span).collect();
        calls.retain(|span| {
            span.kind != SpanKind::Sleep && 10 * span.end_ns.saturating_sub(span.start_ns) as u128 >= ns.into()
        });
        calls.sort_by_key(|span| std::cmp::Reverse(span.end_ns.saturating_sub(span.start_ns)));
        let ([functions, driver_functions], calls) =
            (tally.ranked(1), calls.iter().take(CALLS).map(|it| SlowCall::of(it, index)).collect());
        Self { frame: frame.number, ns, cause, kind, functions, driver_functions, calls }
    }

    /// Its main function and its slowest call, each on a line.
    pub fn details(&self) -> Vec<String> {
        let notable = self.functions.iter().take(2).filter(|function| function.idle_ns >= self.ns / 10);
        let functions = notable.map(|it| format!("{} in {}, on thread {}", time(it.idle_ns), it.title(), it.thread));
        functions.chain(self.calls.iter().filter(|call| !call.stack.is_empty()).take(1).map(SlowCall::text)).collect()
    }
}
