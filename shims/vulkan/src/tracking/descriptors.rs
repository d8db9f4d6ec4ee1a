//! The contents of descriptor sets.
//!
//! A set is a flat array in order of binding number, so an update that runs past one binding lands in the next, as the
//! specification says. Handles are stored unchecked, and looked up only when a capture needs them.

use super::descriptor_array::DescriptorArray;
use super::{Object, Objects};
use crate::{linked, lock, slice};
use ash::vk::{self, DescriptorType as Type, Handle};
use retake_format::{Call, Value};
use retake_vulkan_schema::view::{
    VkDescriptorSetLayoutBinding, VkDescriptorSetLayoutCreateInfo, VkDescriptorUpdateTemplateCreateInfo,
    VkDescriptorUpdateTemplateEntry,
};
use retake_vulkan_schema::{Class, View, cmd, make, set};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Descriptors {
    pub sets: FxHashMap<u64, Set>,
    layouts: FxHashMap<u64, Arc<Layout>>,
    pools: FxHashMap<u64, FxHashSet<u64>>,
    templates: FxHashMap<u64, Arc<Template>>,
}

pub struct Layout {
    pub object: Arc<Object>,
    pub bindings: Vec<LayoutBinding>,
}

pub struct LayoutBinding {
    pub number: u32,
    pub kind: Type,
    /// Its place among a set's descriptors, or for an inline block, among its bytes.
    pub first: usize,
    pub count: usize,
    pub has_own_samplers: bool,
}

#[derive(Clone)]
pub struct Set {
    pub id: u64,
    pub layout: Arc<Layout>,
    pub pool: u64,
    pub variable_count: Option<u32>,
    pub descriptors: DescriptorArray,
    /// Of its inline blocks, as many as have been written.
    pub bytes: Vec<u8>,
    /// Counts its writes and copies.
    pub updates: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Descriptor {
    pub kind: Type,
    /// A sampler, a view and a layout; a buffer, an offset and a range; or a buffer view, or an acceleration structure.
    pub words: [u64; 3],
    /// An object with a higher id only inherited the handle of the one that was written.
    pub newest_id: u64,
}

struct Template {
    entries: Vec<vk::DescriptorUpdateTemplateEntry>,
    bind_point: vk::PipelineBindPoint,
}

/// Some descriptors in the program's memory, and where they go.
struct DescriptorWrite {
    binding: u32,
    element: u32,
    count: usize,
    kind: Type,
    start: *const u8,
    stride: usize,
}

enum InfoType {
    Image,
    Buffer,
    TexelBuffer,
    Structure,
}

fn info_type(kind: Type) -> InfoType {
    match kind {
        Type::UNIFORM_BUFFER | Type::STORAGE_BUFFER | Type::UNIFORM_BUFFER_DYNAMIC | Type::STORAGE_BUFFER_DYNAMIC => {
            InfoType::Buffer
        }
        Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER => InfoType::TexelBuffer,
        Type::ACCELERATION_STRUCTURE_KHR => InfoType::Structure,
        _ => InfoType::Image,
    }
}

impl Descriptor {
    pub fn handles(&self) -> impl Iterator<Item = (Class, u64)> {
        let classes = match info_type(self.kind) {
            InfoType::Image => &[Class::Sampler, Class::ImageView][..],
            InfoType::Buffer => &[Class::Buffer],
            InfoType::TexelBuffer => &[Class::BufferView],
            InfoType::Structure => &[Class::AccelerationStructureKHR],
        };
        classes.iter().copied().zip(self.words).filter(|(_, handle)| *handle != 0)
    }
}

/// A `VkWriteDescriptorSet` of descriptors that are all of one kind, but for its set.
pub fn write_of(binding: u32, element: usize, descriptors: &[Descriptor]) -> Value {
    let kind = descriptors[0].kind;
    let element_of = |&Descriptor { words: [first, second, third], .. }| match info_type(kind) {
        InfoType::Image => make!(VkDescriptorImageInfo { sampler: first, imageView: second, imageLayout: third }),
        InfoType::Buffer => make!(VkDescriptorBufferInfo { buffer: first, offset: second, range: third }),
        InfoType::TexelBuffer | InfoType::Structure => Value::Handle(first),
    };
    let elements: Vec<_> = descriptors.iter().map(element_of).collect();
    let mut write = make!(VkWriteDescriptorSet { dstBinding: binding, dstArrayElement: element, descriptorType: kind });
    match info_type(kind) {
        InfoType::Image => set!(&mut write, VkWriteDescriptorSet { pImageInfo: elements }),
        InfoType::Buffer => set!(&mut write, VkWriteDescriptorSet { pBufferInfo: elements }),
        InfoType::TexelBuffer => set!(&mut write, VkWriteDescriptorSet { pTexelBufferView: elements }),
        InfoType::Structure => {
            let link = make!(VkWriteDescriptorSetAccelerationStructureKHR { pAccelerationStructures: elements });
            set!(&mut write, VkWriteDescriptorSet { pNext: link, descriptorCount: descriptors.len() })
        }
    }
    write
}

impl DescriptorWrite {
    unsafe fn of_write(write: &vk::WriteDescriptorSet) -> Self {
        let kind = write.descriptor_type;
        let (start, stride) = match info_type(kind) {
            _ if kind == Type::INLINE_UNIFORM_BLOCK => {
                // SAFETY: the chain is the program's.
                let block = unsafe { linked::<vk::WriteDescriptorSetInlineUniformBlock>(write.p_next) };
                (block.map_or(std::ptr::null(), |block| block.p_data.cast()), 1)
            }
            InfoType::Image => (write.p_image_info.cast(), size_of::<vk::DescriptorImageInfo>()),
            InfoType::Buffer => (write.p_buffer_info.cast(), size_of::<vk::DescriptorBufferInfo>()),
            InfoType::TexelBuffer => (write.p_texel_buffer_view.cast::<u8>(), size_of::<vk::BufferView>()),
            InfoType::Structure => {
                // SAFETY: the chain is the program's.
                let link = unsafe { linked::<vk::WriteDescriptorSetAccelerationStructureKHR>(write.p_next) };
                (link.map_or(std::ptr::null(), |link| link.p_acceleration_structures.cast()), size_of::<u64>())
            }
        };
        let count = if start.is_null() { 0 } else { write.descriptor_count as usize };
        Self { binding: write.dst_binding, element: write.dst_array_element, count, kind, start, stride }
    }

    fn of_entry(entry: &vk::DescriptorUpdateTemplateEntry, data: u64) -> Self {
        let (binding, element, kind) = (entry.dst_binding, entry.dst_array_element, entry.descriptor_type);
        let start = (data as *const u8).wrapping_add(entry.offset);
        Self { binding, element, count: entry.descriptor_count as usize, kind, start, stride: entry.stride }
    }

    unsafe fn descriptors(&self, newest_id: u64) -> impl Iterator<Item = Descriptor> {
        (0..self.count).map(move |index| {
            let address = self.start.wrapping_add(index * self.stride);
            // SAFETY: the program has an element of this type at each stride.
            let words = unsafe {
                match info_type(self.kind) {
                    InfoType::Buffer => address.cast::<[u64; 3]>().read_unaligned(),
                    InfoType::TexelBuffer | InfoType::Structure => [address.cast::<u64>().read_unaligned(), 0, 0],
                    InfoType::Image => {
                        let info = address.cast::<vk::DescriptorImageInfo>().read_unaligned();
                        let (sampler, view, layout) =
                            (info.sampler.as_raw(), info.image_view.as_raw(), info.image_layout.as_raw() as u32);
                        match self.kind {
                            Type::SAMPLER => [sampler, 0, 0],
                            Type::COMBINED_IMAGE_SAMPLER => [sampler, view, layout.into()],
                            _ => [0, view, layout.into()],
                        }
                    }
                }
            };
            // Null descriptors are equal whenever they were written.
            Descriptor { kind: self.kind, words, newest_id: if words[..2] == [0; 2] { 0 } else { newest_id } }
        })
    }
}

fn put(all: &mut Vec<u8>, first: usize, bytes: &[u8]) {
    all.resize(all.len().max(first + bytes.len()), 0);
    all[first..][..bytes.len()].copy_from_slice(bytes);
}

impl Set {
    /// Whether an element is a byte of an inline block, and its place.
    fn locate(&self, binding: u32, element: u32) -> Option<(bool, usize)> {
        let bindings = &self.layout.bindings;
        let binding = &bindings[bindings.binary_search_by_key(&binding, |binding| binding.number).ok()?];
        Some((binding.kind == Type::INLINE_UNIFORM_BLOCK, binding.first + element as usize))
    }

    unsafe fn write(&mut self, source: &DescriptorWrite, newest_id: u64) {
        self.updates += 1;
        // SAFETY: the source describes the program's own memory.
        unsafe {
            match self.locate(source.binding, source.element) {
                Some((true, first)) => put(&mut self.bytes, first, slice(source.start, source.count as u32)),
                Some((false, first)) => {
                    self.descriptors.put(first..first + source.count, source.descriptors(newest_id).map(Some))
                }
                None => {}
            }
        }
    }
}

impl Descriptors {
    pub(super) fn add(&mut self, object: &Arc<Object>) {
        if let Some(info) = VkDescriptorSetLayoutCreateInfo::of(&object.call) {
            let mut items: Vec<_> = info.pBindings().collect();
            items.sort_by_key(|item| item.binding());
            let mut ends = [0; 2];
            let binding = |item: VkDescriptorSetLayoutBinding| {
                let (count, end) = (
                    item.descriptorCount() as usize,
                    &mut ends[usize::from(item.descriptorType() == Type::INLINE_UNIFORM_BLOCK)],
                );
                let first = std::mem::replace(end, *end + count);
                LayoutBinding {
                    number: item.binding(),
                    kind: item.descriptorType(),
                    first,
                    count,
                    has_own_samplers: !item.pImmutableSamplers().is_empty(),
                }
            };
            let layout = Layout { object: Arc::clone(object), bindings: items.into_iter().map(binding).collect() };
            self.layouts.insert(object.handle, Arc::new(layout));
        } else if let Some(info) = VkDescriptorUpdateTemplateCreateInfo::of(&object.call) {
            let entry = |item: VkDescriptorUpdateTemplateEntry| vk::DescriptorUpdateTemplateEntry {
                dst_binding: item.dstBinding(),
                dst_array_element: item.dstArrayElement(),
                descriptor_count: item.descriptorCount(),
                descriptor_type: item.descriptorType(),
                offset: item.offset() as usize,
                stride: item.stride() as usize,
            };
            let entries = info.pDescriptorUpdateEntries().map(entry).collect();
            self.templates.insert(object.handle, Arc::new(Template { entries, bind_point: info.pipelineBindPoint() }));
        }
    }

    pub(super) fn remove(&mut self, class: Class, handle: u64) {
        match class {
            Class::DescriptorSetLayout => drop(self.layouts.remove(&handle)),
            Class::DescriptorUpdateTemplate => drop(self.templates.remove(&handle)),
            Class::DescriptorPool => {
                self.pools.remove(&handle).into_iter().flatten().for_each(|set| drop(self.sets.remove(&set)))
            }
            _ => {}
        }
    }

    pub(super) fn free(&mut self, handles: &[u64]) {
        for handle in handles {
            if let Some(pool) = self.sets.remove(handle).and_then(|set| self.pools.get_mut(&set.pool)) {
                pool.remove(handle);
            }
        }
    }

    fn copy(&mut self, copy: &vk::CopyDescriptorSet) -> Option<()> {
        let (source, count) = (self.sets.get(&copy.src_set.as_raw())?, copy.descriptor_count as usize);
        let (is_inline, first) = source.locate(copy.src_binding, copy.src_array_element)?;
        let [byte_count, count] = if is_inline { [count, 0] } else { [0, count] };
        let bytes: Vec<_> = (first..first + byte_count).map(|at| source.bytes.get(at).copied().unwrap_or(0)).collect();
        let descriptors: Vec<_> = (first..first + count).map(|index| source.descriptors.get(index)).collect();
        let target = self.sets.get_mut(&copy.dst_set.as_raw())?;
        target.updates += 1;
        match target.locate(copy.dst_binding, copy.dst_array_element)? {
            (true, first) => put(&mut target.bytes, first, &bytes),
            (false, first) => target.descriptors.put(first..first + count, descriptors.into_iter()),
        }
        Some(())
    }
}

pub(super) unsafe fn after(objects: &Mutex<Objects>, command: u32, args: &[u64]) {
    if !matches!(
        command,
        cmd::vkAllocateDescriptorSets | cmd::vkUpdateDescriptorSets | cmd::vkUpdateDescriptorSetWithTemplate
    ) {
        return;
    }
    let Objects { descriptors, last_id, .. } = &mut *lock(objects);
    // SAFETY: each argument is read as the type that its command gives it, and the outputs have been written.
    unsafe {
        if command == cmd::vkAllocateDescriptorSets {
            let info = &*(args[1] as *const vk::DescriptorSetAllocateInfo);
            let counts = linked::<vk::DescriptorSetVariableDescriptorCountAllocateInfo>(info.p_next);
            let counts =
                counts.map_or(&[][..], |counts| slice(counts.p_descriptor_counts, counts.descriptor_set_count));
            let (pool, layouts) = (info.descriptor_pool.as_raw(), slice(info.p_set_layouts, info.descriptor_set_count));
            for (index, handle) in slice(args[2] as *const u64, info.descriptor_set_count).iter().enumerate() {
                let Some(layout) = descriptors.layouts.get(&layouts[index].as_raw()).cloned() else { continue };
                *last_id += 1;
                let variable_count = counts.get(index).copied();
                let set = Set {
                    id: *last_id,
                    layout,
                    pool,
                    variable_count,
                    descriptors: DescriptorArray::default(),
                    bytes: Vec::new(),
                    updates: 0,
                };
                descriptors.sets.insert(*handle, set);
                descriptors.pools.entry(pool).or_default().insert(*handle);
            }
        } else if command == cmd::vkUpdateDescriptorSets {
            for write in slice(args[2] as *const vk::WriteDescriptorSet, args[1] as u32) {
                if let Some(set) = descriptors.sets.get_mut(&write.dst_set.as_raw()) {
                    set.write(&DescriptorWrite::of_write(write), *last_id);
                }
            }
            slice(args[4] as *const vk::CopyDescriptorSet, args[3] as u32)
                .iter()
                .for_each(|copy| _ = descriptors.copy(copy));
        } else if let (Some(set), Some(template)) =
            (descriptors.sets.get_mut(&args[1]), descriptors.templates.get(&args[2]))
        {
            template.entries.iter().for_each(|entry| set.write(&DescriptorWrite::of_entry(entry, args[3]), *last_id));
        }
    }
}

/// The plain `vkCmdPushDescriptorSet` that does the same as a push with a template. `None` for other commands.
pub unsafe fn pushed_with_template(objects: &Mutex<Objects>, command: u32, args: &[u64]) -> Option<Call> {
    let [template, layout, set, data] = match command {
        cmd::vkCmdPushDescriptorSetWithTemplate => [args[1], args[2], args[3], args[4]],
        cmd::vkCmdPushDescriptorSetWithTemplate2 => {
            // SAFETY: the program's own info.
            let info = unsafe { &*(args[1] as *const vk::PushDescriptorSetWithTemplateInfoKHR) };
            [info.descriptor_update_template.as_raw(), info.layout.as_raw(), info.set.into(), info.p_data as u64]
        }
        _ => return None,
    };
    let template = lock(objects).descriptors.templates.get(&template).cloned().expect("the template is live");
    let write = |entry: &vk::DescriptorUpdateTemplateEntry| {
        // SAFETY: the template describes the program's data.
        let descriptors: Vec<_> = unsafe { DescriptorWrite::of_entry(entry, data).descriptors(0).collect() };
        write_of(entry.dst_binding, entry.dst_array_element as usize, &descriptors)
    };
    let writes: Vec<_> = template.entries.iter().filter(|entry| entry.descriptor_count > 0).map(write).collect();
    Some(
        make!(vkCmdPushDescriptorSet(commandBuffer: args[0], pipelineBindPoint: template.bind_point, layout: layout, set: set, pDescriptorWrites: writes)),
    )
}
