//! The bindings of sparse buffers and images, in the order in which the queues make them.

use super::{Object, Objects};
use crate::raw_device::RawDevice;
use ash::vk;
use retake_format::Call;
use retake_vulkan_schema::sparse::{Backing, Bind, BlockTable};
use retake_vulkan_schema::submits::batches;
use retake_vulkan_schema::view::{VkBindSparseInfo, VkBufferCreateInfo, VkImageCreateInfo};
use retake_vulkan_schema::{Class, View};
use retake_vulkan_transfer::sparse_layout;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Sparse {
    /// They name memory by its id, since a freed memory stays bound while its handle goes to another.
    tables: FxHashMap<(Class, u64), BlockTable>,
    /// The live memories that have been bound, by id.
    memories: FxHashMap<u64, Arc<Object>>,
    /// Batches that a later call may still overtake, since they wait for what nothing has promised yet.
    held: Vec<HeldBatch>,
    /// The latest to bind.
    pub queue: Option<u64>,
}

struct HeldBatch {
    queue: u64,
    waits: Vec<(u64, u64)>,
    signals: Vec<(u64, u64)>,
    binds: Vec<((Class, u64), Bind)>,
}

impl Sparse {
    /// Objects that are not sparse resources are passed over.
    pub(super) fn add(&mut self, device: &RawDevice, object: &Object) {
        let (buffer, image) = (VkBufferCreateInfo::of(&object.call), VkImageCreateInfo::of(&object.call));
        if buffer.is_some_and(|info| info.flags().contains(vk::BufferCreateFlags::SPARSE_BINDING))
            || image.is_some_and(|info| info.flags().contains(vk::ImageCreateFlags::SPARSE_BINDING))
        {
            // SAFETY: the driver has just made it.
            let (layout, _) = unsafe { sparse_layout(&device.api, object.class, object.handle) };
            let table = BlockTable::new(layout, image.and_then(VkImageCreateInfo::shape));
            self.tables.insert((object.class, object.handle), table);
        }
    }

    pub(super) fn remove(&mut self, class: Class, handle: u64) {
        if class == Class::DeviceMemory {
            self.memories.retain(|_, memory| memory.handle != handle);
        } else if self.tables.remove(&(class, handle)).is_some() {
            self.held.iter_mut().for_each(|batch| batch.binds.retain(|(resource, _)| *resource != (class, handle)));
        }
    }

    pub fn contains(&self, resource: &Object) -> bool {
        self.tables.contains_key(&(resource.class, resource.handle))
    }

    pub fn memory(&self, id: u64) -> Option<&Arc<Object>> {
        self.memories.get(&id)
    }

    /// A resource's bindings once every batch so far has run, without those to memory that has been freed.
    pub fn table(&self, resource: &Object) -> Option<BlockTable> {
        let key = (resource.class, resource.handle);
        let mut table = self.tables.get(&key)?.clone();
        let held = self.held.iter().flat_map(|batch| &batch.binds).filter(|(bound, _)| *bound == key);
        held.for_each(|(_, bind)| table.apply(bind));
        table.retain(|memory| self.memories.contains_key(&memory));
        Some(table)
    }
}

impl Objects {
    /// The binds of one `VkBindSparseInfo`, with their memory by id.
    pub fn binds_of(&self, info: VkBindSparseInfo) -> Vec<((Class, u64), Bind)> {
        let by_id =
            |backing: Backing| Some(Backing { memory: self.get(Class::DeviceMemory, backing.memory)?.id, ..backing });
        let mut binds = info.binds();
        binds.iter_mut().for_each(|(_, bind)| bind.backing = bind.backing.and_then(by_id));
        binds
    }

    /// Tracks a `vkQueueBindSparse` that the driver is about to get.
    pub fn bind_sparse(&mut self, queue: u64, call: &Call) {
        // Whatever has become ready since the last call runs before this one's signals can matter.
        self.release_binds();
        self.resources.sparse.queue = Some(queue);
        for batch in batches(call) {
            let Some(info) = VkBindSparseInfo::of(batch.info) else { continue };
            for backing in info.binds().iter().filter_map(|(_, bind)| bind.backing) {
                if let Some(memory) = self.get(Class::DeviceMemory, backing.memory).cloned() {
                    self.resources.sparse.memories.insert(memory.id, memory);
                }
            }
            batch.waits.iter().for_each(|&(semaphore, value)| self.queues.await_value(semaphore, value));
            let held =
                HeldBatch { queue, waits: batch.waits, signals: batch.signals.clone(), binds: self.binds_of(info) };
            self.resources.sparse.held.push(held);
            batch.signals.iter().for_each(|&(semaphore, value)| self.queues.signal(semaphore, value));
            self.release_binds();
        }
    }

    fn release_binds(&mut self) {
        let Sparse { tables, held, .. } = &mut self.resources.sparse;
        let is_ready = |held: &[HeldBatch], position: usize| {
            let batch = &held[position];
            let is_due = |&(semaphore, value): &(u64, u64)| {
                let signals = held
                    .iter()
                    .enumerate()
                    .flat_map(|(at, other)| other.signals.iter().map(move |signal| (at, signal)));
                let mut owed = signals.filter(|(at, signal)| *at != position && signal.0 == semaphore);
                match self.queues.promised(semaphore) {
                    Some(promised) => promised >= value && owed.all(|(_, signal)| signal.1 > value),
                    None => owed.all(|(at, _)| at > position),
                }
            };
            held[..position].iter().all(|earlier| earlier.queue != batch.queue) && batch.waits.iter().all(is_due)
        };
        while let Some(position) = (0..held.len()).find(|position| is_ready(held, *position)) {
            for (resource, bind) in held.remove(position).binds {
                tables.entry(resource).and_modify(|table| table.apply(&bind));
            }
        }
    }
}
