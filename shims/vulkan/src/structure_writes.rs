//! The acceleration structures that a command writes. These are kept for every command buffer, however far off a
//! capture is, so they are read straight from the program's memory.

use crate::device::Device;
use crate::effects::Effect;
use crate::slice;
use crate::tracking::structures::{Origin, Write};
use ash::vk::{self, Handle};
use retake_vulkan_schema::{Function, cmd};

/// Other commands are passed over.
///
/// # Safety
/// `args` must be valid for the command.
pub unsafe fn add(effects: &mut Vec<Effect>, device: &Device, command: u32, args: &[u64]) {
    let mut add = |target: vk::AccelerationStructureKHR, origin| {
        effects.push(Effect::Structure(Write { target: target.as_raw(), origin }))
    };
    // SAFETY: each argument is read as the type that its command gives it.
    unsafe {
        match command {
            cmd::vkCmdBuildAccelerationStructuresKHR | cmd::vkCmdBuildAccelerationStructuresIndirectKHR => {
                let infos = slice(args[2] as *const vk::AccelerationStructureBuildGeometryInfoKHR, args[1] as u32);
                for (position, info) in infos.iter().enumerate() {
                    let list = |slot: usize| *(args[slot] as *const *const u8).add(position);
                    let origin = if info.mode == vk::BuildAccelerationStructureModeKHR::UPDATE {
                        Origin::Cloned(info.src_acceleration_structure.as_raw())
                    } else if command == cmd::vkCmdBuildAccelerationStructuresKHR {
                        let ranges: &[vk::AccelerationStructureBuildRangeInfoKHR] =
                            slice(list(3).cast(), info.geometry_count);
                        built(device, info, &Vec::from_iter(ranges.iter().map(|range| range.primitive_count)))
                    } else {
                        built(device, info, slice(list(5).cast(), info.geometry_count))
                    };
                    add(info.dst_acceleration_structure, origin);
                }
            }
            cmd::vkCmdCopyAccelerationStructureKHR => {
                let info = &*(args[1] as *const vk::CopyAccelerationStructureInfoKHR);
                let compacts = info.mode == vk::CopyAccelerationStructureModeKHR::COMPACT;
                add(info.dst, if compacts { Origin::Compacted } else { Origin::Cloned }(info.src.as_raw()));
            }
            cmd::vkCmdCopyMemoryToAccelerationStructureKHR => {
                add((*(args[1] as *const vk::CopyMemoryToAccelerationStructureInfoKHR)).dst, Origin::Deserialised)
            }
            _ => {}
        }
    }
}

unsafe fn built(device: &Device, info: &vk::AccelerationStructureBuildGeometryInfoKHR, counts: &[u32]) -> Origin {
    let (handle, mut sizes) = (device.api.handle(), vk::AccelerationStructureBuildSizesInfoKHR::default());
    // SAFETY: the function has this type, it only asks, and there is a count for each geometry.
    unsafe {
        let ask = (device.next_lookup)(handle, c"vkGetAccelerationStructureBuildSizesKHR".as_ptr());
        let ask = ask.expect("a device that builds structures knows their sizes");
        let ask = std::mem::transmute::<Function, vk::PFN_vkGetAccelerationStructureBuildSizesKHR>(ask);
        ask(handle, vk::AccelerationStructureBuildTypeKHR::DEVICE, info, counts.as_ptr(), &mut sizes);
    }
    Origin::Built { level: info.ty, bytes: sizes.acceleration_structure_size }
}
