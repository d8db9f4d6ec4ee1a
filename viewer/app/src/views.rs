//! The tabs, and the selection that they share.

mod calls;
pub mod compare;
mod counters;
mod draw;
mod events;
mod heat;
mod overview;
mod resources;
mod timeline;

use crate::dialog::Dialog;
use crate::document::Document;
use crate::image::ImageView;
use crate::task::{Task, Workers};
use eframe::egui::{CentralPanel, Context, Key, Panel, ScrollArea, Ui};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Overview,
    Timeline,
    Events,
    Draw,
    Heat,
    Calls,
    Compare,
}

impl Tab {
    pub const ALL: [(Self, &str); 7] = [
        (Self::Overview, "Overview"),
        (Self::Timeline, "Timeline"),
        (Self::Events, "Events"),
        (Self::Draw, "Draw"),
        (Self::Heat, "Heat map"),
        (Self::Calls, "Calls"),
        (Self::Compare, "Compare"),
    ];
}

#[derive(Default)]
pub struct Views {
    pub tab: Tab,
    /// A position among the events.
    pub selected: Option<usize>,
    pub comparison: Option<compare::Comparison>,
    /// Whether the user made the selection; until then it follows the costliest draw.
    chosen: bool,
    picture: Option<ImageView>,
    axes: [timeline::Axis; 2],
    events: events::Events,
    draw: draw::Inspector,
    calls: calls::Calls,
    heat: Option<Task<heat::HeatMap>>,
}

/// What a view may read, and what it may ask for.
pub struct Shared<'a> {
    document: &'a Document,
    workers: &'a Workers,
    selected: Option<usize>,
    tab: Tab,
    dialog: Option<Dialog>,
}

impl Shared<'_> {
    fn select(&mut self, event: usize, and_show: bool) {
        self.selected = Some(event);
        self.tab = if and_show { Tab::Draw } else { self.tab };
    }

    fn show_image(&mut self, ui: &mut Ui, image: &mut ImageView, suffix: &str) {
        if let Some(png) = image.show(ui) {
            self.dialog = Some(Dialog::to_save(png, &self.document.path, suffix, "png"));
        }
    }

    /// The capture's path if it may be replayed; if not, says why.
    fn replayable(&self, ui: &mut Ui) -> Option<std::path::PathBuf> {
        self.document.replayable().inspect_err(|why| _ = ui.weak(*why)).ok().map(Into::into)
    }
}

impl Views {
    pub fn new(document: &Document) -> Self {
        let picture = document.picture.as_deref().map(|picture| ImageView::new(picture.into()));
        Self { picture, selected: document.analysis.costliest.first().copied(), ..Self::default() }
    }

    /// Call when the document has new measurements.
    pub fn refresh(&mut self, document: &Document) {
        let kept = self.selected.filter(|event| self.chosen && *event < document.analysis.replay.events.len());
        self.selected = kept.or(document.analysis.costliest.first().copied());
        (self.heat, self.axes[1]) = Default::default();
        self.events.invalidate();
    }

    pub fn failure(&self) -> Option<&str> {
        self.draw.failure()
    }

    pub fn take_keys(&mut self, context: &Context, document: &Document) {
        let pressed = |key| context.input(|input| input.num_presses(key));
        let digits = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7];
        self.tab = digits.into_iter().position(|key| pressed(key) > 0).map_or(self.tab, |at| Tab::ALL[at].0);
        let steps = [
            (Key::ArrowDown, 1),
            (Key::ArrowRight, 1),
            (Key::ArrowUp, -1),
            (Key::ArrowLeft, -1),
            (Key::PageDown, 10),
            (Key::PageUp, -10),
            (Key::End, 1 << 32),
            (Key::Home, -1 << 32),
        ];
        let step: i64 = steps.into_iter().map(|(key, step)| pressed(key) as i64 * step).sum();
        let draws = &document.analysis.draws;
        if step != 0 && !draws.is_empty() {
            // From a clear or a copy, one step forward is the next draw.
            let at = draws
                .binary_search(&self.selected.unwrap_or(0))
                .map_or_else(|next| next as i64 - i64::from(step > 0), |at| at as i64);
            (self.selected, self.chosen) = (Some(draws[(at + step).clamp(0, draws.len() as i64 - 1) as usize]), true);
        }
    }

    /// Returns a dialog that a view wants opened.
    pub fn show(&mut self, ui: &mut Ui, document: &Document, workers: &Workers) -> Option<Dialog> {
        let mut shared = Shared { document, workers, selected: self.selected, tab: self.tab, dialog: None };
        self.draw.follow(self.selected);
        if matches!(self.tab, Tab::Timeline | Tab::Events | Tab::Draw) {
            let summary = |ui: &mut Ui| _ = ScrollArea::vertical().show(ui, |ui| self.draw.summary(ui, &mut shared));
            let frame = eframe::egui::Frame::central_panel(ui.style());
            Panel::right("selected").frame(frame).default_size(370.0).size_range(280.0..=640.0).show(ui, summary);
        }
        CentralPanel::default().show(ui, |ui| match self.tab {
            Tab::Overview => overview::show(ui, &mut shared, self.picture.as_mut(), &mut self.axes[1]),
            Tab::Timeline => timeline::show(ui, &mut shared, &mut self.axes),
            Tab::Events => self.events.show(ui, &mut shared),
            Tab::Draw => self.draw.show(ui, &mut shared),
            Tab::Heat => heat::show(ui, &mut shared, &mut self.heat),
            Tab::Calls => self.calls.show(ui, &shared),
            Tab::Compare => compare::show(ui, &mut shared, self.comparison.as_mut(), self.picture.as_mut()),
        });
        // Tasks of views that are out of sight still end.
        self.heat.iter_mut().for_each(|task| _ = task.poll());
        self.comparison.iter_mut().for_each(compare::Comparison::poll);
        if (self.selected, self.tab) != (shared.selected, shared.tab) {
            self.chosen |= self.selected != shared.selected;
            (self.selected, self.tab) = (shared.selected, shared.tab);
            ui.ctx().request_repaint();
        }
        shared.dialog
    }
}
