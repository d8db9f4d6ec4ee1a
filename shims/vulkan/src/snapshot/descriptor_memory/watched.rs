//! One buffer that descriptors are read from: a copy of the pages that the frame has reached, and what the capture has
//! said of them.

use super::reach::{AreaKind, BufferAreas};
use super::recognise::{Holds, Match, Recogniser, first_nonzero};
use crate::snapshot::buffers::size_of_buffer;
use crate::tracking::{Object, Objects};
use retake_format::Call;
use retake_runtime::memory::take_changes;
use retake_vulkan_schema::descriptor_memory::{Contents, MAX_DESCRIPTOR_BYTES, Run};
use retake_vulkan_schema::ranges::Ranges;
use retake_vulkan_schema::{make, set};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

const PAGE_BYTES: u64 = 4096;
/// Sets that lie this close are searched and stored together.
const NEAR_BYTES: u64 = 256;

pub struct Watched {
    pub buffer: Arc<Object>,
    /// Where `copy` is kept up to date. The rest of it is never touched, and so takes no memory.
    pub pages: Ranges,
    /// What the last submit read descriptors from, if it also dispatched.
    pub exposed: Ranges,
    copy: Vec<u8>,
    areas: BTreeMap<AreaKind, Ranges>,
    reserved: Ranges,
    /// What the capture has given the contents of.
    stored: Ranges,
    /// The runs in those, each with the start of its contents.
    runs: Vec<(u64, Run)>,
    /// Bytes in the areas that are neither zeros nor a live descriptor.
    unrecognised: Ranges,
    /// These wait for the next update.
    changed: Vec<Range<u64>>,
    added: Vec<Range<u64>>,
    doubted: Vec<Range<u64>>,
}

#[derive(Default)]
pub struct Update {
    /// Each lacks only its data.
    pub contents: Vec<(Call, Vec<u8>)>,
    /// Of the bytes that are new to the capture.
    pub unrecognised: Vec<Range<u64>>,
    /// A descriptor that had been found nowhere has turned up in what was exposed.
    pub has_unforeseen: bool,
}

impl Watched {
    pub fn new(buffer: &Arc<Object>) -> Self {
        let (pages, exposed, areas, reserved, stored, runs, unrecognised, changed, added, doubted) = Default::default();
        let (copy, buffer) = (vec![0; size_of_buffer(buffer) as usize], Arc::clone(buffer));
        Self { buffer, pages, exposed, copy, areas, reserved, stored, runs, unrecognised, changed, added, doubted }
    }

    pub fn bytes(&self, range: &Range<u64>) -> &[u8] {
        &self.copy[range.start as usize..range.end as usize]
    }

    pub fn covers(&self, wanted: &BufferAreas) -> bool {
        wanted.areas.iter().all(|(kind, ranges)| {
            self.areas.get(kind).is_some_and(|known| ranges.iter().all(|it| known.gaps(it.clone()).next().is_none()))
        })
    }

    pub fn add(&mut self, more: &BufferAreas) {
        self.reserved.extend(more.reserved.iter().cloned());
        for (kind, ranges) in &more.areas {
            let known = self.areas.entry(*kind).or_default();
            let unknown = Ranges::from_iter(ranges.iter().cloned()).without(known);
            self.added.extend(unknown.iter());
            known.extend(unknown.iter());
        }
        let size = self.copy.len() as u64;
        let page = |it: &Range<u64>| it.start / PAGE_BYTES * PAGE_BYTES..it.end.next_multiple_of(PAGE_BYTES).min(size);
        self.pages.extend(self.added.iter().map(page));
        self.pages = self.pages.without(&self.reserved);
    }

    /// A new object may have the very bytes of one that is gone, so a descriptor can change while its place does not.
    pub fn look_again(&mut self, has_news: bool, dead: &FxHashSet<u32>) {
        if !dead.is_empty() {
            let runs = self.runs.extract_if(.., |(_, run)| dead.contains(&run.descriptor));
            let places = runs.flat_map(|(start, run)| run.offsets().map(move |offset| start + offset));
            self.unrecognised.extend(places.map(|place| place..place + 1));
        }
        if has_news || !dead.is_empty() {
            self.doubted.extend(self.unrecognised.iter());
        }
    }

    /// Brings some of the pages up to date.
    pub fn compare(&mut self, offset: u64, live: &[u8]) {
        let changes = take_changes(&mut self.copy[offset as usize..][..live.len()], live);
        self.changed.extend(changes.into_iter().map(|it| offset + it.start as u64..offset + it.end as u64));
    }

    /// Searches what has been changed, added or doubted since the last call.
    pub fn update(&mut self, objects: &Objects, recogniser: &mut Recogniser) -> Update {
        let (margin, earlier) = (recogniser.longest(), recogniser.count());
        let widened = |range: Range<u64>, by: u64| range.start.saturating_sub(by)..range.end + by;
        // A change to one byte of a descriptor spoils the rest of it.
        let changed: Ranges = self.changed.drain(..).map(|range| widened(range, margin)).collect();
        let novel = Ranges::bridging(changed.iter().chain(self.added.drain(..)), NEAR_BYTES);
        let windows: Ranges = novel.iter().chain(self.doubted.drain(..)).collect();
        let (mut update, mut stored, mut unrecognised) = (Update::default(), Vec::new(), Vec::new());
        for window in windows.iter().flat_map(|window| self.pages.within(window)) {
            let mut found = Vec::new();
            let around = self.pages.within(widened(window.clone(), 2 * margin));
            for around in around.filter(|around| around.contains(&window.start)) {
                for (kind, ranges) in &self.areas {
                    ranges
                        .within(around.clone())
                        .for_each(|it| found.extend(recogniser.scan(objects, &self.copy, it, *kind)));
                }
            }
            found.retain(|it| it.range.start < window.end && window.start < it.range.end);
            found.sort_by_key(|it| (it.range.start, std::cmp::Reverse(it.range.end)));
            found.dedup_by(|next, kept| next.range.start < kept.range.end);
            let is_exposed = |it: &Match| self.exposed.overlaps(it.range.clone()) && changed.overlaps(it.range.clone());
            update.has_unforeseen |= found.iter().any(|it| it.number > earlier && is_exposed(it));

            let covered = || found.iter().map(|it| it.range.clone());
            unrecognised.extend(self.unexplained(window.clone(), &covered().collect()));
            let outdated = changed.within(window).flat_map(|range| self.stored.within(range));
            let mut rest = &found[..];
            for piece in Ranges::bridging(covered().chain(outdated), PAGE_BYTES).iter() {
                let inside;
                (inside, rest) = rest.split_at(rest.partition_point(|it| it.range.start < piece.end));
                let runs = runs_of(inside, piece.start);
                let (mut call, data) = encode(&self.copy, piece.clone(), inside, &runs);
                set!(&mut call, retakeDescriptorContents { buffer: self.buffer.id });
                update.contents.push((call, data));
                self.runs.extend(runs.into_iter().map(|run| (piece.start, run)));
                stored.push(piece);
            }
        }
        update.unrecognised = unrecognised.iter().flat_map(|range| novel.within(range.clone())).collect();
        self.unrecognised = self.unrecognised.without(&windows);
        self.unrecognised.extend(unrecognised);
        self.stored.extend(stored);
        update
    }

    /// The stretches of a window that should hold descriptors, and have something else than those or zeros.
    fn unexplained(&self, window: Range<u64>, covered: &Ranges) -> Vec<Range<u64>> {
        let areas = self.areas.iter().filter(|((holds, _), _)| *holds != Holds::Data);
        let expected: Ranges = areas.flat_map(|(_, ranges)| ranges.within(window.clone())).collect();
        let mut found = Vec::new();
        for Range { mut start, end } in expected.without(covered).iter() {
            while let Some(zeros) = first_nonzero(self.bytes(&(start..end))) {
                let first = start + zeros as u64 / 8 * 8;
                start = end.min(first + MAX_DESCRIPTOR_BYTES as u64);
                found.push(first..start);
            }
        }
        found
    }
}

/// A `retakeDescriptorContents` for a range of some bytes, with no buffer, and its data.
pub fn contents(bytes: &[u8], range: Range<u64>, found: &[Match]) -> (Call, Vec<u8>) {
    encode(bytes, range.clone(), found, &runs_of(found, range.start))
}

fn encode(bytes: &[u8], range: Range<u64>, found: &[Match], runs: &[Run]) -> (Call, Vec<u8>) {
    let (covered, size) = (Ranges::from_iter(found.iter().map(|it| it.range.clone())), range.end - range.start);
    let mut background = Vec::new();
    for gap in covered.gaps(range.clone()) {
        let between = &bytes[gap.start as usize..gap.end as usize];
        if first_nonzero(between).is_some() {
            background.resize(size as usize, 0);
            background[(gap.start - range.start) as usize..][..between.len()].copy_from_slice(between);
        }
    }
    let data = Contents::encode(runs, &background);
    (make!(retakeDescriptorContents(offset: range.start, size: size, runCount: runs.len(), dataSize: data.len())), data)
}

/// Descriptors may take turns, as where each slot of a heap has two of different types.
fn runs_of(found: &[Match], start: u64) -> Vec<Run> {
    let (mut runs, mut latest) = (Vec::<Run>::new(), FxHashMap::default());
    for &Match { ref range, number } in found {
        let offset = (range.start - start) as u32;
        match latest.get(&number).map(|position: &usize| &mut runs[*position]) {
            Some(run) if run.count == 1 => (run.stride, run.count) = (offset - run.offset, 2),
            Some(run) if u64::from(offset - run.offset) == u64::from(run.stride) * u64::from(run.count) => {
                run.count += 1
            }
            _ => {
                latest.insert(number, runs.len());
                runs.push(Run { descriptor: number, offset, stride: 0, count: 1 });
            }
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptors_that_take_turns_are_a_run_each() {
        let place = |index: u64| Match { range: 64 + index * 32..96 + index * 32, number: 1 + index as u32 % 2 };
        let run = |descriptor, offset| Run { descriptor, offset, stride: 64, count: 500 };
        assert_eq!(runs_of(&Vec::from_iter((0..1000).map(place)), 64), [run(1, 0), run(2, 32)]);
    }
}
