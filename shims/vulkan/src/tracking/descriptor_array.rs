//! The descriptors of one set, which may be a heap of a million.
//!
//! They lie in pages that copies share until one is written. So a copy is cheap, and what has changed since it was
//! made is found without a look at the rest.

use super::descriptors::Descriptor;
use std::ops::Range;
use std::sync::Arc;

const PAGE: usize = 256;

/// As long as has been written.
type Page = Vec<Option<Descriptor>>;

#[derive(Clone, Default)]
pub struct DescriptorArray {
    /// Most sets need no other, and are too many to afford sharing it.
    first: Page,
    rest: Vec<Option<Arc<Page>>>,
}

impl DescriptorArray {
    fn page(&self, number: usize) -> &[Option<Descriptor>] {
        match number.checked_sub(1) {
            None => &self.first,
            Some(position) => self.rest.get(position).and_then(Option::as_deref).map_or(&[], Vec::as_slice),
        }
    }

    fn page_mut(&mut self, number: usize) -> &mut Page {
        let Some(position) = number.checked_sub(1) else { return &mut self.first };
        if self.rest.len() < number {
            self.rest.resize(number, None);
        }
        Arc::make_mut(self.rest[position].get_or_insert_default())
    }

    pub fn get(&self, index: usize) -> Option<Descriptor> {
        self.page(index / PAGE).get(index % PAGE).copied().flatten()
    }

    /// All that have been written, unless there may be more than `count`.
    pub fn at_most(&self, count: usize) -> Option<impl Iterator<Item = &Descriptor>> {
        (self.rest.is_empty() && self.first.len() <= count).then(|| self.first.iter().flatten())
    }

    pub fn put(&mut self, places: Range<usize>, mut descriptors: impl Iterator<Item = Option<Descriptor>>) {
        for (number, inside) in pages(places) {
            let page = self.page_mut(number);
            if page.len() < inside.end {
                page.resize(inside.end, None);
            }
            page[inside.clone()].iter_mut().zip(&mut descriptors).for_each(|(place, descriptor)| *place = descriptor);
            // A translator fills each heap with null descriptors.
            if inside.len() == PAGE && number > 1 && self.page(number) == self.page(number - 1) {
                self.rest[number - 1] = self.rest[number - 2].clone();
            }
        }
    }

    /// The runs of equal descriptors among `places` that `before` does not have.
    pub fn changes(&self, before: &Self, places: Range<usize>) -> Vec<(Range<usize>, Descriptor)> {
        let mut runs: Vec<(Range<usize>, Descriptor)> = Vec::new();
        for (number, inside) in pages(places.start..places.end.min((self.rest.len() + 1) * PAGE)) {
            let (page, old) = (self.page(number), before.page(number));
            if std::ptr::eq(page, old) {
                continue;
            }
            for (at, place) in page.iter().enumerate().take(inside.end).skip(inside.start) {
                let Some(descriptor) = place.filter(|_| old.get(at) != Some(place)) else { continue };
                let index = number * PAGE + at;
                match runs.last_mut() {
                    Some((run, same)) if run.end == index && *same == descriptor => run.end += 1,
                    _ => runs.push((index..index + 1, descriptor)),
                }
            }
        }
        runs
    }
}

/// The number of each page that has some of these places, and which of its own they are.
fn pages(places: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    let numbers = if places.is_empty() { 0..0 } else { places.start / PAGE..places.end.div_ceil(PAGE) };
    numbers
        .map(move |number| (number, places.start.saturating_sub(number * PAGE)..(places.end - number * PAGE).min(PAGE)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::iter::repeat;

    fn descriptor(view: u64) -> Descriptor {
        Descriptor { kind: ash::vk::DescriptorType::SAMPLED_IMAGE, words: [0, view, 0], newest_id: 0 }
    }

    fn changes(array: &DescriptorArray, before: &DescriptorArray) -> Vec<(Range<usize>, u64)> {
        array.changes(before, 0..usize::MAX).into_iter().map(|(run, descriptor)| (run, descriptor.words[1])).collect()
    }

    #[test]
    fn a_filled_heap_takes_few_pages_and_a_copy_shows_what_changed() {
        let mut heap = DescriptorArray::default();
        heap.put(3..100_000, repeat(Some(descriptor(0))));
        assert!(std::ptr::eq(heap.page(1), heap.page(300)));
        assert_eq!(changes(&heap, &DescriptorArray::default()), [(3..100_000, 0)]);

        let before = heap.clone();
        heap.put(510..514, [7, 7, 7, 0].into_iter().map(|view| Some(descriptor(view))));
        heap.put(900_000..900_001, repeat(Some(descriptor(8))));
        assert_eq!(changes(&heap, &before), [(510..513, 7), (900_000..900_001, 8)]);
        assert!(before.get(511) == Some(descriptor(0)) && heap.get(767) == Some(descriptor(0)));
        assert!(heap.get(2).is_none() && heap.page(2000).is_empty());
    }
}
