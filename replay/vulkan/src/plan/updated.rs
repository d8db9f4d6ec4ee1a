//! Which descriptors an update writes, so that a pass puts back only the parts of a heap that the frames change.

use retake_format::Call;
use retake_vulkan_schema::View;
use retake_vulkan_schema::view::vkUpdateDescriptorSets;
use std::collections::HashMap;
use std::ops::Range;

/// A binding, and an element of it.
type Place = (u32, u32);

/// A stretch of one set that takes in all that an update writes. The layer stores no update of several sets.
pub struct Updated {
    pub set: u64,
    places: Range<Place>,
}

impl Updated {
    /// `None` for a call that writes no descriptor.
    pub fn by(call: &Call) -> Option<Self> {
        writes(call).reduce(|all, next| Self {
            places: all.places.start.min(next.places.start)..all.places.end.max(next.places.end),
            ..all
        })
    }

    fn new(set: u64, binding: u32, first: u32, count: u32) -> Self {
        Self { set, places: (binding, first)..(binding, first.saturating_add(count)) }
    }
}

fn writes(call: &Call) -> impl Iterator<Item = Updated> {
    vkUpdateDescriptorSets::of(call).into_iter().flat_map(|update| {
        let writes = update
            .pDescriptorWrites()
            .map(|it| Updated::new(it.dstSet().0, it.dstBinding(), it.dstArrayElement(), it.descriptorCount()));
        let copies = update
            .pDescriptorCopies()
            .map(|it| Updated::new(it.dstSet().0, it.dstBinding(), it.dstArrayElement(), it.descriptorCount()));
        writes.chain(copies)
    })
}

/// By set.
pub struct UpdatedInFrames(HashMap<u64, Vec<Range<Place>>>);

impl UpdatedInFrames {
    pub fn of(calls: &[Call]) -> Self {
        let mut sets = HashMap::<_, Vec<_>>::new();
        calls.iter().flat_map(writes).for_each(|write| sets.entry(write.set).or_default().push(write.places));
        Self(sets)
    }

    pub fn undo(&self, setup: &Updated) -> bool {
        let mut written = self.0.get(&setup.set).into_iter().flatten();
        written.any(|places| places.start < setup.places.end && setup.places.start < places.end)
    }
}
