//! Times the program's calls in the frames that are measured.

use retake_format::live::SpanKind;
use retake_runtime::Collector;
use retake_runtime::guard::{is_switched_off, shielded};
use retake_vulkan_schema::{COMMANDS, Operation, cmd, operation};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

pub static COLLECTOR: Collector = Collector::new();
/// One byte, so that the quickest way through a command needs one load.
static WATCHING: AtomicU8 = AtomicU8::new(0);
const MEASURING: u8 = 1;
const TAKING_STACKS: u8 = 2;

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
    WATCHING.load(Relaxed) & MEASURING != 0
}

#[inline(always)]
pub fn sees_every_command() -> bool {
    WATCHING.load(Relaxed) != 0
}

pub fn takes_stacks() -> bool {
    WATCHING.load(Relaxed) & TAKING_STACKS != 0
}

pub fn begin_taking_stacks() {
    WATCHING.fetch_or(TAKING_STACKS, Relaxed);
}

/// # Safety
/// The arguments must be valid for the command.
pub unsafe fn follow_labels(command: u32, args: &[u64]) {
    match command {
        _ if !is_measuring() => {}
        cmd::vkCmdBeginDebugUtilsLabelEXT | cmd::vkQueueBeginDebugUtilsLabelEXT | cmd::vkCmdDebugMarkerBeginEXT => {
            // SAFETY: a marker's structure is laid out as a label's.
            let text = unsafe { (*(args[1] as *const ash::vk::DebugUtilsLabelEXT)).label_name_as_c_str() };
            shielded(|| COLLECTOR.begin_label(text.unwrap_or_default().to_bytes()));
        }
        cmd::vkCmdEndDebugUtilsLabelEXT | cmd::vkQueueEndDebugUtilsLabelEXT | cmd::vkCmdDebugMarkerEndEXT => {
            shielded(|| COLLECTOR.end_label());
        }
        _ => {}
    }
}

pub fn set_measuring(on: bool) {
    // Every recording thread reads this, and a store would take its cache line from them.
    if is_measuring() != on {
        if on {
            WATCHING.fetch_or(MEASURING, Relaxed)
        } else {
            WATCHING.fetch_and(!MEASURING, Relaxed)
        };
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
