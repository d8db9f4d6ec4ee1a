//! What descriptor buffers and heaps depend on, and cannot be asked for later: where a set's bindings lie, and the
//! border colours that the program has registered.

use super::{Object, Objects};
use crate::device::Device;
use ash::vk::{self, Handle};
use retake_format::Value;
use retake_vulkan_schema::view::VkDescriptorSetLayoutCreateInfo;
use retake_vulkan_schema::{Class, Reader, View, cmd, st};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};

#[derive(Default)]
pub struct DescriptorMemory {
    /// By id. A pipeline layout keeps its set layouts when the program has destroyed them.
    set_layouts: FxHashMap<u64, (Weak<Object>, Arc<SetOffsets>)>,
    /// The `VkSamplerCustomBorderColorCreateInfoEXT` at each index.
    pub border_colours: FxHashMap<u32, Value>,
}

pub struct SetOffsets {
    pub size: u64,
    /// In the order of the create info's bindings.
    pub bindings: Vec<u64>,
}

impl DescriptorMemory {
    /// `None` unless the layout is for descriptor buffers.
    pub fn offsets(&self, set_layout: &Object) -> Option<Arc<SetOffsets>> {
        self.set_layouts.get(&set_layout.id).map(|(_, offsets)| Arc::clone(offsets))
    }
}

/// Tracks a call that has returned, once any object that it made is known.
pub unsafe fn after(device: &Device, command: u32, args: &[u64], result: u64) {
    crate::descriptor_table::calls::after(device, command);
    // SAFETY: each argument is read as the type that its command gives it, and the outputs have been written.
    unsafe {
        match command {
            cmd::vkCreateDescriptorSetLayout if result == 0 => {
                _ = add_set_layout(device, &mut device.objects(), *(args[3] as *const u64))
            }
            cmd::vkRegisterCustomBorderColorEXT if result == 0 => {
                let colour = Reader::default().structure(st::VkSamplerCustomBorderColorCreateInfoEXT, args[1] as _);
                device.objects().descriptor_memory.border_colours.insert(*(args[3] as *const u32), colour);
            }
            _ => {}
        }
    }
}

fn add_set_layout(device: &Device, objects: &mut Objects, handle: u64) -> Option<()> {
    use vk::DescriptorSetLayoutCreateFlags as Flags;
    let object = Arc::clone(objects.get(Class::DescriptorSetLayout, handle)?);
    let info = VkDescriptorSetLayoutCreateInfo::of(&object.call)?;
    let kinds = Flags::DESCRIPTOR_BUFFER_EXT | Flags::PUSH_DESCRIPTOR_KHR | Flags::EMBEDDED_IMMUTABLE_SAMPLERS_EXT;
    (info.flags() & kinds == Flags::DESCRIPTOR_BUFFER_EXT).then_some(())?;
    let functions = ash::ext::descriptor_buffer::DeviceFn::load(|name| {
        // SAFETY: it only asks.
        unsafe { (device.next_lookup)(device.api.handle(), name.as_ptr()) }.map_or(std::ptr::null(), |found| found as _)
    });
    // SAFETY: the layout is live, and is for descriptor buffers.
    let (size, bindings) = unsafe {
        retake_vulkan_schema::descriptor_memory::set_offsets(
            &functions,
            device.api.handle(),
            Handle::from_raw(handle),
            info,
        )
    };
    let known = &mut objects.descriptor_memory.set_layouts;
    if known.len() == known.capacity() {
        known.retain(|_, (layout, _)| layout.strong_count() > 0);
        known.reserve(known.len());
    }
    known.insert(object.id, (Arc::downgrade(&object), Arc::new(SetOffsets { size, bindings })));
    Some(())
}
