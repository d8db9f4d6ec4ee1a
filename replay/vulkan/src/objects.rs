//! The replay's objects, by their ids in the capture. All are made before the first pass, and live until the last.

use crate::addresses::{Addresses, Holder};
use crate::checked_script::CheckedScript;
use crate::device::Device;
use ash::vk::{self, Handle};
use retake_format::{BlobId, Call, Note, Value};
use retake_replay::Error;
use retake_vulkan_schema::handle::VkImage;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::view::{
    PushConstants, VkGraphicsPipelineCreateInfo, VkMemoryAllocateInfo, VkPushDataInfoEXT, VkRenderPassBeginInfo,
    vkCmdUpdateBuffer,
};
use retake_vulkan_schema::{
    COMMANDS, Class, Fields, Kind, NULL, Prepared, Resolver, Role, View, field, field_mut, make, set, st,
};
use retake_vulkan_transfer::Image;
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Ids of the replayer's own objects count down from here.
pub const OWN_IDS: u64 = u64::MAX;

/// What a framebuffer is made of.
#[derive(Debug)]
pub struct Attachments {
    pub views: Vec<u64>,
    /// The width, the height and the layers.
    pub size: [u32; 3],
}

impl Attachments {
    pub fn of(objects: &dyn Creations, begin: VkRenderPassBeginInfo) -> Result<Self, Error> {
        let found = begin.framebuffer().info(objects).zip(begin.attached_views(objects));
        let (info, views) = found.ok_or_else(|| Error::Invalid("the framebuffer does not exist".into()))?;
        Ok(Self {
            views: views.iter().map(|view| view.0).collect(),
            size: [info.width(), info.height(), info.layers()],
        })
    }
}

pub struct Objects<'a> {
    pub device: &'a Device,
    pub source: &'a CheckedScript<'a>,
    /// Each with its handle and the call that made it here.
    made: HashMap<(Class, u64), (u64, Call)>,
    order: Vec<(Class, u64)>,
    /// What descriptor sets are given in place of some views and samplers, while an edit is tried.
    pub in_sets: crate::edits::Substitutes,
    /// Objects of the replayer's own, by a description of what they are for.
    variants: HashMap<String, u64>,
    pub addresses: Addresses,
    /// Buffers and images that share memory with another.
    pub aliased: HashSet<(Class, u64)>,
    /// Those of the images that only a shader's write to a buffer could change.
    pub covered: HashSet<u64>,
    pub parted: crate::sharing::PartedBuffers,
    pub sparse_runs: Vec<crate::sparse::Run>,
    pub notes: BTreeSet<Note>,
    pub rays: crate::rays::Rays,
}

impl<'a> Objects<'a> {
    pub fn new(device: &'a Device, source: &'a CheckedScript<'a>) -> Self {
        let (made, order, variants, addresses, aliased, notes) = Default::default();
        let (covered, parted, sparse_runs, rays, in_sets) = Default::default();
        Self {
            device,
            source,
            made,
            order,
            variants,
            addresses,
            aliased,
            covered,
            parted,
            sparse_runs,
            notes,
            rays,
            in_sets,
        }
    }

    /// Writes a call out for this replay's objects and addresses.
    pub fn prepare(&self, call: &Call) -> Result<Prepared, Error> {
        let call = if self.addresses.guesses() { Cow::Owned(self.relocated(call)?) } else { Cow::Borrowed(call) };
        Prepared::new(&call, self).map_err(|fault| {
            // A blob that cannot be read looks to the writer like one that is not there.
            let mut unread = None;
            call.visit(&mut |_, value| unread = unread.take().or_else(|| self.source.bytes(value).err()));
            unread.unwrap_or_else(|| Error::Invalid(fault.to_string()))
        })
    }

    /// The same for a call whose addresses are this replay's already.
    pub fn prepare_unmoved(&self, call: &Call) -> Result<Prepared, Error> {
        struct Unmoved<'u>(&'u dyn Resolver);
        impl Resolver for Unmoved<'_> {
            fn handle(&self, class: Class, id: u64) -> Option<u64> {
                self.0.handle(class, id)
            }
            fn blob(&self, id: BlobId) -> Option<&[u8]> {
                self.0.blob(id)
            }
        }
        Prepared::new(call, &Unmoved(self)).map_err(|fault| Error::Invalid(fault.to_string()))
    }

    /// A call with the device addresses in its data moved.
    fn relocated(&self, call: &Call) -> Result<Call, Error> {
        let pushed = PushConstants::of(call).map(|push| push.offset());
        let pushed = pushed.or(VkPushDataInfoEXT::of(call).map(|push| push.offset()));
        let pushed = pushed.map(|offset| (Holder::PushConstants, offset.into()));
        let updated = vkCmdUpdateBuffer::of(call).map(|it| (Holder::Buffer(it.dstBuffer().0), it.dstOffset()));
        let (holder, offset) = pushed.or(updated).unwrap_or((Holder::Other, 0));
        let (mut call, mut result) = (call.clone(), Ok(()));
        call.visit_mut(&mut |field, value| {
            if field.kind == Kind::Data && field.name != field::pCode {
                match self.source.bytes(value) {
                    Ok([]) => {}
                    Ok(bytes) => *value = Value::Bytes(self.addresses.relocate(holder, bytes, offset).into_owned()),
                    Err(error) => result = Err(error),
                }
            }
        });
        result.map(|()| call)
    }

    /// Makes the object that a call names as its output.
    pub fn create(&mut self, call: Call) -> Result<u64, Error> {
        let key = call.created().filter(|key| !self.made.contains_key(key));
        let key = key.ok_or_else(|| {
            Error::Invalid(format!("{} has no new name to make", COMMANDS[call.command as usize].name))
        })?;
        let handle = self.device.call(&self.prepare(&call)?)?;
        Ok(self.insert(key, handle, call))
    }

    /// Takes over an object under this class and id, and returns the id.
    pub fn insert(&mut self, key: (Class, u64), handle: u64, call: Call) -> u64 {
        self.made.insert(key, (handle, call));
        self.order.push(key);
        key.1
    }

    /// Makes an object of the replayer's own, and returns its id.
    pub fn create_own(&mut self, mut call: Call) -> Result<u64, Error> {
        let id = Value::Handle(OWN_IDS - self.order.len() as u64);
        call.args.last_mut().into_iter().for_each(|output| *output = id.clone());
        self.create(call)
    }

    /// Takes over an object that a call like this one has made, with structures that the tables lack. Returns its id.
    pub fn adopt(&mut self, class: Class, handle: impl Handle, call: Call) -> u64 {
        self.insert((class, OWN_IDS - self.order.len() as u64), handle.as_raw(), call)
    }

    /// The id that `make` gave the first time that it was asked for under this key.
    pub fn cached(&mut self, key: String, make: impl FnOnce(&mut Self) -> Result<u64, Error>) -> Result<u64, Error> {
        if let Some(id) = self.variants.get(&key) {
            return Ok(*id);
        }
        let id = make(self)?;
        Ok(*self.variants.entry(key).or_insert(id))
    }

    /// A pipeline with `edit` applied to its info and to those of its libraries. `purpose` names the edit.
    pub fn pipeline_variant(
        &mut self,
        pipeline: u64,
        purpose: &str,
        edit: &mut dyn FnMut(&mut Self, &mut Value) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        self.cached(format!("pipeline {pipeline}: {purpose}"), |objects| {
            let original = objects.creation(Class::Pipeline, pipeline);
            let mut call =
                original.cloned().ok_or_else(|| Error::Invalid(format!("VkPipeline {pipeline} does not exist")))?;
            let mut info = call.info().clone();
            edit(objects, &mut info)?;
            if let Some(linked) = info.chained_mut(st::VkPipelineLibraryCreateInfoKHR) {
                for library in field_mut!(linked, VkPipelineLibraryCreateInfoKHR.pLibraries).items() {
                    if let Value::Handle(id) = library {
                        *id = objects.pipeline_variant(*id, purpose, edit)?;
                    }
                }
            }
            if info == *call.info() {
                return Ok(pipeline);
            }
            let call = match VkGraphicsPipelineCreateInfo::of(&info) {
                Some(_) => {
                    set!(&mut call, vkCreateGraphicsPipelines { pCreateInfos: [info] });
                    call
                }
                None => make!(vkCreateComputePipelines(pCreateInfos: [info])),
            };
            objects.create_own(call).map_err(|error| match error {
                Error::Driver(problem) => {
                    Error::Driver(format!("{problem}, for a variant of VkPipeline {pipeline} ({purpose})"))
                }
                other => other,
            })
        })
    }

    /// A framebuffer for this pass. Making them here also does away with imageless ones.
    pub fn framebuffer(&mut self, pass: u64, attachments: Attachments) -> Result<u64, Error> {
        self.cached(format!("framebuffer {pass} {attachments:?}"), |objects| {
            let Attachments { views, size: [width, height, layers] } = attachments;
            let info = make!(VkFramebufferCreateInfo {
                renderPass: pass,
                pAttachments: views,
                width: width,
                height: height,
                layers: layers
            });
            objects.create_own(make!(vkCreateFramebuffer(pCreateInfo: info)))
        })
    }

    /// The type and the bytes of each block of memory.
    pub fn allocations(&self) -> impl Iterator<Item = (u32, u64)> {
        let infos = self.made.values().filter_map(|(_, call)| VkMemoryAllocateInfo::of(call));
        infos.map(|info| (info.memoryTypeIndex(), info.allocationSize()))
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
        let (handle, shape) = (self.vk(Class::Image, id)?, VkImage(id).shape(self));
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

    fn address(&self, captured: u64) -> u64 {
        // Fields that the driver ignores may hold anything.
        self.addresses.moved(captured).unwrap_or(captured)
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
