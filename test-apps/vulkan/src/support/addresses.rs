//! Buffers that are reached by address, and commands that are reached by name.

use super::*;

impl Gpu {
    /// A mapped buffer of zeros, and its address. A `usage` needs `VK_KHR_maintenance5`.
    pub unsafe fn buffer_with_address(&self, size: usize, usage: vk::BufferUsageFlags2KHR) -> (Buffer, u64) {
        let wide = usage | vk::BufferUsageFlags2KHR::SHADER_DEVICE_ADDRESS;
        let mut wide = vk::BufferUsageFlags2CreateInfoKHR::default().usage(wide);
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
        let info = if usage.is_empty() { info } else { info.push_next(&mut wide) };
        let handle = self.create_buffer(&info, None).unwrap();
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = self.allocation_info(self.get_buffer_memory_requirements(handle), HOST);
        let memory = self.allocate_memory(&info.push_next(&mut flags), None).unwrap();
        self.bind_buffer_memory(handle, memory, 0).unwrap();
        let mapped = self.map(memory, 0);
        mapped.write_bytes(0, size);
        let address = self.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
        (Buffer { handle, memory, mapped }, address)
    }

    /// A device's command that `ash` lacks. `F` must be its type.
    pub unsafe fn function<F>(&self, name: &std::ffi::CStr) -> F {
        std::mem::transmute_copy(&self.instance.get_device_proc_addr(self.handle(), name.as_ptr()).unwrap())
    }
}
