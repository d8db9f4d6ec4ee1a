//! Acceleration structures, ray pipelines and traces.

use super::limits::{Checked, fits, in_buffer, require};
use crate::address_ranges::AddressRanges;
use crate::pipelines;
use ash::vk::{self, AccelerationStructureTypeKHR as Level, ShaderStageFlags as ShaderStage};
use retake_format::{Call, Value};
use retake_vulkan_schema::handle::VkAccelerationStructureKHR;
use retake_vulkan_schema::rays::{ALIGNMENT, Build, CountedGeometry, HANDLE_BYTES, Header, builds};
use retake_vulkan_schema::view::{
    TraceRays, VkAccelerationStructureCreateInfoKHR, VkCopyAccelerationStructureInfoKHR,
    VkCopyAccelerationStructureToMemoryInfoKHR, VkCopyMemoryToAccelerationStructureInfoKHR,
    VkRayTracingPipelineCreateInfoKHR, VkStridedDeviceAddressRegionKHR, VkWriteDescriptorSet,
    VkWriteDescriptorSetAccelerationStructureKHR, retakeAccelerationStructureContents,
    vkCmdWriteAccelerationStructuresPropertiesKHR, vkGetRayTracingShaderGroupHandlesKHR,
};
use retake_vulkan_schema::{Script, View, cmd};

const OUTSIDE: &str = "it reaches outside a buffer";

pub fn call(script: &Script, call: &Call) -> Checked {
    if let Some(contents) = retakeAccelerationStructureContents::of(call) {
        size(script, contents.accelerationStructure()).map(drop)
    } else if let Some(write) = vkCmdWriteAccelerationStructuresPropertiesKHR::of(call) {
        let pool = write.queryPool().info(script).ok_or("it names a query pool that does not exist")?;
        let is_inside = fits(write.firstQuery(), write.accelerationStructureCount(), pool.queryCount());
        require(is_inside && pool.queryType() == write.queryType(), "it names queries that a pool lacks")
    } else if let Some(handles) = vkGetRayTracingShaderGroupHandlesKHR::of(call) {
        let parts = pipelines::parts(script, handles.pipeline().0).into_iter();
        let groups: u64 =
            parts.filter_map(VkRayTracingPipelineCreateInfoKHR::of).map(|it| u64::from(it.groupCount())).sum();
        let is_whole = (handles.firstGroup(), u64::from(handles.groupCount())) == (0, groups);
        require(
            is_whole && groups > 0 && handles.dataSize() == groups * HANDLE_BYTES as u64,
            "its handles do not fit its pipeline",
        )
    } else {
        builds(call).iter().try_for_each(|build| one_build(script, build))
    }
}

pub fn structure(script: &Script, value: &Value) -> Checked {
    if let Some(info) = VkAccelerationStructureCreateInfoKHR::of(value) {
        require(info.buffer().0 != 0 && info.offset().is_multiple_of(ALIGNMENT), "its structure has no proper place")?;
        in_buffer(script, info.buffer(), info.offset(), info.size())
    } else if let Some(copy) = VkCopyAccelerationStructureInfoKHR::of(value) {
        size(script, copy.src()).and(size(script, copy.dst())).map(drop)
    } else if let Some(info) = VkRayTracingPipelineCreateInfoKHR::of(value) {
        pipeline(script, info)
    } else if let Some(write) = VkWriteDescriptorSet::of(value) {
        let count =
            write.chained::<VkWriteDescriptorSetAccelerationStructureKHR>().map(|it| it.accelerationStructureCount());
        let has_structures = write.descriptorType() == vk::DescriptorType::ACCELERATION_STRUCTURE_KHR;
        require(!has_structures || count == Some(write.descriptorCount()), "its structures are not as many as it says")
    } else {
        Ok(())
    }
}

/// What a command reads and writes by device address, as far as its own arguments tell.
pub fn addresses(ranges: &AddressRanges, call: &Call) -> Checked {
    let inside = |address: u64, bytes: usize| require(ranges.room(address) >= bytes as u64, OUTSIDE);
    if let Some(trace) = TraceRays::of(call) {
        let tables = trace.nested::<VkStridedDeviceAddressRegionKHR>();
        // Rays are launched from the first table, and need use none of the others.
        let used = tables
            .iter()
            .enumerate()
            .filter(|(at, table)| *at == 0 || (table.size() > 0 && table.deviceAddress() != 0));
        used.into_iter().try_for_each(|(_, table)| inside(table.deviceAddress(), HANDLE_BYTES))?;
        let bytes = match call.command {
            cmd::vkCmdTraceRaysIndirect2KHR => std::mem::offset_of!(vk::TraceRaysIndirectCommand2KHR, depth) + 4,
            _ => size_of::<vk::TraceRaysIndirectCommandKHR>(),
        };
        trace.indirectDeviceAddress().map_or(Ok(()), |address| inside(address, bytes))
    } else if let Some(copy) = VkCopyMemoryToAccelerationStructureInfoKHR::of(call) {
        inside(copy.src(), Header::FIXED_BYTES)
    } else if let Some(copy) = VkCopyAccelerationStructureToMemoryInfoKHR::of(call) {
        inside(copy.dst(), Header::FIXED_BYTES)
    } else {
        builds(call).iter().flat_map(|build| &build.geometries).try_for_each(|geometry| inputs(ranges, geometry))
    }
}

fn size(script: &Script, structure: VkAccelerationStructureKHR) -> Checked<u64> {
    Ok(structure.info(script).ok_or("it names an acceleration structure that does not exist")?.size())
}

fn one_build(script: &Script, Build { info, geometries }: &Build) -> Checked {
    size(script, info.dstAccelerationStructure())?;
    match info.mode() {
        vk::BuildAccelerationStructureModeKHR::BUILD => {}
        vk::BuildAccelerationStructureModeKHR::UPDATE => _ = size(script, info.srcAccelerationStructure())?,
        _ => return Err("it neither builds nor updates"),
    }
    let kinds = Vec::from_iter(geometries.iter().map(|it| it.geometry.geometryType()));
    let suits = match info.r#type() {
        Level::TOP_LEVEL => kinds == [vk::GeometryTypeKHR::INSTANCES],
        Level::BOTTOM_LEVEL => kinds.iter().all(|kind| *kind == kinds[0] && *kind != vk::GeometryTypeKHR::INSTANCES),
        _ => false,
    };
    require(suits && kinds.len() == info.geometryCount() as usize, "its geometries do not suit its level")
}

/// What indices point to cannot be known here, and of a strided array only the start of the last item is checked.
fn inputs(ranges: &AddressRanges, &CountedGeometry { geometry, primitives, offset }: &CountedGeometry) -> Checked {
    let (count, Some(offset)) = (u64::from(primitives), offset.filter(|_| primitives > 0)) else { return Ok(()) };
    let inside = |address: u64, bytes: u64| require(fits(offset, bytes, ranges.room(address)), OUTSIDE);
    let strided =
        |address, count: u64, stride: u64| inside(address, (count - 1).saturating_mul(stride).saturating_add(1));
    if let Some(instances) = geometry.instances() {
        let each = if instances.arrayOfPointers() { 8 } else { size_of::<vk::AccelerationStructureInstanceKHR>() };
        inside(instances.data(), count * each as u64)
    } else if let Some(boxes) = geometry.aabbs() {
        strided(boxes.data(), count, boxes.stride())
    } else if let Some(triangles) = geometry.triangles() {
        let is_there = |address| address == 0 || ranges.room(address) > 0;
        require(is_there(triangles.vertexData()) && is_there(triangles.transformData()), OUTSIDE)?;
        match triangles.indexType() {
            vk::IndexType::NONE_KHR => strided(triangles.vertexData(), 3 * count, triangles.vertexStride()),
            vk::IndexType::UINT32 => inside(triangles.indexData(), 12 * count),
            vk::IndexType::UINT16 => inside(triangles.indexData(), 6 * count),
            _ => inside(triangles.indexData(), 3 * count),
        }
    } else {
        Ok(())
    }
}

fn pipeline(script: &Script, info: VkRayTracingPipelineCreateInfoKHR) -> Checked {
    use vk::RayTracingShaderGroupTypeKHR as Group;
    let is_ray_stage = |stage: ShaderStage| stage.as_raw().is_power_of_two() && pipelines::RAY_STAGES.contains(stage);
    require(info.pStages().all(|stage| is_ray_stage(stage.stage())), "a shader's stage is not for rays")?;
    let mut libraries = info.pLibraryInfo().into_iter().flat_map(|linked| linked.pLibraries());
    let is_library =
        |id| VkRayTracingPipelineCreateInfoKHR::of(pipelines::parts(script, id)[0]).is_some_and(|it| it.is_library());
    require(libraries.all(|library| is_library(library.0)), "it links what is no library of ray shaders")?;
    let is =
        |index: u32, any: ShaderStage| info.pStages().get(index as usize).is_some_and(|it| any.contains(it.stage()));
    let may_be = |index: u32, any: ShaderStage| index == vk::SHADER_UNUSED_KHR || is(index, any);
    let is_whole = info.pGroups().all(|group| match group.r#type() {
        Group::GENERAL => {
            is(group.generalShader(), ShaderStage::RAYGEN_KHR | ShaderStage::MISS_KHR | ShaderStage::CALLABLE_KHR)
        }
        kind => {
            may_be(group.closestHitShader(), ShaderStage::CLOSEST_HIT_KHR)
                && may_be(group.anyHitShader(), ShaderStage::ANY_HIT_KHR)
                && (kind == Group::TRIANGLES_HIT_GROUP || is(group.intersectionShader(), ShaderStage::INTERSECTION_KHR))
        }
    });
    require(is_whole, "a group names a shader that the pipeline lacks")
}
