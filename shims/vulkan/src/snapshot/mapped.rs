//! Finds what the host writes to the capture's resources during the frame, by comparing mapped memory with a copy.
//!
//! A mapping of non-coherent memory need not show what the GPU sees, and invalidating it would spoil the program's
//! unflushed writes. So such a buffer's contents are copied on the GPU: at first, and again after each flush.

use super::Recorder;
use super::contents::CHUNK_BYTES;
use super::mentions::is_usable;
use super::reach::Reach;
use crate::tracking::{Binding, Object, Objects};
use ash::vk::{self, Handle};
use rangemap::RangeSet;
use retake_format::Section;
use retake_runtime::Recording;
use retake_runtime::memory::take_changes;
use retake_vulkan_schema::{Class, make};
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// A change is stored in whole words of this size, so that replay can recognise a device address in it.
const WORD_BYTES: usize = 8;
/// A buffer beyond this size is compared only as far as the submits [reach](super::reach).
const LARGE_BYTES: u64 = 256 << 10;
/// Of such a buffer, less than one part in this many is little.
const MOSTLY_UNREAD: u64 = 8;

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
    is_large: bool,
    /// In place of the copy: the ranges of the memory that have been mapped since they were stored.
    unseen: Option<RangeSet<u64>>,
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
            is_large: resource.class == Class::Buffer && range.end - range.start > LARGE_BYTES,
            unseen: None,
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
            .for_each(|added| (added.offset, added.is_large) = (offset, false));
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

    /// The ranges of buffers that the GPU must copy: those flushed since the last call, and those unmapped unseen.
    pub fn take_flushed(&mut self, objects: &Objects, reach: &Reach) -> Vec<(Arc<Object>, Range<u64>)> {
        let mut taken = Vec::new();
        for watch in self.mapped.values_mut().flatten() {
            let flushed = watch.flushed.iter_mut().flat_map(std::mem::take);
            taken.extend(flushed.map(|range| (Arc::clone(&watch.resource), range)));
            let Some(mut unseen) = watch.unseen.take() else { continue };
            for range in Vec::from_iter(unseen.intersection(&reach.within(watch.memory.id, &watch.range))) {
                taken.push((Arc::clone(&watch.resource), watch.inside(&range)));
                unseen.remove(range);
            }
            watch.unseen = Some(unseen);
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

impl Watch {
    /// Where a range of the memory lies in the resource.
    fn inside(&self, range: &Range<u64>) -> Range<u64> {
        self.offset + (range.start - self.range.start)..self.offset + (range.end - self.range.start)
    }

    /// Stores what has been written. Returns whether anything has.
    fn compare(&mut self, recording: &mut Recording, objects: &Objects, reach: &Reach) -> bool {
        let (start, live) = objects.mapped(&self.memory, &self.range).unwrap_or_default();
        if self.unseen.is_none() && (start, live.len()) != (self.start, self.copy.len()) {
            (self.start, self.copy) = (start, live.to_vec());
            return false;
        }
        let mapped = start..start + live.len() as u64;
        let mut has_changed = false;
        let parts = if self.is_large { Vec::from_iter(reach.within(self.memory.id, &mapped)) } else { vec![mapped] };
        for part in parts {
            let (first, last) = ((part.start - start) as usize, (part.end - start) as usize);
            let changes = match &mut self.unseen {
                Some(unseen) => {
                    unseen.remove(part);
                    Vec::from_iter(std::iter::once(0..last - first))
                }
                None => take_changes(&mut self.copy[first..last], &live[first..last]),
            };
            has_changed |= !changes.is_empty();
            for change in changes.into_iter().filter(|_| self.resource.class == Class::Buffer) {
                let words = (first + change.start) / WORD_BYTES * WORD_BYTES
                    ..(first + change.end).next_multiple_of(WORD_BYTES).min(live.len());
                let offset = self.offset + start - self.range.start + words.start as u64;
                let bytes = if self.unseen.is_some() { &live[words] } else { &self.copy[words] };
                store_bytes(recording, Section::Frames, &self.resource, offset, bytes);
            }
        }
        has_changed
    }
}

impl Recorder {
    /// Stores what has been written to any memory, as far as the GPU can read it.
    pub(super) fn compare(&mut self, objects: &Objects) {
        self.compare_where(objects, 0..=u64::MAX, |_, _| true);
    }

    /// The same for the memories that the GPU may write to.
    pub(super) fn compare_written(&mut self, objects: &Objects) {
        self.compare_where(objects, 0..=u64::MAX, |watch, reach| {
            watch.unseen.is_none() && reach.is_written(watch.memory.id)
        });
    }

    /// Call after a memory is mapped, and before it is unmapped. What has just been mapped is copied for the next time,
    /// unless it is large and mostly unread: what is read of that is stored at each submit instead.
    pub(super) fn remapping(&mut self, objects: &Objects, memory: u64) {
        for watch in self.watches.mapped.get_mut(&memory).into_iter().flatten().filter(|watch| watch.is_large) {
            let Some((start, live)) = objects.mapped(&watch.memory, &watch.range) else { continue };
            let mapped = start..start + live.len() as u64;
            let read: u64 = self.reach.within(watch.memory.id, &watch.range).iter().map(|it| it.end - it.start).sum();
            if watch.unseen.is_some() || read < (watch.range.end - watch.range.start) / MOSTLY_UNREAD {
                // What was changed beyond the reach so far has not been stored either.
                let unstored = Some(watch.start..watch.start + std::mem::take(&mut watch.copy).len() as u64);
                watch
                    .unseen
                    .get_or_insert_default()
                    .extend(unstored.into_iter().chain([mapped]).filter(|it| !it.is_empty()));
            } else {
                watch.is_large = false;
            }
        }
        self.compare_where(objects, memory..=memory, |watch, _| watch.unseen.is_none());
    }

    fn compare_where(
        &mut self,
        objects: &Objects,
        memories: RangeInclusive<u64>,
        is_wanted: fn(&Watch, &Reach) -> bool,
    ) {
        // A frame may make and destroy a buffer for each of thousands of submits.
        let forget_destroyed = |_: &u64, watches: &mut Vec<Watch>| {
            watches.retain(|watch| objects.is_live(&watch.resource));
            watches.is_empty()
        };
        self.watches.mapped.extract_if(memories.clone(), forget_destroyed).for_each(drop);
        for watch in self.watches.mapped.range_mut(memories).flat_map(|(_, watches)| watches) {
            if is_wanted(watch, &self.reach)
                && watch.compare(&mut self.recording, objects, &self.reach)
                && let Some((_, saved)) = self.watches.images.get_mut(&watch.resource.id)
            {
                *saved = None;
            }
        }
    }
}
