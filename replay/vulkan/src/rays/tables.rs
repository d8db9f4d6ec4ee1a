//! Gives a trace shader binding tables with the replay's handles.

use super::own::{Room, Translation, halves};
use crate::objects::Objects;
use crate::plan::Step;
use ash::vk::{self, BufferUsageFlags as Usage};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::rays::{ALIGNMENT, HANDLE_BYTES};
use retake_vulkan_schema::view::{
    TraceRays, VkBufferCreateInfo, VkBufferUsageFlags2CreateInfo, VkStridedDeviceAddressRegionKHR as Table,
    vkGetRayTracingShaderGroupHandlesKHR as Handles,
};
use retake_vulkan_schema::{Fields, View, cmd, set, st};
use std::collections::BTreeMap;

const SHADER: (&str, &[u8]) = ("tables", include_bytes!("../../shaders/tables.comp.spv"));
const HANDLE_WORDS: usize = HANDLE_BYTES / 4;
const TABLES: u32 = 4;
/// For a trace whose tables only the device knows. One that has larger ones is left out, which the picture check finds.
const MAX_UNKNOWN_BYTES: u64 = 128 << 20;
const USAGE: Usage = Usage::from_raw(Usage::SHADER_BINDING_TABLE_KHR.as_raw() | Usage::INDIRECT_BUFFER.as_raw());

type Pairs = BTreeMap<[u32; HANDLE_WORDS], [u32; HANDLE_WORDS]>;

/// Points `call`, whose addresses have been moved, at copies of its tables, and returns the commands that make those.
pub fn translate(objects: &mut Objects, pipeline: u64, step: &Step, call: &mut Call) -> Result<Vec<Call>, Error> {
    let pairs = pairs(objects, pipeline)?;
    let [captured, moved] = [&step.call, &*call].map(|call| TraceRays::of(call).expect("it is a trace"));
    let alignment = u64::from(super::fit::limits(objects.device).0.shader_group_base_alignment).max(1);
    let is_aligned = moved.nested::<Table>().iter().all(|table| table.deviceAddress().is_multiple_of(alignment));
    if is_aligned && pairs.iter().all(|(from, to)| from == to) {
        return Ok(Vec::new());
    }
    let (command, room, bytes) = match moved.indirectDeviceAddress() {
        Some(command) if call.command == cmd::vkCmdTraceRaysIndirect2KHR => {
            let bytes =
                (u64::from(TABLES) * (largest_table_buffer(objects) + ALIGNMENT)).min(MAX_UNKNOWN_BYTES) + ALIGNMENT;
            let room = Room::new(objects, "unknown tables", bytes, USAGE)?;
            set!(call, vkCmdTraceRaysIndirect2KHR { indirectDeviceAddress: room.address });
            (command, room, bytes)
        }
        _ => {
            // Drivers read only the records that rays choose, so a program can get away with a size that is too large.
            let size = |table: &Table| table.size().min(objects.source.ranges.room(table.deviceAddress()));
            let sizes = Vec::from_iter(captured.nested::<Table>().iter().map(size));
            let name = format!("call {}", step.position);
            let command =
                Room::holding(objects, &format!("the command of {name}"), &as_command(moved, &sizes))?.address;
            let bytes = sizes.iter().map(|size| size.next_multiple_of(ALIGNMENT)).sum::<u64>() + ALIGNMENT;
            let room = Room::new(objects, &format!("the tables of {name}"), bytes, USAGE)?;
            point_at(call, room.address, &sizes);
            (command, room, bytes)
        }
    };
    let translation = Translation {
        shader: SHADER,
        source: command,
        target: room.address,
        pairs: (&format!("the handles of pipeline {pipeline}"), &pairs),
        constants: &[(bytes / ALIGNMENT) as u32],
        size: (bytes / HANDLE_BYTES as u64, TABLES),
    };
    Ok(translation.calls(objects)?.into())
}

/// The program's handle of each of a pipeline's groups, with the replay's.
fn pairs(objects: &Objects, pipeline: u64) -> Result<Pairs, Error> {
    let (source, device) = (objects.source, objects.device);
    let mut asked = source.script.setup().iter().filter_map(|call| Some((call, Handles::of(call)?)));
    let missing = || Error::Unavailable(format!("the capture lacks the shader groups of VkPipeline {pipeline}"));
    let (call, asked) = asked.find(|(_, asked)| asked.pipeline().0 == pipeline).ok_or_else(missing)?;
    let captured = source.bytes(asked.pData())?;
    let mut own = vec![0_u64; captured.len() / 8];
    // SAFETY: the call was checked against the pipeline, and there is room for its handles.
    let result = unsafe {
        let (function, receiver) = (device.function(call.command)?, vk::Handle::as_raw(device.api.handle()));
        objects.prepare(call)?.call_filling(function, receiver, &mut own)
    };
    vk::Result::from_raw(result as i32).result().map_err(crate::failed("asking for the handles of shader groups"))?;
    let own = Vec::from_iter(own.into_iter().flat_map(halves));
    let captured = Vec::from_iter(captured.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    Ok(captured.as_chunks().0.iter().copied().zip(own.as_chunks().0.iter().copied()).collect())
}

fn largest_table_buffer(objects: &Objects) -> u64 {
    let holds_tables = |buffer: &VkBufferCreateInfo| {
        let wide = buffer.chained::<VkBufferUsageFlags2CreateInfo>().map(|wide| wide.usage().as_raw() as u32);
        Usage::from_raw(wide.unwrap_or(buffer.usage().as_raw())).contains(Usage::SHADER_BINDING_TABLE_KHR)
    };
    let buffers = objects.source.script.setup().iter().filter_map(VkBufferCreateInfo::of);
    buffers.filter(holds_tables).map(|buffer| buffer.size().min(MAX_UNKNOWN_BYTES)).max().unwrap_or(0)
}

/// A `VkTraceRaysIndirectCommand2KHR` with a trace's tables, and no rays.
fn as_command(trace: TraceRays, sizes: &[u64]) -> Vec<u32> {
    let tables = trace.nested::<Table>().into_iter().zip(sizes);
    let mut numbers = Vec::from_iter(tables.flat_map(|(table, size)| [table.deviceAddress(), *size, table.stride()]));
    // The first table has no stride there.
    numbers.remove(2);
    numbers.into_iter().chain([0; 2]).flat_map(halves).collect()
}

/// At where `tables.comp` puts the copies.
fn point_at(call: &mut Call, target: u64, sizes: &[u64]) {
    let (mut sizes, mut next) = (sizes.iter(), target + ALIGNMENT);
    call.visit_mut(&mut |_, table| {
        if let Value::Struct(st::VkStridedDeviceAddressRegionKHR, _) = table
            && let Some(&size) = sizes.next()
        {
            set!(
                table,
                VkStridedDeviceAddressRegionKHR { deviceAddress: if size == 0 { 0 } else { next }, size: size }
            );
            next += size.next_multiple_of(ALIGNMENT);
        }
    });
}
