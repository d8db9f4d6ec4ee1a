//! What the layer and the replayer both need to know of ray tracing.

use crate::view::{
    BuildStructures, VkAccelerationStructureBuildGeometryInfoKHR as BuildInfo,
    VkAccelerationStructureGeometryKHR as Geometry, VkBufferCreateInfo, VkBufferUsageFlags2CreateInfo,
    VkPipelineCreateFlags2CreateInfo, VkRayTracingPipelineCreateInfoKHR,
};
use crate::{View, cmd};
use ash::vk::{BufferUsageFlags as Usage, PipelineCreateFlags};
use retake_format::Call;

/// The specification fixes the size of a shader group's handle.
pub const HANDLE_BYTES: usize = 32;
/// Of a structure in its buffer, and of its serialised form. No device asks more of scratch memory or of a table.
pub const ALIGNMENT: u64 = 256;

pub const fn is_trace(command: u32) -> bool {
    matches!(command, cmd::vkCmdTraceRaysKHR | cmd::vkCmdTraceRaysIndirectKHR | cmd::vkCmdTraceRaysIndirect2KHR)
}

pub const fn writes_structures(command: u32) -> bool {
    matches!(
        command,
        cmd::vkCmdBuildAccelerationStructuresKHR
            | cmd::vkCmdBuildAccelerationStructuresIndirectKHR
            | cmd::vkCmdCopyAccelerationStructureKHR
            | cmd::vkCmdCopyMemoryToAccelerationStructureKHR
    )
}

/// Whether the device finds the addresses of buffers in this command's data, as a shader with pointers does.
pub fn follows_addresses(call: &Call) -> bool {
    let mut geometries = builds(call).into_iter().flat_map(|build| build.geometries);
    call.command == cmd::vkCmdTraceRaysIndirect2KHR
        || geometries.any(|it| it.geometry.instances().is_some_and(|instances| instances.arrayOfPointers()))
}

/// Whether a buffer can hold nothing but structures, so that its bytes mean nothing to a replay.
pub fn holds_only_structures(buffer: VkBufferCreateInfo) -> bool {
    let wide = buffer.chained::<VkBufferUsageFlags2CreateInfo>().map(|wide| wide.usage().as_raw());
    let usage = wide.unwrap_or(buffer.usage().as_raw().into()) & !u64::from(Usage::SHADER_DEVICE_ADDRESS.as_raw());
    usage == u64::from(Usage::ACCELERATION_STRUCTURE_STORAGE_KHR.as_raw())
}

impl VkRayTracingPipelineCreateInfoKHR<'_> {
    pub fn is_library(self) -> bool {
        let wide = self.chained::<VkPipelineCreateFlags2CreateInfo>().map(|wide| wide.flags().as_raw() as u32);
        wide.unwrap_or(self.flags().as_raw()) & PipelineCreateFlags::LIBRARY_KHR.as_raw() != 0
    }
}

/// What one command does to one structure.
pub struct Build<'a> {
    pub info: BuildInfo<'a>,
    pub geometries: Vec<CountedGeometry<'a>>,
}

pub struct CountedGeometry<'a> {
    pub geometry: Geometry<'a>,
    /// In an indirect build, the most that there may be.
    pub primitives: u32,
    /// The bytes before the first primitive. `None` in an indirect build.
    pub offset: Option<u32>,
}

/// None for any other command.
pub fn builds(call: &Call) -> Vec<Build<'_>> {
    let Some(command) = BuildStructures::of(call) else { return Vec::new() };
    let direct = command.ppBuildRangeInfos().map(|range| (range.primitiveCount(), Some(range.primitiveOffset())));
    let mut ranges = direct.chain(command.ppMaxPrimitiveCounts().map(|most| (most, None)));
    let counted = |(geometry, (primitives, offset))| CountedGeometry { geometry, primitives, offset };
    command
        .pInfos()
        .map(|info| Build { info, geometries: info.pGeometries().zip(&mut ranges).map(counted).collect() })
        .collect()
}

/// The start of a serialised structure, which is the same on every driver.
pub struct Header<'a> {
    /// Tells a driver whether it can take the rest.
    pub version: &'a [u8; 32],
    pub serialised_bytes: u64,
    pub structure_bytes: u64,
    /// The addresses of a top level's bottom levels. They follow the other fields.
    pub references: &'a [[u8; 8]],
}

impl<'a> Header<'a> {
    pub const FIXED_BYTES: usize = 56;

    /// `None` unless `data` is as long as its header says.
    pub fn of(data: &'a [u8]) -> Option<Self> {
        let (version, rest) = data.split_first_chunk()?;
        let (sizes, rest) = rest.as_chunks().0.split_first_chunk::<3>()?;
        let [serialised_bytes, structure_bytes, count] = sizes.map(u64::from_le_bytes);
        let references = rest.get(..usize::try_from(count).ok()?)?;
        let length = (Self::FIXED_BYTES + size_of_val(references)) as u64..=data.len() as u64;
        length.contains(&serialised_bytes).then_some(Self { version, serialised_bytes, structure_bytes, references })
    }
}
