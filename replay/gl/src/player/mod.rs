//! Plays a capture, pass after pass.
//!
//! The first pass is checked: each call's sizes against the state that it meets, and its errors against the
//! program's. It also learns what the frame changes. Later passes put that back and then run unchecked, so each equals
//! the first.

mod accumulation;
mod checks;
mod editing;
mod es_on_desktop;
mod execute;
mod linked;
mod locations;
mod names;
mod pseudo;
mod rewind;
mod shortcuts;
mod state_check;

use crate::contexts::Contexts;
use crate::script::{Binding, Key, Script, Section};
use linked::LinkedShaders;
use locations::Locations;
use names::Names;
use retake_format::{Driver, EventKind, Loan, Note, NoteKind};
use retake_gl_driver::state;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Class, Value, call, id};
use retake_replay::{Error, Progress};
use rewind::Changes;
use std::collections::{BTreeMap, HashMap};

/// Is called around each event of the outline. It must leave the context's state as it finds it.
pub trait Observer {
    /// The last event that matters. Draws after it may be left out.
    fn last_event(&self) -> usize {
        usize::MAX
    }

    /// Returns whether it has run the event itself, or wants it left out.
    fn stands_in(&mut self, _player: &mut Player, _event: usize) -> Result<bool, Error> {
        Ok(false)
    }

    fn before(&mut self, _player: &mut Player, _event: usize) -> Result<(), Error> {
        Ok(())
    }

    fn after(&mut self, _player: &mut Player, _event: usize) -> Result<(), Error> {
        Ok(())
    }

    /// Surface 0 stands for the framebuffer being drawn to.
    fn present(&mut self, _player: &mut Player, _frame: usize, _surface: u32, _size: (u32, u32)) -> Result<(), Error> {
        Ok(())
    }
}

impl Observer for () {}

pub struct Player<'a> {
    pub script: &'a Script<'a>,
    pub contexts: Contexts,
    pub progress: &'a Progress,
    pub linked: LinkedShaders,
    pub editing: editing::Editing,
    accumulation: accumulation::Accumulation,
    names: Names,
    locations: Locations,
    changes: Changes,
    checks: checks::Checks,
    mappings: pseudo::Mappings,
    /// Where the driver writes what the program read back, by the call's position.
    outputs: HashMap<usize, Vec<u8>>,
    /// The data of the setup call that is being made. The driver copies it, so it need not be kept.
    loan: Option<(&'a Value, Loan<'a>)>,
    /// One for each call of the frame.
    shortcuts: Vec<Option<shortcuts::Shortcut>>,
    /// By kind and subject, so that a fault in every draw is one note.
    notes: BTreeMap<(NoteKind, String), String>,
    passes: usize,
    is_prepared: bool,
}

impl<'a> Player<'a> {
    pub fn new(script: &'a Script<'a>, device: Option<&str>, progress: &'a Progress) -> Result<Self, Error> {
        let contexts = Contexts::new(script, device)?;
        // A damaged blob is better found now than halfway through a frame.
        script.stream.capture.unpack_small_streams()?;
        let (names, locations, changes, checks, mappings, outputs, notes) = Default::default();
        Ok(Self {
            script,
            linked: LinkedShaders::default(),
            contexts,
            progress,
            editing: Default::default(),
            accumulation: Default::default(),
            names,
            locations,
            changes,
            checks,
            mappings,
            outputs,
            loan: None,
            shortcuts: script.frame_calls().map(|_| None).collect(),
            notes,
            passes: 0,
            is_prepared: false,
        })
    }

    pub fn driver(&self) -> Driver {
        self.contexts.driver()
    }

    pub fn note(&mut self, kind: NoteKind, subject: impl Into<String>, detail: impl Into<String>) {
        self.notes.entry((kind, subject.into())).or_insert_with(|| detail.into());
    }

    pub fn notes(&self) -> Vec<Note> {
        let own = self.notes.iter().map(|((kind, subject), detail)| Note::new(*kind, subject, detail));
        self.contexts.notes.iter().cloned().chain(own).collect()
    }

    /// The capture's name for an object that the current context knows by the driver's.
    pub fn captured_name(&self, class: Class, live: u64) -> Option<u64> {
        Some(self.names.captured(self.script.key(self.contexts.binding().context, class, live))?.2)
    }

    /// The driver's name for one of the capture's objects, if it exists and the current context can see it.
    pub fn live_name(&self, key: Key) -> Option<u32> {
        let is_here = self.script.key(self.contexts.binding().context, key.1, key.2) == key;
        self.names.entries.get(&key).filter(|_| is_here).map(|entry| entry.live as u32)
    }

    /// Whether the call at this position is left out.
    pub fn skips(&self, position: usize) -> bool {
        self.checks.skipped.contains(&position)
    }

    fn is_checking(&self) -> bool {
        self.passes == 0
    }

    pub fn pass(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        self.prepare()?;
        self.play(observer)
    }

    /// Does the next [`Self::prepare`]'s work. Until then, only a context's twin may be used.
    pub fn prepare_ahead(&mut self) -> Result<(), Error> {
        self.prepare().map(|()| self.is_prepared = true)
    }

    /// Brings everything to the start of the frame, and makes its first context current.
    pub fn prepare(&mut self) -> Result<(), Error> {
        if std::mem::take(&mut self.is_prepared) {
            return Ok(());
        }
        let script = self.script;
        (self.names.in_frame, self.accumulation) = Default::default();
        self.undo_limits()?;
        if self.is_checking() {
            self.prime()?;
            script
                .sections
                .iter()
                .filter(|section| section.object.1 != Class::Context)
                .try_for_each(|section| self.run_section(section))?;
        } else {
            self.rewind()?;
        }
        self.reset_contexts()?;
        for section in script.sections.iter().filter(|section| section.object.1 == Class::Context) {
            self.run_section(section)?;
            if self.is_checking() {
                self.check_state(section)?;
            }
        }
        if let Some(first) = script
            .frame_calls()
            .next()
            .map(|position| script.args(position))
            .filter(|args| args.command.id == id::retakeMakeCurrent)
        {
            self.contexts.switch_to(Binding::of(first))?;
        }
        self.contexts.finish();
        Ok(())
    }

    /// Runs the frame's calls, after [`Self::prepare`].
    pub fn play(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        let script = self.script;
        let (events, last_event) = (&script.work.outline.events, observer.last_event());
        let (mut event, mut is_left_out, mut edited) = (0, false, editing::Edited::default());
        self.names.in_frame = true;
        for position in script.frame_calls() {
            if events.get(event).is_some_and(|next| next.call == position) {
                edited = self.begin_edits(event)?;
                observer.before(self, event)?;
                is_left_out = edited.is_skipped
                    || (event > last_event && self.can_leave_out(event))
                    || observer.stands_in(self, event)?;
            }
            if !is_left_out && self.take_shortcut(position).is_none() {
                self.execute(position)?;
                self.show_if_presented(position, observer)?;
            }
            if script.work.last_calls.get(event) == Some(&position) {
                observer.after(self, event)?;
                self.end_edits(std::mem::take(&mut edited))?;
                (event, is_left_out) = (event + 1, false);
            }
        }
        self.passes += 1;
        Ok(())
    }

    /// Makes an event's calls, for an observer that stands in.
    pub fn run_event(&mut self, event: usize) -> Result<(), Error> {
        let work = &self.script.work;
        let mut calls = work.outline.events[event].call..=work.last_calls[event];
        calls.try_for_each(|position| self.take_shortcut(position).map_or_else(|| self.execute(position), Ok))
    }

    /// Makes a draw's calls once more than the program did, and puts back what its lists change. Returns whether the
    /// driver took them.
    pub fn rehearse_event(&mut self, event: usize) -> Result<bool, Error> {
        let lists = self.script.calls_lists(event);
        let gl = self.contexts.gl()?;
        gl.run_all(lists.then(|| [call!(glPushAttrib(GL_ALL_ATTRIB_BITS)), call!(glPushMatrix())]).iter().flatten());
        self.run_event(event)?;
        let gl = self.contexts.gl()?;
        let is_taken = gl.take_error().is_none();
        gl.run_all(lists.then(|| [call!(glPopAttrib()), call!(glPopMatrix())]).iter().flatten());
        Ok(is_taken)
    }

    /// The first pass must check every call, and later calls rely on what transfers and display lists leave behind.
    fn can_leave_out(&self, event: usize) -> bool {
        let kind = self.script.work.outline.events[event].kind;
        !self.is_checking() && kind != EventKind::Transfer && !self.script.calls_lists(event)
    }

    fn show_if_presented(&mut self, position: usize, observer: &mut dyn Observer) -> Result<(), Error> {
        let (stream, args) = (&self.script.stream, self.script.args(position));
        if args.command.id != id::retakePresent {
            return Ok(());
        }
        let frames = stream.capture.frames();
        let frame = frames.partition_point(|frame| frame.calls_end <= position - stream.first_frame_call);
        let (width, height) = self.contexts.surface_size(args.uint(0));
        let size = (args.uint(1).clamp(1, width.max(1)), args.uint(2).clamp(1, height.max(1)));
        observer.present(self, frame, args.uint(0), size)
    }

    /// llvmpipe picks a frame's rasteriser, and so its rounding, by the draw before it. A masked clear is such a draw,
    /// and stands for the program's earlier frames.
    fn prime(&mut self) -> Result<(), Error> {
        let script = self.script;
        let mid_run = script.stream.capture.frames().first().is_some_and(|frame| frame.number > 0);
        for section in script.sections.iter().filter(|section| mid_run && section.object.1 == Class::Context) {
            self.contexts.switch_to(section.binding)?;
            let mask = |red: bool| call!(glColorMask(red, true, true, true));
            self.contexts.gl()?.run_all(&[mask(false), call!(glClear(GL_COLOR_BUFFER_BIT)), mask(true)]);
        }
        Ok(())
    }

    fn reset_contexts(&mut self) -> Result<(), Error> {
        for id in self.script.contexts.keys() {
            self.contexts.switch_to_context(*id)?;
            let context = self.contexts.context()?;
            state::reset(&context.gl, &context.defaults);
        }
        Ok(())
    }

    fn run_section(&mut self, section: &Section) -> Result<(), Error> {
        self.contexts.switch_to(section.binding)?;
        for position in section.calls.clone() {
            let (capture, data) = (self.script.stream.capture, self.script.args(position).values.last());
            let blob = data.filter(|data| matches!(data, Value::Blob(_)));
            self.loan = blob.map(|blob| capture.lend_bytes(blob).map(|loan| (blob, loan))).transpose()?;
            self.execute(position)?;
            if section.object.1 == Class::Context && self.script.args(position).command.id == id::glLoadMatrixf {
                // Mesa takes a loaded matrix for a general one until a draw has seen it, even after glLoadIdentity,
                // and inverts those with other rounding. The program's had been drawn with.
                self.contexts.gl()?.run_all([&call!(glDrawArrays(GL_POINTS, 0, 0))]);
            }
        }
        self.loan = None;
        // Only these two would change what a later section's calls mean.
        if section.object.1 != Class::Context {
            self.contexts.gl()?.run_all(&[call!(glBindVertexArray(0)), call!(glBindBuffer(GL_ARRAY_BUFFER, 0))]);
        }
        Ok(())
    }
}
