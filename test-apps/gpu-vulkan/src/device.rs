//! Making a device, and the extensions that the layer adds to lavapipe's.

use crate::hooks::Below;
use crate::link::take_link;
use crate::{enumerate, links, slice};
use ash::vk;
use gpu_model::{Trait, clock, options};
use std::ffi::{CStr, c_char};

/// The structure that holds `VK_EXT_zero_initialize_device_memory`'s one feature. It is newer than `ash`.
const ZERO_INITIALIZE_FEATURES: vk::StructureType = vk::StructureType::from_raw(1_000_620_000);

/// Lavapipe never hears of these.
fn own_extensions() -> Vec<&'static CStr> {
    let counters = options().has(Trait::Counters).then_some(c"VK_KHR_performance_query");
    [c"VK_EXT_zero_initialize_device_memory"].into_iter().chain(counters).collect()
}

pub unsafe extern "system" fn create(
    physical: vk::PhysicalDevice,
    info: &vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    made: *mut vk::Device,
) -> vk::Result {
    let link = take_link(info.p_next, vk::StructureType::LOADER_DEVICE_CREATE_INFO).unwrap();
    let next: Option<vk::PFN_vkCreateDevice> =
        std::mem::transmute((link.instance_lookup)(vk::Instance::null(), c"vkCreateDevice".as_ptr()));
    let mut extensions = slice(info.pp_enabled_extension_names, info.enabled_extension_count).to_vec();
    extensions.retain(|name| !own_extensions().contains(&CStr::from_ptr(*name)));
    crate::counters::take_feature(info.p_next);
    crate::addresses::take_feature(info.p_next);
    let only_queue = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let info = info.queue_create_infos(&only_queue).enabled_extension_names(&extensions);
    let result = clock::start_driver_threads(|| next.unwrap()(physical, &info, allocator, made));
    if result == vk::Result::SUCCESS {
        let (device, device_lookup) = (*made, link.device_lookup.unwrap());
        let lookup = move |name: &CStr| device_lookup(device, name.as_ptr());
        let api = ash::Device::load_with(|name| lookup(name).map_or(std::ptr::null(), |found| found as _), device);
        Below::register(device, Some(api), lookup);
    }
    result
}

hooks! {
    fn vkEnumerateDeviceExtensionProperties(
        physical: vk::PhysicalDevice,
        layer: *const c_char,
        count: *mut u32,
        out: *mut vk::ExtensionProperties,
    ) -> vk::Result = |forward, next| {
        if layer.as_ref().is_some_and(|first| *first != 0) {
            return forward();
        }
        let (mut offered, mut length) = (vec![vk::ExtensionProperties::default(); 1024], 1024);
        next(physical, layer, &mut length, offered.as_mut_ptr()).result().unwrap();
        offered.truncate(length as usize);
        for name in own_extensions() {
            offered.retain(|extension| extension.extension_name_as_c_str() != Ok(name));
            offered.extend(vk::ExtensionProperties::default().spec_version(1).extension_name(name));
        }
        enumerate(&offered, count, out, |place, extension| *place = *extension)
    };
    fn vkGetPhysicalDeviceFeatures2(physical: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceFeatures2) = |forward| {
        forward();
        crate::counters::offer_feature((*out).p_next);
        crate::addresses::offer_feature((*out).p_next);
        for link in links((*out).p_next).filter(|link| (**link).s_type == ZERO_INITIALIZE_FEATURES) {
            *link.add(1).cast() = vk::TRUE;
        }
    };
}
