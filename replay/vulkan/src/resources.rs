//! Gives buffers and images fresh memory of this device's own sizes and types, keeping the aliases that carry contents.

use crate::addresses::{Addresses, Move};
use crate::device::Device;
use crate::objects::Objects;
use crate::placement::{self, Place};
use ash::vk::{self, ImageUsageFlags as Usage, MemoryPropertyFlags};
use retake_format::{Call, Note, NoteKind};
use retake_replay::Error;
use retake_vulkan_schema::handle::{VkBuffer, VkImage};
use retake_vulkan_schema::spirv::Requirements;
use retake_vulkan_schema::view::{
    VkBufferDeviceAddressInfo, VkImageCreateInfo, retakeDevice, vkBindBufferMemory, vkBindImageMemory,
};
use retake_vulkan_schema::{Class, Fields, View, field, field_mut, make, set, st};
use std::collections::HashMap;

/// Devices allow few allocations, so resources share blocks of up to this size.
const BLOCK_BYTES: u64 = 64 << 20;

pub fn can_make(device: &Device, info: VkImageCreateInfo) -> Result<bool, Error> {
    let Some(shape) = info.shape() else { return Ok(false) };
    // SAFETY: it only asks.
    let limits = unsafe {
        device.instance.api.get_physical_device_image_format_properties(
            device.physical,
            info.format(),
            info.imageType(),
            info.tiling(),
            info.usage(),
            info.flags(),
        )
    };
    let limits = match limits {
        Err(vk::Result::ERROR_FORMAT_NOT_SUPPORTED) => return Ok(false),
        limits => limits.map_err(crate::failed("asking what images the device can make"))?,
    };
    let largest = [limits.max_extent.width, limits.max_extent.height, limits.max_extent.depth];
    Ok((0..3).all(|side| shape.extent[side] <= largest[side])
        && shape.mips <= limits.max_mip_levels
        && shape.layers <= limits.max_array_layers
        && limits.sample_counts.contains(info.samples()))
}

/// Changes what this device cannot do with an image and the frame cannot tell, and adds what reading samples needs.
/// Calls that make no image stay as they are.
pub fn fit_image(device: &Device, call: &mut Call) -> Result<(), Error> {
    let Some(info) = VkImageCreateInfo::of(call) else { return Ok(()) };
    let (shape, tiling) = (info.shape(), info.tiling());
    if tiling == vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT
        || (tiling != vk::ImageTiling::OPTIMAL && !can_make(device, info)?)
    {
        tracing::debug!(image = ?call.created(), ?tiling, "an image gets optimal tiling in place of its own");
        set!(call, VkImageCreateInfo { tiling: vk::ImageTiling::OPTIMAL });
    }
    let Some(shape) = shape.filter(|shape| shape.samples > 1) else { return Ok(()) };
    let is_colour = shape.format.whole() == vk::ImageAspectFlags::COLOR;
    for usage in [if is_colour { Usage::COLOR_ATTACHMENT } else { Usage::DEPTH_STENCIL_ATTACHMENT }, Usage::SAMPLED] {
        let mut wider = call.clone();
        field_mut!(&mut wider, VkImageCreateInfo.usage).insert(usage);
        if let Some(stencil) = wider.info_mut().and_then(|info| info.chained_mut(st::VkImageStencilUsageCreateInfo)) {
            field_mut!(stencil, VkImageStencilUsageCreateInfo.stencilUsage).insert(usage);
        }
        match VkImageCreateInfo::of(&wider) {
            Some(info) if can_make(device, info)? => *call = wider,
            _ => tracing::debug!(image = ?call.created(), ?usage, "a multisampled image cannot be given this usage"),
        }
    }
    Ok(())
}

struct Resource {
    key: (Class, u64),
    place: Place,
    captured: MemoryPropertyFlags,
    needs: vk::MemoryRequirements,
    dedication: Dedication,
}

/// Whether a resource should have an allocation to itself, which lets some drivers compress it. The keenest come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dedication {
    Required,
    Preferred,
    None,
}

/// Resources that go into one allocation, each with its offset.
#[derive(Default)]
struct Block {
    members: Vec<((Class, u64), u64)>,
    size: u64,
    is_dedicated: bool,
}

/// How many bytes of what belongs in video memory each type of memory has taken.
type Placed = HashMap<u32, u64>;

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
    let (mut open, mut placed) = (HashMap::<Vec<u32>, Block>::new(), Placed::new());
    // These are mostly render targets, which lose most if video memory runs out.
    groups.sort_by_key(|group| group[0].dedication);
    let most_dedicated = device.properties.limits.max_memory_allocation_count as usize / 2;
    for (position, group) in groups.into_iter().enumerate() {
        let allowed = group.iter().fold(!0, |allowed, resource| allowed & resource.needs.memory_type_bits);
        let types = placement::memory_types(group[0].captured, allowed, device.memory.memory_types_as_slice());
        if let [alone] = group[..]
            && (alone.dedication == Dedication::Required
                || (alone.dedication == Dedication::Preferred && position < most_dedicated))
        {
            let block = Block { members: vec![(alone.key, 0)], size: alone.needs.size, is_dedicated: true };
            allocate(objects, &types, block, &mut placed)?;
            continue;
        }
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
            allocate(objects, &types, std::mem::take(block), &mut placed)?;
        }
    }
    for (types, block) in open.into_iter().filter(|(_, block)| block.size > 0) {
        allocate(objects, &types, block, &mut placed)?;
    }
    let excess = placement::beyond_video_memory(placed, &device.memory);
    if excess > 0 {
        let detail = format!(
            "{} MiB of the frame's resources do not fit and lie in system memory, so draws that use them read too slow",
            excess.div_ceil(1 << 20)
        );
        objects.notes.insert(Note::new(NoteKind::Approximate, "video memory", detail));
    }
    Ok(())
}

fn describe(objects: &Objects, keys: &[(Class, u64)]) -> Result<Vec<Resource>, Error> {
    let script = objects.source.script;
    let bind = |call: &Call| {
        let buffer = vkBindBufferMemory::of(call)
            .map(|bind| ((Class::Buffer, bind.buffer().0), (bind.memory(), bind.memoryOffset())));
        buffer.or(vkBindImageMemory::of(call)
            .map(|bind| ((Class::Image, bind.image().0), (bind.memory(), bind.memoryOffset()))))
    };
    let binds: HashMap<_, _> = script.setup().iter().filter_map(bind).collect();
    let device = script.setup().iter().find_map(retakeDevice::of);
    let describe = |&(class, id): &(Class, u64)| {
        let (bind, is_image) = (binds.get(&(class, id)), class == Class::Image);
        let (needs, dedication) = requirements(objects, class, id)?;
        // Other images leave their contents undefined when they take over memory.
        let may_alias = |image: VkImageCreateInfo| image.flags().contains(vk::ImageCreateFlags::ALIAS);
        let shares = !is_image || VkImage(id).info(objects).is_some_and(may_alias);
        let size = VkBuffer(id).info(objects).filter(|_| !is_image).map_or(1, |buffer| buffer.size());
        // Swapchain images and the replayer's own resources were never bound.
        let Some(&(memory, offset)) = bind else {
            let place = Place { memory: None, is_image, offset: 0, size };
            let captured = MemoryPropertyFlags::DEVICE_LOCAL;
            return Ok(Resource { key: (class, id), place, captured, needs, dedication });
        };
        let kind = memory
            .info(script)
            .zip(device)
            .and_then(|(info, device)| device.pMemoryTypes().get(info.memoryTypeIndex() as usize));
        let captured =
            kind.ok_or_else(|| Error::Invalid(format!("the memory of Vk{class:?} {id} or its type does not exist")))?;
        let place = Place { memory: shares.then_some(memory.0), is_image, offset, size };
        Ok(Resource { key: (class, id), place, captured, needs, dedication })
    };
    keys.iter().map(describe).collect()
}

fn requirements(objects: &Objects, class: Class, id: u64) -> Result<(vk::MemoryRequirements, Dedication), Error> {
    let (api, mut dedicated) = (&objects.device.api, vk::MemoryDedicatedRequirements::default());
    let mut answer = vk::MemoryRequirements2::default().push_next(&mut dedicated);
    // SAFETY: the resource is live.
    unsafe {
        if class == Class::Image {
            let info = vk::ImageMemoryRequirementsInfo2::default().image(objects.vk(class, id)?);
            api.get_image_memory_requirements2(&info, &mut answer);
        } else {
            let info = vk::BufferMemoryRequirementsInfo2::default().buffer(objects.vk(class, id)?);
            api.get_buffer_memory_requirements2(&info, &mut answer);
        }
    }
    let needs = answer.memory_requirements;
    let dedication = match (dedicated.requires_dedicated_allocation, dedicated.prefers_dedicated_allocation) {
        (vk::TRUE, _) => Dedication::Required,
        (_, vk::TRUE) => Dedication::Preferred,
        _ => Dedication::None,
    };
    Ok((needs, dedication))
}

/// Takes the first of `types` that has room.
fn allocate(objects: &mut Objects, types: &[u32], block: Block, placed: &mut Placed) -> Result<(), Error> {
    let device = objects.device;
    let mut info = vk::MemoryAllocateInfo::default().allocation_size(block.size);
    let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
    if device.offers.has(field::bufferDeviceAddress) {
        info = info.push_next(&mut addressed);
    }
    let mut dedicated = vk::MemoryDedicatedAllocateInfo::default();
    if let Some(&((class, id), _)) = block.members.first().filter(|_| block.is_dedicated) {
        match class {
            Class::Image => dedicated.image = objects.vk(class, id)?,
            _ => dedicated.buffer = objects.vk(class, id)?,
        }
        info = info.push_next(&mut dedicated);
    }
    let flags = |kind: u32| device.memory.memory_types[kind as usize].property_flags;
    let is_local = types.first().is_some_and(|best| flags(*best).contains(MemoryPropertyFlags::DEVICE_LOCAL));
    let mut allocated = Err("no type of memory suits them".to_owned());
    for &kind in types.iter().filter(|_| block.size <= retake_format::limits::MAX_DATA_BYTES) {
        // SAFETY: the info is complete, and a dedicated block is as large as its one member.
        match unsafe { device.api.allocate_memory(&info.memory_type_index(kind), None) } {
            Ok(memory) => {
                *placed.entry(kind).or_default() += if is_local { block.size } else { 0 };
                allocated = Ok(objects.adopt(Class::DeviceMemory, memory, make!(vkAllocateMemory())));
                break;
            }
            Err(error) => {
                tracing::debug!(kind, bytes = block.size, "a type of memory is passed over: {error:?}");
                allocated = Err(format!("VK_{error:?}"));
            }
        }
    }
    let memory = allocated.map_err(|why| {
        objects.device.lacks(format!("room for {} MiB more of the frame's resources ({why})", block.size >> 20))
    })?;
    block.members.into_iter().try_for_each(|((class, id), offset)| {
        let bind = match class {
            Class::Image => make!(vkBindImageMemory(image: id, memory: memory, memoryOffset: offset)),
            _ => make!(vkBindBufferMemory(buffer: id, memory: memory, memoryOffset: offset)),
        };
        objects.device.call(&objects.prepare(&bind)?).map(drop)
    })
}

/// Learns where the buffers now lie.
pub fn find_addresses(objects: &mut Objects) -> Result<(), Error> {
    let (source, device) = (objects.source, objects.device);
    let guesses = source.shaders.iter().any(Requirements::uses_addresses);
    let mut is_named = false;
    source.script.calls.iter().for_each(|call| call.visit_addresses(|_, _| is_named = true));
    if !guesses && !is_named {
        return Ok(());
    }
    let find = |(call, info): (&Call, VkBufferDeviceAddressInfo)| {
        let found = call.result.as_u64().zip(info.buffer().info(objects));
        let (from, buffer) = found.ok_or_else(|| Error::Invalid("a device address or its buffer is missing".into()))?;
        // SAFETY: the call was checked, and its buffer is bound.
        let to = unsafe {
            objects.prepare(call)?.call(device.function(call.command)?, vk::Handle::as_raw(device.api.handle()))
        };
        Ok(Move { from, to, size: buffer.size() })
    };
    let calls = source.script.setup().iter().filter_map(|call| Some((call, VkBufferDeviceAddressInfo::of(call)?)));
    objects.addresses = Addresses::new(calls.map(find).collect::<Result<_, Error>>()?, guesses);
    let detail =
        "any aligned 64-bit word of data that points into a captured buffer is taken for an address, and moved";
    objects.notes.extend(guesses.then(|| Note::new(NoteKind::Approximate, "buffer device addresses", detail)));
    Ok(())
}
