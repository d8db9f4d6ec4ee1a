//! The sizes in a capture are those that its driver asked for. This asks the replay's driver again.

use super::own::Room;
use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::objects::Objects;
use ash::vk::{self, AccelerationStructureTypeKHR as Level, BufferUsageFlags as Usage};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::rays::{ALIGNMENT, Build, builds};
use retake_vulkan_schema::view::{
    VkAccelerationStructureCreateInfoKHR as CreateInfo, VkCopyAccelerationStructureInfoKHR,
    VkPipelineDynamicStateCreateInfo, VkRayTracingPipelineCreateInfoKHR, VkStridedDeviceAddressRegionKHR,
};
use retake_vulkan_schema::{COMMANDS, Fields, Resolver, View, cmd, field, make, set};
use std::collections::{BTreeMap, HashMap, HashSet};

type PipelineLimits = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR<'static>;
type StructureLimits = vk::PhysicalDeviceAccelerationStructurePropertiesKHR<'static>;

/// All zero for an extension that is not enabled.
pub fn limits(device: &Device) -> (PipelineLimits, StructureLimits) {
    let (mut pipelines, mut structures) = (PipelineLimits::default(), StructureLimits::default());
    let mut all = vk::PhysicalDeviceProperties2::default();
    if device.offers.has(field::rayTracingPipeline) {
        all = all.push_next(&mut pipelines);
    }
    if device.offers.has(field::accelerationStructure) {
        all = all.push_next(&mut structures);
    }
    // SAFETY: it only asks.
    unsafe { device.instance.api.get_physical_device_properties2(device.physical, &mut all) };
    (pipelines, structures)
}

fn is_another_driver(device: &Device, source: &CheckedScript) -> bool {
    source.capture.is_some_and(|capture| capture.description().driver != device.driver())
}

/// A driver that can load the capture's structures has the same form for them, and so the same sizes.
fn may_have_other_sizes(device: &Device, source: &CheckedScript) -> bool {
    let mut setup = source.script.setup().iter();
    is_another_driver(device, source) && !setup.any(|call| call.command == cmd::retakeAccelerationStructureContents)
}

/// Fits the calls that stand for one of the capture's to this device, or refuses what it cannot do.
pub fn fit(device: &Device, source: &CheckedScript, calls: &mut Vec<Call>) -> Result<(), Error> {
    // A stack's size means something only to the driver that gave it. Without one, a driver takes its default.
    calls.retain(|call| {
        call.command != cmd::vkCmdSetRayTracingPipelineStackSizeKHR || !is_another_driver(device, source)
    });
    for call in calls {
        let (name, has_extension) =
            (COMMANDS[call.command as usize].name, device.offers.has(field::accelerationStructure));
        let feature = match call.command {
            cmd::vkCmdBuildAccelerationStructuresIndirectKHR => field::accelerationStructureIndirectBuild,
            cmd::vkCmdTraceRaysIndirectKHR => field::rayTracingPipelineTraceRaysIndirect,
            cmd::vkCmdTraceRaysIndirect2KHR => field::rayTracingPipelineTraceRaysIndirect2,
            cmd::vkCmdTraceRaysKHR | cmd::vkCreateRayTracingPipelinesKHR => field::rayTracingPipeline,
            cmd::vkCmdCopyMemoryToAccelerationStructureKHR | cmd::vkCmdCopyAccelerationStructureToMemoryKHR
                if has_extension && may_have_other_sizes(device, source) =>
            {
                return Err(device.lacks(format!("the captured driver's form of acceleration structures, for {name}")));
            }
            _ => continue,
        };
        // The search for what the device lacks names the extensions, with all else that is missing.
        if !device.offers.has_any(COMMANDS[call.command as usize].providers) {
            continue;
        }
        if !device.offers.has(feature) {
            return Err(device.lacks(format!("{feature}, for {name}")));
        }
        within_limits(device, call).map_err(|what| device.lacks(format!("{what}, for {name}")))?;
        if is_another_driver(device, source) {
            call.visit_mut(&mut |_, state| without_stack_size(state));
        }
    }
    Ok(())
}

fn within_limits(device: &Device, call: &Call) -> Result<(), String> {
    let (limits, mut strides) = (limits(device).0, Vec::new());
    let depth = VkRayTracingPipelineCreateInfoKHR::of(call).map_or(0, |info| info.maxPipelineRayRecursionDepth());
    if depth > limits.max_ray_recursion_depth {
        return Err(format!("a maxRayRecursionDepth of {depth} (it has {})", limits.max_ray_recursion_depth));
    }
    call.visit(&mut |_, value| strides.extend(VkStridedDeviceAddressRegionKHR::of(value).map(|table| table.stride())));
    // The first table has one record.
    let alignment = limits.shader_group_handle_alignment.max(1).into();
    match strides.into_iter().skip(1).find(|stride| !stride.is_multiple_of(alignment)) {
        Some(stride) => {
            Err(format!("a shaderGroupHandleAlignment that suits a stride of {stride} (it has {alignment})"))
        }
        None => Ok(()),
    }
}

fn without_stack_size(state: &mut Value) {
    if let Some(info) = VkPipelineDynamicStateCreateInfo::of(state) {
        let others = info.pDynamicStates().filter(|it| *it != vk::DynamicState::RAY_TRACING_PIPELINE_STACK_SIZE_KHR);
        let others = Vec::from_iter(others);
        set!(state, VkPipelineDynamicStateCreateInfo { pDynamicStates: others });
    }
}

/// What the frames' builds and copies take on this device.
#[derive(Default)]
struct Needs {
    structures: HashMap<u64, u64>,
    tops: HashSet<u64>,
    /// By the program's address.
    scratch: BTreeMap<u64, u64>,
}

/// Finds room for the structures that would outgrow their own, and for scratch memory that does not suit. Call once
/// buffers have their addresses, with the calls that make the other objects.
pub fn make_room<'c>(objects: &mut Objects, creations: impl Iterator<Item = &'c mut Call>) -> Result<(), Error> {
    let (device, source, needs) = (objects.device, objects.source, needs(objects)?);
    let (has_other_sizes, is_another) = (may_have_other_sizes(device, source), is_another_driver(device, source));
    let mut displaced = Vec::new();
    for call in creations.filter(|_| has_other_sizes) {
        let Some((info, (_, id))) = CreateInfo::of(call).zip(call.created()) else { continue };
        let Some(&bytes) = needs.structures.get(&id) else { continue };
        // A generic structure may claim more than it has.
        if bytes > info.size() || info.r#type() == Level::GENERIC {
            objects.rays.has_displaced_top |= needs.tops.contains(&id);
            displaced.push((call, bytes));
        }
    }
    if let Some((room, offsets)) =
        share_out(objects, "structures", &displaced, Usage::ACCELERATION_STRUCTURE_STORAGE_KHR)?
    {
        for ((call, bytes), offset) in displaced.into_iter().zip(offsets) {
            set!(call, VkAccelerationStructureCreateInfoKHR { buffer: room.buffer, offset: offset, size: bytes });
        }
    }

    // A program aligns its scratch address itself, so a buffer that has moved may leave it unaligned.
    let alignment = u64::from(limits(device).1.min_acceleration_structure_scratch_offset_alignment).max(1);
    let suits = |&(address, bytes): &(u64, u64)| {
        !is_another && objects.address(address).is_multiple_of(alignment) && source.ranges.room(address) >= bytes
    };
    let replaced = Vec::from_iter(needs.scratch.into_iter().filter(|scratch| !suits(scratch)));
    if let Some((room, offsets)) = share_out(objects, "scratch", &replaced, Usage::empty())? {
        objects.rays.scratch.extend(replaced.iter().zip(offsets).map(|(old, offset)| (old.0, room.address + offset)));
    }
    Ok(())
}

/// One room for all, and each one's offset. `None` if there are no takers.
fn share_out<T>(
    objects: &mut Objects,
    name: &str,
    takers: &[(T, u64)],
    usage: Usage,
) -> Result<Option<(Room, Vec<u64>)>, Error> {
    let mut end = 0_u64;
    let mut take = |bytes: u64| {
        let next = end.saturating_add(bytes.div_ceil(ALIGNMENT).saturating_mul(ALIGNMENT));
        std::mem::replace(&mut end, next)
    };
    let offsets = Vec::from_iter(takers.iter().map(|(_, bytes)| take(*bytes)));
    (!takers.is_empty()).then(|| Ok((Room::new(objects, name, end, usage)?, offsets))).transpose()
}

fn needs(objects: &Objects) -> Result<Needs, Error> {
    let (source, mut needs) = (objects.source, Needs::default());
    let raise = |known: &mut u64, bytes: u64| *known = bytes.max(*known);
    let batches = source.frames.iter().flatten().filter_map(|work| match work {
        retake_vulkan_schema::schedule::Work::Batch(commands) => Some(commands),
        _ => None,
    });
    for &position in batches.flatten() {
        let call = &source.script.calls[position];
        for build in builds(call) {
            let (sizes, info, target) = (sizes(objects, &build)?, build.info, build.info.dstAccelerationStructure());
            let is_update = info.mode() == vk::BuildAccelerationStructureModeKHR::UPDATE;
            let room = target.info(source.script).map_or(0, |info| info.size());
            // An update may be of a compacted structure, which is smaller.
            if !is_update && sizes.acceleration_structure_size > room && !may_have_other_sizes(objects.device, source) {
                return Err(source.invalid(position, "it builds more than its structure can hold"));
            }
            let scratch = if is_update { sizes.update_scratch_size } else { sizes.build_scratch_size };
            raise(needs.scratch.entry(info.scratchData()).or_default(), scratch);
            raise(needs.structures.entry(target.0).or_default(), sizes.acceleration_structure_size);
            needs.tops.extend((info.r#type() == Level::TOP_LEVEL).then_some(target.0));
        }
        if let Some(copy) = VkCopyAccelerationStructureInfoKHR::of(call) {
            let bytes = needs.structures.get(&copy.src().0).copied().unwrap_or(0);
            raise(needs.structures.entry(copy.dst().0).or_default(), bytes);
            needs.tops.extend(needs.tops.contains(&copy.src().0).then_some(copy.dst().0));
        }
    }
    needs.structures.retain(|_, bytes| *bytes > 0);
    needs.scratch.retain(|_, bytes| *bytes > 0);
    Ok(needs)
}

fn sizes(objects: &Objects, build: &Build) -> Result<vk::AccelerationStructureBuildSizesInfoKHR<'static>, Error> {
    let (device, mut info) = (objects.device, build.info.to_value());
    set!(
        &mut info,
        VkAccelerationStructureBuildGeometryInfoKHR { srcAccelerationStructure: 0, dstAccelerationStructure: 0 }
    );
    let counts = Vec::from_iter(build.geometries.iter().map(|geometry| geometry.primitives));
    let ranges = vec![make!(VkAccelerationStructureBuildRangeInfoKHR {}); counts.len()];
    let written =
        objects.prepare(&make!(vkCmdBuildAccelerationStructuresKHR(pInfos: [info], ppBuildRangeInfos: ranges)))?;
    let (functions, mut sizes) =
        (ash::khr::acceleration_structure::Device::new(&device.instance.api, &device.api), Default::default());
    // SAFETY: it only asks. The slot points to the info for as long as `written` lives, and each geometry has a count.
    unsafe {
        let (info, on_device) = (&*(written.slot(2) as *const _), vk::AccelerationStructureBuildTypeKHR::DEVICE);
        functions.get_acceleration_structure_build_sizes(on_device, info, &counts, &mut sizes);
    }
    Ok(sizes)
}
