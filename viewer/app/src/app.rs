//! The window: its bars, its keys, and which view is showing.

use crate::dialog::{Dialog, Purpose};
use crate::document::Document;
use crate::task::{Task, Workers};
use crate::views::compare::Comparison;
use crate::views::{Tab, Views};
use crate::{Host, widgets};
use eframe::egui::{self, Align, CentralPanel, Context, Key, Layout, Modifiers, Panel, RichText, Theme, Ui};
use retake_replay::picture::Check;
use retake_report::saved;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Viewer {
    workers: Workers,
    /// Left in place once it has failed, to say why.
    opening: Option<Task<Document>>,
    open: Option<(Document, Views)>,
    /// To be compared with the file that is being opened.
    other: Option<PathBuf>,
    dialog: Option<Dialog>,
    title: String,
}

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

impl Viewer {
    pub fn new(context: &Context, host: Arc<dyn Host>, file: Option<PathBuf>, other: Option<PathBuf>) -> Self {
        widgets::set_style(context);
        let workers = Workers::new(host, context.clone());
        let mut viewer = Self { workers, opening: None, open: None, other, dialog: None, title: String::new() };
        file.into_iter().for_each(|file| viewer.open(file));
        viewer
    }

    pub fn is_busy(&self) -> bool {
        self.workers.are_busy()
    }

    /// Why the file could not be opened or measured, or the selected draw not be shown.
    pub fn failure(&self) -> Option<&str> {
        let of_open = self.open.as_ref().and_then(|(document, views)| {
            document.measuring.as_ref().and_then(Task::failure).or_else(|| views.failure())
        });
        self.opening.as_ref().and_then(Task::failure).or(of_open)
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.workers.begin_frame();
        self.take_results();
        self.take_input(ui.ctx());
        let bar = egui::Frame::side_top_panel(ui.style()).inner_margin(8).fill(ui.visuals().window_fill);
        Panel::top("tabs").frame(bar).show(ui, |ui| ui.horizontal(|ui| self.top_bar(ui)));
        let measured = self.open.as_ref().and_then(|(document, _)| document.analysis.profile.measurements.as_ref());
        if let Some(picture) = measured.map(|measured| &measured.picture).filter(|picture| picture.warning().is_some())
        {
            Panel::top("picture").frame(bar).show(ui, |ui| widgets::picture_warning(ui, picture));
        }
        Panel::bottom("status").frame(bar).show(ui, |ui| ui.horizontal_wrapped(|ui| self.status_bar(ui)));
        match &mut self.open {
            Some((document, views)) => self.dialog = views.show(ui, document, &self.workers).or(self.dialog.take()),
            None => _ = CentralPanel::default().show(ui, welcome),
        }
        match self.dialog.as_mut().and_then(|dialog| dialog.show(ui.ctx())) {
            Some(Some((Purpose::Open, path))) => self.open(path),
            Some(Some((Purpose::Compare, path))) => self.compare(path),
            Some(_) => self.dialog = None,
            None => {}
        }
        self.set_title(ui.ctx());
    }

    fn open(&mut self, path: PathBuf) {
        self.dialog = None;
        self.opening = Some(self.workers.start(move |host, _| Document::open(host, &path)));
    }

    fn compare(&mut self, path: PathBuf) {
        self.dialog = None;
        if let Some((_, views)) = &mut self.open {
            (views.comparison, views.tab) = (Some(Comparison::new(path)), Tab::Compare);
        }
    }

    fn take_results(&mut self) {
        if let Some(Task::Done(mut document)) = self.opening.take_if(|task| task.poll().is_some()) {
            if !document.analysis.is_measured() {
                document.measure(&self.workers);
            }
            let views = Views::new(&document);
            self.open = Some((document, views));
            self.other.take().into_iter().for_each(|other| self.compare(other));
        }
        if let Some((document, views)) = &mut self.open
            && document.poll(&self.workers)
        {
            views.refresh(document);
        }
    }

    fn take_input(&mut self, context: &Context) {
        let dropped = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        dropped.into_iter().for_each(|path| self.open(path));
        let command = |key| context.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
        if command(Key::O) {
            self.ask(Purpose::Open);
        }
        if command(Key::Q) {
            context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
        let is_searching =
            self.dialog.is_none() && self.open.as_mut().is_some_and(|(_, views)| views.take_search(context));
        if self.dialog.is_none() && !is_searching && !context.egui_wants_keyboard_input() {
            if context.input(|input| input.key_pressed(Key::T)) {
                switch_theme(context);
            }
            self.open.iter_mut().for_each(|(document, views)| views.take_keys(context, document));
        }
    }

    fn ask(&mut self, purpose: Purpose) {
        let folder = self.open.as_ref().and_then(|(document, _)| document.path.parent());
        self.dialog = Some(Dialog::new(purpose, &folder.map(PathBuf::from).unwrap_or_default(), ""));
    }

    fn top_bar(&mut self, ui: &mut Ui) {
        ui.label(RichText::new("Retake").size(17.0).strong());
        ui.add_space(8.0);
        if let Some((_, views)) = &mut self.open {
            for (tab, name, number) in Tab::ALL {
                ui.selectable_value(&mut views.tab, tab, name).on_hover_text(format!("Key {number}"));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button(if ui.visuals().dark_mode { "Light" } else { "Dark" }).on_hover_text("Key T").clicked() {
                switch_theme(ui.ctx());
            }
            if let Some((document, _)) =
                self.open.as_ref().filter(|(it, _)| it.analysis.is_measured() && !it.has_only_times)
                && ui.button("Save profile…").clicked()
            {
                let profile = document.analysis.profile.clone();
                let save = Box::new(move |_: &std::path::Path| {
                    let mut json = Vec::new();
                    saved::write(&profile, &mut json).map(|()| json).map_err(|error| error.to_string())
                });
                self.dialog = Some(Dialog::to_save(save, &document.path, "", saved::EXTENSION));
            }
            if ui.button("Open…").on_hover_text("Ctrl+O").clicked() {
                self.ask(Purpose::Open);
            }
        });
    }

    fn status_bar(&mut self, ui: &mut Ui) {
        self.opening.iter_mut().for_each(|task| _ = task.show(ui));
        let Some((document, _)) = &mut self.open else { return };
        let profile = &document.analysis.profile;
        let driver = profile.measurements.as_ref().map_or(&profile.capture.driver, |measured| &measured.driver);
        let facts =
            [&document.name().to_string(), &profile.capture.program, &profile.capture.api.to_string(), &driver.device];
        ui.weak(Vec::from_iter(facts.into_iter().map(String::as_str).filter(|fact| !fact.is_empty())).join("  ·  "));
        document.measuring.iter_mut().for_each(|task| _ = task.show(ui));
        if document.replayable().is_ok() && ui.button("Measure again").clicked() {
            document.measure(&self.workers);
        }
    }

    fn set_title(&mut self, context: &Context) {
        let mut parts = Vec::new();
        if let Some((document, views)) = &self.open {
            let measured = document.analysis.profile.measurements.as_ref();
            let differs = measured.is_some_and(|measured| measured.picture.check == Check::Differs);
            let name = document.name() + if differs { " (the replayed picture differs)" } else { "" };
            parts.extend([name, views.place().to_owned()]);
            parts.extend(views.selected.and_then(|event| Some(document.analysis.replay.events.get(event)?.title())));
        }
        parts.push(if self.is_busy() { "Retake (working)" } else { "Retake" }.to_owned());
        let title = retake_analysis::text::label(&parts.join(" - "), 200);
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn switch_theme(context: &Context) {
    context.set_theme(if context.theme() == Theme::Dark { Theme::Light } else { Theme::Dark });
}

fn welcome(ui: &mut Ui) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() / 3.0);
        ui.heading("Drop a capture or a saved profile here, or press Ctrl+O.");
        ui.weak("To make a capture, start a game with “retake run -- GAME” and press F12.");
    });
}
