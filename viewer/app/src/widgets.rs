//! The look, and the small pieces that several views share.

use eframe::egui::{
    self, Align, Align2, Color32, Context, FontId, Frame, Layout, Rect, RichText, Sense, TextStyle, Ui, vec2,
};
use egui_extras::{Column, TableBuilder, TableRow};
use retake_analysis::{Sol, Unit};
use retake_replay::picture::{Check, PictureCheck};
use retake_report::palette;

pub const ROW_HEIGHT: f32 = 22.0;
/// Keeps a number apart from the text in the next column.
const NUMBER_PADDING: f32 = 8.0;

pub fn set_style(context: &Context) {
    context.all_styles_mut(|style| {
        let shades = if style.visuals.dark_mode {
            [0x15171c, 0x1f222a, 0x333844, 0xd5d9e0, 0x97a0ae, 0x2c4f80]
        } else {
            [0xf1f3f6, 0xffffff, 0xdadee5, 0x20242c, 0x5d6675, 0xbcd7fb]
        };
        let [back, card, line, text, weak, chosen] = shades.map(|rgb: u32| {
            let [_, red, green, blue] = rgb.to_be_bytes();
            colour([red, green, blue])
        });
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.weak_text_color) = (back, card, Some(weak));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (chosen, text);
        visuals.error_fg_color = colour(if visuals.dark_mode { palette::IDLE } else { [0xb3, 0x26, 0x1e] });
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (text, text);
        (widgets.noninteractive.bg_stroke.color, widgets.inactive.weak_bg_fill) = (line, line);
        (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(8.0, 5.0), vec2(8.0, 3.0));
        // Each blink draws the window again, on the GPU that is being timed.
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        style.text_styles.extend([TextStyle::Body, TextStyle::Button].map(|kind| (kind, FontId::proportional(14.0))));
    });
}

pub fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A titled box as wide as its place.
pub fn card<R>(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::group(ui.style()).fill(ui.visuals().window_fill).corner_radius(6).inner_margin(12);
    let titled = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(title.to_uppercase()).size(11.5).weak());
        contents(ui)
    };
    let result = frame.show(ui, |ui| ui.vertical(titled).inner).inner;
    ui.add_space(3.0);
    result
}

/// Returns whether the text has changed.
pub fn search(ui: &mut Ui, text: &mut String, hint: &str, wants_focus: bool) -> bool {
    let id = ui.make_persistent_id(hint);
    // Before the field is made, so that it gets what was typed in this same frame.
    if wants_focus {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let width = (ui.available_size_before_wrap().x - 16.0).clamp(90.0, if hint.len() < 8 { 130.0 } else { 240.0 });
    ui.add(egui::TextEdit::singleline(text).id(id).hint_text(hint).desired_width(width)).changed()
}

pub fn headline(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(19.0).strong());
}

/// Says why there is nothing else to show.
pub fn remark(ui: &mut Ui, text: &str) {
    ui.weak(text);
}

pub fn failure(ui: &mut Ui, message: &str) {
    ui.colored_label(ui.visuals().error_fg_color, message);
}

/// Nothing for an exact picture.
pub fn picture_warning(ui: &mut Ui, picture: &PictureCheck) {
    let colour = if picture.check == Check::Differs { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
    picture.warning().into_iter().for_each(|warning| _ = ui.colored_label(colour, warning));
}

pub fn meter(ui: &mut Ui, name: &str, percent: f64, fill: [u8; 3]) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 17.0), Sense::hover());
    let (painter, font, ink) = (ui.painter(), FontId::proportional(14.0), ui.visuals().text_color());
    let track = Rect::from_min_max(rect.min + vec2(74.0, 4.0), rect.max - vec2(42.0, 4.0));
    painter.rect_filled(track, 4, ui.visuals().widgets.noninteractive.bg_stroke.color);
    painter.rect_filled(track.split_left_right_at_fraction(percent.min(100.0) as f32 / 100.0).0, 4, colour(fill));
    painter.text(rect.left_center(), Align2::LEFT_CENTER, name, font.clone(), ink);
    painter.text(rect.right_center(), Align2::RIGHT_CENTER, format!("{percent:.0}%"), font, ink);
    response
}

/// A bar for each unit, the highest first.
pub fn unit_meters(ui: &mut Ui, figures: &Sol) {
    let mut figures: Vec<_> = figures.iter().filter(|(_, percent)| **percent >= 0.5).collect();
    figures.sort_by(|a, b| b.1.total_cmp(a.1));
    for &(&unit, &percent) in &figures {
        meter(ui, unit.name(), percent, palette::unit(Some(unit)));
    }
    if figures.is_empty() {
        ui.weak("Nothing of note, or not known.");
    }
}

pub fn chip(ui: &mut Ui, unit: Option<Unit>) {
    let Some(name) = unit.map(Unit::name) else { return };
    let text = ui.painter().layout_no_wrap(name.to_owned(), FontId::proportional(13.0), Color32::BLACK);
    let (rect, _) = ui.allocate_exact_size(text.size() + vec2(12.0, 2.0), Sense::hover());
    ui.painter().rect_filled(rect, 4, colour(palette::unit(unit)));
    ui.painter().galley(rect.min + vec2(6.0, 1.0), text, Color32::BLACK);
}

/// A heading, and a width; 0 takes what is left, and a negative width is a column of numbers.
pub type Heading = (&'static str, f32);

/// What the user clicked in a table.
#[derive(Default)]
pub struct Clicked {
    pub heading: Option<usize>,
    pub row: Option<usize>,
    pub twice: bool,
}

pub struct Table<'a> {
    pub headings: &'a [Heading],
    pub rows: usize,
    pub sorted_by: Option<usize>,
    pub scroll_to: Option<usize>,
}

impl<'a> Table<'a> {
    pub fn new(headings: &'a [Heading], rows: usize) -> Self {
        Self { headings, rows, sorted_by: None, scroll_to: None }
    }

    /// Only the rows in sight are made.
    pub fn show(self, ui: &mut Ui, mut fill: impl FnMut(&mut TableRow)) -> Clicked {
        let mut clicked = Clicked::default();
        let padded = |width: f32| if width < 0.0 { NUMBER_PADDING - width } else { width };
        let fixed: f32 = self.headings.iter().map(|(_, width)| padded(*width) + ui.spacing().item_spacing.x).sum();
        let flexible = self.headings.iter().filter(|(_, width)| *width == 0.0).count().max(1) as f32;
        let share = ((ui.available_width() - fixed) / flexible).max(50.0);
        let mut table = TableBuilder::new(ui).id_salt(self.headings[0].0).striped(true).sense(Sense::CLICK);
        table =
            table.cell_layout(Layout::left_to_right(Align::Center)).auto_shrink([false, true]).animate_scrolling(false);
        for (_, width) in self.headings {
            table = table.column(Column::exact(if *width == 0.0 { share } else { padded(*width) }).clip(true));
        }
        if let Some(row) = self.scroll_to {
            table = table.scroll_to_row(row, None);
        }
        let table = table.header(ROW_HEIGHT, |mut header| {
            for (at, (name, width)) in self.headings.iter().enumerate() {
                let name = if self.sorted_by == Some(at) {
                    RichText::new(*name).strong().underline()
                } else {
                    RichText::new(*name).weak()
                };
                let response = if *width < 0.0 { number(&mut header, name) } else { text(&mut header, name) };
                clicked.heading = clicked.heading.or(response.clicked().then_some(at));
            }
        });
        table.body(|body| {
            body.rows(ROW_HEIGHT, self.rows, |mut row| {
                fill(&mut row);
                if row.response().clicked() {
                    (clicked.row, clicked.twice) = (Some(row.index()), row.response().double_clicked());
                }
            });
        });
        clicked
    }
}

pub fn text(row: &mut TableRow, text: impl Into<RichText>) -> egui::Response {
    row.col(|ui| _ = ui.label(text.into())).1
}

pub fn number(row: &mut TableRow, text: impl Into<RichText>) -> egui::Response {
    let padded = |ui: &mut Ui| {
        ui.add_space(NUMBER_PADDING);
        ui.label(text.into())
    };
    row.col(|ui| _ = ui.with_layout(Layout::right_to_left(Align::Center), padded)).1
}

/// Lines in a fixed font, of which only those in sight are made.
pub fn listing(ui: &mut Ui, id: impl egui::AsIdSalt, lines: usize, line: impl Fn(usize) -> String) {
    let area = egui::ScrollArea::both().id_salt(id).auto_shrink(false);
    area.show_rows(ui, ui.text_style_height(&TextStyle::Monospace), lines, |ui, rows| {
        for text in rows.map(line) {
            let text = retake_analysis::text::label(&text.replace('\t', "    "), 1000);
            ui.add(egui::Label::new(RichText::new(text).monospace()).extend());
        }
    });
}
