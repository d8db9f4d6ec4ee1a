//! The history of the pixel that was clicked.

use super::Shared;
use crate::task::Task;
use crate::widgets::{self, Heading, Table};
use eframe::egui::{Rgba, RichText, Sense, Ui, vec2};
use retake_replay::Inspection;
use retake_replay::inspect::{Canvas, Fate, History, Query, Sample, Usage};
use retake_report::pixel::sample;

const HEADINGS: [Heading; 4] = [("Event", 150.0), ("Outcome", 86.0), ("Before", 0.0), ("After", 0.0)];

pub struct Followed {
    canvas: Canvas,
    at: [u32; 2],
    history: Task<History>,
    /// Until the history has come: the last draw before this event that wrote the pixel is to be selected.
    end: Option<usize>,
}

impl Followed {
    pub fn start(shared: &Shared, canvas: Canvas, at: [u32; 2], end: usize) -> Self {
        let history = shared.ask(Query::History { canvas, at }, |answer| match answer {
            Inspection::History(history) => Some(history),
            _ => None,
        });
        Self { canvas, at, history, end: Some(end) }
    }

    pub fn at(&self) -> ([u32; 2], Canvas) {
        (self.at, self.canvas)
    }

    pub fn poll(&mut self, shared: &mut Shared) {
        let Some(history) = self.history.poll() else { return };
        let Some(end) = self.end.take() else { return };
        let written = history.touches.iter().filter(|touch| touch.event < end && touch.fate == Fate::Written);
        // A wholly transparent draw is not what the user sees.
        let written =
            written.clone().rfind(|touch| touch.before.value != touch.after.value).or(written.clone().next_back());
        written.into_iter().for_each(|touch| shared.select(touch.event, false));
    }
}

pub fn show(ui: &mut Ui, shared: &mut Shared, followed: Option<&mut Followed>, usage: Option<&Usage>) {
    let Some(Followed { at: [x, y], history, .. }) = followed else {
        return widgets::remark(ui, "Click a pixel in any picture to see every draw that reached it.");
    };
    let Some(history) = history.show(ui) else { return };
    ui.horizontal_wrapped(|ui| {
        ui.label(format!("Pixel ({x}, {y}) of"));
        let key = history.slice.resource;
        shared.resource_link(ui, key, usage.and_then(|it| it.resources.get(&key)).map_or("its image", |it| it.title()));
        ui.weak("Red, green, blue and alpha; z is depth and s is stencil.");
    });
    history.gaps.iter().for_each(|gap| widgets::remark(ui, gap));
    if history.touches.is_empty() {
        return widgets::remark(ui, "Nothing in the capture reached it.");
    }
    let events = &shared.document.analysis.replay.events;
    let clicked = Table::new(&HEADINGS, history.touches.len()).show(ui, |cells| {
        let touch = &history.touches[cells.index()];
        cells.set_selected(shared.selected == Some(touch.event));
        widgets::text(cells, events[touch.event].title());
        let outcome = RichText::new(touch.fate.name());
        widgets::text(cells, if touch.fate == Fate::Written { outcome } else { outcome.weak() });
        [touch.before, touch.after].iter().for_each(|value| _ = cells.col(|ui| swatch(ui, value)));
    });
    clicked.row.into_iter().for_each(|row| shared.select(history.touches[row].event, false));
}

fn swatch(ui: &mut Ui, value: &Sample) {
    let (rect, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
    if let Some([red, green, blue, _]) = value.value.map(|value| value.map(|it| (it * 255.0) as u8)) {
        ui.painter().rect_filled(rect, 2, Rgba::from_srgba_unmultiplied(red, green, blue, 255));
    }
    ui.label(RichText::new(sample(value)).size(12.0));
}
