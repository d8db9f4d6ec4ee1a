//! What is known of a device's objects at every moment: how each was made, and the state that cannot be asked for.

mod addresses;
mod deferred;
mod descriptor_array;
pub mod descriptor_memory;
pub mod descriptors;
mod execution_sets;
mod owners;
mod pipelines;
mod queues;
mod resources;
mod sparse;
pub mod structures;

pub use resources::{Binding, ImageState, Sharing};

use crate::raw_device::RawDevice;
use crate::{lock, slice};
use ash::vk::{self, Handle};
use retake_format::{Call, Value};
use retake_vulkan_schema::descriptor_memory::maps_addresses;
use retake_vulkan_schema::generated::streams_hold_addresses;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::spirv::Requirements;
use retake_vulkan_schema::view::{
    VkImageCreateInfo, VkSemaphoreCreateInfo, VkSemaphoreTypeCreateInfo, vkGetDeviceQueue,
};
use retake_vulkan_schema::{COMMANDS, Class, Fields, Kind, NULL, OBJECT_TYPES, Reader, Role, View, cmd, field, make};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::ffi::{CStr, c_char};
use std::sync::{Arc, Mutex};

/// An object as it was made. It keeps alive those that its call names, so a pipeline outlives its shader modules.
pub struct Object {
    /// Its name in captures. Unlike a handle, it is never used again.
    pub id: u64,
    pub class: Class,
    pub handle: u64,
    pub call: Call,
    pub parents: Vec<Arc<Object>>,
    /// The tags of the structures in its call that could not be read.
    pub unknown: Vec<u32>,
    pub uses_addresses: bool,
    /// It holds a shader that finds acceleration structures by their addresses.
    pub converts_to_structures: bool,
    pub name: Mutex<Option<Vec<u8>>>,
}

impl Object {
    pub fn is_linear_image(&self) -> bool {
        VkImageCreateInfo::of(&self.call).is_some_and(|image| image.tiling() == vk::ImageTiling::LINEAR)
    }
}

#[derive(Default)]
pub struct Objects {
    /// With a count, since a driver may give equal objects the same handle.
    live: FxHashMap<(Class, u64), (Arc<Object>, u32)>,
    pub last_id: u64,
    pub resources: resources::Resources,
    pub descriptors: descriptors::Descriptors,
    pub descriptor_memory: descriptor_memory::DescriptorMemory,
    pub queues: queues::Queues,
    pub back_buffers: crate::late::BackBuffers,
    pub execution_sets: execution_sets::ExecutionSets,
    pub structures: structures::Structures,
}

impl Objects {
    pub fn new(device_creation: Call) -> Self {
        let mut objects = Self::default();
        objects.add(device_creation, Vec::new());
        objects
    }

    pub fn get(&self, class: Class, handle: u64) -> Option<&Arc<Object>> {
        self.live.get(&(class, handle)).map(|(object, _)| object)
    }

    pub fn is_live(&self, object: &Object) -> bool {
        self.get(object.class, object.handle).is_some_and(|found| found.id == object.id)
    }

    pub fn queue_family(&self, queue: u64) -> Option<u32> {
        Some(vkGetDeviceQueue::of(&self.get(Class::Queue, queue)?.call)?.queueFamilyIndex())
    }

    /// The queues that the program has got of a family.
    pub fn queues_of(&self, family: u32) -> &[vk::Queue] {
        self.queues.by_family.get(&family).map_or(&[], Vec::as_slice)
    }

    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Returns the object, unless its handle was known already.
    fn add(&mut self, call: Call, unknown: Vec<u32>) -> Option<Arc<Object>> {
        let (class, handle) = call.created().filter(|(_, handle)| *handle != 0)?;
        if let Some((_, count)) = self.live.get_mut(&(class, handle)) {
            *count += 1;
            return None;
        }
        let (mut parents, mut uses_addresses) =
            (Vec::<Arc<Object>>::new(), matches!(class, Class::Pipeline | Class::ShaderEXT) && maps_addresses(&call));
        let mut converts_to_structures = false;
        call.visit(&mut |field, value| match (field.kind, value) {
            (Kind::Handle(class), Value::Handle(handle)) if !field.output => {
                parents.extend(self.get(class, *handle).cloned())
            }
            (_, Value::Bytes(code)) if field.name == field::pCode => {
                let shader = Requirements::of(code).unwrap_or_default();
                uses_addresses |= shader.uses_addresses();
                converts_to_structures |= shader.converts_to_structures;
            }
            _ => {}
        });
        uses_addresses |= parents.iter().any(|parent| parent.uses_addresses)
            || (class == Class::IndirectCommandsLayoutEXT && streams_hold_addresses(&call));
        if let Some(queue) = vkGetDeviceQueue::of(&call) {
            self.queues.by_family.entry(queue.queueFamilyIndex()).or_default().push(vk::Queue::from_raw(handle));
        }
        let (id, name) = (self.new_id(), Mutex::default());
        let object = Arc::new(Object {
            id,
            class,
            handle,
            call,
            parents,
            unknown,
            uses_addresses,
            converts_to_structures,
            name,
        });
        self.live.insert((class, handle), (Arc::clone(&object), 1));
        Some(object)
    }

    fn remove(&mut self, class: Class, handle: u64) {
        let Entry::Occupied(mut entry) = self.live.entry((class, handle)) else { return };
        entry.get_mut().1 -= 1;
        if entry.get().1 == 0 {
            entry.remove();
            self.resources.remove(class, handle);
            self.descriptors.remove(class, handle);
            self.queues.remove(class, handle);
            if class == Class::IndirectExecutionSetEXT {
                self.execution_sets.remove(&handle);
            }
            self.structures.remove(class, handle);
        }
    }

    unsafe fn name(&self, object_type: i32, handle: u64, name: *const c_char) {
        let class = OBJECT_TYPES.iter().find(|row| row.1 == object_type as u64);
        if let Some(object) = class.and_then(|row| self.get(row.0, handle)) {
            // SAFETY: the name is null or a string.
            *lock(&object.name) = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_bytes().to_vec());
        }
    }
}

impl Creations for Objects {
    fn info(&self, class: Class, handle: u64) -> &Value {
        self.get(class, handle).map_or(&NULL, |object| object.call.info())
    }
}

/// Tracks what must be known before the driver has the call.
pub unsafe fn before(objects: &Mutex<Objects>, command: u32, args: &[u64]) {
    let table = &COMMANDS[command as usize];
    // SAFETY: each argument is read as the type that its command gives it.
    unsafe {
        match command {
            cmd::vkFreeDescriptorSets => lock(objects).descriptors.free(slice(args[3] as *const u64, args[2] as u32)),
            cmd::vkResetDescriptorPool => lock(objects).descriptors.remove(Class::DescriptorPool, args[1]),
            cmd::vkUnmapMemory => lock(objects).resources.unmap(args[1]),
            cmd::vkUnmapMemory2 => {
                lock(objects).resources.unmap((*(args[1] as *const vk::MemoryUnmapInfoKHR)).memory.as_raw())
            }
            cmd::vkDestroySwapchainKHR => lock(objects).remove_swapchain(args[1]),
            cmd::vkSetEvent => lock(objects).queues.set_event(args[1]),
            cmd::vkSignalSemaphore => {
                let info = &*(args[1] as *const vk::SemaphoreSignalInfo);
                lock(objects).queues.signal(info.semaphore.as_raw(), info.value);
            }
            _ if table.role == Role::Destroy => {
                if let Kind::Handle(class) = table.fields[1].kind {
                    lock(objects).remove(class, args[1]);
                }
            }
            _ => {}
        }
    }
}

/// Tracks the effect of a call that has returned.
pub unsafe fn after(device: &RawDevice, objects: &Mutex<Objects>, command: u32, args: &[u64], result: u64) {
    let table = &COMMANDS[command as usize];
    // SAFETY: the arguments are valid for the command.
    if unsafe { deferred::after(objects, command, args, result) } {
        return;
    }
    // A call that makes several objects may fail for some, and leaves those null.
    let makes_several =
        table.role == Role::Create && table.fields.iter().any(|field| field.name == field::createInfoCount);
    if table.returns_status && (result as i32) < 0 && !makes_several {
        return;
    }
    // SAFETY: each argument is read as the type that its command gives it, and the outputs have been written.
    unsafe {
        match command {
            _ if makes_several => pipelines::created(objects, command, args),
            _ if table.role == Role::Create => {
                let mut reader = Reader::default();
                let call = reader.call(command, args);
                let mut objects = lock(objects);
                let Some(object) = objects.add(call, reader.unknown) else { return };
                objects.resources.add(device, &object, args[1]);
                objects.descriptors.add(&object);
                objects.add_execution_set(&object);
                objects.add_structure(&object);
                let kind = VkSemaphoreCreateInfo::of(&object.call).and_then(View::chained::<VkSemaphoreTypeCreateInfo>);
                if let Some(timeline) = kind.filter(|kind| kind.semaphoreType() == vk::SemaphoreType::TIMELINE) {
                    objects.queues.add_timeline(object.handle, timeline.initialValue());
                }
            }
            cmd::vkGetDeviceQueue => drop(lock(objects).add(Reader::default().call(command, args), Vec::new())),
            cmd::vkUpdateIndirectExecutionSetPipelineEXT | cmd::vkUpdateIndirectExecutionSetShaderEXT => {
                lock(objects).update_execution_set(&Reader::default().call(command, args));
            }
            cmd::vkGetDeviceQueue2 => {
                let (info, queue) = (&*(args[1] as *const vk::DeviceQueueInfo2), *(args[2] as *const u64));
                let (family, index) = (info.queue_family_index, info.queue_index);
                let call = make!(vkGetDeviceQueue(device: args[0], queueFamilyIndex: family, queueIndex: index, pQueue: queue));
                lock(objects).add(call, Vec::new());
            }
            cmd::vkQueueBeginDebugUtilsLabelEXT => {
                lock(objects).queues.begin_label(args[0], Reader::default().call(command, args))
            }
            cmd::vkQueueEndDebugUtilsLabelEXT => lock(objects).queues.end_label(args[0]),
            cmd::vkSetDebugUtilsObjectNameEXT => {
                let info = &*(args[1] as *const vk::DebugUtilsObjectNameInfoEXT);
                lock(objects).name(info.object_type.as_raw(), info.object_handle, info.p_object_name);
            }
            // The older extension numbers the core types alike.
            cmd::vkDebugMarkerSetObjectNameEXT => {
                let info = &*(args[1] as *const vk::DebugMarkerObjectNameInfoEXT);
                lock(objects).name(info.object_type.as_raw(), info.object, info.p_object_name);
            }
            _ => {
                structures::after(objects, command, args, result);
                descriptors::after(objects, command, args);
                resources::after(device, objects, command, args, result);
            }
        }
    }
}
