//! Devices: where calls go next, and what a capture says of the driver.

use crate::copies::StructCopies;
use crate::descriptor_table::DescriptorTable;
use crate::opaque::OpaqueAddresses;
use crate::raw_device::RawDevice;
use crate::timer::Timer;
use crate::tracking::Objects;
use crate::{dispatch_key, lock};
use ash::vk;
use retake_format::{Driver, Note};
use retake_vulkan_schema::{COMMANDS, Function, cmd};
use std::ffi::{CStr, CString};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

static DEVICES: RwLock<Vec<Arc<Device>>> = RwLock::new(Vec::new());

pub struct Device {
    pub key: usize,
    /// The next layer's function for each command.
    pub next: [Function; COMMANDS.len()],
    pub address_commands: crate::address_commands::Next,
    pub next_lookup: vk::PFN_vkGetDeviceProcAddr,
    pub raw: RawDevice,
    /// What the program enabled.
    pub extensions: Vec<CString>,
    pub has_imageless_framebuffers: bool,
    /// The program marks frames, and the driver would not know the marks.
    pub hides_boundaries: bool,
    pub opaque_addresses: Option<OpaqueAddresses>,
    /// For every capture of this device.
    pub notes: Vec<Note>,
    pub objects: Mutex<Objects>,
    /// The program may keep descriptors in descriptor buffers or heaps.
    pub has_descriptor_memory: bool,
    pub descriptor_table: DescriptorTable,
    pub timer: Mutex<Timer>,
    /// Shared by the program's calls on queues, which it keeps apart itself. A snapshot that borrows a queue has it alone.
    pub queue_calls: RwLock<()>,
}

// SAFETY: the only pointers are Vulkan handles, which belong to no thread.
unsafe impl Send for Device {}
// SAFETY: as above.
unsafe impl Sync for Device {}

impl std::ops::Deref for Device {
    type Target = RawDevice;

    fn deref(&self) -> &RawDevice {
        &self.raw
    }
}

impl Device {
    /// The device of a live device, queue or command buffer.
    pub fn of(handle: u64) -> Arc<Self> {
        // SAFETY: the loader only passes live handles.
        let key = unsafe { dispatch_key(handle) };
        let devices = DEVICES.read().unwrap_or_else(PoisonError::into_inner);
        devices
            .iter()
            .rfind(|device| device.key == key)
            .cloned()
            .expect("the loader made the device through this layer")
    }

    pub fn all() -> Vec<Arc<Self>> {
        DEVICES.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn register(self) {
        DEVICES.write().unwrap_or_else(PoisonError::into_inner).push(Arc::new(self));
    }

    pub fn forget(&self) {
        DEVICES.write().unwrap_or_else(PoisonError::into_inner).retain(|other| other.key != self.key);
    }

    pub fn objects(&self) -> MutexGuard<'_, Objects> {
        lock(&self.objects)
    }

    /// Hold this while the driver has a call of the program's that uses a queue.
    pub fn using_queue(&self) -> RwLockReadGuard<'_, ()> {
        self.queue_calls.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the program off all of its queues. It gives up in time, since another thread may be waiting for a queue
    /// that in turn waits for this thread's submit.
    pub fn borrow_queues(&self, patience: Duration) -> Option<RwLockWriteGuard<'_, ()>> {
        let start = Instant::now();
        loop {
            match self.queue_calls.try_write() {
                Err(_) if start.elapsed() < patience => std::thread::sleep(Duration::from_micros(200)),
                borrowed => return borrowed.ok(),
            }
        }
    }

    pub fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|enabled| **enabled == *name)
    }

    /// # Safety
    /// `args` must be valid for the command.
    pub unsafe fn forward(&self, command: u32, args: &[u64]) -> u64 {
        // SAFETY: the caller's promise.
        unsafe { (COMMANDS[command as usize].call)(self.next[command as usize], args) }
    }

    /// Forwards a submit or a present.
    ///
    /// # Safety
    /// As for [`Self::forward`].
    pub unsafe fn forward_to_queue(&self, command: u32, args: &[u64]) -> u64 {
        let (mut copies, mut changed) = (StructCopies::default(), [0; 4]);
        changed[..args.len()].copy_from_slice(args);
        let (slot, count, size) = match command {
            cmd::vkQueueSubmit => (2, args[1] as u32, size_of::<vk::SubmitInfo>()),
            cmd::vkQueueSubmit2 => (2, args[1] as u32, size_of::<vk::SubmitInfo2>()),
            _ => (1, 1, size_of::<vk::PresentInfoKHR>()),
        };
        let _using = self.using_queue();
        // SAFETY: the caller's promise; the copies outlive the call.
        unsafe {
            if self.hides_boundaries {
                changed[slot] = copies.without_boundaries(args[slot], count, size);
            }
            self.forward(command, &changed)
        }
    }

    pub fn driver(&self) -> Driver {
        retake_vulkan_schema::driver(&self.properties)
    }
}
