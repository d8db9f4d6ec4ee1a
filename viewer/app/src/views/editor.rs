//! A field for code, with line numbers, highlighting, a search, and errors at their lines.

use eframe::egui::text::CCursor;
use eframe::egui::{
    Align, Align2, Color32, Frame, Id, Margin, Rect, ScrollArea, TextBuffer, TextEdit, TextStyle, Ui, pos2,
};
use egui_extras::syntax_highlighting::{CodeTheme, highlight};
use retake_replay::edits::Message;

const GUTTER: i8 = 44;
const MAX_MATCHES: usize = 1000;

/// What is to be brought into view.
#[derive(Clone, Copy)]
pub enum Goal {
    Line(usize),
    Match(usize),
}

/// The characters of `text` that `search` matches, whatever their case.
pub fn matches(text: &str, search: &str) -> Vec<std::ops::Range<usize>> {
    if search.is_empty() {
        return Vec::new();
    }
    let (lower, length, mut passed) = (text.to_ascii_lowercase(), search.chars().count(), (0, 0));
    let search = search.to_ascii_lowercase();
    let found = lower.match_indices(&search).take(MAX_MATCHES).map(|(byte, _)| {
        passed = (byte, passed.1 + text[passed.0..byte].chars().count());
        passed.1..passed.1 + length
    });
    found.collect()
}

/// Each `id` has an undo history of its own.
pub fn show(ui: &mut Ui, id: Id, text: &mut String, search: &str, errors: &[Message], goal: Option<Goal>) {
    let theme = CodeTheme::from_style(ui.style());
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
        let job = highlight(ui.ctx(), ui.style(), &theme, text.as_str(), "c");
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 4, ui.visuals().extreme_bg_color);
    let space = ui.available_size();
    ScrollArea::both().id_salt(id).auto_shrink(false).show(ui, |ui| {
        let frame = Frame::NONE.inner_margin(Margin { left: GUTTER, ..Margin::same(4) });
        let field = TextEdit::multiline(text).id(id).code_editor().frame(frame).layouter(&mut layouter);
        let output = field.desired_width(space.x).show(ui);
        let (galley, origin) = (&output.galley, output.galley_pos.to_vec2());
        let (painter, visuals, font) = (ui.painter(), ui.visuals(), TextStyle::Monospace.resolve(ui.style()));
        let line = |number: usize| Some(galley.rows.get(number.checked_sub(1)?)?.rect().translate(origin));
        let in_sight = (1..=galley.rows.len()).filter_map(|number| Some((number, line(number)?)));
        for (number, row) in in_sight.filter(|(_, row)| ui.clip_rect().y_range().intersects(row.y_range())) {
            painter.text(
                pos2(origin.x - 8.0, row.top()),
                Align2::RIGHT_TOP,
                number,
                font.clone(),
                visuals.weak_text_color(),
            );
        }
        for row in errors.iter().filter_map(|error| line(error.line?)) {
            let wide = Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.y_range());
            painter.rect_filled(wide, 0, visuals.error_fg_color.gamma_multiply(0.25));
        }
        let place = |at: usize| galley.pos_from_cursor(CCursor::new(at)).translate(origin);
        let found: Vec<Rect> = matches(text, search).iter().map(|it| place(it.start).union(place(it.end))).collect();
        found.iter().for_each(|rect| _ = painter.rect_filled(*rect, 2, Color32::GOLD.gamma_multiply(0.35)));
        let wanted = goal.and_then(|goal| match goal {
            Goal::Line(number) => line(number).map(|row| row.with_max_x(row.left()).expand(f32::from(GUTTER))),
            Goal::Match(at) => found.get(at).copied(),
        });
        wanted.into_iter().for_each(|rect| ui.scroll_to_rect(rect, Some(Align::Center)));
    });
}

#[test]
fn matches_are_counted_in_characters() {
    assert_eq!(matches("// é Tap\ntap", "TAP"), [5..8, 9..12]);
}
