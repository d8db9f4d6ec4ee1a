//! Textures and samplers.

use super::renderbuffers::add_samples;
use super::{Recipe, generate};
use crate::record::Recorder;
use crate::shadow;
use retake_gl_driver::Gl;
use retake_gl_driver::bindings::{TEXTURE_TARGETS, bind_texture};
use retake_gl_driver::framebuffers::Image;
use retake_gl_driver::images::{ImageCopier, Level, Transfer};
use retake_gl_driver::state::{Baseline, pixels, textures};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Class, Part, Value, call, id};

/// Enough for a texture 32,768 texels wide.
const MAX_LEVELS: u32 = 16;

/// One defined level, or one face of a cube map's level.
#[derive(Clone, Copy, PartialEq)]
struct Face {
    target: u32,
    level: u32,
    shape: Level,
}

fn dimensions(target: u32) -> u32 {
    match target {
        GL_TEXTURE_1D => 1,
        GL_TEXTURE_3D | GL_TEXTURE_2D_ARRAY | GL_TEXTURE_CUBE_MAP_ARRAY | GL_TEXTURE_2D_MULTISAMPLE_ARRAY => 3,
        _ => 2,
    }
}

fn faces(gl: &Gl, target: u32) -> Vec<Face> {
    let targets = match target {
        GL_TEXTURE_CUBE_MAP => GL_TEXTURE_CUBE_MAP_POSITIVE_X..=GL_TEXTURE_CUBE_MAP_NEGATIVE_Z,
        _ => target..=target,
    };
    let all = (0..MAX_LEVELS).flat_map(|level| targets.clone().map(move |target| (target, level)));
    let defined =
        all.filter_map(|(target, level)| Some(Face { target, level, shape: Level::of_texture(gl, target, level)? }));
    if target == GL_TEXTURE_BUFFER { Vec::new() } else { defined.collect() }
}

/// Defines a face of a mutable texture, with its data if it is compressed: some such formats cannot be updated.
fn define(gl: &Gl, Face { target, level, shape }: Face, compressed: Option<Vec<u8>>) -> Call {
    let Level { width, height, depth, border, .. } = shape;
    let Transfer { format, data_type } = shape.transfer(gl.profile.es);
    // Left without a size, the driver would choose one afresh from the type.
    let internal = match (shape.internal_format, shape.depth_bits) {
        (GL_DEPTH_COMPONENT, 24) if !gl.profile.es => GL_DEPTH_COMPONENT24,
        (internal, _) => internal,
    };
    match (dimensions(target), compressed) {
        (1, Some(data)) => call!(glCompressedTexImage1D(target, level, internal, width, border, data.len(), data)),
        (2, Some(data)) => {
            call!(glCompressedTexImage2D(target, level, internal, width, height, border, data.len(), data))
        }
        (_, Some(data)) => {
            call!(glCompressedTexImage3D(target, level, internal, width, height, depth, border, data.len(), data))
        }
        (1, None) => call!(glTexImage1D(target, level, internal, width, border, format, data_type, Value::Null)),
        (2, None) => {
            call!(glTexImage2D(target, level, internal, width, height, border, format, data_type, Value::Null))
        }
        (_, None) => {
            call!(glTexImage3D(target, level, internal, width, height, depth, border, format, data_type, Value::Null))
        }
    }
}

fn upload(gl: &Gl, Face { target, level, shape }: Face, data: Vec<u8>) -> Call {
    let Level { width, height, depth, internal_format: internal, .. } = shape;
    let Transfer { format, data_type } = shape.transfer(gl.profile.es);
    let x = -i64::from(shape.border);
    let (y, z) = (if target == GL_TEXTURE_1D_ARRAY { 0 } else { x }, if target == GL_TEXTURE_3D { x } else { 0 });
    match (dimensions(target), shape.compressed) {
        (1, true) => call!(glCompressedTexSubImage1D(target, level, 0, width, internal, data.len(), data)),
        (2, true) => call!(glCompressedTexSubImage2D(target, level, 0, 0, width, height, internal, data.len(), data)),
        (_, true) => {
            call!(glCompressedTexSubImage3D(target, level, 0, 0, 0, width, height, depth, internal, data.len(), data))
        }
        (1, false) => call!(glTexSubImage1D(target, level, x, width, format, data_type, data)),
        (2, false) => call!(glTexSubImage2D(target, level, x, y, width, height, format, data_type, data)),
        (_, false) => call!(glTexSubImage3D(target, level, x, y, z, width, height, depth, format, data_type, data)),
    }
}

/// The one call that allocates an immutable or a multisample texture.
fn allocate(gl: &Gl, target: u32, faces: &[Face]) -> Option<Call> {
    let Level { width, height, depth, samples, internal_format: internal, .. } = faces.first()?.shape;
    let immutable = gl.uint_of(id::glGetTexParameteriv, &[target, GL_TEXTURE_IMMUTABLE_FORMAT]) != 0;
    let levels = faces.last()?.level + 1;
    let fixed = || gl.uint_of(id::glGetTexLevelParameteriv, &[target, 0, GL_TEXTURE_FIXED_SAMPLE_LOCATIONS]);
    Some(match (dimensions(target), samples, immutable) {
        (_, 0, false) => return None,
        (1, 0, true) => call!(glTexStorage1D(target, levels, internal, width)),
        (2, 0, true) => call!(glTexStorage2D(target, levels, internal, width, height)),
        (_, 0, true) => call!(glTexStorage3D(target, levels, internal, width, height, depth)),
        (2, _, true) => call!(glTexStorage2DMultisample(target, samples, internal, width, height, fixed())),
        (_, _, true) => call!(glTexStorage3DMultisample(target, samples, internal, width, height, depth, fixed())),
        (2, _, false) => call!(glTexImage2DMultisample(target, samples, internal, width, height, fixed())),
        (_, _, false) => call!(glTexImage3DMultisample(target, samples, internal, width, height, depth, fixed())),
    })
}

fn attach_buffer(gl: &Gl) -> Option<Call> {
    let get = |pname: u32| gl.uint_of(id::glGetTexLevelParameteriv, &[GL_TEXTURE_BUFFER, 0, pname]);
    let buffer = Some(get(GL_TEXTURE_BUFFER_DATA_STORE_BINDING)).filter(|buffer| *buffer != 0)?;
    let (format, offset, size) =
        (get(GL_TEXTURE_INTERNAL_FORMAT), get(GL_TEXTURE_BUFFER_OFFSET), get(GL_TEXTURE_BUFFER_SIZE));
    let exists = retake_gl_driver::buffers::exists(gl, buffer);
    // A texture of the whole buffer follows it when it is resized.
    let whole =
        offset == 0 && (size == 0 || !exists || size as usize == retake_gl_driver::buffers::describe(gl, buffer).size);
    Some(match whole {
        true => call!(glTexBuffer(GL_TEXTURE_BUFFER, format, buffer)),
        false => call!(glTexBufferRange(GL_TEXTURE_BUFFER, format, buffer, offset, size)),
    })
}

/// The parameters of a new texture. This leaves the target with nothing bound.
fn default_parameters(gl: &Gl, target: u32) -> Baseline {
    let fresh = gl.generate(id::glGenTextures);
    gl.run(&call!(glBindTexture(target, fresh)));
    let defaults = Baseline::new(&textures::texture(gl, target));
    gl.delete(id::glDeleteTextures, fresh);
    defaults
}

/// The texture bound to `target`, given the texels of each of its faces. `shadowed` stands in for compressed ones that
/// could not be read.
fn assemble(
    gl: &Gl,
    name: u32,
    target: u32,
    texels: Vec<(Face, Option<Vec<u8>>)>,
    shadowed: &[Call],
    defaults: &Baseline,
) -> Recipe {
    let bind = || call!(glBindTexture(target, name));
    let faces: Vec<Face> = texels.iter().map(|(face, _)| *face).collect();
    let allocation = if target == GL_TEXTURE_BUFFER { attach_buffer(gl) } else { allocate(gl, target, &faces) };
    let is_mutable = allocation.is_none();
    let mut storage: Vec<Call> =
        (name != 0).then(|| generate(id::glGenTextures, name)).into_iter().chain([bind()]).chain(allocation).collect();
    let (mut uploads, mut gaps) = (Vec::new(), Vec::new());
    let is_shadowed = !shadowed.is_empty() && texels.iter().any(|(face, data)| face.shape.compressed && data.is_none());
    for (face, data) in texels.into_iter().filter(|(face, _)| face.shape.samples == 0) {
        match data {
            _ if face.shape.compressed && is_shadowed => {}
            Some(data) if is_mutable && face.shape.compressed => storage.push(define(gl, face, Some(data))),
            data => {
                storage.extend((is_mutable && !face.shape.compressed).then(|| define(gl, face, None)));
                match data {
                    Some(data) => uploads.push(upload(gl, face, data)),
                    None => gaps.push(format!(
                        "the driver would not read its texels, of format {:#x}",
                        face.shape.internal_format
                    )),
                }
            }
        }
    }
    if is_shadowed {
        storage.extend_from_slice(shadowed);
    }
    if !uploads.is_empty() {
        uploads.splice(..0, [bind(), call!(glPixelStorei(GL_UNPACK_ALIGNMENT, 1))]);
        uploads.push(call!(glPixelStorei(GL_UNPACK_ALIGNMENT, 4)));
    }
    let settings = [bind()].into_iter().chain(defaults.changes(textures::texture(gl, target)));
    Recipe { gaps, ..Recipe::default() }
        .with(Part::Storage, storage)
        .with(Part::Contents, uploads)
        .with(Part::Settings, settings)
}

fn read_with(copier: &mut ImageCopier, name: u32, target: u32, shadowed: Option<&shadow::Texture>) -> Recipe {
    let defaults = default_parameters(&copier.gl, target);
    let bind = call!(glBindTexture(target, name));
    copier.gl.run(&bind);
    if let Some(view) = shadowed.and_then(|known| known.view.clone()) {
        let settings = [bind].into_iter().chain(defaults.changes(textures::texture(&copier.gl, target)));
        return Recipe::default()
            .with(Part::Storage, [generate(id::glGenTextures, name), view])
            .with(Part::Settings, settings);
    }
    let faces = faces(&copier.gl, target);
    let mut read = |face: Face| match face.shape {
        Level { samples: 1.., .. } => None,
        shape if copier.gl.profile.es && shape.compressed => copier.copy_blocks(name, face.target, face.level, &shape),
        shape if copier.gl.profile.es => copier.fetch_level(name, face.target, face.level, &shape),
        shape => shape.download(&copier.gl, face.target, face.level),
    };
    let texels = faces.iter().map(|face| (*face, read(*face))).collect();
    copier.gl.run(&bind);
    let mut recipe =
        assemble(&copier.gl, name, target, texels, shadowed.map_or(&[], |known| &known.compressed), &defaults);
    for shape in faces.iter().map(|face| face.shape).filter(|shape| shape.samples > 0) {
        for layer in 0..shape.depth {
            add_samples(copier, &mut recipe, target, Image::Texture { name, level: 0, layer: Some(layer) }, &shape);
        }
    }
    if target == GL_TEXTURE_EXTERNAL_OES || !copier.gl.has(id::glGetTexLevelParameteriv) {
        recipe.gaps.push("an external texture, or any texture before ES 3.1, cannot be read back".into());
    }
    copier.gl.run(&call!(glBindTexture(target, 0)));
    Recipe { flat: flat_shape(target, &faces), ..recipe }
}

fn flat_shape(target: u32, faces: &[Face]) -> Option<Level> {
    let is_flat =
        faces.len() == 1 && matches!(target, GL_TEXTURE_2D | GL_TEXTURE_RECTANGLE | GL_TEXTURE_2D_MULTISAMPLE);
    is_flat.then(|| faces[0].shape)
}

pub fn sampler(gl: &Gl, name: u32) -> Option<Recipe> {
    gl.is(&call!(glIsSampler(name))).filter(|exists| *exists)?;
    let fresh = gl.generate(id::glGenSamplers);
    let mut defaults = textures::sampler(gl, fresh);
    gl.delete(id::glDeleteSamplers, fresh);
    defaults
        .iter_mut()
        .flat_map(|setting| &mut setting.calls)
        .for_each(|call| call.args[0] = Value::Handle(name.into()));
    let parameters = Baseline::new(&defaults).changes(textures::sampler(gl, name));
    Some(Recipe::default().with(Part::Storage, [generate(id::glGenSamplers, name)].into_iter().chain(parameters)))
}

impl Recorder<'_> {
    pub(super) fn texture(&mut self, name: u32) -> Option<Recipe> {
        self.gl.is(&call!(glIsTexture(name))).filter(|exists| *exists)?;
        let shadowed = self.shadow.textures.get(&name);
        let (target, recipe) = self.read_in_place(name).or_else(|| {
            self.with_copier(|copier| {
                let target = bind_texture(&copier.gl, name)?;
                Some((target, read_with(copier, name, target, shadowed)))
            })?
        })?;
        self.capture.texture_targets.insert((self.context.group, name), target);
        Some(recipe)
    }

    /// Reads a texture that takes no drawing in the program's own context. Going to the helper and back waits for the
    /// GPU and the window system, which a frame of thousands of textures cannot afford.
    fn read_in_place(&mut self, name: u32) -> Option<(u32, Recipe)> {
        let (gl, is_view) = (self.gl, self.shadow.textures.get(&name).is_some_and(|known| known.view.is_some()));
        (!gl.profile.es && self.context.list.is_none() && !is_view).then_some(())?;
        let (target, previous) =
            TEXTURE_TARGETS.into_iter().take_while(|it| it.0 != GL_TEXTURE_BUFFER).find_map(|(target, binding)| {
                let previous = gl.int(binding)?;
                gl.succeeds(&call!(glBindTexture(target, name))).then_some((target, previous))
            })?;
        let defaults = self.joined().texture_defaults.entry(target).or_insert_with(|| default_parameters(gl, target));
        gl.run(&call!(glBindTexture(target, name)));
        let faces = faces(gl, target);
        let download = || faces.iter().map(|face| (*face, face.shape.download(gl, face.target, face.level))).collect();
        let recipe = assemble(gl, name, target, pixels::with_neutral_state(gl, download), &[], defaults);
        gl.run(&call!(glBindTexture(target, previous)));
        Some((target, Recipe { flat: flat_shape(target, &faces), ..recipe }))
    }

    /// Texture 0 is each context's own, so it is read in the program's.
    pub(super) fn save_default_textures(&mut self) {
        let gl = self.gl;
        for (target, bound) in
            TEXTURE_TARGETS.into_iter().filter_map(|(target, binding)| Some((target, gl.int(binding)?)))
        {
            if target == GL_TEXTURE_EXTERNAL_OES {
                continue;
            }
            let defaults = default_parameters(gl, target);
            let faces = faces(gl, target);
            let mut recipe = if gl.profile.es && !faces.is_empty() {
                // ES can read it only by drawing. Mesa does share it, which the same faces in the helper show.
                let shadowed = self.shadow.textures.get(&0);
                let shared = self.with_copier(|copier| {
                    copier.gl.run(&call!(glBindTexture(target, 0)));
                    (self::faces(&copier.gl, target) == faces).then(|| read_with(copier, 0, target, shadowed))
                });
                shared.flatten().unwrap_or_else(|| {
                    assemble(gl, 0, target, faces.iter().map(|face| (*face, None)).collect(), &[], &defaults)
                })
            } else {
                let download =
                    || faces.iter().map(|face| (*face, face.shape.download(gl, face.target, face.level))).collect();
                let texels = if faces.is_empty() { Vec::new() } else { pixels::with_neutral_state(gl, download) };
                assemble(gl, 0, target, texels, &[], &defaults)
            };
            gl.run_all([&call!(glBindTexture(target, bound))]);
            // A part that only binds has nothing to say.
            recipe.parts.retain(|(_, calls)| calls.len() > 1);
            self.write_recipe(Class::DefaultTexture, target, recipe);
        }
    }
}
