//! Families of queues. All of their work goes to lavapipe's one queue.

use crate::hooks::{dispatch_key, lavapipe};
use crate::{enumerate, state};
use ash::vk::{self, Handle, QueueFlags};
use gpu_model::{Trait, options};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Mutex;

/// What a `VkQueue` points to.
#[repr(C)]
pub struct Queue {
    dispatch_key: usize,
    pub family: u32,
    pub real: vk::Queue,
}

impl Queue {
    pub unsafe fn of(handle: vk::Queue) -> &'static Self {
        &*(handle.as_raw() as *const Self)
    }
}

/// By their device, family and index.
static QUEUES: Mutex<BTreeMap<(vk::Device, u32, u32), vk::Queue>> = Mutex::new(BTreeMap::new());

pub fn queues_of(device: vk::Device) -> Vec<vk::Queue> {
    QUEUES.lock().unwrap().range((device, 0, 0)..=(device, u32::MAX, u32::MAX)).map(|(_, queue)| *queue).collect()
}

/// The first can do everything, the second cannot draw, and the third can only copy and has no timestamps.
pub fn families(timestamp_bits: u32) -> Vec<vk::QueueFamilyProperties> {
    let family = |queue_flags, queue_count, timestamp_valid_bits| vk::QueueFamilyProperties {
        queue_flags: queue_flags | QueueFlags::TRANSFER,
        queue_count,
        timestamp_valid_bits,
        min_image_transfer_granularity: vk::Extent3D { width: 1, height: 1, depth: 1 },
    };
    let universal = QueueFlags::GRAPHICS | QueueFlags::COMPUTE;
    if !options().has(Trait::Queues) {
        return vec![family(universal, 1, timestamp_bits)];
    }
    vec![
        family(universal, 2, timestamp_bits),
        family(QueueFlags::COMPUTE, 2, timestamp_bits),
        family(QueueFlags::TRANSFER, 1, 0),
    ]
}

unsafe fn queue(device: vk::Device, family: u32, index: u32) -> vk::Queue {
    let make = || {
        let queue = Queue { dispatch_key: dispatch_key(device), family, real: lavapipe(device).get_device_queue(0, 0) };
        vk::Queue::from_raw(Box::into_raw(Box::new(queue)) as u64)
    };
    *QUEUES.lock().unwrap().entry((device, family, index)).or_insert_with(make)
}

hooks! {
    fn vkGetPhysicalDeviceQueueFamilyProperties(
        physical: vk::PhysicalDevice,
        count: *mut u32,
        out: *mut vk::QueueFamilyProperties,
    ) = |_| _ = enumerate(&families(state().gpu.counter.bits), count, out, |place, family| *place = *family);
    fn vkGetPhysicalDeviceQueueFamilyProperties2(
        physical: vk::PhysicalDevice,
        count: *mut u32,
        out: *mut vk::QueueFamilyProperties2,
    ) = |_| {
        let families = families(state().gpu.counter.bits);
        _ = enumerate(&families, count, out, |place, family| (*place).queue_family_properties = *family)
    };
    fn vkGetDeviceQueue(device: vk::Device, family: u32, index: u32, out: *mut vk::Queue) =
        |_| *out = queue(device, family, index);
    fn vkGetDeviceQueue2(device: vk::Device, info: &vk::DeviceQueueInfo2, out: *mut vk::Queue) =
        |_| *out = queue(device, info.queue_family_index, info.queue_index);
    fn vkDestroyDevice(device: vk::Device, allocator: *const c_void) = |forward| {
        QUEUES.lock().unwrap().retain(|key, _| key.0 != device);
        forward()
    };

    // Lavapipe would take the layer's queues for its own.
    fn vkQueueBeginDebugUtilsLabel(queue: vk::Queue, label: *const c_void) = |_| ();
    fn vkQueueInsertDebugUtilsLabel(queue: vk::Queue, label: *const c_void) = |_| ();
    fn vkQueueEndDebugUtilsLabel(queue: vk::Queue) = |_| ();
    fn vkSetDebugUtilsObjectName(device: vk::Device, info: &vk::DebugUtilsObjectNameInfoEXT) -> vk::Result =
        |forward| if info.object_type == vk::ObjectType::QUEUE { vk::Result::SUCCESS } else { forward() };
}
