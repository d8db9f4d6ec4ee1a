//! Every image and buffer that the frame uses, and who writes and reads each.

use super::{Request, Shared};
use crate::task::Task;
use crate::widgets::{self, Heading, Table};
use eframe::egui::{Ui, vec2};
use retake_analysis::text::{bytes, has_words, label};
use retake_replay::Inspection;
use retake_replay::inspect::{Query, Resource, Usage};
use std::collections::BTreeMap;

const HEADINGS: [Heading; 5] =
    [("Resource", 0.0), ("Shape", 0.0), ("Size", -58.0), ("Writes", -42.0), ("Reads", -40.0)];
const USERS: [Heading; 3] = [("Event", 0.0), ("In", 0.0), ("Does", 50.0)];

#[derive(Default)]
pub struct Resources {
    listed: Option<Task<Listed>>,
    search: String,
    sorted_by: Option<usize>,
    /// Made again when one of those two changes.
    rows: Option<Vec<u64>>,
    chosen: Option<u64>,
    is_new_choice: bool,
}

struct Listed {
    usage: Usage,
    /// Those that write it, and those that read it.
    users: BTreeMap<u64, [Vec<usize>; 2]>,
}

fn shape(resource: &Resource) -> String {
    let [width, height, layers] = resource.size;
    if !resource.is_image() {
        return "buffer".into();
    }
    let counts = [(layers, "layers"), (resource.levels, "levels"), (resource.samples, "samples")];
    let counts = counts.iter().filter(|it| it.0 > 1).map(|(count, noun)| format!(", {count} {noun}"));
    format!("{width}×{height} {}{}", retake_replay::names::short_format(&resource.format), counts.collect::<String>())
}

fn list(shared: &Shared) -> Task<Listed> {
    shared.ask(Query::Usage, |answer| match answer {
        Inspection::Usage(usage) => Some(Listed { users: usage.users(), usage }),
        _ => None,
    })
}

impl Resources {
    pub fn usage(&mut self, shared: &Shared) -> Option<&Usage> {
        self.listed.get_or_insert_with(|| list(shared)).poll().map(|listed| &listed.usage)
    }

    pub fn is_image(&self, key: u64) -> bool {
        matches!(&self.listed, Some(Task::Done(it)) if it.usage.resources.get(&key).is_some_and(Resource::is_image))
    }

    pub fn choose(&mut self, key: u64) {
        (self.chosen, self.is_new_choice, self.rows, self.search) = (Some(key), true, None, String::new());
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, wants_search: bool) {
        if widgets::search(ui, &mut self.search, "Search names and formats", wants_search) {
            self.rows = None;
        }
        let Some(listed) = self.listed.get_or_insert_with(|| list(shared)).show(ui) else { return };
        let sorted_by = self.sorted_by.unwrap_or(2);
        let rows = self.rows.get_or_insert_with(|| listed.arrange(&self.search, sorted_by));
        let position = || rows.iter().position(|key| Some(*key) == self.chosen);
        let scroll_to = std::mem::take(&mut self.is_new_choice).then(position).flatten();
        let table = Table { headings: &HEADINGS, rows: rows.len(), sorted_by: Some(sorted_by), scroll_to };
        let space = ui.available_size() * vec2(1.0, if self.chosen.is_some() { 0.55 } else { 1.0 });
        let list = |ui: &mut Ui| {
            table.show(ui, |cells| {
                let key = rows[cells.index()];
                let resource = &listed.usage.resources[&key];
                cells.set_selected(self.chosen == Some(key));
                widgets::text(cells, label(resource.title(), 100));
                widgets::text(cells, shape(resource));
                widgets::number(cells, bytes(resource.bytes));
                listed.counts(key).into_iter().for_each(|count| _ = widgets::number(cells, count.to_string()));
            })
        };
        let clicked = ui.allocate_ui(space, list).inner;
        self.chosen = clicked.row.map(|row| rows[row]).or(self.chosen);
        if clicked.heading.is_some() {
            (self.sorted_by, self.rows) = (clicked.heading, None);
        }
        if let Some(key) = self.chosen {
            ui.separator();
            listed.show_users(ui, shared, key);
        }
    }
}

impl Listed {
    fn counts(&self, key: u64) -> [usize; 2] {
        self.users.get(&key).map_or([0; 2], |users| users.each_ref().map(Vec::len))
    }

    fn arrange(&self, search: &str, sorted_by: usize) -> Vec<u64> {
        let mut found: Vec<_> = self.usage.resources.iter().collect();
        found.retain(|(_, it)| search.is_empty() || has_words(&[it.title(), &it.name, &shape(it)], search));
        found.sort_by_cached_key(|(key, it)| match sorted_by {
            0 => (it.title().to_lowercase(), 0),
            1 => (it.format.clone(), !it.bytes),
            2 => (String::new(), !it.bytes),
            column => (String::new(), !self.counts(**key)[column - 3] as u64),
        });
        found.into_iter().map(|(key, _)| *key).collect()
    }

    fn show_users(&self, ui: &mut Ui, shared: &mut Shared, key: u64) {
        let Some((resource, [writers, readers])) = self.usage.resources.get(&key).zip(self.users.get(&key)) else {
            return;
        };
        let events = &shared.document.analysis.replay;
        let is_draw = |event: &&usize| events.events[**event].index.is_some();
        ui.horizontal_wrapped(|ui| {
            ui.strong(label(resource.title(), 100));
            ui.label(shape(resource));
            let current = shared.selected.filter(|event| writers.contains(event) || readers.contains(event));
            let through = current.iter().chain(writers.iter().rev()).chain(readers).find(is_draw).copied();
            if let Some(event) = through.filter(|_| ui.button("Show").clicked()) {
                shared.select(event, false);
                shared.requests.push(Request::Contents(key));
            }
        });
        let user =
            |row: usize| writers.get(row).map_or_else(|| (readers[row - writers.len()], "reads"), |it| (*it, "writes"));
        let table = Table::new(&USERS, writers.len() + readers.len());
        let clicked = table.show(ui, |cells| {
            let (event, does) = user(cells.index());
            cells.set_selected(shared.selected == Some(event));
            widgets::text(cells, events.events[event].title());
            widgets::text(cells, label(events.place(&events.events[event]), 60));
            widgets::text(cells, does);
        });
        clicked.row.into_iter().for_each(|row| shared.select(user(row).0, false));
    }
}
