//! What the program's threads did, and in which functions. The launcher finds this out, and adds it to a timeline.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cpu {
    /// How far off the time of a change of state may be.
    pub precision_ns: u64,
    /// The CPU time that one sample stands for. 0 if there are none, with a note that says why.
    pub period_ns: u64,
    /// Those that ran.
    pub threads: Vec<Thread>,
    pub stacks: Stacks,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thread {
    /// The system's.
    pub id: u32,
    /// As in [`Span::thread`](super::Span::thread), if it has called the API.
    pub number: Option<u32>,
    pub name: String,
    pub is_main: bool,
    /// Each lasts from its time until the next. Before the first, nothing is known.
    pub states: Vec<(u64, State)>,
    /// Times and positions among the stacks, in order.
    pub samples: Vec<(u64, u32)>,
    /// The same for the end of each slow API call.
    pub callers: Vec<(u64, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Running,
    /// It could run, and has no core.
    Ready,
    /// Waiting for a disk.
    Io,
    /// Reading or writing a pipe or a socket, which is also how Wine's threads wait for one another.
    Pipe,
    /// For a set time.
    Asleep,
    /// Until another thread wakes it.
    Locked,
    /// Until it is woken or a time is up; or in a way that was not seen.
    #[serde(other)]
    Waiting,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stacks {
    pub functions: Vec<Function>,
    /// Positions among the functions, the innermost first.
    pub stacks: Vec<Vec<u32>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Function {
    /// With no symbols, the module and the function's offset in it, as in `game+0x1a40`.
    pub name: String,
    /// A file's name, with no folder.
    pub module: String,
    pub owner: Owner,
    pub file: Option<String>,
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Owner {
    /// The program, or a library of its own choosing.
    #[default]
    Program,
    /// A graphics driver, a layer, or a translator such as DXVK.
    Driver,
    /// A driver's shader compiler.
    Compiler,
    /// The C library, a language's standard library or generated code. Its time is its caller's.
    #[serde(other)]
    System,
}

impl Stacks {
    /// The innermost first. A position that is out of range gives none.
    pub fn frames(&self, stack: u32) -> impl DoubleEndedIterator<Item = &Function> + Clone {
        self.stacks.get(stack as usize).into_iter().flatten().filter_map(|at| self.functions.get(*at as usize))
    }

    /// Whose time a sample is: the innermost function that is not the system's.
    pub fn charged(&self, stack: u32) -> Option<&Function> {
        self.frames(stack).find(|function| function.owner != Owner::System).or(self.frames(stack).next())
    }

    /// From the program's innermost function outwards.
    pub fn callers(&self, stack: u32) -> Vec<Function> {
        self.frames(stack).filter(|function| function.owner == Owner::Program).cloned().collect()
    }

    pub fn is_compiling(&self, stack: u32) -> bool {
        self.frames(stack).any(|function| function.owner == Owner::Compiler)
    }
}

/// Where each draw of a capture was called from, if `run --stacks` asked for that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DrawStacks {
    pub stacks: Stacks,
    /// The position of a call, as in an [`Event`](crate::Event), and that of its stack.
    pub calls: Vec<(usize, u32)>,
}

impl DrawStacks {
    /// The name under which a capture holds this, as JSON.
    pub const ATTACHMENT: &str = "draw-stacks";

    pub fn of_call(&self, call: usize) -> Vec<Function> {
        let found = self.calls.binary_search_by_key(&call, |(call, _)| *call);
        found.map(|at| self.stacks.callers(self.calls[at].1)).unwrap_or_default()
    }
}
