//! Measures the running program: how long each call takes, and when the GPU works.

pub mod batches;
mod gpu_clock;
mod marks;
pub mod probe;
mod swaps;

pub use marks::Marks;

use probe::DriverBehaviour;
use retake_format::live::SpanKind;
use retake_format::{Note, NoteKind};
use retake_gl_schema::abi::Words;
use retake_gl_schema::{COMMAND_COUNT, COMMANDS, Class, Command, Kind, Role, Trait, id};
use retake_runtime::{Collector, Entered, now_ns};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

pub static COLLECTOR: Collector = Collector::new();
pub static MEASURING: AtomicBool = AtomicBool::new(false);
/// When the present run of measured frames began.
pub static MEASURING_SINCE_NS: AtomicU64 = AtomicU64::new(u64::MAX);
/// Set when the frames measured so far have proved untrue.
pub static DROPPING: AtomicBool = AtomicBool::new(false);
/// `None` inside where the GPU cannot be measured.
pub static BEHAVIOUR: OnceLock<Option<DriverBehaviour>> = OnceLock::new();
static KINDS: LazyLock<Vec<SpanKind>> = LazyLock::new(|| COMMANDS.iter().map(kind_of).collect());

/// Where vertices are shaded by the caller, a state call this long is drawing what `glBegin` had gathered.
const GATHERED_DRAW_NS: u64 = 20_000;

fn kind_of(command: &Command) -> SpanKind {
    let has = |wanted: fn(Kind) -> bool| command.params.iter().any(|param| wanted(param.kind));
    match (command.canonical, command.change) {
        (id::glFlush | id::glFenceSync, _) => SpanKind::Submit,
        (id::glFinish | id::glClientWaitSync, _) => SpanKind::Wait,
        (id::glGetProgramiv | id::glGetShaderiv | id::glCreateShaderProgramv, _) => SpanKind::Compile,
        (_, Some((Class::Program | Class::Assembly, _))) => SpanKind::Compile,
        _ if has(|kind| matches!(kind, Kind::Output(_))) || command.has(Trait::Maps) => SpanKind::Wait,
        _ if command.role == Role::Transfer && has(|kind| matches!(kind, Kind::Data(..))) => SpanKind::Upload,
        _ if command.role.is_work() || command.role == Role::End => SpanKind::Draw,
        _ => SpanKind::Other,
    }
}

pub fn kind(command: &Command) -> SpanKind {
    KINDS[command.id as usize]
}

pub fn is_measuring() -> bool {
    MEASURING.load(Relaxed)
}

/// Also between two frames, when another thread may flush what it drew in the first.
pub fn marks_flushes() -> bool {
    measuring_since_ns() != u64::MAX
}

fn measuring_since_ns() -> u64 {
    MEASURING_SINCE_NS.load(Relaxed)
}

fn drop_frames() {
    DROPPING.store(true, Relaxed);
}

pub fn approximate(detail: &str) {
    COLLECTOR.note(Note::new(NoteKind::Approximate, "GPU idle time", detail));
}

/// Whether timestamps may have to go around this call.
pub fn is_marked(command: &Command) -> bool {
    !matches!(kind(command), SpanKind::Other | SpanKind::Compile) || command.canonical == id::glBindFramebuffer
}

pub fn enter() -> Option<Entered> {
    is_measuring().then(|| COLLECTOR.enter())
}

/// Makes a call of the program's, and times it if this frame is measured.
pub fn timed<T>(command: &'static Command, words: &Words, call: impl FnOnce() -> T) -> T {
    // A group often opens before the frame's first real call.
    if marks_flushes() {
        follow_groups(command, words);
    }
    let Some(entered) = enter() else { return call() };
    let cpu_ns = swaps::before_call(command, kind(command), words);
    let result = call();
    let waited = cpu_ns.is_some_and(|cpu_ns| swaps::waited_for_display(now_ns() - entered.start_ns, cpu_ns));
    leave(entered, command, if waited { SpanKind::Present } else { kind(command) });
    result
}

fn follow_groups(command: &Command, words: &Words) {
    let (length, text) = match command.canonical {
        id::glPushDebugGroup => (words[2] as i32, words[3]),
        // Here 0 says that the text is terminated.
        id::glPushGroupMarkerEXT => (Some(words[0] as i32).filter(|it| *it != 0).unwrap_or(-1), words[1]),
        id::glPopDebugGroup | id::glPopGroupMarkerEXT => return COLLECTOR.end_label(),
        _ => return,
    };
    // SAFETY: the program's own text, which is terminated if it has no length.
    COLLECTOR.begin_label(unsafe { crate::shadow::groups::name(length, text) });
}

fn leave(entered: Entered, command: &'static Command, kind: SpanKind) {
    let end_ns = COLLECTOR.leave(entered, command.id, command.name, kind);
    let draws = match kind {
        SpanKind::Other => end_ns - entered.start_ns > GATHERED_DRAW_NS && command.role != Role::Query,
        kind => kind == SpanKind::Draw,
    };
    if draws && behaviour().is_some_and(|behaviour| behaviour.shades_on_caller) {
        COLLECTOR.gpu(0, entered.start_ns, end_ns);
    }
}

pub fn leave_swap(entered: Entered, name: &'static str) {
    COLLECTOR.leave(entered, COMMAND_COUNT as u32, name, SpanKind::Present);
    swaps::swapped();
}

pub fn behaviour() -> Option<DriverBehaviour> {
    BEHAVIOUR.get().copied().flatten()
}
