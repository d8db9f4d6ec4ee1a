//! The pixels that draws change, from their targets before and after.

use super::pixels;
use super::watch::{Read, read_image, watch};
use crate::player::{CommandRecorder, Player};
use crate::targets::ImageSlice;
use retake_replay::Error;
use retake_replay::inspect::Coverage;
use retake_vulkan_transfer::Region;

/// Each keeps two copies of two targets in memory until its batch has run.
const DRAWS_A_PASS: usize = 12;

type Bytes = Read<Vec<u8>>;

/// A draw's first target and, if there are several, the last: that is the depth.
pub struct OuterTargets(Vec<ImageSlice>);

impl OuterTargets {
    pub fn of(targets: &[ImageSlice]) -> Self {
        Self(targets.first().into_iter().chain(targets.iter().skip(1).next_back()).copied().collect())
    }

    /// Call before the draw and after it.
    pub fn read(&self, recorder: &mut CommandRecorder) -> Vec<Read<Region>> {
        self.0.iter().map(|target| read_image(recorder, target)).collect()
    }

    /// Takes what both calls of [`Self::read`] gave from the front of `read`.
    pub fn compare(&self, read: &mut impl Iterator<Item = Bytes>) -> Option<Coverage> {
        let [before, after] = [(); 2].map(|()| read.take(self.0.len()).collect::<Vec<_>>());
        let changes = |((target, before), after): ((&ImageSlice, Bytes), Bytes)| {
            let ([width, height, _], before, after) =
                (target.shape.part_extent(target.part), before.ok()?, after.ok()?);
            Some(Coverage::of_changes(width, height, pixels::slice(target, &before)?, pixels::slice(target, &after)?))
        };
        self.0.iter().zip(before).zip(after).filter_map(changes).reduce(Coverage::union)
    }
}

pub fn of_events(player: &mut Player, events: &[usize]) -> Result<Vec<Option<Coverage>>, Error> {
    let mut covered = Vec::new();
    for chunk in events.chunks(DRAWS_A_PASS) {
        player.progress.step("finding changed pixels", covered.len(), events.len())?;
        let mut watched = Vec::new();
        let read = watch(player, chunk, |recorder, moment| {
            let targets = OuterTargets::of(moment.targets);
            let regions = targets.read(recorder);
            watched.extend(moment.is_after.then_some(targets));
            regions
        })?;
        let mut read = read.into_iter();
        covered.extend(watched.iter().map(|targets| targets.compare(&mut read)));
    }
    Ok(covered)
}
