//! Instances: joining the loader's chain, what the program is told of a device, and which window it draws to.

use crate::{device, dispatch_key, entry_point, frames, hooks, linked, links, lock, slice};
use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use retake_runtime::wire::Window;
use retake_runtime::{Config, Layer};
use retake_vulkan_schema::{COMMANDS, Function, extension_named};
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::{Arc, Mutex};

/// Engines that implement another API, whose own shim records by default.
const TRANSLATORS: [&str; 2] = ["zink", "angle"];

/// The commands of extensions that the layer calls itself.
const CALLED: [&CStr; 6] = [
    c"vkCreateXlibSurfaceKHR",
    c"vkCreateXcbSurfaceKHR",
    c"vkCreateWaylandSurfaceKHR",
    c"vkGetPhysicalDeviceFeatures2",
    c"vkGetPhysicalDeviceFeatures2KHR",
    c"vkGetPhysicalDeviceSurfaceCapabilitiesKHR",
];

static INSTANCES: Mutex<Vec<Arc<Instance>>> = Mutex::new(Vec::new());

pub struct Instance {
    key: usize,
    pub api: ash::Instance,
    next_lookup: vk::PFN_vkGetInstanceProcAddr,
    /// Found as the instance is made. Later, the end of the chain answers with the functions at its start: this layer's.
    extension_functions: HashMap<CString, Function>,
    pub api_version: u32,
    /// It has what most device extensions depend on.
    pub has_properties2: bool,
    /// The layer changes nothing and sees nothing.
    pub is_passive: bool,
}

/// `VkLayerInstanceLink` and `VkLayerDeviceLink`. Only the latter's second function is used.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Link {
    next: *mut Link,
    pub instance_lookup: vk::PFN_vkGetInstanceProcAddr,
    pub device_lookup: Option<vk::PFN_vkGetDeviceProcAddr>,
}

/// Takes this layer's link out of a create info's chain, leaving the next layer's in its place.
///
/// # Safety
/// `next` must be the chain that the loader passed down.
pub unsafe fn take_link(next: *const c_void, tag: vk::StructureType) -> Option<Link> {
    /// `VkLayerInstanceCreateInfo` and `VkLayerDeviceCreateInfo`.
    #[repr(C)]
    struct LoaderInfo {
        header: vk::BaseOutStructure<'static>,
        function: u32,
        link: *mut Link,
    }
    const LINK_INFO: u32 = 0;
    // SAFETY: the tag and the function give the type, and the loader expects each layer to advance the link.
    unsafe {
        let mut infos = links(next).filter(|link| (**link).s_type == tag).map(|link| link.cast::<LoaderInfo>());
        let info = infos.find(|info| (**info).function == LINK_INFO)?;
        let link = *(*info).link.as_ref()?;
        (*info).link = link.next;
        Some(link)
    }
}

impl Instance {
    /// The instance of a live instance or physical device.
    pub fn of(handle: impl Handle) -> Arc<Self> {
        // SAFETY: the loader only passes live handles.
        let key = unsafe { dispatch_key(handle.as_raw()) };
        let found = lock(&INSTANCES).iter().rfind(|instance| instance.key == key).cloned();
        found.expect("the loader made the instance through this layer")
    }

    pub fn next(&self, name: &CStr) -> vk::PFN_vkVoidFunction {
        self.extension_functions.get(name).copied()
    }

    /// The next layer's function of this name.
    ///
    /// # Safety
    /// `F` must be its type.
    pub unsafe fn next_as<F>(&self, name: &CStr) -> Option<F> {
        // SAFETY: the caller's promise.
        self.next(name).map(|function| unsafe { std::mem::transmute_copy(&function) })
    }

    /// Everything that the driver offers.
    pub fn extensions(&self, physical: vk::PhysicalDevice) -> VkResult<Vec<vk::ExtensionProperties>> {
        // SAFETY: the physical device is this instance's.
        unsafe { self.api.enumerate_device_extension_properties(physical) }
    }
}

pub fn name_of(extension: &vk::ExtensionProperties) -> &str {
    extension.extension_name_as_c_str().ok().and_then(|name| name.to_str().ok()).unwrap_or_default()
}

/// Why programs are not told of an extension, if they are not.
pub fn hidden_because(name: &str) -> Option<&'static str> {
    extension_named(name).map_or(Some("newer than this Retake"), |extension| extension.hidden)
}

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
        b"vkGetPhysicalDeviceFeatures" => entry_point!(features),
        b"vkGetPhysicalDeviceFeatures2" => entry_point!(features2::<false>),
        b"vkGetPhysicalDeviceFeatures2KHR" => entry_point!(features2::<true>),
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
        let engine = application.and_then(|application| application.engine_name_as_c_str()).unwrap_or_default();
        let is_translator = engine.to_string_lossy().to_lowercase().split(' ').any(|word| TRANSLATORS.contains(&word));
        let is_wanted = |config: Config| config.layer.map_or(!is_translator, |layer| layer == Layer::Vulkan);
        let load =
            |name: &CStr| (link.instance_lookup)(*made, name.as_ptr()).map_or(std::ptr::null(), |found| found as _);
        let api_version = application.map_or(0, |application| application.api_version).max(vk::API_VERSION_1_0);
        let mut enabled = slice((*info).pp_enabled_extension_names, (*info).enabled_extension_count).iter();
        let debug_commands = COMMANDS.iter().filter(|command| command.providers.contains(&"VK_EXT_debug_utils"));
        let names =
            debug_commands.filter_map(|command| CString::new(command.name).ok()).chain(CALLED.map(CString::from));
        let instance = Instance {
            extension_functions: names
                .filter_map(|name| (link.instance_lookup)(*made, name.as_ptr()).map(|found| (name, found)))
                .collect(),
            key: dispatch_key((*made).as_raw()),
            api: ash::Instance::load_with(load, *made),
            next_lookup: link.instance_lookup,
            api_version,
            has_properties2: api_version >= vk::API_VERSION_1_1
                || enabled.any(|name| CStr::from_ptr(*name) == ash::khr::get_physical_device_properties2::NAME),
            is_passive: !Config::from_environment().is_some_and(is_wanted),
        };
        lock(&INSTANCES).push(Arc::new(instance));
        result
    }
}

unsafe extern "system" fn destroy(handle: vk::Instance, allocator: *const vk::AllocationCallbacks) {
    let instance = Instance::of(handle);
    lock(&INSTANCES).retain(|other| !Arc::ptr_eq(other, &instance));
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
        // The layer offers frame boundaries on every driver, since it is the one that reads them.
        let boundary = ash::ext::frame_boundary::NAME;
        offered.retain(|extension| hidden_because(name_of(extension)).is_none());
        offered.retain(|extension| extension.extension_name_as_c_str() != Ok(boundary));
        offered.extend(vk::ExtensionProperties::default().spec_version(1).extension_name(boundary));
        let room = if out.is_null() { offered.len() } else { offered.len().min(*count as usize) };
        if !out.is_null() {
            out.copy_from_nonoverlapping(offered.as_ptr(), room);
        }
        *count = room as u32;
        if room < offered.len() { vk::Result::INCOMPLETE } else { vk::Result::SUCCESS }
    }
}

fn hide_sparse(features: &mut vk::PhysicalDeviceFeatures) {
    *features = features
        .sparse_binding(false)
        .sparse_residency_buffer(false)
        .sparse_residency_image2_d(false)
        .sparse_residency_image3_d(false)
        .sparse_residency2_samples(false)
        .sparse_residency4_samples(false)
        .sparse_residency8_samples(false)
        .sparse_residency16_samples(false)
        .sparse_residency_aliased(false);
}

unsafe extern "system" fn features(physical: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceFeatures) {
    // SAFETY: the arguments are those of vkGetPhysicalDeviceFeatures.
    unsafe {
        *out = Instance::of(physical).api.get_physical_device_features(physical);
        hide_sparse(&mut *out);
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
        hide_sparse(&mut (*out).features);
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

/// The extensions that a create info asks for.
///
/// # Safety
/// The info must be valid.
pub unsafe fn requested<'a>(info: &vk::DeviceCreateInfo<'a>) -> Vec<&'a CStr> {
    // SAFETY: the caller's promise.
    unsafe {
        slice(info.pp_enabled_extension_names, info.enabled_extension_count)
            .iter()
            .map(|name| CStr::from_ptr(*name))
            .collect()
    }
}
