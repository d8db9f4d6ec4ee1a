//! Saves the contents of buffers and images as the first submit that names them will find them.
//!
//! The copies run on that submit's own queue, behind its own semaphores, so no other queue is touched. If the queue
//! is waiting for the program, the copies wait with it, and are collected later.

use super::mentions::is_usable;
use super::{CaptureFailure, Recorder};
use crate::device::Device;
use crate::tracking::{Binding, ImageState, Object, Objects};
use ash::vk::{self, Handle, ImageLayout as Layout};
use retake_format::{Call, NoteKind, Picture, Section};
use retake_vulkan_schema::images::Part;
use retake_vulkan_schema::view::{VkBufferCreateInfo, VkImageCreateInfo, VkMemoryAllocateInfo};
use retake_vulkan_schema::{Class, View, make, texels};
use retake_vulkan_transfer::{Gpu, Image, JOB_BYTES, Job, Region};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub const CHUNK_BYTES: u64 = 4 << 20;
/// The layer goes on without a job that takes longer, since it may wait for something that was not foreseen.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Contents {
    /// Before `gpu`, so that they are dropped first.
    open: Option<Readback>,
    running: VecDeque<Readback>,
    gpu: Gpu,
    queue: vk::Queue,
    family: u32,
    /// The queue is known not to have caught up, so nothing is waited for.
    pub is_behind: bool,
    /// The ranges of each memory that earlier submits' resources lie in.
    occupied: FxHashMap<u64, Vec<Range<u64>>>,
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
        let (open, running, queue, family, is_behind, occupied, picture) = Default::default();
        Self { open, running, gpu, queue, family, is_behind, occupied, picture }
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
        // SAFETY: the program is inside a call on this queue, so no other thread has it.
        unsafe { copies.job.submit(self.contents.queue, waits)? };
        self.contents.running.push_back(copies);
        Ok(())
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

    /// Saves what has been named since the last call, and what the host has changed in the rest.
    pub(super) fn save_mentioned(&mut self, objects: &mut Objects) -> Result<(), CaptureFailure> {
        self.mention_addressed_buffers(objects);
        self.compare(objects, None);
        let mentions = std::mem::take(&mut self.mentions.submit);
        for image in self.watches.take_changed_images(objects) {
            self.save_image(objects, &image, Section::Frames, &[])?;
        }
        let mut occupied = Vec::new();
        for resource in mentions.resources.iter().filter(|resource| is_usable(objects, resource)) {
            let binding = objects.resources.bindings.get(&(resource.class, resource.handle));
            let placed = binding
                .and_then(|binding| Some((binding, binding.offset..binding.offset + self.size_in_memory(resource)?)));
            if binding.is_some() && placed.is_none() && resource.is_linear_image() {
                let detail =
                    "its planes are bound apart, and what the host writes to them during the frame is not seen";
                self.note(NoteKind::Unsupported, format!("VkImage {}", resource.id), detail);
            }
            // Memory that the frame has already used under another name holds this only from here on.
            let is_reused = placed.as_ref().is_some_and(|(binding, range)| {
                let mut earlier = self.contents.occupied.get(&binding.memory.id).into_iter().flatten();
                earlier.any(|other| other.start < range.end && range.start < other.end)
            });
            let section = if is_reused { Section::Frames } else { Section::Setup };
            occupied.extend(placed.clone().map(|(binding, range)| (binding.memory.id, range)));
            let copy = self.watches.add(objects, resource, placed);
            match copy {
                _ if resource.class == Class::Image => {
                    let discarded = mentions.discarded.get(&resource.handle).map_or(&[][..], Vec::as_slice);
                    self.save_image(objects, resource, section, discarded)?;
                }
                Some(bytes) if !self.contents.is_behind => {
                    super::mapped::store_bytes(&mut self.recording, section, resource, 0, bytes)
                }
                _ => self.save_buffer(resource, section)?,
            }
        }
        occupied.into_iter().for_each(|(memory, range)| self.contents.occupied.entry(memory).or_default().push(range));
        if self.contents.open.is_some() {
            self.start(&[])?;
        }
        self.collect(0)
    }

    /// `None` for an image whose planes are bound apart, which has no one size.
    fn size_in_memory(&self, resource: &Object) -> Option<u64> {
        if let Some(buffer) = VkBufferCreateInfo::of(&resource.call) {
            return Some(buffer.size());
        }
        let is_whole = !VkImageCreateInfo::of(&resource.call)?.flags().contains(vk::ImageCreateFlags::DISJOINT);
        // SAFETY: the image is live, and not disjoint.
        is_whole.then(
            || unsafe { self.device.api.get_image_memory_requirements(vk::Image::from_raw(resource.handle)) }.size,
        )
    }

    fn save_buffer(&mut self, buffer: &Object, section: Section) -> Result<(), CaptureFailure> {
        let size = VkBufferCreateInfo::of(&buffer.call).expect("it is a buffer").size();
        for offset in (0..size).step_by(CHUNK_BYTES as usize) {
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

    fn save_image(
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
            |(index, _): &(usize, Part)| layouts[*index] != Layout::UNDEFINED && discarded.get(*index) != Some(&true);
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
        if parts.is_empty() || !self.can_read(image, state) {
            return Ok(());
        }
        let (mut copies, source) =
            (self.contents.take_open()?, Image { handle: vk::Image::from_raw(image.handle), shape: *shape });
        // SAFETY: the image is live, readable and in these layouts.
        let regions = unsafe { copies.job.read_image(&self.contents.gpu, &source, layouts, &parts)? };
        copies.calls.extend(parts.iter().zip(regions).map(|(part, region)| (section, call(*part), region)));
        self.keep_open(copies)
    }

    fn can_read(&mut self, image: &Object, state: &ImageState) -> bool {
        let can_compute =
            self.device.families[self.contents.family as usize].queue_flags.contains(vk::QueueFlags::COMPUTE);
        let can_read = state.is_readable && (can_compute || state.shape.samples == 1);
        if !can_read {
            let detail = "the frame may use its earlier contents, which this driver or queue cannot read back";
            self.note(NoteKind::Unsupported, format!("VkImage {} ({})", image.id, state.shape.format.name), detail);
        }
        can_read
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
        let kind =
            self.device.memory.memory_types[VkMemoryAllocateInfo::of(&binding.memory.call)?.memoryTypeIndex() as usize];
        let size = self.size_in_memory(image)?;
        if !image.is_linear_image() || !kind.property_flags.contains(vk::MemoryPropertyFlags::HOST_VISIBLE) {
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
        let Some(part) = state.shape.parts().next().filter(|_| state.layouts[0] != Layout::UNDEFINED) else {
            return Ok(());
        };
        if self.contents.is_behind || !self.can_read(image, state) {
            self.note(NoteKind::Remark, "presented picture", "it could not be read, so the replay cannot be verified");
            return Ok(());
        }
        let (mut job, source) =
            (self.contents.take_open()?.job, Image { handle: vk::Image::from_raw(handle), shape: state.shape });
        // SAFETY: the image is live, readable and in these layouts, and the program is inside a call on the queue.
        let region = unsafe {
            let region = job.read_image(&self.contents.gpu, &source, &state.layouts, &[part])?[0];
            job.submit(self.contents.queue, &[])?;
            region
        };
        if job.wait(PATIENCE)? {
            self.contents.picture = texels::picture(&state.shape, part, 0, job.bytes(region));
        }
        if self.contents.picture.is_none() {
            let detail = "its copy did not finish or its format has no picture, so the replay cannot be verified";
            self.note(NoteKind::Remark, "presented picture", detail);
        }
        Ok(())
    }
}
