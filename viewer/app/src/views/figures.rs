//! The selected event's time, work, limiter and speed of light.

use super::selection::Selection;
use super::{Shared, picture};
use crate::task::Task;
use crate::widgets::{self, card, headline, unit_meters};
use eframe::egui::{Ui, vec2};
use retake_analysis::headline::why_unknown;
use retake_analysis::text::{bytes, count, label, time};
use retake_analysis::{EventReport, Replay};

pub fn show(ui: &mut Ui, shared: &mut Shared, selection: &mut Selection, with_picture: bool) {
    let (replay, Some(event)) = (&shared.document.analysis.replay, shared.event()) else {
        return widgets::remark(ui, "Nothing is selected.");
    };
    selection.follow(shared.selected);
    card(ui, "Selected (arrow keys step)", |ui| {
        headline(ui, event.title());
        if !replay.place(event).is_empty() {
            ui.weak(label(replay.place(event), 200));
        }
        event.shader_title().into_iter().for_each(|shader| _ = ui.weak(format!("Shaders: {}", label(shader, 100))));
        if let Some((ns, spread)) = event.gpu_ns.zip(event.spread_ns) {
            ui.label(format!("{} ± {}, {:.1}% of the frame", time(ns), time(spread), replay.share(ns)));
        }
        work(ui, event);
        if with_picture && let Some(seen) = selection.seen(ui, shared) {
            let most = vec2(ui.available_width(), 200.0);
            picture::target(ui, shared, seen, event).map(|image| image.thumbnail(ui, most));
        }
    });
    let examined = selection.examined.as_mut().and_then(|task| task.show(ui)).map(|examined| examined.clone());
    let event = examined.as_ref().unwrap_or(event);
    card(ui, "Limiter", |ui| {
        let is_idle = !selection.examined.as_ref().is_some_and(Task::is_running) && shared.document.source.is_some();
        if let Some(draw) = event.index.filter(|_| is_idle && ui.button("Run the experiments").clicked()) {
            let position = event.event;
            selection.examined = Some(shared.start(move |host, path, watch| {
                let mut events = Replay::of(&host.examine(path, draw, watch)?).events.into_iter();
                events.nth(position).ok_or_else(|| "the replay has no such event".into())
            }));
        }
        limiter(ui, event, why_unknown(&shared.document.analysis.profile, replay, event));
    });
    card(ui, "Speed of light, estimated", |ui| {
        unit_meters(ui, &event.sol);
        for demand in event.demands.iter().filter(|demand| demand.percent >= Some(1.0)) {
            let (percent, unit) = (demand.percent.unwrap_or(0.0), demand.unit.name());
            ui.weak(format!("{percent:.0}% {unit}: {} {}", count(demand.amount), demand.text));
        }
        if event.demands.is_empty() && !event.sol.is_empty() {
            ui.weak("Rough: only the costliest draws are traced, and get peaks of their own.");
        }
    });
    let stacks = shared
        .document
        .source
        .iter()
        .map(|source| source.draw_stacks.of_call(shared.document.analysis.calls[event.event]));
    for stack in stacks.filter(|stack| !stack.is_empty()) {
        card(ui, "Called from", |ui| {
            stack.iter().for_each(|it| _ = ui.label(label(&retake_analysis::functions::title_of(it), 200)))
        });
    }
    super::counters::show(ui, &replay.counters, event.event);
}

fn work(ui: &mut Ui, event: &EventReport) {
    let counts = [
        ("vertices", event.vertices.map(count)),
        (if event.primitives == Some(1) { "primitive" } else { "primitives" }, event.primitives.map(count)),
        ("fragments", event.fragments.map(count)),
        ("invocations", event.invocations.map(count)),
        ("times its target", event.overdraw.map(|times| format!("{times:.2}"))),
        ("moved at least", event.bytes.map(bytes)),
    ];
    let counts: Vec<_> = counts.into_iter().filter_map(|(name, figure)| Some(format!("{} {name}", figure?))).collect();
    if !counts.is_empty() {
        ui.label(counts.join(", "));
    }
    event.ray_tracing.iter().for_each(|rays| _ = ui.label(&rays.text));
}

fn limiter(ui: &mut Ui, event: &EventReport, why_unknown: &str) {
    let Some(limiter) = event.limiter else {
        return widgets::remark(ui, &format!("Unknown, because {why_unknown}."));
    };
    ui.horizontal_wrapped(|ui| {
        widgets::chip(ui, Some(limiter.unit));
        let saving = limiter.saving_ns.map(|ns| format!("; up to {} to save", time(ns)));
        ui.label(format!("by {}{}", limiter.source.name(), saving.unwrap_or_default()));
    });
    let sentences = [event.cause.as_deref(), Some(limiter.advice), event.doubt.as_deref()];
    sentences.into_iter().flatten().for_each(|sentence| _ = ui.label(sentence));
    event.retimed().iter().for_each(|why| _ = ui.weak(why));
    for trial in &event.experiments {
        let saved = Some(trial.saved_percent).filter(|saved| *saved > 0.0).map(|saved| format!(": saves {saved:.0}%"));
        ui.weak(format!("{} {}{}", time(trial.gpu_ns), trial.text, saved.unwrap_or_default()));
    }
}
