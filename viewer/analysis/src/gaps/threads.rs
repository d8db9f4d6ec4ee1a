//! What a thread was doing, and which other thread ended its wait.

use retake_format::live::{Cpu, State, Thread};
use std::ops::Range;

/// A thread that wakes another and then waits itself does so within this long.
const HANDOVER_NS: u64 = 1_000_000;

pub fn within(samples: &[(u64, u32)], time: Range<u64>) -> &[(u64, u32)] {
    let [first, end] = [time.start, time.end].map(|ns| samples.partition_point(|(at_ns, _)| *at_ns < ns));
    &samples[first..end.max(first)]
}

/// Each state in this time, with all of its time and with the part that is asked for. `None` where it is not known.
pub fn states(
    thread: Option<&Thread>,
    time: Range<u64>,
) -> impl Iterator<Item = (Option<State>, Range<u64>, Range<u64>)> {
    let all = thread.map_or(&[][..], |thread| &thread.states);
    let stretch = move |next: usize| {
        let (start_ns, state) = next.checked_sub(1).map_or((0, None), |at| (all[at].0, Some(all[at].1)));
        (state, start_ns..all.get(next).map_or(u64::MAX, |(at_ns, _)| *at_ns))
    };
    let stretches = (all.partition_point(|(at_ns, _)| *at_ns <= time.start)..=all.len()).map(stretch);
    stretches
        .take_while(move |(_, whole)| whole.start < time.end)
        .map(move |(state, whole)| (state, whole.clone(), whole.start.max(time.start)..whole.end.min(time.end)))
        .filter(|(.., part)| !part.is_empty())
}

pub fn time_in(thread: &Thread, time: Range<u64>, wanted: State) -> u64 {
    states(Some(thread), time)
        .filter(|(state, ..)| *state == Some(wanted))
        .map(|(.., part)| part.end - part.start)
        .sum()
}

/// The kernel tells only root who woke whom. So this is a thread that was on a core as the wait ended: best of all, one
/// that then waited itself, and next the one that ran for longest. Unless the waiter `needs` one, only the first kind
/// counts, since a timer may have ended the wait while another thread happened to run.
pub fn waker<'a>(
    cpu: &'a Cpu,
    waiter: &Thread,
    wait: Range<u64>,
    needs: bool,
    others_waiting: &[u32],
) -> Option<&'a Thread> {
    let near = wait.end.saturating_sub(HANDOVER_NS.max(cpu.precision_ns)).max(wait.start)..wait.end;
    let merit = |thread: &'a Thread| {
        let (_, last_run, _) =
            states(Some(thread), near.clone()).filter(|(state, ..)| *state == Some(State::Running)).last()?;
        // Whom it wakes may take its core for a while.
        let (mut later, mut ran_on_ns) = (states(Some(thread), wait.end.min(last_run.end)..u64::MAX), 0_u64);
        let stopped = later.find(|(state, _, part)| {
            ran_on_ns =
                ran_on_ns.saturating_add(if *state == Some(State::Running) { part.end - part.start } else { 0 });
            !matches!(state, Some(State::Running | State::Ready)) || ran_on_ns > HANDOVER_NS + cpu.precision_ns
        });
        let hands_over = stopped.is_some_and(|(state, ..)| state != Some(State::Running));
        let active_ns: u64 =
            [State::Running, State::Ready].map(|state| time_in(thread, wait.clone(), state)).iter().sum();
        // One that stirred for a moment in a long wait, and sleeps by the clock, is a mixer or the like.
        let slept_ns = time_in(thread, wait.clone(), State::Asleep);
        let is_ticking =
            states(Some(thread), wait.clone()).filter(|(state, ..)| *state == Some(State::Asleep)).count() > 2;
        let is_likely = hands_over && !(is_ticking && slept_ns > active_ns);
        (needs || is_likely || thread.is_main).then_some(((is_likely, thread.is_main, active_ns), thread))
    };
    let others = cpu.threads.iter().filter(|thread| thread.id != waiter.id && !others_waiting.contains(&thread.id));
    others.filter_map(merit).max_by_key(|(merit, _)| *merit).map(|(_, thread)| thread)
}
