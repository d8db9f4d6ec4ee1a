//! The pixels that draws change, from their targets before and after.

use super::images;
use crate::player::{Observer, Player};
use retake_format::EventKind;
use retake_gl_driver::images::Plane;
use retake_replay::Error;
use retake_replay::inspect::Coverage;

pub struct Comparer<'a> {
    /// In rising order.
    events: &'a [usize],
    before: Vec<Option<Plane>>,
    pub covered: Vec<Option<Coverage>>,
}

impl<'a> Comparer<'a> {
    pub fn new(events: &'a [usize]) -> Self {
        Self { events, before: Vec::new(), covered: Vec::new() }
    }

    /// Once nobody waits for the answer, the pass runs to its end with no more reading.
    fn wants(&self, player: &Player, event: usize) -> bool {
        self.events.get(self.covered.len()) == Some(&event) && !player.progress.is_cancelled()
    }
}

/// The first target and, if there are several, the last: that is the depth.
fn outer_targets(player: &mut Player, event: usize) -> Result<Vec<Option<Plane>>, Error> {
    if player.script.work.outline.events[event].kind != EventKind::Draw {
        return Ok(Vec::new());
    }
    let mut targets = images::targets(player)?.into_iter();
    [targets.next(), targets.last()].iter().flatten().map(|target| target.read_to_compare(player)).collect()
}

impl Observer for Comparer<'_> {
    fn last_event(&self) -> usize {
        self.events.last().copied().unwrap_or(0)
    }

    fn before(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if self.wants(player, event) {
            if self.events.len() > 1 {
                player.progress.report("finding changed pixels", self.covered.len(), self.events.len());
            }
            self.before = outer_targets(player, event)?;
        }
        Ok(())
    }

    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if self.wants(player, event) {
            let pairs = std::mem::take(&mut self.before).into_iter().zip(outer_targets(player, event)?);
            let planes = pairs.filter_map(|(before, after)| before.zip(after));
            let planes = planes.filter(|(one, other)| one.bytes.len() == other.bytes.len());
            let changes = |(before, after): (Plane, Plane)| {
                Coverage::of_changes(after.width, after.height, &images::top_down(&before), &images::top_down(&after))
            };
            self.covered.push(planes.map(changes).reduce(Coverage::union));
        }
        Ok(())
    }
}
