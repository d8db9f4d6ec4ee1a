//! One command buffer, from recording to completion.

use crate::{Gpu, HostBuffer, allocate_command_buffers};
use ash::prelude::VkResult;
use ash::vk;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

/// A long transfer is best cut into jobs of about this size, which can then share their staging memory.
pub const JOB_BYTES: u64 = 4 << 20;
const MIN_STAGING_BYTES: u64 = 2 * JOB_BYTES;
/// A multiple of every format's block size and of every device's alignment for storage buffers.
const REGION_ALIGNMENT: u64 = 768;

pub(crate) struct Staging {
    host: HostBuffer,
    size: u64,
    used: u64,
}

/// Some of a job's staging memory.
#[derive(Clone, Copy)]
pub struct Region {
    staging: usize,
    pub(crate) buffer: vk::Buffer,
    pub(crate) offset: u64,
    pub(crate) size: u64,
}

type Cleanup = Box<dyn FnOnce(&ash::Device) + Send>;

pub struct Job {
    pub(crate) device: Arc<ash::Device>,
    memory: vk::PhysicalDeviceMemoryProperties,
    pub commands: vk::CommandBuffer,
    fence: vk::Fence,
    staging: Vec<Staging>,
    spare: Weak<Mutex<Option<Staging>>>,
    cleanups: Vec<Cleanup>,
    is_running: bool,
}

impl Job {
    /// Starts recording, behind a barrier against all earlier work on the queue.
    pub fn new(gpu: &Gpu, family: u32) -> VkResult<Self> {
        let device = &gpu.device;
        let (commands, fence, staging, cleanups) = Default::default();
        let mut job = Self {
            device: Arc::clone(device),
            memory: gpu.memory,
            commands,
            fence,
            staging,
            spare: Arc::downgrade(&gpu.spare),
            cleanups,
            is_running: false,
        };
        // SAFETY: the objects are new, and are destroyed only when the job is dropped.
        unsafe {
            let pool =
                device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)?;
            job.afterwards(move |device| device.destroy_command_pool(pool, None));
            let fence = device.create_fence(&vk::FenceCreateInfo::default(), None)?;
            job.afterwards(move |device| device.destroy_fence(fence, None));
            (job.commands, job.fence) = (allocate_command_buffers(device, pool, 1)?[0], fence);
            let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            device.begin_command_buffer(job.commands, &once)?;
        }
        job.barrier();
        Ok(job)
    }

    pub(crate) fn afterwards(&mut self, cleanup: impl FnOnce(&ash::Device) + Send + 'static) {
        self.cleanups.push(Box::new(cleanup));
    }

    /// Makes everything after wait for everything before.
    pub fn barrier(&self) {
        self.barrier_with(&[]);
    }

    pub(crate) fn barrier_with(&self, images: &[vk::ImageMemoryBarrier]) {
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        // SAFETY: the command buffer is recording.
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, all, all, Default::default(), &[memory], &[], images)
        };
    }

    pub fn staged_bytes(&self) -> u64 {
        self.staging.iter().map(|staging| staging.used).sum()
    }

    fn swap_spare(&self, staging: Option<Staging>) -> Option<Staging> {
        std::mem::replace(&mut *self.spare.upgrade()?.lock().ok()?, staging)
    }

    pub(crate) fn reserve(&mut self, size: u64) -> VkResult<Region> {
        if self.staging.last().is_none_or(|last| last.used + size > last.size) {
            let spare = self.swap_spare(None).filter(|spare| spare.size >= size);
            let size = size.max(self.staged_bytes()).max(MIN_STAGING_BYTES);
            self.staging.push(match spare {
                Some(spare) => Staging { used: 0, ..spare },
                None => Staging { host: HostBuffer::new(&self.device, &self.memory, size)?, size, used: 0 },
            });
        }
        let position = self.staging.len() - 1;
        let staging = &mut self.staging[position];
        let region = Region { staging: position, buffer: staging.host.buffer, offset: staging.used, size };
        staging.used += size.next_multiple_of(REGION_ALIGNMENT);
        Ok(region)
    }

    pub(crate) fn stage(&mut self, bytes: &[u8]) -> VkResult<Region> {
        let region = self.reserve(bytes.len() as u64)?;
        // SAFETY: the region is mapped, as long as `bytes`, and not yet in use.
        unsafe { self.address(region).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(region)
    }

    fn address(&self, region: Region) -> *mut u8 {
        let staging = &self.staging[region.staging];
        assert!(staging.host.buffer == region.buffer, "the region is another job's");
        staging.host.start().wrapping_add(region.offset as usize)
    }

    /// What was read into a region, once the job has finished.
    pub fn bytes(&self, region: Region) -> &[u8] {
        assert!(!self.is_running, "the GPU may still be writing");
        // SAFETY: the region is mapped for as long as the job lives, and nothing writes to it.
        unsafe { std::slice::from_raw_parts(self.address(region), region.size as usize) }
    }

    /// # Safety
    /// See the crate's contract.
    pub unsafe fn read_buffer(&mut self, buffer: vk::Buffer, offset: u64, size: u64) -> VkResult<Region> {
        let region = self.reserve(size)?;
        let copy = vk::BufferCopy { src_offset: offset, dst_offset: region.offset, size };
        // SAFETY: the caller's promise.
        unsafe { self.device.cmd_copy_buffer(self.commands, buffer, region.buffer, &[copy]) };
        Ok(region)
    }

    /// # Safety
    /// See the crate's contract.
    pub unsafe fn write_buffer(&mut self, buffer: vk::Buffer, offset: u64, bytes: &[u8]) -> VkResult<()> {
        let region = self.stage(bytes)?;
        let copy = vk::BufferCopy { src_offset: region.offset, dst_offset: offset, size: region.size };
        // SAFETY: the caller's promise.
        unsafe { self.device.cmd_copy_buffer(self.commands, region.buffer, buffer, &[copy]) };
        Ok(())
    }

    /// Runs the job after some semaphores, each with its timeline value. A binary one, with `None`, is signalled again
    /// so that the program's own wait still finds it.
    ///
    /// # Safety
    /// No other thread may be using the queue, which is of the job's family.
    pub unsafe fn submit(&mut self, queue: vk::Queue, waits: &[(vk::Semaphore, Option<u64>)]) -> VkResult<()> {
        // SAFETY: the caller's promise.
        unsafe { self.submit_signalling(queue, waits, None) }
    }

    /// The same, and afterwards a timeline takes a value.
    ///
    /// # Safety
    /// As for [`Self::submit`].
    pub unsafe fn submit_signalling(
        &mut self,
        queue: vk::Queue,
        waits: &[(vk::Semaphore, Option<u64>)],
        signal: Option<(vk::Semaphore, u64)>,
    ) -> VkResult<()> {
        let semaphores: Vec<_> = waits.iter().map(|wait| wait.0).collect();
        let values: Vec<_> = waits.iter().map(|wait| wait.1.unwrap_or(0)).collect();
        let binary = waits.iter().filter(|wait| wait.1.is_none()).map(|wait| (wait.0, 0));
        let (signals, signalled): (Vec<_>, Vec<_>) = binary.chain(signal).unzip();
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let (stages, commands) = (vec![all; waits.len()], [self.commands]);
        let mut timeline = vk::TimelineSemaphoreSubmitInfo::default()
            .wait_semaphore_values(&values)
            .signal_semaphore_values(&signalled);
        let mut info = vk::SubmitInfo::default()
            .wait_semaphores(&semaphores)
            .wait_dst_stage_mask(&stages)
            .command_buffers(&commands)
            .signal_semaphores(&signals);
        if signal.is_some() || waits.iter().any(|wait| wait.1.is_some()) {
            info = info.push_next(&mut timeline);
        }
        self.barrier();
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        // SAFETY: the command buffer is recording, and the caller has the queue.
        unsafe {
            let host = vk::PipelineStageFlags::HOST;
            self.device.cmd_pipeline_barrier(self.commands, all, host, Default::default(), &[to_host], &[], &[]);
            self.device.end_command_buffer(self.commands)?;
            self.device.queue_submit(queue, &[info], self.fence)?;
        }
        self.is_running = true;
        Ok(())
    }

    /// Whether the job finished in time.
    pub fn wait(&mut self, limit: Duration) -> VkResult<bool> {
        let limit = u64::try_from(limit.as_nanos()).unwrap_or(u64::MAX);
        // SAFETY: the fence is the job's own.
        match unsafe { self.device.wait_for_fences(&[self.fence], true, limit) } {
            Err(vk::Result::TIMEOUT) => return Ok(false),
            result => result?,
        }
        self.is_running = false;
        Ok(true)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        // What the GPU may still use is leaked, since waiting for it could hang the program.
        if !self.is_running || self.wait(Duration::ZERO) == Ok(true) {
            self.cleanups.drain(..).rev().for_each(|cleanup| cleanup(&self.device));
            if let Some(last) = self.staging.pop() {
                self.swap_spare(Some(last));
            }
        } else {
            std::mem::forget(std::mem::take(&mut self.staging));
        }
    }
}
