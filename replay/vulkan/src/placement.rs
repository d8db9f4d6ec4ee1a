//! Where a capture's queues and memory go on another device. Pure, so it is tested on devices that are not here.

use ash::vk::{self, MemoryPropertyFlags as Memory, QueueFlags as Queue};

/// The family that can run all of the capture's work. Any that can draw or compute can also copy.
pub fn queue_family(families: &[vk::QueueFamilyProperties], draws: bool) -> Option<u32> {
    let required = if draws { Queue::GRAPHICS } else { Queue::COMPUTE };
    let able =
        (0..).zip(families).filter(|(_, family)| family.queue_flags.contains(required) && family.queue_count > 0);
    let shortcomings = |family: &vk::QueueFamilyProperties| {
        (!family.queue_flags.contains(Queue::GRAPHICS | Queue::COMPUTE), family.timestamp_valid_bits == 0)
    };
    able.min_by_key(|(_, family)| shortcomings(family)).map(|(index, _)| index)
}

/// The types among `allowed` for memory that had `captured` properties, best first.
///
/// What matters for timing is which side of the bus the memory is on. Replay fills everything by copying, so it never
/// needs a visible type, and leaves alone the small heap that is both local and visible.
pub fn memory_types(captured: Memory, allowed: u32, types: &[vk::MemoryType]) -> Vec<u32> {
    let special = Memory::PROTECTED | Memory::LAZILY_ALLOCATED | Memory::DEVICE_COHERENT_AMD;
    let usable =
        (0..).zip(types).filter(|(index, kind)| allowed >> index & 1 == 1 && !kind.property_flags.intersects(special));
    let mut ranked: Vec<_> = usable.map(|(index, kind)| (index, kind.property_flags)).collect();
    let wanted = if captured.contains(Memory::DEVICE_LOCAL) { Memory::DEVICE_LOCAL } else { captured };
    ranked.sort_by_key(|(_, flags)| {
        [Memory::DEVICE_LOCAL, Memory::HOST_VISIBLE, Memory::HOST_CACHED].map(|bit| (*flags ^ wanted).contains(bit))
    });
    ranked.into_iter().map(|(index, _)| index).collect()
}

/// How many bytes lie outside video memory, given how many each type of memory has taken.
///
/// Some drivers refuse an allocation that does not fit its heap. Others take it, and quietly evict something.
pub fn beyond_video_memory(
    placed: impl IntoIterator<Item = (u32, u64)>,
    memory: &vk::PhysicalDeviceMemoryProperties,
) -> u64 {
    let mut by_heap = [0; vk::MAX_MEMORY_HEAPS];
    placed
        .into_iter()
        .for_each(|(kind, bytes)| by_heap[memory.memory_types[kind as usize].heap_index as usize] += bytes);
    let room =
        |heap: vk::MemoryHeap| if heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL) { heap.size } else { 0 };
    // Where all memory is one, a heap's size says nothing of speed.
    let is_discrete = memory.memory_heaps_as_slice().iter().any(|heap| room(*heap) == 0);
    by_heap
        .into_iter()
        .zip(memory.memory_heaps)
        .filter(|_| is_discrete)
        .map(|(bytes, heap)| bytes.saturating_sub(room(heap)))
        .sum()
}

/// Where a buffer or an image lay in the captured program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// `None` for what shares its contents with nothing.
    pub memory: Option<u64>,
    /// It is an image that shares only with the images that start where it does.
    pub is_image: bool,
    pub offset: u64,
    /// For such an image 1, since its size differs between devices.
    pub size: u64,
}

impl Place {
    pub fn of(memory: u64, bytes: &std::ops::Range<u64>) -> Self {
        Self { memory: Some(memory), is_image: false, offset: bytes.start, size: bytes.end - bytes.start }
    }
}

/// Groups the positions of places that overlap, and so must overlap again. Each group is in order of offset.
pub fn aliases(places: &[Place]) -> Vec<Vec<usize>> {
    let mut order: Vec<_> = (0..places.len()).collect();
    order.sort_by_key(|position| places[*position]);
    let (mut groups, mut end) = (Vec::<Vec<usize>>::new(), 0);
    for position in order {
        let place = places[position];
        let shares =
            |first: Place| place.memory.is_some() && (first.memory, first.is_image) == (place.memory, place.is_image);
        match groups.last_mut().filter(|group| shares(places[group[0]]) && place.offset < end) {
            Some(group) => group.push(position),
            None => {
                groups.push(vec![position]);
                end = 0;
            }
        }
        end = end.max(place.offset.saturating_add(place.size));
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOCAL: Memory = Memory::DEVICE_LOCAL;
    const HOST: Memory = Memory::from_raw(Memory::HOST_VISIBLE.as_raw() | Memory::HOST_COHERENT.as_raw());
    const CACHED: Memory = Memory::from_raw(HOST.as_raw() | Memory::HOST_CACHED.as_raw());

    fn ranked(captured: Memory, allowed: u32, types: &[Memory]) -> Vec<u32> {
        let types: Vec<_> =
            types.iter().map(|&property_flags| vk::MemoryType { property_flags, heap_index: 0 }).collect();
        memory_types(captured, allowed, &types)
    }

    #[test]
    fn memory_keeps_its_side_of_the_bus_on_a_discrete_gpu() {
        let discrete = [Memory::empty(), LOCAL | HOST, LOCAL, HOST, CACHED];
        assert_eq!(ranked(LOCAL | CACHED, !0, &discrete)[..2], [2, 1], "from a software driver");
        assert_eq!(ranked(HOST, !0, &discrete)[0], 3);
        assert_eq!(ranked(CACHED, !0, &discrete)[0], 4);
        assert_eq!(ranked(HOST, 0b00101, &discrete), [0, 2], "an image that cannot be visible");
    }

    #[test]
    fn any_memory_fits_a_unified_device_and_special_types_are_never_chosen() {
        let unified = [LOCAL | Memory::LAZILY_ALLOCATED, LOCAL | Memory::PROTECTED, LOCAL | CACHED];
        assert_eq!(ranked(LOCAL, !0, &unified), [2]);
        assert_eq!(ranked(HOST, !0, &unified), [2]);
        assert_eq!(ranked(LOCAL, 0b011, &unified), [0_u32; 0]);
    }

    #[test]
    fn what_is_refused_or_evicted_counts_as_beyond_video_memory() {
        let types = [0, 1].map(|heap_index| vk::MemoryType { heap_index, ..Default::default() });
        let heaps =
            [vk::MemoryHeapFlags::DEVICE_LOCAL, Default::default()].map(|flags| vk::MemoryHeap { size: 100, flags });
        let discrete = vk::PhysicalDeviceMemoryProperties::default().memory_types(&types).memory_heaps(&heaps);
        assert_eq!(beyond_video_memory([(0, 100)], &discrete), 0);
        assert_eq!(beyond_video_memory([(0, 90), (1, 20)], &discrete), 20);
        assert_eq!(beyond_video_memory([(0, 130)], &discrete), 30);
        assert_eq!(beyond_video_memory([(0, 130)], &discrete.memory_heaps(&heaps[..1])), 0);
    }

    #[test]
    fn the_family_is_chosen_by_what_it_can_do() {
        let family = |queue_flags, timestamp_valid_bits| vk::QueueFamilyProperties {
            queue_flags,
            timestamp_valid_bits,
            queue_count: 1,
            ..Default::default()
        };
        let all = Queue::GRAPHICS | Queue::COMPUTE;
        let discrete = [family(Queue::TRANSFER, 64), family(Queue::COMPUTE, 64), family(all, 0), family(all, 36)];
        assert_eq!([true, false].map(|draws| queue_family(&discrete, draws)), [Some(3); 2]);
        assert_eq!([true, false].map(|draws| queue_family(&discrete[..2], draws)), [None, Some(1)]);
    }

    #[test]
    fn only_what_overlapped_is_kept_together() {
        let place = |memory, is_image, offset, size| Place { memory, is_image, offset, size };
        let places = [
            place(Some(1), false, 90, 10),
            place(Some(1), false, 0, 100),
            place(Some(1), false, 10, 10),
            place(Some(1), false, 100, 10),
            place(Some(1), true, 0, 1),
            place(Some(1), true, 0, 1),
            place(Some(2), false, 0, 10),
            place(None, true, 0, 1),
            place(None, true, 0, 1),
        ];
        assert_eq!(aliases(&places), [&[7][..], &[8], &[1, 2, 0], &[3], &[4, 5], &[6]]);
    }
}
