//! What a thread was doing, and which other thread ended its wait.

use retake_format::live::{Cpu, State, Thread};
use std::ops::Range;

/// A thread that wakes another and then waits itself does so within this long.
const HANDOVER_NS: u64 = 1_000_000;
/// A woken thread may wait this long for a core before a probe has seen that it is ready.
const UNSEEN_READY_NS: u64 = 8_000_000;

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
    let merit = |thread: &'a Thread, reach_ns: u64| {
        let near = wait.end.saturating_sub(reach_ns.max(cpu.precision_ns)).max(wait.start)..wait.end;
        let (_, last_run, _) =
            states(Some(thread), near).filter(|(state, ..)| *state == Some(State::Running)).last()?;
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
        let is_bystander = is_ticking && slept_ns > active_ns;
        let is_likely = hands_over && !is_bystander;
        (needs || is_likely || thread.is_main).then_some(((is_likely, thread.is_main, active_ns), is_bystander, thread))
    };
    let others = cpu.threads.iter().filter(|thread| thread.id != waiter.id && !others_waiting.contains(&thread.id));
    let best = |reach_ns: u64| others.clone().filter_map(|it| merit(it, reach_ns)).max_by_key(|(merit, ..)| *merit);
    let nearest = best(HANDOVER_NS);
    let is_unexplained = needs && nearest.is_none_or(|(_, is_bystander, _)| is_bystander);
    (if is_unexplained { best(UNSEEN_READY_NS) } else { nearest }).map(|(.., thread)| thread)
}

#[cfg(test)]
mod tests {
    use super::*;
    use State::*;

    #[test]
    fn a_wait_for_a_core_does_not_put_the_blame_on_a_thread_that_ticks() {
        let thread = |id, states: &[(u64, State)]| Thread {
            id,
            states: states.iter().map(|(us, state)| (us * 1000, *state)).collect(),
            ..Thread::default()
        };
        let ticks = Vec::from_iter((1..=33).flat_map(|tick| [(tick * 3000 - 20, Running), (tick * 3000 - 10, Asleep)]));
        let threads = vec![
            thread(1, &[(0, Locked), (99_000, Running)]),
            thread(2, &ticks),
            thread(3, &[(0, Running), (96_700, Waiting)]),
        ];
        let cpu = Cpu { precision_ns: 100_000, threads, ..Cpu::default() };
        let blamed = |needs| waker(&cpu, &cpu.threads[0], 0..99_000_000, needs, &[]).map(|thread| thread.id);
        assert_eq!([true, false].map(blamed), [Some(3), None]);
    }
}
