//! The two files that are compared, and the replays of them.

use crate::commands::profile;
use crate::files;
use crate::progress::ProgressBar;
use crate::status::bad_input;
use anyhow::Context;
use retake_analysis::Profile;
use retake_analysis::diff::{self, Diff, Judgement};
use retake_analysis::live::Live;
use retake_format::Picture;
use retake_replay::inspect::DrawDetails;
use retake_replayer::{Error, Machine, Replayer, Watch};
use retake_report::comparison;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// So many changed draws are looked into.
const DETAILED: usize = 3;
/// A gate passes after no fewer runs of each side than the first, and fails after no fewer than the second.
const LEAST_RUNS: [usize; 2] = [3, 5];

pub struct Sides {
    paths: [PathBuf; 2],
    profiles: [Profile; 2],
    device: Option<String>,
}

impl Sides {
    pub fn open(paths: [PathBuf; 2], device: Option<String>) -> anyhow::Result<Self> {
        Ok(Self { profiles: [profile::open(&paths[0])?, profile::open(&paths[1])?], paths, device })
    }

    pub fn runs(&self) -> anyhow::Result<Option<[&Live; 2]>> {
        match self.profiles.each_ref().map(|profile| profile.run.as_ref()) {
            [Some(before), Some(after)] => Ok(Some([&before.live, &after.live])),
            [None, None] => Ok(None),
            _ => Err(bad_input("a run that `monitor` saved can be compared only with another")),
        }
    }

    fn are_captures(&self) -> bool {
        self.profiles.iter().all(|profile| profile.measurements.is_none())
    }

    /// The last that each capture holds.
    pub fn pictures(&self) -> anyhow::Result<Option<[Picture; 2]>> {
        if !self.are_captures() {
            return Ok(None);
        }
        let [before, after] = self.paths.each_ref().map(|path| files::presented(path));
        Ok(before?.zip(after?).map(Into::into))
    }

    /// Each question loads its capture anew: where memory happens to lie is part of the noise that runs average out.
    fn ask<T>(
        &self,
        side: usize,
        question: impl FnOnce(&Replayer, &mut Watch) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        let replayer = Replayer::open(&Machine::local(), &self.paths[side], self.device.as_deref());
        let answer = replayer.and_then(|replayer| question(&replayer, &mut ProgressBar::default().watch()));
        answer.with_context(|| self.paths[side].display().to_string())
    }

    pub fn count(&self) -> anyhow::Result<Diff> {
        let [before, after] = [0, 1]
            .map(|side| self.profiles[side].measurements.clone().map_or_else(|| self.ask(side, Replayer::count), Ok));
        Ok(Diff::of(&before?, &after?))
    }

    /// With a `limit`, until a gate can tell or the budget is spent.
    pub fn time(&self, limit: Option<f64>, budget: Duration) -> anyhow::Result<Diff> {
        let (saved, start) = (self.profiles.each_ref().map(|profile| profile.measurements.clone()), Instant::now());
        let (mut methods, is_one_api) = ([None, None], self.profiles[0].capture.api == self.profiles[1].capture.api);
        // One timer serves every run, so that no two are timed in different ways.
        let measure = |side: usize| {
            let method = &mut methods[if is_one_api { 0 } else { side }];
            let measured = self.ask(side, |replayer, watch| replayer.time_briefly(method.as_ref(), watch))?;
            *method = Some(measured.method.clone());
            Ok(measured)
        };
        let Some(limit) = limit else { return diff::settle(saved, measure) };
        diff::settle_while(saved, measure, |diff, runs| match diff.time_gate(limit, true).judgement {
            _ if runs < LEAST_RUNS[0] => true,
            Judgement::Passed => false,
            Judgement::Failed => runs < LEAST_RUNS[1],
            // More runs cure only noise, and only that of a capture.
            Judgement::CannotTell => {
                start.elapsed() < budget && self.are_captures() && diff.mismatch.is_none() && diff.is_sound()
            }
        })
    }

    /// They only add to the report, so a failure is said and no more.
    pub fn add_details(&self, diff: &mut Diff) {
        let changed = comparison::changed_draws(diff).into_iter().filter_map(|draw| draw.before.zip(draw.after));
        let (old, new): (Vec<usize>, Vec<usize>) = changed.take(DETAILED).unzip();
        if new.is_empty() || !self.are_captures() {
            return;
        }
        let look = |side: usize, draws: &[usize]| {
            let each = |replayer: &Replayer, watch: &mut Watch| {
                draws.iter().map(|draw| Ok(replayer.look(*draw, watch)?.value.details.ok())).collect()
            };
            self.ask::<Vec<Option<DrawDetails>>>(side, each)
        };
        match look(0, &old).and_then(|before| Ok(before.into_iter().zip(look(1, &new)?))) {
            Ok(pairs) => {
                for (number, (before, after)) in
                    new.iter().zip(pairs).filter_map(|(number, (before, after))| Some((number, before.zip(after)?)))
                {
                    let own =
                        diff.draws.iter_mut().chain(&mut diff.regressions).filter(|draw| draw.after == Some(*number));
                    own.for_each(|draw| draw.details = comparison::details(&before, &after));
                }
            }
            Err(error) => say!("what changed in the draws is left out: {}", crate::status::describe(&error)),
        }
    }
}
