//! The thread that watches, and the adding of what it saw to a timeline.

use crate::history::History;
use crate::modules::Modules;
use crate::perf::{self, Record, Rings, What};
use crate::probes::{Prober, threads_of};
use crate::symbols::{Interner, Place, Symbols};
use retake_format::live::{Cpu, DrawStacks, State, Thread, Timeline};
use retake_format::{Note, NoteKind};
use retake_runtime::{Page, RawStack, now_ns};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

const MS: u64 = 1_000_000;
const TICK_NS: u64 = 8 * MS;
/// Threads and modules are listed this often. A thread that has not run for as long is probed only then.
const SURVEY_NS: u64 = 100 * MS;
/// Watching goes on this long after the measuring, which often begins again.
const LINGER_NS: u64 = 300 * MS;
/// A switch is exact, but a thread runs only some time after it is woken.
const SWITCH_PRECISION_NS: u64 = 100_000;
const SUBJECT: &str = "functions";

/// Its thread ends when the last clone is dropped.
#[derive(Clone)]
pub struct Watcher {
    watched: Arc<Mutex<Watched>>,
    /// Apart from the rest, since reading a game's debug information must not hold up the watching.
    symbols: Arc<Mutex<Symbols>>,
}

struct Watched {
    /// Opened when first needed. The error says why there are no samples.
    rings: Option<Result<Rings, String>>,
    processes: BTreeMap<u32, Process>,
    lost_ns: Option<u64>,
}

struct Process {
    pages: Vec<Page>,
    modules: Modules,
    threads: BTreeMap<u32, Watch>,
    /// While it is watched: its events, or why it has none.
    events: Option<Result<Vec<perf_event::Counter>, String>>,
    /// The same error, once it is no longer watched.
    failure: Option<String>,
    measured_ns: u64,
    surveyed_ns: u64,
    mapped_ns: u64,
}

#[derive(Default)]
struct Watch {
    prober: Option<Prober>,
    own_id: u32,
    name: String,
    ran_at_ns: u64,
    history: History,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    pub fn start(samples: bool) -> Self {
        let rings = (!samples).then(|| Err("sampling was switched off".to_owned()));
        let watched = Arc::new(Mutex::new(Watched { rings, processes: BTreeMap::new(), lost_ns: None }));
        let weak: Weak<Mutex<Watched>> = Arc::downgrade(&watched);
        std::thread::spawn(move || {
            while let Some(watched) = weak.upgrade() {
                lock(&watched).tick();
                std::thread::sleep(Duration::from_nanos(TICK_NS));
            }
        });
        Self { watched, symbols: Arc::default() }
    }

    /// `page` says when one of the process's shims is measuring. Call this only once the game has been started.
    pub fn watch(&self, pid: u32, page: Page) {
        // There is an event for each thread and core. A game must not inherit this limit, which breaks `select`.
        let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile);
        rustix::process::setrlimit(
            rustix::process::Resource::Nofile,
            rustix::process::Rlimit { current: limit.maximum, ..limit },
        )
        .ok();
        let mut watched = lock(&self.watched);
        let process = watched.processes.entry(pid).or_insert_with(|| {
            let (pages, threads, events, failure, measured_ns, surveyed_ns, mapped_ns) = Default::default();
            Process { pages, modules: Modules::new(pid), threads, events, failure, measured_ns, surveyed_ns, mapped_ns }
        });
        process.pages.push(page);
        process.modules.refresh();
    }

    /// Adds what the process's threads did in the timeline's frames. `callers` are the stacks of its slow calls.
    pub fn explain(&self, pid: u32, timeline: &mut Timeline, callers: &[RawStack]) {
        let Some((first, last)) = timeline.frames.first().zip(timeline.frames.last()) else { return };
        let (window, mut watched) = (first.start_ns..last.end_ns, lock(&self.watched));
        watched.tick();
        let was_lost = watched.lost_ns.is_some_and(|at_ns| at_ns >= window.start);
        let Some(process) = watched.processes.get_mut(&pid) else { return };
        let (failure, mut threads) = (process.failure.clone(), Vec::new());
        for (id, watch) in &mut process.threads {
            let number =
                timeline.thread_ids.iter().rfind(|(_, own_id)| *own_id == watch.own_id).map(|(number, _)| *number);
            let states = watch.history.states(window.start..window.end + MS, failure.is_none());
            if number.is_none() && states.iter().all(|(_, state)| *state != State::Running) {
                continue;
            }
            let modules = &mut process.modules;
            let own = callers.iter().filter(|stack| Some(stack.thread) == number);
            let callers: Vec<_> = own.map(|stack| (stack.at_ns, unwind(modules, stack))).collect();
            let inside = watch.history.samples.iter().filter(|(at_ns, _)| window.contains(at_ns));
            let samples: Vec<_> = inside.map(|(at_ns, stack)| (*at_ns, places(modules, stack))).collect();
            threads.push((
                Thread { id: *id, number, name: watch.name.clone(), is_main: *id == pid, states, ..Thread::default() },
                samples,
                callers,
            ));
        }
        drop(watched);

        let (mut symbols, mut interner) = (lock(&self.symbols), Interner::default());
        let mut name = |stacks: Vec<(u64, Vec<Place>)>| {
            let mut named: Vec<_> =
                stacks.iter().map(|(at_ns, stack)| (*at_ns, symbols.intern(stack, &mut interner))).collect();
            named.sort_unstable();
            named
        };
        let threads = threads.into_iter().map(|(thread, samples, callers)| Thread {
            samples: name(samples),
            callers: name(callers),
            ..thread
        });
        let (precision_ns, period_ns) =
            if failure.is_none() { (SWITCH_PRECISION_NS, perf::PERIOD_NS) } else { (TICK_NS, 0) };
        timeline.cpu = Some(Cpu { precision_ns, period_ns, threads: threads.collect(), stacks: interner.stacks });
        timeline.notes.extend(
            failure.map(|why| Note::new(NoteKind::Remark, SUBJECT, format!("they are not known, because {why}"))),
        );
        let lost = "some samples were lost, because the launcher got too little CPU time to read them";
        timeline.notes.extend(was_lost.then(|| Note::new(NoteKind::Approximate, SUBJECT, lost)));
    }

    pub fn draw_callers(&self, pid: u32) -> DrawCallers<'_> {
        lock(&self.watched).processes.get_mut(&pid).into_iter().for_each(|process| process.modules.refresh());
        DrawCallers { watcher: self, pid, interner: Interner::default(), calls: Vec::new() }
    }
}

/// Gathers the stacks of a capture's draws.
pub struct DrawCallers<'a> {
    watcher: &'a Watcher,
    pid: u32,
    interner: Interner,
    calls: Vec<(usize, u32)>,
}

impl DrawCallers<'_> {
    /// `call` counts from the first of the frames' calls.
    pub fn add(&mut self, call: usize, stack: &RawStack) {
        let places = lock(&self.watcher.watched).processes.get_mut(&self.pid).map(|it| unwind(&mut it.modules, stack));
        self.calls.extend(places.map(|places| (call, lock(&self.watcher.symbols).intern(&places, &mut self.interner))));
    }

    pub fn finish(self, setup_calls: usize) -> Option<DrawStacks> {
        let calls: Vec<_> = self.calls.into_iter().map(|(call, stack)| (setup_calls + call, stack)).collect();
        (!calls.is_empty()).then_some(DrawStacks { stacks: self.interner.stacks, calls })
    }
}

fn unwind(modules: &mut Modules, stack: &RawStack) -> Vec<Place> {
    let addresses = modules.unwind(stack.registers, &stack.bytes);
    places(modules, &addresses)
}

fn places(modules: &Modules, addresses: &[u64]) -> Vec<Place> {
    addresses.iter().map(|address| (*address, modules.at(*address).cloned())).collect()
}

impl Watched {
    fn tick(&mut self) {
        for (pid, process) in &mut self.processes {
            process.tick(*pid, &mut self.rings);
        }
        let Some(Ok(rings)) = &mut self.rings else { return };
        rings.drain(|Record { pid, tid, at_ns, what }| {
            let Some(process) = self.processes.get_mut(&pid) else { return };
            match what {
                What::Lost => self.lost_ns = Some(at_ns),
                What::Switch(switch) => process.thread(pid, tid).history.switches.push_back((at_ns, switch)),
                What::Sample(registers, stack) => {
                    // Generated code is in no module, however often the map is read.
                    if process.modules.at(registers[0]).is_none() && at_ns > process.mapped_ns + 5 * SURVEY_NS {
                        process.modules.refresh();
                        process.mapped_ns = at_ns;
                    }
                    let addresses = process.modules.unwind(registers, stack);
                    process.thread(pid, tid).history.samples.push_back((at_ns, addresses));
                }
            }
        });
    }
}

impl Process {
    fn thread(&mut self, pid: u32, tid: u32) -> &mut Watch {
        self.threads.entry(tid).or_insert_with(|| {
            let prober = Prober::open(pid, tid);
            let (own_id, name) = prober.as_ref().map_or((tid, None), |prober| (prober.own_id, prober.name()));
            Watch { prober, own_id, name: name.unwrap_or_default(), ran_at_ns: now_ns(), ..Watch::default() }
        })
    }

    fn tick(&mut self, pid: u32, rings: &mut Option<Result<Rings, String>>) {
        let now = now_ns();
        if self.pages.iter().any(Page::is_measuring) && self.threads.get(&pid).is_none_or(|main| main.prober.is_some())
        {
            self.measured_ns = now;
        }
        if now > self.measured_ns + LINGER_NS {
            self.events = None;
            return;
        }
        if self.events.is_none() {
            self.begin(pid, rings);
        }
        let is_sampled = self.failure.is_none();
        let is_survey = now >= self.surveyed_ns + SURVEY_NS;
        if is_survey {
            self.surveyed_ns = now;
            threads_of(pid).into_iter().for_each(|tid| _ = self.thread(pid, tid));
            self.threads.retain(|tid, watch| *tid == pid || watch.prober.is_some() || !watch.history.is_over(now));
        }
        for watch in self
            .threads
            .values_mut()
            .filter(|watch| is_survey || now < watch.ran_at_ns + SURVEY_NS || watch.has_news(is_sampled))
        {
            watch.probe(is_survey);
        }
    }

    fn begin(&mut self, pid: u32, rings: &mut Option<Result<Rings, String>>) {
        let forbidden = |error: std::io::Error| match error.kind() {
            std::io::ErrorKind::PermissionDenied => format!("the system forbids sampling; {}", perf::CURE),
            _ => format!("sampling failed: {error}"),
        };
        let rings = rings.get_or_insert_with(|| Rings::open().map_err(forbidden)).as_ref().map_err(String::clone);
        let events = rings.and_then(|rings| rings.follow(threads_of(pid).into_iter()).map_err(forbidden));
        tracing::debug!(pid, events = ?events.as_ref().map(Vec::len), "watching the threads");
        (self.failure, self.surveyed_ns) = (events.as_ref().err().cloned(), 0);
        self.events = Some(events);
        // What became of them meanwhile is not known.
        self.threads.values_mut().for_each(|watch| watch.history = History::default());
        self.modules.refresh();
    }
}

impl Watch {
    /// Whether it is not as the last probe found it. With no switches, that cannot be known without looking.
    fn has_news(&self, is_sampled: bool) -> bool {
        let switched_ns =
            self.history.switches.back().map_or(if is_sampled { 0 } else { u64::MAX }, |(at_ns, _)| *at_ns);
        self.history.probes.back().is_none_or(|last| last.state == State::Running || switched_ns > last.at_ns)
    }

    fn probe(&mut self, is_survey: bool) {
        let (Some(prober), last) = (&self.prober, self.history.probes.back().copied()) else { return };
        let Some(probe) = prober.probe(now_ns(), last.as_ref()) else {
            self.prober = None;
            return;
        };
        if last.is_none_or(|last| last.ran_ns != probe.ran_ns) {
            self.ran_at_ns = probe.at_ns;
            // A thread names itself as it starts.
            self.name = is_survey.then(|| prober.name()).flatten().unwrap_or(std::mem::take(&mut self.name));
        }
        self.history.probes.push_back(probe);
        self.history.forget_old(probe.at_ns);
    }
}
