//! Gives buffers and images fresh memory of this device's own sizes and types, keeping the aliases that carry contents.

use crate::addresses::{Addresses, Move};
use crate::device::Device;
use crate::objects::Objects;
use crate::placement::{self, Place};
use ash::vk::{self, ImageUsageFlags as Usage, MemoryPropertyFlags};
use retake_format::{Call, Note, NoteKind, Value};
use retake_replay::Error;
use retake_vulkan_schema::images::ImageShape;
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::spirv::Requirements;
use retake_vulkan_schema::{Class, Fields, cmd, make, st};
use std::collections::HashMap;

/// Devices allow few allocations, so resources share blocks of up to this size.
const BLOCK_BYTES: u64 = 64 << 20;

pub fn can_make(device: &Device, info: &Value) -> bool {
    let Some(shape) = ImageShape::new(info) else { return false };
    let (kind, tiling) =
        (vk::ImageType::from_raw(info.u32("imageType") as i32), vk::ImageTiling::from_raw(info.u32("tiling") as i32));
    let (usage, flags) = (Usage::from_raw(info.u32("usage")), vk::ImageCreateFlags::from_raw(info.u32("flags")));
    // SAFETY: it only asks.
    let limits = unsafe {
        device.instance.api.get_physical_device_image_format_properties(
            device.physical,
            shape.format.vk(),
            kind,
            tiling,
            usage,
            flags,
        )
    };
    limits.is_ok_and(|limits| {
        let largest = [limits.max_extent.width, limits.max_extent.height, limits.max_extent.depth];
        (0..3).all(|side| shape.extent[side] <= largest[side])
            && shape.mips <= limits.max_mip_levels
            && shape.layers <= limits.max_array_layers
            && limits.sample_counts.as_raw() & shape.samples != 0
    })
}

/// Changes what this device cannot do with an image and the frame cannot tell, and adds what reading samples needs.
pub fn fit_image(device: &Device, info: &mut Value) {
    if info.is("tiling", vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT) || !can_make(device, info) {
        info.set("tiling", vk::ImageTiling::OPTIMAL);
    }
    let Some(shape) = ImageShape::new(info).filter(|shape| shape.samples > 1) else { return };
    let target = if shape.format.whole() == vk::ImageAspectFlags::COLOR {
        Usage::COLOR_ATTACHMENT
    } else {
        Usage::DEPTH_STENCIL_ATTACHMENT
    };
    for usage in [target, Usage::SAMPLED] {
        let mut wider = info.clone();
        wider.change_bits("usage", 0, usage);
        wider
            .chained_mut(st::VkImageStencilUsageCreateInfo)
            .into_iter()
            .for_each(|stencil| stencil.change_bits("stencilUsage", 0, usage));
        if can_make(device, &wider) {
            *info = wider;
        }
    }
}

struct Resource {
    key: (Class, u64),
    place: Place,
    captured: MemoryPropertyFlags,
    needs: vk::MemoryRequirements,
}

/// Resources that go into one allocation, each with its offset.
#[derive(Default)]
struct Block {
    members: Vec<((Class, u64), u64)>,
    size: u64,
}

/// Binds memory to buffers and images that have just been made.
pub fn give_memory(objects: &mut Objects, keys: &[(Class, u64)]) -> Result<(), Error> {
    let resources = describe(objects, keys)?;
    let places: Vec<_> = resources.iter().map(|resource| resource.place).collect();
    let mut groups = Vec::new();
    for group in placement::aliases(&places) {
        let group: Vec<_> = group.iter().map(|position| &resources[*position]).collect();
        let is_aligned = |resource: &&Resource| {
            (resource.place.offset - group[0].place.offset).is_multiple_of(resource.needs.alignment)
        };
        if group.iter().all(is_aligned) {
            objects.aliased.extend(group.iter().filter(|_| group.len() > 1).map(|resource| resource.key));
            groups.push(group);
        } else {
            let detail =
                "their offsets do not suit this device, so what is written through one is not seen through another";
            objects.notes.insert(Note::new(NoteKind::Unsupported, "buffers that share memory", detail));
            groups.extend(group.into_iter().map(|resource| vec![resource]));
        }
    }

    let device = objects.device;
    let mut open: HashMap<Vec<u32>, Block> = HashMap::new();
    for group in groups {
        let allowed = group.iter().fold(!0, |allowed, resource| allowed & resource.needs.memory_type_bits);
        let types = placement::memory_types(group[0].captured, allowed, device.memory.memory_types_as_slice());
        let granularity = device.properties.limits.buffer_image_granularity;
        let alignment = group.iter().map(|resource| resource.needs.alignment).fold(granularity, u64::max);
        let block = open.entry(types.clone()).or_default();
        let start = block.size.next_multiple_of(alignment.max(1));
        for resource in &group {
            let offset = start.saturating_add(resource.place.offset - group[0].place.offset);
            block.members.push((resource.key, offset));
            block.size = block.size.max(offset.saturating_add(resource.needs.size));
        }
        if block.size >= BLOCK_BYTES {
            allocate(objects, &types, std::mem::take(block))?;
        }
    }
    open.into_iter().filter(|(_, block)| block.size > 0).try_for_each(|(types, block)| allocate(objects, &types, block))
}

fn describe(objects: &Objects, keys: &[(Class, u64)]) -> Result<Vec<Resource>, Error> {
    let (script, api) = (objects.source.script, &objects.device.api);
    let key = |call: &'_ Call| match call.command {
        cmd::vkBindBufferMemory => Some((Class::Buffer, call.u64("buffer"))),
        cmd::vkBindImageMemory => Some((Class::Image, call.u64("image"))),
        _ => None,
    };
    let binds: HashMap<_, _> = script.setup().iter().filter_map(|call| Some((key(call)?, call))).collect();
    let described = script.setup().iter().find(|call| call.command == cmd::retakeDevice);
    let types: Vec<_> = described.into_iter().flat_map(|device| device.numbers("pMemoryTypes")).collect();
    let describe = |&(class, id): &(Class, u64)| {
        let (info, bind, is_image) = (objects.info(class, id), binds.get(&(class, id)), class == Class::Image);
        let memory = bind.map(|bind| bind.u64("memory"));
        let flags = memory
            .and_then(|memory| types.get(script.info(Class::DeviceMemory, memory).u64("memoryTypeIndex") as usize));
        // SAFETY: the resource is live.
        let needs = unsafe {
            match class {
                Class::Image => api.get_image_memory_requirements(objects.vk(class, id)?),
                _ => api.get_buffer_memory_requirements(objects.vk(class, id)?),
            }
        };
        // Other images leave their contents undefined when they take over memory.
        let memory = memory.filter(|_| !is_image || info.has_bits("flags", vk::ImageCreateFlags::ALIAS));
        let place = Place {
            memory,
            is_image,
            offset: bind.map_or(0, |bind| bind.u64("memoryOffset")),
            size: info.u64("size").max(1),
        };
        let captured =
            flags.map_or(MemoryPropertyFlags::DEVICE_LOCAL, |flags| MemoryPropertyFlags::from_raw(*flags as u32));
        Ok(Resource { key: (class, id), place, captured, needs })
    };
    keys.iter().map(describe).collect()
}

/// Takes the first of `types` that has room.
fn allocate(objects: &mut Objects, types: &[u32], block: Block) -> Result<(), Error> {
    let mut info = make!(VkMemoryAllocateInfo { allocationSize: block.size });
    if objects.device.offers.has("bufferDeviceAddress") {
        info.chain(make!(VkMemoryAllocateFlagsInfo { flags: vk::MemoryAllocateFlags::DEVICE_ADDRESS.as_raw() }));
    }
    let kinds = types.iter().filter(|_| block.size <= retake_format::limits::MAX_DATA_BYTES);
    let memory = kinds
        .map(|kind| make!(vkAllocateMemory(pAllocateInfo: info.clone().with("memoryTypeIndex", *kind))))
        .find_map(|call| objects.create_own(call).ok());
    let memory = memory.ok_or_else(|| {
        objects.device.lacks(format!("room for {} MiB more of the frame's resources", block.size >> 20))
    })?;
    block.members.into_iter().try_for_each(|((class, id), offset)| {
        let bind = match class {
            Class::Image => make!(vkBindImageMemory(image: id, memory: memory, memoryOffset: offset)),
            _ => make!(vkBindBufferMemory(buffer: id, memory: memory, memoryOffset: offset)),
        };
        objects.device.call(&objects.prepare(&bind)?).map(drop)
    })
}

/// Learns where the buffers now lie, if any shader follows addresses.
pub fn find_addresses(objects: &mut Objects) -> Result<(), Error> {
    let (source, device) = (objects.source, objects.device);
    if !source.shaders.iter().any(Requirements::uses_addresses) {
        return Ok(());
    }
    let find = |call: &Call| {
        // SAFETY: the call was checked, and its buffer is bound.
        let to = unsafe {
            objects.prepare(call)?.call(device.function(call.command)?, vk::Handle::as_raw(device.api.handle()))
        };
        Ok(Move {
            from: call.result.as_u64().unwrap_or(0),
            to,
            size: objects.info(Class::Buffer, call.info().u64("buffer")).u64("size"),
        })
    };
    let calls = source.script.setup().iter().filter(|call| call.command == cmd::vkGetBufferDeviceAddress);
    objects.addresses = Addresses::new(calls.map(find).collect::<Result<_, Error>>()?);
    let detail =
        "any aligned 64-bit word of data that points into a captured buffer is taken for an address, and moved";
    objects.notes.insert(Note::new(NoteKind::Approximate, "buffer device addresses", detail));
    Ok(())
}
