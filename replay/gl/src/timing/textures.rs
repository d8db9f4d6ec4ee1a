//! The textures of a draw as a report names them, and as a probe samples them.

use crate::drawing::{self, Drawing};
use retake_format::Catalog;
use retake_gl_driver::Gl;
use retake_gl_driver::images::Level;
use retake_gl_schema::constants::*;
use retake_gl_schema::{CATALOG, call, id};
use retake_replay::demands::{Filter, Sampled, Texture};
use retake_replay::probes::SamplerKind;

const MAX_LABEL_BYTES: u32 = 200;
/// What the cost of a fetch depends on.
const PARAMETERS: [u32; 7] = [
    GL_TEXTURE_MIN_FILTER,
    GL_TEXTURE_MAG_FILTER,
    GL_TEXTURE_MAX_ANISOTROPY,
    GL_TEXTURE_COMPARE_MODE,
    GL_TEXTURE_WRAP_S,
    GL_TEXTURE_WRAP_T,
    GL_TEXTURE_WRAP_R,
];

/// One of the game's textures, with how a draw sampled it.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub context: u32,
    pub texture: u32,
    pub parameters: Vec<(u32, u32)>,
}

/// Adds those that a probe can sample to `sources`.
pub fn describe(gl: &Gl, context: u32, drawing: &Drawing, sources: &mut Vec<Source>) -> Vec<Sampled> {
    let (active, mut all) = (gl.uint(GL_ACTIVE_TEXTURE), Vec::new());
    for texture in &drawing.textures {
        gl.run(&call!(glActiveTexture(GL_TEXTURE0 + texture.unit)));
        let face = if texture.target == GL_TEXTURE_CUBE_MAP { GL_TEXTURE_CUBE_MAP_POSITIVE_X } else { texture.target };
        let base = gl.uint_of(id::glGetTexParameteriv, &[texture.target, GL_TEXTURE_BASE_LEVEL]);
        let Some(level) = Level::of_texture(gl, face, base) else { continue };
        let (getter, holder) = match gl.uint(GL_SAMPLER_BINDING) {
            0 => (id::glGetTexParameteriv, texture.target),
            sampler => (id::glGetSamplerParameteriv, sampler),
        };
        let values = PARAMETERS.map(|name| gl.uint_of(getter, &[holder, name]));
        let [minifying, _, anisotropy, comparing, ..] = values;

        let uniform =
            drawing.uniforms.iter().find(|it| it.type_name().contains("SAMPLER") && it.value[0] as u32 == texture.unit);
        let binding = uniform.map_or_else(|| fixed_name(texture.unit), |it| it.name.trim_end_matches("[0]").to_owned());
        let (label, _) = gl.text(id::glGetObjectLabel, &[GL_TEXTURE, texture.name], MAX_LABEL_BYTES);
        gl.take_error();
        let format = CATALOG.enumerant("InternalFormat", level.internal_format.into());
        let described = Texture {
            name: if label.is_empty() { binding.clone() } else { String::from_utf8_lossy(&label).into_owned() },
            format: format
                .map_or_else(|| format!("{:?} bits", level.colour), |name| name.trim_start_matches("GL_").into()),
            size: [level.width, level.height],
            layers: if face == texture.target { level.depth } else { 6 },
            bytes_per_texel: bytes_per_texel(gl, face, base, &level),
            filter: Filter::of(
                matches!(minifying, GL_LINEAR | GL_LINEAR_MIPMAP_NEAREST | GL_LINEAR_MIPMAP_LINEAR),
                minifying == GL_LINEAR_MIPMAP_LINEAR,
            ),
            has_mipmaps: minifying >= GL_NEAREST_MIPMAP_NEAREST && Level::of_texture(gl, face, base + 1).is_some(),
            anisotropy: anisotropy.max(1),
        };
        let source =
            Source { context, texture: texture.name, parameters: PARAMETERS.into_iter().zip(values).collect() };
        let number = sources.iter().position(|known| *known == source).unwrap_or_else(|| {
            sources.push(source);
            sources.len() - 1
        });
        let kind = kind(texture, comparing != GL_NONE && level.depth_bits > 0);
        all.push(Sampled { binding, texture: described, source: kind.map(|kind| (number, kind)) });
    }
    gl.run_all([&call!(glActiveTexture(active))]);
    all
}

/// What a fixed-function unit is called, in reports and in the shader that stands for it.
pub fn fixed_name(unit: u32) -> String {
    format!("unit_{unit}")
}

fn kind(texture: &drawing::Texture, compares: bool) -> Option<SamplerKind> {
    Some(match (texture.target, compares) {
        (GL_TEXTURE_2D, true) => SamplerKind::Shadow,
        (GL_TEXTURE_2D_ARRAY, true) => SamplerKind::LayeredShadow,
        _ if compares || !texture.is_plain => return None,
        (GL_TEXTURE_2D, _) => SamplerKind::Flat,
        (GL_TEXTURE_2D_ARRAY, _) => SamplerKind::Layered,
        (GL_TEXTURE_3D, _) => SamplerKind::Volume,
        (GL_TEXTURE_CUBE_MAP, _) => SamplerKind::Cube,
        _ => return None,
    })
}

fn bytes_per_texel(gl: &Gl, face: u32, base: u32, level: &Level) -> f64 {
    if !level.compressed {
        let bits = level.colour.iter().sum::<u32>() + level.luminance + level.intensity + level.depth_bits;
        return f64::from(bits) / 8.0;
    }
    // OpenGL ES does not tell, which leaves these bytes uncounted.
    let bytes = gl.uint_of(id::glGetTexLevelParameteriv, &[face, base, GL_TEXTURE_COMPRESSED_IMAGE_SIZE]);
    f64::from(bytes) / (level.pixels() as f64 * f64::from(level.depth))
}
