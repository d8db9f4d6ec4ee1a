//! Writes into the setup what a replay needs to make descriptors again, and to tell whether its driver lays them out
//! alike.

use super::recognise::{Found, Holds};
use crate::descriptor_table::calls::heap_properties;
use crate::descriptor_table::{Entry, Subject};
use crate::snapshot::Recorder;
use crate::snapshot::buffers::size_of_buffer;
use crate::tracking::{Object, Objects};
use ash::vk::{DescriptorType as Type, Handle};
use retake_format::{Call, NoteKind, Section, Value};
use retake_vulkan_schema::descriptor_memory::{DESCRIPTOR_TYPES, binding_ranges, buffer_limits, buffer_properties};
use retake_vulkan_schema::handle::VkImageView;
use retake_vulkan_schema::view::{
    VkDescriptorSetLayoutCreateInfo, VkSamplerCreateInfo, VkSamplerCustomBorderColorIndexCreateInfoEXT,
};
use retake_vulkan_schema::{View, enumerant_name, group, make, set};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// What each binding of a set holds, and its bytes.
type Bindings = Arc<[(Holds, Range<u64>)]>;

#[derive(Default)]
pub struct Described {
    /// Once the limits of descriptor buffers are written: whether a combined image and sampler stays whole in an array.
    keeps_combined_whole: Option<bool>,
    has_heap_limits: bool,
    /// By id.
    set_layouts: FxHashMap<u64, Bindings>,
    border_colours: FxHashMap<u32, Value>,
}

impl Recorder {
    pub(super) fn describe_buffer_limits(&mut self) {
        if self.descriptor_memory.described.keeps_combined_whole.is_none() {
            // SAFETY: the program has used the extension on this device.
            let own = unsafe { buffer_properties(&self.device.instance.api, self.device.physical) };
            self.descriptor_memory.described.keeps_combined_whole =
                Some(own.combined_image_sampler_descriptor_single_array != 0);
            self.write_limits(&buffer_limits(&own));
        }
    }

    pub(super) fn describe_heap_limits(&mut self) {
        if !std::mem::replace(&mut self.descriptor_memory.described.has_heap_limits, true) {
            self.write_limits(&heap_properties(&Arc::clone(&self.device)).limits);
        }
    }

    fn write_limits(&mut self, limits: &[(String, u64)]) {
        for (name, value) in limits {
            self.recording.call(Section::Setup, &make!(retakeDescriptorLimit(pName: name.as_str(), value: *value)));
        }
    }

    /// `None` if the layout is not for descriptor buffers.
    pub(super) fn describe_set_layout(&mut self, objects: &mut Objects, layout: &Arc<Object>) -> Option<Bindings> {
        if let Some(bindings) = self.descriptor_memory.described.set_layouts.get(&layout.id) {
            return Some(Arc::clone(bindings));
        }
        let (offsets, info) =
            objects.descriptor_memory.offsets(layout).zip(VkDescriptorSetLayoutCreateInfo::of(&layout.call))?;
        let mut call = make!(retakeSetLayoutOffsets(layout: layout.handle, size: offsets.size, pOffsets: offsets.bindings.clone()));
        self.rename(objects, &mut call, std::slice::from_ref(layout));
        self.recording.call(Section::Setup, &call);
        let is_combined_array =
            info.pBindings().any(|it| it.descriptorType() == Type::COMBINED_IMAGE_SAMPLER && it.descriptorCount() > 1);
        if is_combined_array && self.descriptor_memory.described.keeps_combined_whole == Some(false) {
            let detail = "this driver has a program split each in two, and the halves are not recognised";
            self.note(NoteKind::Unsupported, "arrays of combined image samplers in descriptor buffers", detail);
        }
        let ranges = binding_ranges(info, offsets.bindings.iter().copied(), offsets.size).into_iter();
        let bindings: Bindings =
            ranges.map(|(binding, range)| (Holds::Binding(binding.descriptorType()), range)).collect();
        self.descriptor_memory.described.set_layouts.insert(layout.id, Arc::clone(&bindings));
        Some(bindings)
    }

    /// Describes the descriptors that have been given numbers since the last call.
    pub(super) fn describe_found(&mut self, objects: &mut Objects) {
        for found in self.descriptor_memory.recogniser.take_found() {
            let kind = found.entry.description.kind;
            if !DESCRIPTOR_TYPES.contains(&kind) {
                let name = enumerant_name(group::VkDescriptorType, kind.as_raw() as u64);
                self.note(NoteKind::Unsupported, name, "it is not replayed from a descriptor buffer or a heap");
            }
            let call = self.description(objects, &found);
            self.recording.call(Section::Setup, &call);
        }
    }

    fn description(&mut self, objects: &mut Objects, Found { number, entry, place }: &Found) -> Call {
        let (kind, is_for_heap, size) = (entry.description.kind, entry.description.is_for_heap, entry.bytes.len());
        let mut call =
            make!(retakeDescriptor(number: *number, descriptorType: kind, isForHeap: is_for_heap, size: size));
        let mut image = None;
        match (entry.description.subject, place) {
            (Subject::Objects { sampler, view, layout }, _) => {
                set!(&mut call, retakeDescriptor { sampler: sampler, imageView: view, imageLayout: layout });
                image = VkImageView(view).info(objects).map(|view| view.image().0);
            }
            (Subject::Range { range, format, .. }, Some((buffer, offset))) => {
                let range = range.min(size_of_buffer(buffer) - offset);
                set!(
                    &mut call,
                    retakeDescriptor { buffer: buffer.handle, offset: *offset, range: range, format: format }
                );
                self.descriptor_memory.reach.add_buffer_range(buffer, *offset, range, kind);
            }
            (Subject::AccelerationStructure(address), _) => {
                self.mention_structure_at(objects, address);
                set!(&mut call, retakeDescriptor { accelerationStructure: address })
            }
            _ => {}
        }
        self.rename(objects, &mut call, &[]);
        if let Subject::ViewInfo { image: viewed, layout } = entry.description.subject {
            let view = self.stand_in(
                objects,
                entry,
                |device, info| make!(vkCreateImageView(device: device, pCreateInfo: info)),
            );
            set!(&mut call, retakeDescriptor { imageView: view, imageLayout: layout });
            image = Some(viewed);
        } else if entry.description.subject == Subject::SamplerInfo {
            self.describe_border_colour(objects, entry);
            let sampler =
                self.stand_in(objects, entry, |device, info| make!(vkCreateSampler(device: device, pCreateInfo: info)));
            set!(&mut call, retakeDescriptor { sampler: sampler });
        }
        // Where in the submit the descriptor is read is not known, so that may be before the image is discarded.
        image.and_then(|image| self.mentions.submit.discarded.remove(&image));
        call
    }

    /// Makes the view or the sampler that a heap does without, so that all descriptors are described alike.
    fn stand_in(&mut self, objects: &mut Objects, entry: &Entry, creation: fn(u64, &Value) -> Call) -> u64 {
        let (info, unknown) = entry.info.as_deref().expect("an entry of this subject has an info");
        let (mut call, id) = (creation(self.device.api.handle().as_raw(), info), objects.new_id());
        self.note_unknown(unknown);
        self.rename(objects, &mut call, &[]);
        call.args.last_mut().into_iter().for_each(|output| *output = Value::Handle(id));
        self.recording.call(Section::Setup, &call);
        id
    }

    fn describe_border_colour(&mut self, objects: &Objects, entry: &Entry) {
        let sampler = entry.info.as_deref().and_then(|(info, _)| VkSamplerCreateInfo::of(info));
        let index =
            sampler.and_then(View::chained::<VkSamplerCustomBorderColorIndexCreateInfoEXT>).map(|it| it.index());
        let Some((&index, colour)) = index.and_then(|it| objects.descriptor_memory.border_colours.get_key_value(&it))
        else {
            return;
        };
        match self.descriptor_memory.described.border_colours.insert(index, colour.clone()) {
            None => self.recording.call(Section::Setup, &make!(retakeBorderColor(index: index, pBorderColor: colour))),
            Some(earlier) if earlier == *colour => {}
            Some(_) => {
                let detail = "the frame gives its index to a second colour, and the replay has only the first";
                self.note(NoteKind::Unsupported, format!("custom border colour {index}"), detail);
            }
        }
    }
}
