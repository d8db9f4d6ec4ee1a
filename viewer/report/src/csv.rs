//! One row for each event, for spreadsheets. An unknown figure is an empty cell.

use retake_analysis::{Replay, Unit};
use std::io::{self, Write};

const COLUMNS: &str = "index,call,pass,marker,shader,gpu_ns,spread_ns,vertices,primitives,fragments,invocations,bytes,\
                       overdraw,bottleneck,bottleneck_source";

pub fn write(replay: &Replay, out: impl Write) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    let units = Unit::ALL.into_iter().filter(|unit| *unit != Unit::Overhead);
    out.write_record(
        COLUMNS.split(',').map(str::to_owned).chain(units.clone().map(|unit| format!("sol_{}", unit.name()))),
    )?;
    for event in &replay.events {
        let range = |range: Option<usize>| range.map(|range| as_text(&replay.ranges[range].name));
        // With a prefix, a name of digits such as 12e456 is not read as a number.
        let shader = event.shader.as_ref().map(|shader| format!("shader {shader}"));
        let mut row =
            vec![cell(event.index), Some(as_text(&event.call)), range(event.pass), range(event.marker), shader];
        row.extend([event.gpu_ns, event.spread_ns, event.vertices, event.primitives, event.fragments].map(cell));
        row.extend([cell(event.invocations), cell(event.bytes), event.overdraw.map(|times| format!("{times:.4}"))]);
        row.extend(
            [event.limiting_unit().map(Unit::name), event.limiter.map(|limiter| limiter.source.name())].map(cell),
        );
        row.extend(units.clone().map(|unit| cell(event.sol.get(&unit))));
        out.write_record(row.into_iter().map(Option::unwrap_or_default))?;
    }
    out.flush()
}

fn cell(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}

/// A spreadsheet runs a cell that begins like a formula, quoted or not, unless an apostrophe comes first.
fn as_text(text: &str) -> String {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    format!("{}{}", if formula { "'" } else { "" }, crate::text::printable(text))
}
