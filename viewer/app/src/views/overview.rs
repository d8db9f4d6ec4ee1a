//! The first screen: why is this frame slow?

use super::timeline::{self, Axis};
use super::{Request, Shared};
use crate::document::Analysis;
use crate::image::ImageView;
use crate::widgets::{self, Heading, Table, card, headline, meter, unit_meters};
use eframe::egui::{ScrollArea, Ui, vec2};
use retake_analysis::Unit;
use retake_analysis::headline::{Headline, warning};
use retake_analysis::live::Live;
use retake_analysis::text::{count, label, plural, time};
use retake_format::{Note, NoteKind};
use retake_replay::inspect::Canvas;
use retake_report::palette;

const DRAWS: usize = 5;
const NOTES: usize = 100;
const HEADINGS: [Heading; 5] = [("Draw", 0.0), ("In", 0.0), ("Time", -66.0), ("Share", -50.0), ("Limiter", 76.0)];

/// Returns whether a slow frame was chosen.
pub fn show(
    ui: &mut Ui,
    shared: &mut Shared,
    picture: Option<&mut ImageView>,
    axis: &mut Axis,
    moment: &mut super::moments::Chosen,
) -> bool {
    let mut is_chosen = false;
    let analysis = &shared.document.analysis;
    let others = Vec::from_iter(
        analysis.report.notes.iter().filter(|note| !analysis.headline.warnings.contains(&warning(note))),
    );
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        analysis.headline.warnings.iter().for_each(|warning| widgets::failure(ui, &label(warning, 600)));
        if let Some(live) =
            analysis.report.live.as_ref().filter(|live| live.hitch_frame.is_some() || analysis.profile.run.is_some())
        {
            card(ui, "Frame times", |ui| {
                ui.label(live.trigger().map_or_else(|| live.frame_times(), |(text, _)| text));
                is_chosen = moment.graph(ui, &analysis.moments);
            });
        }
        ui.columns_const(|[left, right]| {
            card(left, "Running program, measured", |ui| verdict(ui, analysis.report.live.as_ref()));
            if analysis.headline.draw.is_some() && !shared.document.has_only_times {
                card(left, "Where the GPU's time goes", |ui| next_step(ui, shared));
            }
            if analysis.profile.run.is_none() {
                card(left, "Replayed frame, measured", |ui| frame(ui, analysis));
            }
            if analysis.is_measured() {
                left.columns_const(|[left, right]| {
                    let totals = &analysis.replay.totals;
                    card(left, "Speed of light, estimated", |ui| unit_meters(ui, &totals.sol));
                    card(right, "Time by limiter", |ui| {
                        for (unit, share) in totals.shares_by_limiter() {
                            meter(ui, unit.map_or("unknown", Unit::name), share, palette::unit(unit));
                        }
                    });
                });
            }
            if let Some(picture) = picture {
                let title = "As presented (click a pixel to find its draw)";
                let clicked = card(right, title, |ui| picture.thumbnail(ui, vec2(ui.available_width(), 270.0)));
                shared.requests.extend(clicked.map(|at| Request::Pixel {
                    canvas: Canvas::Presented,
                    at,
                    end: usize::MAX,
                }));
            }
            if analysis.is_measured() {
                card(right, "Costliest draws", |ui| costliest(ui, shared));
            }
        });
        if analysis.is_measured() {
            card(ui, "The replayed frame, by limiter", |ui| timeline::lanes(ui, &analysis.replay_lanes, axis, shared));
        }
        if !others.is_empty() {
            card(ui, "Notes", |ui| notes(ui, &others));
        }
    });
    is_chosen
}

fn next_step(ui: &mut Ui, shared: &mut Shared) {
    let Analysis { headline, replay, .. } = &shared.document.analysis;
    let costliest_in = |pass: usize| {
        replay.events[replay.ranges[pass].events.clone()].iter().max_by_key(|it| it.gpu_ns).map(|it| it.event)
    };
    let pass = headline.pass.as_ref().and_then(|(pass, text)| Some((Headline::PASS, costliest_in(*pass)?, text)));
    for (lead, event, text) in
        pass.into_iter().chain(headline.draw.as_ref().map(|(event, text)| (Headline::DRAW, *event, text)))
    {
        if ui.horizontal_wrapped(|ui| ui.label(lead.trim_end()) | ui.link(text)).inner.clicked() {
            shared.select(event, true);
        }
    }
    headline.cause.iter().for_each(|cause| _ = ui.label(cause));
    headline.next_step.iter().for_each(|step| _ = ui.strong(format!("Next: {step}")));
}

fn verdict(ui: &mut Ui, live: Option<&Live>) {
    let Some(live) = live else {
        headline(ui, "No verdict");
        ui.label("No frame was measured before this one. Capture a later frame to get idle time.");
        return;
    };
    headline(ui, &live.summary);
    ui.label(&live.advice);
    if let Some([busy, idle]) = live.shown_percents() {
        meter(ui, "GPU busy", busy, palette::BUSY);
        meter(ui, "GPU idle", idle, palette::IDLE);
    }
    for cause in live.idle_causes.iter().take(3).filter(|cause| cause.percent_of_idle >= 1.0) {
        ui.label(format!("{} idle a frame: {}", time(cause.ns_per_frame), cause.text));
    }
    retake_report::moments::costliest_code(live, 3).iter().for_each(|line| _ = ui.label(label(line.trim_start(), 300)));
    live.system.iter().for_each(|load| _ = ui.label(load.describe()));
    ui.weak(format!("Over {}. Retake's own cost: {} a frame.", live.basis(), time(live.overhead_ns)));
}

fn frame(ui: &mut Ui, analysis: &Analysis) {
    let (replay, totals) = (&analysis.replay, &analysis.replay.totals);
    let Some(measured) = &analysis.profile.measurements else {
        headline(ui, format!("{}, not yet measured", plural(totals.draws, "draw")));
        return;
    };
    headline(ui, format!("{} ± {}", time(replay.gpu_ns), time(replay.spread_ns)));
    let counts = [("vertices", totals.vertices), ("primitives", totals.primitives), ("fragments", totals.fragments)];
    let counts = counts.iter().filter_map(|(name, number)| Some(format!(", {} {name}", count((*number)?))));
    ui.label(format!("{}{}.", plural(totals.draws, "draw"), counts.collect::<String>()));
    replay.further_findings().for_each(|finding| _ = ui.label(finding));
    ui.weak(format!("Timed alone, by {}, the events sum to {}.", measured.method.name, time(totals.events_ns)));
}

fn costliest(ui: &mut Ui, shared: &mut Shared) {
    let Analysis { replay, costliest, .. } = &shared.document.analysis;
    ui.set_min_height((costliest.len().min(DRAWS) + 1) as f32 * (widgets::ROW_HEIGHT + 5.0));
    let clicked = Table::new(&HEADINGS, costliest.len().min(DRAWS)).show(ui, |row| {
        let draw = &replay.events[costliest[row.index()]];
        widgets::text(row, draw.title());
        widgets::text(row, replay.place(draw));
        widgets::number(row, draw.gpu_ns.map(time).unwrap_or_default());
        widgets::number(row, format!("{:.1}%", replay.share(draw.gpu_ns.unwrap_or(0))));
        row.col(|ui| widgets::chip(ui, draw.limiting_unit()));
    });
    clicked.row.into_iter().for_each(|row| shared.select(costliest[row], true));
}

fn notes(ui: &mut Ui, notes: &[&Note]) {
    let (hidden, shown): (Vec<&Note>, Vec<_>) = notes.iter().partition(|note| note.kind == NoteKind::Hidden);
    for note in shown.iter().take(NOTES) {
        let grave = note.kind == NoteKind::Unsupported;
        let colour = if grave { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
        ui.colored_label(colour, format!("{}: {}", note.subject, note.detail));
    }
    if shown.len() > NOTES {
        ui.weak(format!("And {} more.", shown.len() - NOTES));
    }
    if !hidden.is_empty() {
        let names: Vec<&str> = hidden.iter().map(|note| note.subject.as_str()).collect();
        ui.weak(format!("Hidden from the program: {}", names.join(", ")));
    }
}
