//! The scene in Vulkan 1.1, with no swapchain: `VK_EXT_frame_boundary` says where frames end and what they show.
//!
//! Objects live until the program ends, so every handle that is passed to Vulkan is valid.

pub(crate) mod objects;
mod pass;
mod spirv;

use crate::Error;
use crate::frame::{self, PASSES};
use ash::{ext, prelude::VkResult, vk};
use pass::Prepared;
use std::ffi::CStr;
use std::slice::from_ref;

impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        Self::Failed(format!("Vulkan error {result:?}"))
    }
}

/// Draws and submits `frames` frames.
pub fn play(frames: u32) -> Result<(), Error> {
    let mut gpu = Gpu::open(None)?;
    let mut passes = Vec::new();
    for pass in PASSES {
        passes.push(Prepared::new(&gpu, pass, &passes)?);
    }
    Ok((0..frames).try_for_each(|frame| gpu.draw(&passes, frame))?)
}

pub(crate) struct Gpu {
    pub device: ash::Device,
    labels: ext::debug_utils::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    marks_frames: bool,
    queue: vk::Queue,
    pool: vk::CommandPool,
    /// The one that is being recorded.
    pub commands: vk::CommandBuffer,
    /// A second one, for while the first is running.
    spare: vk::CommandBuffer,
}

impl Gpu {
    /// The device with this whole name; by default, the first that can draw.
    pub fn open(name: Option<&str>) -> Result<Self, Error> {
        // SAFETY: this loads the system's Vulkan loader, which stays loaded.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| Error::Unavailable(error.to_string()))?;
        let entry = Box::leak(Box::new(entry));
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let names = [ext::debug_utils::NAME.as_ptr()];
        let info = vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&names);
        let no_driver = |result| Error::Unavailable(format!("no Vulkan driver answers ({result:?})"));
        // SAFETY: here and below, each description is complete and borrows what it points to.
        let instance = unsafe { entry.create_instance(&info, None) }.map_err(no_driver)?;
        // SAFETY: see above.
        let devices = unsafe { instance.enumerate_physical_devices() }.map_err(no_driver)?;
        let drawing = |physical| {
            // SAFETY: see above.
            let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
            Some((
                physical,
                families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))? as u32,
            ))
        };
        let is_named = |physical: &vk::PhysicalDevice| {
            // SAFETY: see above.
            let own = unsafe { instance.get_physical_device_properties(*physical) };
            name.is_none_or(|name| own.device_name_as_c_str().is_ok_and(|own| own.to_string_lossy() == name))
        };
        let found = devices.into_iter().filter(is_named).find_map(drawing);
        let none = || Error::Unavailable(format!("no {} can draw", name.unwrap_or("Vulkan device")));
        let (physical, family) = found.ok_or_else(none)?;

        // SAFETY: see above.
        let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
        let marks_frames = offered.iter().any(|offer| offer.extension_name_as_c_str() == Ok(ext::frame_boundary::NAME));
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let names = [ext::frame_boundary::NAME.as_ptr()];
        let mut feature = vk::PhysicalDeviceFrameBoundaryFeaturesEXT::default().frame_boundary(true);
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        if marks_frames {
            info = info.enabled_extension_names(&names).push_next(&mut feature);
        }
        // SAFETY: see above.
        unsafe {
            let device = instance.create_device(physical, &info, None)?;
            let pool =
                device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)?;
            let two = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(2);
            let two = device.allocate_command_buffers(&two)?;
            Ok(Self {
                labels: ext::debug_utils::Device::new(&instance, &device),
                memory: instance.get_physical_device_memory_properties(physical),
                queue: device.get_device_queue(family, 0),
                commands: two[0],
                spare: two[1],
                marks_frames,
                pool,
                device,
            })
        }
    }

    fn draw(&mut self, passes: &[Prepared], frame: u32) -> VkResult<()> {
        self.begin()?;
        passes.iter().for_each(|pass| pass.record(self, frame::time(frame)));
        self.submit(Some((frame, passes[passes.len() - 1].image)))?;
        self.wait()
    }

    /// Starts to record `commands`. There may be two submits between waits.
    pub fn begin(&mut self) -> VkResult<()> {
        std::mem::swap(&mut self.commands, &mut self.spare);
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the last wait has reset the command buffer.
        unsafe { self.device.begin_command_buffer(self.commands, &once) }
    }

    /// Submits `commands`. `ends` is the number and the picture of a frame that they end.
    pub fn submit(&self, ends: Option<(u32, vk::Image)>) -> VkResult<()> {
        let (frame, picture) = ends.unwrap_or_default();
        let mut boundary = vk::FrameBoundaryEXT::default()
            .flags(vk::FrameBoundaryFlagsEXT::FRAME_END)
            .frame_id(frame.into())
            .images(from_ref(&picture));
        let mut submit = vk::SubmitInfo::default().command_buffers(from_ref(&self.commands));
        if self.marks_frames && ends.is_some() {
            submit = submit.push_next(&mut boundary);
        }
        // SAFETY: the command buffer is being recorded, and only this thread uses the queue.
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            self.device.queue_submit(self.queue, &[submit], vk::Fence::null())
        }
    }

    pub fn wait(&self) -> VkResult<()> {
        // SAFETY: only this thread uses the queue, and once it is idle nothing uses the command buffers.
        unsafe {
            self.device.queue_wait_idle(self.queue)?;
            self.device.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())
        }
    }

    fn marked(&self, name: &CStr, body: impl FnOnce()) {
        let label = vk::DebugUtilsLabelEXT::default().label_name(name);
        // SAFETY: this is only called while the command buffer is being recorded.
        unsafe { self.labels.cmd_begin_debug_utils_label(self.commands, &label) };
        body();
        // SAFETY: as above.
        unsafe { self.labels.cmd_end_debug_utils_label(self.commands) };
    }
}
