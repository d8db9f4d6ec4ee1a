//! The mappings that a capture watches, each with a copy of what the replay has there.

use super::gpu_writes::Writable;
use rangemap::RangeSet;
use retake_format::Section;
use retake_gl_driver::buffers::Mapping;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, call};
use retake_runtime::memory::take_changes;
use retake_runtime::{Recording, thread_number};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Persistent mappings up to this size together are compared at every draw, which is exact even for a program that
/// does not wait where it should.
const MAX_PROMPT_BYTES: usize = 64 << 10;

/// A share group and a buffer's name.
pub type Key = (u32, u32);
/// The arguments of a `retakeMakeCurrent`.
type Binding = [u32; 3];

struct Watched {
    mapping: Mapping,
    copy: Option<Vec<u8>>,
    /// It is persistent, and what is not `prompt` is compared once for all the calls that are held back.
    is_large: bool,
    /// What is compared before each piece of work, counted from the start of the mapping.
    prompt: RangeSet<usize>,
    /// Of a context that can write to it.
    binding: Binding,
}

#[derive(Default)]
pub struct Maps {
    watched: BTreeMap<Key, Watched>,
    with_prompt_ranges: BTreeSet<Key>,
    small_bytes: usize,
    /// While calls are held back: what is current before them, and whether they could have read a mapping.
    held: Option<(Binding, bool)>,
    /// What the call in flight may write.
    in_flight: Vec<(Key, Range<usize>)>,
    pub writable: Writable,
}

pub fn memory_of<'a>(mapping: &Mapping) -> &'a [u8] {
    // SAFETY: a mapping is watched only until the call that ends it.
    unsafe { std::slice::from_raw_parts(mapping.address as *const u8, mapping.length) }
}

impl Watched {
    /// The writes that bring these ranges up to date.
    fn changes(&mut self, buffer: u32, ranges: Vec<Range<usize>>) -> Vec<Call> {
        let (memory, mut calls) = (memory_of(&self.mapping), Vec::new());
        for range in ranges.into_iter().filter(|range| !range.is_empty() && range.end <= memory.len()) {
            let start = self.mapping.offset + range.start;
            let mut write = |at: usize, bytes: &[u8]| {
                calls.push(call!(retakeMappedWrite(buffer, start + at, bytes.len(), bytes.to_vec())))
            };
            match &mut self.copy {
                Some(copy) => {
                    let copy = &mut copy[range.clone()];
                    take_changes(copy, &memory[range])
                        .into_iter()
                        .for_each(|change| write(change.start, &copy[change]));
                }
                None => write(0, &memory[range]),
            }
        }
        calls
    }

    fn prompt_changes(&mut self, buffer: u32) -> Vec<Call> {
        self.changes(buffer, self.prompt.iter().cloned().collect())
    }

    /// Writes the changes in a range, apart from the prompt ones, ahead of the calls that are held back.
    fn write_ahead(&mut self, recording: &mut Recording, before: Binding, buffer: u32, range: Range<usize>) {
        let calls = self.changes(buffer, self.prompt.gaps(&range).collect());
        let bind = |[context, draw, read]: Binding| call!(retakeMakeCurrent(context, draw, read));
        let is_elsewhere = !calls.is_empty() && self.binding != before;
        let (there, back) =
            (is_elsewhere.then(|| bind(self.binding)), (is_elsewhere && before[0] != 0).then(|| bind(before)));
        for call in there.into_iter().chain(calls).chain(back) {
            recording
                .ahead_of_held(|recording| recording.call(Section::Frames, &Call { thread: thread_number(), ..call }));
        }
    }
}

impl Maps {
    pub fn is_empty(&self) -> bool {
        self.watched.is_empty()
    }

    pub fn holds_calls(&self) -> bool {
        self.held.is_some()
    }

    pub fn would_hold_for(&self, mapping: &Mapping) -> bool {
        mapping.is_persistent() && self.small_bytes + mapping.length > MAX_PROMPT_BYTES
    }

    /// `current` is what the frame's calls so far leave current.
    pub fn watch(
        &mut self,
        recording: &mut Recording,
        current: Binding,
        key: Key,
        binding: Binding,
        (mapping, copy): (Mapping, Option<Vec<u8>>),
    ) {
        if mapping.access & GL_MAP_WRITE_BIT == 0 || mapping.length == 0 {
            return;
        }
        let (is_large, mut prompt) = (self.would_hold_for(&mapping), RangeSet::new());
        if is_large {
            self.held.get_or_insert((current, false));
            recording.hold();
        } else if mapping.is_persistent() {
            prompt.insert(0..mapping.length);
            self.with_prompt_ranges.insert(key);
            self.small_bytes += mapping.length;
        }
        self.watched.insert(key, Watched { mapping, copy, is_large, prompt, binding });
    }

    /// Completes the calls that are held back, and holds those that follow.
    pub fn settle(&mut self, recording: &mut Recording, current: Binding) {
        let Some((before, has_work)) = self.held.replace((current, false)) else { return self.held = None };
        for (key, watched) in self.watched.iter_mut().filter(|(_, watched)| watched.is_large && has_work) {
            watched.write_ahead(recording, before, key.1, 0..watched.mapping.length);
            watched.prompt.clear();
            self.with_prompt_ranges.remove(key);
        }
        recording.release();
        recording.hold();
    }

    /// Returns the writes that must come before work, which may write to these ranges of buffers.
    pub fn before_work(
        &mut self,
        recording: &mut Recording,
        group: u32,
        written: Vec<(u32, Range<usize>)>,
    ) -> Vec<Call> {
        self.held.iter_mut().for_each(|held| held.1 = true);
        for (buffer, range) in written {
            let Some(watched) = self.watched.get_mut(&(group, buffer)).filter(|it| it.mapping.is_persistent()) else {
                continue;
            };
            let Mapping { offset, length, .. } = watched.mapping;
            let inside = |at: usize| at.saturating_sub(offset).min(length);
            let range = inside(range.start)..inside(range.end);
            if !range.is_empty() {
                self.held.inspect(|(before, _)| watched.write_ahead(recording, *before, buffer, range.clone()));
                watched.prompt.insert(range.clone());
                self.with_prompt_ranges.insert((group, buffer));
                self.in_flight.push(((group, buffer), range));
            }
        }
        let keys = self.with_prompt_ranges.range((group, 0)..=(group, u32::MAX));
        keys.filter_map(|key| Some(self.watched.get_mut(key)?.prompt_changes(key.1))).flatten().collect()
    }

    /// Takes what the GPU has written into the copies: the replay writes the same, and the program may then put back
    /// what was there before.
    pub fn after_work(&mut self, finish: impl FnOnce()) {
        if !self.in_flight.is_empty() {
            finish();
        }
        for (key, range) in self.in_flight.drain(..) {
            if let Some(Watched { mapping, copy: Some(copy), .. }) = self.watched.get_mut(&key) {
                copy[range.clone()].copy_from_slice(&memory_of(mapping)[range]);
            }
        }
    }

    /// `flushed` counts from the start of the mapping.
    pub fn flush(&mut self, key: Key, flushed: Range<usize>) -> Vec<Call> {
        self.held.iter_mut().for_each(|held| held.1 = true);
        match self.watched.get_mut(&key) {
            Some(watched) if watched.mapping.is_persistent() => watched.prompt_changes(key.1),
            Some(watched) => watched.changes(key.1, vec![flushed]),
            None => Vec::new(),
        }
    }

    pub fn unmap(&mut self, recording: &mut Recording, key: Key) -> Vec<Call> {
        let Some(mut watched) = self.watched.remove(&key) else { return Vec::new() };
        let Mapping { length, access, .. } = watched.mapping;
        self.with_prompt_ranges.remove(&key);
        match self.held.filter(|_| watched.is_large) {
            Some((before, _)) => watched.write_ahead(recording, before, key.1, 0..length),
            None if watched.mapping.is_persistent() => self.small_bytes -= length,
            None if access & GL_MAP_FLUSH_EXPLICIT_BIT != 0 => {}
            None => watched.prompt.insert(0..length),
        }
        watched.prompt_changes(key.1)
    }

    /// Call before the last context of a share group is destroyed.
    pub fn forget_group(&mut self, recording: &mut Recording, group: u32) {
        let keys: Vec<Key> = self.watched.keys().copied().filter(|key| key.0 == group).collect();
        keys.into_iter().for_each(|key| drop(self.unmap(recording, key)));
    }
}
