//! Descriptor buffers and heaps. These checks look across calls, so they take the whole script.

use super::limits::{Checked, MAX_BINDINGS, fits, in_buffer, require};
use crate::checked_script::CheckedScript;
use crate::descriptor_memory::{Catalogue, Place};
use ash::vk::{self, DescriptorType as Type};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::descriptor_memory::{Contents, MAX_DESCRIPTOR_BYTES, usage};
use retake_vulkan_schema::handle::VkPipelineLayout;
use retake_vulkan_schema::view::{
    BindEmbeddedSamplers, SetDescriptorBufferOffsets, VkBindHeapInfoEXT, VkDescriptorSetAndBindingMappingEXT,
    VkPushDataInfoEXT, retakeDescriptor, retakeDescriptorContents, retakeSetLayoutOffsets,
    vkCmdBindDescriptorBuffersEXT, vkCmdUpdateBuffer,
};
use retake_vulkan_schema::{Fields, Script, View, field, format};
use std::collections::HashMap;

/// Above any device's limit, and below what would overrun a driver's own arrays by much.
const MAX_PUSH_DATA_BYTES: u32 = 4096;
const PUSH_OFFSETS: [&str; 4] =
    [field::pushOffset, field::samplerPushOffset, field::pushDataOffset, field::pushAddressOffset];

pub fn check(source: &CheckedScript) -> Result<(), Error> {
    let (script, catalogue, mut bound) = (source.script, &source.descriptors, HashMap::new());
    for (position, call) in script.calls.iter().enumerate() {
        let commands = call.args.first().and_then(Value::as_u64);
        let checked = if let Some(contents) = retakeDescriptorContents::of(call) {
            let data = Catalogue::decode(source, contents)?;
            target(script, contents, script.calls.get(position + 1))
                .and_then(|()| runs(catalogue, &data, contents.size()))
        } else if let Some(bind) = vkCmdBindDescriptorBuffersEXT::of(call) {
            let places: Option<Vec<_>> = bind.pBindingInfos().map(|info| catalogue.place_of(info.address())).collect();
            let places = places.filter(|places| places.len() <= MAX_BINDINGS as usize);
            places
                .map(|places| _ = bound.insert(commands, places))
                .ok_or("it binds what is no descriptor buffer, or too many")
        } else if let Some(offsets) = SetDescriptorBufferOffsets::of(call) {
            sets(script, offsets, bound.get(&commands).map_or(&[], Vec::as_slice))
        } else {
            lone_call(script, catalogue, call)
        };
        checked.map_err(|problem| source.invalid(position, problem))?;
    }
    Ok(())
}

pub fn structure(_: &Script, value: &Value) -> Checked {
    let mut is_near = true;
    if VkDescriptorSetAndBindingMappingEXT::of(value).is_some() {
        value.visit(&mut |field, offset| {
            is_near &= !PUSH_OFFSETS.contains(&field.name) || offset.as_u64() < Some(MAX_PUSH_DATA_BYTES.into())
        });
    }
    require(is_near, "a mapping's push data lies too far")
}

fn lone_call(script: &Script, catalogue: &Catalogue, call: &Call) -> Checked {
    if let Some(described) = retakeDescriptor::of(call) {
        descriptor(script, described)
    } else if let Some(offsets) = retakeSetLayoutOffsets::of(call) {
        let layout = offsets.layout().info(script).ok_or("its layout does not exist")?;
        let is_for_buffers = layout.flags().contains(vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT);
        require(is_for_buffers && layout.bindingCount() == offsets.bindingCount(), "it does not fit its layout")
    } else if let Some(heap) = VkBindHeapInfoEXT::of(call) {
        let (place, size) = (catalogue.place_of(heap.heapRange().address()), heap.heapRange().size());
        require(place.is_some_and(|place| size <= place.rest), "its heap reaches outside a buffer")?;
        require(fits(heap.reservedRangeOffset(), heap.reservedRangeSize(), size), "it reserves more than its heap")
    } else if let Some(push) = VkPushDataInfoEXT::of(call) {
        require(fits(push.offset(), push.data().size(), MAX_PUSH_DATA_BYTES), "its data lies too far")
    } else if let Some(bind) = BindEmbeddedSamplers::of(call) {
        in_layout(script, bind.layout(), bind.set(), 1)
    } else {
        Ok(())
    }
}

fn in_layout(script: &Script, layout: VkPipelineLayout, first: u32, count: u32) -> Checked {
    let layout = layout.info(script).ok_or("it names a pipeline layout that does not exist")?;
    require(fits(first, count, layout.setLayoutCount()), "it binds sets that its layout lacks")
}

fn sets(script: &Script, offsets: SetDescriptorBufferOffsets, bound: &[Place]) -> Checked {
    in_layout(script, offsets.layout(), offsets.firstSet(), offsets.setCount())?;
    let mut places = offsets.pBufferIndices().zip(offsets.pOffsets());
    let is_inside = places.all(|(index, offset)| bound.get(index as usize).is_some_and(|place| offset <= place.rest));
    require(is_inside, "a set lies outside the descriptor buffers that are bound")
}

fn descriptor(script: &Script, it: retakeDescriptor) -> Checked {
    require((1..=MAX_DESCRIPTOR_BYTES).contains(&(it.size() as usize)), "no descriptor has its size")?;
    let has = [it.sampler().0, it.imageView().0, it.buffer().0, it.accelerationStructure()].map(|named| named != 0);
    let is_typed = match (it.descriptorType(), has) {
        (Type::SAMPLER, [true, false, false, false]) | (Type::INPUT_ATTACHMENT, [false, true, false, false]) => true,
        (Type::COMBINED_IMAGE_SAMPLER, [true, _, false, false]) => !it.isForHeap(),
        (Type::SAMPLER | Type::INPUT_ATTACHMENT | Type::COMBINED_IMAGE_SAMPLER, _) => false,
        (Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER, [false, false, true, false]) => {
            format(it.format().as_raw() as u32).is_some()
        }
        (Type::SAMPLED_IMAGE | Type::STORAGE_IMAGE, [false, true, false, false])
        | (Type::UNIFORM_BUFFER | Type::STORAGE_BUFFER, [false, false, true, false])
        | (Type::ACCELERATION_STRUCTURE_KHR, [false, false, false, true]) => true,
        _ => has == [false; 4],
    };
    require(is_typed, "what it names does not fit its type")?;
    in_buffer(script, it.buffer(), it.offset(), it.range())?;
    let has_address = |info| usage(info) & u64::from(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS.as_raw()) != 0;
    require(it.buffer().info(script).is_none_or(has_address), "its buffer has no address")
}

fn target(script: &Script, contents: retakeDescriptorContents, next: Option<&Call>) -> Checked {
    let is_updated = |update: vkCmdUpdateBuffer| update.dataSize() == contents.size();
    let has_target = contents.buffer().0 != 0 || next.and_then(vkCmdUpdateBuffer::of).is_some_and(is_updated);
    require(has_target, "it fits neither a buffer nor the next call")?;
    in_buffer(script, contents.buffer(), contents.offset(), contents.size())
}

fn runs(catalogue: &Catalogue, data: &Contents, size: u64) -> Checked {
    require([0, size].contains(&(data.background.len() as u64)), "its data does not have its size")?;
    let mut room = size;
    data.runs().try_for_each(|run| {
        let length = u64::from(catalogue.descriptor(run.descriptor).ok_or("a descriptor does not exist")?.size());
        let last = u64::from(run.offset) + u64::from(run.count.saturating_sub(1)) * u64::from(run.stride);
        room = room.checked_sub(length * u64::from(run.count)).ok_or("it has more descriptors than room")?;
        require(fits(last, length, size), "a descriptor lies outside it")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script_builder::ScriptBuilder;
    use retake_vulkan_schema::descriptor_memory::Run;
    use retake_vulkan_schema::make;

    const ADDRESS: u64 = 0x1_0000;

    /// The commands are given a descriptor buffer of 1,024 bytes and a layout of one set. Descriptor 1 has 16 bytes.
    fn accepts(commands: impl FnOnce(u64, u64) -> Vec<Call>) -> bool {
        let mut builder = ScriptBuilder::new();
        let usage = vk::BufferUsageFlags::RESOURCE_DESCRIPTOR_BUFFER_EXT | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let buffer =
            builder.add(make!(vkCreateBuffer(pCreateInfo: make!(VkBufferCreateInfo { size: 1024, usage: usage }))));
        let layout = builder
            .add(make!(vkCreatePipelineLayout(pCreateInfo: make!(VkPipelineLayoutCreateInfo { pSetLayouts: [0] }))));
        let address = make!(vkGetBufferDeviceAddress(pInfo: make!(VkBufferDeviceAddressInfo { buffer: buffer })));
        builder.setup.push(Call { result: Value::Uint(ADDRESS), ..address });
        builder.setup.push(make!(retakeDescriptor(number: 1, descriptorType: Type::STORAGE_BUFFER, size: 16)));
        builder.submit(commands(buffer, layout));
        CheckedScript::new(&builder.finish().unwrap(), None).is_ok()
    }

    #[test]
    fn descriptors_stay_inside_their_contents_and_their_buffers() {
        let placed = |offset: u64, descriptor, count| {
            let data = Contents::encode(&[Run { descriptor, offset: 16, stride: 32, count }], &[]);
            accepts(|buffer, _| {
                vec![
                    make!(retakeDescriptorContents(buffer: buffer, offset: offset, size: 128, runCount: 1, pData: &data[..])),
                ]
            })
        };
        assert!(placed(896, 1, 4) && !placed(900, 1, 4) && !placed(0, 2, 4) && !placed(0, 1, 5));
        let described = |kind: Type, size: u32, range: u64| {
            accepts(|buffer, _| {
                vec![
                    make!(retakeDescriptor(descriptorType: kind, size: size, buffer: buffer, offset: 24, range: range)),
                ]
            })
        };
        assert!(described(Type::UNIFORM_BUFFER, 16, 1000) && !described(Type::UNIFORM_BUFFER, 16, 1001));
        assert!(!described(Type::UNIFORM_BUFFER, 1 << 20, 16) && !described(Type::SAMPLER, 16, 16));
    }

    #[test]
    fn binds_stay_inside_their_buffers() {
        let selects = |address: u64, set: u32, index: u32, offset: u64| {
            let bind = make!(vkCmdBindDescriptorBuffersEXT(pBindingInfos: [make!(VkDescriptorBufferBindingInfoEXT { address: address })]));
            accepts(|_, layout| {
                vec![
                    bind,
                    make!(vkCmdSetDescriptorBufferOffsetsEXT(layout: layout, firstSet: set, pBufferIndices: [index], pOffsets: [offset])),
                ]
            })
        };
        assert!(selects(ADDRESS + 24, 0, 0, 1000) && !selects(ADDRESS + 24, 0, 0, 1004));
        assert!(!selects(ADDRESS - 4, 0, 0, 0) && !selects(ADDRESS, 1, 0, 0) && !selects(ADDRESS, 0, 1, 0));
        let binds_heap = |size: u64, reserved: u64| {
            let range = make!(VkDeviceAddressRangeEXT { address: ADDRESS, size: size });
            let info =
                make!(VkBindHeapInfoEXT { heapRange: range, reservedRangeOffset: 1000, reservedRangeSize: reserved });
            accepts(|_, _| vec![make!(vkCmdBindResourceHeapEXT(pBindInfo: info))])
        };
        assert!(binds_heap(1024, 24) && !binds_heap(1028, 24) && !binds_heap(1024, 28));
        let pushes = |offset: u32| {
            let info = make!(VkPushDataInfoEXT {
                offset: offset,
                data: make!(VkHostAddressRangeConstEXT { address: &[0; 4][..] })
            });
            accepts(|_, _| vec![make!(vkCmdPushDataEXT(pPushDataInfo: info))])
        };
        assert!(pushes(252) && !pushes(u32::MAX - 3));
    }
}
