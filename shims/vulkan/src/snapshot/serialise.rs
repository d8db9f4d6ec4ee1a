//! Has the device serialise acceleration structures, on the queues that last wrote them.

use super::contents::PATIENCE;
use super::{CaptureFailure, Recorder};
use crate::device::Device;
use crate::tracking::structures::Built;
use crate::tracking::{Object, Objects};
use ash::khr::acceleration_structure::DeviceFn;
use ash::vk::{self, Handle};
use retake_vulkan_schema::rays::{ALIGNMENT, Header};
use retake_vulkan_schema::view::VkAccelerationStructureCreateInfoKHR;
use retake_vulkan_schema::{View, cmd};
use retake_vulkan_transfer::{HostBuffer, Job};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Structures are read back in batches of about this size.
const BATCH_BYTES: u64 = 64 << 20;
const SIZE_QUERY: vk::QueryType = vk::QueryType::ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR;

pub type Structure = (Arc<Object>, Built);

/// Is given a structure's serialised form, or `None` if its memory turns out to hold something else.
pub type Receiver<'a> = dyn FnMut(&mut Recorder, &Structure, Option<&[u8]>) + 'a;

struct Serialiser<'a> {
    device: &'a Device,
    functions: &'a DeviceFn,
    family: u32,
    queue: vk::Queue,
}

impl Recorder {
    /// Leaves out those whose queue cannot be had, or does not get to them in time.
    pub(super) fn serialise(
        &mut self,
        objects: &Objects,
        structures: &[Structure],
        receive: &mut Receiver,
    ) -> Result<(), CaptureFailure> {
        let mut by_queue = BTreeMap::<u64, Vec<&Structure>>::new();
        structures
            .iter()
            .for_each(|structure| by_queue.entry(self.reader(objects, structure)).or_default().push(structure));
        let device = Arc::clone(&self.device);
        for (queue, structures) in by_queue {
            let is_home = queue == self.contents.queue.as_raw();
            let all_queues = (!is_home && !self.contents.is_behind).then(|| device.borrow_queues(PATIENCE)).flatten();
            if self.contents.is_behind || (!is_home && all_queues.is_none()) {
                continue;
            }
            // SAFETY: it only asks.
            let look_up = |name: &std::ffi::CStr| unsafe { (device.next_lookup)(device.api.handle(), name.as_ptr()) };
            let functions = &DeviceFn::load(|name| look_up(name).map_or(std::ptr::null(), |found| found as _));
            let family = objects.queue_family(queue).ok_or(CaptureFailure::UnknownQueue)?;
            let serialiser = Serialiser { device: &device, functions, family, queue: vk::Queue::from_raw(queue) };
            match serialiser.all(self, &structures, receive) {
                Err(vk::Result::TIMEOUT) => self.contents.is_behind = true,
                result => result?,
            }
        }
        Ok(())
    }

    /// The queue that wrote a structure, unless its buffer has been handed to another family that can read it.
    fn reader(&self, objects: &Objects, (object, built): &Structure) -> u64 {
        let buffer = VkAccelerationStructureCreateInfoKHR::of(&object.call).map(|info| info.buffer().0);
        let owner = buffer.and_then(|buffer| objects.resources.owners.of_buffer(buffer));
        let computes =
            |family: &u32| self.device.families[*family as usize].queue_flags.contains(vk::QueueFlags::COMPUTE);
        match owner.filter(computes).filter(|owner| Some(*owner) != objects.queue_family(built.queue)) {
            Some(owner) if owner == self.contents.family => self.contents.queue.as_raw(),
            Some(owner) => objects.queues_of(owner).first().map_or(built.queue, |queue| queue.as_raw()),
            None => built.queue,
        }
    }
}

impl Serialiser<'_> {
    fn all(
        &self,
        recorder: &mut Recorder,
        structures: &[&Structure],
        receive: &mut Receiver,
    ) -> Result<(), vk::Result> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for (&structure, size) in structures.iter().zip(self.sizes(recorder, structures)?) {
            // A program may put plain data where a structure was, and no call tells. The size is then rubbish.
            if !(Header::FIXED_BYTES as u64..=4 * structure.1.bytes + (64 << 10)).contains(&size) {
                receive(recorder, structure, None);
                continue;
            }
            batch.push((structure, bytes, size));
            bytes += size.next_multiple_of(ALIGNMENT);
            if bytes >= BATCH_BYTES {
                self.batch(recorder, &std::mem::take(&mut batch), std::mem::take(&mut bytes), receive)?;
            }
        }
        if batch.is_empty() { Ok(()) } else { self.batch(recorder, &batch, bytes, receive) }
    }

    /// What the job uses must be leaked if it times out, since the device may yet run it.
    fn run(&self, recorder: &Recorder, record: impl FnOnce(vk::CommandBuffer)) -> Result<(), vk::Result> {
        let mut job = Job::new(&recorder.contents.gpu, self.family)?;
        record(job.commands);
        // SAFETY: the program is inside a call on this queue, or it is borrowed.
        unsafe { job.submit(self.queue, &[])? };
        if job.wait(PATIENCE)? { Ok(()) } else { Err(vk::Result::TIMEOUT) }
    }

    fn sizes(&self, recorder: &Recorder, structures: &[&Structure]) -> Result<Vec<u64>, vk::Result> {
        let handles = Vec::from_iter(structures.iter().map(|(object, _)| Handle::from_raw(object.handle)));
        let (api, count, mut sizes) = (&self.device.api, handles.len() as u32, vec![0_u64; handles.len()]);
        let info = vk::QueryPoolCreateInfo::default().query_type(SIZE_QUERY).query_count(count);
        // SAFETY: the pool is new, has a query for each structure, and is destroyed once its job has ended.
        unsafe {
            let pool = api.create_query_pool(&info, None)?;
            self.run(recorder, |commands| {
                api.cmd_reset_query_pool(commands, pool, 0, count);
                let write = self.functions.cmd_write_acceleration_structures_properties_khr;
                write(commands, count, handles.as_ptr(), SIZE_QUERY, pool, 0);
            })?;
            let read = api.get_query_pool_results(pool, 0, &mut sizes, vk::QueryResultFlags::TYPE_64);
            api.destroy_query_pool(pool, None);
            match read {
                Err(vk::Result::NOT_READY) => Ok(Vec::new()),
                read => read.map(|()| sizes),
            }
        }
    }

    /// Each structure comes with its offset in the batch, and its size.
    fn batch(
        &self,
        recorder: &mut Recorder,
        batch: &[(&Structure, u64, u64)],
        bytes: u64,
        receive: &mut Receiver,
    ) -> Result<(), vk::Result> {
        let host = HostBuffer::addressable(&self.device.api, &self.device.memory, bytes + ALIGNMENT)?;
        let info = vk::BufferDeviceAddressInfo::default().buffer(host.buffer);
        let asking = [self.device.api.handle().as_raw(), std::ptr::from_ref(&info) as u64];
        // SAFETY: the buffer is bound, and was made to have an address.
        let address = unsafe { self.device.forward(cmd::vkGetBufferDeviceAddress, &asking) };
        let padding = address.next_multiple_of(ALIGNMENT) - address;
        let ran = self.run(recorder, |commands| {
            for ((object, _), offset, _) in batch {
                let info = vk::CopyAccelerationStructureToMemoryInfoKHR::default()
                    .src(Handle::from_raw(object.handle))
                    .dst(vk::DeviceOrHostAddressKHR { device_address: address + padding + offset })
                    .mode(vk::CopyAccelerationStructureModeKHR::SERIALIZE);
                // SAFETY: the structure is live and built, and there is as much room as the device asked for.
                unsafe { (self.functions.cmd_copy_acceleration_structure_to_memory_khr)(commands, &info) };
            }
        });
        if ran.is_err() {
            std::mem::forget(host);
            return ran;
        }
        for &(structure, offset, size) in batch {
            // SAFETY: the range lies in the mapped buffer, and the device is done with it.
            let data =
                unsafe { std::slice::from_raw_parts(host.start().add((padding + offset) as usize), size as usize) };
            receive(recorder, structure, Header::of(data).map(|_| data));
        }
        Ok(())
    }
}
