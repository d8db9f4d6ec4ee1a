//! The open file beside another, with what `diff` finds.

use super::Shared;
use crate::dialog::{Dialog, Purpose};
use crate::document::Document;
use crate::image::ImageView;
use crate::task::Task;
use crate::widgets::{self, Heading, Table, card, headline};
use eframe::egui::{RichText, Ui, vec2};
use retake_analysis::diff::{self, Change, Diff, Outcome};
use retake_analysis::text::{label, time};
use retake_replay::Measurements;
use retake_report::terminal;
use std::path::PathBuf;

const HEADINGS: [Heading; 8] = [
    ("Draw in A", -70.0),
    ("In B", -44.0),
    ("Call", 0.0),
    ("In", 0.0),
    ("Time in A", -76.0),
    ("In B", -76.0),
    ("Change", 130.0),
    ("Differs in", 170.0),
];

pub struct Comparison {
    other: PathBuf,
    task: Option<Task<(Diff, Option<ImageView>)>>,
}

impl Comparison {
    pub fn new(other: PathBuf) -> Self {
        Self { other, task: None }
    }
}

pub fn show(ui: &mut Ui, shared: &mut Shared, comparison: Option<&mut Comparison>, picture: Option<&mut ImageView>) {
    let document = shared.document;
    if ui.button("Compare with…").clicked() {
        shared.dialog = Some(Dialog::new(Purpose::Compare, document.path.parent().unwrap_or(&document.path), ""));
    }
    let Some(Comparison { other, task }) = comparison else {
        return widgets::remark(ui, "Choose a later capture or saved profile to see what got slower.");
    };
    if document.source.is_some() && !shared.is_measured(ui) {
        return;
    }
    let task = task.get_or_insert_with(|| {
        let paths = [document.path.clone(), other.clone()];
        let before = saved_measurements(document);
        shared.workers.start(move |host, watch| {
            let after = Document::open(host, &paths[1])?;
            let picture = after.picture.as_deref().map(|picture| ImageView::new(picture.into()));
            let saved = [before, saved_measurements(&after)];
            Ok((diff::settle(saved, |side| host.measure(&paths[side], false, watch))?, picture))
        })
    });
    let Some((diff, other_picture)) = task.show(ui) else { return };
    diff.warnings.iter().for_each(|warning| _ = ui.colored_label(ui.visuals().warn_fg_color, warning));
    ui.columns_const(|[left, right]| {
        side(left, "A", &document.name(), diff.frame.before_ns.map(time).unwrap_or_default(), picture);
        let figure =
            format!("{}, {}", diff.frame.after_ns.map(time).unwrap_or_default(), terminal::outcome(&diff.frame));
        side(right, "B", &other.file_name().unwrap_or_default().to_string_lossy(), figure, other_picture.as_mut());
    });
    let slower = ui.visuals().error_fg_color;
    let outcome = |change: &Change| match (change.outcome, RichText::new(terminal::outcome(change))) {
        (Outcome::Slower, text) => text.color(slower),
        (Outcome::Same, text) => text.weak(),
        (_, text) => text,
    };
    let clicked = Table::new(&HEADINGS, diff.draws.len()).show(ui, |row| {
        let draw = &diff.draws[row.index()];
        for index in [draw.before, draw.after] {
            widgets::number(row, index.map(|index| index.to_string()).unwrap_or_default());
        }
        widgets::text(row, &draw.call);
        widgets::text(row, label(&draw.place, 100));
        for ns in [draw.change.before_ns, draw.change.after_ns] {
            widgets::number(row, ns.map(time).unwrap_or_default());
        }
        widgets::text(row, outcome(&draw.change));
        widgets::text(row, draw.differs.join(", "));
    });
    if let Some(event) = clicked.row.and_then(|row| document.analysis.draws.get(diff.draws[row].before?)) {
        shared.select(*event, true);
    }
}

/// As `diff` does, a comparison measures a capture afresh even if a profile lies beside it.
fn saved_measurements(document: &Document) -> Option<Measurements> {
    let is_profile = document.source.as_ref().is_none_or(|source| source.path != document.path);
    document.analysis.profile.measurements.as_ref().filter(|_| is_profile).cloned()
}

fn side(ui: &mut Ui, letter: &str, name: &str, figure: String, picture: Option<&mut ImageView>) {
    card(ui, letter, |ui| {
        ui.label(name);
        headline(ui, figure);
        picture.into_iter().for_each(|picture| _ = picture.thumbnail(ui, vec2(ui.available_width(), 250.0)));
    });
}
