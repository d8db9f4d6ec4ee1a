//! Where the program had its buffers: in which memory, and at which addresses.

use retake_format::Call;
use retake_vulkan_schema::view::{VkBufferDeviceAddressInfo, retakeOpaqueAddresses, vkBindBufferMemory};
use retake_vulkan_schema::{Script, View};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

pub struct Buffer {
    pub id: u64,
    pub memory: u64,
    pub offset: u64,
    /// Also of a buffer that only shares its memory with one whose address the program asked for.
    pub addresses: Range<u64>,
    /// What the driver needs to give the same address again: for the buffer, and for its memory.
    pub opaque: Option<[u64; 2]>,
}

/// Every buffer in memory that has an address, in the order of their addresses.
pub fn buffers(script: &Script) -> Vec<Buffer> {
    let asked = |call: &Call| Some((VkBufferDeviceAddressInfo::of(call)?.buffer().0, call.result.as_u64()?));
    let asked: HashMap<_, _> = script.setup().iter().filter_map(asked).collect();
    let opaque = script.setup().iter().filter_map(retakeOpaqueAddresses::of);
    let opaque: HashMap<_, _> = opaque.map(|it| (it.buffer().0, [it.bufferAddress(), it.memoryAddress()])).collect();
    let binds: Vec<_> = script.setup().iter().filter_map(vkBindBufferMemory::of).collect();
    let start = |bind: &vkBindBufferMemory| asked.get(&bind.buffer().0)?.checked_sub(bind.memoryOffset());
    let starts: BTreeMap<_, _> = binds.iter().filter_map(|bind| Some((bind.memory().0, start(bind)?))).collect();
    let buffer = |bind: &vkBindBufferMemory| {
        let (id, memory, offset) = (bind.buffer().0, bind.memory().0, bind.memoryOffset());
        let address = asked.get(&id).copied().or(starts.get(&memory)?.checked_add(offset))?;
        let addresses = address..address.checked_add(bind.buffer().info(script)?.size())?;
        Some(Buffer { id, memory, offset, addresses, opaque: opaque.get(&id).copied() })
    };
    let mut buffers: Vec<_> = binds.iter().filter_map(buffer).collect();
    buffers.sort_by_key(|buffer| buffer.addresses.start);
    buffers
}
