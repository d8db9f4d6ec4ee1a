//! Which layer of a texture a framebuffer has. Mesa answers 0 for arrays of cube maps, of lines and of multisampled
//! images.

use retake_gl_driver::Gl;
use retake_gl_driver::framebuffers::Image;
use retake_gl_schema::abi::Words;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Command, id, raise};
use std::collections::BTreeMap;

/// One context's: a texture and its layer, by framebuffer and attachment point.
#[derive(Default)]
pub struct Layers(BTreeMap<(u32, u32), (u32, u32)>);

pub fn watches(command: &Command) -> bool {
    matches!(
        command.canonical,
        id::glFramebufferTextureLayer | id::glNamedFramebufferTextureLayer | id::glDeleteFramebuffers
    )
}

impl Layers {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Call after each command that is watched.
    pub fn observe(&mut self, gl: &Gl, command: &Command, words: &Words) {
        let [first, point, texture, _, layer] = std::array::from_fn(|position| words[position] as u32);
        let framebuffer = match (command.canonical, first) {
            (id::glDeleteFramebuffers, count) => {
                // SAFETY: the driver has just read as many names.
                let names = unsafe { raise::array::<u32>(words[1], (count as i32).max(0) as usize) };
                let held = |name: u32| (name, 0)..=(name, u32::MAX);
                return names.into_iter().for_each(|name| self.0.extract_if(held(name), |_, _| true).for_each(drop));
            }
            (id::glNamedFramebufferTextureLayer, named) => named,
            (_, GL_READ_FRAMEBUFFER) => gl.known_uint(GL_READ_FRAMEBUFFER_BINDING),
            _ => gl.known_uint(GL_DRAW_FRAMEBUFFER_BINDING),
        };
        let points = match point {
            GL_DEPTH_STENCIL_ATTACHMENT => [GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT],
            _ => [point; 2],
        };
        self.0.extend(points.map(|point| ((framebuffer, point), (texture, layer))));
    }

    /// Corrects what the driver says is attached, given the target that a texture was made for.
    pub fn correct(&self, framebuffer: u32, point: u32, image: Image, target: u32) -> Image {
        let is_misreported =
            matches!(target, GL_TEXTURE_1D_ARRAY | GL_TEXTURE_CUBE_MAP_ARRAY | GL_TEXTURE_2D_MULTISAMPLE_ARRAY);
        match (image, self.0.get(&(framebuffer, point))) {
            (Image::Texture { name, level, layer: Some(0) }, Some(&(texture, layer)))
                if is_misreported && texture == name =>
            {
                Image::Texture { name, level, layer: Some(layer) }
            }
            _ => image,
        }
    }
}
