//! A timeline sorted for looking up, and the sharing out of a stretch of time among its causes.

use super::{Blame, Cause, add, threads};
use retake_format::live::{Cpu, Span, SpanKind, State, Thread, Timeline};
use std::collections::BTreeMap;
use std::ops::Range;

/// A translator has three threads in a row, and a game one or two more.
const LONGEST_CHAIN: usize = 6;
/// A shorter call has too few samples to show that it compiled a shader.
const LEAST_HIDDEN_COMPILE_NS: u64 = 8_000_000;

pub(crate) struct Index<'a> {
    /// `None` if the GPU was not measured.
    busy: Option<Vec<Range<u64>>>,
    /// In order, without those nested in others. Each has the kind that its samples show.
    calls: BTreeMap<u32, Vec<(&'a Span, SpanKind)>>,
    /// When each call that gives the GPU work began, and on which thread.
    feeds: Vec<(u64, u32)>,
    pub cpu: Option<&'a Cpu>,
}

/// A stretch of time with one cause.
pub(crate) struct Part<'a> {
    pub cause: Cause,
    pub call: &'a str,
    pub thread: Option<&'a Thread>,
    pub time: Range<u64>,
}

type Visit<'a, 'v> = dyn FnMut(Part<'a>) + 'v;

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
        let mut index = Self { busy: None, calls: BTreeMap::new(), feeds: Vec::new(), cpu: timeline.cpu.as_ref() };
        let mut spans: Vec<&Span> = timeline.spans.iter().collect();
        spans.sort_unstable_by_key(|span| span.start_ns);
        for span in spans {
            if matches!(span.kind, SpanKind::Submit | SpanKind::Draw | SpanKind::Present) && !waits_for_present(span) {
                index.feeds.push((span.start_ns, span.thread));
            }
            // The thread's own states say more than the shim's guess.
            if span.kind == SpanKind::Sleep
                && index.thread(span.thread).is_some_and(|it| it.states.first().is_some_and(|it| it.0 <= span.start_ns))
            {
                continue;
            }
            let hides_compile = index.hides_compile(span);
            // A driver that draws on the caller's thread has the whole call counted as the GPU's.
            if hides_compile {
                let outside =
                    |busy: Range<u64>| [busy.start..busy.end.min(span.start_ns), busy.start.max(span.end_ns)..busy.end];
                busy = busy.into_iter().flat_map(outside).filter(|busy| !busy.is_empty()).collect();
            }
            let calls = index.calls.entry(span.thread).or_default();
            if calls.last().is_none_or(|(last, _)| last.end_ns < span.end_ns) {
                calls.push((span, if hides_compile { SpanKind::Compile } else { span.kind }));
            }
        }
        Self { busy: timeline.gpu_method.is_some().then_some(busy), ..index }
    }

    pub fn thread(&self, number: u32) -> Option<&'a Thread> {
        self.cpu?.threads.iter().find(|thread| thread.number == Some(number))
    }

    /// Drivers compile a shader's variant at its first draw, on that thread or on one that it waits for.
    fn hides_compile(&self, span: &Span) -> bool {
        let is_long = span.end_ns.saturating_sub(span.start_ns) >= LEAST_HIDDEN_COMPILE_NS;
        is_long
            && !matches!(span.kind, SpanKind::Compile | SpanKind::Sleep)
            && self.is_compiling(span.start_ns..span.end_ns, Some(span.thread))
    }

    /// Whether the driver's compiler held up this thread, or with none any thread, for most of the time.
    pub fn is_compiling(&self, time: Range<u64>, number: Option<u32>) -> bool {
        let Some(cpu) = self.cpu else { return false };
        let own = number.and_then(|number| self.thread(number));
        let is_at_work =
            own.is_some_and(|own| 2 * threads::time_in(own, time.clone(), State::Running) > time.end - time.start);
        let holds_up = |thread: &Thread| match own {
            Some(own) if own.id == thread.id => true,
            // One that calls the API compiles for itself.
            _ => !is_at_work && thread.number.is_none(),
        };
        cpu.threads.iter().filter(|thread| holds_up(thread)).any(|thread| {
            let samples = threads::within(&thread.samples, time.clone());
            let compiling = samples.iter().filter(|(_, stack)| cpu.stacks.is_compiling(*stack)).count() as u64;
            // A stripped driver's own share of the compiling cannot be told from its other work.
            let active_ns = [State::Running, State::Ready].map(|state| threads::time_in(thread, time.clone(), state));
            compiling >= 2
                && 3 * compiling > samples.len() as u64
                && 2 * (active_ns[0] + active_ns[1]) > time.end - time.start
        })
    }

    /// The calls that compiled a shader or a pipeline, and ended in this time.
    pub fn compilations(&self, time: Range<u64>) -> impl Iterator<Item = &'a Span> {
        let calls = self
            .all_calls(time.clone())
            .filter(move |(span, kind)| *kind == SpanKind::Compile && span.end_ns <= time.end);
        calls.map(|(span, _)| span)
    }

    pub fn all_calls(&self, time: Range<u64>) -> impl Iterator<Item = (&'a Span, SpanKind)> {
        self.calls
            .keys()
            .flat_map(move |thread| self.calls_in(*thread, time.clone()))
            .map(|(span, kind, _)| (span, kind))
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

    pub fn blame(&self, gap: Range<u64>, blame: &mut Blame) {
        self.share_out(gap, &mut |part| add(blame, part.cause, part.call, part.time.end - part.time.start));
    }

    /// Visits parts that make up all of `gap`.
    pub fn share_out(&self, gap: Range<u64>, visit: &mut Visit<'a, '_>) {
        let feed = self.feeds.partition_point(|(start_ns, _)| *start_ns <= gap.end).saturating_sub(1);
        let owner = self.feeds.get(feed).map(|(_, thread)| *thread).or(self.calls.keys().next().copied());
        let mut visit = |part: Part<'a>| {
            if !part.time.is_empty() {
                visit(part)
            }
        };
        self.follow(owner, owner.and_then(|owner| self.thread(owner)), gap, &mut Vec::new(), &mut visit);
    }

    /// `chain` holds the threads that are waiting for this one.
    fn follow(
        &self,
        number: Option<u32>,
        thread: Option<&'a Thread>,
        time: Range<u64>,
        chain: &mut Vec<u32>,
        visit: &mut Visit<'a, '_>,
    ) {
        let mut at = time.start;
        for (span, kind, part) in number.into_iter().flat_map(|number| self.calls_in(number, time.clone())) {
            self.outside_calls(thread, at..part.start, chain, visit);
            let mut part = at.max(part.start)..part.end;
            at = at.max(part.end);
            if let Some((other, other_kind, ns)) = self.waited_for(span, part.clone()) {
                visit(Part {
                    cause: Cause::of(other_kind),
                    call: &other.call,
                    thread: None,
                    time: part.start..part.start + ns,
                });
                part.start += ns;
            }
            for (state, _, time) in threads::states(thread, part) {
                let is_starved =
                    state == Some(State::Ready) && matches!(kind, SpanKind::Draw | SpanKind::Submit | SpanKind::Other);
                let (cause, call) = if is_starved { (Cause::NoCore, "") } else { (Cause::of(kind), &*span.call) };
                visit(Part { cause, call, thread, time });
            }
        }
        self.outside_calls(thread, at..time.end, chain, visit);
    }

    fn outside_calls(
        &self,
        thread: Option<&'a Thread>,
        time: Range<u64>,
        chain: &mut Vec<u32>,
        visit: &mut Visit<'a, '_>,
    ) {
        for (state, whole, time) in threads::states(thread, time) {
            let is_wait =
                matches!(state, Some(State::Locked | State::Waiting | State::Pipe)) && chain.len() < LONGEST_CHAIN;
            if let Some((cpu, waiter)) = self.cpu.zip(thread).filter(|_| is_wait)
                && let Some(waker) = threads::waker(cpu, waiter, whole, state == Some(State::Locked), chain)
            {
                chain.push(waiter.id);
                self.follow(waker.number, Some(waker), time, chain, visit);
                chain.pop();
                continue;
            }
            let cause = match state {
                None | Some(State::Running) => Cause::OwnCode,
                Some(State::Ready) => Cause::NoCore,
                Some(State::Io | State::Pipe) => Cause::Io,
                Some(State::Asleep | State::Locked | State::Waiting) => Cause::Sleep,
            };
            visit(Part { cause, call: "", thread, time });
        }
    }

    /// With no states of the threads: the longest call of another's that explains a sleep.
    fn waited_for(&self, sleep: &Span, part: Range<u64>) -> Option<(&'a Span, SpanKind, u64)> {
        let others = self.calls.keys().filter(|thread| sleep.kind == SpanKind::Sleep && **thread != sleep.thread);
        others
            .flat_map(|thread| self.calls_in(*thread, part.clone()))
            .filter(|(span, kind, _)| {
                matches!(kind, SpanKind::Present | SpanKind::Compile | SpanKind::Upload) && !waits_for_present(span)
            })
            .map(|(span, kind, part)| (span, kind, part.end - part.start))
            .max_by_key(|(.., ns)| *ns)
    }

    fn calls_in(&self, thread: u32, window: Range<u64>) -> impl Iterator<Item = (&'a Span, SpanKind, Range<u64>)> {
        let calls = self.calls.get(&thread).map_or(&[][..], Vec::as_slice);
        calls[calls.partition_point(|(span, _)| span.end_ns <= window.start)..]
            .iter()
            .take_while(move |(span, _)| span.start_ns < window.end)
            .map(move |(span, kind)| (*span, *kind, span.start_ns.max(window.start)..span.end_ns.min(window.end)))
            .filter(|(.., part)| !part.is_empty())
    }
}

/// A translator has a thread that does so all day, whatever sets the pace.
fn waits_for_present(span: &Span) -> bool {
    span.call.starts_with("vkWaitForPresent")
}
