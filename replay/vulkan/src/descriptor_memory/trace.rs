//! Gives a changed shader Retake's storage buffer, where its pipeline can bind no descriptor set.

use super::{layout, remake};
use crate::bound::Bound;
use crate::objects::Objects;
use crate::{failed, own_objects, resources};
use ash::vk::{self, BufferUsageFlags as Usage, DescriptorType as Type, ShaderStageFlags};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_replay::listing::trace::BUFFER_BYTES;
use retake_vulkan_schema::view::{PipelineCreateInfo, VkShaderDescriptorSetAndBindingMappingInfoEXT};
use retake_vulkan_schema::view::{
    VkComputePipelineCreateInfo, VkDescriptorSetAndBindingMappingEXT, VkGraphicsPipelineCreateInfo,
    VkPipelineCreateFlags2CreateInfo, VkPipelineShaderStageCreateInfo, retakeDescriptor, vkCmdBindDescriptorBuffersEXT,
};
use retake_vulkan_schema::{Class, Fields, View, field, make, set, st};

const HEAP_PIPELINE: u64 = 1 << 36;
const SOURCE_PUSH_ADDRESS: u32 = 6;
const ANY_RESOURCE: u32 = 0x7fff_ffff;

/// Where a pipeline's descriptors lie.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Sets,
    Buffers,
    Heaps,
}

impl Storage {
    /// Of the pipeline that these infos make.
    pub fn of(parts: &[&Value]) -> Self {
        let flags = |part: &Value| {
            let graphics =
                VkGraphicsPipelineCreateInfo::of(part).and_then(View::chained::<VkPipelineCreateFlags2CreateInfo>);
            let wide = graphics.or_else(|| VkComputePipelineCreateInfo::of(part)?.chained());
            wide.map(|it| it.flags().as_raw()).or(PipelineCreateInfo::of(part).map(|it| it.flags().as_raw().into()))
        };
        match parts.iter().filter_map(|part| flags(part)).fold(0, |all, flags| all | flags) {
            flags if flags & HEAP_PIPELINE != 0 => Self::Heaps,
            flags if flags & vk::PipelineCreateFlags2KHR::DESCRIPTOR_BUFFER_EXT.as_raw() != 0 => Self::Buffers,
            _ => Self::Sets,
        }
    }
}

fn refusal(why: &str) -> Error {
    Error::Request(why.into())
}

/// Retake's buffer in a descriptor buffer of its own, which is bound after the game's.
pub struct TraceBinding {
    pub set_layout: u64,
    /// Its addresses are this replay's.
    pub bind: Call,
    pub index: u32,
}

impl TraceBinding {
    pub fn new(objects: &mut Objects, bound: &Bound, traces: u64) -> Result<Self, Error> {
        let limits = layout::of_buffers(objects.device).ok_or_else(|| objects.device.lacks(field::descriptorBuffer))?;
        let game = bound.descriptor_buffers().and_then(vkCmdBindDescriptorBuffersEXT::of);
        let mut infos = Vec::new();
        for info in game.into_iter().flat_map(|bind| bind.pBindingInfos()) {
            let mut moved = info.to_value();
            let address = objects.addresses.moved(info.address()).unwrap_or(info.address());
            set!(&mut moved, VkDescriptorBufferBindingInfoEXT { address: address });
            infos.push(moved);
        }
        let index = infos.len() as u32;
        if index >= limits.max_descriptor_buffer_bindings.min(limits.max_resource_descriptor_buffer_bindings) {
            return Err(refusal("the game leaves no binding free for one more descriptor buffer"));
        }
        let binding = make!(VkDescriptorSetLayoutBinding {
            descriptorType: Type::STORAGE_BUFFER,
            descriptorCount: 1,
            stageFlags: ShaderStageFlags::ALL
        });
        let flags = vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT;
        let info = make!(VkDescriptorSetLayoutCreateInfo { flags: flags, pBindings: [binding] });
        let set_layout =
            own_objects::once(objects, "trace buffer's set", make!(vkCreateDescriptorSetLayout(pCreateInfo: info)))?;
        let usage = Usage::RESOURCE_DESCRIPTOR_BUFFER_EXT | Usage::SHADER_DEVICE_ADDRESS | Usage::TRANSFER_DST;
        let buffer = objects.cached("trace buffer's descriptor".into(), |objects| {
            let is_robust = objects.device.offers.has(field::robustBufferAccess);
            let size = if is_robust { limits.robust_storage_buffer_descriptor_size } else { limits.storage_buffer_descriptor_size };
            let described = make!(retakeDescriptor(descriptorType: Type::STORAGE_BUFFER, size: size, buffer: traces, range: BUFFER_BYTES));
            let bytes = remake::descriptor(objects, retakeDescriptor::of(&described).expect("it is one"))?;
            filled_buffer(objects, set_layout, usage, &bytes)
        })?;
        infos.push(make!(VkDescriptorBufferBindingInfoEXT {
            address: remake::address_of(objects, buffer)?,
            usage: usage
        }));
        Ok(Self { set_layout, bind: make!(vkCmdBindDescriptorBuffersEXT(pBindingInfos: infos)), index })
    }
}

/// A buffer with one set in it, whose first binding holds `descriptor`.
fn filled_buffer(objects: &mut Objects, set_layout: u64, usage: Usage, descriptor: &[u8]) -> Result<u64, Error> {
    let (device, layout) = (objects.device, objects.vk(Class::DescriptorSetLayout, set_layout)?);
    let functions = ash::ext::descriptor_buffer::Device::new(&device.instance.api, &device.api);
    // SAFETY: the layout is live, and is for descriptor buffers.
    let (size, offset) = unsafe {
        (
            functions.get_descriptor_set_layout_size(layout),
            functions.get_descriptor_set_layout_binding_offset(layout, 0),
        )
    };
    let buffer = objects
        .create_own(make!(vkCreateBuffer(pCreateInfo: make!(VkBufferCreateInfo { size: size, usage: usage }))))?;
    resources::give_memory(objects, &[(Class::Buffer, buffer)])?;
    let mut job = device.job(device.family)?;
    // SAFETY: the buffer is live, and a set has room for its binding.
    unsafe { job.write_buffer(objects.vk(Class::Buffer, buffer)?, offset, descriptor) }
        .map_err(failed("filling a buffer"))?;
    device.run(&mut job).map(|()| buffer)
}

/// Retake's buffer behind an address in the last bytes of the push data.
pub struct TraceMapping {
    /// One that the game's mappings leave free.
    pub set: u32,
    /// Its address is this replay's.
    pub push: Call,
    offset: u64,
}

impl TraceMapping {
    pub fn new(objects: &Objects, bound: &Bound, traces: u64) -> Result<Self, Error> {
        let heaps = layout::of_heaps(objects.device).ok_or_else(|| objects.device.lacks(field::descriptorHeap))?;
        let offset = (heaps.max_push_data_size / 8).saturating_sub(1) * 8;
        if bound.push_constants(objects.source)?.len() as u64 > offset {
            return Err(refusal("the game leaves no push data free for the address of a buffer"));
        }
        let mut taken = Vec::new();
        for part in bound.parts(objects) {
            part.visit(&mut |_, it| {
                taken.extend(VkDescriptorSetAndBindingMappingEXT::of(it).map(|it| it.descriptorSet()))
            });
        }
        let address = remake::address_of(objects, traces)?.to_le_bytes();
        let info = make!(VkPushDataInfoEXT {
            offset: offset,
            data: make!(VkHostAddressRangeConstEXT { address: &address[..] })
        });
        let set = (0..).find(|set| !taken.contains(set)).expect("a pipeline has fewer mappings than there are sets");
        Ok(Self { set, push: make!(vkCmdPushDataEXT(pPushDataInfo: info)), offset })
    }

    /// Adds the mapping to each stage of a pipeline's info.
    pub fn add_to(&self, info: &mut Value) {
        let own = make!(VkDescriptorSetAndBindingMappingEXT {
            descriptorSet: self.set,
            bindingCount: 1,
            resourceMask: ANY_RESOURCE,
            source: SOURCE_PUSH_ADDRESS,
            pushAddressOffset: self.offset
        });
        info.visit_mut(&mut |_, stage| {
            let Some(old) = VkPipelineShaderStageCreateInfo::of(stage) else { return };
            let game = old
                .chained::<VkShaderDescriptorSetAndBindingMappingInfoEXT>()
                .into_iter()
                .flat_map(|it| it.pMappings());
            let mappings = Vec::from_iter(game.map(View::to_value).chain([own.clone()]));
            stage.unchain(st::VkShaderDescriptorSetAndBindingMappingInfoEXT);
            stage.chain(make!(VkShaderDescriptorSetAndBindingMappingInfoEXT { pMappings: mappings }));
        });
    }
}
