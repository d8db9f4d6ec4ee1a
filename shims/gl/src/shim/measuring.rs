//! Which frames are measured, and which calls get timestamps around them.

use super::Shim;
use crate::live::probe::{self, DriverBehaviour};
use crate::live::{BEHAVIOUR, COLLECTOR, MEASURING, Marks, behaviour, is_measuring, kind};
use retake_format::live::SpanKind;
use retake_format::{Note, NoteKind};
use retake_gl_schema::{Command, id};
use retake_runtime::now_ns;
use std::sync::atomic::Ordering::Relaxed;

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
