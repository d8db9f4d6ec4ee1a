//! An image's size and format as the driver reports them, and a way through client memory that loses nothing.
//!
//! It is worked out from the bits of each channel, so that it needs no list of formats.

use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::id;
use retake_gl_schema::pixels::pixel_bits;

/// One level of a texture, one face of a cube map's level, or a renderbuffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Level {
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    pub border: u32,
    pub samples: u32,
    pub internal_format: u32,
    pub compressed: bool,
    /// Bits of red, green, blue and alpha.
    pub colour: [u32; 4],
    pub luminance: u32,
    pub intensity: u32,
    pub depth_bits: u32,
    pub stencil_bits: u32,
    /// `GL_UNSIGNED_NORMALIZED`, `GL_SIGNED_NORMALIZED`, `GL_FLOAT`, `GL_INT` or `GL_UNSIGNED_INT`.
    pub numbers: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub format: u32,
    pub data_type: u32,
}

impl Transfer {
    pub fn bytes(self, pixels: usize) -> usize {
        pixels * pixel_bits(self.format, self.data_type).unwrap_or(0) / 8
    }
}

impl Level {
    /// Of the bound texture; `None` where the level is not defined.
    pub fn of_texture(gl: &Gl, face: u32, level: u32) -> Option<Self> {
        let get = |pname: u32| gl.uint_of(id::glGetTexLevelParameteriv, &[face, level, pname]);
        let width = Some(get(GL_TEXTURE_WIDTH)).filter(|width| *width > 0)?;
        let types = [
            GL_TEXTURE_RED_TYPE,
            GL_TEXTURE_ALPHA_TYPE,
            GL_TEXTURE_DEPTH_TYPE,
            GL_TEXTURE_LUMINANCE_TYPE,
            GL_TEXTURE_INTENSITY_TYPE,
        ];
        Some(Self {
            width,
            height: get(GL_TEXTURE_HEIGHT).max(1),
            depth: get(GL_TEXTURE_DEPTH).max(1),
            border: get(GL_TEXTURE_BORDER),
            samples: get(GL_TEXTURE_SAMPLES),
            internal_format: get(GL_TEXTURE_INTERNAL_FORMAT),
            compressed: get(GL_TEXTURE_COMPRESSED) != 0,
            colour: [GL_TEXTURE_RED_SIZE, GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_ALPHA_SIZE].map(get),
            luminance: get(GL_TEXTURE_LUMINANCE_SIZE),
            intensity: get(GL_TEXTURE_INTENSITY_SIZE),
            depth_bits: get(GL_TEXTURE_DEPTH_SIZE),
            stencil_bits: get(GL_TEXTURE_STENCIL_SIZE),
            numbers: types.into_iter().map(get).find(|numbers| *numbers != GL_NONE).unwrap_or(GL_UNSIGNED_NORMALIZED),
        })
    }

    /// Of the bound renderbuffer. Only a framebuffer knows its kind of numbers, which is left unsigned normalised.
    pub fn of_renderbuffer(gl: &Gl) -> Option<Self> {
        let get = |pname: u32| gl.uint_of(id::glGetRenderbufferParameteriv, &[GL_RENDERBUFFER, pname]);
        Some(Self {
            width: Some(get(GL_RENDERBUFFER_WIDTH)).filter(|width| *width > 0)?,
            height: Some(get(GL_RENDERBUFFER_HEIGHT)).filter(|height| *height > 0)?,
            depth: 1,
            samples: get(GL_RENDERBUFFER_SAMPLES),
            internal_format: get(GL_RENDERBUFFER_INTERNAL_FORMAT),
            colour: [
                GL_RENDERBUFFER_RED_SIZE,
                GL_RENDERBUFFER_GREEN_SIZE,
                GL_RENDERBUFFER_BLUE_SIZE,
                GL_RENDERBUFFER_ALPHA_SIZE,
            ]
            .map(get),
            depth_bits: get(GL_RENDERBUFFER_DEPTH_SIZE),
            stencil_bits: get(GL_RENDERBUFFER_STENCIL_SIZE),
            numbers: GL_UNSIGNED_NORMALIZED,
            ..Self::default()
        })
    }

    /// Of the default framebuffer, which must be bound. The internal format is that of its depth and stencil.
    pub fn of_surface(gl: &Gl, width: u32, height: u32) -> Self {
        let get = |attachment: u32, pname: u32| {
            gl.uint_of(id::glGetFramebufferAttachmentParameteriv, &[GL_FRAMEBUFFER, attachment, pname])
        };
        let bits = |attachment: u32, pname: u32, old: u32| {
            gl.int(old).map_or_else(|| get(attachment, pname), |bits| bits as u32)
        };
        let colour = surface_colour_attachment(gl);
        let channel = |index: u32| bits(colour, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + index, GL_RED_BITS + index);
        let depth_bits = bits(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, GL_DEPTH_BITS);
        let stencil_bits = bits(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE, GL_STENCIL_BITS);
        let internal_format = match (depth_bits, stencil_bits) {
            (_, 1..) => GL_DEPTH24_STENCIL8,
            (..=16, _) => GL_DEPTH_COMPONENT16,
            _ => GL_DEPTH_COMPONENT24,
        };
        let (samples, colour, numbers) = (gl.uint(GL_SAMPLES), [0, 1, 2, 3].map(channel), GL_UNSIGNED_NORMALIZED);
        Self {
            width,
            height,
            depth: 1,
            samples,
            internal_format,
            colour,
            depth_bits,
            stencil_bits,
            numbers,
            ..Self::default()
        }
    }

    pub fn surface_is_srgb(gl: &Gl) -> bool {
        let query = [GL_FRAMEBUFFER, surface_colour_attachment(gl), GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING];
        gl.uint_of(id::glGetFramebufferAttachmentParameteriv, &query) == GL_SRGB
    }

    pub fn pixels(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Which of `GL_COLOR`, `GL_DEPTH` and `GL_STENCIL` it has.
    pub fn aspects(&self) -> impl Iterator<Item = u32> + use<> {
        let colour = self.colour != [0; 4] || self.depth_bits + self.stencil_bits == 0;
        let all = [(GL_COLOR, colour), (GL_DEPTH, self.depth_bits > 0), (GL_STENCIL, self.stencil_bits > 0)];
        all.into_iter().filter(|aspect| aspect.1).map(|aspect| aspect.0)
    }

    pub fn is_srgb(&self) -> bool {
        matches!(self.internal_format, GL_SRGB..=GL_SLUMINANCE8 | GL_SR8_EXT | GL_SRG8_EXT)
    }

    pub(super) fn flat_target(&self) -> u32 {
        if self.samples > 0 { GL_TEXTURE_2D_MULTISAMPLE } else { GL_TEXTURE_2D }
    }

    pub(super) fn widest_channel(&self) -> u32 {
        self.colour.into_iter().chain([self.luminance, self.intensity]).max().unwrap_or(0)
    }

    /// ES takes only certain pairs for each internal format, and these are among them.
    pub fn transfer(&self, es: bool) -> Transfer {
        let float = self.numbers == GL_FLOAT;
        let (format, data_type) = match (self.depth_bits, self.stencil_bits) {
            (0, 0) => (self.colour_format(es), self.colour_type(es)),
            (0, _) => (GL_STENCIL_INDEX, GL_UNSIGNED_BYTE),
            (_, 0) if float => (GL_DEPTH_COMPONENT, GL_FLOAT),
            (..=16, 0) => (GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT),
            (_, 0) => (GL_DEPTH_COMPONENT, GL_UNSIGNED_INT),
            _ => (GL_DEPTH_STENCIL, if float { GL_FLOAT_32_UNSIGNED_INT_24_8_REV } else { GL_UNSIGNED_INT_24_8 }),
        };
        Transfer { format, data_type }
    }

    fn colour_format(&self, es: bool) -> u32 {
        let integers = matches!(self.numbers, GL_INT | GL_UNSIGNED_INT);
        let (plain, integer) = match self.colour.map(|bits| bits > 0) {
            // ES has no query for the bits of luminance.
            _ if es && matches!(self.internal_format, GL_LUMINANCE | GL_LUMINANCE_ALPHA | GL_BGRA) => {
                (self.internal_format, 0)
            }
            [_, _, _, true] if self.luminance > 0 => (GL_LUMINANCE_ALPHA, GL_RGBA_INTEGER),
            [false, false, false, true] if self.intensity == 0 => (GL_ALPHA, GL_RGBA_INTEGER),
            [_, false, false, _] => (GL_RED, GL_RED_INTEGER),
            [_, true, false, false] => (GL_RG, GL_RG_INTEGER),
            [_, _, true, false] => (GL_RGB, GL_RGB_INTEGER),
            _ => (GL_RGBA, GL_RGBA_INTEGER),
        };
        if integers { integer } else { plain }
    }

    /// Given an internal format with no size, drivers choose one from the type. So a packed format is asked for as
    /// itself.
    fn colour_type(&self, es: bool) -> u32 {
        match (self.numbers, self.colour, self.widest_channel()) {
            (GL_UNSIGNED_NORMALIZED | GL_UNSIGNED_INT, [10, 10, 10, 2], _) => GL_UNSIGNED_INT_2_10_10_10_REV,
            (GL_UNSIGNED_NORMALIZED, [5, 6, 5, 0], _) => GL_UNSIGNED_SHORT_5_6_5,
            (GL_UNSIGNED_NORMALIZED, [4, 4, 4, 4], _) => GL_UNSIGNED_SHORT_4_4_4_4,
            (GL_UNSIGNED_NORMALIZED, [5, 5, 5, 1], _) => GL_UNSIGNED_SHORT_5_5_5_1,
            (GL_FLOAT, _, ..=16) if es && self.internal_format <= GL_LUMINANCE_ALPHA => GL_HALF_FLOAT_OES,
            (GL_FLOAT, _, ..=16) => GL_HALF_FLOAT,
            (GL_FLOAT, ..) => GL_FLOAT,
            (GL_INT | GL_SIGNED_NORMALIZED, _, ..=8) => GL_BYTE,
            (GL_INT | GL_SIGNED_NORMALIZED, _, ..=16) => GL_SHORT,
            (GL_INT | GL_SIGNED_NORMALIZED, ..) => GL_INT,
            (_, _, ..=8) => GL_UNSIGNED_BYTE,
            (_, _, ..=16) => GL_UNSIGNED_SHORT,
            _ => GL_UNSIGNED_INT,
        }
    }
}

fn surface_colour_attachment(gl: &Gl) -> u32 {
    match gl.profile.es {
        true => GL_BACK,
        false if gl.uint(GL_DOUBLEBUFFER) != 0 => GL_BACK_LEFT,
        false => GL_FRONT_LEFT,
    }
}
