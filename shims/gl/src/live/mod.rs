//! Measures the running program: how long each call takes, and when the GPU works.

mod marks;
pub mod probe;

pub use marks::Marks;

use probe::DriverBehaviour;
use retake_format::live::SpanKind;
use retake_gl_schema::{COMMAND_COUNT, COMMANDS, Class, Command, Kind, Role, Trait, id};
use retake_runtime::{Collector, Entered};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

pub static COLLECTOR: Collector = Collector::new();
pub static MEASURING: AtomicBool = AtomicBool::new(false);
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

/// Whether timestamps may have to go around this call.
pub fn is_marked(command: &Command) -> bool {
    !matches!(kind(command), SpanKind::Other | SpanKind::Compile) || command.canonical == id::glBindFramebuffer
}

pub fn enter() -> Option<Entered> {
    is_measuring().then(|| COLLECTOR.enter())
}

pub fn leave(entered: Entered, command: &'static Command) {
    let end_ns = COLLECTOR.leave(entered, command.id, command.name, kind(command));
    let draws = match kind(command) {
        SpanKind::Other => end_ns - entered.start_ns > GATHERED_DRAW_NS && command.role != Role::Query,
        kind => kind == SpanKind::Draw,
    };
    if draws && behaviour().is_some_and(|behaviour| behaviour.shades_on_caller) {
        COLLECTOR.gpu(0, entered.start_ns, end_ns);
    }
}

pub fn leave_swap(entered: Entered, name: &'static str) {
    COLLECTOR.leave(entered, COMMAND_COUNT as u32, name, SpanKind::Present);
}

pub fn behaviour() -> Option<DriverBehaviour> {
    BEHAVIOUR.get().copied().flatten()
}
