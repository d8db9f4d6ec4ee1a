//! Where the captured program's buffers lay.

use retake_vulkan_schema::view::VkBufferDeviceAddressInfo;
use retake_vulkan_schema::{Script, View};

/// The start of each buffer in order, with the farthest end of those up to it.
#[derive(Default)]
pub struct AddressRanges(Vec<(u64, u64)>);

impl AddressRanges {
    pub fn of(script: &Script) -> Self {
        let range = |call: &retake_format::Call| {
            let (start, buffer) = (call.result.as_u64()?, VkBufferDeviceAddressInfo::of(call)?.buffer().info(script)?);
            Some((start, start.saturating_add(buffer.size())))
        };
        let (mut ranges, mut farthest) = (Vec::from_iter(script.setup().iter().filter_map(range)), 0);
        ranges.retain(|(start, _)| *start != 0);
        ranges.sort_unstable();
        for (_, end) in &mut ranges {
            farthest = farthest.max(*end);
            *end = farthest;
        }
        Self(ranges)
    }

    /// The most bytes that one buffer has from this address on.
    pub fn room(&self, address: u64) -> u64 {
        let before = &self.0[..self.0.partition_point(|(start, _)| *start <= address)];
        before.last().map_or(0, |(_, end)| end.saturating_sub(address))
    }
}
