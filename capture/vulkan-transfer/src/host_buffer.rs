//! A buffer that the host reads and writes in place.

use ash::prelude::VkResult;
use ash::vk::{self, BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
use std::sync::Arc;

/// Drop it only once the GPU is done with it.
pub struct HostBuffer {
    device: Arc<ash::Device>,
    pub buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    address: usize,
}

impl HostBuffer {
    pub fn new(device: &Arc<ash::Device>, types: &vk::PhysicalDeviceMemoryProperties, size: u64) -> VkResult<Self> {
        Self::with_usage(device, types, size, Usage::empty())
    }

    /// One that has a device address. The device must have that feature enabled.
    pub fn addressable(
        device: &Arc<ash::Device>,
        types: &vk::PhysicalDeviceMemoryProperties,
        size: u64,
    ) -> VkResult<Self> {
        Self::with_usage(device, types, size, Usage::SHADER_DEVICE_ADDRESS)
    }

    fn with_usage(
        device: &Arc<ash::Device>,
        types: &vk::PhysicalDeviceMemoryProperties,
        size: u64,
        added: Usage,
    ) -> VkResult<Self> {
        let info = vk::BufferCreateInfo::default()
            .size(size)
            .usage(Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::STORAGE_BUFFER | added);
        // SAFETY: the objects are new, and the memory is of a type that the buffer takes.
        unsafe {
            let buffer = device.create_buffer(&info, None)?;
            let mut made = Self { device: Arc::clone(device), buffer, memory: Default::default(), address: 0 };
            let needs = device.get_buffer_memory_requirements(buffer);
            let find = |wanted: Memory| {
                let fits = |index: &u32| types.memory_types[*index as usize].property_flags.contains(wanted);
                (0..types.memory_type_count).filter(|index| needs.memory_type_bits >> index & 1 == 1).find(fits)
            };
            let coherent = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
            let index =
                find(coherent | Memory::HOST_CACHED).or(find(coherent)).ok_or(vk::Result::ERROR_MEMORY_MAP_FAILED)?;
            let mut info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            if added.contains(Usage::SHADER_DEVICE_ADDRESS) {
                info = info.push_next(&mut addressed);
            }
            made.memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(buffer, made.memory, 0)?;
            made.address = device.map_memory(made.memory, 0, vk::WHOLE_SIZE, Default::default())? as usize;
            Ok(made)
        }
    }

    /// Coherent, and mapped for as long as `self` lives.
    pub fn start(&self) -> *mut u8 {
        self.address as *mut u8
    }
}

impl Drop for HostBuffer {
    fn drop(&mut self) {
        // SAFETY: they are this value's own, and freeing a null handle does nothing.
        unsafe {
            self.device.destroy_buffer(self.buffer, None);
            self.device.free_memory(self.memory, None);
        }
    }
}
