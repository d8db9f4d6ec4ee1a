//! Devices: where calls go next, and what a capture says of the driver.

use crate::copies::StructCopies;
use crate::instance::{self, Instance, hidden_because, name_of, take_link};
use crate::timer::Timer;
use crate::tracking::Objects;
use crate::{dispatch_key, entry_point, frames, hooks, linked, lock};
use ash::vk::{self, Handle};
use retake_format::{Driver, Note, NoteKind};
use retake_runtime::guard::shielded;
use retake_vulkan_schema::{COMMANDS, Fields, Function, Reader, cmd, field};
use std::ffi::{CStr, CString, c_char};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

static DEVICES: RwLock<Vec<Arc<Device>>> = RwLock::new(Vec::new());

pub struct Device {
    key: usize,
    /// The next layer's function for each command.
    pub next: [Function; COMMANDS.len()],
    next_lookup: vk::PFN_vkGetDeviceProcAddr,
    pub api: Arc<ash::Device>,
    pub instance: Arc<Instance>,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub families: Vec<vk::QueueFamilyProperties>,
    /// What the program enabled.
    extensions: Vec<CString>,
    pub has_imageless_framebuffers: bool,
    /// The program marks frames, and the driver would not know the marks.
    hides_boundaries: bool,
    /// For every capture of this device.
    pub notes: Vec<Note>,
    objects: Mutex<Objects>,
    pub timer: Mutex<Timer>,
}

// SAFETY: the only pointers are Vulkan handles, which belong to no thread.
unsafe impl Send for Device {}
// SAFETY: as above.
unsafe impl Sync for Device {}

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

    pub fn forget(&self) {
        DEVICES.write().unwrap_or_else(PoisonError::into_inner).retain(|other| other.key != self.key);
    }

    pub fn objects(&self) -> MutexGuard<'_, Objects> {
        lock(&self.objects)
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

pub unsafe extern "system" fn look_up(handle: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    let device = Device::of(handle.as_raw());
    // SAFETY: the program's own arguments.
    let (next, name) = unsafe { ((device.next_lookup)(handle, name)?, CStr::from_ptr(name)) };
    match name.to_bytes() {
        b"vkGetDeviceProcAddr" => entry_point!(look_up),
        other if device.instance.is_passive && other != b"vkDestroyDevice" => Some(next),
        _ => hooks::named(name).or(Some(next)),
    }
}

pub unsafe extern "system" fn create(
    physical: vk::PhysicalDevice,
    info: *const vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    made: *mut vk::Device,
) -> vk::Result {
    let instance = Instance::of(physical);
    let listed = if instance.is_passive { Ok(Vec::new()) } else { instance.extensions(physical) };
    // The program's device is made all the same, and its captures say what went wrong.
    let offered = listed.as_deref().unwrap_or(&[]);
    let is_offered = |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
    // SAFETY: the arguments are those of vkCreateDevice, and the next layer's function has the same type.
    unsafe {
        let link = take_link((*info).p_next, vk::StructureType::LOADER_DEVICE_CREATE_INFO);
        let next = link.and_then(|link| (link.instance_lookup)(instance.api.handle(), c"vkCreateDevice".as_ptr()));
        let (Some(next_lookup), Some(next)) = (link.and_then(|link| link.device_lookup), next) else {
            return vk::Result::ERROR_INITIALIZATION_FAILED;
        };
        let requested = instance::requested(&*info);
        let mut passed = requested.clone();
        let boundary = ash::ext::frame_boundary::NAME;
        let hides_boundaries = !instance.is_passive && requested.contains(&boundary) && !is_offered(boundary);
        passed.retain(|name| !hides_boundaries || *name != boundary);
        let clock = ash::ext::calibrated_timestamps::NAME;
        let has_clock = is_offered(clock) && instance.has_properties2;
        passed.extend(Some(clock).filter(|_| has_clock && !requested.contains(&clock)));
        let passed: Vec<_> = passed.iter().map(|name| name.as_ptr()).collect();
        let next = std::mem::transmute::<Function, vk::PFN_vkCreateDevice>(next);
        let (mut changed, mut copies) = ((*info).enabled_extension_names(&passed), StructCopies::default());
        if hides_boundaries {
            copies.unlink::<vk::PhysicalDeviceFrameBoundaryFeaturesEXT>(&raw mut changed.p_next);
        }
        let result = next(physical, &changed, allocator, made);
        if result != vk::Result::SUCCESS {
            return result;
        }

        let look_up = |name: &CStr| next_lookup(*made, name.as_ptr());
        let slots = [physical.as_raw(), info as u64, 0, made as u64];
        let creation = shielded(|| Reader::default().call(cmd::vkCreateDevice, &slots));
        let mut has_imageless_framebuffers = false;
        creation.iter().for_each(|call| {
            call.visit(&mut |field, value| {
                has_imageless_framebuffers |= field.name == field::imagelessFramebuffer && value.as_u64() != Some(0)
            });
        });
        let device = Arc::new(Device {
            key: dispatch_key((*made).as_raw()),
            next: std::array::from_fn(|id| next_function(id, &look_up, &instance)),
            next_lookup,
            api: Arc::new(ash::Device::load_with(
                |name| look_up(name).map_or(std::ptr::null(), |found| found as _),
                *made,
            )),
            physical,
            properties: instance.api.get_physical_device_properties(physical),
            memory: instance.api.get_physical_device_memory_properties(physical),
            families: instance.api.get_physical_device_queue_family_properties(physical),
            extensions: requested.iter().map(|name| CString::from(*name)).collect(),
            has_imageless_framebuffers,
            hides_boundaries,
            notes: notes(&instance, physical, &listed, &*info),
            objects: Mutex::new(creation.map(Objects::new).unwrap_or_default()),
            timer: Mutex::new(Timer::new(has_clock.then(|| look_up(c"vkGetCalibratedTimestampsEXT")).flatten())),
            instance,
        });
        DEVICES.write().unwrap_or_else(PoisonError::into_inner).push(Arc::clone(&device));
        if !device.instance.is_passive {
            frames::device_made();
        }
        result
    }
}

fn next_function(id: usize, look_up: &dyn Fn(&CStr) -> Option<Function>, instance: &Instance) -> Function {
    extern "system" fn absent() {}
    let command = &COMMANDS[id];
    let names =
        || [command.name].into_iter().chain(command.aliases.iter().copied()).filter_map(|name| CString::new(name).ok());
    // Commands of an instance extension are not always found through the device.
    let through_instance = || names().find_map(|name| instance.next(&name));
    names().find_map(|name| look_up(&name)).or_else(through_instance).unwrap_or(absent)
}

unsafe fn notes(
    instance: &Instance,
    physical: vk::PhysicalDevice,
    listed: &ash::prelude::VkResult<Vec<vk::ExtensionProperties>>,
    info: &vk::DeviceCreateInfo,
) -> Vec<Note> {
    // SAFETY: the info is the program's, and the physical device is this instance's.
    let (requested, features, group) = unsafe {
        let group = linked::<vk::DeviceGroupDeviceCreateInfo>(info.p_next);
        (instance::requested(info), instance.api.get_physical_device_features(physical), group)
    };
    let note = |name: &str| {
        let is_used_anyway = requested.iter().any(|requested| requested.to_bytes() == name.as_bytes());
        let kind = if is_used_anyway { NoteKind::Unsupported } else { NoteKind::Hidden };
        hidden_because(name).map(|reason| Note::new(kind, name, reason))
    };
    let mut notes = match listed {
        Ok(offered) => offered.iter().map(name_of).filter_map(note).collect(),
        Err(error) => {
            let detail =
                format!("the driver could not list them ({error:?}), so those that Retake hides are not named");
            vec![Note::new(NoteKind::Remark, "device extensions", detail)]
        }
    };
    if features.sparse_binding == vk::TRUE {
        notes.push(Note::new(NoteKind::Hidden, "sparseBinding", "sparse bindings are not tracked"));
    }
    if group.is_some_and(|group| group.physical_device_count > 1) {
        notes.push(Note::new(NoteKind::Unsupported, "device groups", "replay uses one device"));
    }
    notes
}
