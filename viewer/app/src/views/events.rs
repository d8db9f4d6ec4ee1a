//! Every event: as a tree of passes and markers, as a table to sort and search, or by shader.

use super::Shared;
use crate::widgets::{self, Heading, Table};
use eframe::egui::{RichText, TextEdit, Ui};
use egui_extras::TableRow;
use retake_analysis::text::{count, label, plural, time};
use retake_analysis::{EventReport, Replay, Totals, Unit};
use std::collections::{HashMap, HashSet};

const HEADINGS: [Heading; 8] = [
    ("Event", 0.0),
    ("In", 150.0),
    ("Time", -68.0),
    ("Spread", -64.0),
    ("Share", -54.0),
    ("Vertices", -62.0),
    ("Fragments", -74.0),
    ("Limiter", 78.0),
];
const MAX_INDENT: usize = 12;

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Tree,
    Table,
    Shaders,
}

/// Positions among the events, ranges or shader groups.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Row {
    Event(usize),
    Range(usize),
    Shader(usize),
}

#[derive(Default)]
pub struct Events {
    mode: Mode,
    search: String,
    sorted_by: usize,
    descending: bool,
    /// Ranges start open and shader groups shut; these are the other way.
    toggled: HashSet<Row>,
    /// With their depths. Made again only when one of the above changes.
    rows: Option<Vec<(Row, usize)>>,
    followed: Option<usize>,
}

impl Events {
    pub fn invalidate(&mut self) {
        self.rows = None;
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let replay = &shared.document.analysis.replay;
        ui.horizontal(|ui| self.controls(ui));
        let rows = self.rows.take().unwrap_or_else(|| self.arrange(replay));
        let moved = std::mem::replace(&mut self.followed, shared.selected) != shared.selected;
        let scroll_to =
            shared.selected.filter(|_| moved).and_then(|event| rows.iter().position(|row| row.0 == Row::Event(event)));
        let sorted_by = (self.mode == Mode::Table).then_some(self.sorted_by);
        let clicked = Table { headings: &HEADINGS, rows: rows.len(), sorted_by, scroll_to }.show(ui, |cells| {
            let (row, depth) = rows[cells.index()];
            let (indent, sign) = ("      ".repeat(depth.min(MAX_INDENT)), if self.is_open(row) { "–" } else { "+" });
            cells.set_selected(shared.selected.map(Row::Event) == Some(row));
            match row {
                Row::Event(at) => event_cells(cells, replay, &replay.events[at], &indent),
                Row::Range(at) => {
                    let range = &replay.ranges[at];
                    group_cells(cells, replay, format!("{indent}{sign} {}", label(&range.name, 200)), &range.totals);
                }
                Row::Shader(at) => {
                    let group = &replay.shaders[at];
                    group_cells(cells, replay, format!("{sign} shaders {}", group.shader), &group.totals);
                }
            }
        });
        let row = clicked.row.map(|at| rows[at].0);
        self.rows = Some(rows);
        match (row, clicked.heading) {
            (Some(Row::Event(event)), _) => shared.select(event, clicked.twice),
            (Some(group), _) => {
                _ = self.toggled.remove(&group) || self.toggled.insert(group);
                self.invalidate();
            }
            (None, Some(column)) => {
                self.descending = if sorted_by == Some(column) { !self.descending } else { HEADINGS[column].1 < 0.0 };
                (self.mode, self.sorted_by, self.rows) = (Mode::Table, column, None);
            }
            (None, None) => {}
        }
    }

    fn controls(&mut self, ui: &mut Ui) {
        for (mode, name) in [(Mode::Tree, "Tree"), (Mode::Table, "Table"), (Mode::Shaders, "By shader")] {
            if ui.selectable_value(&mut self.mode, mode, name).changed() {
                self.invalidate();
            }
        }
        if ui.add(TextEdit::singleline(&mut self.search).hint_text("Search calls, passes, shaders, limiters")).changed()
        {
            (self.mode, self.rows) = (Mode::Table, None);
        }
    }

    fn is_open(&self, row: Row) -> bool {
        matches!(row, Row::Range(_)) != self.toggled.contains(&row)
    }

    fn arrange(&self, replay: &Replay) -> Vec<(Row, usize)> {
        match self.mode {
            Mode::Tree => self.tree(replay),
            Mode::Table => self.table(replay),
            Mode::Shaders => self.by_shader(replay),
        }
    }

    fn tree(&self, replay: &Replay) -> Vec<(Row, usize)> {
        let (mut rows, mut shut_until) = (Vec::new(), 0);
        let mut ranges = replay.ranges.iter().enumerate().peekable();
        for event in &replay.events {
            while let Some((at, range)) = ranges.next_if(|(_, range)| range.events.start <= event.event) {
                if event.event >= shut_until && !range.events.is_empty() {
                    rows.push((Row::Range(at), range.depth));
                    shut_until = if self.is_open(Row::Range(at)) { shut_until } else { range.events.end };
                }
            }
            let depth = event.pass.max(event.marker).map_or(0, |range| replay.ranges[range].depth + 1);
            rows.extend((event.event >= shut_until).then_some((Row::Event(event.event), depth)));
        }
        rows
    }

    fn table(&self, replay: &Replay) -> Vec<(Row, usize)> {
        let words = self.search.trim().to_lowercase();
        let found = |event: &&EventReport| {
            let pass = event.pass.map_or("", |range| &replay.ranges[range].name);
            let (shader, limiter) =
                (event.shader.as_deref().unwrap_or(""), event.limiting_unit().map_or("", Unit::name));
            let has_words = |text: &&str| text.to_lowercase().contains(&words);
            words.is_empty() || [&event.title(), replay.place(event), pass, shader, limiter].iter().any(has_words)
        };
        let mut events: Vec<&EventReport> = replay.events.iter().filter(found).collect();
        events.sort_by_key(|event| match HEADINGS[self.sorted_by].0 {
            "In" => (None, replay.place(event)),
            "Time" | "Share" => (event.gpu_ns, ""),
            "Spread" => (event.spread_ns, ""),
            "Vertices" => (event.vertices, ""),
            "Fragments" => (event.fragments, ""),
            "Limiter" => (None, event.limiting_unit().map_or("~", Unit::name)),
            _ => (None, ""),
        });
        if self.descending {
            events.reverse();
        }
        events.into_iter().map(|event| (Row::Event(event.event), 0)).collect()
    }

    fn by_shader(&self, replay: &Replay) -> Vec<(Row, usize)> {
        let mut members: HashMap<Option<&str>, Vec<(Row, usize)>> = HashMap::new();
        replay
            .events
            .iter()
            .for_each(|event| members.entry(event.shader.as_deref()).or_default().push((Row::Event(event.event), 1)));
        let mut rows = Vec::new();
        for (at, group) in replay.shaders.iter().enumerate() {
            rows.push((Row::Shader(at), 0));
            rows.extend(
                members.remove(&Some(&*group.shader)).filter(|_| self.is_open(Row::Shader(at))).unwrap_or_default(),
            );
        }
        rows
    }
}

fn event_cells(cells: &mut TableRow, replay: &Replay, event: &EventReport, indent: &str) {
    widgets::text(cells, format!("{indent}{}", event.title()));
    widgets::text(cells, RichText::new(label(replay.place(event), 60)).weak());
    figures(cells, replay, [event.gpu_ns, event.spread_ns, event.vertices, event.fragments], event.limiting_unit());
}

fn group_cells(cells: &mut TableRow, replay: &Replay, name: String, totals: &Totals) {
    widgets::text(cells, RichText::new(name).strong());
    widgets::text(cells, RichText::new(plural(totals.draws, "draw")).weak());
    let ns = Some(totals.events_ns).filter(|_| replay.totals.events_ns > 0);
    figures(cells, replay, [ns, None, totals.vertices, totals.fragments], totals.limiting_unit());
}

fn figures(
    cells: &mut TableRow,
    replay: &Replay,
    [ns, spread, vertices, fragments]: [Option<u64>; 4],
    limiter: Option<Unit>,
) {
    let share = ns.map(|ns| format!("{:.1}%", replay.share(ns)));
    for figure in [ns.map(time), spread.map(time), share, vertices.map(count), fragments.map(count)] {
        widgets::number(cells, figure.unwrap_or_default());
    }
    cells.col(|ui| widgets::chip(ui, limiter));
}
