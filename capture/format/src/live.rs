//! What the running program did over a few consecutive frames: the only true source of idle time.
//!
//! A capture stores one [`Timeline`] as JSON, under [`ATTACHMENT`], so new fields need a default. `retake monitor` is
//! sent a series of them. Every time is `CLOCK_MONOTONIC`, the GPU's too.

mod cpu;

pub use cpu::{Cpu, DrawStacks, Function, Owner, Stacks, State, Thread};

use crate::Note;
use serde::{Deserialize, Serialize};

pub const ATTACHMENT: &str = "live";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timeline {
    /// How the GPU's intervals were found, such as "timestamps around each submit". `None`, with a note, if they
    /// could not be: the GPU is then unknown rather than idle.
    pub gpu_method: Option<String>,
    /// In order; each starts where the one before it ends.
    pub frames: Vec<Frame>,
    /// In no order. Short calls are only in `calls`.
    pub spans: Vec<Span>,
    /// In no order. They may overlap, and reach beyond the frames.
    pub gpu: Vec<GpuInterval>,
    /// One for each command that was called.
    pub calls: Vec<CallTotal>,
    /// The CPU time that measuring these frames took.
    pub overhead_ns: u64,
    pub notes: Vec<Note>,
    /// The program's debug groups, as long as it took to make their calls.
    pub labels: Vec<Label>,
    /// Each [`Span::thread`], with the id that the program has for that thread.
    pub thread_ids: Vec<(u32, u32)>,
    pub cpu: Option<Cpu>,
    /// The frame that set the capture off, under `run --on-hitch`.
    pub hitch: Option<u64>,
    /// The first frame of the capture that holds this timeline.
    pub captured: Option<u64>,
}

/// The time from which a frame is a hitch: twice the median, and at least 8 ms more.
pub fn hitch_ns(median_ns: u64) -> u64 {
    median_ns.saturating_add(median_ns.max(8_000_000))
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub thread: u32,
    pub text: String,
    /// How many groups it lies in.
    pub depth: u32,
    pub start_ns: u64,
    pub end_ns: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub number: u64,
    pub start_ns: u64,
    /// When the call that ends the frame returned.
    pub end_ns: u64,
}

/// A stretch of one thread's time. What no span covers is the program's own code, or short calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub thread: u32,
    /// The command; empty for [`SpanKind::Sleep`].
    pub call: std::borrow::Cow<'static, str>,
    pub kind: SpanKind,
    pub start_ns: u64,
    pub end_ns: u64,
}

/// Why the GPU may have had nothing to do during a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SpanKind {
    /// A swap, a present or an acquire.
    Present,
    /// Compiling or linking a shader, or creating a pipeline.
    Compile,
    /// Giving data or memory to a texture or buffer.
    Upload,
    /// Waiting for the GPU or reading from it: finish, fences, query results, read-backs, maps.
    Wait,
    /// A queue submit or a flush.
    Submit,
    /// A draw, dispatch, clear or copy.
    Draw,
    /// Between two calls the thread was not running: a sleep, a frame limiter, a file or a lock.
    Sleep,
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GpuInterval {
    /// A Vulkan queue or an OpenGL context, numbered from 0.
    pub queue: u32,
    pub start_ns: u64,
    pub end_ns: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallTotal {
    pub name: String,
    pub count: u64,
    pub total_ns: u64,
    pub longest_ns: u64,
}

/// What the operating system or the vendor's library says of a GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SystemLoad {
    /// "NVML" or "DRM fdinfo".
    pub source: String,
    pub device: String,
    pub busy_percent: f64,
    pub clock_mhz: Option<u32>,
    pub memory_clock_mhz: Option<u32>,
}

impl SystemLoad {
    /// The name under which a capture holds a list of these, as JSON.
    pub const ATTACHMENT: &str = "system-load";

    /// With why it may differ from Retake's figure.
    pub fn describe(&self) -> String {
        let clock = self.clock_mhz.map(|mhz| format!(" at {mhz} MHz")).unwrap_or_default();
        let why = match self.source.as_str() {
            "NVML" => "it counts every program, and averages over up to a second",
            _ => "it counts the busiest engine alone, and leaves out waits inside a submit",
        };
        format!("{} says {} is {:.0}% busy{clock}; {why}.", self.source, self.device, self.busy_percent)
    }
}
