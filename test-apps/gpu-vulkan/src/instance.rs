//! Making an instance, and what the physical device says that it is.

use crate::hooks::Below;
use crate::link::take_link;
use crate::state;
use ash::vk;
use gpu_model::{Trait, log, options};
use std::ffi::{CStr, CString};

pub unsafe extern "system" fn create(
    info: &vk::InstanceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    made: *mut vk::Instance,
) -> vk::Result {
    let has_one_thread = std::env::var("LP_NUM_THREADS").is_ok_and(|threads| threads == "0");
    assert!(has_one_thread, "the test GPU needs LP_NUM_THREADS=0, so that one thread's CPU time is a draw's cost");
    let lookup = take_link(info.p_next, vk::StructureType::LOADER_INSTANCE_CREATE_INFO).unwrap().instance_lookup;
    let next: Option<vk::PFN_vkCreateInstance> =
        std::mem::transmute(lookup(vk::Instance::null(), c"vkCreateInstance".as_ptr()));
    let result = next.unwrap()(info, allocator, made);
    if result == vk::Result::SUCCESS {
        let instance = *made;
        Below::register(instance, None, move |name| lookup(instance, name.as_ptr()));
        info.p_application_info.as_ref().inspect(|application| log_names(application));
    }
    result
}

/// Real drivers choose their workarounds by these.
unsafe fn log_names(info: &vk::ApplicationInfo) {
    let [application, engine] =
        [info.application_name_as_c_str(), info.engine_name_as_c_str()].map(|name| name.map(CStr::to_string_lossy));
    let [application, engine] = [application, engine].map(Option::unwrap_or_default);
    let (application_version, engine_version) = (info.application_version, info.engine_version);
    log::line(&format!("application {application:?} {application_version}, engine {engine:?} {engine_version}"));
}

fn describe(properties: &mut vk::PhysicalDeviceProperties) {
    // Peaks are cached by the device's name, and each set of traits has its own.
    let name = format!("Test GPU ({})", std::env::var(gpu_model::VARIABLE).unwrap_or_default());
    *properties = properties.device_name(&CString::new(name).unwrap()).expect("the name fits");
    properties.device_type = vk::PhysicalDeviceType::DISCRETE_GPU;
    properties.limits.timestamp_period = state().gpu.counter.period_ns as f32;
    properties.limits.timestamp_compute_and_graphics = vk::TRUE;
    if options().has(Trait::NonCoherent) {
        properties.limits.non_coherent_atom_size = 256;
    }
}

hooks! {
    fn vkGetPhysicalDeviceProperties(physical: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceProperties) = |forward| {
        forward();
        describe(&mut *out)
    };
    fn vkGetPhysicalDeviceProperties2(physical: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceProperties2) = |forward| {
        forward();
        describe(&mut (*out).properties)
    };
}
