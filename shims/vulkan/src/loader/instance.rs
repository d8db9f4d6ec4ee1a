//! Making an instance, what the program is told of a device, and which window it draws to.

use super::extensions::{hidden_because, name_of};
use super::link::take_link;
use super::{choice, device};
use crate::instance::Instance;
use crate::{dispatch_key, entry_point, frames, hooks, linked, links, slice};
use ash::vk::{self, Handle};
use retake_runtime::Config;
use retake_runtime::wire::Window;
use retake_vulkan_schema::{Application, COMMANDS};
use std::ffi::{CStr, CString, c_char, c_void};

const ALWAYS_OFFER_BOUNDARIES: &str = "RETAKE_FRAME_BOUNDARY";

/// The commands of extensions that the layer calls itself.
const CALLED: [&CStr; 6] = [
    c"vkCreateXlibSurfaceKHR",
    c"vkCreateXcbSurfaceKHR",
    c"vkCreateWaylandSurfaceKHR",
    c"vkGetPhysicalDeviceFeatures2",
    c"vkGetPhysicalDeviceFeatures2KHR",
    c"vkGetPhysicalDeviceSurfaceCapabilitiesKHR",
];

pub unsafe extern "system" fn look_up(handle: vk::Instance, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the name is a string.
    let name = unsafe { CStr::from_ptr(name) };
    match name.to_bytes() {
        b"vkGetInstanceProcAddr" => return entry_point!(look_up),
        b"vkCreateInstance" => return entry_point!(create),
        b"vkDestroyInstance" => return entry_point!(destroy),
        b"vkGetDeviceProcAddr" => return entry_point!(device::look_up),
        b"vkCreateDevice" => return entry_point!(device::create),
        _ if handle.is_null() => return None,
        _ => {}
    }
    let instance = Instance::of(handle);
    // SAFETY: the program's own arguments.
    let next = unsafe { (instance.next_lookup)(handle, name.as_ptr()) }?;
    match name.to_bytes() {
        _ if instance.is_passive => Some(next),
        b"vkEnumerateDeviceExtensionProperties" => entry_point!(extensions),
        b"vkGetPhysicalDeviceFeatures2" if instance.offers_boundaries => entry_point!(features2::<false>),
        b"vkGetPhysicalDeviceFeatures2KHR" if instance.offers_boundaries => entry_point!(features2::<true>),
        b"vkCreateXlibSurfaceKHR" => entry_point!(create_surface::<0>),
        b"vkCreateXcbSurfaceKHR" => entry_point!(create_surface::<1>),
        b"vkCreateWaylandSurfaceKHR" => entry_point!(create_surface::<2>),
        _ => hooks::named(name).or(Some(next)),
    }
}

unsafe extern "system" fn create(
    info: *const vk::InstanceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    made: *mut vk::Instance,
) -> vk::Result {
    // SAFETY: the arguments are those of vkCreateInstance, and the next layer's function has the same type.
    unsafe {
        let link = take_link((*info).p_next, vk::StructureType::LOADER_INSTANCE_CREATE_INFO);
        let next = link.and_then(|link| (link.instance_lookup)(vk::Instance::null(), c"vkCreateInstance".as_ptr()));
        let (Some(link), Some(next)) = (link, next) else { return vk::Result::ERROR_INITIALIZATION_FAILED };
        let result =
            std::mem::transmute::<unsafe extern "system" fn(), vk::PFN_vkCreateInstance>(next)(info, allocator, made);
        if result != vk::Result::SUCCESS {
            return result;
        }
        let application = (*info).p_application_info.as_ref();
        let program = choice::recorded_as(application);
        let load =
            |name: &CStr| (link.instance_lookup)(*made, name.as_ptr()).map_or(std::ptr::null(), |found| found as _);
        let api_version = application.map_or(0, |application| application.api_version).max(vk::API_VERSION_1_0);
        let enabled = slice((*info).pp_enabled_extension_names, (*info).enabled_extension_count);
        let is_enabled = |wanted: &CStr| enabled.iter().any(|name| CStr::from_ptr(*name) == wanted);
        let debug_commands = COMMANDS.iter().filter(|command| command.providers.contains(&"VK_EXT_debug_utils"));
        let names =
            debug_commands.filter_map(|command| CString::new(command.name).ok()).chain(CALLED.map(CString::from));
        let instance = Instance {
            may_be_captured: Config::from_environment().is_some_and(|config| !config.monitor),
            extension_functions: names
                .filter_map(|name| (link.instance_lookup)(*made, name.as_ptr()).map(|found| (name, found)))
                .collect(),
            key: dispatch_key((*made).as_raw()),
            api: ash::Instance::load_with(load, *made),
            next_lookup: link.instance_lookup,
            api_version,
            application: application.map_or_else(Application::default, |info| Application::of(info)),
            has_properties2: api_version >= vk::API_VERSION_1_1
                || is_enabled(ash::khr::get_physical_device_properties2::NAME),
            // A program with a window needs no marks, and should see the driver as it is.
            offers_boundaries: !is_enabled(ash::khr::surface::NAME)
                || std::env::var_os(ALWAYS_OFFER_BOUNDARIES).is_some_and(|value| !value.is_empty() && value != "0"),
            is_passive: program.is_none(),
            program: program.unwrap_or_default(),
        };
        instance.register();
        result
    }
}

unsafe extern "system" fn destroy(handle: vk::Instance, allocator: *const vk::AllocationCallbacks) {
    let instance = Instance::of(handle);
    instance.forget();
    // SAFETY: the program's own call.
    unsafe { (instance.api.fp_v1_0().destroy_instance)(handle, allocator) }
}

unsafe extern "system" fn extensions(
    physical: vk::PhysicalDevice,
    layer: *const c_char,
    count: *mut u32,
    out: *mut vk::ExtensionProperties,
) -> vk::Result {
    let instance = Instance::of(physical);
    // SAFETY: the arguments are those of vkEnumerateDeviceExtensionProperties.
    unsafe {
        if !layer.is_null() && *layer != 0 {
            return (instance.api.fp_v1_0().enumerate_device_extension_properties)(physical, layer, count, out);
        }
        let mut offered = match instance.extensions(physical) {
            Ok(offered) => offered,
            Err(error) => return error,
        };
        offered.retain(|extension| hidden_because(&instance, name_of(extension)).is_none());
        let boundary = ash::ext::frame_boundary::NAME;
        if instance.offers_boundaries && offered.iter().all(|known| known.extension_name_as_c_str() != Ok(boundary)) {
            offered.extend(vk::ExtensionProperties::default().spec_version(1).extension_name(boundary));
        }
        let room = if out.is_null() { offered.len() } else { offered.len().min(*count as usize) };
        if !out.is_null() {
            out.copy_from_nonoverlapping(offered.as_ptr(), room);
        }
        *count = room as u32;
        if room < offered.len() { vk::Result::INCOMPLETE } else { vk::Result::SUCCESS }
    }
}

unsafe extern "system" fn features2<const KHR: bool>(
    physical: vk::PhysicalDevice,
    out: *mut vk::PhysicalDeviceFeatures2,
) {
    let name = if KHR { c"vkGetPhysicalDeviceFeatures2KHR" } else { c"vkGetPhysicalDeviceFeatures2" };
    // SAFETY: the arguments are those of that command, and each link's tag gives its type.
    unsafe {
        let Some(next) = Instance::of(physical).next_as::<vk::PFN_vkGetPhysicalDeviceFeatures2>(name) else { return };
        // The layer answers for frame boundaries itself, so that link is out of the chain during the call.
        let boundary = linked::<vk::PhysicalDeviceFrameBoundaryFeaturesEXT>((*out).p_next).map(std::ptr::from_ref);
        let before = links(out.cast()).find(|link| Some((**link).p_next.cast_const().cast()) == boundary);
        let link = before.map(|before| std::ptr::replace(&raw mut (*before).p_next, (*(*before).p_next).p_next));
        next(physical, out);
        if let Some((before, link)) = before.zip(link) {
            (*before).p_next = link;
            (*link.cast::<vk::PhysicalDeviceFrameBoundaryFeaturesEXT>()).frame_boundary = vk::TRUE;
        }
    }
}

unsafe extern "system" fn create_surface<const SYSTEM: usize>(
    handle: vk::Instance,
    info: *const c_void,
    allocator: *const c_void,
    made: *mut vk::SurfaceKHR,
) -> vk::Result {
    type Create =
        unsafe extern "system" fn(vk::Instance, *const c_void, *const c_void, *mut vk::SurfaceKHR) -> vk::Result;
    let name = [c"vkCreateXlibSurfaceKHR", c"vkCreateXcbSurfaceKHR", c"vkCreateWaylandSurfaceKHR"][SYSTEM];
    let on_x11 = |id| Window::X11 { display: std::env::var("DISPLAY").unwrap_or_default(), id };
    // SAFETY: the arguments are those of the named command.
    unsafe {
        let next = Instance::of(handle).next_as::<Create>(name);
        let result = next.map_or(vk::Result::ERROR_INITIALIZATION_FAILED, |next| next(handle, info, allocator, made));
        let (window, wayland_display) = match SYSTEM {
            0 => (on_x11((*info.cast::<vk::XlibSurfaceCreateInfoKHR>()).window as u32), None),
            1 => (on_x11((*info.cast::<vk::XcbSurfaceCreateInfoKHR>()).window), None),
            _ => (Window::Wayland, Some((*info.cast::<vk::WaylandSurfaceCreateInfoKHR>()).display as usize)),
        };
        if result == vk::Result::SUCCESS {
            frames::surface_made((*made).as_raw(), window, wayland_display);
        }
        result
    }
}
