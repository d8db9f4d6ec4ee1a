//! Measures the running program: how long each call takes, and when the GPU works.

mod marks;
mod probe;

pub use marks::Marks;

use crate::shim::Shim;
use probe::DriverBehaviour;
use retake_format::live::SpanKind;
use retake_format::{Note, NoteKind};
use retake_gl_schema::{COMMAND_COUNT, COMMANDS, Class, Command, Kind, Role, Trait, id};

use retake_runtime::{Collector, Entered, now_ns};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

pub static COLLECTOR: Collector = Collector::new();
static MEASURING: AtomicBool = AtomicBool::new(false);
/// `None` inside where the GPU cannot be measured.
static BEHAVIOUR: OnceLock<Option<DriverBehaviour>> = OnceLock::new();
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

fn kind(command: &Command) -> SpanKind {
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

fn behaviour() -> Option<DriverBehaviour> {
    BEHAVIOUR.get().copied().flatten()
}

impl Shim {
    /// Call as a frame begins.
    pub fn begin_measuring(&mut self, wanted: bool) {
        // A first frame is mostly loading, and a program that has only one is better left wholly alone.
        let measured = wanted && (self.session.frame() > 0 || self.session.config().monitor);
        if measured
            && BEHAVIOUR.get().is_none()
            && let Some(current) = self.current()
        {
            let found = *BEHAVIOUR.get_or_init(|| probe::run(&current.context.recipe, current.binding));
            match found {
                Some(behaviour) => COLLECTOR.set_gpu_method(behaviour.method()),
                None => COLLECTOR.note(Note::new(
                    NoteKind::Remark,
                    "GPU idle time",
                    "it needs timer queries, and OpenGL 3.3 or ES 3.0",
                )),
            }
            // The frame starts now, without the time that the test took.
            COLLECTOR.start(&self.session);
        }
        MEASURING.store(measured, Relaxed);
    }

    fn with_marks(&mut self, work: impl FnOnce(&mut Marks, &retake_gl_driver::Gl, DriverBehaviour)) {
        let Some((behaviour, current)) = behaviour().zip(self.current()) else { return };
        // A timestamp would be compiled into the list.
        if current.context.list.is_none() && current.gl.has(id::glQueryCounter) {
            let start_ns = now_ns();
            work(&mut current.context.marks, current.gl, behaviour);
            COLLECTOR.add_overhead(now_ns() - start_ns);
        }
    }

    pub fn mark_before(&mut self, command: &Command) {
        self.with_marks(|marks, gl, behaviour| match kind(command) {
            SpanKind::Draw | SpanKind::Upload => marks.before_work(gl, behaviour, command.role),
            SpanKind::Other => marks.end_pass(gl, behaviour),
            // These do not send the work on unless it is what they ask about.
            SpanKind::Wait
                if !command.role.is_work() && !matches!(command.canonical, id::glFinish | id::glClientWaitSync) => {}
            _ => marks.flush(gl),
        });
    }

    pub fn mark_after(&mut self, command: &Command) {
        self.with_marks(|marks, gl, behaviour| match kind(command) {
            SpanKind::Draw | SpanKind::Upload => marks.after_work(gl, behaviour, command.role),
            // A context that never swaps has its times read here.
            SpanKind::Submit | SpanKind::Wait => marks.collect_if_many(gl),
            _ => {}
        });
    }

    /// Call before a swap, or anything else outside OpenGL that flushes the thread's context.
    pub fn mark_flush(&mut self) {
        if is_measuring() {
            self.with_marks(|marks, gl, _| marks.flush(gl));
        }
    }

    /// Waits for the times of the thread's context.
    pub fn settle_marks(&mut self) {
        self.with_marks(|marks, gl, _| {
            marks.flush(gl);
            marks.collect(gl, true);
        });
    }

    pub fn end_measured_frame(&mut self, number: u64) {
        let measured = MEASURING.swap(false, Relaxed);
        if measured {
            self.with_marks(|marks, gl, _| marks.end_frame(gl));
        }
        COLLECTOR.end_frame(number, measured);
        self.session.heed_cost(&COLLECTOR);
        if self.session.config().monitor {
            COLLECTOR.send_if_due(&self.session, self.settled_ns());
        }
    }

    /// When the oldest work whose time is still unknown was issued. A context that has gone quiet is not waited for.
    pub fn settled_ns(&self) -> u64 {
        const PATIENCE_NS: u64 = 2_000_000_000;
        let oldest = self.contexts.values().filter_map(|(context, _)| context.marks.oldest_ns());
        oldest.filter(|issued_ns| now_ns() - issued_ns < PATIENCE_NS).min().unwrap_or(u64::MAX)
    }
}
