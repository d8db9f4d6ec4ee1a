//! Records frames of one device.
//!
//! Each submit is preceded by everything that it needs and the capture lacks: objects and first contents in the
//! setup; changed descriptors, host writes and its command buffers among the frame's calls.

mod aliases;
mod buffers;
mod contents;
mod descriptor_memory;
mod generated;
mod mapped;
mod mentions;
mod queries;
mod rays;
mod reach;
mod routes;
mod serialise;
mod sets;
mod sparse;
mod unsupported;

pub use buffers::buffer_for;
pub use contents::PATIENCE;

use crate::commands::CommandBuffer;
use crate::device::Device;
use crate::submits::marked_boundary;
use crate::tracking::Objects;
use ash::vk::{self, Handle};
use retake_format::{Call, Note, NoteKind, Section, Value};
use retake_runtime::{Boundary, Recording, thread_number};
use retake_vulkan_schema::submits::batches;
use retake_vulkan_schema::view::{VkPresentInfoKHR, vkCmdExecuteCommands};
use retake_vulkan_schema::{Application, COMMANDS, Class, Operation, Reader, Role, View, cmd, make, operation};
use std::sync::Arc;

/// Why a recording cannot go on.
pub enum CaptureFailure {
    /// A command buffer was recorded before the layer knew that a capture was near.
    Unlogged,
    /// A thread presents late, and what was recorded is not the work of its picture.
    WrongWork,
    /// Its family is not known, so no copies can run on it.
    UnknownQueue,
    Driver(vk::Result),
}

impl From<vk::Result> for CaptureFailure {
    fn from(error: vk::Result) -> Self {
        Self::Driver(error)
    }
}

pub struct Recorder {
    pub device: Arc<Device>,
    pub recording: Recording,
    /// Something has been drawn, dispatched or presented.
    pub has_work: bool,
    mentions: mentions::Mentions,
    contents: contents::Contents,
    aliases: aliases::Aliases,
    sparse: sparse::SparseResources,
    descriptor_memory: descriptor_memory::DescriptorMemory,
    watches: mapped::Watches,
    reach: reach::Reach,
    queries: queries::Written,
    execution_sets: generated::Described,
    rays: rays::Rays,
}

impl Recorder {
    pub fn new(device: Arc<Device>, mut recording: Recording) -> Self {
        device.notes.iter().for_each(|note| recording.note(note.clone()));
        let types: Vec<_> = device.memory.memory_types_as_slice().iter().map(|kind| kind.property_flags).collect();
        let version = device.instance.api_version.min(device.properties.api_version);
        recording.call(Section::Setup, &make!(retakeDevice(apiVersion: version, pMemoryTypes: types)));
        recording.call(Section::Setup, &queue_families(&device));
        recording.attach(Application::ATTACHMENT, &device.instance.application.to_json());
        let (contents, (mentions, watches, queries)) = (contents::Contents::new(&device), Default::default());
        let (aliases, sparse, execution_sets, rays, descriptor_memory) = Default::default();
        let mut recorder = Self {
            device: Arc::clone(&device),
            recording,
            has_work: false,
            mentions,
            contents,
            aliases,
            sparse,
            descriptor_memory,
            watches,
            reach: Default::default(),
            queries,
            execution_sets,
            rays,
        };
        let objects = &mut *device.objects();
        recorder.mention(objects, Class::Device, device.api.handle().as_raw());
        objects.queues.open_labels().into_iter().for_each(|label| recorder.store(objects, label));
        recorder
    }

    fn note(&mut self, kind: NoteKind, subject: impl Into<String>, detail: impl Into<String>) {
        self.recording.note(Note::new(kind, subject, detail));
    }

    /// Stores a call of the program's, after whatever it names.
    fn store(&mut self, objects: &mut Objects, mut call: Call) {
        self.rename(objects, &mut call, &[]);
        self.recording.call(Section::Frames, &call);
    }

    /// Call before the submit's effects are tracked.
    pub fn submit(&mut self, queue: u64, call: &Call, unknown: &[u32]) -> Result<(), CaptureFailure> {
        let device = Arc::clone(&self.device);
        let objects = &mut *device.objects();
        self.note_unknown(unknown);
        self.catch_up(objects, queue, &awaited(objects, call))?;
        for buffer in batches(call).flat_map(|batch| batch.command_buffers) {
            self.command_buffer(objects, buffer)?;
        }
        let mut renamed = call.clone();
        self.rename(objects, &mut renamed, &[]);
        self.save_mentioned(objects)?;
        self.recording.call(Section::Frames, &renamed);
        self.recording.in_flight(Some(call.command));
        Ok(())
    }

    /// Stands in for a submit of another frame, whose timeline values the captured work may wait for.
    pub fn leave_out(&mut self, submit: &Call) -> Result<(), CaptureFailure> {
        let device = Arc::clone(&self.device);
        let objects = &mut *device.objects();
        for (semaphore, value) in batches(submit).flat_map(|batch| batch.signals) {
            if objects.queues.promised(semaphore).is_some() {
                let info = make!(VkSemaphoreSignalInfo { semaphore: semaphore, value: value });
                self.store(objects, make!(vkSignalSemaphore(device: device.api.handle().as_raw(), pSignalInfo: info)));
            }
        }
        Ok(())
    }

    /// Waits for a submit, so that what it writes to mapped memory is whole before the next comparison.
    pub fn submitted(&mut self, queue: u64, call: &Call, has_work: bool) -> Result<(), CaptureFailure> {
        let device = Arc::clone(&self.device);
        let objects = &mut *device.objects();
        self.has_work |= has_work;
        self.catch_up(objects, queue, &[])?;
        self.recording.in_flight(None);
        if !self.contents.is_behind {
            // The program may put back what was there before, which a later comparison could not tell from no write.
            self.compare_written(objects);
            self.reach.forget_recent();
        }
        self.save_bottom_levels(objects)?;
        let marked = marked_boundary(call).and_then(|mark| mark.pImages().next());
        marked.map_or(Ok(()), |image| self.take_picture(objects, image.0))
    }

    /// `shown` is the position of the swapchain whose picture ends the frame, if one does.
    pub fn present(&mut self, queue: u64, call: Call, shown: Option<usize>) -> Result<(), CaptureFailure> {
        let device = Arc::clone(&self.device);
        let (objects, info) = (&mut *device.objects(), VkPresentInfoKHR::of(&call).expect("it is a present"));
        self.has_work = true;
        let waits: Vec<_> =
            info.pWaitSemaphores().map(|semaphore| (vk::Semaphore::from_raw(semaphore.0), None)).collect();
        self.catch_up(objects, queue, &waits)?;
        let shown = shown.and_then(|position| info.pSwapchains().zip(info.pImageIndices()).nth(position));
        if let Some(image) =
            shown.and_then(|(swapchain, index)| objects.resources.swapchain_image(swapchain.0, index.into()))
        {
            objects.resources.presented(image);
            self.take_picture(objects, image)?;
        }
        self.recording.in_flight(Some(call.command));
        self.store(objects, call);
        Ok(())
    }

    fn command_buffer(&mut self, objects: &mut Objects, buffer: u64) -> Result<(), CaptureFailure> {
        // SAFETY: a buffer that is being submitted is not recording.
        let log = unsafe { CommandBuffer::of(buffer).log() };
        if !log.is_complete {
            return Err(CaptureFailure::Unlogged);
        }
        self.expect_structure_writes(objects, &log.effects);
        self.note_unknown(&log.unknown);
        log.untracked.iter().for_each(|command| self.note_untracked(command));
        let begin = make!(vkBeginCommandBuffer(commandBuffer: buffer, pBeginInfo: make!(VkCommandBufferBeginInfo { flags: log.usage })));
        let mut calls = Vec::new();
        for call in [begin].into_iter().chain(log.commands()).chain([make!(vkEndCommandBuffer(commandBuffer: buffer))])
        {
            if let Some(execute) = vkCmdExecuteCommands::of(&call) {
                execute.pCommandBuffers().try_for_each(|inner| self.command_buffer(objects, inner.0))?;
            }
            for mut call in self.with_known_queries(objects, call) {
                self.note_discards(objects, &call);
                self.describe_execution_set(objects, &call);
                calls.extend(self.follow_descriptors(objects, &call, &log.layouts));
                self.rename(objects, &mut call, &log.layouts);
                calls.push(Call { thread: log.thread, ..call });
            }
        }
        let mut stacks = log.stacks.iter();
        for call in &calls {
            self.recording.call(Section::Frames, call);
            crate::commands::is_work(call.command)
                .then(|| stacks.next())
                .flatten()
                .inspect(|stack| self.recording.caller(stack));
        }
        Ok(())
    }

    pub unsafe fn before_host_call(&mut self, command: u32, args: &[u64]) {
        let device = Arc::clone(&self.device);
        // SAFETY: each argument is read as the type that its command gives it.
        unsafe {
            match command {
                cmd::vkUnmapMemory => self.remapping(&device.objects(), args[1]),
                cmd::vkUnmapMemory2 => {
                    self.remapping(&device.objects(), (*(args[1] as *const vk::MemoryUnmapInfoKHR)).memory.as_raw())
                }
                cmd::vkFlushMappedMemoryRanges => {
                    self.watches.flushed(crate::slice(args[2] as *const vk::MappedMemoryRange, args[1] as u32))
                }
                // These may release work that reads what was written since its submit.
                cmd::vkSignalSemaphore | cmd::vkSetEvent => {
                    let objects = &mut *device.objects();
                    self.compare(objects);
                    // Only the use of a queue can fail.
                    _ = self.find_descriptors(objects, false);
                    self.store(objects, Call { thread: thread_number(), ..Reader::default().call(command, args) });
                }
                _ => {}
            }
        }
    }

    pub unsafe fn after_host_call(&mut self, command: u32, args: &[u64], result: u64) {
        let (device, table) = (Arc::clone(&self.device), &COMMANDS[command as usize]);
        let is_shown =
            matches!(operation(command), Operation::Wait | Operation::Present | Operation::Reset | Operation::Label);
        // SAFETY: each argument is read as the type that its command gives it.
        unsafe {
            match command {
                cmd::vkMapMemory => self.remapping(&device.objects(), args[1]),
                cmd::vkMapMemory2 => {
                    self.remapping(&device.objects(), (*(args[1] as *const vk::MemoryMapInfoKHR)).memory.as_raw())
                }
                _ if table.role == Role::Stored && is_shown => {
                    let result = if table.returns_status { Value::Int(result as i64) } else { Value::Null };
                    self.store(
                        &mut device.objects(),
                        Call { thread: thread_number(), result, ..Reader::default().call(command, args) },
                    );
                }
                _ => {}
            }
        }
    }

    pub fn end_frame(&mut self, number: u64, boundary: Boundary) {
        let picture = self.contents.picture.take();
        self.recording.end_frame(number, boundary, picture.as_ref());
    }

    pub fn finish(mut self) {
        self.collect_the_rest();
        self.give_up_on_structures();
        self.recording.finish();
    }
}

fn queue_families(device: &Device) -> Call {
    let describe = |family: &vk::QueueFamilyProperties| {
        let vk::Extent3D { width, height, depth } = family.min_image_transfer_granularity;
        make!(VkQueueFamilyProperties {
            queueFlags: family.queue_flags.as_raw(),
            queueCount: family.queue_count,
            timestampValidBits: family.timestamp_valid_bits,
            minImageTransferGranularity: make!(VkExtent3D { width: width, height: height, depth: depth })
        })
    };
    make!(retakeQueueFamilies(pQueueFamilyProperties: device.families.iter().map(describe).collect::<Vec<_>>()))
}

/// What a snapshot must wait for in order to see what a submit will see.
fn awaited(objects: &Objects, submit: &Call) -> Vec<(vk::Semaphore, Option<u64>)> {
    let (mut waits, mut signalled) = (Vec::new(), Vec::new());
    for (position, batch) in batches(submit).enumerate() {
        for (semaphore, value) in batch.waits {
            let promised = objects.queues.promised(semaphore);
            // A later batch may wait for something that itself waits for an earlier one.
            let is_safe = !objects.queues.is_blocked()
                && promised.map_or(!signalled.contains(&semaphore), |promised| promised >= value);
            if position == 0 || is_safe {
                waits.push((vk::Semaphore::from_raw(semaphore), promised.map(|_| value)));
            }
        }
        signalled.extend(batch.signals.iter().map(|signal| signal.0));
    }
    waits
}
