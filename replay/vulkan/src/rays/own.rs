//! The replay's own buffers and dispatches, which work by device address alone.

use crate::objects::Objects;
use crate::{failed, own_objects, resources};
use ash::vk::{self, BufferUsageFlags as Usage};
use retake_format::Call;
use retake_replay::Error;
use retake_vulkan_schema::rays::ALIGNMENT;
use retake_vulkan_schema::{Class, make, set};

/// The invocations in a group of `translate.glsl`.
const GROUP_SIZE: u64 = 64;
/// Each invocation takes as many records as are left over.
const MAX_GROUPS: u64 = 256;

/// Some room in a buffer, at an address that suits any use.
#[derive(Clone, Copy)]
pub struct Room {
    pub buffer: u64,
    pub offset: u64,
    pub address: u64,
}

impl Room {
    /// Made once for its name.
    pub fn new(objects: &mut Objects, name: &str, bytes: u64, usage: Usage) -> Result<Self, Error> {
        let buffer = objects.cached(format!("room for {name}"), |objects| {
            let usage = usage | Usage::SHADER_DEVICE_ADDRESS | Usage::STORAGE_BUFFER | Usage::TRANSFER_DST;
            let mut info = make!(VkBufferCreateInfo { size: bytes.saturating_add(ALIGNMENT), usage: usage });
            let families = Vec::from_iter(objects.device.queues.lanes.families());
            if families.len() > 1 {
                let sharing = vk::SharingMode::CONCURRENT;
                set!(&mut info, ResourceCreateInfo { sharingMode: sharing, pQueueFamilyIndices: families });
            }
            let buffer = objects.create_own(make!(vkCreateBuffer(pCreateInfo: info)))?;
            resources::give_memory(objects, &[(Class::Buffer, buffer)]).map(|()| buffer)
        })?;
        let (device, ask) = (
            objects.device,
            make!(vkGetBufferDeviceAddress(pInfo: make!(VkBufferDeviceAddressInfo { buffer: buffer }))),
        );
        // SAFETY: the buffer is bound, and was made to have an address.
        let start = unsafe {
            objects.prepare(&ask)?.call(device.function(ask.command)?, vk::Handle::as_raw(device.api.handle()))
        };
        let address = start.next_multiple_of(ALIGNMENT);
        Ok(Self { buffer, offset: address - start, address })
    }

    /// Holding `words` for good.
    pub fn holding(objects: &mut Objects, name: &str, words: &[u32]) -> Result<Self, Error> {
        let (room, mut job) = (
            Self::new(objects, name, size_of_val(words) as u64, Usage::empty())?,
            objects.device.job(objects.device.family)?,
        );
        let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        // SAFETY: the buffer is live, and has room for them.
        unsafe { job.write_buffer(objects.vk(Class::Buffer, room.buffer)?, room.offset, &bytes) }
            .map_err(failed("filling a buffer"))?;
        objects.device.run(&mut job).map(|()| room)
    }
}

pub fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// A dispatch of a shader that includes `translate.glsl`.
pub struct Translation<'a, const WORDS: usize> {
    /// Of the shader, and its code.
    pub shader: (&'a str, &'a [u8]),
    pub source: u64,
    pub target: u64,
    /// What the pairs are of, and each key with what it becomes.
    pub pairs: (&'a str, &'a std::collections::BTreeMap<[u32; WORDS], [u32; WORDS]>),
    /// The shader's own.
    pub constants: &'a [u32],
    /// The most records in one row of groups, and the number of rows.
    pub size: (u64, u32),
}

impl<const WORDS: usize> Translation<'_, WORDS> {
    pub fn calls(&self, objects: &mut Objects) -> Result<[Call; 2], Error> {
        let ((name, code), (subject, pairs)) = (self.shader, self.pairs);
        let words = Vec::from_iter(pairs.iter().flat_map(|(from, to)| from.iter().chain(to)).copied());
        let table = Room::holding(objects, subject, &words)?.address;
        let addresses = [self.source, self.target, table].map(halves);
        let constants = [addresses.as_flattened(), &[pairs.len() as u32], self.constants].concat();
        let module = objects.cached(format!("shader {name}"), |objects| own_objects::shader_module(objects, code))?;
        let layout = make!(vkCreatePipelineLayout(pCreateInfo: make!(VkPipelineLayoutCreateInfo {})));
        let layout = own_objects::once(objects, "empty layout", layout)?;
        let entry = |id: usize| make!(VkSpecializationMapEntry { constantID: id, offset: 4 * id, size: 4 });
        let data = Vec::from_iter(constants.iter().flat_map(|word| word.to_le_bytes()));
        let stage = make!(VkPipelineShaderStageCreateInfo {
            stage: vk::ShaderStageFlags::COMPUTE,
            module: module,
            pName: "main",
            pSpecializationInfo: make!(VkSpecializationInfo {
                pMapEntries: Vec::from_iter((0..constants.len()).map(entry)),
                pData: &data[..]
            }),
        });
        let info = make!(VkComputePipelineCreateInfo { stage: stage, layout: layout, basePipelineIndex: -1 });
        let pipeline = objects.cached(format!("pipeline {name} {constants:?}"), |objects| {
            let call = make!(vkCreateComputePipelines(pCreateInfos: [info], pPipelines: 0));
            let made = objects.device.call(&objects.prepare_unmoved(&call)?)?;
            Ok(objects.adopt(Class::Pipeline, <vk::Pipeline as vk::Handle>::from_raw(made), call))
        })?;
        let groups = self.size.0.div_ceil(GROUP_SIZE).clamp(1, MAX_GROUPS);
        Ok([
            make!(vkCmdBindPipeline(pipelineBindPoint: vk::PipelineBindPoint::COMPUTE, pipeline: pipeline)),
            make!(vkCmdDispatch(groupCountX: groups, groupCountY: self.size.1, groupCountZ: 1)),
        ])
    }
}

/// Everything waits for everything.
pub fn barrier() -> Call {
    let (all, any) =
        (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
    let memory = make!(VkMemoryBarrier { srcAccessMask: any, dstAccessMask: any });
    make!(vkCmdPipelineBarrier(srcStageMask: all, dstStageMask: all, pMemoryBarriers: [memory]))
}
