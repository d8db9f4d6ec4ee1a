//! The images that the selected draw reads and writes.

use super::Shared;
use super::selection::Selection;
use crate::image::ImageView;
use crate::task::{Latest, Task};
use crate::widgets;
use eframe::egui::{ComboBox, DragValue, Ui};
use retake_analysis::text::label;
use retake_replay::Inspection;
use retake_replay::inspect::{Canvas, Image, Query, Slice, Usage};

#[derive(Default)]
pub struct Chosen {
    image: Option<usize>,
    /// The level and the layer.
    part: [u32; 2],
    texels: Latest<(usize, [u32; 2]), ImageView>,
}

pub fn read(shared: &Shared, draw: usize, image: &Image, [level, layer]: [u32; 2]) -> Task<ImageView> {
    shared.ask(Query::Image { draw, id: image.id, level, layer }, |answer| match answer {
        Inspection::Image(texels) => Some(ImageView::of_values(texels)),
        _ => None,
    })
}

pub fn name(image: &Image) -> String {
    label(&image.variable.as_ref().map_or(image.binding.clone(), |name| format!("{name} ({})", image.binding)), 60)
}

pub fn show(ui: &mut Ui, shared: &mut Shared, selection: &mut Selection, usage: Option<&Usage>) {
    let wanted = selection.wanted.filter(|key| usage.is_some_and(|it| it.resources[key].is_image()));
    let Some(seen) = selection.seen(ui, shared) else { return };
    let images = match &seen.details {
        Ok(details) if details.images.is_empty() => return widgets::remark(ui, "This draw uses no images."),
        Ok(details) => &details.images,
        Err(why) => return widgets::failure(ui, why),
    };
    let Chosen { image: chosen, part, texels } = &mut seen.texture;
    *chosen = images.iter().position(|image| Some(image.slice.resource) == wanted).or(*chosen);
    let chosen = chosen.get_or_insert(images.iter().position(|image| !image.is_target).unwrap_or(0));
    ui.horizontal_wrapped(|ui| {
        ComboBox::from_id_salt("image").show_index(ui, chosen, images.len(), |at| name(&images[at]));
        let image = &images[*chosen];
        if let Some(resource) = usage.and_then(|usage| usage.resources.get(&image.slice.resource)) {
            shared.resource_link(ui, image.slice.resource, resource.title());
        }
        ui.label(format!("{}×{} {}", image.width, image.height, image.format));
        for ((name, count), chosen) in [("level ", image.levels), ("layer ", image.layers)].into_iter().zip(&mut *part)
        {
            let last = count.saturating_sub(1);
            *chosen = last.min(*chosen);
            if last > 0 {
                ui.add(
                    DragValue::new(chosen).range(0..=last).speed(0.05).prefix(name).suffix(format!(" of 0 to {last}")),
                );
            }
        }
    });
    let (image, draw) = (&images[*chosen], seen.draw);
    image.sampler.iter().for_each(|sampler| _ = ui.weak(sampler));
    if let Some(view) = texels.of((*chosen, *part), || read(shared, draw, image, *part)).show(ui) {
        let slice = Slice { level: image.slice.level + part[0], layer: image.slice.layer + part[1], ..image.slice };
        let end = shared.selected.unwrap_or(0) + usize::from(image.is_target || image.is_stored_to);
        shared.show_image(ui, view, &format!("-draw{draw}-image{chosen}"), Some((Canvas::Image(slice), end)));
    }
    selection.wanted.take_if(|_| wanted.is_some());
}
