//! What overlapped a buffer that has kept its address goes into that buffer's memory.

use super::{Dedication, Placed, Resource, bind, mark_aliased, note_parted, overlapping, part_buffers};
use crate::addresses::Pinned;
use crate::objects::Objects;
use ash::vk::MemoryPropertyFlags;
use retake_replay::Error;
use retake_vulkan_schema::Class;
use std::collections::HashMap;

/// Binds those resources, and returns all that still have no memory.
pub(super) fn take_in<'r>(objects: &mut Objects, resources: &'r [Resource]) -> Result<Vec<&'r Resource>, Error> {
    let mut loose = Vec::new();
    for group in overlapping(&resources.iter().collect::<Vec<_>>()) {
        let Some((anchor, (memory, start))) = group.iter().find_map(|it| Some((it.place, place_of(objects, it)?)))
        else {
            loose.extend(group);
            continue;
        };
        mark_aliased(objects, &group);
        let mut left = Vec::new();
        for resource in &group {
            if place_of(objects, resource).is_some() {
                continue;
            }
            let offset = start.saturating_add(resource.place.offset).checked_sub(anchor.offset);
            match offset
                .filter(|offset| memory.has_room(*offset, resource.needs) && may_enter(objects, resource, memory))
            {
                Some(offset) => bind(objects, resource.key, memory.id, offset)?,
                None => left.push(*resource),
            }
        }
        let is_buffer = |resource: &&Resource| resource.key.0 == Class::Buffer;
        if !left.is_empty() {
            note_parted(objects, left.iter().all(is_buffer));
        }
        if left.iter().any(is_buffer) {
            part_buffers(objects, &group);
        }
        loose.extend(left);
    }
    Ok(loose)
}

fn place_of(objects: &Objects, resource: &Resource) -> Option<(Pinned, u64)> {
    objects.addresses.pinned.get(&resource.key.1).copied().filter(|_| resource.key.0 == Class::Buffer)
}

/// Imported memory takes only what was made for it.
fn may_enter(objects: &Objects, resource: &Resource, memory: Pinned) -> bool {
    let is_external = resource.key.0 == Class::Image && objects.addresses.importable_images.contains(&resource.key.1);
    resource.dedication != Dedication::Required && (is_external || !memory.is_imported)
}

pub(super) fn in_video_memory(objects: &Objects) -> Placed {
    let types = &objects.device.memory.memory_types;
    let is_local = |kind: u32| types[kind as usize].property_flags.contains(MemoryPropertyFlags::DEVICE_LOCAL);
    let memories: HashMap<_, _> = objects.addresses.pinned.values().map(|(memory, _)| (memory.id, memory)).collect();
    let mut placed = Placed::new();
    for memory in memories.values().filter(|memory| is_local(memory.kind)) {
        *placed.entry(memory.kind).or_default() += memory.size;
    }
    placed
}
