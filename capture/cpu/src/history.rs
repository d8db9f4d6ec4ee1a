//! The last while of one thread, and the states that follow from it.

use crate::perf::Switch;
use crate::probes::Probe;
use retake_format::live::State;
use std::collections::VecDeque;
use std::ops::Range;

/// Longer than a timeline and the hitch at its end.
const KEPT_NS: u64 = 20_000_000_000;
const MAX_SWITCHES: usize = 1 << 17;
/// A wait too short to be probed is taken to be of the kind that a probe this near saw.
const NEAR_NS: u64 = 20_000_000;

#[derive(Default)]
pub struct History {
    pub switches: VecDeque<(u64, Switch)>,
    pub probes: VecDeque<Probe>,
    /// Each with its return addresses, the innermost first.
    pub samples: VecDeque<(u64, Vec<u64>)>,
}

impl History {
    /// The last switch and probe stay, since a wait may be older than anything.
    pub fn forget_old(&mut self, now_ns: u64) {
        let is_old = |at_ns: u64| at_ns + KEPT_NS < now_ns;
        while self.switches.len() > MAX_SWITCHES || self.switches.get(1).is_some_and(|it| is_old(it.0)) {
            self.switches.pop_front();
        }
        while self.probes.get(1).is_some_and(|it| is_old(it.at_ns)) {
            self.probes.pop_front();
        }
        while self.samples.front().is_some_and(|it| is_old(it.0)) {
            self.samples.pop_front();
        }
    }

    pub fn is_over(&self, now_ns: u64) -> bool {
        self.probes.back().is_none_or(|last| last.at_ns + KEPT_NS < now_ns)
    }

    /// Those in the window, and the one in which it begins.
    pub fn states(&mut self, window: Range<u64>, has_switches: bool) -> Vec<(u64, State)> {
        self.switches.make_contiguous().sort();
        let mut states = if has_switches { self.by_switches(&window) } else { self.by_probes(&window) };
        states.dedup_by_key(|(_, state)| *state);
        states
    }

    fn probes_in(&self, window: Range<u64>) -> impl DoubleEndedIterator<Item = &Probe> + Clone {
        let [first, end] = [window.start, window.end].map(|ns| self.probes.partition_point(|probe| probe.at_ns < ns));
        self.probes.range(first..end.max(first))
    }

    fn kind_of_wait(&self, wait: Range<u64>) -> State {
        let seen =
            |window: Range<u64>| self.probes_in(window).map(|it| it.state).rfind(|state| *state != State::Running);
        // Many short reads from a disk have no one probe of their own.
        let near = wait.start.saturating_sub(NEAR_NS)..wait.end + NEAR_NS;
        seen(wait)
            .or_else(|| seen(near).filter(|state| matches!(state, State::Io | State::Asleep)))
            .unwrap_or(State::Waiting)
    }

    fn by_switches(&self, window: &Range<u64>) -> Vec<(u64, State)> {
        let mut states = Vec::new();
        let first = self.switches.partition_point(|(at_ns, _)| *at_ns <= window.start);
        if let Some(began) = self.probes.front().filter(|_| first == 0) {
            // It has been so since the watching began.
            let (end_ns, next) = self.switches.front().map_or((window.end, None), |(at_ns, it)| (*at_ns, Some(*it)));
            let is_running = next.map_or(began.state == State::Running, |next| next != Switch::In);
            let state = if is_running { State::Running } else { self.kind_of_wait(began.at_ns..end_ns) };
            states.extend((began.at_ns < end_ns).then_some((began.at_ns, state)));
        }
        for at in (first.saturating_sub(1)..self.switches.len()).take_while(|at| self.switches[*at].0 < window.end) {
            let ((start_ns, switch), end_ns) =
                (self.switches[at], self.switches.get(at + 1).map_or(window.end, |it| it.0));
            match switch {
                Switch::In => states.push((start_ns, State::Running)),
                Switch::Preempted => states.push((start_ns, State::Ready)),
                Switch::Blocked => {
                    states.push((start_ns, self.kind_of_wait(start_ns..end_ns)));
                    states.extend(self.woken(start_ns..end_ns).map(|woken_ns| (woken_ns, State::Ready)));
                }
            }
        }
        states
    }

    /// No switch tells of a thread being woken. But if a probe then finds it ready, its wait for a core is on record.
    fn woken(&self, wait: Range<u64>) -> Option<u64> {
        let ready = self.probes_in(wait.clone()).rev().take_while(|probe| probe.state == State::Running).last()?;
        let after = self.probes_in(wait.end..u64::MAX).next();
        let waited_ns = after.map_or(0, |after| after.waited_ns.saturating_sub(ready.waited_ns));
        Some(wait.end.saturating_sub(waited_ns).clamp(wait.start + 1, ready.at_ns.max(wait.start + 1)))
    }

    /// The totals between two probes are right, and their order is a guess.
    fn by_probes(&self, window: &Range<u64>) -> Vec<(u64, State)> {
        let first = self.probes.partition_point(|probe| probe.at_ns <= window.start).saturating_sub(1);
        let pairs = self.probes.range(first..).zip(self.probes.range(first..).skip(1));
        let mut states = Vec::new();
        for (before, after) in pairs.take_while(|(before, _)| before.at_ns < window.end) {
            let length_ns = after.at_ns - before.at_ns;
            let mut ran_ns = after.ran_ns.saturating_sub(before.ran_ns).min(length_ns);
            let mut ready_ns = after.waited_ns.saturating_sub(before.waited_ns).min(length_ns - ran_ns);
            // The kernel adds up both only at a tick or a switch.
            if [before.state, after.state] == [State::Running; 2] && ran_ns == 0 {
                ready_ns = length_ns;
            } else if [before.state, after.state] == [State::Running; 2] && 2 * (ran_ns + ready_ns) >= length_ns {
                ran_ns = length_ns - ready_ns;
            }
            let wait = self.kind_of_wait(before.at_ns..after.at_ns + 1);
            let mut parts = [(State::Ready, ready_ns), (State::Running, ran_ns), (wait, length_ns - ran_ns - ready_ns)];
            parts.rotate_right(usize::from(before.state != State::Running && after.state == State::Running));
            let mut at_ns = before.at_ns;
            for (state, ns) in parts.into_iter().filter(|(_, ns)| *ns > 0) {
                states.push((at_ns, state));
                at_ns += ns;
            }
        }
        states
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use State::*;

    const MS: u64 = 1_000_000;

    /// A thread that runs for 10 ms, sleeps for 20, waits 20 for a core, and runs again.
    fn history() -> History {
        let probes = [
            (0, 0, 0, Running),
            (15, 10, 0, Asleep),
            (35, 10, 0, Running),
            (45, 10, 0, Running),
            (55, 15, 20, Running),
        ];
        let probes = probes.map(|(at, ran, waited, state)| Probe {
            at_ns: at * MS,
            ran_ns: ran * MS,
            waited_ns: waited * MS,
            state,
        });
        History {
            switches: [(50 * MS, Switch::In), (10 * MS, Switch::Blocked)].into(),
            probes: probes.into(),
            ..History::default()
        }
    }

    fn states(has_switches: bool) -> Vec<(u64, State)> {
        history().states(0..60 * MS, has_switches).into_iter().map(|(at_ns, state)| (at_ns / MS, state)).collect()
    }

    #[test]
    fn a_woken_thread_with_no_core_is_not_asleep() {
        assert_eq!(states(true), [(0, Running), (10, Asleep), (30, Ready), (50, Running)]);
        assert_eq!(states(false), [(0, Running), (10, Asleep), (35, Ready), (50, Running)]);
    }
}
