//! Whether a change may go in. A gate that cannot tell says so, and that is no pass.

use super::{Amount, Change, Diff, LEAST_CHANGE, Outcome, WorkChange};
use crate::text::{count, percent, plural, time};
use retake_format::Picture;
use retake_replay::picture::Check;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judgement {
    Passed,
    Failed,
    CannotTell,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gate {
    /// "time", "work" or "picture".
    pub name: &'static str,
    pub judgement: Judgement,
    pub text: String,
}

/// Between the pictures that two captures hold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PictureChange {
    pub sizes: [[u32; 2]; 2],
    /// By more than the tolerance, in some channel. All of them, if the sizes differ.
    pub changed_pixels: u64,
    pub largest_change: u8,
}

impl PictureChange {
    pub fn between(before: &Picture, after: &Picture, tolerance: u8) -> Self {
        let sizes = [before, after].map(|picture| [picture.width, picture.height]);
        let pairs = before.rgb.chunks(3).zip(after.rgb.chunks(3));
        let changes =
            pairs.map(|(one, other)| one.iter().zip(other).map(|(one, other)| one.abs_diff(*other)).max().unwrap_or(0));
        let (changed_pixels, largest_change) =
            changes.fold((0, 0), |(changed, most), it| (changed + u64::from(it > tolerance), it.max(most)));
        match sizes[0] == sizes[1] {
            true => Self { sizes, changed_pixels, largest_change },
            false => Self { sizes, changed_pixels: after.rgb.len() as u64 / 3, largest_change: 255 },
        }
    }

    fn share(&self) -> f64 {
        100.0 * self.changed_pixels as f64 / (f64::from(self.sizes[1][0]) * f64::from(self.sizes[1][1])).max(1.0)
    }

    pub fn text(&self) -> String {
        let ([[old_width, old_height], [width, height]], changed) = (self.sizes, plural(self.changed_pixels, "pixel"));
        match self.changed_pixels {
            _ if self.sizes[0] != self.sizes[1] => {
                format!("the picture was {old_width}×{old_height}, and is {width}×{height}")
            }
            0 if self.largest_change == 0 => "the picture is the same".into(),
            0 => format!("the picture is within the tolerance, and differs by {} of 255 at most", self.largest_change),
            _ => format!(
                "the picture differs in {changed} ({:.2}%), by up to {} of 255",
                self.share(),
                self.largest_change
            ),
        }
    }
}

impl Gate {
    /// `change` is `None` where there are not two pictures.
    pub fn of_picture(change: Option<&PictureChange>, allowed_percent: f64) -> Self {
        let (judgement, text) = match change {
            None => (Judgement::CannotTell, "both files must be captures that hold a picture".into()),
            Some(change) => {
                (if change.share() > allowed_percent { Judgement::Failed } else { Judgement::Passed }, change.text())
            }
        };
        Self { name: "picture", judgement, text }
    }

    /// Of a frame's time, and of those of its draws, each with its name. `least_ns` is always allowed of a draw.
    pub(super) fn of_times<'a>(rows: impl Iterator<Item = (String, &'a Change, f64)>, limit: f64, cure: &str) -> Self {
        // A limit of 0 asks for any change beyond noise, and no noise is below that.
        let wanted = if limit > 0.0 { limit / 100.0 } else { LEAST_CHANGE[0] };
        let (mut failed, mut unsure) = (None::<(f64, String)>, None::<(u64, String)>);
        for (name, change, least_ns) in rows {
            let (Some(before_ns), Some(change_percent)) = (change.before_ns, change.change_percent) else { continue };
            let allowed_ns = (wanted * before_ns as f64).max(least_ns);
            if change.outcome == Outcome::Slower && change_percent > limit {
                let text = format!("{name} is slower by {change_percent}%, which is over the {limit}% allowed");
                failed = failed.filter(|(worst, _)| *worst >= change_percent).or(Some((change_percent, text)));
            } else if (change.noise_ns as f64 + (change.loss_ns() as f64).min(0.0)).floor() > allowed_ns {
                let (noise, share) = (time(change.noise_ns), percent(change.noise_ns as f64, before_ns.max(1) as f64));
                let text = format!(
                    "the noise in {name} is {noise} ({share:.0}%), which could hide a change of {limit}%; {cure}"
                );
                unsure = unsure.filter(|(most, _)| *most >= change.noise_ns).or(Some((change.noise_ns, text)));
            }
        }
        let (judgement, text) = match (failed, unsure) {
            (Some((_, text)), _) => (Judgement::Failed, text),
            (_, Some((_, text))) => (Judgement::CannotTell, text),
            _ => (Judgement::Passed, format!("nothing is slower by more than {limit}%")),
        };
        Self { name: "time", judgement, text }
    }

    pub fn sentence(&self) -> String {
        let verb = ["passed", "failed", "cannot tell"][self.judgement as usize];
        format!("the {} gate {verb}: {}", self.name, self.text)
    }
}

impl Diff {
    /// With `allows_removals`, a missing pass or many missing draws are taken to be meant.
    pub fn time_gate(&self, limit: f64, allows_removals: bool) -> Gate {
        let least_ns = self.least_ns;
        let draws = self.draws.iter().map(|draw| (format!("draw {}", draw.after.unwrap_or(0)), &draw.change, least_ns));
        let rows = draws.chain([("the frame".to_owned(), &self.frame, 0.0)]).filter(|_| !self.is_one_measurement);
        let cure = match self.runs {
            0 | 1 => "a saved profile holds one run, so compare captures, or use --fail-on-work".into(),
            runs => format!(
                "that is after {runs} runs of each, so raise --budget, use a quieter machine, or use --fail-on-work"
            ),
        };
        self.unless_incomparable(Gate::of_times(rows, limit, &cure), allows_removals)
    }

    pub fn work_gate(&self, limit: f64, allows_removals: bool) -> Gate {
        let over = self.work.iter().filter(|it| it.change_percent.is_some_and(|percent| percent > limit));
        let one_sided = self.work.iter().find(|it| it.before.is_some() != it.after.is_some());
        let is_counted = self.work.iter().any(|it| it.kind != Amount::Draws && it.change_percent.is_some());
        let (judgement, text) = match (over.min_by_key(|it| it.draw.is_none()), one_sided) {
            (Some(WorkChange { kind, draw, before, after, change_percent }), _) => {
                let whose = draw.map_or("the frame".into(), |draw| format!("draw {draw}"));
                let ([before, after], more) =
                    ([before, after].map(|it| count(it.unwrap_or(0))), change_percent.unwrap_or(0.0));
                (
                    Judgement::Failed,
                    format!(
                        "{whose} has {more}% more {} ({before} to {after}), which is over the {limit}% allowed",
                        kind.name()
                    ),
                )
            }
            (None, Some(change)) => {
                (Judgement::CannotTell, format!("only one of the two has its {} counted", change.kind.name()))
            }
            _ if !is_counted => (Judgement::CannotTell, "no work was counted".into()),
            _ => (Judgement::Passed, format!("no kind of work grew by more than {limit}%")),
        };
        self.unless_incomparable(Gate { name: "work", judgement, text }, allows_removals)
    }

    /// Whether there are draws, and the replays drew what was captured.
    pub fn is_sound(&self) -> bool {
        self.picture.check != Check::Differs && !self.draws.is_empty()
    }

    fn unless_incomparable(&self, gate: Gate, allows_removals: bool) -> Gate {
        let mismatch = self
            .mismatch
            .as_ref()
            .filter(|_| !allows_removals)
            .map(|why| format!("{why}; if that is meant, give --allow-removals"));
        let wrong = || {
            (self.picture.check == Check::Differs)
                .then(|| "a replay does not draw the picture that was captured".to_owned())
        };
        let empty = || self.draws.is_empty().then(|| "neither frame has a draw".to_owned());
        match mismatch.or_else(wrong).or_else(empty).filter(|_| gate.judgement != Judgement::Failed) {
            Some(text) => Gate { judgement: Judgement::CannotTell, text, ..gate },
            None => gate,
        }
    }
}
