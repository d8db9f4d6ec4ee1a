//! Windows and other drawables: their format, what was in them, and the picture that they present.
//!
//! Some programs never clear. But most do, so each buffer is saved only if it is used before it is wholly cleared.

use super::Recipe;
use super::renderbuffers::paint_call;
use crate::record::Recorder;
use retake_format::{Note, NoteKind, Section};
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::images::{Level, Workshop};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Class, Part, Role, call, id};

const ASPECTS: [(u32, u32); 3] =
    [(GL_COLOR, GL_COLOR_BUFFER_BIT), (GL_DEPTH, GL_DEPTH_BUFFER_BIT), (GL_STENCIL, GL_STENCIL_BUFFER_BIT)];

pub struct Surface {
    id: u32,
    shape: Level,
    srgb: bool,
    /// The aspects that still hold what they held before the capture.
    unsaved: Vec<u32>,
}

/// The twin reads the front buffer when the program draws to it, and else its own default.
fn choose_buffer(workshop: &Workshop, front: bool) {
    let gl = &workshop.gl;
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
            let (width, height) = self.context.recipe.size_of(drawable);
            let described = self.in_workshop_on(drawable, |Workshop { gl, .. }| {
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
        let size = self.context.recipe.size_of(drawable);
        if self.capture.surfaces.get(&drawable).is_some_and(|known| (known.shape.width, known.shape.height) != size) {
            self.declare_surface(drawable, size);
        }
        size
    }

    fn draws_to_front(&self) -> bool {
        let front = || matches!(self.gl.uint(GL_DRAW_BUFFER), GL_FRONT | GL_FRONT_LEFT);
        self.context.recipe.has_front_buffer() && self.gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) == 0 && front()
    }

    /// Saves whatever of the current surfaces the coming call may read, or leave partly as it was.
    pub fn save_surfaces_for(&mut self, args: Args) {
        let (gl, command) = (self.gl, args.command);
        let copies = ["Pixels", "Blit", "CopyTex", "CopyMultiTex"].iter().any(|word| command.name.contains(word));
        let clears = command.role == Role::Clear && command.change.is_none();
        if !(copies || clears || matches!(command.role, Role::Draw | Role::Begin | Role::CallList)) {
            return;
        }
        let (draw, read) = (self.binding.draw, self.binding.read);
        self.surface_id(draw);
        if self.capture.surfaces.values().all(|surface| surface.unsaved.is_empty()) {
            return;
        }
        let is_surface = |binding: u32| gl.uint(binding) == 0 || command.name.contains("Named");
        let enabled = |capability: u32| gl.is(&call!(glIsEnabled(capability))) == Some(true);
        let format = args.named(&["format"]).map(|format| format as u32);
        let touched = |&(aspect, bit): &(u32, u32)| match (aspect, args.named(&["mask"])) {
            (_, Some(mask)) => mask as u32 & bit != 0,
            _ if clears => args.named(&["buffer"]).is_some_and(|buffer| {
                buffer as u32 == aspect || (buffer as u32 == GL_DEPTH_STENCIL && aspect != GL_COLOR)
            }),
            (GL_COLOR, _) => true,
            _ if command.role == Role::CallList || (copies && !matches!(format, Some(GL_RGB | GL_RGBA | GL_BGRA))) => {
                true
            }
            (GL_DEPTH, _) => enabled(GL_DEPTH_TEST) || enabled(GL_DEPTH_BOUNDS_TEST_EXT),
            _ => enabled(GL_STENCIL_TEST),
        };
        for (aspect, _) in ASPECTS.into_iter().filter(touched) {
            if copies && is_surface(GL_READ_FRAMEBUFFER_BINDING) {
                self.save_surface(read, aspect);
            }
            if command.id == id::glClear && is_surface(GL_DRAW_FRAMEBUFFER_BINDING) && self.clears_wholly(aspect) {
                self.capture
                    .surfaces
                    .entry(draw)
                    .and_modify(|surface| surface.unsaved.retain(|unsaved| *unsaved != aspect));
            } else if is_surface(GL_DRAW_FRAMEBUFFER_BINDING) {
                self.save_surface(draw, aspect);
            }
        }
    }

    fn clears_wholly(&self, aspect: u32) -> bool {
        let gl = self.gl;
        let enabled = |capability: u32| gl.is(&call!(glIsEnabled(capability))) == Some(true);
        let numbers = |pname: u32| gl.get::<i32>(id::glGetIntegerv, &[pname]).unwrap_or_default();
        let Some(Level { width, height, .. }) = self.capture.surfaces.get(&self.binding.draw).map(|known| known.shape)
        else {
            return false;
        };
        let [x, y, box_width, box_height, ..] = numbers(GL_SCISSOR_BOX).map(i64::from);
        let everywhere = !enabled(GL_SCISSOR_TEST)
            || (x <= 0 && y <= 0 && x + box_width >= width.into() && y + box_height >= height.into());
        let unmasked = match aspect {
            GL_COLOR => !numbers(GL_COLOR_WRITEMASK)[..4].contains(&0) && framebuffers::draw_buffers(gl) != [GL_NONE],
            GL_DEPTH => gl.uint(GL_DEPTH_WRITEMASK) != 0,
            _ => gl.uint(GL_STENCIL_WRITEMASK) & 0xff == 0xff,
        };
        everywhere
            && unmasked
            && self.context.list.is_none()
            && !enabled(GL_RASTERIZER_DISCARD)
            && gl.uint(GL_NUM_WINDOW_RECTANGLES_EXT) == 0
    }

    fn save_surface(&mut self, drawable: usize, aspect: u32) {
        self.surface_id(drawable);
        let Some(surface) =
            self.capture.surfaces.get_mut(&drawable).filter(|surface| surface.unsaved.contains(&aspect))
        else {
            return;
        };
        surface.unsaved.retain(|unsaved| *unsaved != aspect);
        let (id, multisampled, front) = (surface.id, surface.shape.samples > 1, self.draws_to_front());
        let (width, height) = self.measure_surface(drawable);
        let plane = self.in_workshop_on(drawable, |workshop| {
            choose_buffer(workshop, front);
            workshop.surface(width, height, aspect)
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
                let plane = self.in_workshop_on(drawable, |workshop| {
                    choose_buffer(workshop, front);
                    workshop.surface(width, height, GL_COLOR)
                });
                (self.surface_id(drawable), plane)
            }
            None | Some((Image::Surface, _)) => return,
            Some((image, aspect)) => (0, self.in_workshop(|workshop| workshop.resolved(image, aspect))),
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
