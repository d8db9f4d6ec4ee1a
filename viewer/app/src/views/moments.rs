//! The running program: a graph of its frames' times, and the timeline and stacks of the moment that is chosen in it.

use super::Shared;
use super::timeline::{self, Axis};
use crate::widgets::{self, card, colour};
use eframe::egui::{ComboBox, Rect, Sense, Ui, pos2, vec2};
use retake_analysis::text::{label, time};
use retake_report::moments::Moments;
use retake_report::palette;

const GRAPH_HEIGHT: f32 = 110.0;
/// A click this near a spike means it.
const REACH: f32 = 12.0;

#[derive(Default)]
pub struct Chosen {
    moment: usize,
    /// Of its timeline, and of its flame graph.
    axes: [Axis; 2],
}

impl Chosen {
    /// Returns whether a spike was clicked.
    pub fn graph(&mut self, ui: &mut Ui, all: &Moments) -> bool {
        let longest = all.top_us.max(1);
        ui.weak(format!(
            "Each bar is a frame, and the top is {}. The red ones are the slowest: click one to see why.",
            time(u64::from(longest) * 1000)
        ));
        let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), GRAPH_HEIGHT), Sense::CLICK);
        let (area, mut nearest) = (response.rect, None);
        let width = area.width() / all.frames.len().max(1) as f32;
        painter.rect_filled(area, 4, ui.visuals().extreme_bg_color);
        for (at, (frame, us)) in all.frames.iter().enumerate() {
            let (left, moment) =
                (area.left() + at as f32 * width, all.moments.iter().position(|it| it.frame == Some(*frame)));
            let wide = (width * 0.85).max(if moment.is_some() { 2.0 } else { 1.0 });
            let top = area.bottom() - (GRAPH_HEIGHT * longest.min(*us) as f32 / longest as f32).max(1.0);
            let bar = Rect::from_min_max(pos2(left, top), pos2(left + wide, area.bottom()));
            let fill = if moment == Some(self.moment) {
                ui.visuals().strong_text_color()
            } else {
                colour(moment.map_or(palette::BUSY, |_| palette::IDLE))
            };
            painter.rect_filled(bar, 0, fill);
            let distance =
                response.hover_pos().map_or(f32::MAX, |pointer| (pointer.x - bar.center().x).abs() - wide / 2.0);
            if let Some(moment) = moment.filter(|_| distance < nearest.map_or(REACH, |(_, least)| least)) {
                nearest = Some((moment, distance));
            }
        }
        let Some((moment, _)) = nearest else { return false };
        let is_clicked = response.on_hover_text_at_pointer(&all.moments[moment].title).clicked();
        if is_clicked {
            *self = Self { moment, ..Self::default() };
        }
        is_clicked
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let analysis = &shared.document.analysis;
        let all = &analysis.moments;
        if all.moments.is_empty() {
            return card(ui, "The running program", |ui| widgets::remark(ui, "No frame was measured before this one."));
        }
        card(ui, "The running program", |ui| {
            if all.moments.len() > 1 {
                self.graph(ui, all);
                if ComboBox::from_id_salt("moment")
                    .show_index(ui, &mut self.moment, all.moments.len(), |at| &all.moments[at].title)
                    .changed()
                {
                    self.axes = Default::default();
                }
            } else {
                ui.strong(&all.moments[0].title);
            }
            let moment = &all.moments[self.moment.min(all.moments.len() - 1)];
            moment.lines.iter().for_each(|line| _ = ui.label(label(line.trim_start(), 400)));
            if let Some(frames) = moment.lanes.first() {
                self.axes[0].open_on_last(&frames.bars);
                timeline::lanes(ui, &moment.lanes, &mut self.axes[0], shared);
            }
            analysis
                .report
                .live
                .iter()
                .filter(|_| moment.frame.is_none())
                .for_each(|live| timeline::idle_causes(ui, live));
        });
        if let Some(moment) = all.moments.get(self.moment).filter(|moment| !moment.flame.is_empty()) {
            card(ui, "Where the CPU's time went", |ui| {
                ui.weak("Under each function are those that it called, as wide as their time. Blue is the driver's.");
                timeline::lanes(ui, &moment.flame, &mut self.axes[1], shared);
            });
        }
    }
}
