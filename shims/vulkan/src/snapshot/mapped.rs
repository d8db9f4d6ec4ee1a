//! Finds what the host writes to the capture's resources during the frame, by comparing mapped memory with a copy.
//!
//! A mapping of non-coherent memory need not show what the GPU sees, and invalidating it would spoil the program's
//! unflushed writes. So such a buffer's contents are copied on the GPU: at first, and again after each flush.

use super::Recorder;
use super::contents::CHUNK_BYTES;
use super::mentions::is_usable;
use crate::tracking::{Binding, Object, Objects};
use ash::vk::{self, Handle};
use retake_format::Section;
use retake_runtime::Recording;
use retake_runtime::memory::take_changes;
use retake_vulkan_schema::{Class, make};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// A change is stored in whole words of this size, so that replay can recognise a device address in it.
const WORD_BYTES: usize = 8;

#[derive(Default)]
pub struct Watches {
    /// By the handle of their memory.
    mapped: BTreeMap<u64, Vec<Watch>>,
    /// By id, each with its count of host commands when it was saved; or `None` once its memory has changed.
    images: BTreeMap<u64, (Arc<Object>, Option<u64>)>,
}

struct Watch {
    resource: Arc<Object>,
    memory: Arc<Object>,
    range: Range<u64>,
    /// Where in the resource that range starts.
    offset: u64,
    /// Where in the memory the copy starts.
    start: u64,
    copy: Vec<u8>,
    /// Of memory that is not coherent: what has been flushed since the last submit, counted from the resource's start.
    flushed: Option<Vec<Range<u64>>>,
}

impl Watches {
    /// Starts watching a resource. Returns a buffer's bytes, if the host can see all of them.
    pub fn add(
        &mut self,
        objects: &Objects,
        resource: &Arc<Object>,
        placed: Option<(&Binding, Range<u64>)>,
        is_coherent: bool,
    ) -> Option<&[u8]> {
        if resource.class == Class::Image {
            let changes = objects.resources.images.get(&resource.handle).map(|image| image.host_changes);
            self.images.insert(resource.id, (Arc::clone(resource), changes));
        }
        let (binding, range) = placed.filter(|_| resource.class == Class::Buffer || resource.is_linear_image())?;
        let (start, bytes) = objects.mapped(&binding.memory, &range).unwrap_or_default();
        let is_whole = bytes.len() as u64 == range.end - range.start;
        let watches = self.mapped.entry(binding.memory.handle).or_default();
        watches.push(Watch {
            resource: Arc::clone(resource),
            memory: Arc::clone(&binding.memory),
            range,
            offset: 0,
            start,
            copy: bytes.to_vec(),
            flushed: (!is_coherent).then(Vec::new),
        });
        watches.last().filter(|_| is_whole && is_coherent).map(|watch| &watch.copy[..])
    }

    /// Starts watching the blocks of a sparse buffer that lie at `offset` in it.
    pub fn add_piece(
        &mut self,
        objects: &Objects,
        buffer: &Arc<Object>,
        offset: u64,
        placed: (&Binding, Range<u64>),
        is_coherent: bool,
    ) {
        let memory = placed.0.memory.handle;
        self.add(objects, buffer, Some(placed), is_coherent);
        self.mapped
            .get_mut(&memory)
            .and_then(|watches| watches.last_mut())
            .into_iter()
            .for_each(|added| added.offset = offset);
    }

    pub fn forget(&mut self, buffer: &Object) {
        self.mapped.values_mut().for_each(|watches| watches.retain(|watch| watch.resource.id != buffer.id));
    }

    pub fn flushed(&mut self, ranges: &[vk::MappedMemoryRange]) {
        for range in ranges {
            for watch in self.mapped.get_mut(&range.memory.as_raw()).into_iter().flatten() {
                let (start, end) = (watch.range.start, watch.range.end);
                let inside = range.offset.max(start)..range.offset.saturating_add(range.size).min(end);
                let Some(flushed) = watch.flushed.as_mut().filter(|_| !inside.is_empty()) else { continue };
                let inside = watch.offset + (inside.start - start)..watch.offset + (inside.end - start);
                if let Some((_, saved)) = self.images.get_mut(&watch.resource.id) {
                    *saved = None;
                } else if !flushed.contains(&inside) {
                    flushed.push(inside);
                }
            }
        }
    }

    /// The ranges of buffers that have been flushed since the last call.
    pub fn take_flushed(&mut self, objects: &Objects) -> Vec<(Arc<Object>, Range<u64>)> {
        let mut taken = Vec::new();
        for watch in self.mapped.values_mut().flatten() {
            let flushed = watch.flushed.iter_mut().flat_map(std::mem::take);
            taken.extend(flushed.map(|range| (Arc::clone(&watch.resource), range)));
        }
        taken.retain(|(buffer, _)| is_usable(objects, buffer));
        taken
    }

    /// The images that the host has changed since they were saved.
    pub fn take_changed_images(&mut self, objects: &Objects) -> Vec<Arc<Object>> {
        self.images.retain(|_, (image, _)| is_usable(objects, image));
        let changed = |(image, saved): &mut (Arc<Object>, Option<u64>)| {
            let now = objects.resources.images.get(&image.handle).map(|image| image.host_changes);
            (std::mem::replace(saved, now) != now).then(|| Arc::clone(image))
        };
        self.images.values_mut().filter_map(changed).collect()
    }
}

pub fn store_bytes(recording: &mut Recording, section: Section, buffer: &Object, offset: u64, bytes: &[u8]) {
    for (offset, chunk) in (offset..).step_by(CHUNK_BYTES as usize).zip(bytes.chunks(CHUNK_BYTES as usize)) {
        let call = make!(retakeBufferContents(buffer: buffer.id, offset: offset, dataSize: chunk.len() as u64));
        recording.call_with_data(section, &call, chunk);
    }
}

impl Recorder {
    /// Stores what has been written to one memory, or to all. What has just been mapped is copied for the next time.
    pub(super) fn compare(&mut self, objects: &Objects, memory: Option<u64>) {
        let memories = memory.map_or(0..=u64::MAX, |memory| memory..=memory);
        // A frame may make and destroy a buffer for each of thousands of submits.
        let forget_destroyed = |_: &u64, watches: &mut Vec<Watch>| {
            watches.retain(|watch| objects.is_live(&watch.resource));
            watches.is_empty()
        };
        self.watches.mapped.extract_if(memories.clone(), forget_destroyed).for_each(drop);
        for watch in self.watches.mapped.range_mut(memories).flat_map(|(_, watches)| watches) {
            let (start, live) = objects.mapped(&watch.memory, &watch.range).unwrap_or_default();
            if (start, live.len()) != (watch.start, watch.copy.len()) {
                (watch.start, watch.copy) = (start, live.to_vec());
                continue;
            }
            for change in take_changes(&mut watch.copy, live) {
                if let Some((_, saved)) = self.watches.images.get_mut(&watch.resource.id) {
                    *saved = None;
                    continue;
                }
                let words =
                    change.start / WORD_BYTES * WORD_BYTES..change.end.next_multiple_of(WORD_BYTES).min(live.len());
                let offset = watch.offset + start - watch.range.start + words.start as u64;
                store_bytes(&mut self.recording, Section::Frames, &watch.resource, offset, &watch.copy[words]);
            }
        }
    }
}
