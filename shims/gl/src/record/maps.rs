//! What the program writes through mapped pointers, found by comparison. The program has the driver's own pointer.
//!
//! A correct program changes no byte that earlier work may still read. So between two of its waits for the GPU, each
//! byte has one value that matters, and large persistent mappings are compared once for that whole stretch: its calls are
//! held back, and what has changed is written ahead of them. Bytes that the GPU may write are compared around that work.

mod gpu_writes;
mod watched;

pub use watched::{Maps, memory_of};

use super::Recorder;
use retake_gl_driver::bindings::{Subject, subject};
use retake_gl_driver::buffers::{self, Mapping};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Call, Class, Kind, Part, Trait, call, id};

/// Calls are held back up to this size.
const MAX_HELD_BYTES: usize = 64 << 20;

impl Recorder<'_> {
    fn buffer_of(&self, args: Args) -> u32 {
        match subject(self.gl, args, Class::Buffer) {
            Subject::Named(name) => name as u32,
            Subject::Bound(name) => name,
        }
    }

    fn insert_all(&mut self, calls: Vec<Call>) {
        calls.into_iter().for_each(|call| self.insert(call));
    }

    fn settle_maps(&mut self) {
        self.capture.maps.settle(&mut self.capture.recording, self.capture.bound[1]);
    }

    /// The buffers whose mappings a call ends.
    fn unmapped_by(&self, args: Args) -> Vec<u32> {
        match args.command.canonical {
            id::glUnmapBuffer | id::glUnmapNamedBuffer => vec![self.buffer_of(args)],
            id::glDeleteBuffers => args.objects().map(|(_, name)| name as u32).collect(),
            _ if args.command.change == Some((Class::Buffer, Part::Storage)) => vec![self.buffer_of(args)],
            _ => Vec::new(),
        }
    }

    /// Writes what the coming call could see, and stops watching what it unmaps.
    pub(super) fn write_mapped_changes(&mut self, args: Args) {
        let (command, group) = (args.command, self.context.group);
        if self.capture.maps.is_empty() && self.capture.locked.is_empty() {
            return;
        }
        if self.capture.recording.held_bytes() > MAX_HELD_BYTES {
            self.settle_maps();
        }
        let written = self.written_by(args);
        let publishes = matches!(command.canonical, id::glFenceSync | id::glMemoryBarrier | id::glFlush | id::glFinish);
        if command.role.is_work() || publishes || !written.is_empty() {
            let calls = self.capture.maps.before_work(&mut self.capture.recording, group, written);
            self.insert_all(calls);
        }
        if command.has(Trait::FlushesMap) {
            let flushed = args.count(1)..args.count(1).saturating_add(args.count(2));
            let key = (group, self.buffer_of(args));
            let calls = self.capture.maps.flush(key, flushed);
            self.insert_all(calls);
        }
        for buffer in self.unmapped_by(args) {
            let calls = self.capture.maps.unmap(&mut self.capture.recording, (group, buffer));
            if command.canonical != id::glDeleteBuffers {
                self.insert_all(calls);
            }
            if !matches!(command.canonical, id::glUnmapBuffer | id::glUnmapNamedBuffer) {
                self.unlock(buffer, false);
            }
        }
    }

    /// Call when a call has returned, around `write`, which records it.
    pub(super) fn follow_maps(&mut self, call: &Call, write: impl FnOnce(&mut Self)) {
        let (args, gl) = (Args::of(call), self.gl);
        self.capture.maps.after_work(|| _ = gl.run(&call!(glFinish())));
        let has_waited = self.capture.maps.holds_calls() && self.has_waited(call);
        if matches!(
            args.command.canonical,
            id::glClientWaitSync | id::glWaitSync | id::glWaitSemaphoreEXT | id::glFinish
        ) {
            self.capture.outside.changes += 1;
        }
        write(self);
        if has_waited {
            self.settle_maps();
        }
        if matches!(args.command.canonical, id::glUnmapBuffer | id::glUnmapNamedBuffer)
            && !self.capture.locked.is_empty()
        {
            self.unlock(self.buffer_of(args), true);
        }
    }

    /// Whether the program may have learnt from a call that some of the captured work is done.
    fn has_waited(&self, call: &Call) -> bool {
        let args = Args::of(call);
        let is_new = |(class, name): (Class, u64)| self.capture.known.contains(&(self.context.group, class, name));
        match args.command.canonical {
            id::glFinish => true,
            id::glClientWaitSync if call.result.as_u64() == Some(GL_TIMEOUT_EXPIRED.into()) => false,
            id::glClientWaitSync | id::glGetSynciv => args.objects().any(is_new),
            _ if args.command.name.starts_with("glGetQueryObject") => {
                self.capture.begun_queries.contains(&(self.context.id, args.uint(0)))
            }
            _ => args.command.role.is_work() && args.command.params.iter().any(|it| matches!(it.kind, Kind::Output(_))),
        }
    }

    /// For a wait through GLX or EGL. A replay must wait too, before it writes to mapped memory.
    pub fn waited_outside(&mut self) {
        self.capture.outside.changes += 1;
        if !self.capture.maps.is_empty() {
            self.insert(call!(glFinish()));
            self.settle_maps();
        }
    }

    /// `copy` is what the replay has there. Without one, whatever is flushed or unmapped is written whole.
    pub fn watch_mapping(&mut self, buffer: u32, mapping: Mapping, copy: Option<Vec<u8>>) {
        let (key, binding) = ((self.context.group, buffer), self.ids());
        self.capture.maps.watch(&mut self.capture.recording, self.capture.bound[1], key, binding, (mapping, copy));
    }

    pub(super) fn watch_new_mapping(&mut self, args: Args) {
        if !args.command.has(Trait::Maps) {
            return;
        }
        let buffer = self.buffer_of(args);
        let Some(mapping) = buffers::describe(self.gl, buffer).mapping.filter(|it| it.access & GL_MAP_WRITE_BIT != 0)
        else {
            return;
        };
        // After an invalidation the replay's bytes are not these, so a comparison with them would miss writes.
        let invalidated = mapping.access & (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT) != 0;
        let compared = mapping.is_persistent() || !(invalidated || mapping.access & GL_MAP_FLUSH_EXPLICIT_BIT != 0);
        let copy = compared.then(|| memory_of(&mapping).to_vec());
        if let Some(bytes) = copy.as_ref().filter(|_| invalidated) {
            self.insert(call!(retakeMappedWrite(buffer, mapping.offset, bytes.len(), bytes.clone())));
        }
        // Nothing can be written ahead of the call that maps.
        if self.capture.maps.would_hold_for(&mapping) {
            self.settle_maps();
        }
        self.watch_mapping(buffer, mapping, copy);
    }
}
