//! What a draw uses: its state, shaders, images and buffers.

use super::Shared;
use super::draw::Page;
use crate::image::ImageView;
use crate::task::Task;
use crate::widgets::{self, Heading, Table};
use eframe::egui::{DragValue, RichText, Ui};
use retake_analysis::text::{bytes, label};
use retake_replay::Inspection;
use retake_replay::inspect::{DrawDetails, Query};
use std::path::Path;

const STATE: [Heading; 3] = [("Group", 130.0), ("Name", 280.0), ("Value", 0.0)];
const BYTES_A_LINE: usize = 16;

/// A name, the bytes of one element, and how to show it.
type Element = (&'static str, usize, fn(u32) -> String);
const ELEMENTS: [Element; 4] = [
    ("float", 4, |bits| format!("{:>14}", label(&format!("{:?}", f32::from_bits(bits)), 14))),
    ("32-bit", 4, |bits| format!("{bits:>11}")),
    ("16-bit", 2, |bits| format!("{bits:>6}")),
    ("bytes", 1, |bits| format!("{bits:02x}")),
];

#[derive(Default)]
pub struct Resources {
    details: DrawDetails,
    /// The lines of each shader.
    sources: Vec<Vec<String>>,
    shader: usize,
    buffer: usize,
    element: usize,
    image: usize,
    level: u32,
    layer: u32,
    texels: Option<(Query, Task<ImageView>)>,
}

/// A row of names, of which one is chosen. Returns false if there are none.
fn choose(ui: &mut Ui, chosen: &mut usize, names: impl ExactSizeIterator<Item = String>, none: &str) -> bool {
    let any = names.len() > 0;
    ui.horizontal_wrapped(|ui| {
        names.enumerate().for_each(|(at, name)| _ = ui.selectable_value(chosen, at, name));
        if !any {
            ui.weak(none);
        }
    });
    any
}

impl Resources {
    pub fn new(details: DrawDetails) -> Self {
        let sources = details.shaders.iter().map(|shader| shader.text.lines().map(str::to_owned).collect()).collect();
        let image = details.images.iter().position(|image| !image.is_target).unwrap_or(0);
        Self { details, sources, image, ..Self::default() }
    }

    pub fn poll(&mut self) {
        self.texels.iter_mut().for_each(|(_, task)| _ = task.poll());
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared, page: Page, draw: (&Path, usize)) {
        match page {
            Page::State => self.state(ui),
            Page::Shaders => self.shaders(ui),
            Page::Buffers => self.buffers(ui),
            _ => self.images(ui, shared, draw),
        }
    }

    fn state(&self, ui: &mut Ui) {
        let state = &self.details.state;
        Table::new(&STATE, state.len()).show(ui, |row| {
            let setting = &state[row.index()];
            let continues = state[..row.index()].last().is_some_and(|above| above.group == setting.group);
            widgets::text(row, RichText::new(if continues { "" } else { &setting.group }).strong());
            widgets::text(row, &setting.name);
            widgets::text(row, RichText::new(label(&setting.value, 400)).monospace());
        });
    }

    fn shaders(&mut self, ui: &mut Ui) {
        let stages = self.details.shaders.iter().map(|shader| shader.stage.clone());
        if choose(ui, &mut self.shader, stages, "This draw has no shaders: it uses fixed function.") {
            let lines = &self.sources[self.shader];
            widgets::listing(ui, self.shader, lines.len(), |line| format!("{:>5}  {}", line + 1, lines[line]));
        }
    }

    fn buffers(&mut self, ui: &mut Ui) {
        let names = self.details.buffers.iter().map(|buffer| format!("{} ({})", buffer.binding, bytes(buffer.bytes)));
        if !choose(ui, &mut self.buffer, names, "This draw uses no buffers.") {
            return;
        }
        if let Some(failure) = &self.details.buffers[self.buffer].failure {
            return widgets::failure(ui, &format!("Its contents are unknown: {failure}."));
        }
        choose(ui, &mut self.element, ELEMENTS.iter().map(|element| element.0.to_owned()), "");
        let (head, (_, size, show)) = (&self.details.buffers[self.buffer].head, ELEMENTS[self.element]);
        ui.weak(format!("The first {} from the bound offset.", bytes(head.len() as u64)));
        widgets::listing(ui, self.buffer, head.len().div_ceil(BYTES_A_LINE), |line| {
            let elements = head[line * BYTES_A_LINE..].chunks_exact(size).take(BYTES_A_LINE / size);
            let bits = elements.map(|element| element.iter().rfold(0, |bits, byte| bits << 8 | u32::from(*byte)));
            format!("{:>6}  {}", line * BYTES_A_LINE, bits.map(show).collect::<Vec<_>>().join(" "))
        });
    }

    fn images(&mut self, ui: &mut Ui, shared: &mut Shared, (path, draw): (&Path, usize)) {
        let names = self.details.images.iter().map(|image| image.binding.clone());
        if !choose(ui, &mut self.image, names, "This draw uses no images.") {
            return;
        }
        let image = &self.details.images[self.image];
        ui.horizontal(|ui| {
            ui.label(format!("{}, {}×{}", image.format, image.width, image.height));
            for (name, chosen, count) in
                [("Level", &mut self.level, image.levels), ("Layer", &mut self.layer, image.layers)]
            {
                *chosen = (*chosen).min(count.saturating_sub(1));
                if count > 1 {
                    ui.label(format!("  {name}"));
                    ui.add(
                        DragValue::new(chosen)
                            .range(0..=count - 1)
                            .speed(0.05)
                            .suffix(format!(" of 0 to {}", count - 1)),
                    );
                }
            }
        });
        let query = Query::Image { draw, id: image.id, level: self.level, layer: self.layer };
        self.texels.take_if(|(asked, _)| *asked != query);
        let (_, task) = self.texels.get_or_insert_with(|| {
            let (path, asked) = (path.to_owned(), query.clone());
            let task = shared.workers.start(move |host, watch| match host.inspect(&path, query, watch)? {
                Inspection::Image(texels) => Ok(ImageView::new(texels)),
                _ => Err("the replayer answered another question".into()),
            });
            (asked, task)
        });
        task.show(ui)
            .into_iter()
            .for_each(|view| shared.show_image(ui, view, &format!("-draw{draw}-image{}", self.image)));
    }
}
