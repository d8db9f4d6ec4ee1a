//! Where frames begin and end, and so when a capture does.

use super::{Shim, with_shim};
use crate::record::Capture;
use crate::{live, platform, reentry};
use retake_format::{Api, Note, NoteKind};
use retake_gl_schema::{COMMANDS, Command, Role, id};
use retake_runtime::{Boundary, Phase};
use std::sync::LazyLock;

#[derive(Default)]
pub struct Frames {
    /// `None` from a boundary until the next call that does anything.
    phase: Option<Phase>,
    last_boundary: Option<Boundary>,
    /// Whether the program has a window, or has ever swapped.
    presents: bool,
    /// The context that last ended a frame.
    ended_by: Option<u32>,
    /// Whether this frame has drawn. It is kept only until the program presents.
    drew: bool,
}

impl Frames {
    pub fn needs_every_call(&self) -> bool {
        self.phase.is_none()
    }

    /// The commands whose next call must be seen, to learn whether an off-screen frame has drawn.
    pub fn awaited_draws(&self) -> &'static [u32] {
        static DRAWS: LazyLock<Vec<u32>> =
            LazyLock::new(|| COMMANDS.iter().filter(|command| draws(command)).map(|command| command.id).collect());
        if self.presents || self.drew { &[] } else { &DRAWS }
    }
}

fn draws(command: &Command) -> bool {
    command.role.is_work() && command.role != Role::Transfer
}

pub fn is_flush(command: &Command) -> bool {
    matches!(command.id, id::glFlush | id::glFinish)
}

pub fn watches(command: &Command) -> bool {
    is_flush(command) || command.id == id::glReadPixels
}

impl Shim {
    fn begin_frame(&mut self) {
        if self.frames.phase.is_some() || self.current().is_none() {
            return;
        }
        let phase = self.session.begin_frame();
        // The snapshot and the probe bind contexts of their own, and could not come back to a window that is gone.
        let binds_another = match phase {
            Phase::Idle => false,
            Phase::Measuring => live::BEHAVIOUR.get().is_none(),
            Phase::Recording => self.capture.is_none(),
        };
        if binds_another && self.current().is_some_and(|it| !it.context.recipe.can_return_to(it.binding)) {
            return;
        }
        if phase == Phase::Idle {
            self.contexts.values_mut().for_each(|(context, _)| context.groups.forget());
        }
        self.frames.phase = Some(phase);
        self.begin_measuring(phase == Phase::Measuring);
        if phase == Phase::Recording && self.capture.is_none() {
            self.start_capture();
        }
        self.choose_table();
    }

    /// Call before each call that is watched.
    pub fn note_call(&mut self, command: &Command) {
        if !matches!(command.role, Role::Query | Role::Hint) && !is_flush(command) {
            self.begin_frame();
        }
        self.frames.drew |= draws(command);
    }

    fn start_capture(&mut self) {
        self.settle_marks();
        let Some(current) = self.current() else { return };
        let (api, driver) = (if current.gl.profile.es { Api::OpenGlEs } else { Api::OpenGl }, current.gl.driver());
        self.capture = self.session.start_recording(api, driver).map(Capture::new);
        self.attach_timeline();
    }

    pub fn after_flush(&mut self, command: &Command) {
        let off_screen = !self.frames.presents;
        let (boundary, has_work, drew) =
            (self.session.config().boundary, self.frames.phase.is_some(), self.frames.drew);
        let Some(mut current) = self.current().filter(|current| has_work && !current.context.is_in_primitive()) else {
            return;
        };
        let ends_frame = match boundary {
            // With no surface there is no swap to wait for, and reading back is how such a program presents.
            Boundary::Auto if off_screen => drew && (is_flush(command) || current.binding.draw == 0),
            Boundary::Auto => is_flush(command) && current.draws_to_front(),
            Boundary::Flush | Boundary::Submit => is_flush(command),
            Boundary::Present | Boundary::Exit => false,
        };
        if ends_frame {
            if let Some(capture) = self.capture.as_mut().filter(|_| boundary == Boundary::Auto && off_screen) {
                let detail = "the program has not presented, so a frame ends at glFlush or glFinish, or with no surface at glReadPixels";
                capture.recording.note(Note::new(NoteKind::Remark, "frame boundary", detail));
            }
            self.take_picture(None);
            self.end_frame(Boundary::Flush);
        }
    }

    /// Call when the program makes a window or binds one.
    pub fn found_window(&mut self) {
        self.session.note_presenting();
        if !std::mem::replace(&mut self.frames.presents, true) && self.session.start_over(false) {
            (self.frames.phase, self.frames.last_boundary) = (None, None);
            self.choose_table();
        }
    }

    /// Call when a context is gone. One that never showed a frame in its window only probed, as Wine's first few do:
    /// the frame begins again with the next.
    pub fn forget_probe(&mut self) {
        let is_first_frame = self.frames.presents && self.frames.last_boundary.is_none();
        if is_first_frame
            && !self.ends_at_exit()
            && let Some(capture) = self.capture.take_if(|capture| capture.joined.is_empty())
        {
            capture.recording.abandon(None);
            self.session.cancel_recording(true);
            self.frames.phase = None;
        }
    }

    /// Returns whether this swap ends a frame. If so, call [`Self::end_frame`] once it has returned.
    pub fn before_swap(&mut self, drawable: usize) -> bool {
        let guessed =
            !std::mem::replace(&mut self.frames.presents, true) && self.session.config().boundary == Boundary::Auto;
        self.session.note_presenting();
        let is_another_context = guessed && self.current().map(|current| current.context.id) != self.frames.ended_by;
        if is_another_context && self.session.start_over(self.frames.phase.is_some()) {
            self.frames.last_boundary = None;
        } else if guessed {
            // The flushes so far were taken for frames only for want of a swap.
            self.session.recount(u64::from(self.frames.phase.is_none() && self.frames.last_boundary.is_some()));
        }
        // A single-buffered program may flush and then swap, for one frame.
        if self.frames.phase.is_none() && self.frames.last_boundary == Some(Boundary::Flush) {
            if guessed {
                // The time since that flush was still the first frame's, and would make the second seem a hitch.
                live::COLLECTOR.start(&self.session);
            }
            return false;
        }
        self.begin_frame();
        let recipe = platform::binding().and_then(|binding| self.contexts.get(&binding.context)).map(|it| &it.0.recipe);
        let is_followed = self.session.follows_window(drawable as u64, |window| recipe?.size_of(window as usize));
        if is_followed {
            self.take_picture(Some(drawable));
        }
        self.mark_before_swap();
        is_followed && self.frames.phase.is_some() && self.session.config().boundary != Boundary::Exit
    }

    fn take_picture(&mut self, swapped: Option<usize>) {
        let Some(mut current) = self.current().filter(|current| current.capture.is_some()) else { return };
        current.quietly(|current| current.recorder().map(|mut recorder| recorder.present(swapped)));
    }

    pub fn end_frame(&mut self, boundary: Boundary) {
        let number = self.session.frame();
        self.frames.ended_by = self.current().map(|current| current.context.id);
        self.end_measured_frame(number);
        let complete = self.session.end_frame() || boundary == Boundary::Exit;
        if let Some(capture) = &mut self.capture {
            capture.end_frame(number, boundary);
        }
        if complete {
            self.finish_capture();
        }
        (self.frames.phase, self.frames.last_boundary, self.frames.drew) = (None, Some(boundary), false);
        self.choose_table();
    }

    fn finish_capture(&mut self) {
        let Some(mut capture) = self.capture.take() else { return };
        for (name, reason) in &self.unsupported_calls {
            let detail = format!("the program has called it, and its effect may last into this frame: {reason}");
            capture.recording.note(Note::new(NoteKind::Approximate, *name, detail));
        }
        self.contexts.values_mut().for_each(|(context, _)| context.drop_primitive());
        if let Some(mut current) = self.current() {
            current.capture = Some(&mut capture);
            current.quietly(|current| current.recorder().map(|mut recorder| recorder.give_up_on_locked_buffers()));
        }
        if let Some(mut current) = self.current() {
            current.quietly(|current| capture.tidy(current.gl, current.context.group));
        }
        capture.finish();
    }

    fn ends_at_exit(&self) -> bool {
        match self.session.config().boundary {
            Boundary::Auto => !self.frames.presents && self.frames.last_boundary.is_none(),
            boundary => boundary == Boundary::Exit,
        }
    }

    /// Call while the thread's context is still whole, before it is released or destroyed: a frame that ends at exit
    /// has no later chance of a picture.
    pub fn before_release(&mut self) {
        self.mark_release();
        if self.ends_at_exit() && live::is_measuring() {
            self.settle_marks();
        }
        if self.ends_at_exit() && !self.frames.presents {
            self.take_picture(None);
        }
    }
}

/// Ends the frame of a program that has no other boundary, and sends what `monitor` has not had yet.
pub extern "C" fn at_exit() {
    // Xlib or the driver has called `exit` from beneath the shim, which may hold its lock.
    if reentry::is_inside() {
        return;
    }
    reentry::inside(|| {
        with_shim(|shim| {
            if shim.frames.phase.is_some() && shim.ends_at_exit() {
                if !shim.frames.presents {
                    shim.before_release();
                }
                // The display may be closed by now, so nothing more is asked of it.
                platform::set_binding(None);
                if let Some(capture) = &mut shim.capture {
                    capture.abandon_contexts();
                }
                shim.end_frame(Boundary::Exit);
            }
            live::COLLECTOR.send(&shim.session, shim.settled_ns());
        })
    });
}
