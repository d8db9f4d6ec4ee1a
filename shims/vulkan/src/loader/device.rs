//! Making a device, and what its captures say of the driver.

use super::extensions::{hidden_because, name_of, requested};
use super::link::take_link;
use crate::copies::StructCopies;
use crate::device::Device;
use crate::instance::Instance;
use crate::opaque::{self, OpaqueAddresses};
use crate::raw_device::RawDevice;
use crate::timer::Timer;
use crate::tracking::Objects;
use crate::{dispatch_key, entry_point, frames, hooks, linked, untracked};
use ash::vk::{self, Handle};
use retake_format::{Note, NoteKind};
use retake_runtime::guard::shielded;
use retake_vulkan_schema::{COMMANDS, Fields, Function, Reader, cmd, field};
use std::ffi::{CStr, CString, c_char};
use std::sync::{Arc, Mutex, RwLock};

const DESCRIPTOR_MEMORY: [&CStr; 2] = [ash::ext::descriptor_buffer::NAME, c"VK_EXT_descriptor_heap"];

pub unsafe extern "system" fn look_up(handle: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    let device = Device::of(handle.as_raw());
    // SAFETY: the program's own arguments.
    let (next, name) = unsafe { ((device.next_lookup)(handle, name)?, CStr::from_ptr(name)) };
    match name.to_bytes() {
        b"vkGetDeviceProcAddr" => entry_point!(look_up),
        other if device.instance.is_passive && other != b"vkDestroyDevice" => Some(next),
        _ => hooks::named(name).or_else(|| Some(untracked::entry_point(name, next))),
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
        let requested = requested(&*info);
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
        let keeps_addresses = opaque::enable(&instance, physical, &mut changed, &mut copies);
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
        let raw = RawDevice {
            api: Arc::new(ash::Device::load_with(
                |name| look_up(name).map_or(std::ptr::null(), |found| found as _),
                *made,
            )),
            physical,
            properties: instance.api.get_physical_device_properties(physical),
            memory: instance.api.get_physical_device_memory_properties(physical),
            families: instance.api.get_physical_device_queue_family_properties(physical),
            instance: Arc::clone(&instance),
        };
        let device = Device {
            key: dispatch_key((*made).as_raw()),
            next: std::array::from_fn(|id| next_function(id, &look_up, &instance)),
            address_commands: crate::address_commands::Next::new(look_up),
            next_lookup,
            extensions: requested.iter().map(|name| CString::from(*name)).collect(),
            has_imageless_framebuffers,
            hides_boundaries,
            opaque_addresses: keeps_addresses.then(|| OpaqueAddresses::load(&look_up)).flatten(),
            notes: notes(&instance, &listed, &*info),
            objects: Mutex::new(creation.map(Objects::new).unwrap_or_default()),
            timer: Mutex::new(Timer::new(has_clock.then(|| look_up(c"vkGetCalibratedTimestampsEXT")).flatten())),
            has_descriptor_memory: requested.iter().any(|name| DESCRIPTOR_MEMORY.contains(name)),
            descriptor_table: Default::default(),
            queue_calls: RwLock::default(),
            raw,
        };
        device.register();
        if !instance.is_passive {
            frames::device_made(&instance.program);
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
    listed: &ash::prelude::VkResult<Vec<vk::ExtensionProperties>>,
    info: &vk::DeviceCreateInfo,
) -> Vec<Note> {
    // SAFETY: the info is the program's.
    let (requested, group) = unsafe { (requested(info), linked::<vk::DeviceGroupDeviceCreateInfo>(info.p_next)) };
    let note = |name: &str| {
        let is_used_anyway = requested.iter().any(|requested| requested.to_bytes() == name.as_bytes());
        let kind = if is_used_anyway { NoteKind::Unsupported } else { NoteKind::Hidden };
        hidden_because(instance, name).map(|reason| Note::new(kind, name, reason))
    };
    let mut notes = match listed {
        Ok(offered) => offered.iter().map(name_of).filter_map(note).collect(),
        Err(error) => {
            let detail =
                format!("the driver could not list them ({error:?}), so those that Retake hides are not named");
            vec![Note::new(NoteKind::Remark, "device extensions", detail)]
        }
    };
    if group.is_some_and(|group| group.physical_device_count > 1) {
        notes.push(Note::new(NoteKind::Unsupported, "device groups", "replay uses one device"));
    }
    notes
}
