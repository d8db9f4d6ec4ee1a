//! The tabs, and the selection that they share.

mod buffers;
mod calls;
mod changes;
pub mod compare;
mod counters;
mod details;
mod editor;
mod events;
mod figures;
mod heat;
mod mesh;
mod moments;
mod overview;
mod picture;
mod pixel;
mod resources;
mod selection;
mod shaders;
mod textures;
mod timeline;
mod workspace;

use crate::dialog::Dialog;
use crate::document::Document;
use crate::image::{ImageView, Wish};
use crate::task::{Task, Workers};
use crate::{Host, Outcome, Watch};
use eframe::egui::{CentralPanel, Context, Frame, Key, Modifiers, Panel, ScrollArea, Ui};
use retake_analysis::EventReport;
use retake_replay::Inspection;
use retake_replay::inspect::{Canvas, Query};
use std::path::Path;
use workspace::{Pane, Workspace};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Overview,
    Timeline,
    Workspace,
    Compare,
}

impl Tab {
    pub const ALL: [(Self, &str, u8); 4] = [
        (Self::Overview, "Overview", 1),
        (Self::Timeline, "Timeline", 2),
        (Self::Workspace, "Workspace", 3),
        (Self::Compare, "Compare", 7),
    ];
}

/// What each digit shows, and what the window's title then says.
const DIGITS: [(Key, Tab, Option<Pane>, &str); 7] = [
    (Key::Num1, Tab::Overview, None, "Overview"),
    (Key::Num2, Tab::Timeline, None, "Timeline"),
    (Key::Num3, Tab::Workspace, Some(Pane::Events), "Events"),
    (Key::Num4, Tab::Workspace, Some(Pane::Picture), "Draw"),
    (Key::Num5, Tab::Workspace, Some(Pane::Heat), "Heat map"),
    (Key::Num6, Tab::Workspace, Some(Pane::Calls), "Calls"),
    (Key::Num7, Tab::Compare, None, "Compare"),
];

#[derive(Default)]
pub struct Views {
    pub tab: Tab,
    /// A position among the events.
    pub selected: Option<usize>,
    pub comparison: Option<compare::Comparison>,
    /// Whether the user made the selection; until then it follows the costliest draw.
    chosen: bool,
    /// The last digit that was pressed, as a position in [`DIGITS`].
    digit: usize,
    presented: Option<ImageView>,
    replay_axis: timeline::Axis,
    moment: moments::Chosen,
    workspace: Workspace,
}

/// What a view may read, and what it may ask for.
pub struct Shared<'a> {
    document: &'a Document,
    workers: &'a Workers,
    selected: Option<usize>,
    dialog: Option<Dialog>,
    requests: Vec<Request>,
}

/// Something that another view is to do.
enum Request {
    Show(Pane),
    /// List this resource's writers and readers.
    Resource(u64),
    /// Show this resource as the selected draw has it.
    Contents(u64),
    /// Follow a pixel, and select the last draw before event `end` that wrote it.
    Pixel {
        canvas: Canvas,
        at: [u32; 2],
        end: usize,
    },
    Try(Box<changes::Trial>),
}

impl<'a> Shared<'a> {
    fn select(&mut self, event: usize, and_show: bool) {
        self.selected = Some(event);
        self.requests.extend(and_show.then_some(Request::Show(Pane::Picture)));
    }

    fn event(&self) -> Option<&'a EventReport> {
        self.document.analysis.replay.events.get(self.selected?)
    }

    /// A click follows that pixel of `source`'s canvas, up to its event.
    fn show_image(&mut self, ui: &mut Ui, image: &mut ImageView, suffix: &str, source: Option<(Canvas, usize)>) {
        match image.show(ui) {
            Some(Wish::Save(save, extension)) => {
                self.dialog = Some(Dialog::to_save(save, &self.document.path, suffix, extension));
            }
            Some(Wish::Follow(at)) => {
                self.requests.extend(source.map(|(canvas, end)| Request::Pixel { canvas, at, end }))
            }
            None => {}
        }
    }

    /// Starts work on the capture.
    fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Host, &Path, &Watch) -> Outcome<T> + Send + 'static,
    ) -> Task<T> {
        match self.document.capture_path().map(Path::to_owned) {
            Ok(path) => self.workers.start(move |host, watch| work(host, &path, watch)),
            Err(why) => Task::Failed(why.into()),
        }
    }

    /// `take` gives `None` for an answer of another kind.
    fn ask<T: Send + 'static>(
        &self,
        query: Query,
        take: impl FnOnce(Inspection) -> Option<T> + Send + 'static,
    ) -> Task<T> {
        self.start(|host, path, watch| {
            take(host.inspect(path, query, watch)?).ok_or_else(|| "the replayer answered another question".into())
        })
    }

    /// Whether there is a capture, and its measuring is over; if not, says why.
    fn is_measured(&self, ui: &mut Ui) -> bool {
        self.document.replayable().inspect_err(|why| _ = ui.weak(*why)).is_ok()
    }

    fn resource_link(&mut self, ui: &mut Ui, key: u64, name: &str) {
        if ui.link(retake_analysis::text::label(name, 80)).on_hover_text("Who writes and reads it").clicked() {
            self.requests.push(Request::Resource(key));
        }
    }
}

impl Views {
    pub fn new(document: &Document) -> Self {
        let presented = document.picture.as_deref().map(|picture| ImageView::new(picture.into()));
        Self { presented, selected: document.analysis.costliest.first().copied(), ..Self::default() }
    }

    /// Call when the document has new measurements.
    pub fn refresh(&mut self, document: &Document) {
        // Someone who is at work on a draw keeps it.
        let is_held = self.chosen || (self.tab == Tab::Workspace && document.measuring.is_none());
        let kept = self.selected.filter(|event| is_held && *event < document.analysis.replay.events.len());
        self.selected = kept.or(document.analysis.costliest.first().copied());
        self.replay_axis = timeline::Axis::default();
        self.workspace.panes.refresh();
    }

    pub fn failure(&self) -> Option<&str> {
        self.workspace.panes.selection.failure()
    }

    /// For the window's title.
    pub fn place(&self) -> &str {
        let (_, tab, _, name) = DIGITS[self.digit];
        if tab == self.tab { name } else { ["Overview", "Timeline", "Draw", "Compare"][self.tab as usize] }
    }

    /// Returns whether it did: the keys that follow are then text.
    pub fn take_search(&mut self, context: &Context) -> bool {
        let is_wanted = context.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F));
        if is_wanted {
            self.workspace.search(self.tab == Tab::Workspace);
            self.tab = Tab::Workspace;
        }
        is_wanted
    }

    pub fn take_keys(&mut self, context: &Context, document: &Document) {
        let pressed = |key| context.input(|input| input.num_presses(key));
        if let Some(digit) = DIGITS.iter().position(|(key, ..)| pressed(*key) > 0) {
            (self.digit, self.tab) = (digit, DIGITS[digit].1);
            DIGITS[digit].2.into_iter().for_each(|pane| self.workspace.bring_forward(pane));
        }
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
        if step != 0 {
            let next = self.workspace.panes.events.step(&document.analysis.replay, self.selected, step);
            (self.selected, self.chosen) = (next.or(self.selected), true);
        }
    }

    /// Returns a dialog that a view wants opened.
    pub fn show(&mut self, ui: &mut Ui, document: &Document, workers: &Workers) -> Option<Dialog> {
        let mut shared = Shared { document, workers, selected: self.selected, dialog: None, requests: Vec::new() };
        self.workspace.panes.selection.follow(self.selected);
        let (frame, presented) = (Frame::central_panel(ui.style()), self.presented.as_mut());
        if self.tab == Tab::Timeline && self.selected.is_some() {
            let panes = &mut self.workspace.panes;
            let figures = |ui: &mut Ui| figures::show(ui, &mut shared, &mut panes.selection, true);
            let panel = Panel::right("selected").frame(frame).default_size(370.0).size_range(280.0..=640.0);
            panel.show(ui, |ui| ScrollArea::vertical().show(ui, figures));
        }
        let frame = if self.tab == Tab::Workspace { frame.inner_margin(0) } else { frame };
        CentralPanel::default().frame(frame).show(ui, |ui| match self.tab {
            Tab::Overview => {
                if overview::show(ui, &mut shared, presented, &mut self.replay_axis, &mut self.moment) {
                    self.tab = Tab::Timeline;
                    ui.ctx().request_repaint();
                }
            }
            Tab::Timeline => timeline::show(ui, &mut shared, &mut self.moment, &mut self.replay_axis),
            Tab::Workspace => self.workspace.show(ui, &mut shared, presented),
            Tab::Compare => compare::show(ui, &mut shared, self.comparison.as_mut(), presented),
        });
        self.workspace.panes.poll(&mut shared);
        for request in std::mem::take(&mut shared.requests) {
            self.workspace.serve(request, &mut shared);
            self.tab = Tab::Workspace;
            ui.ctx().request_repaint();
        }
        if self.selected != shared.selected {
            (self.selected, self.chosen) = (shared.selected, true);
            ui.ctx().request_repaint();
        }
        shared.dialog
    }
}
