//! Moves the contents of buffers and images between the GPU and the host, for the layer and the replayer alike.
//!
//! Everything happens inside a [`Job`]: one command buffer with the staging memory and helper objects that it uses.
//! Only Vulkan 1.0 is needed. The `unsafe` methods all ask the same of their caller: that the handles are live objects
//! of the job's device, with the usage for a transfer, and that shapes and layouts describe them truly.

mod handover;
mod host_buffer;
mod images;
mod job;
mod samples;
mod sparse;

pub use handover::{Handover, Subject};
pub use host_buffer::HostBuffer;
pub use images::Image;
pub use job::{JOB_BYTES, Job, Region};
pub use sparse::{in_jobs, sparse_layout};

use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// A device, and what jobs on it share. Drop it after its jobs, and before the device.
pub struct Gpu {
    device: Arc<ash::Device>,
    memory: vk::PhysicalDeviceMemoryProperties,
    programs: RefCell<HashMap<samples::PipelineKey, samples::Program>>,
    /// The staging memory of a finished job, for the next: new memory costs more than the copy into it.
    spare: Arc<Mutex<Option<job::Staging>>>,
}

impl Gpu {
    pub fn new(device: Arc<ash::Device>, memory: vk::PhysicalDeviceMemoryProperties) -> Self {
        Self { device, memory, programs: RefCell::default(), spare: Arc::default() }
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.programs.take().into_values().for_each(|program| program.destroy(&self.device));
    }
}

/// Primary command buffers that also work when they are made inside a layer.
///
/// # Safety
/// No other thread may be using the pool.
pub unsafe fn allocate_command_buffers(
    device: &ash::Device,
    pool: vk::CommandPool,
    count: u32,
) -> VkResult<Vec<vk::CommandBuffer>> {
    let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(count);
    // SAFETY: each dispatchable object starts with a pointer for the loader, which those that bypass it must copy.
    unsafe {
        let buffers = device.allocate_command_buffers(&info)?;
        for buffer in &buffers {
            *(buffer.as_raw() as *mut usize) = *(device.handle().as_raw() as *const usize);
        }
        Ok(buffers)
    }
}
