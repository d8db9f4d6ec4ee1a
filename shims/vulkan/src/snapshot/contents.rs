//! Saves the contents of buffers and images as the first submit that names them will find them.
//!
//! The copies run on that submit's own queue, behind its own semaphores, unless a resource's [route](super::routes)
//! leads elsewhere. If the queue is waiting for the program, the copies wait with it, and are collected later.

use super::{CaptureFailure, Recorder};
use crate::device::Device;
use crate::tracking::{Binding, ImageState, Object, Objects};
use ash::vk::{self, Handle, ImageLayout as Layout};
use retake_format::{Call, NoteKind, Picture, Section};
use retake_vulkan_schema::images::Part;
use retake_vulkan_schema::layouts::ZERO_INITIALIZED;
use retake_vulkan_schema::view::{VkBufferCreateInfo, VkImageCreateInfo, VkMemoryAllocateInfo};
use retake_vulkan_schema::{Class, View, make, texels};
use retake_vulkan_transfer::{Gpu, Image, JOB_BYTES, Job, Region};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub const CHUNK_BYTES: u64 = 4 << 20;
/// The layer goes on without a job that takes longer, since it may wait for something that was not foreseen.
pub const PATIENCE: Duration = Duration::from_secs(10);

pub struct Contents {
    /// Before `gpu`, so that they are dropped first.
    open: Option<Readback>,
    running: VecDeque<Readback>,
    pub gpu: Gpu,
    /// Where the open job will run.
    pub queue: vk::Queue,
    pub family: u32,
    /// The queue is known not to have caught up, so nothing is waited for.
    pub is_behind: bool,
    pub picture: Option<Picture>,
}

struct Readback {
    job: Job,
    /// Each lacks only its data.
    calls: Vec<(Section, Call, Region)>,
}

impl Contents {
    pub fn new(device: &Device) -> Self {
        let gpu = Gpu::new(Arc::clone(&device.api), device.memory);
        let (open, running, queue, family, is_behind, picture) = Default::default();
        Self { open, running, gpu, queue, family, is_behind, picture }
    }

    fn take_open(&mut self) -> Result<Readback, CaptureFailure> {
        Ok(match self.open.take() {
            Some(open) => open,
            None => Readback { job: Job::new(&self.gpu, self.family)?, calls: Vec::new() },
        })
    }
}

impl Recorder {
    /// Waits until a queue has finished its work and these semaphores are signalled, if that is sure to happen.
    pub(super) fn catch_up(
        &mut self,
        objects: &Objects,
        queue: u64,
        waits: &[(vk::Semaphore, Option<u64>)],
    ) -> Result<(), CaptureFailure> {
        let is_promised =
            |&(semaphore, value): &(vk::Semaphore, Option<u64>)| objects.queues.promised(semaphore.as_raw()) >= value;
        self.contents.queue = vk::Queue::from_raw(queue);
        self.contents.family = objects.queue_family(queue).ok_or(CaptureFailure::UnknownQueue)?;
        self.contents.is_behind = objects.queues.is_blocked() || !waits.iter().all(is_promised);
        self.start(waits)?;
        self.collect(0)
    }

    fn start(&mut self, waits: &[(vk::Semaphore, Option<u64>)]) -> Result<(), CaptureFailure> {
        let mut copies = self.contents.take_open()?;
        // SAFETY: the program is inside a call on this queue, or it is borrowed, so no other thread has it.
        unsafe { copies.job.submit(self.contents.queue, waits)? };
        self.contents.running.push_back(copies);
        Ok(())
    }

    /// Finishes the jobs so far, if later ones are for another queue.
    pub(super) fn move_to(&mut self, family: u32, queue: vk::Queue) -> Result<(), CaptureFailure> {
        if queue != self.contents.queue {
            self.finish_jobs()?;
            (self.contents.family, self.contents.queue) = (family, queue);
        }
        Ok(())
    }

    pub(super) fn finish_jobs(&mut self) -> Result<(), CaptureFailure> {
        if self.contents.open.is_some() {
            self.start(&[])?;
        }
        self.collect(0)
    }

    pub(super) fn open_job(&mut self) -> Result<&mut Job, CaptureFailure> {
        let open = self.contents.take_open()?;
        Ok(&mut self.contents.open.insert(open).job)
    }

    /// Stores what the jobs have copied, apart from the latest few.
    fn collect(&mut self, leave_running: usize) -> Result<(), CaptureFailure> {
        while self.contents.running.len() > leave_running
            && let Some(first) = self.contents.running.front_mut()
        {
            if !first.job.wait(if self.contents.is_behind { Duration::ZERO } else { PATIENCE })? {
                self.contents.is_behind = true;
                break;
            }
            let Some(Readback { job, calls }) = self.contents.running.pop_front() else { break };
            for (section, call, region) in calls {
                self.recording.call_with_data(section, &call, job.bytes(region));
            }
        }
        Ok(())
    }

    pub(super) fn collect_the_rest(&mut self) {
        self.contents.is_behind = self.device.objects().queues.is_blocked();
        if self.collect(0).is_err() || self.contents.running.iter().any(|copies| !copies.calls.is_empty()) {
            let detail =
                "the frame ended while its queue still waited for the program, so some are missing; try --frames 2";
            self.note(NoteKind::Unsupported, "contents of buffers and images", detail);
        }
    }

    fn keep_open(&mut self, copies: Readback) -> Result<(), CaptureFailure> {
        let is_full = self.contents.open.insert(copies).job.staged_bytes() >= JOB_BYTES;
        // The GPU copies one job's while the one before is written.
        if is_full { self.start(&[]).and_then(|()| self.collect(1)) } else { Ok(()) }
    }

    /// Records copies into the open job. Each region becomes the data of one of the calls.
    pub(super) fn read_into(
        &mut self,
        section: Section,
        calls: impl Iterator<Item = Call>,
        copy: impl FnOnce(&mut Job) -> ash::prelude::VkResult<Vec<Region>>,
    ) -> Result<(), CaptureFailure> {
        let mut copies = self.contents.take_open()?;
        let regions = copy(&mut copies.job)?;
        copies.calls.extend(calls.zip(regions).map(|(call, region)| (section, call, region)));
        self.keep_open(copies)
    }

    /// Saves what has been named since the last call, and what the host has changed in the rest.
    pub(super) fn save_mentioned(&mut self, objects: &mut Objects) -> Result<(), CaptureFailure> {
        self.find_descriptors(objects, true)?;
        self.save_structures(objects)?;
        self.mention_addressed_buffers(objects);
        self.reach.end_commands(objects);
        self.compare(objects);
        for image in self.watches.take_changed_images(objects) {
            self.save_image(objects, &image, Section::Frames, &[])?;
        }
        for (buffer, range) in self.watches.take_flushed(objects, &self.reach) {
            // A copy that is collected late would land in the wrong place among the frame's calls.
            if !self.contents.is_behind {
                self.save_buffer(objects, &buffer, Section::Frames, range)?;
            } else if !objects
                .resources
                .bindings
                .get(&(Class::Buffer, buffer.handle))
                .is_some_and(|it| objects.is_mapped(&it.memory))
            {
                let detail =
                    "the host changed and unmapped it while its queue was waiting, and the change is not stored";
                self.note(NoteKind::Unsupported, format!("VkBuffer {}", buffer.id), detail);
            }
        }
        self.save_bound_blocks(objects)?;
        self.save_new_resources(objects)?;
        self.finish_jobs()
    }

    pub(super) fn memory_flags(&self, memory: &Object) -> Option<vk::MemoryPropertyFlags> {
        let kind = VkMemoryAllocateInfo::of(&memory.call)?.memoryTypeIndex();
        Some(self.device.memory.memory_types[kind as usize].property_flags)
    }

    pub(super) fn is_coherent(&self, memory: &Object) -> bool {
        self.memory_flags(memory).is_some_and(|flags| flags.contains(vk::MemoryPropertyFlags::HOST_COHERENT))
    }

    /// `None` for an image whose planes are bound apart, which has no one size.
    pub(super) fn size_in_memory(&self, resource: &Object) -> Option<u64> {
        if let Some(buffer) = VkBufferCreateInfo::of(&resource.call) {
            return Some(buffer.size());
        }
        let is_whole = !VkImageCreateInfo::of(&resource.call)?.flags().contains(vk::ImageCreateFlags::DISJOINT);
        // SAFETY: the image is live, and not disjoint.
        is_whole.then(
            || unsafe { self.device.api.get_image_memory_requirements(vk::Image::from_raw(resource.handle)) }.size,
        )
    }

    pub(super) fn save_buffer(
        &mut self,
        objects: &Objects,
        buffer: &Object,
        section: Section,
        range: Range<u64>,
    ) -> Result<(), CaptureFailure> {
        let copy = |recorder: &mut Self, _: &[Part]| recorder.copy_buffer(buffer, section, range.clone());
        if !self.follow(objects, self.buffer_route(objects, buffer.handle), copy)? {
            let detail =
                "the queue that owns it was not free, so another one read it, which a driver need not get right";
            self.note(NoteKind::Approximate, format!("VkBuffer {}", buffer.id), detail);
            copy(self, &[])?;
        }
        Ok(())
    }

    fn copy_buffer(&mut self, buffer: &Object, section: Section, range: Range<u64>) -> Result<(), CaptureFailure> {
        let size = VkBufferCreateInfo::of(&buffer.call).expect("it is a buffer").size().min(range.end);
        for offset in (range.start..size).step_by(CHUNK_BYTES as usize) {
            let (mut copies, length) = (self.contents.take_open()?, CHUNK_BYTES.min(size - offset));
            // SAFETY: the buffer is live and bound, and was given transfer usage when it was made.
            let region = unsafe { copies.job.read_buffer(vk::Buffer::from_raw(buffer.handle), offset, length)? };
            copies.calls.push((
                section,
                make!(retakeBufferContents(buffer: buffer.id, offset: offset, dataSize: length)),
                region,
            ));
            self.keep_open(copies)?;
        }
        Ok(())
    }

    pub(super) fn save_image(
        &mut self,
        objects: &Objects,
        image: &Object,
        section: Section,
        discarded: &[bool],
    ) -> Result<(), CaptureFailure> {
        let Some(state @ ImageState { shape, layouts, .. }) = objects.resources.images.get(&image.handle) else {
            return Ok(());
        };
        self.recording.call(section, &make!(retakeImageLayouts(image: image.id, pLayouts: layouts.clone())));
        let is_needed =
            |(index, _): &(usize, Part)| has_contents(layouts[*index]) && discarded.get(*index) != Some(&true);
        let parts: Vec<_> = shape.parts().enumerate().filter(is_needed).map(|(_, part)| part).collect();
        let call = |part: Part| make!(retakeImageContents(image: image.id, aspect: part.aspect, mipLevel: part.mip, arrayLayer: part.layer, dataSize: shape.part_bytes(part)));

        // A copy would take the image out of this layout for good.
        let binding = objects
            .resources
            .bindings
            .get(&(Class::Image, image.handle))
            .filter(|_| layouts.contains(&Layout::PREINITIALIZED));
        if let Some(all) = binding.and_then(|binding| self.read_linear(objects, image, state, binding, &parts)) {
            parts
                .iter()
                .zip(all)
                .for_each(|(part, bytes)| self.recording.call_with_data(section, &call(*part), &bytes));
            return Ok(());
        }
        if parts.is_empty() {
            return Ok(());
        }
        let keep = |recorder: &mut Self, mut copies: Readback, regions: Vec<(Part, Region)>| {
            copies.calls.extend(regions.into_iter().map(|(part, region)| (section, call(part), region)));
            recorder.keep_open(copies)
        };
        self.read_image(objects, image, state, &parts, keep).map(drop)
    }

    /// Records the copies of some parts, and hands `keep` each job with its regions. Returns `false`, with a note, if
    /// the image cannot be read.
    fn read_image(
        &mut self,
        objects: &Objects,
        image: &Object,
        state: &ImageState,
        parts: &[Part],
        mut keep: impl FnMut(&mut Self, Readback, Vec<(Part, Region)>) -> Result<(), CaptureFailure>,
    ) -> Result<bool, CaptureFailure> {
        let source = Image { handle: vk::Image::from_raw(image.handle), shape: state.shape };
        let read = |recorder: &mut Self, parts: &[Part]| {
            let mut copies = recorder.contents.take_open()?;
            // SAFETY: the image is live, readable and in these layouts, and the route has brought it to this queue.
            let regions = unsafe { copies.job.read_image(&recorder.contents.gpu, &source, &state.layouts, parts)? };
            keep(recorder, copies, parts.iter().copied().zip(regions).collect())
        };
        self.read_parts(objects, image, state, parts, read)
    }

    /// Has `read` record the copies of some parts, on a queue that may. Returns `false`, with a note, if none may.
    pub(super) fn read_parts(
        &mut self,
        objects: &Objects,
        image: &Object,
        state: &ImageState,
        parts: &[Part],
        read: impl FnMut(&mut Self, &[Part]) -> Result<(), CaptureFailure>,
    ) -> Result<bool, CaptureFailure> {
        let route = self.image_route(objects, image.handle, state, parts).filter(|_| state.is_readable);
        let is_read = route.map_or(Ok(false), |route| self.follow(objects, route, read))?;
        if !is_read {
            let detail = "the frame may use its earlier contents, which this driver or queue cannot read back";
            self.note(NoteKind::Unsupported, format!("VkImage {} ({})", image.id, state.shape.format.name), detail);
        }
        Ok(is_read)
    }

    /// The parts of a linear image, through its memory. `None` if that cannot be reached.
    fn read_linear(
        &self,
        objects: &Objects,
        image: &Object,
        state: &ImageState,
        binding: &Binding,
        parts: &[Part],
    ) -> Option<Vec<Vec<u8>>> {
        let (api, shape, memory) = (&self.device.api, &state.shape, vk::DeviceMemory::from_raw(binding.memory.handle));
        let (flags, size) = (self.memory_flags(&binding.memory)?, self.size_in_memory(image)?);
        if !image.is_linear_image() || !flags.contains(vk::MemoryPropertyFlags::HOST_VISIBLE) {
            return None;
        }
        let bytes = if objects.is_mapped(&binding.memory) {
            objects
                .mapped(&binding.memory, &(binding.offset..binding.offset + size))
                .filter(|mapped| mapped.0 == binding.offset)?
                .1
                .to_vec()
        } else {
            // SAFETY: the memory is live, visible and not mapped, and the image lies inside it.
            unsafe {
                let start = api.map_memory(memory, binding.offset, size, Default::default()).ok()?;
                let bytes = std::slice::from_raw_parts(start.cast::<u8>(), size as usize).to_vec();
                api.unmap_memory(memory);
                bytes
            }
        };
        let read = |part: &Part| {
            let subresource =
                vk::ImageSubresource { aspect_mask: part.aspect, mip_level: part.mip, array_layer: part.layer };
            // SAFETY: the image is live and linear.
            let place = unsafe { api.get_image_subresource_layout(vk::Image::from_raw(image.handle), subresource) };
            let [across, down, deep] = shape.blocks(shape.part_extent(*part));
            let row_bytes = across as usize * shape.block_bytes(part.aspect) as usize;
            let starts = (0..deep * down)
                .map(|row| place.offset + row / down * place.depth_pitch + row % down * place.row_pitch);
            starts
                .map(|start| bytes.get(start as usize..)?.get(..row_bytes))
                .collect::<Option<Vec<_>>>()
                .map(|rows| rows.concat())
        };
        parts.iter().map(read).collect()
    }

    /// Stores which image ends the frame, and keeps its picture. The queue must have been caught up with.
    pub(super) fn take_picture(&mut self, objects: &mut Objects, handle: u64) -> Result<(), CaptureFailure> {
        let mut call = make!(retakePresentedImage(image: handle));
        self.rename(objects, &mut call, &[]);
        self.save_mentioned(objects)?;
        self.recording.call(Section::Frames, &call);
        let (Some(image), Some(state)) = (objects.get(Class::Image, handle), objects.resources.images.get(&handle))
        else {
            return Ok(());
        };
        let Some(part) = state.shape.parts().next().filter(|_| has_contents(state.layouts[0])) else {
            return Ok(());
        };
        let keep = |recorder: &mut Self, Readback { mut job, .. }, regions: Vec<(Part, Region)>| {
            // SAFETY: the program is inside a call on this queue, or it is borrowed.
            unsafe { job.submit(recorder.contents.queue, &[])? };
            if job.wait(PATIENCE)? {
                recorder.contents.picture = texels::picture(&state.shape, part, 0, job.bytes(regions[0].1));
            }
            Ok(())
        };
        if self.contents.is_behind || !self.read_image(objects, image, state, &[part], keep)? {
            self.note(NoteKind::Remark, "presented picture", "it could not be read, so the replay cannot be verified");
            return Ok(());
        }
        self.finish_jobs()?;
        if self.contents.picture.is_none() {
            let detail = "its copy did not finish or its format has no picture, so the replay cannot be verified";
            self.note(NoteKind::Remark, "presented picture", detail);
        }
        Ok(())
    }
}

/// A replay fills with zeros what it is not given. Reading an image of zeros would take it out of its layout for good.
pub fn has_contents(layout: Layout) -> bool {
    !matches!(layout, Layout::UNDEFINED | ZERO_INITIALIZED)
}
