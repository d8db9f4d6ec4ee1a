//! The selected event: its figures in the side panel, and on the Draw tab what a replay tells of it.

use super::resources::Resources;
use super::{Shared, Tab};
use crate::image::ImageView;
use crate::task::Task;
use crate::widgets::{self, card, headline, unit_meters};
use eframe::egui::{Ui, vec2};
use retake_analysis::EventReport;
use retake_analysis::text::{bytes, count, label, time};
use retake_format::EventKind;
use retake_replay::{Look, PictureCheck};
use retake_replayer::Answer;
use std::path::PathBuf;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Page {
    #[default]
    Target,
    Images,
    State,
    Shaders,
    Buffers,
    Calls,
}

const PAGES: [(Page, &str); 6] = [
    (Page::Target, "Target"),
    (Page::Images, "Textures"),
    (Page::State, "State"),
    (Page::Shaders, "Shaders"),
    (Page::Buffers, "Buffers"),
    (Page::Calls, "Calls"),
];

#[derive(Default)]
pub struct Inspector {
    page: Page,
    event: Option<usize>,
    seen: Option<Task<Seen>>,
}

/// A [`Look`], ready to be drawn.
struct Seen {
    target: Result<ImageView, String>,
    changed_pixels: Option<usize>,
    resources: Result<Resources, String>,
    picture: PictureCheck,
}

impl Seen {
    fn of(Answer { value: Look { target, coverage, details }, picture }: Answer<Look>) -> Self {
        let mut target = target.map(|target| ImageView::new((&target).into()));
        target.iter_mut().zip(&coverage).for_each(|(image, coverage)| image.pick_out(coverage));
        let changed_pixels = coverage.map(|coverage| coverage.pixels());
        Self { target, changed_pixels, resources: details.map(Resources::new), picture }
    }
}

impl Inspector {
    pub fn follow(&mut self, selected: Option<usize>) {
        if self.event != selected {
            *self = Self { page: self.page, event: selected, seen: None };
        }
        self.seen.iter_mut().filter_map(Task::poll).flat_map(|seen| &mut seen.resources).for_each(Resources::poll);
    }

    pub fn failure(&self) -> Option<&str> {
        match self.seen.as_ref()? {
            Task::Done(seen) => seen.target.as_ref().err().map(String::as_str),
            task => task.failure(),
        }
    }

    pub fn summary(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let replay = &shared.document.analysis.replay;
        let Some(event) = self.event.and_then(|event| replay.events.get(event)) else {
            return widgets::remark(ui, "Nothing is selected.");
        };
        card(ui, "Selected (arrow keys step)", |ui| {
            headline(ui, event.title());
            if !replay.place(event).is_empty() {
                ui.weak(label(replay.place(event), 200));
            }
            if let Some((ns, spread)) = event.gpu_ns.zip(event.spread_ns) {
                ui.label(format!("{} ± {}, {:.1}% of the frame", time(ns), time(spread), replay.share(ns)));
            }
            work(ui, event);
            if shared.tab != Tab::Draw || self.page != Page::Target {
                self.target(ui, shared, event)
                    .into_iter()
                    .for_each(|image| image.thumbnail(ui, vec2(ui.available_width(), 200.0)));
            }
        });
        card(ui, "Limiter", |ui| limiter(ui, event));
        card(ui, "Speed of light, estimated", |ui| {
            unit_meters(ui, &event.sol);
            for demand in event.demands.iter().filter(|demand| demand.percent >= Some(1.0)) {
                let (percent, unit) = (demand.percent.unwrap_or(0.0), demand.unit.name());
                ui.weak(format!("{percent:.0}% {unit}: {} {}", count(demand.amount), demand.text));
            }
            if event.demands.is_empty() && !event.sol.is_empty() {
                ui.weak("Rough: only the costliest draws are traced, and get peaks of their own.");
            }
        });
        super::counters::show(ui, &replay.counters, event.event);
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let analysis = &shared.document.analysis;
        let Some(event) = self.event.and_then(|event| analysis.replay.events.get(event)) else { return };
        ui.horizontal(|ui| {
            PAGES.into_iter().for_each(|(page, name)| _ = ui.selectable_value(&mut self.page, page, name))
        });
        ui.separator();
        match self.page {
            Page::Calls => {
                let own = analysis.calls[event.event];
                let earlier = analysis.calls[..event.event].last().filter(|earlier| **earlier < own);
                super::calls::show_range(
                    ui,
                    shared,
                    earlier.map_or(own.saturating_sub(30), |earlier| earlier + 1)..own.saturating_add(1),
                );
            }
            Page::Target => {
                if let Some(image) = self.target(ui, shared, event) {
                    shared.show_image(ui, image, &format!("-draw{}", event.index.unwrap_or(0)));
                }
            }
            page => {
                let Some((seen, path, draw)) = self.seen(ui, shared, event) else { return };
                match &mut seen.resources {
                    Ok(resources) => resources.show(ui, shared, page, (&path, draw)),
                    Err(why) => widgets::failure(ui, why),
                }
            }
        }
    }

    /// With the capture and the draw's number, once it has been replayed. Until then, it says what it waits for.
    fn seen(&mut self, ui: &mut Ui, shared: &Shared, event: &EventReport) -> Option<(&mut Seen, PathBuf, usize)> {
        let Some(draw) = event.index else {
            ui.weak("Only draws and dispatches can be inspected.");
            return None;
        };
        let path = shared.replayable(ui)?;
        let look = || {
            let path = path.clone();
            shared.workers.start(move |host, watch| host.look(&path, draw, watch).map(Seen::of))
        };
        let seen = self.seen.get_or_insert_with(look).show(ui)?;
        // The measurements may be another machine's, and then the warning at the top is not about this replay.
        if seen.picture.check != shared.document.analysis.replay.picture.check {
            widgets::picture_warning(ui, &seen.picture);
        }
        Some((seen, path, draw))
    }

    fn target(&mut self, ui: &mut Ui, shared: &Shared, event: &EventReport) -> Option<&mut ImageView> {
        let (seen, ..) = self.seen(ui, shared, event)?;
        if event.kind == EventKind::Dispatch {
            ui.weak(
                "A dispatch has no target; this is the latest draw's. What it writes is under Textures and Buffers.",
            );
        }
        if let Some(pixels) = seen.changed_pixels {
            ui.weak(format!("Its target just after it, where it changed {} pixels.", count(pixels as u64)));
        }
        seen.target.as_mut().inspect_err(|why| widgets::failure(ui, why)).ok()
    }
}

fn work(ui: &mut Ui, event: &EventReport) {
    let counts = [
        ("vertices", event.vertices.map(count)),
        (if event.primitives == Some(1) { "primitive" } else { "primitives" }, event.primitives.map(count)),
        ("fragments", event.fragments.map(count)),
        ("invocations", event.invocations.map(count)),
        ("times its target", event.overdraw.map(|times| format!("{times:.2}"))),
        ("moved at least", event.bytes.map(bytes)),
    ];
    let counts: Vec<_> = counts.into_iter().filter_map(|(name, figure)| Some(format!("{} {name}", figure?))).collect();
    if !counts.is_empty() {
        ui.label(counts.join(", "));
    }
    event.ray_tracing.iter().for_each(|rays| _ = ui.label(&rays.text));
}

fn limiter(ui: &mut Ui, event: &EventReport) {
    let Some(limiter) = event.limiter else {
        if event.ray_tracing.as_ref().is_some_and(|rays| rays.task != retake_replay::RayTask::Queries) {
            return widgets::remark(ui, "Traces and builds are timed, and have no limiter or speed of light.");
        }
        return widgets::remark(ui, "Not examined. Experiments run on the draws that make up 90% of the frame.");
    };
    ui.horizontal_wrapped(|ui| {
        widgets::chip(ui, Some(limiter.unit));
        let saving = limiter.saving_ns.map(|ns| format!("; up to {} to save", time(ns)));
        ui.label(format!("by {}{}", limiter.source.name(), saving.unwrap_or_default()));
    });
    let sentences = [event.cause.as_deref(), Some(limiter.advice), event.doubt.as_deref()];
    sentences.into_iter().flatten().for_each(|sentence| _ = ui.label(sentence));
    for trial in &event.experiments {
        let saved = Some(trial.saved_percent).filter(|saved| *saved > 0.0).map(|saved| format!(": saves {saved:.0}%"));
        ui.weak(format!("{} {}{}", time(trial.gpu_ns), trial.text, saved.unwrap_or_default()));
    }
}
