//! Writes the captured frame's calls, with what they read from the program's memory.

mod attribute_stacks;
mod feedback;
mod maps;
mod snapshot;

use crate::client_arrays::{self, WhichArrays};
use crate::context::Context;
use crate::platform::Binding;
use crate::shadow::{Shadow, textures};
use retake_format::{Note, NoteKind, Picture, Section};
use retake_gl_driver::Gl;
use retake_gl_driver::uniforms;
use retake_gl_schema::abi::Words;
use retake_gl_schema::{Args, Call, Class, Command, Kind, Role, Value, call, id, raise};
use retake_runtime::{Boundary, Recording};
use snapshot::{CapturedContext, LockedBuffer, Outside, Surface, Targets};
use std::collections::{HashMap, HashSet};

/// A capture in progress.
pub struct Capture {
    pub recording: Recording,
    /// By context id.
    pub joined: HashMap<u32, CapturedContext>,
    /// By the platform's handle.
    pub surfaces: HashMap<usize, Surface>,
    /// What is in the setup already, or was made during the capture: by share group or context, class and name.
    pub known: HashSet<(u32, Class, u64)>,
    /// By share group and name.
    pub texture_targets: HashMap<(u32, u32), u32>,
    pub relinkable: HashSet<(u32, u32)>,
    pub locked: HashMap<(u32, u32), LockedBuffer>,
    /// By context and name.
    pub begun_queries: HashSet<(u32, u32)>,
    pub maps: maps::Maps,
    pub outside: Outside,
    pub targets: Targets,
    pub picture: Option<Picture>,
    /// The last `retakeMakeCurrent` of each section.
    pub bound: [[u32; 3]; 2],
}

impl Capture {
    pub fn new(recording: Recording) -> Self {
        let (joined, surfaces, known, texture_targets, relinkable, maps, targets, picture, bound) = Default::default();
        let (locked, begun_queries, outside) = Default::default();
        Self {
            recording,
            locked,
            begun_queries,
            outside,
            joined,
            surfaces,
            known,
            texture_targets,
            relinkable,
            maps,
            targets,
            picture,
            bound,
        }
    }

    pub fn has_context(&self, id: u32) -> bool {
        self.joined.contains_key(&id)
    }

    pub fn forget_context(&mut self, id: u32) {
        let Some(group) = self.joined.remove(&id).map(|joined| joined.group) else { return };
        if self.joined.values().all(|joined| joined.group != group) {
            self.maps.forget_group(&mut self.recording, group);
        }
    }

    /// Leaves the shim's own contexts undestroyed, for a process that is ending.
    pub fn abandon_contexts(&mut self) {
        std::mem::forget(std::mem::take(&mut self.joined));
    }

    /// Deletes the shim's own programs from the current context's share group.
    pub fn tidy(&self, gl: &Gl, group: u32) {
        let programs = self.joined.values().filter(|joined| joined.group == group).flat_map(CapturedContext::programs);
        gl.run_all(&programs.map(|program| call!(glDeleteProgram(program))).collect::<Vec<_>>());
    }

    pub fn end_frame(&mut self, number: u64, boundary: Boundary) {
        self.maps.settle(&mut self.recording, self.bound[1]);
        self.outside.changes += 1;
        self.recording.ahead_of_held(|recording| recording.end_frame(number, boundary, self.picture.take().as_ref()));
    }

    pub fn finish(self) {
        // The contexts go first: with `--exit`, the program may be ended as soon as the launcher hears.
        drop(self.joined);
        self.recording.finish();
    }
}

/// The calling thread's context during a capture. Its error flag is clear, and its debug output is off.
pub struct Recorder<'a> {
    pub gl: &'a Gl,
    pub context: &'a Context,
    pub shadow: &'a Shadow,
    pub binding: Binding,
    pub capture: &'a mut Capture,
}

impl Recorder<'_> {
    /// The capture's names for the context and its drawables.
    fn ids(&mut self) -> [u32; 3] {
        [self.context.id, self.surface_id(self.binding.draw), self.surface_id(self.binding.read)]
    }

    pub fn write(&mut self, section: Section, call: &Call) {
        let bound = self.ids();
        self.capture.maps.writable.follow(self.context.id, call);
        if std::mem::replace(&mut self.capture.bound[section as usize], bound) != bound {
            let bind = Call { thread: call.thread, ..call!(retakeMakeCurrent(bound[0], bound[1], bound[2])) };
            self.capture.recording.call(section, &bind);
            self.capture.outside.changes += 1;
        }
        let recording = &mut self.capture.recording;
        recording.call(section, call);
        if recording.wants_stacks()
            && section == Section::Frames
            && retake_gl_schema::COMMANDS
                .get(call.command as usize)
                .is_some_and(|it| it.role.is_work() || it.role == retake_gl_schema::Role::End)
        {
            recording.caller(&retake_runtime::RawStack::of_draw());
        }
    }

    /// Adds a made-up call to the frame.
    pub fn insert(&mut self, call: Call) {
        self.write(Section::Frames, &Call { thread: retake_runtime::thread_number(), ..call });
    }

    pub fn unsupported(&mut self, subject: impl Into<String>, detail: impl Into<String>) {
        self.capture.recording.note(Note::new(NoteKind::Unsupported, subject, detail));
    }

    /// Saves what the call is about to use or change.
    pub fn before(&mut self, command: &'static Command, words: &Words) {
        self.join();
        let has_lists =
            command.params.iter().any(|param| matches!(param.kind, Kind::Objects(..))) || command.id == id::glCallLists;
        // SAFETY: these calls' only pointers are arrays that the driver reads whatever else it makes of them.
        let values =
            if has_lists { unsafe { raise::values(command, words, self.gl) } } else { raise::scalars(command, words) };
        let args = Args { command, values: &values };
        self.save_mentioned(args);
        if self.context.list.is_none() || !command.listed {
            self.before_attribute_pop(command);
        }
        if command.role.is_work() {
            self.refresh_from_outside();
        }
        self.save_targets_for(args);
        self.write_mapped_changes(args);
        self.start_counting_feedback(args);
        self.capture.recording.in_flight(Some(command.id));
    }

    /// Writes one call, or the calls from a `glBegin` to its `glEnd`, with the error that they raised.
    pub fn after(&mut self, calls: &[Call], error: Option<u32>) {
        self.capture.recording.in_flight(None);
        let counted = calls
            .last()
            .and_then(|last| self.counted_feedback(last).or_else(|| self.earlier_result(last)))
            .filter(|_| error.is_none());
        let calls = counted.as_ref().map_or(calls, std::slice::from_ref);
        let Some(last) = calls.last() else { return };
        let args = Args::of(last);
        let gives_image = error.is_none() && textures::attaches_image(args.command);
        if self.write_attribute_pop() || (gives_image && self.redefine_from_outside(textures::receiver(self.gl, args)))
        {
            return;
        }
        if calls.len() > 1 {
            calls
                .iter()
                .map(Args::of)
                .filter(|args| args.command.role == Role::CallList)
                .for_each(|args| self.save_mentioned(args));
        }
        if error.is_none() && (self.gl.profile.es || self.gl.profile.compatibility()) {
            match client_arrays::supply(self.gl, calls, WhichArrays::Client) {
                Some(arrays) => arrays.into_iter().for_each(|call| self.insert(call)),
                None => {
                    self.unsupported(args.command.name, "it reads client arrays, and how far could not be worked out")
                }
            }
        }
        let linked = match args.command.canonical {
            id::glLinkProgram | id::glProgramBinary => Some(args.uint(0)),
            id::glCreateShaderProgramv => last.result.as_u64().map(|name| name as u32),
            _ => None,
        };
        let linked = linked.filter(|program| uniforms::is_linked(self.gl, *program));
        if let Some(program) = linked.filter(|_| args.command.canonical == id::glLinkProgram) {
            uniforms::attribute_bindings(self.gl, program).into_iter().for_each(|call| self.insert(call));
        }
        self.follow_maps(last, |recorder| calls.iter().for_each(|call| recorder.write(Section::Frames, call)));
        if let Some(error) = error {
            return self.insert(call!(retakeError(error)));
        }
        linked
            .map(|program| uniforms::locations(self.gl, program))
            .into_iter()
            .flatten()
            .for_each(|call| self.insert(call));
        self.mark_created(last);
        self.watch_new_mapping(args);
        self.note_gaps(args);
    }

    fn note_gaps(&mut self, args: Args) {
        let command = args.command;
        let unread = |(param, value): (&retake_gl_schema::Param, &Value)| {
            matches!(param.kind, Kind::Data(..)) && *value == Value::Opaque
        };
        if let Role::Unsupported(reason) = command.role {
            self.unsupported(command.name, reason);
        } else if command.params.iter().zip(args.values).any(unread) {
            self.unsupported(command.name, "the size of its data is not known for this format or type");
        }
    }
}
