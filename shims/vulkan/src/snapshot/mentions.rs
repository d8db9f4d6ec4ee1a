//! Writes each object into the setup when a frame first names it, after the objects that it names itself.

use super::Recorder;
use crate::lock;
use crate::tracking::descriptors::Set;
use crate::tracking::{Object, Objects};
use ash::vk::Handle;
use retake_format::{Call, NoteKind, Section, Value};
use retake_vulkan_schema::layouts::{is_barrier, transitions};
use retake_vulkan_schema::{COMMANDS, Class, Fields, OBJECT_TYPES, enumerant_name, group, make, set, st};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Default)]
pub struct Mentions {
    written: FxHashSet<u64>,
    /// Ids for handles that replay does not make.
    stand_ins: FxHashMap<(Class, u64), u64>,
    /// Each set as the capture last described it.
    pub sets: FxHashMap<u64, Set>,
    uses_addresses: bool,
    /// The call in hand has said how far it reaches in the buffer that is being mentioned.
    is_narrowed: bool,
    pub submit: SubmitMentions,
}

/// What the submit in hand has named.
#[derive(Default)]
pub struct SubmitMentions {
    /// Buffers and images that are new to the capture.
    pub resources: Vec<Arc<Object>>,
    /// For each image, the parts that are thrown away before anything can read them.
    pub discarded: FxHashMap<u64, Vec<bool>>,
    used_images: FxHashSet<u64>,
}

impl Recorder {
    pub(super) fn note_unknown(&mut self, tags: &[u32]) {
        for tag in tags {
            let name = enumerant_name(group::VkStructureType, (*tag).into());
            self.note(
                NoteKind::Unsupported,
                format!("structure {name}"),
                "it was passed to the driver, and is not in the capture",
            );
        }
    }

    pub(super) fn note_discards(&mut self, objects: &Objects, call: &Call) {
        let SubmitMentions { discarded, used_images, .. } = &mut self.mentions.submit;
        transitions(call, objects, &mut |transition| {
            let Some(image) = objects.resources.images.get(&transition.image) else { return };
            if transition.discards && !used_images.contains(&transition.image) {
                let parts = discarded.entry(transition.image).or_insert_with(|| vec![false; image.layouts.len()]);
                image
                    .shape
                    .parts_in(transition.range)
                    .filter_map(|part| image.shape.index(part))
                    .for_each(|index| parts[index] = true);
            }
        });
    }

    /// Replaces a call's handles by ids. `held` are objects that it may name although they have been destroyed.
    pub(super) fn rename(&mut self, objects: &mut Objects, call: &mut Call, held: &[Arc<Object>]) {
        let (command, reads) = (COMMANDS[call.command as usize].name, !is_barrier(call.command));
        let is_narrowed = self.reach.follow(objects, call);
        call.map_handles(|field, class, handle| {
            self.mentions.is_narrowed = is_narrowed && class == Class::Buffer;
            if class == Class::Image && reads {
                self.mentions.submit.used_images.insert(handle);
            }
            let id = match held.iter().find(|object| (object.class, object.handle) == (class, handle)) {
                Some(object) => Some(self.write(objects, object)),
                None => self.mention(objects, class, handle),
            };
            self.mentions.is_narrowed = false;
            if id.is_none() && !field.lax {
                self.note(NoteKind::Unsupported, command, format!("it names a Vk{class:?} that does not exist"));
            }
            id.unwrap_or(0)
        });
        call.visit_addresses(|field, address| {
            // A replay preprocesses generated commands in memory of its own.
            if field.name != retake_vulkan_schema::field::preprocessAddress {
                self.mention_address(objects, address);
            }
        });
        self.mentions.uses_addresses |= retake_vulkan_schema::rays::follows_addresses(call);
        self.note_unsupported(call);
    }

    /// Writes every buffer that holds a device address. A field that the driver ignores may point into none.
    pub(super) fn mention_address(&mut self, objects: &mut Objects, address: u64) {
        let buffers = objects.resources.addresses.holding(address).collect();
        self.mention_buffers(objects, buffers);
    }

    fn mention_buffers(&mut self, objects: &mut Objects, handles: Vec<u64>) {
        handles.iter().for_each(|buffer| self.reach.add_whole(objects, *buffer));
        let buffers = handles.into_iter().filter_map(|buffer| objects.get(Class::Buffer, buffer));
        let is_new = |buffer: &&Arc<Object>| !self.mentions.written.contains(&buffer.id) && is_usable(objects, buffer);
        let mut buffers: Vec<_> = buffers.filter(is_new).cloned().collect();
        buffers.sort_by_key(|buffer| buffer.id);
        buffers.iter().for_each(|buffer| _ = self.write(objects, buffer));
    }

    /// The id of a live object.
    pub(super) fn mention(&mut self, objects: &mut Objects, class: Class, handle: u64) -> Option<u64> {
        match class {
            Class::PhysicalDevice | Class::CommandBuffer | Class::SwapchainKHR => {
                Some(*self.mentions.stand_ins.entry((class, handle)).or_insert_with(|| objects.new_id()))
            }
            Class::DescriptorSet => self.descriptor_set(objects, handle),
            _ => objects.get(class, handle).cloned().map(|object| self.write(objects, &object)),
        }
    }

    /// A shader that follows addresses can reach any buffer that has one.
    pub(super) fn mention_addressed_buffers(&mut self, objects: &mut Objects) {
        if self.mentions.uses_addresses {
            let buffers = objects.resources.addresses.buffers().collect();
            self.mention_buffers(objects, buffers);
        }
    }

    fn write(&mut self, objects: &mut Objects, object: &Arc<Object>) -> u64 {
        if object.class == Class::Buffer && !std::mem::take(&mut self.mentions.is_narrowed) {
            self.reach.add_whole(objects, object.handle);
        }
        if !self.mentions.written.insert(object.id) {
            return object.id;
        }
        if object.class == Class::Pipeline {
            self.reach.add_vertex_input(&object.call);
        }
        // The loader chains structures of its own to a device's.
        self.note_unknown(if object.class == Class::Device { &[] } else { &object.unknown });
        self.mentions.uses_addresses |= object.uses_addresses;
        self.note_unsupported(&object.call);
        let mut call = object.call.clone();
        if let Some(promised) = objects.queues.promised(object.handle).filter(|_| object.class == Class::Semaphore) {
            let timeline = call.info_mut().and_then(|info| info.chained_mut(st::VkSemaphoreTypeCreateInfo));
            timeline
                .into_iter()
                .for_each(|timeline| set!(timeline, VkSemaphoreTypeCreateInfo { initialValue: promised }));
        }
        call.map_handles(|field, class, handle| {
            if class == Class::Image && !field.output {
                self.mentions.submit.used_images.insert(handle);
            }
            match object.parents.iter().find(|parent| (parent.class, parent.handle) == (class, handle)) {
                _ if field.output => object.id,
                Some(parent) => self.write(objects, parent),
                None if class == Class::PhysicalDevice => objects.new_id(),
                None => 0,
            }
        });
        self.recording.call(Section::Setup, &call);

        let device = objects.get(Class::Device, self.device.api.handle().as_raw()).map_or(0, |device| device.id);
        if let Some(name) = lock(&object.name).clone() {
            let kind = OBJECT_TYPES.iter().find(|row| row.0 == object.class).map_or(0, |row| row.1);
            let info = make!(VkDebugUtilsObjectNameInfoEXT {
                objectType: kind,
                objectHandle: object.id,
                pObjectName: Value::Text(name)
            });
            self.recording.call(Section::Setup, &make!(vkSetDebugUtilsObjectNameEXT(device: device, pNameInfo: info)));
        }
        self.write_ray_state(objects, object, device);
        if matches!(object.class, Class::Buffer | Class::Image) && objects.is_live(object) {
            self.write_binding(objects, object, device);
            self.mentions.submit.resources.push(Arc::clone(object));
        }
        object.id
    }

    fn write_binding(&mut self, objects: &mut Objects, object: &Arc<Object>, device: u64) {
        if self.write_sparse(objects, object) {
            return self.write_address(objects, object, device);
        }
        let Some(binding) = objects.resources.bindings.get(&(object.class, object.handle)).cloned() else { return };
        let (memory, offset) = (self.write(objects, &binding.memory), binding.offset);
        let bind = match object.class {
            Class::Image => {
                make!(vkBindImageMemory(device: device, image: object.id, memory: memory, memoryOffset: offset))
            }
            _ => make!(vkBindBufferMemory(device: device, buffer: object.id, memory: memory, memoryOffset: offset)),
        };
        self.recording.call(Section::Setup, &bind);
        self.write_address(objects, object, device);
    }

    fn write_address(&mut self, objects: &Objects, object: &Object, device: u64) {
        if let Some(address) = objects.resources.addresses.of(object.handle).filter(|_| object.class == Class::Buffer) {
            let call = make!(vkGetBufferDeviceAddress(device: device, pInfo: make!(VkBufferDeviceAddressInfo { buffer: object.id })));
            self.recording.call(Section::Setup, &Call { result: Value::Uint(address), ..call });
            let memory = objects.resources.bindings.get(&(Class::Buffer, object.handle)).map(|it| &it.memory);
            let is_live = objects.is_live(object) && memory.is_none_or(|memory| objects.is_live(memory));
            if let Some(opaque) = self.device.opaque_addresses.as_ref().filter(|_| is_live) {
                let memory = memory.map(|memory| memory.handle);
                // SAFETY: the buffer and its memory are live, and it has an address.
                let call = unsafe { opaque.call(self.device.api.handle(), object.id, object.handle, memory) };
                self.recording.call(Section::Setup, &call);
            }
        }
    }
}

/// Whether a buffer, an image or a view of one still has memory behind it.
pub fn is_usable(objects: &Objects, object: &Object) -> bool {
    let binding = objects.resources.bindings.get(&(object.class, object.handle));
    match object.class {
        _ if objects.resources.sparse.contains(object) => objects.is_live(object),
        Class::Buffer => objects.is_live(object) && binding.is_some_and(|binding| objects.is_live(&binding.memory)),
        Class::Image => objects.is_live(object) && binding.is_none_or(|binding| objects.is_live(&binding.memory)),
        _ => object.parents.iter().all(|parent| is_usable(objects, parent)),
    }
}
