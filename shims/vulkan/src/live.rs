//! Times the program's calls in the frames that are measured.

use retake_format::live::SpanKind;
use retake_runtime::Collector;
use retake_runtime::guard::{is_switched_off, shielded};
use retake_vulkan_schema::{COMMANDS, Operation, operation};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub static COLLECTOR: Collector = Collector::new();
static MEASURING: AtomicBool = AtomicBool::new(false);

fn span_kind(command: u32) -> SpanKind {
    match operation(command) {
        Operation::Present => SpanKind::Present,
        Operation::Submit => SpanKind::Submit,
        Operation::Draw | Operation::Dispatch | Operation::Clear | Operation::Transfer => SpanKind::Draw,
        Operation::Compile => SpanKind::Compile,
        Operation::Wait => SpanKind::Wait,
        Operation::Upload => SpanKind::Upload,
        _ => SpanKind::Other,
    }
}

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
    entered.and_then(|entered| shielded(|| COLLECTOR.leave(entered, command, name, span_kind(command))));
    result
}
