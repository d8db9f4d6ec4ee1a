//! Every event: as a tree of passes and markers, as a table to sort and search, or by shader.

use super::Shared;
use crate::widgets::{self, Heading, Table};
use eframe::egui::{RichText, Ui};
use egui_extras::TableRow;
use retake_analysis::text::{count, has_words, label, plural, time};
use retake_analysis::{EventReport, Replay, Totals, Unit};
use std::collections::{HashMap, HashSet};

/// A narrow panel leaves out the last ones.
const HEADINGS: [Heading; 8] = [
    ("Event", 0.0),
    ("Time", -58.0),
    ("Share", -44.0),
    ("Limiter", 68.0),
    ("In", 150.0),
    ("Spread", -64.0),
    ("Vertices", -62.0),
    ("Fragments", -74.0),
];
const NAME_WIDTH: f32 = 150.0;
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
    is_resorted: bool,
}

impl Events {
    pub fn invalidate(&mut self) {
        self.rows = None;
    }

    /// The draw that lies so many rows on from the selected event.
    pub fn step(&mut self, replay: &Replay, selected: Option<usize>, step: i64) -> Option<usize> {
        let rows = self.rows.take().unwrap_or_else(|| self.arrange(replay));
        let rows = self.rows.insert(rows);
        let draw = |(row, _): &(Row, usize)| match row {
            Row::Event(event) if replay.events[*event].index.is_some() => Some(*event),
            _ => None,
        };
        let at = rows.iter().position(|(row, _)| Some(*row) == selected.map(Row::Event));
        let count = step.unsigned_abs() as usize;
        match step > 0 {
            true => rows[at.map_or(0, |at| at + 1)..].iter().filter_map(draw).take(count).last(),
            false => rows[..at.unwrap_or(rows.len())].iter().rev().filter_map(draw).take(count).last(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, wants_search: bool) {
        let replay = &shared.document.analysis.replay;
        ui.horizontal_wrapped(|ui| self.controls(ui, wants_search));
        let headings = fitting(ui.available_width());
        let to_top = std::mem::take(&mut self.is_resorted).then_some(0);
        let rows = self.rows.take().unwrap_or_else(|| self.arrange(replay));
        let moved = std::mem::replace(&mut self.followed, shared.selected) != shared.selected;
        let scroll_to =
            shared.selected.filter(|_| moved).and_then(|event| rows.iter().position(|row| row.0 == Row::Event(event)));
        let scroll_to = scroll_to.or(to_top);
        let sorted_by = (self.mode == Mode::Table).then_some(self.sorted_by);
        let clicked = Table { headings, rows: rows.len(), sorted_by, scroll_to }.show(ui, |cells| {
            let (row, depth) = rows[cells.index()];
            let (indent, sign) = ("   ".repeat(depth.min(MAX_INDENT)), if self.is_open(row) { "–" } else { "+" });
            cells.set_selected(shared.selected.map(Row::Event) == Some(row));
            match row {
                Row::Event(at) => {
                    event_cells(&mut Cells { cells, left: headings.len() }, replay, &replay.events[at], &indent)
                }
                Row::Range(at) => {
                    let range = &replay.ranges[at];
                    group_cells(
                        &mut Cells { cells, left: headings.len() },
                        replay,
                        format!("{indent}{sign} {}", label(&range.name, 200)),
                        &range.totals,
                    );
                }
                Row::Shader(at) => {
                    let group = &replay.shaders[at];
                    let name = label(group.shader_name.as_ref().unwrap_or(&group.shader), 100);
                    group_cells(
                        &mut Cells { cells, left: headings.len() },
                        replay,
                        format!("{sign} {name}"),
                        &group.totals,
                    );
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
                (self.mode, self.sorted_by, self.rows, self.is_resorted) = (Mode::Table, column, None, true);
            }
            (None, None) => {}
        }
    }

    fn controls(&mut self, ui: &mut Ui, wants_search: bool) {
        for (mode, name) in [(Mode::Tree, "Tree"), (Mode::Table, "Table"), (Mode::Shaders, "By shader")] {
            if ui.selectable_value(&mut self.mode, mode, name).changed() {
                self.invalidate();
            }
        }
        if widgets::search(ui, &mut self.search, "Search", wants_search) {
            (self.mode, self.rows, self.is_resorted) = (Mode::Table, None, true);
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
        let found = |event: &&EventReport| {
            let pass = event.pass.map_or("", |range| &replay.ranges[range].name);
            let [shader, name] = [&event.shader, &event.shader_name].map(|name| name.as_deref().unwrap_or(""));
            let limiter = event.limiting_unit().map_or("", Unit::name);
            self.search.is_empty()
                || has_words(&[&event.title(), replay.place(event), pass, shader, name, limiter], &self.search)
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

fn fitting(width: f32) -> &'static [Heading] {
    let needs =
        |count: &usize| NAME_WIDTH + HEADINGS[..*count].iter().map(|(_, width)| width.abs() + 12.0).sum::<f32>();
    &HEADINGS[..(2..=HEADINGS.len()).rfind(|count| needs(count) <= width).unwrap_or(2)]
}

/// A row with room for so many more cells.
struct Cells<'a, 'b, 'c> {
    cells: &'a mut TableRow<'b, 'c>,
    left: usize,
}

impl Cells<'_, '_, '_> {
    fn add<R>(&mut self, fill: impl FnOnce(&mut TableRow) -> R) {
        if let Some(left) = self.left.checked_sub(1) {
            self.left = left;
            fill(self.cells);
        }
    }
}

fn event_cells(cells: &mut Cells, replay: &Replay, event: &EventReport, indent: &str) {
    // The last shader's name says more than the call's, which the figures give.
    let named = event.index.zip(event.shader_name.as_ref().and_then(|names| names.rsplit(" + ").next()));
    let title = named.map_or_else(|| event.title(), |(index, name)| format!("{index} {}", label(name, 60)));
    cells.add(|cells| widgets::text(cells, format!("{indent}{title}")));
    let counts = [event.gpu_ns, event.spread_ns, event.vertices, event.fragments];
    figures(cells, replay, label(replay.place(event), 60), counts, event.limiting_unit());
}

fn group_cells(cells: &mut Cells, replay: &Replay, name: String, totals: &Totals) {
    cells.add(|cells| widgets::text(cells, RichText::new(name).strong()));
    let ns = Some(totals.events_ns).filter(|_| replay.totals.events_ns > 0);
    figures(
        cells,
        replay,
        plural(totals.draws, "draw"),
        [ns, None, totals.vertices, totals.fragments],
        totals.limiting_unit(),
    );
}

fn figures(
    cells: &mut Cells,
    replay: &Replay,
    place: String,
    [ns, spread, vertices, fragments]: [Option<u64>; 4],
    limiter: Option<Unit>,
) {
    for figure in [ns.map(time), ns.map(|ns| format!("{:.1}%", replay.share(ns)))] {
        cells.add(|cells| widgets::number(cells, figure.unwrap_or_default()));
    }
    cells.add(|cells| cells.col(|ui| widgets::chip(ui, limiter)));
    cells.add(|cells| widgets::text(cells, RichText::new(place).weak()));
    for figure in [spread.map(time), vertices.map(count), fragments.map(count)] {
        cells.add(|cells| widgets::number(cells, figure.unwrap_or_default()));
    }
}
