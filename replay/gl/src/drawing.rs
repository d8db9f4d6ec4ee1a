//! What the current context would draw with: its shaders as they were linked, their uniforms, and its textures.

use crate::player::Player;
use retake_format::{Catalog, EventKind};
use retake_gl_driver::Gl;
use retake_gl_driver::bindings::bound_texture;
use retake_gl_driver::subroutines::program_at;
use retake_gl_schema::constants::*;
use retake_gl_schema::{CATALOG, Value, call, id};
use retake_replay::listing::Stage;
use retake_replay::{Error, glsl};
use std::rc::Rc;

const MAX_NAME_BYTES: u32 = 1024;
/// In the order that they run.
pub const STAGES: [(u32, &str); 6] = [
    (GL_VERTEX_SHADER, "vertex"),
    (GL_TESS_CONTROL_SHADER, "tessellation control"),
    (GL_TESS_EVALUATION_SHADER, "tessellation evaluation"),
    (GL_GEOMETRY_SHADER, "geometry"),
    (GL_FRAGMENT_SHADER, "fragment"),
    (GL_COMPUTE_SHADER, "compute"),
];
/// By how the name of a sampler's type goes on after "SAMPLER_"; longer names first.
const SAMPLER_TARGETS: [(&str, u32); 10] = [
    ("1D_ARRAY", GL_TEXTURE_1D_ARRAY),
    ("1D", GL_TEXTURE_1D),
    ("2D_MULTISAMPLE_ARRAY", GL_TEXTURE_2D_MULTISAMPLE_ARRAY),
    ("2D_MULTISAMPLE", GL_TEXTURE_2D_MULTISAMPLE),
    ("2D_ARRAY", GL_TEXTURE_2D_ARRAY),
    ("2D_RECT", GL_TEXTURE_RECTANGLE),
    ("2D", GL_TEXTURE_2D),
    ("3D", GL_TEXTURE_3D),
    ("CUBE_MAP_ARRAY", GL_TEXTURE_CUBE_MAP_ARRAY),
    ("CUBE", GL_TEXTURE_CUBE_MAP),
];
/// Of those that are enabled on a fixed-function unit, the first counts.
const FIXED_TARGETS: [u32; 5] =
    [GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_2D, GL_TEXTURE_1D];

pub struct ShaderStage {
    /// Such as `GL_VERTEX_SHADER`.
    pub kind: u32,
    pub program: u32,
    /// One for each shader object.
    pub sources: Vec<Rc<str>>,
}

impl ShaderStage {
    /// All of them as one text, with functions before the `main` that calls them.
    pub fn source(&self) -> String {
        let (mains, others): (Vec<&str>, Vec<&str>) =
            self.sources.iter().map(|source| &**source).partition(|source| source.contains("main"));
        [others, mains].concat().join("\n")
    }
}

/// The stage of a kind of shader.
pub fn stage_of(kind: u32) -> Option<Stage> {
    use Stage::{Compute, Fragment, Geometry, TessellationControl, TessellationEvaluation, Vertex};
    let stages = [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment, Compute];
    STAGES.iter().position(|(own, _)| *own == kind).map(|position| stages[position])
}

pub fn stage_kind(stage: Stage) -> Option<u32> {
    STAGES.iter().map(|(kind, _)| *kind).find(|kind| stage_of(*kind) == Some(stage))
}

/// One outside any block; of an array, its first element.
pub struct Uniform {
    pub name: String,
    pub data_type: u32,
    /// Unused components are 0.
    pub value: [f32; 16],
}

#[derive(Clone, Copy, PartialEq)]
pub struct Texture {
    pub unit: u32,
    pub target: u32,
    pub name: u32,
    /// See [`Uniform::is_plain_sampler`].
    pub is_plain: bool,
}

pub struct Drawing {
    /// Empty for fixed function and assembly programs.
    pub stages: Vec<ShaderStage>,
    pub uniforms: Vec<Uniform>,
    pub textures: Vec<Texture>,
}

impl Drawing {
    pub fn current(player: &Player) -> Result<Self, Error> {
        Self::with_stages(player, Self::all_stages(player)?)
    }

    /// With only the stages that the event runs. A program pipeline may hold both kinds.
    pub fn of_event(player: &Player, event: usize) -> Result<Self, Error> {
        Self::with_stages(player, Self::stages_of(player, event)?)
    }

    pub fn stages_of(player: &Player, event: usize) -> Result<Vec<ShaderStage>, Error> {
        let is_dispatch = player.script.work.outline.events[event].kind == EventKind::Dispatch;
        let mut stages = Self::all_stages(player)?;
        stages.retain(|stage| (stage.kind == GL_COMPUTE_SHADER) == is_dispatch);
        Ok(stages)
    }

    fn all_stages(player: &Player) -> Result<Vec<ShaderStage>, Error> {
        let gl = player.contexts.gl()?;
        let group = player.script.key(player.contexts.binding().context, retake_gl_schema::Class::Program, 0).0;
        let stage = |(kind, _): (u32, &str)| {
            let program = program_at(gl, kind);
            let own = player.linked.of(group, program)?.iter().filter(|(stage, _)| *stage == kind);
            let sources: Vec<_> = own.map(|(_, source)| Rc::clone(source)).collect();
            (!sources.is_empty()).then_some(ShaderStage { kind, program, sources })
        };
        Ok(STAGES.into_iter().filter_map(stage).collect())
    }

    fn with_stages(player: &Player, stages: Vec<ShaderStage>) -> Result<Self, Error> {
        let gl = player.contexts.gl()?;
        let uniforms: Vec<Uniform> = programs(&stages).into_iter().flat_map(|program| uniforms(gl, program)).collect();
        let is_fixed = gl.profile.fixed_function() && stages.iter().all(|stage| stage.kind != GL_FRAGMENT_SHADER);
        Ok(Self { textures: textures(gl, &uniforms, is_fixed), stages, uniforms })
    }

    /// Several, for a program pipeline.
    pub fn programs(&self) -> Vec<u32> {
        programs(&self.stages)
    }

    /// One of its shaders, as the context's compiler sees it.
    pub fn read(&self, gl: &Gl, text: &str, stage: Stage) -> glsl::Source {
        let is_predefined = |name: &str| match name {
            "GL_ES" | "GL_FRAGMENT_PRECISION_HIGH" => gl.profile.es,
            extension => gl.profile.has(extension),
        };
        glsl::Source::read(text, stage, &|name| self.scalar(name), &is_predefined)
    }

    /// The value of a uniform such as `steps`, or of a component such as `size.y`.
    pub fn scalar(&self, name: &str) -> Option<f64> {
        let find = |name: &str| self.uniforms.iter().find(|uniform| uniform.name == name);
        let component = || {
            let (vector, letter) = name.rsplit_once('.')?;
            Some(find(vector)?.value["xyzwrgbastpq".find(letter)? % 4])
        };
        find(name).map(|uniform| uniform.value[0]).or_else(component).map(f64::from)
    }
}

fn programs(stages: &[ShaderStage]) -> Vec<u32> {
    let mut programs: Vec<u32> = stages.iter().map(|stage| stage.program).collect();
    programs.dedup();
    programs
}

impl Uniform {
    /// Such as "GL_FLOAT_VEC3".
    pub fn type_name(&self) -> &'static str {
        CATALOG.enumerant("UniformType", self.data_type.into()).unwrap_or_default()
    }

    /// Whether it samples colours, rather than integers or comparisons.
    pub fn is_plain_sampler(&self) -> bool {
        self.type_name().starts_with("GL_SAMPLER_") && !self.type_name().ends_with("_SHADOW")
    }
}

fn uniforms(gl: &Gl, program: u32) -> impl Iterator<Item = Uniform> {
    (0..gl.uint_of(id::glGetProgramiv, &[program, GL_ACTIVE_UNIFORMS])).filter_map(move |index| {
        let (name, [.., data_type]) = gl.text(id::glGetActiveUniform, &[program, index], MAX_NAME_BYTES);
        let location =
            u32::try_from(gl.run(&call!(glGetUniformLocation(program, Value::Text(name.clone())))) as i32).ok()?;
        let value = *gl.get::<f32>(id::glGetUniformfv, &[program, location])?.first_chunk()?;
        Some(Uniform { name: String::from_utf8_lossy(&name).into_owned(), data_type, value })
    })
}

fn textures(gl: &Gl, uniforms: &[Uniform], is_fixed: bool) -> Vec<Texture> {
    let active = gl.uint(GL_ACTIVE_TEXTURE);
    let select = |unit: u32| gl.succeeds(&call!(glActiveTexture(GL_TEXTURE0.wrapping_add(unit))));
    let sampled = uniforms.iter().filter_map(|uniform| {
        let (_, kind) = uniform.type_name().split_once("SAMPLER_")?;
        Some((
            uniform.value[0] as u32,
            SAMPLER_TARGETS.iter().find(|(start, _)| kind.starts_with(start))?.1,
            uniform.is_plain_sampler(),
        ))
    });
    let fixed_units = (0..if is_fixed { gl.uint(GL_MAX_TEXTURE_UNITS) } else { 0 }).filter(|unit| select(*unit));
    let is_enabled = |target: &u32| gl.is_enabled(*target);
    let enabled = fixed_units.filter_map(|unit| Some((unit, FIXED_TARGETS.into_iter().find(is_enabled)?, true)));
    let mut units: Vec<(u32, u32, bool)> = sampled.chain(enabled).collect();
    units.sort_unstable();
    units.dedup();
    let bound = |(unit, target, is_plain)| {
        select(unit).then(|| Texture { unit, target, is_plain, name: bound_texture(gl, target) })
    };
    let textures = units.into_iter().filter_map(bound).filter(|texture| texture.name != 0).collect();
    gl.run_all([&call!(glActiveTexture(active))]);
    textures
}
