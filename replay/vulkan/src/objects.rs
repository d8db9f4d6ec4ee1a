//! The replay's objects, by their ids in the capture. All are made before the first pass, and live until the last.

use crate::addresses::Addresses;
use crate::bounds::{binding_counts, set_layout};
use crate::checked_script::CheckedScript;
use crate::device::Device;
use ash::vk::{self, DescriptorType, Handle};
use retake_format::{BlobId, Call, Note, Value};
use retake_replay::Error;
use retake_vulkan_schema::images::ImageShape;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::{COMMANDS, Class, Fields, Kind, NULL, Prepared, Resolver, Role, make, st};
use retake_vulkan_transfer::Image;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// Ids of the replayer's own objects count down from here.
pub const OWN_IDS: u64 = u64::MAX;
/// Larger arrays of descriptors are made for descriptor indexing, whose drivers take holes.
const MAX_FILLED_DESCRIPTORS: u64 = 4096;

pub struct Objects<'a> {
    pub device: &'a Device,
    pub source: &'a CheckedScript<'a>,
    /// Each with its handle and the call that made it here.
    made: HashMap<(Class, u64), (u64, Call)>,
    order: Vec<(Class, u64)>,
    /// Objects of the replayer's own, by a description of what they are for.
    variants: HashMap<String, u64>,
    pub addresses: Addresses,
    /// Buffers and images that share memory with another.
    pub aliased: HashSet<(Class, u64)>,
    pub notes: BTreeSet<Note>,
}

impl<'a> Objects<'a> {
    pub fn new(device: &'a Device, source: &'a CheckedScript<'a>) -> Self {
        let (made, order, variants, addresses, aliased, notes) = Default::default();
        Self { device, source, made, order, variants, addresses, aliased, notes }
    }

    /// Writes a call out for this replay's objects and addresses.
    pub fn prepare(&self, call: &Call) -> Result<Prepared, Error> {
        let mut call = Cow::Borrowed(call);
        if !self.addresses.is_empty() {
            let offset = call.u64("offset") | call.u64("dstOffset") | call.info().u64("offset");
            call.to_mut().visit_mut(&mut |field, value| {
                if field.kind == Kind::Data
                    && field.name != "pCode"
                    && let Ok(bytes @ [_, ..]) = self.source.bytes(value)
                {
                    *value = Value::Bytes(self.addresses.relocate(bytes, offset).into_owned());
                }
            });
        }
        Prepared::new(&call, self).map_err(|fault| Error::Invalid(fault.to_string()))
    }

    /// Makes the object that a call names as its output.
    pub fn create(&mut self, call: Call) -> Result<u64, Error> {
        let key = call.created().filter(|key| !self.made.contains_key(key));
        let key = key.ok_or_else(|| {
            Error::Invalid(format!("{} has no new name to make", COMMANDS[call.command as usize].name))
        })?;
        let handle = self.device.call(&self.prepare(&call)?)?;
        self.made.insert(key, (handle, call));
        self.order.push(key);
        Ok(key.1)
    }

    /// Makes an object of the replayer's own, and returns its id.
    pub fn create_own(&mut self, mut call: Call) -> Result<u64, Error> {
        let id = Value::Handle(OWN_IDS - self.order.len() as u64);
        call.args.last_mut().into_iter().for_each(|output| *output = id.clone());
        self.create(call)
    }

    /// The id that `make` gave the first time that it was asked for under this key.
    pub fn cached(&mut self, key: String, make: impl FnOnce(&mut Self) -> Result<u64, Error>) -> Result<u64, Error> {
        if let Some(id) = self.variants.get(&key) {
            return Ok(*id);
        }
        let id = make(self)?;
        Ok(*self.variants.entry(key).or_insert(id))
    }

    /// A graphics pipeline with `edit` applied to its info and to those of its libraries. `purpose` names the edit.
    pub fn pipeline_variant(
        &mut self,
        pipeline: u64,
        purpose: &str,
        edit: &mut dyn FnMut(&mut Self, &mut Value) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        self.cached(format!("pipeline {pipeline}: {purpose}"), |objects| {
            let original = objects.creation(Class::Pipeline, pipeline).cloned();
            let original = original.ok_or_else(|| Error::Invalid(format!("VkPipeline {pipeline} does not exist")))?;
            let mut info = original.info().clone();
            edit(objects, &mut info)?;
            for library in info
                .chained_mut(st::VkPipelineLibraryCreateInfoKHR)
                .map_or(&mut [][..], |linked| linked.items_mut("pLibraries"))
            {
                *library = Value::Handle(objects.pipeline_variant(library.as_u64().unwrap_or(0), purpose, edit)?);
            }
            if info == *original.info() {
                Ok(pipeline)
            } else {
                objects.create_own(original.with("pCreateInfos", [info]))
            }
        })
    }

    /// The infos of a pipeline and of the libraries that it links.
    pub fn pipeline_parts(&self, pipeline: u64) -> Vec<&Value> {
        let (mut parts, mut waiting, mut seen) = (Vec::new(), vec![pipeline], HashSet::new());
        while let Some(next) = waiting.pop() {
            let info = self.info(Class::Pipeline, next);
            waiting.extend(
                info.chained(st::VkPipelineLibraryCreateInfoKHR)
                    .numbers("pLibraries")
                    .filter(|library| seen.insert(*library)),
            );
            parts.push(info);
        }
        parts
    }

    /// A framebuffer for this pass and these views. Making them here also does away with imageless ones.
    pub fn framebuffer(&mut self, pass: u64, views: &[u64], captured: &Value) -> Result<u64, Error> {
        let [width, height, layers] = ["width", "height", "layers"].map(|name| captured.u32(name));
        self.cached(format!("framebuffer {pass} {views:?} {width} {height} {layers}"), |objects| {
            let info = make!(VkFramebufferCreateInfo {
                renderPass: pass,
                pAttachments: views.to_vec(),
                width: width,
                height: height,
                layers: layers
            });
            objects.create_own(make!(vkCreateFramebuffer(pCreateInfo: info)))
        })
    }

    /// Allocates a set from a pool of its own, since the program may have reset and reused its pools within the frame.
    pub fn allocate_set(&mut self, mut call: Call) -> Result<(), Error> {
        let (script, set) = (self.source.script, call.u64("pDescriptorSets"));
        let layout = set_layout(script, set);
        let mut counts = BTreeMap::from([(0, 1)]);
        for (binding, count) in binding_counts(script, set).filter(|(_, count)| *count > 0) {
            *counts.entry(binding.u32("descriptorType")).or_default() += count;
        }
        let sizes: Vec<_> = counts
            .iter()
            .map(|(kind, count)| make!(VkDescriptorPoolSize { r#type: *kind, descriptorCount: *count }))
            .collect();
        let mut pool = make!(VkDescriptorPoolCreateInfo { maxSets: 1, pPoolSizes: sizes });
        if layout.has_bits("flags", vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL) {
            pool.set("flags", vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND);
        }
        if counts.contains_key(&(DescriptorType::INLINE_UNIFORM_BLOCK.as_raw() as u32)) {
            pool.chain(make!(VkDescriptorPoolInlineUniformBlockCreateInfo {
                maxInlineUniformBlockBindings: layout.get("bindingCount")
            }));
        }
        let pool = self.create_own(make!(vkCreateDescriptorPool(pCreateInfo: pool)))?;
        call.info_mut().into_iter().for_each(|info| info.set("descriptorPool", pool));
        self.create(call)?;
        self.fill_samplers(set)
    }

    /// A capture leaves out descriptors whose objects are gone, and lavapipe 22 crashes on binding a set with a sampler
    /// that was never written, even if nothing uses it.
    fn fill_samplers(&mut self, set: u64) -> Result<(), Error> {
        for (binding, count) in binding_counts(self.source.script, set) {
            let kinds = [DescriptorType::SAMPLER, DescriptorType::COMBINED_IMAGE_SAMPLER];
            let is_sampler =
                kinds.iter().any(|kind| binding.is("descriptorType", *kind)) && !binding.has("pImmutableSamplers");
            if is_sampler && (1..=MAX_FILLED_DESCRIPTORS).contains(&count) {
                let write = make!(VkWriteDescriptorSet {
                    dstSet: set,
                    dstBinding: binding.get("binding"),
                    descriptorType: binding.get("descriptorType"),
                    pImageInfo: vec![self.placeholder()?; count as usize],
                });
                self.device.call(&self.prepare(&make!(vkUpdateDescriptorSets(pDescriptorWrites: [write])))?)?;
            }
        }
        Ok(())
    }

    fn placeholder(&mut self) -> Result<Value, Error> {
        let sampler = self.cached("placeholder sampler".into(), |objects| {
            objects.create_own(make!(vkCreateSampler(pCreateInfo: make!(VkSamplerCreateInfo {}))))
        })?;
        let view = self.cached("placeholder view".into(), |objects| {
            let image = objects.create_own(crate::script_builder::image(1, vk::ImageUsageFlags::SAMPLED))?;
            crate::resources::give_memory(objects, &[(Class::Image, image)])?;
            objects.create_own(crate::script_builder::view(image))
        })?;
        Ok(make!(VkDescriptorImageInfo { sampler: sampler, imageView: view, imageLayout: vk::ImageLayout::GENERAL }))
    }

    pub fn creation(&self, class: Class, id: u64) -> Option<&Call> {
        self.made.get(&(class, id)).map(|(_, call)| call)
    }

    pub fn vk<H: Handle>(&self, class: Class, id: u64) -> Result<H, Error> {
        self.handle(class, id)
            .map(H::from_raw)
            .ok_or_else(|| Error::Invalid(format!("Vk{class:?} {id} does not exist")))
    }

    pub fn image(&self, id: u64) -> Result<Image, Error> {
        let (handle, shape) = (self.vk(Class::Image, id)?, ImageShape::new(self.info(Class::Image, id)));
        Ok(Image {
            handle,
            shape: shape.ok_or_else(|| Error::Invalid(format!("VkImage {id} has an impossible shape")))?,
        })
    }
}

impl Resolver for Objects<'_> {
    fn handle(&self, class: Class, id: u64) -> Option<u64> {
        self.made.get(&(class, id)).map(|(handle, _)| *handle)
    }

    fn blob(&self, id: BlobId) -> Option<&[u8]> {
        self.source.capture?.blob(id).ok()
    }
}

impl Creations for Objects<'_> {
    fn info(&self, class: Class, id: u64) -> &Value {
        self.creation(class, id).map_or(&NULL, Fields::info)
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        for key in self.order.iter().rev() {
            if key.0 == Class::Pipeline {
                self.device.retired.borrow_mut().push(vk::Pipeline::from_raw(self.made[key].0));
                continue;
            }
            let destroys = |command: &retake_vulkan_schema::Command| {
                command.role == Role::Destroy && command.fields[1].kind == Kind::Handle(key.0)
            };
            let Some(command) = COMMANDS.iter().position(destroys) else { continue };
            if let Ok(function) = self.device.function(command as u32) {
                // SAFETY: each job has ended, and every such command takes a device, a handle and an allocator.
                unsafe {
                    (COMMANDS[command].call)(function, &[self.device.api.handle().as_raw(), self.made[key].0, 0])
                };
            }
        }
    }
}
