//! Windows and other drawables: their format, what was in them, and the picture that they present.

use super::Recipe;
use super::renderbuffers::paint_call;
use crate::record::Recorder;
use retake_format::{Note, NoteKind, Section};
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::images::{ImageCopier, Level};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Class, Part, call};

pub struct Surface {
    id: u32,
    shape: Level,
    srgb: bool,
    /// The aspects that still hold what they held before the capture.
    unsaved: Vec<u32>,
}

/// The helper reads the front buffer when the program draws to it, and else its own default.
fn choose_buffer(copier: &ImageCopier, front: bool) {
    let gl = &copier.gl;
    let double = gl.profile.es || gl.uint(GL_DOUBLEBUFFER) != 0;
    gl.run_all(&[
        call!(glBindFramebuffer(GL_FRAMEBUFFER, 0)),
        call!(glReadBuffer(if double && !front { GL_BACK } else { GL_FRONT })),
    ]);
}

impl Recorder<'_> {
    /// Declares a drawable when it is first seen. 0 stands for none.
    pub fn surface_id(&mut self, drawable: usize) -> u32 {
        if drawable != 0 && !self.capture.surfaces.contains_key(&drawable) {
            let (width, height) = self.context.recipe.size_of(drawable).unwrap_or_default();
            let described = self.with_copier_on(drawable, |ImageCopier { gl, .. }| {
                gl.run(&call!(glBindFramebuffer(GL_FRAMEBUFFER, 0)));
                (Level::of_surface(gl, width, height), Level::surface_is_srgb(gl))
            });
            let (shape, srgb) = described.unwrap_or_default();
            let id = self.capture.surfaces.len() as u32 + 1;
            self.capture.surfaces.insert(drawable, Surface { id, shape, srgb, unsaved: shape.aspects().collect() });
            self.declare_surface(drawable, (width, height));
        }
        self.capture.surfaces.get(&drawable).map_or(0, |surface| surface.id)
    }

    fn declare_surface(&mut self, drawable: usize, (width, height): (u32, u32)) {
        let Some(Surface { id, shape, srgb, .. }) = self.capture.surfaces.get_mut(&drawable) else { return };
        (shape.width, shape.height) = (width, height);
        let Level { colour: [red, green, blue, alpha], depth_bits, stencil_bits, samples, .. } = *shape;
        let declaration =
            call!(retakeSurface(*id, width, height, red, green, blue, alpha, depth_bits, stencil_bits, samples, *srgb));
        self.capture.recording.call(Section::Setup, &declaration);
    }

    /// Its size now: a window may be resized at any time.
    fn measure_surface(&mut self, drawable: usize) -> (u32, u32) {
        self.surface_id(drawable);
        let known @ (width, height) = self.surface_size(drawable).unwrap_or_default();
        let size = self.context.recipe.size_of(drawable).unwrap_or(known);
        if size != known {
            let detail = format!(
                "it was resized from {width}×{height} to {}×{} during the capture; a replay's has one size, so its picture may differ",
                size.0, size.1
            );
            self.capture.recording.note(Note::new(NoteKind::Approximate, "the window", detail));
            self.declare_surface(drawable, size);
        }
        size
    }

    fn draws_to_front(&self) -> bool {
        let front = || matches!(self.gl.uint(GL_DRAW_BUFFER), GL_FRONT | GL_FRONT_LEFT);
        self.context.recipe.has_front_buffer() && self.gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) == 0 && front()
    }

    pub(super) fn has_unsaved_surface(&mut self) -> bool {
        self.surface_id(self.binding.draw);
        self.capture.surfaces.values().any(|surface| !surface.unsaved.is_empty())
    }

    pub(super) fn surface_size(&self, drawable: usize) -> Option<(u32, u32)> {
        self.capture.surfaces.get(&drawable).map(|known| (known.shape.width, known.shape.height))
    }

    /// For an aspect whose earlier contents no longer matter.
    pub(super) fn forget_surface(&mut self, drawable: usize, aspect: u32) {
        self.capture
            .surfaces
            .entry(drawable)
            .and_modify(|surface| surface.unsaved.retain(|unsaved| *unsaved != aspect));
    }

    pub(super) fn save_surface(&mut self, drawable: usize, aspect: u32) {
        self.surface_id(drawable);
        let Some(surface) =
            self.capture.surfaces.get_mut(&drawable).filter(|surface| surface.unsaved.contains(&aspect))
        else {
            return;
        };
        surface.unsaved.retain(|unsaved| *unsaved != aspect);
        let (id, multisampled, front) = (surface.id, surface.shape.samples > 1, self.draws_to_front());
        let (width, height) = self.measure_surface(drawable);
        let plane = self.with_copier_on(drawable, |copier| {
            choose_buffer(copier, front);
            copier.surface(width, height, aspect)
        });
        let mut recipe = Recipe::default()
            .with(Part::Contents, plane.flatten().map(|plane| paint_call(GL_FRAMEBUFFER, id, 0, None, plane)));
        if recipe.parts[0].1.is_empty() {
            recipe.gaps.push("the frame uses what was in it before, which the driver would not read".into());
        } else if multisampled {
            let detail = "the frame uses what was in it before, of which only the resolved image can be read";
            self.capture.recording.note(Note::new(NoteKind::Approximate, "multisampled window", detail));
        }
        self.write_recipe(Class::Surface, id, recipe);
    }

    /// Takes the frame's picture: from the drawable about to be swapped, or else from whatever is being drawn to.
    pub fn present(&mut self, swapped: Option<usize>) {
        self.join();
        self.gl.run(&call!(glFinish()));
        let target =
            if swapped.is_some() { Some((Image::Surface, GL_COLOR)) } else { framebuffers::first_target(self.gl) };
        let drawable = swapped.unwrap_or(self.binding.draw);
        let (id, plane) = match target {
            Some((Image::Surface, _)) if drawable != 0 => {
                self.save_surface(drawable, GL_COLOR);
                let ((width, height), front) =
                    (self.measure_surface(drawable), swapped.is_none() && self.draws_to_front());
                let plane = self.with_copier_on(drawable, |copier| {
                    choose_buffer(copier, front);
                    copier.surface(width, height, GL_COLOR)
                });
                (self.surface_id(drawable), plane)
            }
            None | Some((Image::Surface, _)) => return,
            Some((image, aspect)) => {
                self.use_attachments(aspect, |_| false);
                (0, self.with_copier(|copier| copier.resolved(image, aspect)))
            }
        };
        match plane.flatten().filter(|plane| !plane.bytes.is_empty()) {
            Some(plane) => {
                self.insert(call!(retakePresent(id, plane.width, plane.height)));
                self.capture.picture = Some(plane.picture());
            }
            None => self.unsupported("the presented picture", "the driver would not read it"),
        }
    }
}
