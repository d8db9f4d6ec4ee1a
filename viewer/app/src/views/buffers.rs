//! The selected draw's buffers, a page at a time.

use super::Shared;
use super::selection::Selection;
use crate::task::{Latest, Task};
use crate::widgets;
use eframe::egui::{Button, ComboBox, DragValue, Ui};
use retake_analysis::text::{bytes, label};
use retake_replay::Inspection;
use retake_replay::inspect::variables::Number;
use retake_replay::inspect::{BUFFER_HEAD_BYTES, Query, Usage};
use retake_report::inspect::numbers;

const PAGE: u64 = BUFFER_HEAD_BYTES as u64;
const BYTES_A_LINE: usize = 16;
/// With the width of its column.
const ELEMENTS: [(Number, &str, usize); 6] = [
    (Number::Float(4), "float", 13),
    (Number::Float(2), "half", 7),
    (Number::Signed(4), "int", 11),
    (Number::Unsigned(4), "uint", 10),
    (Number::Unsigned(2), "ushort", 5),
    (Number::Unsigned(1), "byte", 3),
];

#[derive(Default)]
pub struct Chosen {
    buffer: usize,
    /// The first byte and the kind of element, once the buffer is known.
    place: Option<(u64, usize)>,
    page: Latest<(usize, u64), Vec<u8>>,
}

pub fn show(ui: &mut Ui, shared: &mut Shared, selection: &mut Selection, usage: Option<&Usage>) {
    let wanted = selection.wanted.filter(|key| usage.is_some_and(|it| !it.resources[key].is_image()));
    let Some(seen) = selection.seen(ui, shared) else { return };
    let buffers = match &seen.details {
        Ok(details) if details.buffers.is_empty() => return widgets::remark(ui, "This draw uses no buffers."),
        Ok(details) => &details.buffers,
        Err(why) => return widgets::failure(ui, why),
    };
    let (Chosen { buffer: chosen, place, page }, draw) = (&mut seen.buffer, seen.draw);
    let earlier = *chosen;
    *chosen = buffers.iter().position(|buffer| Some(buffer.resource) == wanted).unwrap_or(earlier);
    let controls = |ui: &mut Ui| {
        ComboBox::from_id_salt("buffer").show_index(ui, chosen, buffers.len(), |at| label(&buffers[at].binding, 50));
        let buffer = &buffers[*chosen];
        place.take_if(|_| *chosen != earlier);
        let own = ELEMENTS.iter().position(|(number, ..)| Some(*number) == buffer.element);
        let (start, element) = place.get_or_insert((buffer.offset, own.unwrap_or(0)));
        if let Some(resource) = usage.and_then(|usage| usage.resources.get(&buffer.resource)) {
            shared.resource_link(ui, buffer.resource, resource.title());
        }
        ui.label(bytes(buffer.bytes));
        ComboBox::from_id_salt("element").width(70.0).show_index(ui, element, ELEMENTS.len(), |at| ELEMENTS[at].1);
        let range = 0..=buffer.bytes.saturating_sub(1);
        ui.add(DragValue::new(start).range(range).speed(0).prefix("from byte ").update_while_editing(false));
        if ui.add_enabled(*start > 0, Button::new("Back")).clicked() {
            *start = start.saturating_sub(PAGE);
        }
        if ui.add_enabled(*start + PAGE < buffer.bytes, Button::new("Next")).clicked() {
            *start += PAGE;
        }
        (*start, ELEMENTS[*element])
    };
    let (start, (number, _, width)) = ui.horizontal_wrapped(controls).inner;
    let buffer = &buffers[*chosen];
    let read = || match &buffer.failure {
        Some(why) => Task::Failed(format!("Its contents are unknown: {why}.")),
        None if start == buffer.offset => Task::Done(buffer.head.clone()),
        None => shared.ask(Query::Bytes { draw, buffer: *chosen, range: start..start + PAGE }, |answer| match answer {
            Inspection::Bytes(bytes) => Some(bytes),
            _ => None,
        }),
    };
    if let Some(page) = page.of((*chosen, start), read).show(ui) {
        widgets::listing(ui, (*chosen, start), page.len().div_ceil(BYTES_A_LINE), |line| {
            let elements = page[line * BYTES_A_LINE..].chunks_exact(number.bytes()).take(BYTES_A_LINE / number.bytes());
            let shown =
                elements.filter_map(|bytes| number.read(bytes)).map(|it| format!(" {:>width$}", numbers(&[it])));
            format!("{:>9} {}", start + (line * BYTES_A_LINE) as u64, shown.collect::<String>())
        });
    }
    selection.wanted.take_if(|_| wanted.is_some());
}
