//! What was in the images that a frame draws to.
//!
//! Some programs never clear. But most do, so each aspect of a target is written to the capture only if it is used
//! before it is wholly cleared.

use super::{Recipe, Use};
use crate::record::Recorder;
use retake_gl_driver::Gl;
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Call, Class, Part, Role, Trait, id};
use std::collections::BTreeMap;

const ASPECTS: [(u32, u32); 3] =
    [(GL_COLOR, GL_COLOR_BUFFER_BIT), (GL_DEPTH, GL_DEPTH_BUFFER_BIT), (GL_STENCIL, GL_STENCIL_BUFFER_BIT)];

type Key = (u32, Class, u64);

/// The renderbuffers, and the textures of one flat level, that the setup has.
#[derive(Default)]
pub struct Targets {
    sizes: BTreeMap<Key, (u32, u32)>,
    withheld: BTreeMap<Key, Withheld>,
    /// From then on, a clear may do nothing.
    renders_conditionally: bool,
}

struct Withheld {
    contents: Vec<Call>,
    /// Those that have not been cleared.
    aspects: Vec<u32>,
    /// Whether it was bound to a unit when the capture began, where any draw may sample it.
    on_a_unit: bool,
}

fn clears_framebuffer(args: Args) -> bool {
    args.command.role == Role::Clear && args.command.change.is_none()
}

fn touches(gl: &Gl, args: Args, (aspect, bit): (u32, u32)) -> bool {
    let moves_colour = matches!(args.named(&["format"]).map(|format| format as u32), Some(GL_RGB | GL_RGBA | GL_BGRA));
    let moves_pixels = args.command.has(Trait::ReadsTarget) || args.command.id == id::glDrawPixels;
    match (aspect, args.named(&["mask"]), args.named(&["buffer"]).map(|buffer| buffer as u32)) {
        (_, Some(mask), _) => mask as u32 & bit != 0,
        (_, _, Some(buffer)) => buffer == aspect || (buffer == GL_DEPTH_STENCIL && aspect != GL_COLOR),
        (GL_COLOR, ..) => true,
        _ if args.command.role == Role::CallList || (moves_pixels && !moves_colour) => true,
        (GL_DEPTH, ..) => gl.is_enabled(GL_DEPTH_TEST) || gl.is_enabled(GL_DEPTH_BOUNDS_TEST_EXT),
        _ => gl.is_enabled(GL_STENCIL_TEST),
    }
}

/// The bound framebuffer object's images of an aspect.
fn attachments(gl: &Gl, aspect: u32) -> impl Iterator<Item = (u32, Image)> {
    framebuffers::all_attached(gl).into_iter().filter(move |(point, _)| match *point {
        GL_DEPTH_ATTACHMENT => aspect == GL_DEPTH,
        GL_STENCIL_ATTACHMENT => aspect == GL_STENCIL,
        _ => aspect == GL_COLOR,
    })
}

impl Recorder<'_> {
    fn key_of(&self, image: Image) -> Key {
        match image {
            Image::Surface => self.key(Class::Surface, 0),
            Image::Renderbuffer(name) => self.key(Class::Renderbuffer, name.into()),
            Image::Texture { name, .. } => self.key(Class::Texture, name.into()),
        }
    }

    /// Takes a flat image's contents out of its recipe, until they prove to be needed.
    pub(super) fn withhold(&mut self, key: Key, recipe: &mut Recipe) {
        let Some(shape) = recipe.flat else { return };
        let contents = recipe.parts.extract_if(.., |part| part.0 == Part::Contents).flat_map(|part| part.1).collect();
        self.capture.targets.sizes.insert(key, (shape.width, shape.height));
        self.capture
            .targets
            .withheld
            .insert(key, Withheld { contents, aspects: shape.aspects().collect(), on_a_unit: false });
    }

    pub(super) fn use_image(&mut self, key: Key, how: Use) {
        match (how, self.capture.targets.withheld.get_mut(&key)) {
            (Use::Any, Some(_)) => self.release(key),
            (Use::Bound, Some(image)) => image.on_a_unit = key.1 == Class::Texture,
            _ => {}
        }
    }

    /// Writes whatever is still withheld of an image.
    fn release(&mut self, key: Key) {
        let Some(Withheld { mut contents, aspects, .. }) = self.capture.targets.withheld.remove(&key) else { return };
        contents.retain(|call| call.command != id::retakePaint || aspects.contains(&Args::of(call).uint(4)));
        self.write_parts(key.1, key.2 as u32, &[(Part::Contents, contents)]);
    }

    fn release_where(&mut self, wanted: impl Fn(&Withheld) -> bool) {
        let here =
            self.capture.targets.withheld.iter().filter(|(key, image)| key.0 == self.context.group && wanted(image));
        here.map(|(key, _)| *key).collect::<Vec<_>>().into_iter().for_each(|key| self.release(key));
    }

    /// Saves what the coming call may read, or leave partly as it was.
    pub fn save_targets_for(&mut self, args: Args) {
        let (gl, command) = (self.gl, args.command);
        self.capture.targets.renders_conditionally |= command.canonical == id::glBeginConditionalRender;
        let named = command.has(Trait::NamesTarget);
        if named
            || (command.role.is_work() && !clears_framebuffer(args))
            || command.change.is_some_and(|change| change.0 == Class::Texture)
        {
            self.release_where(|image| named || image.on_a_unit);
        }
        let draws = clears_framebuffer(args)
            || command.has(Trait::WritesTarget)
            || matches!(command.role, Role::Draw | Role::Begin | Role::CallList);
        if !(draws || args.command.has(Trait::ReadsTarget))
            || (self.capture.targets.withheld.is_empty() && !self.has_unsaved_surface())
        {
            return;
        }
        for (aspect, _) in ASPECTS.into_iter().filter(|aspect| touches(gl, args, *aspect)) {
            if args.command.has(Trait::ReadsTarget) {
                match if named { 0 } else { gl.uint(GL_READ_FRAMEBUFFER_BINDING) } {
                    0 => self.save_surface(self.binding.read, aspect),
                    read => framebuffers::with_bound(gl, read, || self.use_attachments(aspect, |_| false)),
                }
            }
            if draws {
                self.draw_to(args, aspect, named);
            }
        }
    }

    fn draw_to(&mut self, args: Args, aspect: u32, named: bool) {
        let (gl, drawable) = (self.gl, self.binding.draw);
        let is_surface = named || gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) == 0;
        let size = || if is_surface { self.surface_size(drawable) } else { self.common_size() };
        let cleared = clears_framebuffer(args) && !named && size().is_some_and(|size| self.clears_wholly(aspect, size));
        let mut buffers = if cleared && aspect == GL_COLOR { framebuffers::draw_buffers(gl) } else { Vec::new() };
        if let Some(index) = args.named(&["drawbuffer"]) {
            buffers = buffers.get(index as usize).copied().into_iter().collect();
        }
        match is_surface {
            true if cleared && (aspect != GL_COLOR || buffers != [GL_NONE]) => self.forget_surface(drawable, aspect),
            true => self.save_surface(drawable, aspect),
            false => self.use_attachments(aspect, |point| cleared && (aspect != GL_COLOR || buffers.contains(&point))),
        }
    }

    pub(super) fn use_attachments(&mut self, aspect: u32, is_cleared: impl Fn(u32) -> bool) {
        for (point, image) in attachments(self.gl, aspect) {
            let key = self.key_of(image);
            let Some(withheld) =
                self.capture.targets.withheld.get_mut(&key).filter(|image| image.aspects.contains(&aspect))
            else {
                continue;
            };
            if !is_cleared(point) {
                self.release(key);
            } else if withheld.aspects.len() == 1 {
                self.capture.targets.withheld.remove(&key);
            } else {
                withheld.aspects.retain(|left| *left != aspect);
            }
        }
    }

    /// A clear reaches only as far as the smallest attachment.
    fn common_size(&self) -> Option<(u32, u32)> {
        let images = framebuffers::all_attached(self.gl).into_iter();
        let mut sizes = images.map(|(_, image)| self.capture.targets.sizes.get(&self.key_of(image)).copied());
        sizes.next()?.filter(|first| sizes.all(|size| size == Some(*first)))
    }

    fn clears_wholly(&self, aspect: u32, (width, height): (u32, u32)) -> bool {
        let gl = self.gl;
        let numbers = |pname: u32| gl.get::<i32>(id::glGetIntegerv, &[pname]).unwrap_or_default();
        let [x, y, box_width, box_height, ..] = numbers(GL_SCISSOR_BOX).map(i64::from);
        let covers = x <= 0 && y <= 0 && x + box_width >= width.into() && y + box_height >= height.into();
        let colour_mask = |buffer: u32| {
            gl.get::<i32>(id::glGetIntegeri_v, &[GL_COLOR_WRITEMASK, buffer])
                .unwrap_or_else(|| numbers(GL_COLOR_WRITEMASK))
        };
        let unmasked = match aspect {
            GL_COLOR => (0..framebuffers::draw_buffers(gl).len().max(1) as u32)
                .all(|buffer| !colour_mask(buffer)[..4].contains(&0)),
            GL_DEPTH => gl.uint(GL_DEPTH_WRITEMASK) != 0,
            _ => gl.uint(GL_STENCIL_WRITEMASK) & 0xff == 0xff,
        };
        let may_do_nothing = self.context.list.is_some()
            || self.capture.targets.renders_conditionally
            || gl.is_enabled(GL_RASTERIZER_DISCARD)
            || gl.uint(GL_NUM_WINDOW_RECTANGLES_EXT) != 0;
        unmasked && !may_do_nothing && (covers || !gl.is_enabled(GL_SCISSOR_TEST))
    }
}
