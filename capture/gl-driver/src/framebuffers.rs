//! What is attached to a framebuffer.

use crate::Gl;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, call, id};

/// One two-dimensional image that can be drawn to, by the driver's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Image {
    /// The default framebuffer.
    Surface,
    Renderbuffer(u32),
    /// `layer` counts a cube map's faces too. With `None`, all layers are attached.
    Texture {
        name: u32,
        level: u32,
        layer: Option<u32>,
    },
}

/// The target that drawing goes to, in a context that may be too old to tell it from reading.
pub fn draw_target(gl: &Gl) -> u32 {
    if gl.has(id::glBlitFramebuffer) { GL_DRAW_FRAMEBUFFER } else { GL_FRAMEBUFFER }
}

/// Runs `work` with the framebuffer bound for drawing and reading, and then puts the bindings back.
pub fn with_bound<T>(gl: &Gl, framebuffer: u32, work: impl FnOnce() -> T) -> T {
    let (draw, read) = (gl.uint(GL_DRAW_FRAMEBUFFER_BINDING), gl.int(GL_READ_FRAMEBUFFER_BINDING));
    gl.run(&call!(glBindFramebuffer(GL_FRAMEBUFFER, framebuffer)));
    let result = work();
    gl.run(&call!(glBindFramebuffer(GL_FRAMEBUFFER, draw)));
    gl.run_all(&read.map(|read| call!(glBindFramebuffer(GL_READ_FRAMEBUFFER, read))));
    result
}

/// What the framebuffer object being drawn to has at an attachment point.
pub fn attached(gl: &Gl, attachment: u32) -> Option<Image> {
    let get = |pname: u32| gl.uint_of(id::glGetFramebufferAttachmentParameteriv, &[draw_target(gl), attachment, pname]);
    let name = || get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    match get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
        GL_RENDERBUFFER => Some(Image::Renderbuffer(name())),
        GL_TEXTURE => {
            let face = get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE).checked_sub(GL_TEXTURE_CUBE_MAP_POSITIVE_X);
            let layer = face.unwrap_or_else(|| get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER));
            let layer = (get(GL_FRAMEBUFFER_ATTACHMENT_LAYERED) == 0).then_some(layer);
            Some(Image::Texture { name: name(), level: get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL), layer })
        }
        _ => None,
    }
}

pub fn all_attached(gl: &Gl) -> Vec<(u32, Image)> {
    let colours = (0..gl.uint(GL_MAX_COLOR_ATTACHMENTS).max(1)).map(|index| GL_COLOR_ATTACHMENT0 + index);
    let points = colours.chain([GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT]);
    points.filter_map(|point| Some((point, attached(gl, point)?))).collect()
}

/// The call that attaches an image. `texture_target` is the target that a texture was made for.
pub fn attach_call(target: u32, attachment: u32, image: Image, texture_target: u32) -> Option<Call> {
    Some(match image {
        Image::Surface => return None,
        Image::Renderbuffer(name) => call!(glFramebufferRenderbuffer(target, attachment, GL_RENDERBUFFER, name)),
        Image::Texture { name, level, layer: None } => call!(glFramebufferTexture(target, attachment, name, level)),
        Image::Texture { name, level, layer: Some(layer) } => match texture_target {
            GL_TEXTURE_1D => call!(glFramebufferTexture1D(target, attachment, texture_target, name, level)),
            GL_TEXTURE_2D | GL_TEXTURE_RECTANGLE | GL_TEXTURE_2D_MULTISAMPLE => {
                call!(glFramebufferTexture2D(target, attachment, texture_target, name, level))
            }
            GL_TEXTURE_CUBE_MAP => {
                call!(glFramebufferTexture2D(
                    target,
                    attachment,
                    GL_TEXTURE_CUBE_MAP_POSITIVE_X.wrapping_add(layer),
                    name,
                    level
                ))
            }
            _ => call!(glFramebufferTextureLayer(target, attachment, name, level, layer)),
        },
    })
}

/// Gives the bound framebuffer object a new, square RGBA8 renderbuffer, and leaves that bound.
pub fn attach_canvas(gl: &Gl, side: u32) -> u32 {
    let image = gl.generate(id::glGenRenderbuffers);
    gl.run_all(&[
        call!(glBindRenderbuffer(GL_RENDERBUFFER, image)),
        call!(glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, side, side)),
        call!(glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image)),
    ]);
    image
}

/// Where the bound framebuffer's colour outputs go, without the unused ones at the end.
pub fn draw_buffers(gl: &Gl) -> Vec<u32> {
    let mut buffers: Vec<u32> =
        (0..gl.uint(GL_MAX_DRAW_BUFFERS).min(16)).map(|index| gl.uint(GL_DRAW_BUFFER0 + index)).collect();
    while buffers.len() > 1 && buffers.last() == Some(&GL_NONE) {
        buffers.pop();
    }
    buffers
}

/// The first colour image being drawn to, or else the depth image, with its aspect.
pub fn first_target(gl: &Gl) -> Option<(Image, u32)> {
    if gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) == 0 {
        return Some((Image::Surface, GL_COLOR));
    }
    let buffers = Some(draw_buffers(gl)).filter(|buffers| !buffers.is_empty()).unwrap_or(vec![GL_COLOR_ATTACHMENT0]);
    let colour = buffers.into_iter().filter(|buffer| *buffer != GL_NONE).find_map(|buffer| attached(gl, buffer));
    colour.map(|image| (image, GL_COLOR)).or_else(|| Some((attached(gl, GL_DEPTH_ATTACHMENT)?, GL_DEPTH)))
}
