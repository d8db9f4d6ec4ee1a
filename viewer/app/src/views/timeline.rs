//! Lanes of bars to scale: the live ones, and on an axis of their own the replayed ones.

use super::Shared;
use crate::widgets::{self, card, colour};
use eframe::egui::{
    Align2, Color32, FontId, Painter, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, pos2, vec2,
};
use retake_analysis::Unit;
use retake_analysis::live::Live;
use retake_analysis::text::{label, time};
use retake_report::lanes::{Bar, Lane};
use retake_report::palette;

const LANE_HEIGHT: f32 = 24.0;
const NAME_WIDTH: f32 = 124.0;
const SHORTEST_VIEW_NS: f64 = 200.0;
/// The live axis opens on this many frames.
const FIRST_FRAMES: usize = 5;

/// The stretch of time in sight; everything, while its length is 0.
#[derive(Clone, Copy, Default)]
pub struct Axis {
    start_ns: f64,
    length_ns: f64,
}

pub fn show(ui: &mut Ui, shared: &mut Shared, moment: &mut super::moments::Chosen, replay_axis: &mut Axis) {
    let analysis = &shared.document.analysis;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        moment.show(ui, shared);
        if analysis.profile.run.is_some() {
            return;
        }
        card(ui, "Replay: each event timed alone, laid end to end", |ui| {
            if !analysis.is_measured() {
                return widgets::remark(ui, "Not yet measured.");
            }
            lanes(ui, &analysis.replay_lanes, replay_axis, shared);
            ui.horizontal_wrapped(|ui| {
                ui.label("Limited by");
                Unit::ALL.into_iter().for_each(|unit| widgets::chip(ui, Some(unit)));
                ui.weak("grey: not examined");
            });
        });
        ui.weak("Scroll to zoom, drag to pan, double-click to see everything. Point at a bar or a gap to see what it is; click a draw to select it.");
    });
}

/// In the colours of the threads' lanes.
pub fn idle_causes(ui: &mut Ui, live: &Live) {
    ui.label(&live.summary);
    for cause in live.idle_causes.iter().filter(|cause| cause.percent_of_idle >= 1.0) {
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
            ui.painter().rect_filled(swatch, 2, colour(palette::cause(cause.cause)));
            ui.label(format!(
                "{} idle a frame ({:.0}%): {}",
                time(cause.ns_per_frame),
                cause.percent_of_idle,
                cause.text
            ));
        });
    }
}

pub fn lanes(ui: &mut Ui, lanes: &[Lane], axis: &mut Axis, shared: &mut Shared) {
    let size = vec2(ui.available_width(), (lanes.len() + 1) as f32 * LANE_HEIGHT);
    let (response, painter) = ui.allocate_painter(size, Sense::click_and_drag());
    let area = response.rect.with_min_x(response.rect.left() + NAME_WIDTH);
    let whole_ns = lanes.iter().filter_map(|lane| lane.bars.last()).map(|bar| bar.end_ns).max().unwrap_or(0);
    axis.steer(ui, &response, area, (whole_ns as f64).max(SHORTEST_VIEW_NS));
    let (inside, visuals) = (painter.with_clip_rect(area), ui.visuals());
    let step_ns = round_step(axis.ns_per_point(area) * 110.0);
    let ticks = (0..).map(|tick| ((axis.start_ns / step_ns).ceil() + f64::from(tick)) * step_ns);
    for ns in ticks.take_while(|ns| axis.x(area, *ns) < area.right()).take(100) {
        inside.vline(axis.x(area, ns), area.y_range(), visuals.widgets.noninteractive.bg_stroke);
        let decimals = (6.0 - step_ns.log10().floor()).max(0.0) as usize;
        let (at, text) = (pos2(axis.x(area, ns) + 4.0, area.top() + 4.0), format!("{:.decimals$} ms", ns / 1e6));
        let text = inside.layout_no_wrap(text, FontId::proportional(12.0), visuals.weak_text_color());
        if at.x + text.size().x <= area.right() {
            inside.galley(at, text, visuals.weak_text_color());
        }
    }
    for (row, lane) in (1..).zip(lanes) {
        let top = area.top() + row as f32 * LANE_HEIGHT;
        let strip = Rect::from_x_y_ranges(area.x_range(), top + 2.0..=top + LANE_HEIGHT - 2.0);
        let name_at = pos2(response.rect.left(), strip.center().y);
        painter.text(
            name_at,
            Align2::LEFT_CENTER,
            label(&lane.name, 18),
            FontId::proportional(13.0),
            visuals.text_color(),
        );
        bars(&inside, &lane.bars, axis, strip);
        let selected = lane.bars.binary_search_by_key(&shared.selected, |bar| bar.event).ok();
        if let Some(bar) = selected.map(|at| &lane.bars[at]).filter(|bar| bar.event.is_some()) {
            inside.rect_stroke(
                axis.rect(strip, bar),
                2,
                Stroke::new(2.0, visuals.strong_text_color()),
                StrokeKind::Outside,
            );
        }
        let pointer = response.hover_pos().filter(|pointer| strip.contains(*pointer));
        let near = |x: f32| {
            from(&lane.bars, axis.ns(area, x)).first().filter(|bar| axis.x(area, bar.start_ns as f64) <= x + 1.0)
        };
        if let Some(bar) = pointer.and_then(|pointer| near(pointer.x)) {
            response.clone().on_hover_text_at_pointer(format!(
                "{}: {}",
                time(bar.end_ns - bar.start_ns),
                label(&bar.text, 300)
            ));
            bar.event.filter(|_| response.clicked()).into_iter().for_each(|event| shared.select(event, false));
        }
    }
}

/// The bars that end after `ns`.
fn from(bars: &[Bar], ns: f64) -> &[Bar] {
    &bars[bars.partition_point(|bar| bar.end_ns as f64 <= ns)..]
}

/// Bars that share a point are skipped, so the cost follows the strip's width rather than their number.
fn bars(painter: &Painter, bars: &[Bar], axis: &Axis, strip: Rect) {
    let mut rest = from(bars, axis.start_ns);
    while let Some((bar, after)) =
        rest.split_first().filter(|(bar, _)| axis.x(strip, bar.start_ns as f64) < strip.right())
    {
        let rect = axis.rect(strip, bar);
        painter.rect_filled(rect, if rect.width() > 6.0 { 2 } else { 0 }, colour(bar.colour));
        if rect.width() > 40.0 {
            let (at, text) = (rect.left_center() + vec2(5.0, 0.0), label(&bar.text, (rect.width() / 6.8) as usize));
            painter.with_clip_rect(rect).text(
                at,
                Align2::LEFT_CENTER,
                text,
                FontId::proportional(13.0),
                Color32::BLACK,
            );
        }
        rest = from(after, axis.ns(strip, rect.left() + 1.0));
    }
}

/// The next of 1, 2, 5, 10, 20 and so on.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}

impl Axis {
    /// Unless it has been moved.
    pub fn open_on_last(&mut self, frames: &[Bar]) {
        if let Some([first, .., last]) = frames.last_chunk::<FIRST_FRAMES>().filter(|_| self.length_ns == 0.0) {
            *self = Self { start_ns: first.start_ns as f64, length_ns: (last.end_ns - first.start_ns) as f64 };
        }
    }

    fn ns_per_point(&self, area: Rect) -> f64 {
        self.length_ns / f64::from(area.width().max(1.0))
    }

    fn x(&self, area: Rect, ns: f64) -> f32 {
        area.left() + ((ns - self.start_ns) / self.ns_per_point(area)) as f32
    }

    fn ns(&self, area: Rect, x: f32) -> f64 {
        self.start_ns + f64::from(x - area.left()) * self.ns_per_point(area)
    }

    fn rect(&self, strip: Rect, bar: &Bar) -> Rect {
        let [left, right] = [bar.start_ns, bar.end_ns]
            .map(|ns| self.x(strip, ns as f64).max(strip.left() - 4.0).min(strip.right() + 4.0));
        let width = if right - left > 4.0 { right - left - 1.0 } else { (right - left).max(1.0) };
        Rect::from_x_y_ranges(left..=left + width, strip.y_range())
    }

    fn steer(&mut self, ui: &Ui, response: &Response, area: Rect, whole_ns: f64) {
        if self.length_ns == 0.0 || response.double_clicked() {
            self.length_ns = whole_ns;
        }
        if let Some(pointer) = response.hover_pos().filter(|pointer| area.contains(*pointer)) {
            // Taken, so that the page does not scroll as well. Over the lanes' names, it does.
            let (scroll, pinch) =
                ui.input_mut(|input| (std::mem::take(&mut input.smooth_scroll_delta), input.zoom_delta()));
            let pivot_ns = self.ns(area, pointer.x);
            self.length_ns =
                (self.length_ns / f64::from(pinch * (scroll.y * 0.005).exp())).clamp(SHORTEST_VIEW_NS, whole_ns);
            self.start_ns += pivot_ns - self.ns(area, pointer.x + scroll.x);
        }
        self.start_ns -= f64::from(response.drag_delta().x) * self.ns_per_point(area);
        self.start_ns = self.start_ns.min(whole_ns - self.length_ns).max(0.0);
    }
}
