//! The swap's share in a frame: the work that it gives the GPU, and the wait that it leaves to a later call.

use retake_format::live::SpanKind;
use retake_gl_schema::abi::Words;
use retake_gl_schema::constants::GL_READ_FRAMEBUFFER;
use retake_gl_schema::{Command, Role, Trait, id};
use retake_runtime::thread_cpu_ns;
use std::cell::Cell;

/// An idle GPU takes a timestamp within this time of its flush.
const LAUNCH_NS: u64 = 300_000;
/// A call that sleeps for less is not waiting for a display.
const SHORTEST_WAIT_NS: u64 = 400_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum BackBuffer {
    /// This thread does not swap, or has had its wait in this frame.
    Held,
    /// The next work may be the frame's first on the window.
    Due,
    /// Other framebuffers are being drawn to.
    Pending,
}

thread_local!(static BACK_BUFFER: Cell<BackBuffer> = const { Cell::new(BackBuffer::Held) });

pub fn swapped() {
    BACK_BUFFER.set(BackBuffer::Due);
}

/// Mesa on X11 waits for vsync when a call first needs the window's next buffer. For a call that may be that one, this
/// returns the thread's CPU time.
pub fn before_call(command: &Command, kind: SpanKind, words: &Words) -> Option<u64> {
    match BACK_BUFFER.get() {
        BackBuffer::Held => {}
        _ if command.canonical == id::glBindFramebuffer && words[0] as u32 != GL_READ_FRAMEBUFFER => {
            BACK_BUFFER.set(if words[1] as u32 == 0 { BackBuffer::Due } else { BackBuffer::Pending });
        }
        BackBuffer::Due if kind == SpanKind::Draw && draws_to_framebuffer(command) => {
            BACK_BUFFER.set(BackBuffer::Pending);
            return Some(thread_cpu_ns());
        }
        _ => {}
    }
    None
}

fn draws_to_framebuffer(command: &Command) -> bool {
    command.has(Trait::WritesTarget)
        || (command.change.is_none() && !matches!(command.role, Role::Dispatch | Role::Transfer))
}

/// Whether such a call slept for most of its time. One that compiles a shader does not.
pub fn waited_for_display(length_ns: u64, cpu_before_ns: u64) -> bool {
    let waited = length_ns >= SHORTEST_WAIT_NS && thread_cpu_ns() - cpu_before_ns < length_ns / 2;
    if waited {
        BACK_BUFFER.set(BackBuffer::Held);
    }
    waited
}

/// What lies between the timestamps around a swap: work, such as resolving the window's samples, or a wait for the
/// display that the driver has queued on the GPU. Work takes the same time in each frame, and a wait ends on a beat.
#[derive(Default)]
pub struct SwapWork {
    /// The last swap's end, the time from the end of the one before it, and its length.
    last: Option<(u64, Option<u64>, u64)>,
    /// How much the period and the length have changed from swap to swap, with less weight on older swaps.
    unsteadiness: Option<(u64, u64)>,
    /// The length of the last swap whose end was seen.
    known_ns: Option<u64>,
}

impl SwapWork {
    /// For how long the GPU worked from `start_ns`. The timestamp that reads `end_ns` was flushed at `sent_ns`.
    pub fn busy_ns(&mut self, start_ns: u64, end_ns: u64, sent_ns: u64) -> u64 {
        let length_ns = end_ns - start_ns;
        if start_ns < sent_ns && end_ns < sent_ns + LAUNCH_NS {
            // The swap returned late, and the GPU may have been done long before.
            self.last = None;
            return self.known_ns.map_or(0, |known_ns| known_ns.min(length_ns));
        }
        let period_ns = self.last.map(|(last_end_ns, ..)| end_ns.saturating_sub(last_end_ns));
        if let Some(((_, Some(last_period_ns), last_length_ns), period_ns)) = self.last.zip(period_ns) {
            let (period, length) = self.unsteadiness.unwrap_or_default();
            let (period, length) = (period - period / 8, length - length / 8);
            self.unsteadiness =
                Some((period + period_ns.abs_diff(last_period_ns), length + length_ns.abs_diff(last_length_ns)));
        }
        self.last = Some((end_ns, period_ns, length_ns));
        let is_work = self.unsteadiness.is_some_and(|(period, length)| length <= period);
        self.known_ns = is_work.then_some(length_ns);
        self.known_ns.unwrap_or(0)
    }
}
