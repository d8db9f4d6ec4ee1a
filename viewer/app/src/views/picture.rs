//! The selected draw's target or the presented picture, with something laid over it.

use super::selection::{Seen, Selection};
use super::{Shared, textures};
use crate::image::{ImageView, Overlay};
use crate::task::{Latest, Task};
use crate::widgets;
use eframe::egui::{ComboBox, Ui};
use retake_analysis::EventReport;
use retake_analysis::text::{count, plural};
use retake_format::EventKind;
use retake_replay::Inspection;
use retake_replay::inspect::{Canvas, Coverage, Image, Query};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Layer {
    Nothing,
    #[default]
    Changed,
    Covered,
    Wireframe,
    Overdraw,
}

const LAYERS: [(Layer, &str); 5] = [
    (Layer::Nothing, "No overlay"),
    (Layer::Changed, "Changed pixels"),
    (Layer::Covered, "Covered pixels"),
    (Layer::Wireframe, "Wireframe"),
    (Layer::Overdraw, "Overdraw of the pass"),
];

#[derive(Default)]
pub struct Picture {
    shows_presented: bool,
    layer: Layer,
}

/// What this panel has asked about one draw.
#[derive(Default)]
pub struct Shown {
    exact: Option<Task<ImageView>>,
    overlay: Latest<Layer, Result<(Arc<Overlay>, String), String>>,
}

impl Picture {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shared: &mut Shared,
        selection: &mut Selection,
        presented: Option<&mut ImageView>,
        marked: Option<([u32; 2], Canvas)>,
    ) {
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.shows_presented, false, "The draw's target");
            if presented.is_some() {
                ui.selectable_value(&mut self.shows_presented, true, "As presented");
            }
            if !self.shows_presented {
                ComboBox::from_id_salt("overlay").selected_text(LAYERS[self.layer as usize].1).show_ui(ui, |ui| {
                    LAYERS.into_iter().for_each(|(layer, name)| _ = ui.selectable_value(&mut self.layer, layer, name));
                });
            }
        });
        if let Some(image) = presented.filter(|_| self.shows_presented) {
            image.marked = marked.filter(|(_, canvas)| *canvas == Canvas::Presented).map(|(at, _)| at);
            return shared.show_image(ui, image, "", Some((Canvas::Presented, usize::MAX)));
        }
        let Some((seen, event)) = selection.seen(ui, shared).zip(shared.event()) else { return };
        // The measurements may be another machine's, and then the warning at the top is not about this replay.
        if seen.picture.check != shared.document.analysis.replay.picture.check {
            widgets::picture_warning(ui, &seen.picture);
        }
        let (draw, is_draw) = (seen.draw, event.kind == EventKind::Draw);
        let overlay = is_draw.then(|| self.overlay(ui, shared, seen, event)).flatten();
        if let Some(image) = target(ui, shared, seen, event) {
            (image.overlay, image.marked) = (overlay, marked.map(|(at, _)| at));
            shared.show_image(ui, image, &format!("-draw{draw}"), Some((Canvas::Target(draw), event.event + 1)));
        }
    }

    fn overlay(&self, ui: &mut Ui, shared: &Shared, seen: &mut Seen, event: &EventReport) -> Option<Arc<Overlay>> {
        let picked = |pixels: Option<&Coverage>, verb: &str| {
            let pixels = pixels.ok_or(format!("The pixels that it {verb} are not known."))?;
            Ok((Arc::new(Overlay::picked(pixels)), format!("It {verb} {} pixels.", count(pixels.pixels() as u64))))
        };
        let start = || match self.layer {
            Layer::Nothing => Task::Done(Err(String::new())),
            Layer::Changed => Task::Done(picked(seen.changed.as_ref(), "changed")),
            Layer::Covered => shared.ask(Query::Covered(vec![seen.draw]), move |answer| {
                let Inspection::Coverage(covered) = answer else { return None };
                Some(picked(covered.first()?.as_ref(), "covers"))
            }),
            Layer::Wireframe => shared.ask(Query::Mesh(seen.draw), |answer| {
                let Inspection::Mesh(mesh) = answer else { return None };
                Some(mesh.output.map(|it| {
                    let primitives = plural((it.positions.len() / it.corners.max(1)) as u64, "primitive");
                    (Arc::new(Overlay::wireframe(&it)), format!("{primitives}, hidden and culled ones too."))
                }))
            }),
            Layer::Overdraw => {
                let draws = shared.document.analysis.replay.draws_of_pass(event);
                let whose = plural(draws.len() as u64, "draw");
                shared.ask(Query::Overdraw(draws), move |answer| {
                    let Inspection::Image(counts) = answer else { return None };
                    let layers = || counts.rgba.iter().map(|texel| texel[0]);
                    let mean = layers().map(f64::from).sum::<f64>() / counts.rgba.len().max(1) as f64;
                    let most = layers().fold(0.0, f32::max);
                    let text =
                        format!("{whose}: {mean:.1} layers on average, {most} at most. Pale yellow is 8 or more.");
                    Some(Ok((Arc::new(Overlay::counts(&counts)), text)))
                })
            }
        };
        let found = seen.shown.overlay.of(self.layer, start).show(ui)?;
        let (Ok((_, text)) | Err(text)) = &*found;
        if !text.is_empty() {
            ui.weak(text);
        }
        found.as_ref().ok().map(|(overlay, _)| Arc::clone(overlay))
    }
}

/// A draw's first target, or the first image that a dispatch writes.
pub fn target<'a>(ui: &mut Ui, shared: &Shared, seen: &'a mut Seen, event: &EventReport) -> Option<&'a mut ImageView> {
    let is_dispatch = event.kind == EventKind::Dispatch;
    let images = seen.details.iter().flat_map(|details| &details.images);
    let written = images.into_iter().find(|image| if is_dispatch { image.is_stored_to } else { image.is_target });
    // The look's picture has three bytes a pixel, which is all that most targets hold.
    let is_plain = |image: &&Image| {
        let format = retake_replay::names::short_format(&image.format);
        !is_dispatch && ["RGB8", "RGBA8", "BGRA8", "RGBA8 sRGB", "BGRA8 sRGB", "SRGB8_ALPHA8"].contains(&&*format)
    };
    match written.filter(|image| !is_plain(image)) {
        Some(image) => {
            seen.shown.exact.get_or_insert_with(|| textures::read(shared, seen.draw, image, [0; 2])).show(ui)
        }
        None if is_dispatch => {
            widgets::remark(ui, "This dispatch writes no image. What it writes is under Buffers.");
            None
        }
        None => seen.target.as_mut().inspect_err(|why| widgets::failure(ui, why)).ok(),
    }
}
