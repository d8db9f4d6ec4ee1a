//! Hardware counters by Retake's units. They stand beside the speed of light, and change no verdict.

use crate::Unit;
use crate::text::{bytes, count, percent};
use retake_format::{Event, EventKind};
use retake_replay::Measurements;
use retake_replay::counters::known::{self, Part, Scale};
use retake_replay::counters::{Reading, Value};
use serde::Serialize;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct CounterReport {
    /// The extension or the library that they come from. `None` if the device has neither, or none were asked for.
    pub source: Option<String>,
    pub passes: usize,
    /// The costliest first.
    pub readings: Vec<CounterReading>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CounterReading {
    /// Such as "draw 12", "draws 3 to 40" or "whole frame".
    pub scope: String,
    /// Set if it is of one draw or dispatch alone.
    pub draw: Option<usize>,
    pub events: Range<usize>,
    /// Those that say how busy a unit was come first, the highest leading.
    pub counters: Vec<Counter>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Counter {
    /// The driver's.
    pub name: String,
    pub meaning: &'static str,
    /// Several for the cores that the stages share, and none for the GPU as a whole.
    pub units: Vec<Unit>,
    pub kind: Kind,
    pub value: f64,
    /// As the driver gave it.
    pub raw: f64,
    /// Such as "texture: samplers busy 85%".
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    BusyPercent,
    Percent,
    Bytes,
    Count,
}

impl CounterReport {
    pub fn of(measured: &Measurements) -> Self {
        let counters = &measured.counters;
        let readings = counters.readings.iter().map(|reading| describe(reading, &measured.outline.events));
        let mut readings: Vec<_> = readings.filter(|reading| !reading.counters.is_empty()).collect();
        let time = |events: &Range<usize>| {
            let timings = measured.events.iter().take(events.end).skip(events.start).flatten();
            timings.fold(0, |ns: u64, timing| ns.saturating_add(timing.gpu_ns))
        };
        readings.sort_by_cached_key(|reading| std::cmp::Reverse(time(&reading.events)));
        Self { source: counters.source.clone(), passes: counters.passes, readings }
    }

    /// Those that were read around this event, alone or among others.
    pub fn around(&self, event: usize) -> impl Iterator<Item = &CounterReading> {
        self.readings.iter().filter(move |reading| reading.events.contains(&event))
    }
}

impl CounterReading {
    /// Its first counters in one phrase, in which neighbours of the same units name them once.
    pub fn summary(&self, most: usize) -> String {
        let shown = &self.counters[..most.min(self.counters.len())];
        let phrase = |same: &[Counter]| {
            let figures = same[1..].iter().filter_map(|counter| counter.text.rsplit(": ").next());
            [same[0].text.as_str()].into_iter().chain(figures).collect::<Vec<_>>().join(", ")
        };
        shown.chunk_by(|one, next| one.units == next.units).map(phrase).collect::<Vec<_>>().join("; ")
    }
}

fn describe(reading: &Reading, all: &[Event]) -> CounterReading {
    let end = reading.events.end.min(all.len());
    let events = reading.events.start.min(end)..end;
    let draws = |events: &[Event]| events.iter().filter(|event| event.kind.is_draw()).count();
    let (first, inside) = (draws(&all[..events.start]), &all[events.clone()]);
    let draw = (inside.len() == 1 && draws(inside) == 1).then_some(first);
    let scope = match draw {
        Some(draw) => format!("draw {draw}"),
        None if inside.len() == all.len() => "whole frame".to_owned(),
        None => format!("draws {first} to {}", (first + draws(inside)).saturating_sub(1)),
    };
    let stages =
        [(EventKind::Draw, Unit::Vertex), (EventKind::Draw, Unit::Fragment), (EventKind::Dispatch, Unit::Compute)];
    let running = stages.into_iter().filter(|(kind, _)| inside.iter().any(|event| event.kind == *kind));
    let cores: Vec<Unit> = running.map(|(_, unit)| unit).collect();

    let mut counters: Vec<_> =
        reading.values.iter().filter_map(|(name, value)| counter(name, *value, &cores)).collect();
    let place = |counter: &Counter| known::TABLE.iter().position(|known| known.meaning == counter.meaning);
    let busy = |counter: &Counter| if counter.kind == Kind::BusyPercent { counter.value } else { -1.0 };
    counters.sort_by(|one, other| busy(other).total_cmp(&busy(one)).then_with(|| place(one).cmp(&place(other))));
    CounterReading { scope, draw, events, counters }
}

fn counter(name: &str, Value { raw, whole }: Value, cores: &[Unit]) -> Option<Counter> {
    let known = known::find(name)?;
    let units = match known.part {
        Part::Vertex => vec![Unit::Vertex],
        Part::Raster => vec![Unit::Raster],
        Part::Cores => cores.to_vec(),
        Part::Fragment => vec![Unit::Fragment],
        Part::Texture => vec![Unit::Texture],
        Part::Blend => vec![Unit::Blend],
        Part::Memory => vec![Unit::Memory],
        Part::Compute => vec![Unit::Compute],
        Part::Gpu => Vec::new(),
    };
    let (kind, value) = match known.scale {
        Scale::Busy => (Kind::BusyPercent, percent(raw, 100.0)),
        Scale::ShareOf(_) => (Kind::BusyPercent, percent(raw, whole?)),
        Scale::Percent => (Kind::Percent, percent(raw, 100.0)),
        Scale::Bytes => (Kind::Bytes, raw),
        Scale::Count => (Kind::Count, raw),
    };
    let figure = match kind {
        Kind::BusyPercent | Kind::Percent => format!("{} {value:.0}%", known.meaning),
        Kind::Bytes => format!("{} {}", bytes(value as u64), known.meaning),
        Kind::Count => format!("{} {}", count(value as u64), known.meaning),
    };
    let names: Vec<_> = units.iter().map(|unit| unit.name()).collect();
    let text = if names.is_empty() { figure } else { format!("{}: {figure}", names.join("+")) };
    Some(Counter { name: name.to_owned(), meaning: known.meaning, units, kind, value, raw, text })
}
