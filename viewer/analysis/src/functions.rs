//! The functions that ran in some stretches of time, and the stacks of a flame graph.

use crate::gaps::{Part, threads};
use retake_format::live::{Cpu, Function, Owner, State, Thread};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

const LISTED: usize = 20;
/// Beyond so many, the rarer half is forgotten.
const MAX_FUNCTIONS: usize = 10_000;
const MAX_STACKS: usize = 20_000;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionTime {
    pub name: String,
    pub module: String,
    /// Its costliest line.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The thread on which it ran most.
    pub thread: String,
    pub idle_ns: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThreadTime {
    pub name: String,
    pub idle_ns: u64,
}

impl FunctionTime {
    /// Such as "step (game, world.cpp:41)".
    pub fn title(&self) -> String {
        title(&self.name, &self.module, self.file.as_deref(), self.line)
    }
}

/// With no folder, which would tell of the user's machine.
fn title(name: &str, module: &str, file: Option<&str>, line: Option<u32>) -> String {
    let file = file.and_then(|file| file.rsplit(['/', '\\']).next());
    let place = file.map(|file| format!(", {file}{}", line.map(|line| format!(":{line}")).unwrap_or_default()));
    if name.starts_with(&format!("{module}+")) || module.is_empty() {
        name.to_owned()
    } else {
        format!("{name} ({module}{})", place.unwrap_or_default())
    }
}

pub fn title_of(function: &Function) -> String {
    title(&function.name, &function.module, function.file.as_deref(), function.line)
}

#[derive(Clone, Default)]
pub(crate) struct Tally {
    /// Each line of each function, on each thread.
    lines: BTreeMap<(Function, String), u64>,
    threads: BTreeMap<String, u64>,
}

impl Tally {
    pub fn add(&mut self, cpu: Option<&Cpu>, part: &Part) {
        let Some((cpu, thread)) = cpu.zip(part.thread) else { return };
        let ran_ns = threads::time_in(thread, part.time.clone(), State::Running);
        if ran_ns > 0 {
            *self.threads.entry(thread.name.clone()).or_default() += ran_ns;
        }
        for function in
            threads::within(&thread.samples, part.time.clone()).iter().filter_map(|(_, it)| cpu.stacks.charged(*it))
        {
            let total = self.lines.entry((function.clone(), thread.name.clone())).or_default();
            *total = total.saturating_add(cpu.period_ns);
        }
        thin(&mut self.lines, MAX_FUNCTIONS);
        thin(&mut self.threads, MAX_FUNCTIONS);
    }

    pub fn merge(&mut self, other: &Self) {
        other.lines.iter().for_each(|(line, ns)| *self.lines.entry(line.clone()).or_default() += ns);
        other.threads.iter().for_each(|(name, ns)| *self.threads.entry(name.clone()).or_default() += ns);
        thin(&mut self.lines, MAX_FUNCTIONS);
        thin(&mut self.threads, MAX_FUNCTIONS);
    }

    /// The program's, and the driver's, each the costliest first.
    pub fn ranked(&self, frames: u64) -> [Vec<FunctionTime>; 2] {
        let mut lines: Vec<_> = self.lines.iter().collect();
        lines.sort_by_key(|(_, ns)| std::cmp::Reverse(**ns));
        [false, true].map(|is_drivers| {
            let mut functions = BTreeMap::<_, FunctionTime>::new();
            for ((function, thread), ns) in
                lines.iter().filter(|it| matches!(it.0.0.owner, Owner::Driver | Owner::Compiler) == is_drivers)
            {
                let Function { name, module, file, line, .. } = function.clone();
                let first = FunctionTime { name, module, file, line, thread: thread.clone(), idle_ns: 0 };
                functions.entry((&function.name, &function.module)).or_insert(first).idle_ns += **ns;
            }
            let mut functions: Vec<_> = functions.into_values().collect();
            functions.sort_by_key(|function| std::cmp::Reverse(function.idle_ns));
            functions
                .into_iter()
                .take(LISTED)
                .map(|it| FunctionTime { idle_ns: it.idle_ns / frames.max(1), ..it })
                .collect()
        })
    }

    pub fn threads(&self, frames: u64) -> Vec<ThreadTime> {
        let mut all: Vec<_> = self
            .threads
            .iter()
            .map(|(name, ns)| ThreadTime { name: name.clone(), idle_ns: ns / frames.max(1) })
            .collect();
        all.sort_by_key(|thread| std::cmp::Reverse(thread.idle_ns));
        all.truncate(LISTED);
        all
    }
}

fn thin<K: Ord>(times: &mut BTreeMap<K, u64>, most: usize) {
    if times.len() > most {
        let median = *times.values().copied().collect::<Vec<_>>().select_nth_unstable(most / 2).1;
        times.retain(|_, ns| *ns > median);
    }
}

/// The CPU time of each stack. A stack is its thread and its functions from the outermost in, parted by semicolons.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flame(pub BTreeMap<String, u64>);

impl Flame {
    /// What follows the name of a function that is not the program's.
    pub const DRIVER: &str = " [driver]";

    pub fn add(&mut self, cpu: &Cpu, time: Range<u64>) {
        for thread in &cpu.threads {
            for (_, stack) in threads::within(&thread.samples, time.clone()) {
                let total = self.0.entry(Self::names(cpu, thread, *stack).join(";")).or_default();
                *total = total.saturating_add(cpu.period_ns);
            }
        }
        thin(&mut self.0, MAX_STACKS);
    }

    pub fn names(cpu: &Cpu, thread: &Thread, stack: u32) -> Vec<String> {
        let plain = |name: &str| crate::text::label(name, 120).replace(';', ",");
        let name = |function: &Function| {
            plain(&function.name)
                + if matches!(function.owner, Owner::Driver | Owner::Compiler) { Self::DRIVER } else { "" }
        };
        let mut names: Vec<String> =
            [plain(&thread.name)].into_iter().chain(cpu.stacks.frames(stack).rev().map(name)).collect();
        names.drain(1..1 + names.len().saturating_sub(MAX_DEPTH));
        names
    }
}
