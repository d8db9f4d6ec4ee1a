//! Times the program's calls in the frames that are measured.

use retake_format::live::SpanKind;
use retake_runtime::Collector;
use retake_runtime::guard::{is_switched_off, shielded};
use retake_vulkan_schema::COMMANDS;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub static COLLECTOR: Collector = Collector::new();
static MEASURING: AtomicBool = AtomicBool::new(false);

/// The first row with a word that is in a command's name gives its kind.
const KINDS: &[(&[&str], SpanKind)] = &[
    (&["Present", "Acquire"], SpanKind::Present),
    (&["QueueSubmit"], SpanKind::Submit),
    (&["CmdDraw", "CmdDispatch", "CmdClear", "CmdCopy", "CmdBlit", "CmdResolve"], SpanKind::Draw),
    (&["Cmd"], SpanKind::Other),
    (&["Pipelines", "CreateShader"], SpanKind::Compile),
    (&["Wait", "QueryPoolResults", "ImageToMemory"], SpanKind::Wait),
    (&["AllocateMemory", "MapMemory", "MemoryToImage"], SpanKind::Upload),
];

static COMMAND_KINDS: LazyLock<Vec<SpanKind>> = LazyLock::new(|| {
    let kind =
        |name: &str| KINDS.iter().find(|(words, _)| words.iter().any(|word| name.contains(word))).map(|row| row.1);
    COMMANDS.iter().map(|command| kind(command.name).unwrap_or(SpanKind::Other)).collect()
});

#[inline(always)]
pub fn is_measuring() -> bool {
    MEASURING.load(Relaxed)
}

pub fn set_measuring(on: bool) {
    // Every recording thread reads this, and a store would take its cache line from them.
    if is_measuring() != on {
        MEASURING.store(on, Relaxed);
    }
}

/// Makes a call of the program's.
pub fn timed(command: u32, call: impl FnOnce() -> u64) -> u64 {
    if !is_measuring() || is_switched_off() {
        return call();
    }
    let entered = shielded(|| COLLECTOR.enter());
    let result = call();
    let name = COMMANDS[command as usize].name;
    entered.and_then(|entered| shielded(|| COLLECTOR.leave(entered, command, name, COMMAND_KINDS[command as usize])));
    result
}
