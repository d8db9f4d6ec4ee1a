//! The replay itself, in the worker: every pass is compared with the stored pictures.

use super::compare::Difference;
use crate::api;
use crate::worker::{Job, Link};
use retake_format::Picture;
use retake_replay::{ReplayRequest, Replayed};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;

#[derive(Serialize, Deserialize)]
pub struct ReplayJob {
    pub request: ReplayRequest,
    pub passes: u64,
    pub show: Show,
}

/// Which pictures go to the parent.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Show {
    Last,
    Every,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub replayed: Replayed,
    pub passes: u64,
    /// Of all frames and passes. `None` if there was nothing to compare with.
    pub worst: Option<Difference>,
}

impl Job for ReplayJob {
    const NAME: &str = "replay";
    type Output = Outcome;

    fn run(self, link: &Link) -> anyhow::Result<Outcome> {
        let capture = link.capture()?;
        let compared = if self.request.until_draw.is_some() { &[] } else { capture.frames() };
        let stored = compared.iter().map(|frame| capture.picture(frame)).collect::<Result<Vec<_>, _>>()?;
        let (mut passes, mut worst) = (0, None::<Difference>);
        let mut on_pass = |pictures: Vec<Option<Picture>>| {
            for (position, (frame, stored)) in compared.iter().zip(&stored).enumerate() {
                let Some(stored) = stored else { continue };
                let difference = Difference::of(frame.number, stored, pictures.get(position).and_then(Option::as_ref));
                worst = worst.take().filter(|worst| worst.psnr() <= difference.psnr()).or(Some(difference));
            }
            passes += 1;
            let presented = pictures.iter().flatten();
            match self.show {
                Show::Every => presented.for_each(|picture| link.show(picture)),
                Show::Last if passes >= self.passes => presented.last().into_iter().for_each(|last| link.show(last)),
                Show::Last => {}
            }
            link.progress.report("replaying", passes as usize, self.passes as usize);
            if passes < self.passes { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let replay = api::backend(capture.description().api)?.replay;
        let replayed = replay(&capture, &self.request, &link.progress, &mut on_pass)?;
        Ok(Outcome { replayed, passes, worst })
    }
}
