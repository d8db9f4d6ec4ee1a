//! Which frames are measured, and which calls get timestamps around them.

use super::Shim;
use crate::live::probe::{self, DriverBehaviour};
use crate::live::{BEHAVIOUR, COLLECTOR, DROPPING, MEASURING, MEASURING_SINCE_NS, Marks};
use crate::live::{approximate, batches, behaviour, is_measuring, kind};
use retake_format::live::SpanKind;
use retake_format::{Note, NoteKind};
use retake_gl_schema::{Command, id};
use retake_runtime::now_ns;
use std::sync::atomic::Ordering::Relaxed;

const UNREAD: &str = "a context made no further call, so its last work could not be read and counts as idle";

/// Whether the driver surely sends the context's work on in this call.
fn flushes(command: &Command) -> bool {
    matches!(command.canonical, id::glFlush | id::glFinish | id::glClientWaitSync)
        || (kind(command) == SpanKind::Wait && command.role.is_work())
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
                    "it needs timer queries that give results, and OpenGL 3.3 or ES 3.0",
                )),
            }
            // The frame starts now, without the time that the test took.
            COLLECTOR.start(&self.session);
        }
        if measured {
            MEASURING_SINCE_NS.fetch_min(now_ns(), Relaxed);
        }
        MEASURING.store(measured, Relaxed);
    }

    fn with_marks(&mut self, work: impl FnOnce(&mut Marks, &retake_gl_driver::Gl, DriverBehaviour)) {
        let Some((behaviour, current)) = behaviour().zip(self.current()) else { return };
        // A timestamp would be compiled into the list.
        if current.context.list.is_none() && current.gl.has(id::glQueryCounter) {
            let start_ns = now_ns();
            work(&mut current.context.marks, current.gl, behaviour);
            COLLECTOR.add_overhead(now_ns() - start_ns - std::mem::take(&mut current.context.marks.sending_ns));
        }
    }

    pub fn mark_before(&mut self, command: &Command) {
        self.with_marks(|marks, gl, behaviour| {
            marks.before_call();
            match kind(command) {
                SpanKind::Draw | SpanKind::Upload => marks.before_work(gl, behaviour, command.role),
                _ if flushes(command) => marks.before_flush(gl, behaviour),
                SpanKind::Wait => marks.before_possible_wait(gl, behaviour),
                // A fence or a change of framebuffer may send the work on, or may not.
                _ => marks.close(gl, behaviour),
            }
        });
    }

    pub fn mark_after(&mut self, command: &Command) {
        let frame = self.session.frame();
        self.with_marks(|marks, gl, behaviour| match kind(command) {
            SpanKind::Draw | SpanKind::Upload => marks.after_work(gl, behaviour, command.role),
            // Only its own thread can read a context's times, and this may be that thread's last call.
            _ if command.id == id::glFinish && !marks.ends_frames => marks.collect(gl, behaviour, false),
            _ if flushes(command) => marks.collect_if_due(gl, behaviour, frame),
            SpanKind::Wait => marks.after_possible_wait(),
            SpanKind::Submit => marks.collect_if_due(gl, behaviour, frame),
            _ => {}
        });
    }

    /// For what flushes the thread's context from outside OpenGL.
    fn mark_flush(&mut self, work: impl FnOnce(&mut Marks, &retake_gl_driver::Gl, DriverBehaviour)) {
        if is_measuring() {
            self.with_marks(|marks, gl, behaviour| {
                marks.before_call();
                work(marks, gl, behaviour);
            });
        }
    }

    pub fn mark_before_swap(&mut self) {
        self.mark_flush(Marks::before_swap);
    }

    pub fn mark_after_swap(&mut self) {
        self.mark_flush(Marks::after_swap);
    }

    pub fn mark_release(&mut self) {
        let frame = self.session.frame();
        self.mark_flush(|marks, gl, behaviour| {
            marks.before_flush(gl, behaviour);
            marks.collect_if_due(gl, behaviour, frame);
        });
    }

    /// Waits for the times of the thread's context.
    pub fn settle_marks(&mut self) {
        self.with_marks(|marks, gl, behaviour| {
            marks.before_call();
            marks.before_flush(gl, behaviour);
            marks.collect(gl, behaviour, true);
        });
    }

    /// Stores the measured frames in the capture, up to the first with work that another context has yet to read.
    pub fn attach_timeline(&mut self) {
        let settled_ns = self.settled_ns();
        let Some(capture) = &mut self.capture else { return };
        if DROPPING.load(Relaxed) {
            batches::note_doubt();
        }
        if !COLLECTOR.attach_settled(&mut capture.recording, settled_ns) && settled_ns != u64::MAX {
            approximate(UNREAD);
            COLLECTOR.attach(&mut capture.recording);
        }
    }

    pub fn end_measured_frame(&mut self, number: u64) {
        let measured = MEASURING.swap(false, Relaxed);
        if measured {
            self.with_marks(|marks, gl, behaviour| {
                marks.ends_frames = true;
                marks.collect_if_due(gl, behaviour, number + 1);
            });
        } else {
            MEASURING_SINCE_NS.store(u64::MAX, Relaxed);
        }
        let is_dropped = DROPPING.swap(false, Relaxed);
        COLLECTOR.end_frame(number, measured && !is_dropped);
        self.session.heed_cost(&COLLECTOR);
        if self.session.config().monitor {
            COLLECTOR.send_if_due(&self.session, self.settled_ns());
        }
    }

    /// When the oldest work whose time is still unknown was issued. A context that has gone quiet is not waited for.
    pub fn settled_ns(&self) -> u64 {
        const PATIENCE_NS: u64 = 2_000_000_000;
        let awaited = |marks: &Marks| {
            let issued_ns = marks.oldest_ns()?;
            let is_quiet = now_ns() - issued_ns >= PATIENCE_NS;
            if is_quiet && !marks.ends_frames {
                approximate(UNREAD);
            }
            (!is_quiet).then_some(issued_ns)
        };
        self.contexts.values().filter_map(|(context, _)| awaited(&context.marks)).min().unwrap_or(u64::MAX)
    }
}
