//! One open file: what it holds, what follows from that, and the measuring that is still going on.

use crate::task::{Task, Workers};
use crate::{Host, Outcome};
use retake_analysis::headline::Headline;
use retake_analysis::{Profile, Replay, Report};
use retake_format::live::DrawStacks;
use retake_format::{Capture, Outline, Picture};
use retake_replay::Measurements;
use retake_report::lanes::{self, Lane};
use retake_report::moments::Moments;
use retake_report::saved;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Document {
    pub path: PathBuf,
    /// `None` for a saved profile with no capture beside it.
    pub source: Option<OpenCapture>,
    pub picture: Option<Arc<Picture>>,
    pub analysis: Analysis,
    /// Left in place once it has failed, to say why.
    /// It gives `None` from a host that has no first times.
    pub measuring: Option<Task<Option<Analysis>>>,
    /// The first times come quickly, and the whole profile follows.
    pub has_only_times: bool,
    is_timing: bool,
}

#[derive(Clone)]
pub struct OpenCapture {
    pub path: PathBuf,
    pub capture: Arc<Capture>,
    pub draw_stacks: Arc<DrawStacks>,
}

pub struct Analysis {
    pub profile: Profile,
    pub report: Report,
    /// Before the frame is measured, its events with no times.
    pub replay: Replay,
    /// The position among the events of each draw, by number, and by cost.
    pub draws: Vec<usize>,
    pub costliest: Vec<usize>,
    /// The position of each event's call.
    pub calls: Vec<usize>,
    pub moments: Moments,
    pub headline: Headline,
    pub replay_lanes: Vec<Lane>,
}

impl Analysis {
    /// `outline` stands in for measurements that the profile lacks.
    fn of(profile: Profile, outline: Outline) -> Self {
        let mut report = Report::of(&profile);
        let headline = Headline::of(&profile, &report);
        let untimed = Measurements { outline, ..Default::default() };
        let replay = report.replay.take().unwrap_or_else(|| Replay::of(&untimed));
        let events = &profile.measurements.as_ref().unwrap_or(&untimed).outline.events;
        Self {
            draws: replay.events.iter().filter(|event| event.index.is_some()).map(|draw| draw.event).collect(),
            costliest: replay.costliest_draws().iter().map(|draw| draw.event).collect(),
            calls: events.iter().map(|event| event.call).collect(),
            moments: Moments::of(&profile, &report),
            headline,
            replay_lanes: lanes::replayed(&replay),
            profile,
            report,
            replay,
        }
    }

    pub fn is_measured(&self) -> bool {
        self.profile.measurements.is_some()
    }
}

impl Document {
    /// Opens a capture or a saved profile, and with it the other of the two, if that has the same name.
    pub fn open(host: &dyn Host, path: &Path) -> Outcome<Self> {
        let named = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
        let source = |path: PathBuf| {
            let capture = Capture::open(&path)?;
            Ok::<_, retake_format::Error>(OpenCapture {
                path,
                draw_stacks: saved::draw_stacks(&capture)?.into(),
                capture: capture.into(),
            })
        };
        let (source, profile) = match saved::read(path).map_err(|error| named(&error))? {
            Some(profile) => {
                let beside = source(path.with_extension("rtk")).ok();
                (beside.filter(|source| is_of(&profile, &source.capture)), profile)
            }
            None => {
                let source = source(path.to_owned()).map_err(|error| named(&error))?;
                let beside = saved::read(&path.with_extension(saved::EXTENSION)).ok().flatten();
                let beside = beside.filter(|profile| is_of(profile, &source.capture));
                let profile = beside.map_or_else(|| saved::unmeasured(&source.capture), Ok);
                (Some(source), profile.map_err(|error| named(&error))?)
            }
        };
        source.iter().try_for_each(|source| host.open(&source.path))?;
        let capture = source.as_ref().map(|source| &*source.capture);
        let presented = |capture: &Capture| capture.frames().iter().rev().find_map(|f| capture.picture(f).transpose());
        let picture = capture.and_then(presented).transpose().map_err(|error| named(&error))?.map(Arc::new);
        // Calls that cannot be outlined cannot be replayed either, and measuring will say why.
        let outline = capture.and_then(|capture| host.outline(capture).ok()).unwrap_or_default();
        Ok(Self {
            path: path.to_owned(),
            source,
            picture,
            analysis: Analysis::of(profile, outline),
            measuring: None,
            has_only_times: false,
            is_timing: false,
        })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().display().to_string()
    }

    pub fn measure(&mut self, workers: &Workers) {
        self.start(workers, !self.analysis.is_measured());
    }

    fn start(&mut self, workers: &Workers, only_times: bool) {
        let Some(OpenCapture { path, .. }) = self.source.clone() else { return };
        let profile = self.analysis.profile.clone();
        self.measuring = Some(workers.start(move |host, watch| {
            let measured = if only_times { host.time(&path, watch)? } else { Some(host.measure(&path, true, watch)?) };
            Ok(measured
                .map(|measured| Analysis::of(Profile { measurements: Some(measured), ..profile }, Outline::default())))
        }));
        self.is_timing = only_times;
    }

    /// Returns whether new measurements have just come.
    pub fn poll(&mut self, workers: &Workers) -> bool {
        let Some(Task::Done(analysis)) = self.measuring.take_if(|task| task.poll().is_some()) else { return false };
        self.has_only_times = self.is_timing;
        let is_new = analysis.map(|analysis| self.analysis = analysis).is_some();
        if self.is_timing {
            self.start(workers, false);
        }
        is_new
    }

    pub fn capture_path(&self) -> Result<&Path, &'static str> {
        let source =
            self.source.as_ref().ok_or("This needs the capture. Keep it beside the profile, with the same name.");
        Ok(&source?.path)
    }

    /// The capture, unless it is being measured.
    pub fn replayable(&self) -> Result<&Path, &'static str> {
        let is_measuring = self.measuring.as_ref().is_some_and(Task::is_running);
        if is_measuring { Err("Waiting for the measurements…") } else { self.capture_path() }
    }
}

fn is_of(profile: &Profile, capture: &Capture) -> bool {
    let (saved, stored) = (&profile.capture, capture.description());
    let same_run = (&saved.program, saved.captured_at) == (&stored.program, stored.captured_at);
    same_run && saved::unmeasured(capture).is_ok_and(|unmeasured| unmeasured.timeline == profile.timeline)
}
