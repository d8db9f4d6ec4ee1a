//! Saves the acceleration structures that a frame reaches, and the handles of its ray pipelines' shader groups.
//!
//! A structure is saved before the first submit that names it, and a top level's serialised form lists the bottom
//! levels to save with it. What a top level that the frame builds will hold is known only to the device. So it is
//! serialised after its submit, just for that list: bottom levels that the submit did not name are still as they were.

use super::mentions::is_usable;
use super::serialise::Structure;
use super::{CaptureFailure, Recorder};
use crate::effects::Effect;
use crate::tracking::structures::{Built, Origin, Place};
use crate::tracking::{Object, Objects};
use ash::vk::{self, AccelerationStructureTypeKHR as Level, Handle};
use retake_format::{Call, NoteKind, Section, Value};
use retake_vulkan_schema::rays::{HANDLE_BYTES, Header};
use retake_vulkan_schema::view::VkRayTracingPipelineCreateInfoKHR;
use retake_vulkan_schema::{Class, View, cmd, make};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const STRUCTURE: Class = Class::AccelerationStructureKHR;

#[derive(Default)]
pub struct Rays {
    /// Named and not yet saved, by id. They wait here while their queue waits for the program.
    wanted: BTreeMap<u64, Structure>,
    /// Those that the frame has named. What is built there from then on, the replay builds itself.
    places: FxHashSet<Place>,
    /// The top levels that the frame has written, whose bottom levels are yet to be listed.
    unlisted: BTreeMap<Place, u64>,
    /// The levels of which the frame may reach any structure.
    open_levels: Vec<Level>,
    has_converting_shader: bool,
}

impl Recorder {
    /// The id of the structure at a device address, which is then saved like one that the frame names by its handle.
    pub(super) fn mention_structure_at(&mut self, objects: &mut Objects, address: u64) -> Option<u64> {
        let found = objects.structures.at_address(address).filter_map(|handle| objects.get(STRUCTURE, handle));
        let newest = found.filter(|object| is_usable(objects, object)).max_by_key(|object| object.id)?.handle;
        self.mention(objects, STRUCTURE, newest)
    }

    /// Adds what ray tracing needs to an object that has just been written into the setup.
    pub(super) fn write_ray_state(&mut self, objects: &Objects, object: &Arc<Object>, device: u64) {
        if object.converts_to_structures && !std::mem::replace(&mut self.rays.has_converting_shader, true) {
            self.rays.open_levels.push(Level::TOP_LEVEL);
        }
        if object.class == STRUCTURE && objects.is_live(object) {
            self.want(objects, object);
            if let Some(address) = objects.structures.address(object.handle) {
                let info = make!(VkAccelerationStructureDeviceAddressInfoKHR { accelerationStructure: object.id });
                let call = make!(vkGetAccelerationStructureDeviceAddressKHR(device: device, pInfo: info));
                self.recording.call(Section::Setup, &Call { result: Value::Uint(address), ..call });
            }
        } else if VkRayTracingPipelineCreateInfoKHR::of(&object.call).is_some_and(|info| !info.is_library()) {
            self.write_group_handles(object, device);
        }
    }

    fn want(&mut self, objects: &Objects, object: &Arc<Object>) {
        if objects.structures.has_host_writes {
            let detail = "the program builds or copies structures on the host, and those are not in the capture";
            self.note(NoteKind::Unsupported, "accelerationStructureHostCommands", detail);
        }
        let is_first = objects.structures.place(object.handle).is_some_and(|place| self.rays.places.insert(place));
        if let Some(built) = objects.structures.built(object.handle).filter(|_| is_first) {
            self.rays.wanted.insert(object.id, (Arc::clone(object), built));
        }
    }

    fn write_group_handles(&mut self, pipeline: &Object, device: u64) {
        let (count, command) = (group_count(pipeline), cmd::vkGetRayTracingShaderGroupHandlesKHR);
        let mut handles = vec![0_u8; count * HANDLE_BYTES];
        let (size, room) = (handles.len() as u64, handles.as_mut_ptr() as u64);
        let asking = [self.device.api.handle().as_raw(), pipeline.handle, 0, count as u64, size, room];
        // SAFETY: a pipeline that is no library is written only while a command names it, and there is room for all.
        match vk::Result::from_raw(unsafe { self.device.forward(command, &asking) } as i32) {
            vk::Result::SUCCESS => self.recording.call(
                Section::Setup,
                &make!(vkGetRayTracingShaderGroupHandlesKHR(device: device, pipeline: pipeline.id, groupCount: count, pData: &handles[..])),
            ),
            error => {
                let detail = format!("the driver did not give the handles of its shader groups ({error:?})");
                self.note(NoteKind::Unsupported, format!("VkPipeline {}", pipeline.id), detail);
            }
        }
    }

    /// Call for each command buffer of a submit, in order.
    pub(super) fn expect_structure_writes(&mut self, objects: &Objects, effects: &[Effect]) {
        for effect in effects {
            let Effect::Structure(write) = effect else { continue };
            let Some(place) = objects.structures.place(write.target) else { continue };
            // What it held before this write can no longer be asked.
            if self.rays.unlisted.remove(&place).is_some() {
                self.rays.open_levels.push(Level::BOTTOM_LEVEL);
            }
            let is_bottom = |source| {
                objects.structures.place(source).is_some_and(|place| !self.rays.unlisted.contains_key(&place))
                    && objects.structures.built(source).is_none_or(|built| built.level == Level::BOTTOM_LEVEL)
            };
            let may_be_top = match write.origin {
                Origin::Built { level, .. } => level == Level::TOP_LEVEL,
                Origin::Cloned(source) | Origin::Compacted(source) => !is_bottom(source),
                Origin::Deserialised => true,
            };
            self.rays.unlisted.extend(may_be_top.then_some((place, write.target)));
        }
    }

    /// Call after a submit, once its queue has been caught up with.
    pub(super) fn save_bottom_levels(&mut self, objects: &mut Objects) -> Result<(), CaptureFailure> {
        let tops = Vec::from_iter(self.rays.unlisted.values().filter_map(|handle| current(objects, *handle)));
        if tops.len() < self.rays.unlisted.len() {
            self.rays.unlisted.retain(|_, handle| current(objects, *handle).is_some());
            self.rays.open_levels.push(Level::BOTTOM_LEVEL);
        }
        let mut references = BTreeSet::new();
        self.serialise(objects, &tops, &mut |recorder, (top, _), data| {
            recorder.rays.unlisted.retain(|_, handle| *handle != top.handle);
            match data.and_then(Header::of) {
                Some(header) => references.extend(header.references.iter().copied().map(u64::from_le_bytes)),
                None => recorder.rays.open_levels.push(Level::BOTTOM_LEVEL),
            }
        })?;
        references.into_iter().for_each(|address| _ = self.mention_structure_at(objects, address));
        let is_done = self.rays.wanted.is_empty() && self.rays.open_levels.is_empty();
        if is_done { Ok(()) } else { self.save_mentioned(objects) }
    }

    /// Saves those that have been named, and those that they lead to.
    pub(super) fn save_structures(&mut self, objects: &mut Objects) -> Result<(), CaptureFailure> {
        let levels = std::mem::take(&mut self.rays.open_levels);
        if !levels.is_empty() {
            let is_open = |built: &Built| built.level == Level::GENERIC || levels.contains(&built.level);
            let open = objects.structures.all().filter(|(_, built)| is_open(built));
            let open = Vec::from_iter(open.filter_map(|(handle, _)| current(objects, handle)));
            open.iter().for_each(|(object, _)| _ = self.mention(objects, STRUCTURE, object.handle));
        }
        let mut waiting = BTreeMap::new();
        while !self.rays.wanted.is_empty() {
            let mut wanted = std::mem::take(&mut self.rays.wanted);
            self.drop_overwritten(objects, &mut wanted)?;
            let mut references = BTreeSet::new();
            let structures = Vec::from_iter(wanted.values().cloned());
            self.serialise(objects, &structures, &mut |recorder, structure, data| {
                wanted.remove(&structure.0.id);
                let Some((data, header)) = data.and_then(|data| Some((data, Header::of(data)?))) else {
                    let detail =
                        "some are left out: the driver gave no plausible size, so other data may have their memory";
                    return recorder.note(NoteKind::Approximate, "acceleration structures", detail);
                };
                references.extend(header.references.iter().copied().map(u64::from_le_bytes));
                recorder.write_contents(structure, data);
            })?;
            waiting.append(&mut wanted);
            references.into_iter().for_each(|address| _ = self.mention_structure_at(objects, address));
        }
        self.rays.wanted = waiting;
        Ok(())
    }

    /// To serialise what is no longer a structure could hang the device.
    fn drop_overwritten(
        &mut self,
        objects: &mut Objects,
        wanted: &mut BTreeMap<u64, Structure>,
    ) -> Result<(), CaptureFailure> {
        let is_changed = |_: &u64, (object, built): &mut Structure| {
            current(objects, object.handle).is_none_or(|now| (now.0.id, now.1.order) != (object.id, built.order))
        };
        Vec::from_iter(wanted.extract_if(.., is_changed)).iter().for_each(|(_, lost)| self.write_lost(lost));
        let threats = BTreeSet::from_iter(wanted.values().filter_map(|it| objects.structures.threat_to(it.0.handle)));
        let (threats, mut sizes) =
            (Vec::from_iter(threats.into_iter().filter_map(|it| current(objects, it))), Vec::new());
        self.serialise(objects, &threats, &mut |_, (threat, _), data| {
            sizes.extend(data.and_then(Header::of).map(|header| (threat.handle, header.structure_bytes)))
        })?;
        sizes.into_iter().for_each(|(handle, bytes)| objects.structures.measured(handle, bytes));
        wanted.retain(|_, (object, _)| objects.structures.built(object.handle).is_some());
        Ok(())
    }

    fn write_contents(&mut self, (object, built): &Structure, data: &[u8]) {
        let call = make!(retakeAccelerationStructureContents(
            accelerationStructure: object.id,
            level: built.level.as_raw(),
            dataSize: data.len(),
        ));
        self.recording.call_with_data(Section::Setup, &call, data);
    }

    /// With no data, it tells a replay not to trace rays through whatever its memory holds.
    fn write_lost(&mut self, structure: &Structure) {
        self.write_contents(structure, &[]);
        let detail = "some could not be read, since their queue waited for the program or gave no sizes";
        self.note(NoteKind::Unsupported, "acceleration structures", detail);
    }

    /// Call as the capture ends.
    pub(super) fn give_up_on_structures(&mut self) {
        let device = Arc::clone(&self.device);
        let objects = &*device.objects();
        let unlisted = Vec::from_iter(self.rays.unlisted.values().filter_map(|handle| current(objects, *handle)));
        std::mem::take(&mut self.rays.wanted).values().chain(&unlisted).for_each(|lost| self.write_lost(lost));
    }
}

/// `None` unless the structure is built, and still has its memory.
fn current(objects: &Objects, handle: u64) -> Option<Structure> {
    let object = objects.get(STRUCTURE, handle).filter(|object| is_usable(objects, object))?;
    Some((Arc::clone(object), objects.structures.built(handle)?))
}

/// With those of its libraries.
fn group_count(pipeline: &Object) -> usize {
    let own = VkRayTracingPipelineCreateInfoKHR::of(&pipeline.call).map_or(0, |info| info.groupCount() as usize);
    own + pipeline
        .parents
        .iter()
        .filter(|parent| parent.class == Class::Pipeline)
        .map(|it| group_count(it))
        .sum::<usize>()
}
