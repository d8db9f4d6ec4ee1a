//! The images that a draw writes and reads, and their texels.

use super::keys;
use crate::drawing::{Drawing, Texture};
use crate::player::Player;
use retake_format::Catalog;
use retake_gl_driver::Gl;
use retake_gl_driver::bindings::bind_texture;
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::images::{Level, Plane};
use retake_gl_schema::constants::*;
use retake_gl_schema::{CATALOG, call, id};
use retake_replay::Error;
use retake_replay::inspect::{self, Resource, Texels};

const MAX_LEVELS: u32 = 16;

pub struct Bound {
    pub binding: String,
    pub image: Image,
    /// That of a target; `None` for a texture, all of whose levels and layers can be read.
    pub aspect: Option<u32>,
    pub is_stored_to: bool,
    /// What the shader calls it.
    variable: Option<String>,
    /// The target that it is sampled through, and how.
    sampling: Option<(u32, String)>,
}

pub fn targets(player: &Player) -> Result<Vec<Bound>, Error> {
    let gl = player.contexts.gl()?;
    let target = Bound::target;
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

pub fn stencil(player: &Player) -> Result<Option<Bound>, Error> {
    let gl = player.contexts.gl()?;
    let window =
        player.script.surfaces.get(&player.contexts.binding().draw).filter(|(shape, _)| shape.stencil_bits > 0);
    let image = match gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) {
        0 => window.map(|_| Image::Surface),
        _ => framebuffers::attached(gl, GL_STENCIL_ATTACHMENT),
    };
    Ok(image.map(|image| Bound::target("stencil", image, GL_STENCIL)))
}

pub fn inputs(gl: &Gl, drawing: &Drawing) -> Vec<Bound> {
    let texture = |binding: String, name: u32| Bound {
        aspect: None,
        ..Bound::target(&binding, Image::Texture { name, level: 0, layer: None }, GL_COLOR)
    };
    let sampled = drawing.textures.iter().map(|own| {
        let is_its =
            |it: &&crate::drawing::Uniform| it.type_name().contains("SAMPLER") && it.value[0] as u32 == own.unit;
        let variable = drawing.uniforms.iter().find(is_its).map(|uniform| uniform.name.clone());
        Bound {
            variable,
            sampling: Some((own.target, sampler(gl, own))),
            ..texture(format!("unit {}", own.unit), own.name)
        }
    });
    let stored =
        drawing.uniforms.iter().filter(|uniform| uniform.type_name().contains("IMAGE_")).filter_map(|uniform| {
            let unit = uniform.value[0] as u32;
            let [name, access] =
                [GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_ACCESS].map(|it| gl.uint_of(id::glGetIntegeri_v, &[it, unit]));
            let (variable, is_stored_to) = (Some(uniform.name.clone()), access != GL_READ_ONLY);
            (name != 0).then(|| Bound { variable, is_stored_to, ..texture(format!("image unit {unit}"), name) })
        });
    sampled.chain(stored).collect()
}

/// Its filters and wrap modes, in words.
fn sampler(gl: &Gl, texture: &Texture) -> String {
    let active = gl.uint(GL_ACTIVE_TEXTURE);
    gl.run(&call!(glActiveTexture(GL_TEXTURE0 + texture.unit)));
    let (getter, holder) = match gl.uint(GL_SAMPLER_BINDING) {
        0 => (id::glGetTexParameteriv, texture.target),
        sampler => (id::glGetSamplerParameteriv, sampler),
    };
    let value = |pname: u32| gl.uint_of(getter, &[holder, pname]);
    let word = |group: &str, pname: u32| {
        let name = CATALOG.enumerant(group, value(pname).into()).unwrap_or("unknown");
        name.trim_start_matches("GL_").to_lowercase().replace('_', " ")
    };
    let filters = [word("TextureMinFilter", GL_TEXTURE_MIN_FILTER), word("TextureMagFilter", GL_TEXTURE_MAG_FILTER)];
    let wraps = [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T].map(|pname| word("TextureWrapMode", pname));
    let compares = value(GL_TEXTURE_COMPARE_MODE) != GL_NONE;
    let text = inspect::sampler_text(filters, wraps, value(GL_TEXTURE_MAX_ANISOTROPY), compares);
    gl.run_all([&call!(glActiveTexture(active))]);
    text
}

impl Bound {
    pub fn target(binding: &str, image: Image, aspect: u32) -> Self {
        Self {
            binding: binding.to_owned(),
            image,
            aspect: Some(aspect),
            is_stored_to: false,
            variable: None,
            sampling: None,
        }
    }

    /// With the numbers of its levels and layers.
    fn shape(&self, player: &mut Player) -> Result<Option<(Level, u32, u32)>, Error> {
        let surface = player.script.surfaces.get(&player.contexts.binding().draw).map(|(shape, _)| *shape);
        player.contexts.in_twin(0, |copier| {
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
        })
    }

    fn format(&self, shape: &Level) -> String {
        let [red, green, blue, alpha] = shape.colour;
        match (self.image, self.aspect) {
            (Image::Surface, Some(GL_COLOR)) if [green, blue, alpha] == [red; 3] => format!("RGBA{red}"),
            (Image::Surface, Some(GL_COLOR)) if [green, blue, alpha] == [red, red, 0] => format!("RGB{red}"),
            (Image::Surface, Some(GL_COLOR)) => format!("{:?} bits", shape.colour),
            (Image::Surface, _) if shape.stencil_bits > 0 => {
                format!("DEPTH{}_STENCIL{}", shape.depth_bits, shape.stencil_bits)
            }
            (Image::Surface, _) => format!("DEPTH{}", shape.depth_bits),
            _ => CATALOG
                .enumerant("InternalFormat", shape.internal_format.into())
                .map_or_else(|| format!("{:?} bits", shape.colour), str::to_owned),
        }
    }

    /// `None` for a texture that has no storage.
    pub fn describe(&self, player: &mut Player, id: u64) -> Result<Option<inspect::Image>, Error> {
        Ok(self.shape(player)?.map(|(shape, levels, layers)| inspect::Image {
            id,
            binding: self.binding.clone(),
            is_target: self.aspect.is_some(),
            format: self.format(&shape),
            width: shape.width,
            height: shape.height,
            levels,
            layers,
            slice: keys::slice(player, self.image, self.aspect.unwrap_or(GL_COLOR)),
            variable: self.variable.clone(),
            is_stored_to: self.is_stored_to,
            sampler: self.sampling.as_ref().map(|(_, text)| text.clone()),
        }))
    }

    /// All of the image, with no name yet. `None` for a texture that has no storage.
    pub fn resource(&self, player: &mut Player) -> Result<Option<Resource>, Error> {
        let whole = match self.image {
            Image::Texture { name, .. } => Image::Texture { name, level: 0, layer: None },
            other => other,
        };
        Ok(Self { aspect: None, ..Self::target("", whole, GL_COLOR) }.shape(player)?.map(|(shape, levels, layers)| {
            let is_depth = self.image != Image::Surface || self.aspect != Some(GL_COLOR);
            let colour = if self.image == Image::Surface && is_depth { 0 } else { shape.colour.iter().sum() };
            let bits = colour
                + shape.luminance
                + shape.intensity
                + if is_depth { shape.depth_bits + shape.stencil_bits } else { 0 };
            // Drivers report the bits that a compressed texel unpacks to.
            let bits = if shape.compressed { if shape.colour[3] > 1 { 8 } else { 4 } } else { bits };
            let (samples, texels) = (shape.samples.max(1), shape.pixels() as u64 * u64::from(layers));
            let bytes = (0..levels).map(|level| texels >> (2 * level)).sum::<u64>() * u64::from(samples * bits) / 8;
            let format = self.format(&shape).trim_start_matches("GL_").to_owned();
            Resource {
                format,
                size: [shape.width, shape.height, layers],
                levels,
                samples,
                bytes,
                ..Resource::default()
            }
        }))
    }

    pub fn is_volume(&self) -> bool {
        self.sampling.as_ref().is_some_and(|(target, _)| *target == GL_TEXTURE_3D)
    }

    pub fn texels(&self, player: &mut Player, level: u32, layer: u32) -> Result<Texels, Error> {
        let plane = self.read(player, level, layer)?;
        Ok(texels(&plane.ok_or_else(|| Error::Request("the driver would not read the image back".into()))?))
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
        _ if plane.aspect == GL_STENCIL => bytes.iter().copied().map(f32::from).collect(),
        _ => bytes.iter().map(|byte| f32::from(*byte) / 255.0).collect(),
    };
    let grey = || values.iter().map(|value| [*value, *value, *value, 1.0]).collect();
    let rgba = if plane.aspect == GL_COLOR { values.as_chunks().0.to_vec() } else { grey() };
    Texels { width: plane.width, height: plane.height, rgba }
}
