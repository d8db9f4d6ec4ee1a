//! A pass in which chosen draws are timed with a change, each of which is undone at once.

use super::changes::{Change, Changer};
use super::clock::Clock;
use crate::player::{Observer, Player};
use retake_replay::Error;
use retake_replay::experiments::Experiment;
use retake_replay::player::{Outcome, Trial};

pub fn time(
    player: &mut Player,
    clock: &mut Clock,
    changer: &mut Changer,
    trials: &[Trial],
) -> Result<Vec<Outcome>, Error> {
    let mut pass = Pass { clock, changer, trials, runs: Vec::new() };
    player.pass(&mut pass)?;
    let mut readings = pass.clock.intervals(player)?.into_iter();
    let outcome = |run: Run| match run {
        Run::NotMade(outcome) => outcome,
        Run::Timed { error } => {
            let reading = readings.next().flatten();
            // A draw that the driver refuses takes no time, and would look like a saving.
            error.map_or(reading.into(), |error| Outcome::Failed(format!("the changed draw raised error {error:#x}")))
        }
    };
    Ok(pass.runs.into_iter().map(outcome).collect())
}

enum Run {
    NotMade(Outcome),
    Timed { error: Option<u32> },
}

struct Pass<'a> {
    clock: &'a mut Clock,
    changer: &'a mut Changer,
    trials: &'a [Trial],
    /// One for each trial so far.
    runs: Vec<Run>,
}

impl Pass<'_> {
    fn run(&mut self, player: &mut Player, trial: Trial) -> Result<Run, Error> {
        let Change { instead, undo } = match self.changer.apply(player, trial)? {
            Ok(change) => change,
            Err(outcome) => return Ok(Run::NotMade(outcome)),
        };
        player.contexts.gl()?.take_error();
        self.clock.mark(player)?;
        match instead {
            Some(call) => _ = player.contexts.run(&call),
            None => player.run_event(trial.event)?,
        }
        self.clock.mark(player)?;
        let gl = player.contexts.gl()?;
        let error = gl.take_error().filter(|_| trial.experiment != Experiment::Unchanged);
        gl.run_all(&undo);
        Ok(Run::Timed { error })
    }
}

impl Observer for Pass<'_> {
    fn last_event(&self) -> usize {
        self.trials.last().map_or(0, |trial| trial.event)
    }

    fn stands_in(&mut self, player: &mut Player, event: usize) -> Result<bool, Error> {
        let (kind, mut has_drawn) = (player.script.work.outline.events[event].kind, false);
        while let Some(&trial) = self.trials.get(self.runs.len()).filter(|trial| trial.event == event) {
            let run = self.run(player, trial)?;
            has_drawn = match run {
                // A display list may move the matrices, which must happen once.
                Run::Timed { .. } if player.script.calls_lists(event) => true,
                Run::Timed { error } => error.is_none() && trial.experiment.leaves_output(kind),
                Run::NotMade(_) => false,
            };
            self.runs.push(run);
        }
        // Nothing meets what the last of the tried events leaves.
        Ok(has_drawn || (event == self.last_event() && !player.script.calls_lists(event)))
    }
}
