//! Gives a top level's build the replay's addresses of its bottom levels.

use super::own::{Room, Translation, halves};
use crate::addresses::Holder;
use crate::objects::Objects;
use crate::plan::Step;
use ash::vk;
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::rays::builds;
use retake_vulkan_schema::{Fields, set, st};
use std::collections::BTreeMap;

const SHADER: (&str, &[u8]) = ("instances", include_bytes!("../../shaders/instances.comp.spv"));
const INSTANCE_BYTES: u64 = size_of::<vk::AccelerationStructureInstanceKHR>() as u64;

/// Points `call`, whose addresses have been moved, at copies of its instances, and returns the commands that make those.
pub fn translate(objects: &mut Objects, step: &Step, call: &mut Call) -> Result<Vec<Call>, Error> {
    let geometries = builds(call).into_iter().flat_map(|build| build.geometries);
    let tops = Vec::from_iter(geometries.filter_map(|it| Some((it.geometry.instances()?, it.primitives, it.offset))));
    let pairs = if tops.is_empty() { BTreeMap::new() } else { pairs(objects) };
    if pairs.iter().all(|(from, to)| from == to) {
        return Ok(Vec::new());
    }
    let (mut dispatches, mut copies) = (Vec::new(), Vec::new());
    for (instances, count, offset) in tops {
        let indirect =
            "the program's addresses for acceleration structures, which an indirect build of a top level needs";
        let offset = u64::from(offset.ok_or_else(|| objects.device.lacks(indirect))?);
        let (name, bytes) =
            (format!("instances {} of call {}", copies.len(), step.position), INSTANCE_BYTES * u64::from(count));
        let room =
            Room::new(objects, &name, bytes, vk::BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR)?;
        let translation = Translation {
            shader: SHADER,
            source: instances.data().wrapping_add(offset),
            target: room.address,
            pairs: ("the addresses of structures", &pairs),
            constants: &[count, instances.arrayOfPointers().into()],
            size: (count.into(), 1),
        };
        dispatches.extend(translation.calls(objects)?);
        copies.push(room.address);
    }
    point_at(call, copies);
    Ok(dispatches)
}

/// Each address as the replay's data may hold it, with where that structure lies.
fn pairs(objects: &Objects) -> BTreeMap<[u32; 2], [u32; 2]> {
    let references = objects.rays.references.iter().map(|(from, to)| (*from, *to));
    let in_data = |(from, to): (u64, u64)| {
        let bytes = from.to_le_bytes();
        Some((u64::from_le_bytes(*objects.addresses.relocate(Holder::Other, &bytes, 0).first_chunk()?), to))
    };
    // Where data is searched for addresses, most have been moved already, so those come last and win.
    references.clone().chain(references.filter_map(in_data)).map(|(from, to)| (halves(from), halves(to))).collect()
}

/// The ranges follow the geometries in the command, and in the same order.
fn point_at(call: &mut Call, copies: Vec<u64>) {
    let geometries = builds(call).into_iter().flat_map(|build| build.geometries);
    let mut are_instances = Vec::from_iter(geometries.map(|it| it.geometry.instances().is_some())).into_iter();
    let mut copies = copies.into_iter();
    call.visit_mut(&mut |_, value| match *value {
        Value::Struct(st::VkAccelerationStructureGeometryInstancesDataKHR, _) => {
            let data = copies.next().expect("each has a copy");
            set!(value, VkAccelerationStructureGeometryInstancesDataKHR { arrayOfPointers: false, data: data });
        }
        Value::Struct(st::VkAccelerationStructureBuildRangeInfoKHR, _) if are_instances.next() == Some(true) => {
            set!(value, VkAccelerationStructureBuildRangeInfoKHR { primitiveOffset: 0 });
        }
        _ => {}
    });
}
