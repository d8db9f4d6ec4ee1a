//! The terminal report's lines on hardware counters.

use crate::terminal::Page;
use retake_analysis::counters::CounterReport;
use retake_analysis::text::label;

/// Of each reading.
const SHOWN: usize = 4;

pub(crate) fn write(page: &mut Page, report: &CounterReport, rows: usize) {
    let Some(source) = report.source.as_ref().filter(|_| !report.readings.is_empty()) else { return };
    page.line("");
    page.line(format!("Hardware counters, from {}; --json lists them all", label(source, 40)));
    for reading in report.readings.iter().take(rows) {
        page.paragraph(&format!("  {:<12} ", reading.scope), &reading.summary(SHOWN));
    }
}
