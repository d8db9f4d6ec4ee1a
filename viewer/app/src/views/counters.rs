//! The hardware counters of the selected event, in the side panel.

use crate::widgets::card;
use eframe::egui::Ui;
use retake_analysis::counters::CounterReport;
use retake_analysis::text::label;

pub fn show(ui: &mut Ui, report: &CounterReport, event: usize) {
    for reading in report.around(event) {
        card(ui, &format!("Hardware counters, {}", reading.scope), |ui| {
            for counter in &reading.counters {
                ui.label(&counter.text).on_hover_text(format!("{} = {}", label(&counter.name, 100), counter.raw));
            }
            report.source.iter().for_each(|source| _ = ui.weak(format!("from {}", label(source, 100))));
        });
    }
}
