//! A discrete GPU's heaps and types of memory, over lavapipe's one type.

use crate::hooks::lavapipe;
use crate::{linked, slice, state};
use ash::vk::{self, DeviceMemory, Handle, MemoryPropertyFlags as Flags};
use gpu_model::{Trait, clock, options};
use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::LazyLock;

const LOCAL_HEAP: u32 = 0;
const SYSTEM_HEAP: u32 = 1;
const USUAL_HEAP_MIB: u64 = 16 << 10;
/// It is newer than `ash`.
const ZERO_INITIALIZE: vk::MemoryAllocateFlags = vk::MemoryAllocateFlags::from_raw(8);

static PROPERTIES: LazyLock<vk::PhysicalDeviceMemoryProperties> = LazyLock::new(|| {
    let kind = |property_flags, heap_index| vk::MemoryType { property_flags, heap_index };
    let cached = if options().has(Trait::Uncached) { Flags::empty() } else { Flags::HOST_CACHED };
    let mut types = vec![kind(Flags::DEVICE_LOCAL, LOCAL_HEAP)];
    // A type must come before those that have all of its flags.
    if options().has(Trait::NonCoherent) {
        types.push(kind(Flags::HOST_VISIBLE | Flags::HOST_CACHED, SYSTEM_HEAP));
    }
    types.insert(
        if cached.is_empty() { 1 } else { types.len() },
        kind(Flags::HOST_VISIBLE | Flags::HOST_COHERENT | cached, SYSTEM_HEAP),
    );
    let local = options().number(Trait::Heap).unwrap_or(USUAL_HEAP_MIB);
    let heaps = [(local, vk::MemoryHeapFlags::DEVICE_LOCAL), (USUAL_HEAP_MIB, vk::MemoryHeapFlags::empty())];
    let heaps = heaps.map(|(mebibytes, flags)| vk::MemoryHeap { size: mebibytes << 20, flags });
    vk::PhysicalDeviceMemoryProperties::default().memory_types(&types).memory_heaps(&heaps)
});

pub fn every_type() -> u32 {
    (1 << PROPERTIES.memory_type_count) - 1
}

struct Allocation {
    heap: u32,
    size: u64,
    /// The address of lavapipe's bytes, which are what the GPU sees.
    address: usize,
    /// What the host sees of memory that is not coherent. Its type is for the alignment.
    shadow: Option<Vec<Line>>,
    dedicated_to: Option<u64>,
}

#[derive(Clone)]
#[repr(align(64))]
struct Line(#[expect(dead_code, reason = "it is reached through pointers")] [u8; 64]);

/// Bytes that the GPU will have written by a certain time.
struct Write {
    due_ns: u64,
    memory: DeviceMemory,
    offset: u64,
    bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Allocations {
    live: HashMap<DeviceMemory, Allocation>,
    writes: Vec<Write>,
}

impl Allocations {
    pub fn dedicated_to(&self, memory: DeviceMemory) -> Option<u64> {
        self.live[&memory].dedicated_to
    }

    pub fn address(&self, memory: DeviceMemory) -> u64 {
        self.live[&memory].address as u64
    }

    pub fn write_at(&mut self, due_ns: u64, (memory, offset): (DeviceMemory, u64), bytes: Vec<u8>) {
        self.writes.push(Write { due_ns, memory, offset, bytes });
    }

    pub fn land_writes(&mut self) {
        for write in self.writes.extract_if(.., |write| write.due_ns <= clock::now_ns()) {
            let place = (self.live[&write.memory].address + write.offset as usize) as *mut u8;
            // SAFETY: the command that writes them lies within its buffer, whose memory is live.
            unsafe { place.copy_from_nonoverlapping(write.bytes.as_ptr(), write.bytes.len()) };
        }
    }
}

unsafe fn allocate(device: vk::Device, info: &vk::MemoryAllocateInfo) -> Result<DeviceMemory, vk::Result> {
    let (device, allocations) = (lavapipe(device), &mut state().memory.live);
    let (kind, size) = (PROPERTIES.memory_types[info.memory_type_index as usize], info.allocation_size);
    let used: u64 = allocations.values().filter(|other| other.heap == kind.heap_index).map(|other| other.size).sum();
    if used + size > PROPERTIES.memory_heaps[kind.heap_index as usize].size {
        return Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
    }
    let mut import = vk::ImportMemoryHostPointerInfoEXT::default();
    let below = match crate::addresses::place(info)? {
        Some(pages) => {
            import = import.handle_type(vk::ExternalMemoryHandleTypeFlags::HOST_ALLOCATION_EXT).host_pointer(pages);
            vk::MemoryAllocateInfo::default().allocation_size(size).push_next(&mut import)
        }
        None => info.memory_type_index(0),
    };
    let memory = device.allocate_memory(&below, None)?;
    let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
    if linked::<vk::MemoryAllocateFlagsInfo>(info.p_next).is_some_and(|info| info.flags.contains(ZERO_INITIALIZE)) {
        start.write_bytes(0, size as usize);
    }
    let has_shadow = kind.property_flags & (Flags::HOST_VISIBLE | Flags::HOST_COHERENT) == Flags::HOST_VISIBLE;
    let shadow = has_shadow.then(|| vec![Line([0; 64]); size.div_ceil(64) as usize]);
    let dedicated = linked::<vk::MemoryDedicatedAllocateInfo>(info.p_next);
    let dedicated_to = dedicated.map(|info| info.image.as_raw() | info.buffer.as_raw()).filter(|handle| *handle != 0);
    allocations
        .insert(memory, Allocation { heap: kind.heap_index, size, address: start as usize, shadow, dedicated_to });
    Ok(memory)
}

unsafe fn map(memory: DeviceMemory, offset: u64, out: *mut *mut u8) -> vk::Result {
    let state = &mut state();
    let allocation = state.memory.live.get_mut(&memory).unwrap();
    let start = allocation.shadow.as_mut().map_or(allocation.address as *mut u8, |shadow| shadow.as_mut_ptr().cast());
    *out = start.add(offset as usize);
    vk::Result::SUCCESS
}

/// Calls `copy` with the host's bytes, the GPU's, and their length, for each range that is not coherent.
unsafe fn reconcile(ranges: &[vk::MappedMemoryRange], copy: impl Fn(*mut u8, *mut u8, usize)) -> vk::Result {
    let state = &mut state();
    for range in ranges {
        let Allocation { size, address, shadow, .. } = state.memory.live.get_mut(&range.memory).unwrap();
        if let Some(shadow) = shadow {
            let [host, gpu] =
                [shadow.as_mut_ptr().cast(), *address as *mut u8].map(|all| all.add(range.offset as usize));
            copy(host, gpu, range.size.min(*size - range.offset) as usize);
        }
    }
    vk::Result::SUCCESS
}

hooks! {
    fn vkGetPhysicalDeviceMemoryProperties(physical: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceMemoryProperties) =
        |_| *out = *PROPERTIES;
    fn vkGetPhysicalDeviceMemoryProperties2(physical: vk::PhysicalDevice, out: *mut vk::PhysicalDeviceMemoryProperties2) =
        |forward| {
            forward();
            (*out).memory_properties = *PROPERTIES
        };
    fn vkAllocateMemory(device: vk::Device, info: &vk::MemoryAllocateInfo, allocator: *const c_void, made: *mut DeviceMemory)
        -> vk::Result = |_| allocate(device, info).map(|memory| *made = memory).err().unwrap_or(vk::Result::SUCCESS);
    fn vkFreeMemory(device: vk::Device, memory: DeviceMemory, allocator: *const c_void) = |_| {
        let allocations = &mut state().memory;
        allocations.live.remove(&memory);
        allocations.writes.retain(|write| write.memory != memory);
        lavapipe(device).free_memory(memory, None)
    };
    fn vkMapMemory(device: vk::Device, memory: DeviceMemory, offset: u64, size: u64, flags: u32, out: *mut *mut u8)
        -> vk::Result = |_| map(memory, offset, out);
    fn vkMapMemory2(device: vk::Device, info: &vk::MemoryMapInfoKHR, out: *mut *mut u8) -> vk::Result =
        |_| map(info.memory, info.offset, out);
    fn vkUnmapMemory(device: vk::Device, memory: DeviceMemory) = |_| ();
    fn vkUnmapMemory2(device: vk::Device, info: *const c_void) -> vk::Result = |_| vk::Result::SUCCESS;
    fn vkFlushMappedMemoryRanges(device: vk::Device, count: u32, ranges: *const vk::MappedMemoryRange) -> vk::Result =
        |_| reconcile(slice(ranges, count), |host, gpu, length| gpu.copy_from_nonoverlapping(host, length));
    fn vkInvalidateMappedMemoryRanges(device: vk::Device, count: u32, ranges: *const vk::MappedMemoryRange) -> vk::Result =
        |_| reconcile(slice(ranges, count), |host, gpu, length| host.copy_from_nonoverlapping(gpu, length));
}
