//! Marks moments in the replay's contexts, and times a frame or each of its events.

use super::stopwatch::{self, Stopwatch, Technique};
use crate::player::{Observer, Player};
use retake_replay::Error;
use std::collections::BTreeMap;

/// A stopwatch for each context, since contexts do not share queries.
pub struct Clock {
    technique: Technique,
    stopwatches: BTreeMap<u32, Stopwatch>,
    /// The context of each mark of this pass.
    marks: Vec<u32>,
}

impl Clock {
    pub fn new(technique: Technique) -> Self {
        Self { technique, stopwatches: BTreeMap::new(), marks: Vec::new() }
    }

    pub fn mark(&mut self, player: &Player) -> Result<(), Error> {
        self.marks.push(player.contexts.binding().context);
        self.stopwatch(player).mark(player.contexts.gl()?);
        Ok(())
    }

    fn stopwatch(&mut self, player: &Player) -> &mut Stopwatch {
        self.stopwatches.entry(player.contexts.binding().context).or_insert_with(|| Stopwatch::new(self.technique))
    }

    /// The time from the first mark to the second, from the third to the fourth, and so on.
    pub fn intervals(&mut self, player: &mut Player) -> Result<Vec<Option<u64>>, Error> {
        let mut times = BTreeMap::new();
        for (context, stopwatch) in &mut self.stopwatches {
            player.contexts.switch_to_context(*context)?;
            times.insert(*context, stopwatch.take_times(player.contexts.gl()?).into_iter());
        }
        let times: Vec<_> = self.marks.drain(..).map(|context| times.get_mut(&context)?.next()?).collect();
        Ok(stopwatch::intervals(&times))
    }

    pub fn time_frame(&mut self, player: &mut Player) -> Result<Option<u64>, Error> {
        player.prepare()?;
        self.mark(player)?;
        player.play(&mut ())?;
        self.mark(player)?;
        Ok(self.intervals(player)?.pop().flatten())
    }

    /// An event runs its number of `copies` within its reading, or once if it has no number.
    pub fn time_events(&mut self, player: &mut Player, copies: &[u32]) -> Result<Vec<Option<u64>>, Error> {
        player.pass(&mut EachEvent { clock: self, copies })?;
        self.intervals(player)
    }
}

struct EachEvent<'a> {
    clock: &'a mut Clock,
    copies: &'a [u32],
}

impl Observer for EachEvent<'_> {
    fn before(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        let copies = self.copies.get(event).copied().unwrap_or(1);
        if copies > 1 {
            self.clock.stopwatch(player).make_room();
        }
        self.clock.mark(player)?;
        (1..copies).try_for_each(|_| player.run_event(event))
    }

    fn after(&mut self, player: &mut Player, _: usize) -> Result<(), Error> {
        self.clock.mark(player)
    }
}
