//! Which descriptors of large arrays the shaders pick.

use retake_format::{Call, Value};
use retake_spirv::ReadMarks;
use retake_vulkan_schema::View;
use retake_vulkan_schema::view::{VkWriteDescriptorSet, vkUpdateDescriptorSets};
use std::collections::HashSet;
use std::ops::Range;

/// Elements, of whichever array: telling arrays apart would take knowing what each draw has bound.
pub enum Picks {
    All,
    /// In rising order.
    Only(Vec<u32>),
}

impl Picks {
    /// The first few always count, since small arrays are not watched and the viewer lists them.
    pub fn any_of(&self, elements: Range<u64>) -> bool {
        let Self::Only(picked) = self else { return true };
        let next = picked.get(picked.partition_point(|element| u64::from(*element) < elements.start));
        let is_watched = elements.start >= ReadMarks::SMALL_ARRAY && elements.end <= ReadMarks::ELEMENTS;
        !is_watched || next.is_some_and(|element| u64::from(*element) < elements.end)
    }

    /// The descriptors of an update that are picked, where they lie or in a copy. `None` for any other call.
    pub fn of_update<'a>(&self, call: &'a Call) -> Option<Vec<(VkWriteDescriptorSet<'a>, &'a Value)>> {
        let update = vkUpdateDescriptorSets::of(call)?;
        let elements = |first: u32, count: u32| u64::from(first)..u64::from(first) + u64::from(count);
        // The layer copies only within a run of equal descriptors, whose first stands for all.
        let copies =
            update.pDescriptorCopies().filter(|it| self.any_of(elements(it.dstArrayElement(), it.descriptorCount())));
        let copied: HashSet<_> = copies.map(|copy| (copy.srcBinding(), copy.srcArrayElement())).collect();
        let mut picked = Vec::new();
        for write in update.pDescriptorWrites() {
            let images = write.pImageInfo().with_values().map(|(_, value)| value);
            let buffers = write.pBufferInfo().with_values().map(|(_, value)| value);
            let views = write.pTexelBufferView().with_values().map(|(_, value)| value);
            for (element, descriptor) in (write.dstArrayElement()..u32::MAX).zip(images.chain(buffers).chain(views)) {
                if self.any_of(elements(element, 1)) || copied.contains(&(write.dstBinding(), element)) {
                    picked.push((write, descriptor));
                }
            }
        }
        Some(picked)
    }
}
