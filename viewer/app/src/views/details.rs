//! The selected draw's state and uniforms.

use super::selection::Selection;
use super::{Request, Shared, textures};
use crate::widgets::{self, Heading, Table};
use eframe::egui::{RichText, Ui};
use retake_analysis::text::{has_words, label};
use retake_replay::inspect::{Setting, Usage};
use retake_report::inspect::numbers;

const COLUMNS: [Heading; 2] = [("Name", 0.0), ("Value", 0.0)];

struct Row<'a> {
    group: &'a str,
    name: String,
    value: String,
    /// The resource that it names.
    link: Option<u64>,
}

pub fn show_state(
    ui: &mut Ui,
    shared: &mut Shared,
    selection: &mut Selection,
    usage: Option<&Usage>,
    wants_search: bool,
) {
    widgets::search(ui, &mut selection.searches[0], "Search the state", wants_search);
    let search = selection.searches[0].clone();
    let Some(details) = selection.details(ui, shared) else { return };
    let images = details.images.iter().map(|it| (textures::name(it), it.slice.resource, it.sampler.as_ref()));
    let mut rows = Vec::new();
    for (name, key, sampler) in images.chain(details.buffers.iter().map(|it| (it.binding.clone(), it.resource, None))) {
        let resource = usage.and_then(|usage| usage.resources.get(&key));
        let value = resource.map_or("", |resource| resource.title()).to_owned();
        rows.push(Row { group: "Bound", name, value, link: resource.map(|_| key) });
        rows.extend(sampler.map(|it| Row {
            group: "Bound",
            name: "    its sampler".into(),
            value: it.clone(),
            link: None,
        }));
    }
    let settings = details.state.iter().filter(|setting| setting.group != Setting::UNIFORMS);
    rows.extend(settings.map(|it| Row {
        group: &it.group,
        name: it.name.clone(),
        value: it.value.clone(),
        link: None,
    }));
    table(ui, shared, rows, &search);
}

pub fn show_uniforms(ui: &mut Ui, shared: &mut Shared, selection: &mut Selection, wants_search: bool) {
    widgets::search(ui, &mut selection.searches[1], "Search the uniforms", wants_search);
    let search = selection.searches[1].clone();
    let Some(details) = selection.details(ui, shared) else { return };
    details.gaps.iter().for_each(|gap| widgets::remark(ui, &format!("Left out: {gap}")));
    let rows = details.uniforms.iter().map(|it| Row {
        group: if it.block.is_empty() { "In no block" } else { &it.block },
        name: format!("{} {}", it.kind, it.name),
        value: numbers(&it.value),
        link: None,
    });
    table(ui, shared, rows.collect(), &search);
}

fn table(ui: &mut Ui, shared: &mut Shared, mut rows: Vec<Row>, search: &str) {
    rows.retain(|row| has_words(&[row.group, &row.name, &row.value], search));
    let groups = rows.chunk_by(|one, next| one.group == next.group);
    let lines: Vec<(&Row, bool)> =
        groups.flat_map(|rows| [(&rows[0], true)].into_iter().chain(rows.iter().map(|row| (row, false)))).collect();
    if lines.is_empty() {
        return widgets::remark(ui, "There is nothing to list.");
    }
    Table::new(&COLUMNS, lines.len()).show(ui, |cells| match lines[cells.index()] {
        (row, true) => [label(row.group, 100), String::new()]
            .into_iter()
            .for_each(|it| _ = widgets::text(cells, RichText::new(it).strong().underline())),
        (row, false) => {
            widgets::text(cells, label(&row.name, 200));
            cells.col(|ui| match row.link {
                Some(key) => {
                    shared.requests.extend(ui.link(label(&row.value, 200)).clicked().then_some(Request::Resource(key)))
                }
                None => _ = ui.label(label(&row.value, 600)),
            });
        }
    });
}
