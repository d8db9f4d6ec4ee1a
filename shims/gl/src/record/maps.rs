//! What the program writes through mapped pointers, found by comparison. The program has the driver's own pointer.

use super::Recorder;
use retake_gl_driver::bindings::{Subject, subject};
use retake_gl_driver::buffers::{self, Mapping};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Class, Part, Role, Trait, call, id};
use retake_runtime::memory::take_changes;
use std::ops::Range;

pub struct WatchedMapping {
    mapping: Mapping,
    /// What the replay has there. Without one, whatever is flushed or unmapped is written whole.
    copy: Option<Vec<u8>>,
}

impl WatchedMapping {
    pub fn new(mapping: Mapping, copy: Option<Vec<u8>>) -> Option<Self> {
        (mapping.access & GL_MAP_WRITE_BIT != 0).then_some(Self { mapping, copy })
    }

    pub fn memory(mapping: &Mapping) -> &[u8] {
        // SAFETY: a mapping is watched only until the call that ends it.
        unsafe { std::slice::from_raw_parts(mapping.address as *const u8, mapping.length) }
    }

    /// The buffer's changed bytes, by offset. `flushed` counts from the start of the mapping.
    fn changes(&mut self, flushed: Range<usize>) -> Vec<(usize, Vec<u8>)> {
        let memory = Self::memory(&self.mapping);
        let piece =
            |range: Range<usize>, source: &[u8]| Some((self.mapping.offset + range.start, source.get(range)?.to_vec()));
        match &mut self.copy {
            Some(copy) => take_changes(copy, memory).into_iter().filter_map(|range| piece(range, copy)).collect(),
            None => piece(flushed, memory).into_iter().filter(|piece| !piece.1.is_empty()).collect(),
        }
    }
}

impl Recorder<'_> {
    fn buffer_of(&self, args: Args) -> u32 {
        match subject(self.gl, args, Class::Buffer) {
            Subject::Named(name) => name as u32,
            Subject::Bound(name) => name,
        }
    }

    fn write_changes(&mut self, buffer: u32, flushed: impl FnOnce(&Mapping) -> Range<usize>) {
        let Some(watched) = self.capture.maps.get_mut(&(self.context.group, buffer)) else { return };
        let flushed = flushed(&watched.mapping);
        for (offset, bytes) in watched.changes(flushed) {
            self.insert(call!(retakeMappedWrite(buffer, offset, bytes.len(), bytes)));
        }
    }

    /// Writes what the coming call could see, and stops watching what it unmaps.
    pub(super) fn write_mapped_changes(&mut self, args: Args) {
        let (command, group) = (args.command, self.context.group);
        if self.capture.maps.is_empty() {
            return;
        }
        let publishes = matches!(command.canonical, id::glFenceSync | id::glMemoryBarrier | id::glFlush | id::glFinish);
        if command.role.is_work() || publishes {
            let persistent =
                self.capture.maps.iter().filter(|(key, watched)| key.0 == group && watched.mapping.is_persistent());
            let mut buffers: Vec<u32> = persistent.map(|(key, _)| key.1).collect();
            buffers.sort_unstable();
            buffers.into_iter().for_each(|buffer| self.write_changes(buffer, |_| 0..0));
        }
        if command.has(Trait::FlushesMap) {
            self.write_changes(self.buffer_of(args), |_| args.count(1)..args.count(1).saturating_add(args.count(2)));
        }
        let ended = match command.canonical {
            id::glUnmapBuffer | id::glUnmapNamedBuffer => vec![self.buffer_of(args)],
            id::glDeleteBuffers => args.objects().map(|(_, name)| name as u32).collect(),
            _ if command.change == Some((Class::Buffer, Part::Storage)) => vec![self.buffer_of(args)],
            _ => Vec::new(),
        };
        for buffer in ended {
            if command.role != Role::Delete {
                self.write_changes(buffer, |mapping| {
                    0..if mapping.access & GL_MAP_FLUSH_EXPLICIT_BIT == 0 { mapping.length } else { 0 }
                });
            }
            self.capture.maps.remove(&(group, buffer));
        }
    }

    pub(super) fn watch_new_mapping(&mut self, args: Args) {
        if !args.command.has(Trait::Maps) {
            return;
        }
        let buffer = self.buffer_of(args);
        let Some(mapping) = buffers::describe(self.gl, buffer).mapping else { return };
        // After an invalidation the replay's bytes are not these, so a comparison with them would miss writes.
        let invalidated = mapping.access & (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT) != 0;
        let compared = mapping.is_persistent() || !(invalidated || mapping.access & GL_MAP_FLUSH_EXPLICIT_BIT != 0);
        let copy = compared.then(|| WatchedMapping::memory(&mapping).to_vec());
        if let Some(bytes) = copy.clone().filter(|_| invalidated) {
            self.insert(call!(retakeMappedWrite(buffer, mapping.offset, bytes.len(), bytes)));
        }
        self.capture
            .maps
            .extend(WatchedMapping::new(mapping, copy).map(|watched| ((self.context.group, buffer), watched)));
    }
}
