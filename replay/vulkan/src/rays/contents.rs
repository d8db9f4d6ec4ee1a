//! Puts back the structures that were built before the frame, from the form in which their driver serialised them.

use super::own::Room;
use crate::failed;
use crate::objects::Objects;
use crate::plan::Step;
use crate::player::CommandRecorder;
use ash::vk::{self, AccelerationStructureTypeKHR as Level};
use retake_format::Value;
use retake_replay::Error;
use retake_vulkan_schema::handle::{VkAccelerationStructureKHR, VkBuffer};
use retake_vulkan_schema::rays::{Header, builds, holds_only_structures};
use retake_vulkan_schema::view::{
    VkCopyAccelerationStructureInfoKHR, VkCopyMemoryToAccelerationStructureInfoKHR, retakeAccelerationStructureContents,
};
use retake_vulkan_schema::{Class, Script, View, make};
use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

pub struct Restoration<'a> {
    structure: VkAccelerationStructureKHR,
    data: &'a Value,
    /// The data goes here, and the step takes it from there.
    room: Room,
    step: Step<'a>,
}

impl<'a> Restoration<'a> {
    /// Bottom levels first, each with whether the frames undo it. They must follow the contents of buffers.
    pub fn all(objects: &mut Objects<'a>) -> Result<Vec<(Self, bool)>, Error> {
        let script = objects.source.script;
        let saved = |(position, call)| Some((position, retakeAccelerationStructureContents::of(call)?));
        let mut saved = Vec::from_iter(script.setup().iter().enumerate().filter_map(saved));
        saved.sort_by_key(|(_, contents)| contents.level() != Level::BOTTOM_LEVEL);
        if let Some((_, lost)) = saved.iter().find(|(_, contents)| contents.dataSize() == 0) {
            let id = lost.accelerationStructure().0;
            return Err(Error::Unavailable(format!("the capture lacks what VkAccelerationStructureKHR {id} holds")));
        }
        let Some(largest) = saved.iter().map(|(_, contents)| contents.dataSize()).max() else { return Ok(Vec::new()) };
        let (room, written) =
            (Room::new(objects, "serialised structures", largest, Default::default())?, written(script));
        let restoration = |(position, contents): (usize, retakeAccelerationStructureContents<'a>)| {
            let structure = contents.accelerationStructure();
            let mode = vk::CopyAccelerationStructureModeKHR::DESERIALIZE.as_raw();
            let info =
                make!(VkCopyMemoryToAccelerationStructureInfoKHR { src: room.address, dst: structure.0, mode: mode });
            let call = make!(vkCmdCopyMemoryToAccelerationStructureKHR(pInfo: info));
            let step = Step { prepared: objects.prepare_unmoved(&call)?, ..Step::new(objects, call, position, None)? };
            let is_safe = place(script, structure).is_some_and(|(buffer, own)| {
                let mut others = written.get(&buffer).into_iter().flatten();
                VkBuffer(buffer).info(script).is_some_and(holds_only_structures)
                    && !objects.aliased.contains(&(Class::Buffer, buffer))
                    && others.all(|other| other.end <= own.start || own.end <= other.start)
            });
            Ok((Self { structure, data: contents.pData(), room, step }, !is_safe))
        };
        saved.into_iter().map(restoration).collect()
    }

    pub fn record(&self, recorder: &mut CommandRecorder) -> Result<(), Error> {
        let (objects, source) = (&*recorder.objects, recorder.objects.source);
        let loan = source.lend(self.data)?;
        let size = self.structure.info(objects).map_or(0, |info| info.size());
        let header = Header::of(&loan).filter(|header| header.structure_bytes <= size);
        let header = header.ok_or_else(|| source.invalid(self.step.position, "its data does not fit its structure"))?;
        refuse_other_forms(objects, &header)?;
        let mut data = Cow::Borrowed(&*loan);
        for (index, from) in header.references.iter().enumerate() {
            if let Some(to) =
                objects.rays.references.get(&u64::from_le_bytes(*from)).filter(|to| to.to_le_bytes() != *from)
            {
                data.to_mut()[Header::FIXED_BYTES + 8 * index..][..8].copy_from_slice(&to.to_le_bytes());
            }
        }
        let buffer = objects.vk(Class::Buffer, self.room.buffer)?;
        recorder.job.barrier();
        // SAFETY: the room was made for the largest of them.
        unsafe { recorder.job.write_buffer(buffer, self.room.offset, &data) }.map_err(failed("filling a buffer"))?;
        recorder.job.barrier();
        recorder.step(&self.step);
        Ok(())
    }
}

fn refuse_other_forms(objects: &Objects, header: &Header) -> Result<(), Error> {
    let device = objects.device;
    let functions = ash::khr::acceleration_structure::Device::new(&device.instance.api, &device.api);
    let version = vk::AccelerationStructureVersionInfoKHR::default().version_data(header.version);
    // SAFETY: it only asks, and the device has the extension, since it has made structures.
    let answer = unsafe { functions.get_device_acceleration_structure_compatibility(&version) };
    if answer == vk::AccelerationStructureCompatibilityKHR::COMPATIBLE {
        return Ok(());
    }
    let captured = objects.source.capture.map(|capture| &capture.description().driver);
    let captured = captured.map(|driver| format!(" ({}, {})", driver.device, driver.version)).unwrap_or_default();
    Err(device.lacks(format!(
        "a way to load acceleration structures that another driver built{captured}: replay there, or capture here"
    )))
}

/// A structure's buffer, and the bytes of it that it may take.
fn place(script: &Script, structure: VkAccelerationStructureKHR) -> Option<(u64, Range<u64>)> {
    structure.info(script).map(|info| (info.buffer().0, info.offset()..info.offset() + info.size()))
}

/// The places of the structures that the frames write, by buffer.
fn written(script: &Script) -> HashMap<u64, Vec<Range<u64>>> {
    let mut written = HashMap::<_, Vec<_>>::new();
    for call in &script.calls[script.setup_calls..] {
        let built = builds(call).into_iter().map(|build| build.info.dstAccelerationStructure());
        let copied = VkCopyAccelerationStructureInfoKHR::of(call).map(|copy| copy.dst());
        let loaded = VkCopyMemoryToAccelerationStructureInfoKHR::of(call).map(|copy| copy.dst());
        for (buffer, range) in built.chain(copied).chain(loaded).filter_map(|structure| place(script, structure)) {
            written.entry(buffer).or_default().push(range);
        }
    }
    written
}
