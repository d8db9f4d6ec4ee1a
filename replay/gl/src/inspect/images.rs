//! The images that a draw writes and reads, and their texels.

use crate::drawing::Drawing;
use crate::player::Player;
use retake_format::Catalog;
use retake_gl_driver::Gl;
use retake_gl_driver::bindings::bind_texture;
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::images::{Level, Plane};
use retake_gl_schema::constants::*;
use retake_gl_schema::{CATALOG, id};
use retake_replay::Error;
use retake_replay::inspect::{self, Texels};

const MAX_LEVELS: u32 = 16;

pub struct Bound {
    binding: String,
    image: Image,
    /// `GL_COLOR` or `GL_DEPTH` for a target; `None` for a texture, all of whose levels and layers can be read.
    aspect: Option<u32>,
}

pub fn targets(player: &Player) -> Result<Vec<Bound>, Error> {
    let gl = player.contexts.gl()?;
    let target = |binding: &str, image, aspect| Bound { binding: binding.to_owned(), image, aspect: Some(aspect) };
    if gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) == 0 {
        let depth =
            player.script.surfaces.get(&player.contexts.binding().draw).filter(|(shape, _)| shape.depth_bits > 0);
        let depth = depth.map(|_| target("depth", Image::Surface, GL_DEPTH));
        return Ok([target("window", Image::Surface, GL_COLOR)].into_iter().chain(depth).collect());
    }
    let buffers = Some(framebuffers::draw_buffers(gl)).filter(|buffers| !buffers.is_empty());
    let buffers =
        buffers.unwrap_or(vec![GL_COLOR_ATTACHMENT0]).into_iter().enumerate().filter(|(_, buffer)| *buffer != GL_NONE);
    let colours = buffers.filter_map(|(at, buffer)| {
        Some(target(&format!("colour {at}"), framebuffers::attached(gl, buffer)?, GL_COLOR))
    });
    Ok(colours
        .chain(framebuffers::attached(gl, GL_DEPTH_ATTACHMENT).map(|image| target("depth", image, GL_DEPTH)))
        .collect())
}

pub fn inputs(gl: &Gl, drawing: &Drawing) -> Vec<Bound> {
    let sampled = drawing.textures.iter().map(|texture| (format!("unit {}", texture.unit), texture.name));
    let stored = drawing.uniforms.iter().filter(|uniform| uniform.type_name().contains("IMAGE_")).map(|uniform| {
        let unit = uniform.value[0] as u32;
        (format!("image unit {unit}"), gl.uint_of(id::glGetIntegeri_v, &[GL_IMAGE_BINDING_NAME, unit]))
    });
    let bound =
        |(binding, name)| Bound { binding, image: Image::Texture { name, level: 0, layer: None }, aspect: None };
    sampled.chain(stored).filter(|(_, name)| *name != 0).map(bound).collect()
}

impl Bound {
    /// `None` for a texture that has no storage.
    pub fn describe(&self, player: &mut Player, id: u64) -> Result<Option<inspect::Image>, Error> {
        let surface = player.script.surfaces.get(&player.contexts.binding().draw).map(|(shape, _)| *shape);
        let found = player.contexts.in_twin(0, |copier| {
            let gl = &copier.gl;
            let Image::Texture { name, .. } = self.image else {
                return Some((Level::of_image(gl, self.image).or(surface)?, 1, 1));
            };
            let shape = Level::of_image(gl, self.image)?;
            let levels = (0..MAX_LEVELS)
                .map_while(|level| Level::of_image(gl, Image::Texture { name, level, layer: None }))
                .count();
            let faces = if bind_texture(gl, name)? == GL_TEXTURE_CUBE_MAP { 6 } else { 1 };
            Some(if self.aspect.is_some() { (shape, 1, 1) } else { (shape, levels as u32, shape.depth * faces) })
        })?;
        Ok(found.map(|(shape, levels, layers)| {
            let is_window = self.image == Image::Surface && self.aspect == Some(GL_COLOR);
            let name = CATALOG.enumerant("InternalFormat", shape.internal_format.into()).filter(|_| !is_window);
            let format = name.map_or_else(|| format!("{:?} bits", shape.colour), str::to_owned);
            let (binding, is_target) = (self.binding.clone(), self.aspect.is_some());
            inspect::Image { id, binding, is_target, format, width: shape.width, height: shape.height, levels, layers }
        }))
    }

    /// A target, for telling which of its pixels change.
    pub fn read_to_compare(&self, player: &mut Player) -> Result<Option<Plane>, Error> {
        match (self.image, self.aspect) {
            (Image::Surface, _) | (_, None) => self.read(player, 0, 0),
            (image, Some(aspect)) => player.contexts.in_twin(0, |copier| copier.comparable(image, aspect)),
        }
    }

    pub fn read(&self, player: &mut Player, level: u32, layer: u32) -> Result<Option<Plane>, Error> {
        let surface = player.contexts.binding().draw;
        let (width, height) = player.contexts.surface_size(surface);
        player.contexts.in_twin(surface, |copier| match (self.image, self.aspect) {
            (Image::Texture { name, .. }, None) => copier.sampled(name, level, layer),
            (Image::Surface, aspect) => copier.surface(width, height, aspect?),
            (image, aspect) => copier.resolved(image, aspect?),
        })
    }
}

pub fn top_down(plane: &Plane) -> Vec<u8> {
    plane.bytes.rchunks((plane.bytes.len() / plane.height.max(1) as usize).max(1)).collect::<Vec<_>>().concat()
}

pub fn texels(plane: &Plane) -> Texels {
    let bytes = top_down(plane);
    let words = bytes.as_chunks().0.iter().copied();
    let values: Vec<f32> = match plane.data_type {
        GL_FLOAT => words.map(f32::from_ne_bytes).collect(),
        GL_INT => words.map(|word| i32::from_ne_bytes(word) as f32).collect(),
        GL_UNSIGNED_INT => words.map(|word| u32::from_ne_bytes(word) as f32).collect(),
        _ => bytes.iter().map(|byte| f32::from(*byte) / 255.0).collect(),
    };
    let grey = || values.iter().map(|value| [*value, *value, *value, 1.0]).collect();
    let rgba = if plane.aspect == GL_COLOR { values.as_chunks().0.to_vec() } else { grey() };
    Texels { width: plane.width, height: plane.height, rgba }
}
