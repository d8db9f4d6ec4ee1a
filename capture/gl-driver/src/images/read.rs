//! Reads textures, renderbuffers and surfaces, each by the plainest way that is exact.

use super::fetch::TexelOrigin;
use super::plane::pack;
use super::{ImageCopier, Level, Plane};
use crate::Gl;
use crate::bindings::{TEXTURE_TARGETS, bind_texture, whole_texture};
use crate::framebuffers::{Image, attach_call};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Value, call, id};

pub(super) fn attachment_point(aspect: u32) -> u32 {
    match aspect {
        GL_COLOR => GL_COLOR_ATTACHMENT0,
        GL_DEPTH => GL_DEPTH_ATTACHMENT,
        _ => GL_STENCIL_ATTACHMENT,
    }
}

fn first_face(target: u32) -> u32 {
    if target == GL_TEXTURE_CUBE_MAP { GL_TEXTURE_CUBE_MAP_POSITIVE_X } else { target }
}

fn buffer_bit(aspect: u32) -> u32 {
    match aspect {
        GL_COLOR => GL_COLOR_BUFFER_BIT,
        GL_DEPTH => GL_DEPTH_BUFFER_BIT,
        _ => GL_STENCIL_BUFFER_BIT,
    }
}

impl Level {
    /// Of an image that can be drawn to, leaving every binding as it was.
    pub fn of_image(gl: &Gl, image: Image) -> Option<Self> {
        match image {
            Image::Surface => None,
            Image::Renderbuffer(name) => {
                let bound = gl.uint(GL_RENDERBUFFER_BINDING);
                gl.run(&call!(glBindRenderbuffer(GL_RENDERBUFFER, name)));
                let shape = Self::of_renderbuffer(gl);
                gl.run_all([&call!(glBindRenderbuffer(GL_RENDERBUFFER, bound))]);
                shape
            }
            Image::Texture { name, level, .. } => {
                let bound = TEXTURE_TARGETS.map(|(target, binding)| call!(glBindTexture(target, gl.uint(binding))));
                let shape = bind_texture(gl, name).and_then(|target| Self::of_texture(gl, first_face(target), level));
                gl.run_all(&bound);
                shape
            }
        }
    }

    /// The bytes of a level of the bound texture, in the layout of [`Level::transfer`] or compressed. Not for ES.
    pub fn download(&self, gl: &Gl, face: u32, level: u32) -> Option<Vec<u8>> {
        let transfer = self.transfer(false);
        let (call, length) = if self.compressed {
            let length = gl.uint_of(id::glGetTexLevelParameteriv, &[face, level, GL_TEXTURE_COMPRESSED_IMAGE_SIZE]);
            (call!(glGetCompressedTexImage(face, level, Value::Null)), length as usize)
        } else {
            let call = call!(glGetTexImage(face, level, transfer.format, transfer.data_type, Value::Null));
            (call, transfer.bytes(self.pixels() * self.depth as usize))
        };
        let mut bytes = vec![0_u8; length];
        gl.run(&call!(glPixelStorei(GL_PACK_ALIGNMENT, 1)));
        // SAFETY: that is the level's size, with rows that are not padded.
        unsafe { gl.fill(&call, &mut bytes) }.then_some(bytes)
    }
}

impl ImageCopier {
    /// What [`Level::download`] gives, for ES.
    pub fn fetch_level(&mut self, texture: u32, face: u32, level: u32, shape: &Level) -> Option<Vec<u8>> {
        let target = whole_texture(face);
        let first = if target == face { 0 } else { face - GL_TEXTURE_CUBE_MAP_POSITIVE_X };
        let mut bytes = Vec::new();
        for layer in first..first + shape.depth {
            let mut aspects =
                shape.aspects().map(|aspect| TexelOrigin { texture, target, level, layer, sample: 0, aspect });
            let source = aspects.next()?;
            let mut texels = self.fetch(&source, shape)?;
            if let Some(stencil) = aspects.next() {
                texels.iter_mut().zip(self.fetch(&stencil, shape)?).for_each(|(texel, stencil)| texel[1] = stencil[0]);
            }
            let integers = source.aspect == GL_STENCIL || matches!(shape.numbers, GL_INT | GL_UNSIGNED_INT);
            bytes.extend(pack(&texels, shape.transfer(true), integers, shape.is_srgb()));
        }
        Some(bytes)
    }

    /// Each sample of one aspect of a renderbuffer, or of a layer of a multisample texture.
    pub fn samples(&mut self, image: Image, aspect: u32) -> Option<Vec<Plane>> {
        let fetch_all = |copier: &mut Self, shape: &Level, texture: u32, target: u32, layer: u32| {
            let plane = |sample: u32| {
                let texels = copier.fetch(&TexelOrigin { texture, target, level: 0, layer, sample, aspect }, shape)?;
                Some(Plane::from_texels(shape, aspect, &texels))
            };
            (0..shape.samples.max(1)).map(plane).collect()
        };
        if let Image::Texture { name, layer, .. } = image {
            let target = bind_texture(&self.gl, name)?;
            let shape = Level::of_texture(&self.gl, target, 0)?;
            return fetch_all(self, &shape, name, target, layer.unwrap_or(0));
        }
        self.with_copy(image, aspect, false, |copier, shape, copy| {
            fetch_all(copier, shape, copy, shape.flat_target(), 0)
        })
    }

    /// One level and layer of a texture of any format, as a shader sees it.
    pub fn sampled(&mut self, texture: u32, level: u32, layer: u32) -> Option<Plane> {
        let target = bind_texture(&self.gl, texture)?;
        let shape = Level::of_texture(&self.gl, first_face(target), level)?;
        let aspect = shape.aspects().next().unwrap_or(GL_COLOR);
        match self.fetch(&TexelOrigin { texture, target, level, layer, sample: 0, aspect }, &shape) {
            Some(texels) => Some(Plane::from_texels(&shape, aspect, &texels)),
            None => self.resolved(Image::Texture { name: texture, level, layer: Some(layer) }, aspect),
        }
    }

    /// One aspect of a texture's image or of a renderbuffer, with its samples resolved.
    pub fn resolved(&mut self, image: Image, aspect: u32) -> Option<Plane> {
        self.with_copy(image, aspect, true, |copier, shape, copy| copier.fetch_flat(shape, copy, aspect))
    }

    /// The same for telling which pixels change, by the quickest way. Its bytes may be in any form.
    pub fn comparable(&mut self, image: Image, aspect: u32) -> Option<Plane> {
        let direct = self.with_framebuffer(GL_FRAMEBUFFER, |copier| {
            let shape = copier.attach(GL_FRAMEBUFFER, image, aspect).filter(|shape| shape.samples == 0)?;
            let is_narrow =
                aspect == GL_COLOR && shape.numbers == GL_UNSIGNED_NORMALIZED && shape.widest_channel() <= 8;
            let data_type = if is_narrow { GL_UNSIGNED_BYTE } else { GL_FLOAT };
            // This refuses integers, and on OpenGL ES most formats. It would clamp signed ones.
            (shape.numbers != GL_SIGNED_NORMALIZED)
                .then(|| copier.read_as(shape.width, shape.height, aspect, data_type))?
        });
        direct.or_else(|| self.resolved(image, aspect))
    }

    /// The first aspect that an image has. A surface's is its colour.
    pub fn first_aspect(&self, image: Image) -> u32 {
        Level::of_image(&self.gl, image).and_then(|shape| shape.aspects().next()).unwrap_or(GL_COLOR)
    }

    /// One pixel of what [`Self::resolved`] gives, or of the current surface, which has this `size`.
    pub fn pixel(&mut self, image: Image, aspect: u32, at: [u32; 2], size: [u32; 2]) -> Option<Plane> {
        let direct = |copier: &mut Self, shape: &Level| {
            let data_type = Plane::from_texels(shape, aspect, &[]).data_type;
            let is_plain = shape.samples == 0 && shape.numbers != GL_SIGNED_NORMALIZED;
            let is_inside = at[0] < shape.width && at[1] < shape.height;
            (is_plain && is_inside).then(|| copier.read_area(at, [1, 1], aspect, data_type))?
        };
        let read = if image == Image::Surface {
            self.gl.run_all([&call!(glBindFramebuffer(GL_FRAMEBUFFER, 0))]);
            direct(self, &Level::of_surface(&self.gl, size[0], size[1]))
        } else {
            self.with_framebuffer(GL_FRAMEBUFFER, |copier| {
                copier.attach(GL_FRAMEBUFFER, image, aspect).and_then(|shape| direct(copier, &shape))
            })
        };
        read.or_else(|| {
            let whole = match image {
                Image::Surface => self.surface(size[0], size[1], aspect),
                Image::Texture { name, level, layer } => {
                    self.resolved(image, aspect).or_else(|| self.sampled(name, level, layer.unwrap_or(0)))
                }
                Image::Renderbuffer(_) => self.resolved(image, aspect),
            };
            let whole = whole.filter(|whole| at[0] < whole.width)?;
            let each = whole.bytes.len() / (whole.width as usize * whole.height as usize).max(1);
            let bytes = whole.bytes.chunks(each.max(1)).nth(at[1] as usize * whole.width as usize + at[0] as usize)?;
            Some(Plane { width: 1, height: 1, bytes: bytes.to_vec(), ..whole })
        })
    }

    /// One aspect of the current surface, resolved. The colour is that of the read buffer.
    pub fn surface(&mut self, width: u32, height: u32, aspect: u32) -> Option<Plane> {
        self.gl.run_all([&call!(glBindFramebuffer(GL_FRAMEBUFFER, 0))]);
        if self.gl.profile.es && aspect != GL_COLOR {
            let shape = Level { samples: 0, ..Level::of_surface(&self.gl, width, height) };
            return self.with_blit(&shape, aspect, |copier, copy| copier.fetch_flat(&shape, copy, aspect));
        }
        let is_multisampled = aspect == GL_COLOR && self.gl.uint(GL_SAMPLES) > 0;
        let resolved = is_multisampled.then(|| self.resolved_colour(width, height)).flatten();
        resolved.or_else(|| self.read_pixels(width, height, aspect))
    }

    /// Where a swap shows the mean of a pixel's samples, llvmpipe's `glReadPixels` gives the first.
    fn resolved_colour(&mut self, width: u32, height: u32) -> Option<Plane> {
        // ES resolves only to the same format.
        let has_alpha = Level::of_surface(&self.gl, width, height).colour[3] > 0;
        let (internal_format, alpha) = if has_alpha { (GL_RGBA8, 8) } else { (GL_RGB8, 0) };
        let (colour, numbers) = ([8, 8, 8, alpha], GL_UNSIGNED_NORMALIZED);
        let shape = Level { width, height, internal_format, colour, numbers, ..Level::default() };
        self.with_blit(&shape, GL_COLOR, |copier, copy| {
            copier.with_framebuffer(GL_READ_FRAMEBUFFER, |copier| {
                let point = GL_COLOR_ATTACHMENT0;
                copier.gl.run(&call!(glFramebufferTexture2D(GL_READ_FRAMEBUFFER, point, GL_TEXTURE_2D, copy, 0)));
                copier.read_pixels(width, height, GL_COLOR)
            })
        })
    }

    fn read_pixels(&self, width: u32, height: u32, aspect: u32) -> Option<Plane> {
        self.read_as(width, height, aspect, if aspect == GL_DEPTH { GL_FLOAT } else { GL_UNSIGNED_BYTE })
    }

    fn read_as(&self, width: u32, height: u32, aspect: u32, data_type: u32) -> Option<Plane> {
        self.read_area([0, 0], [width, height], aspect, data_type)
    }

    fn read_area(&self, [x, y]: [u32; 2], [width, height]: [u32; 2], aspect: u32, data_type: u32) -> Option<Plane> {
        let transfer = Plane::transfer(aspect, data_type);
        let mut bytes = vec![0_u8; transfer.bytes(width as usize * height as usize)];
        let read = call!(glReadPixels(x, y, width, height, transfer.format, data_type, Value::Null));
        // SAFETY: the copier's rows are not padded.
        unsafe { self.gl.fill(&read, &mut bytes) }.then_some(Plane { width, height, aspect, data_type, bytes })
    }

    fn fetch_flat(&mut self, shape: &Level, texture: u32, aspect: u32) -> Option<Plane> {
        let texels =
            self.fetch(&TexelOrigin { texture, target: GL_TEXTURE_2D, level: 0, layer: 0, sample: 0, aspect }, shape)?;
        Some(Plane::from_texels(shape, aspect, &texels))
    }

    /// Attaches an image to the framebuffer object bound to `target`, and describes it.
    pub(super) fn attach(&self, target: u32, image: Image, aspect: u32) -> Option<Level> {
        let gl = &self.gl;
        let (shape, texture_target) = match image {
            Image::Surface => return None,
            Image::Renderbuffer(name) => {
                gl.run(&call!(glBindRenderbuffer(GL_RENDERBUFFER, name)));
                (Level::of_renderbuffer(gl)?, GL_NONE)
            }
            Image::Texture { name, level, .. } => {
                let target = bind_texture(gl, name)?;
                let shape = Level::of_texture(gl, first_face(target), level)?;
                (Level { height: if target == GL_TEXTURE_1D_ARRAY { 1 } else { shape.height }, ..shape }, target)
            }
        };
        gl.run(&attach_call(target, attachment_point(aspect), image, texture_target)?);
        let query = [target, attachment_point(aspect), GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE];
        let numbers = if aspect == GL_STENCIL {
            shape.numbers
        } else {
            gl.uint_of(id::glGetFramebufferAttachmentParameteriv, &query)
        };
        let float_depth = shape.internal_format == GL_DEPTH32F_STENCIL8;
        Some(Level { numbers: if float_depth { GL_FLOAT } else { numbers }, ..shape })
    }

    fn with_copy<T>(
        &mut self,
        image: Image,
        aspect: u32,
        resolve: bool,
        work: impl FnOnce(&mut Self, &Level, u32) -> Option<T>,
    ) -> Option<T> {
        self.with_framebuffer(GL_FRAMEBUFFER, |copier| {
            let mut shape = copier.attach(GL_FRAMEBUFFER, image, aspect)?;
            if resolve {
                shape.samples = 0;
            }
            if let (Image::Renderbuffer(name), 1.., true) = (image, shape.samples, copier.gl.profile.es) {
                // ES cannot blit to a multisample image.
                let (from, to, Level { width, height, .. }) = (GL_RENDERBUFFER, shape.flat_target(), shape);
                return copier.with_texture(&shape, |copier, copy| {
                    let call =
                        call!(glCopyImageSubData(name, from, 0, 0, 0, 0, copy, to, 0, 0, 0, 0, width, height, 1));
                    copier.gl.succeeds(&call).then(|| work(copier, &shape, copy))?
                });
            }
            copier.with_blit(&shape, aspect, |copier, copy| work(copier, &shape, copy))
        })
    }

    /// Runs `work` on a new texture that holds a copy of the framebuffer being read.
    fn with_blit<T>(
        &mut self,
        shape: &Level,
        aspect: u32,
        work: impl FnOnce(&mut Self, u32) -> Option<T>,
    ) -> Option<T> {
        // A stencil-only renderbuffer may have a size that no texture has.
        let stencil_only = aspect == GL_STENCIL && shape.depth_bits == 0;
        let internal_format = if stencil_only { GL_STENCIL_INDEX8 } else { shape.internal_format };
        let colour = if aspect == GL_COLOR { shape.colour } else { [0; 4] };
        self.with_texture(&Level { internal_format, colour, ..*shape }, |copier, copy| {
            let copied = copier.with_framebuffer(GL_DRAW_FRAMEBUFFER, |Self { gl, .. }| {
                let Level { width, height, .. } = *shape;
                gl.run(&call!(glFramebufferTexture2D(
                    GL_DRAW_FRAMEBUFFER,
                    attachment_point(aspect),
                    shape.flat_target(),
                    copy,
                    0
                )));
                gl.succeeds(&call!(glBlitFramebuffer(
                    0,
                    0,
                    width,
                    height,
                    0,
                    0,
                    width,
                    height,
                    buffer_bit(aspect),
                    GL_NEAREST
                )))
            });
            copied.then(|| work(copier, copy))?
        })
    }
}
