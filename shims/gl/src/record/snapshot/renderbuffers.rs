//! Renderbuffers, and the contents of anything else that can only be filled by drawing.

use super::{Recipe, generate};
use retake_gl_driver::framebuffers::Image;
use retake_gl_driver::images::{ImageCopier, Level, Plane};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Part, call, id};

pub fn paint_call(target: u32, name: u32, layer: u32, sample: Option<usize>, plane: Plane) -> Call {
    let Plane { width, height, aspect, data_type, bytes } = plane;
    let sample = sample.map_or(-1, |sample| sample as i32);
    call!(retakePaint(target, name, layer, sample, aspect, data_type, width, height, bytes.len(), bytes))
}

/// Adds the contents of a renderbuffer, or of a multisample texture's layer. The first sample is painted to all of
/// them, so that a driver with more samples has no blank ones.
pub fn add_samples(copier: &mut ImageCopier, recipe: &mut Recipe, target: u32, image: Image, shape: &Level) {
    let (name, layer) = match image {
        Image::Texture { name, layer, .. } => (name, layer.unwrap_or(0)),
        Image::Renderbuffer(name) => (name, 0),
        Image::Surface => return,
    };
    for aspect in shape.aspects() {
        let Some(planes) = copier.samples(image, aspect) else {
            recipe.gaps.push(format!("the driver would not read its contents, of format {:#x}", shape.internal_format));
            continue;
        };
        let differing =
            planes.iter().enumerate().filter(|(sample, plane)| *sample == 0 || plane.bytes != planes[0].bytes);
        let calls = differing
            .map(|(sample, plane)| paint_call(target, name, layer, (sample > 0).then_some(sample), plane.clone()));
        recipe.parts.push((Part::Contents, calls.collect()));
    }
}

pub fn recipe(copier: &mut ImageCopier, name: u32) -> Option<Recipe> {
    let gl = &copier.gl;
    gl.is(&call!(glIsRenderbuffer(name))).filter(|exists| *exists)?;
    let bind = call!(glBindRenderbuffer(GL_RENDERBUFFER, name));
    gl.run(&bind);
    let shape = Level::of_renderbuffer(gl);
    let storage = shape.map(|Level { width, height, samples, internal_format, .. }| match samples {
        0 => call!(glRenderbufferStorage(GL_RENDERBUFFER, internal_format, width, height)),
        _ => call!(glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, internal_format, width, height)),
    });
    let mut recipe = Recipe::default()
        .with(Part::Storage, [generate(id::glGenRenderbuffers, name), bind].into_iter().chain(storage));
    if let Some(shape) = shape {
        add_samples(copier, &mut recipe, GL_RENDERBUFFER, Image::Renderbuffer(name), &shape);
    }
    Some(Recipe { flat: shape, ..recipe })
}
