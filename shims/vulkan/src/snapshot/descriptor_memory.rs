//! Finds the descriptors that a submit can reach in descriptor buffers and heaps, and says where they lie.
//!
//! Their bytes mean nothing in a replay. So each is described once, after the objects that it names, and
//! `retakeDescriptorContents` gives its places. From the first submit that reaches a place, the place is compared with a
//! copy at every submit, so it does not matter how a descriptor got there.

mod describe;
mod reach;
mod recognise;
mod watched;

use super::contents::{CHUNK_BYTES, PATIENCE};
use super::mentions::is_usable;
use super::{CaptureFailure, Recorder};
use crate::descriptor_table::{ADDRESS_BYTES, addresses_in};
use crate::tracking::{Object, Objects};
use ash::vk::{self, Handle};
use reach::{Areas, Reach};
use recognise::{Holds, Recogniser};
use retake_format::{Call, NoteKind, Section, Value};
use retake_vulkan_schema::descriptor_memory::holds_descriptors;
use retake_vulkan_schema::handle::VkBuffer;
use retake_vulkan_schema::ranges::Ranges;
use retake_vulkan_schema::view::vkCmdUpdateBuffer;
use retake_vulkan_schema::{Class, View, set};
use retake_vulkan_transfer::{JOB_BYTES, Job};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use watched::Watched;

/// How much is searched for the descriptors that a shader may copy.
const MAX_SHADER_SOURCE_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct DescriptorMemory {
    reach: Reach,
    recogniser: Recogniser,
    described: describe::Described,
    /// By the id of their buffer.
    watched: BTreeMap<u64, Watched>,
}

impl Recorder {
    /// Follows a command, before its handles are replaced. Returns a call that must come just before it.
    pub(super) fn follow_descriptors(
        &mut self,
        objects: &mut Objects,
        call: &Call,
        held: &[Arc<Object>],
    ) -> Option<Call> {
        if !self.device.has_descriptor_memory {
            return None;
        }
        self.follow_reach(objects, call, held);
        let update = vkCmdUpdateBuffer::of(call)?;
        let Value::Bytes(bytes) = update.pData() else { return None };
        update.dstBuffer().info(objects).filter(|info| holds_descriptors(*info))?;
        let (recogniser, all) = (&mut self.descriptor_memory.recogniser, 0..bytes.len() as u64);
        recogniser.catch_up(&self.device.descriptor_table);
        let found = recogniser.scan(objects, bytes, all.clone(), (Holds::Anything, 0));
        self.describe_found(objects);
        let (mut contents, data) = watched::contents(bytes, all, &found);
        set!(&mut contents, retakeDescriptorContents { offset: update.dstOffset(), pData: &data[..] });
        (!found.is_empty()).then_some(contents)
    }

    /// Stores what has changed in the places that the frame has reached, and mentions what that names.
    /// `may_use_queue` says that the program is inside a call on a queue, which has been caught up with.
    pub(super) fn find_descriptors(
        &mut self,
        objects: &mut Objects,
        may_use_queue: bool,
    ) -> Result<(), CaptureFailure> {
        let memory = &mut self.descriptor_memory;
        let mut submit = memory.reach.take_submit();
        memory.watched.retain(|_, watched| is_usable(objects, &watched.buffer));
        if memory.watched.is_empty() && submit.areas.is_empty() {
            return Ok(());
        }
        memory.recogniser.catch_up(&self.device.descriptor_table);
        let (has_news, dead) = (memory.recogniser.take_news(), memory.recogniser.take_dead(objects));
        memory.watched.values_mut().for_each(|watched| watched.look_again(has_news, &dead));
        submit.add_sources_of_copies();
        let mut ids = Vec::from_iter(memory.watched.keys().chain(submit.areas.keys()).copied());
        ids.sort_unstable();
        ids.dedup();
        self.update_all(objects, ids, &submit.areas, may_use_queue)?;

        let reach = &self.descriptor_memory.reach;
        if submit.dispatches && reach.shaders_may_write(&submit.areas) {
            let sources = reach.smallest_buffer_ranges(objects, MAX_SHADER_SOURCE_BYTES);
            let watched = &self.descriptor_memory.watched;
            let is_new = |id: &&u64| watched.get(id).is_none_or(|watched| !watched.covers(&sources[id]));
            self.update_all(objects, sources.keys().filter(is_new).copied().collect(), &sources, may_use_queue)?;
        }
        for (id, watched) in self.descriptor_memory.watched.iter_mut().filter(|_| may_use_queue) {
            let areas = submit.areas.get(id).filter(|_| submit.dispatches);
            watched.exposed = areas.into_iter().flat_map(|areas| areas.all()).collect();
        }
        Ok(())
    }

    fn update_all(
        &mut self,
        objects: &mut Objects,
        ids: Vec<u64>,
        areas: &Areas,
        may_use_queue: bool,
    ) -> Result<(), CaptureFailure> {
        for id in ids {
            let known = self.descriptor_memory.watched.remove(&id);
            let Some(mut watched) = known.or_else(|| areas.get(&id).map(|areas| Watched::new(&areas.buffer))) else {
                continue;
            };
            areas.get(&id).into_iter().for_each(|areas| watched.add(areas));
            self.mention(objects, Class::Buffer, watched.buffer.handle);
            self.update(objects, &mut watched, may_use_queue)?;
            self.descriptor_memory.watched.insert(id, watched);
        }
        Ok(())
    }

    fn update(
        &mut self,
        objects: &mut Objects,
        watched: &mut Watched,
        may_use_queue: bool,
    ) -> Result<(), CaptureFailure> {
        let is_mapped = self.compare_mapped(objects, watched);
        if !(is_mapped || (may_use_queue && self.compare_on_gpu(objects, watched)?)) {
            if may_use_queue {
                let detail = "its queue was waiting for the program, so the descriptors in it could not be read";
                self.note(NoteKind::Unsupported, format!("VkBuffer {}", watched.buffer.id), detail);
            }
            return Ok(());
        }
        let update = watched.update(objects, &mut self.descriptor_memory.recogniser);
        self.describe_found(objects);
        update.contents.iter().for_each(|(call, data)| self.recording.call_with_data(Section::Frames, call, data));
        self.mention_plain_addresses(objects, update.unrecognised.iter().map(|range| watched.bytes(range)));
        // In mapped memory, another thread may as well have written them.
        if update.has_unforeseen && !is_mapped {
            let detail = "a shader wrote descriptors to it that Retake had not found, and a draw in the same submit \
                          would read them wrongly";
            self.note(NoteKind::Approximate, format!("VkBuffer {}", watched.buffer.id), detail);
        }
        if !update.unrecognised.is_empty() && self.device.descriptor_table.has_forgotten() {
            let detail = "the program has made more than Retake remembers, and the oldest may be replayed wrongly";
            self.note(NoteKind::Approximate, "descriptors of buffers", detail);
        }
        Ok(())
    }

    /// Returns `false` if the host does not see all that is watched as the GPU does.
    fn compare_mapped(&self, objects: &Objects, watched: &mut Watched) -> bool {
        let binding = objects.resources.bindings.get(&(Class::Buffer, watched.buffer.handle));
        let Some(binding) = binding.filter(|binding| self.is_coherent(&binding.memory)) else { return false };
        let mapped = |range: Range<u64>| {
            let (_, bytes) =
                objects.mapped(&binding.memory, &(binding.offset + range.start..binding.offset + range.end))?;
            (bytes.len() as u64 == range.end - range.start).then_some((range.start, bytes))
        };
        let all: Option<Vec<_>> = watched.pages.iter().map(mapped).collect();
        all.map(|all| all.into_iter().for_each(|(offset, bytes)| watched.compare(offset, bytes))).is_some()
    }

    /// Returns `false` if the queue cannot be waited for.
    fn compare_on_gpu(&mut self, objects: &Objects, watched: &mut Watched) -> Result<bool, CaptureFailure> {
        let (buffer, mut is_read) = (vk::Buffer::from_raw(watched.buffer.handle), true);
        let chunks = |range: Range<u64>| {
            range.clone().step_by(CHUNK_BYTES as usize).map(move |start| (start, CHUNK_BYTES.min(range.end - start)))
        };
        let mut chunks = Vec::from_iter(watched.pages.iter().flat_map(chunks)).into_iter().peekable();
        let read = |recorder: &mut Self, _: &[_]| {
            recorder.finish_jobs()?;
            while is_read && chunks.peek().is_some() {
                let (mut job, mut regions) = (Job::new(&recorder.contents.gpu, recorder.contents.family)?, Vec::new());
                while let Some((offset, size)) = chunks.next_if(|_| job.staged_bytes() < JOB_BYTES) {
                    // SAFETY: the buffer is live and bound, and was given transfer usage when it was made.
                    regions.push((offset, unsafe { job.read_buffer(buffer, offset, size)? }));
                }
                // SAFETY: the program is inside a call on this queue, or it is borrowed.
                unsafe { job.submit(recorder.contents.queue, &[])? };
                is_read = job.wait(PATIENCE)?;
                regions
                    .into_iter()
                    .filter(|_| is_read)
                    .for_each(|(offset, region)| watched.compare(offset, job.bytes(region)));
            }
            Ok(())
        };
        let route = self.buffer_route(objects, buffer.as_raw());
        Ok(!self.contents.is_behind && self.follow(objects, route, read)? && is_read)
    }

    /// A program that knows its driver's descriptors of buffers may put them together itself.
    fn mention_plain_addresses<'a>(&mut self, objects: &mut Objects, unrecognised: impl Iterator<Item = &'a [u8]>) {
        let mut unrecognised = unrecognised.peekable();
        if unrecognised.peek().is_none() {
            return;
        }
        let range = |buffer: u64| {
            let start = objects.resources.addresses.of(buffer)?;
            Some(start..start.saturating_add(VkBuffer(buffer).info(objects)?.size()))
        };
        let addressed: Ranges = objects.resources.addresses.buffers().filter_map(range).collect();
        let words = unrecognised.flat_map(|bytes| bytes.windows(ADDRESS_BYTES).step_by(4)).flat_map(addresses_in);
        for address in words.filter(|address| addressed.overlaps(*address..address.saturating_add(1))) {
            self.mention_address(objects, address);
        }
    }
}
