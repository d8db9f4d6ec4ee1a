//! Gives buffers and images fresh memory of this device's own sizes and types, keeping the aliases that carry contents.

mod pinned;

use crate::device::Device;
use crate::objects::Objects;
use crate::placement::{self, Place};
use crate::sharing::{Bindings, Sharing};
use ash::vk::{self, ImageUsageFlags as Usage, MemoryPropertyFlags};
use retake_format::{Call, Note, NoteKind};
use retake_replay::Error;
use retake_vulkan_schema::handle::{VkBuffer, VkDeviceMemory};
use retake_vulkan_schema::view::{VkImageCreateInfo, retakeDevice, vkBindBufferMemory, vkBindImageMemory};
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
    /// For a run of sparse blocks, the class of memory and its position among the runs.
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

/// Binds memory to buffers and images that have just been made. Sparse ones get their runs placed instead.
pub fn give_memory(objects: &mut Objects, keys: &[(Class, u64)]) -> Result<(), Error> {
    let resources = describe(objects, keys)?;
    let mut groups = Vec::new();
    let loose = pinned::take_in(objects, &resources)?;
    add_groups(objects, loose, &mut groups);

    let device = objects.device;
    let (mut open, mut placed) = (HashMap::<Vec<u32>, Block>::new(), pinned::in_video_memory(objects));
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
        let block = open.entry(types.clone()).or_default();
        let start = block.size.next_multiple_of(alignment(objects, &group)) + lead(objects, &group).unwrap_or(0);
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

/// Adds the groups that overlapped in the program, as far as they can here. Each is in order of offset.
fn add_groups<'r>(objects: &mut Objects, resources: Vec<&'r Resource>, groups: &mut Vec<Vec<&'r Resource>>) {
    for group in overlapping(&resources) {
        mark_aliased(objects, &group);
        let allowed = group.iter().fold(!0, |allowed, resource| allowed & resource.needs.memory_type_bits);
        if group.len() == 1 || (allowed != 0 && lead(objects, &group).is_some()) {
            groups.push(group);
            continue;
        }
        let (buffers, others): (Vec<&Resource>, Vec<_>) =
            group.into_iter().partition(|resource| resource.key.0 == Class::Buffer);
        note_parted(objects, others.is_empty());
        if others.is_empty() {
            part_buffers(objects, &buffers);
            groups.extend(buffers.into_iter().map(|resource| vec![resource]));
        } else {
            groups.extend(others.into_iter().map(|resource| vec![resource]));
            add_groups(objects, buffers, groups);
        }
    }
}

fn overlapping<'r>(resources: &[&'r Resource]) -> Vec<Vec<&'r Resource>> {
    let groups = placement::aliases(&resources.iter().map(|resource| resource.place).collect::<Vec<_>>());
    groups.into_iter().map(|group| group.into_iter().map(|position| resources[position]).collect()).collect()
}

fn mark_aliased(objects: &mut Objects, group: &[&Resource]) {
    for resource in group.iter().filter(|_| group.len() > 1) {
        match resource.key {
            (Class::DeviceMemory, run) => objects.aliased.extend(&objects.sparse_runs[run as usize].users),
            key => _ = objects.aliased.insert(key),
        }
    }
}

fn note_parted(objects: &mut Objects, are_buffers: bool) {
    let subject = if are_buffers { "buffers that share memory" } else { "resources that share memory" };
    let detail = "their offsets do not suit this device, so what is written through one is not seen through another";
    objects.notes.insert(Note::new(NoteKind::Unsupported, subject, detail));
}

fn part_buffers(objects: &mut Objects, group: &[&Resource]) {
    let range =
        |Resource { key, place, .. }: &&Resource| (key.1, place.offset..place.offset.saturating_add(place.size));
    objects.parted.add(group.iter().filter(|resource| resource.key.0 == Class::Buffer).map(range).collect());
}

fn alignment(objects: &Objects, group: &[&Resource]) -> u64 {
    let granularity = objects.device.properties.limits.buffer_image_granularity.max(1);
    group.iter().map(|resource| resource.needs.alignment).fold(granularity, u64::max)
}

/// How far past a multiple of its alignment a group must start for every member to be aligned, if any distance will do.
fn lead(objects: &Objects, group: &[&Resource]) -> Option<u64> {
    let first = group[0].place.offset;
    let suits = |lead: &u64| {
        group
            .iter()
            .all(|resource| lead.wrapping_add(resource.place.offset - first).is_multiple_of(resource.needs.alignment))
    };
    let as_captured = (group.len() > 1).then(|| first % alignment(objects, group));
    as_captured.into_iter().chain([0]).find(suits)
}

fn describe(objects: &mut Objects, keys: &[(Class, u64)]) -> Result<Vec<Resource>, Error> {
    let (script, sparse) = (objects.source.script, &objects.source.sparse.of);
    let bind = |call: &Call| {
        let buffer = vkBindBufferMemory::of(call)
            .map(|bind| ((Class::Buffer, bind.buffer().0), (bind.memory().0, bind.memoryOffset())));
        buffer.or(vkBindImageMemory::of(call)
            .map(|bind| ((Class::Image, bind.image().0), (bind.memory().0, bind.memoryOffset()))))
    };
    let binds: Bindings = script.setup().iter().filter_map(bind).collect();
    let device = script.setup().iter().find_map(retakeDevice::of);
    let flags_of = |memory: u64| {
        let info = VkDeviceMemory(memory).info(script).zip(device);
        let flags = info.and_then(|(info, device)| device.pMemoryTypes().get(info.memoryTypeIndex() as usize));
        flags.ok_or_else(|| Error::Invalid(format!("VkDeviceMemory {memory} or its type does not exist")))
    };
    let (mut resources, mut sharing) = (Vec::new(), None);
    for &key @ (class, id) in keys.iter().filter(|key| !sparse.contains_key(key)) {
        let (needs, dedication) = requirements(objects, class, id)?;
        let size = VkBuffer(id).info(objects).filter(|_| class == Class::Buffer).map_or(1, |buffer| buffer.size());
        let place = match binds.get(&key) {
            // Swapchain images and the replayer's own resources were never bound.
            None => Place { memory: None, is_image: class == Class::Image, offset: 0, size },
            Some(&(memory, offset)) if class == Class::Buffer => {
                Place { memory: Some(memory), is_image: false, offset, size }
            }
            Some(&bound) => {
                let needs = Some(needs).filter(|_| dedication != Dedication::Required);
                sharing.get_or_insert_with(|| Sharing::new(objects, &binds)).place(objects, id, bound, needs)
            }
        };
        let captured = binds.get(&key).map_or(Ok(MemoryPropertyFlags::DEVICE_LOCAL), |bound| flags_of(bound.0))?;
        resources.push(Resource { key, place, captured, needs, dedication });
    }
    objects.notes.extend(sharing.into_iter().flat_map(Sharing::notes));
    for (position, run) in (0..).zip(&objects.sparse_runs).filter(|(_, run)| run.place.0 == vk::DeviceMemory::null()) {
        let (key, place) = ((Class::DeviceMemory, position), Place::of(run.memory, &run.bytes));
        resources.push(Resource {
            key,
            place,
            captured: flags_of(run.memory)?,
            needs: run.needs,
            dedication: Dedication::None,
        });
    }
    Ok(resources)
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
    block.members.into_iter().try_for_each(|(key, offset)| bind(objects, key, memory, offset))
}

fn bind(objects: &mut Objects, (class, id): (Class, u64), memory: u64, offset: u64) -> Result<(), Error> {
    let bind = match class {
        Class::DeviceMemory => {
            objects.sparse_runs[id as usize].place = (objects.vk(class, memory)?, offset);
            return Ok(());
        }
        Class::Image => make!(vkBindImageMemory(image: id, memory: memory, memoryOffset: offset)),
        _ => make!(vkBindBufferMemory(buffer: id, memory: memory, memoryOffset: offset)),
    };
    objects.device.call(&objects.prepare(&bind)?).map(drop)
}
