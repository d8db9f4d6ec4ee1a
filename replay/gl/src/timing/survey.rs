//! A pass in which chosen events run with shaders that write traces, and tell what they draw with and to.

use super::changes::Changer;
use super::textures::{self, Source};
use super::{trace_buffer, work};
use crate::drawing::{Drawing, ShaderStage, stage_of};
use crate::player::{Observer, Player};
use retake_format::EventKind;
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::images::Level;
use retake_gl_driver::subroutines::program_at;
use retake_gl_driver::{Gl, buffers};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Value, call, id};
use retake_replay::demands::{Survey, SurveyedStage};
use retake_replay::listing::trace::{self, Trace};
use retake_replay::listing::{Listing, ShaderOp, Stage};
use retake_replay::probes::{MAX_COLOURS, Target};
use retake_replay::{Error, glsl};
use std::collections::BTreeMap;

/// How a shader samples each target that fixed function has: a sampler's suffix, and the function.
const FIXED_FETCHES: [(u32, &str, &str); 5] = [
    (GL_TEXTURE_1D, "1D", "texture1DProj(#, @)"),
    (GL_TEXTURE_2D, "2D", "texture2D(#, @.st / @.q)"),
    (GL_TEXTURE_RECTANGLE, "2DRect", "texture2DRectProj(#, @)"),
    (GL_TEXTURE_3D, "3D", "texture3DProj(#, @)"),
    (GL_TEXTURE_CUBE_MAP, "Cube", "textureCube(#, @.stp)"),
];

pub fn survey(
    player: &mut Player,
    changer: &mut Changer,
    sources: &mut Vec<Source>,
    events: &[usize],
) -> Result<BTreeMap<usize, Survey>, Error> {
    let mut pass = Pass { changer, sources, events, surveys: BTreeMap::new() };
    player.pass(&mut pass)?;
    Ok(pass.surveys)
}

struct Pass<'a> {
    changer: &'a mut Changer,
    sources: &'a mut Vec<Source>,
    events: &'a [usize],
    surveys: BTreeMap<usize, Survey>,
}

impl Observer for Pass<'_> {
    fn last_event(&self) -> usize {
        self.events.last().copied().unwrap_or(0)
    }

    fn stands_in(&mut self, player: &mut Player, event: usize) -> Result<bool, Error> {
        // A display list sets its own state, so what it draws with is not known beforehand.
        if self.events.binary_search(&event).is_err() || player.script.calls_lists(event) {
            return Ok(false);
        }
        let (gl, context, mut drawing) =
            (player.contexts.gl()?, player.contexts.binding().context, Drawing::of_event(player, event)?);
        let textures = textures::describe(gl, context, &drawing, self.sources);
        let mut survey = Survey { textures, buffer_bytes: storage_bytes(gl), ..Survey::default() };
        let mut fixed_vertex = None;
        if player.script.work.outline.events[event].kind == EventKind::Draw {
            (survey.target, survey.culls) = (target(player)?, gl.is_enabled(GL_CULL_FACE));
            fixed_vertex =
                work::fixed_vertex(gl).filter(|_| program_at(gl, GL_VERTEX_SHADER) == 0).and_then(|it| it.cost);
            drawing.stages.extend(fixed_fragment(gl, &drawing));
        } else {
            let size =
                gl.get::<u32>(id::glGetProgramiv, &[program_at(gl, GL_COMPUTE_SHADER), GL_COMPUTE_WORK_GROUP_SIZE]);
            survey.group_size = size.map(|size| size[..3].iter().product());
        }
        let shaders = read(gl, &drawing);
        let listed = |(stage, shader): &(Stage, glsl::Source)| {
            SurveyedStage::new(*stage, shader.listing.clone(), !gl.profile.es)
        };
        survey.stages = shaders.iter().map(listed).collect();
        if shaders.is_empty() && fixed_vertex.is_none() || gl.is_enabled(GL_FRAGMENT_PROGRAM_ARB) {
            survey.gaps.push("its shaders are not counted, since Retake has no GLSL text of them".into());
        }

        let mut has_drawn = false;
        if survey.stages.iter().any(|stage| stage.wants_trace) {
            match self.trace(player, event, &drawing, &shaders, &mut survey)? {
                Ok(()) => has_drawn = true,
                Err(reason) => survey.untraced(&reason),
            }
        }
        survey.stages.extend(fixed_vertex.map(|cost| {
            let mut listing = Listing::default();
            // Its operations are multiplications with additions.
            listing.blocks[0].operations.push((ShaderOp::Plain, cost.arithmetic / 2.0));
            SurveyedStage::new(Stage::Vertex, listing, true)
        }));
        self.surveys.insert(event, survey);
        Ok(has_drawn)
    }
}

impl Pass<'_> {
    /// Runs the event with traced shaders, or says why it has not run.
    fn trace(
        &mut self,
        player: &mut Player,
        event: usize,
        drawing: &Drawing,
        shaders: &[(Stage, glsl::Source)],
        survey: &mut Survey,
    ) -> Result<Result<(), String>, Error> {
        let (gl, context) = (player.contexts.gl()?, player.contexts.binding().context);
        let switched = trace_buffer::dialect(gl).and_then(|dialect| {
            if drawing.stages.iter().any(|stage| stage.sources.len() > 1) {
                return Err("a stage is made of several shaders".into());
            }
            let text = |((_, shader), surveyed): (&(Stage, glsl::Source), &SurveyedStage)| {
                let listing = &shader.listing;
                let has_effect = listing.decides_coverage || listing.has(ShaderOp::writes_memory);
                let tests_early =
                    !has_effect && ![GL_ALPHA_TEST, GL_SAMPLE_ALPHA_TO_COVERAGE].iter().any(|it| gl.is_enabled(*it));
                let text = if surveyed.wants_trace {
                    shader.traced(dialect, tests_early)
                } else {
                    shader.beside_traced(dialect)
                };
                text.map(|text| vec![text])
            };
            let texts = shaders.iter().zip(&survey.stages).map(text).collect::<Result<_, _>>()?;
            self.changer.switch_with_buffer(gl, context, drawing, texts, dialect)
        });
        let (buffer, undo) = match switched {
            Ok(switched) => switched,
            Err(reason) => return Ok(Err(reason)),
        };
        let reset = |stage: &SurveyedStage| {
            call!(glBufferSubData(
                GL_SHADER_STORAGE_BUFFER,
                4 * trace::first_word(stage.stage),
                4,
                Value::Bytes(vec![0; 4])
            ))
        };
        gl.run_all(&Vec::from_iter(survey.stages.iter().map(reset)));
        player.run_event(event)?;
        let gl = player.contexts.gl()?;
        let error = gl.take_error();
        gl.run_all(undo.iter().chain([&call!(glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT))]));
        if let Some(error) = error {
            return Ok(Err(format!("the traced draw raised error {error:#x}")));
        }
        for stage in survey.stages.iter_mut().filter(|stage| stage.wants_trace) {
            let place = trace::place(&stage.listing, stage.stage).ok();
            let bytes = place.and_then(|place| buffers::read(gl, buffer, place.start as usize, place.len()));
            stage.trace = bytes.map(|bytes| Trace::read(&stage.listing, &bytes));
        }
        if survey.stages.iter().any(|stage| stage.wants_trace && stage.trace.is_none()) {
            survey.untraced("the driver would not read it back");
        }
        Ok(Ok(()))
    }
}

/// One for each of the drawing's stages; or none, if they were given as SPIR-V and so have no text.
fn read(gl: &Gl, drawing: &Drawing) -> Vec<(Stage, glsl::Source)> {
    let read = |own: &ShaderStage| {
        let (stage, text) = (stage_of(own.kind)?, Some(own.source()).filter(|text| !text.trim().is_empty())?);
        Some((stage, drawing.read(gl, &text, stage)))
    };
    drawing.stages.iter().map(read).collect::<Option<_>>().unwrap_or_default()
}

/// A shader that makes the fetches of fixed function.
fn fixed_fragment(gl: &Gl, drawing: &Drawing) -> Option<ShaderStage> {
    let is_fixed = gl.profile.fixed_function() && !gl.is_enabled(GL_FRAGMENT_PROGRAM_ARB);
    let (mut samplers, mut fetches) = (String::new(), String::new());
    for texture in &drawing.textures {
        let (name, unit) = (textures::fixed_name(texture.unit), texture.unit);
        let (_, suffix, fetch) = FIXED_FETCHES.iter().find(|(target, ..)| *target == texture.target)?;
        samplers += &format!("layout(binding = {unit}) uniform sampler{suffix} {name};\n");
        fetches += &format!(" * {}", fetch.replace('#', &name).replace('@', &format!("gl_TexCoord[{unit}]")));
    }
    let source = format!("{samplers}void main() {{ gl_FragColor = gl_Color{fetches}; }}");
    let has_own = program_at(gl, GL_FRAGMENT_SHADER) != 0
        && (drawing.stages.is_empty() || drawing.stages.iter().any(|stage| stage.kind == GL_FRAGMENT_SHADER));
    (is_fixed && !has_own && !fetches.is_empty()).then(|| ShaderStage {
        kind: GL_FRAGMENT_SHADER,
        program: 0,
        sources: vec![source.into()],
    })
}

fn storage_bytes(gl: &Gl) -> u64 {
    let bytes = |binding: u32| {
        let get = |name: u32| gl.get::<u64>(id::glGetInteger64i_v, &[name, binding]).map_or(0, |answer| answer[0]);
        match (get(GL_SHADER_STORAGE_BUFFER_BINDING), get(GL_SHADER_STORAGE_BUFFER_SIZE)) {
            (0, _) => 0,
            (whole, 0) => buffers::describe(gl, whole as u32).size as u64,
            (_, range) => range,
        }
    };
    (0..gl.uint(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS)).map(bytes).sum()
}

fn depth_format(surface: &Level) -> u32 {
    match (surface.depth_bits, surface.stencil_bits) {
        (_, 1..) => GL_DEPTH24_STENCIL8,
        (..=16, _) => GL_DEPTH_COMPONENT16,
        _ => GL_DEPTH_COMPONENT24,
    }
}

fn target(player: &Player) -> Result<Target, Error> {
    let gl = player.contexts.gl()?;
    let format = |image: Image| {
        let level = Level::of_image(gl, image)?;
        let is_stored_plain = level.is_srgb() && !gl.profile.es && !gl.is_enabled(GL_FRAMEBUFFER_SRGB);
        // A renderbuffer takes no format of ES that has no size.
        Some(if is_stored_plain || matches!(level.internal_format, GL_RGB | GL_RGBA) {
            0
        } else {
            level.internal_format
        })
    };
    let (mut colours, depth) = if gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) == 0 {
        let surface = player.script.surfaces.get(&player.contexts.binding().draw).map(|(shape, _)| shape);
        (vec![0], surface.filter(|shape| shape.depth_bits > 0).map(depth_format))
    } else {
        let buffers = Some(framebuffers::draw_buffers(gl)).filter(|buffers| !buffers.is_empty());
        let attached = |point: u32| framebuffers::attached(gl, point).and_then(format);
        let colours = buffers.unwrap_or(vec![GL_COLOR_ATTACHMENT0]).into_iter().filter_map(attached);
        (colours.take(MAX_COLOURS).collect(), attached(GL_DEPTH_ATTACHMENT))
    };
    if gl.get::<u32>(id::glGetIntegerv, &[GL_COLOR_WRITEMASK]).is_some_and(|mask| mask[..4] == [0; 4])
        && colours.len() == 1
    {
        colours.clear();
    }
    let (depth, samples) = (depth.filter(|_| gl.is_enabled(GL_DEPTH_TEST)), gl.uint(GL_SAMPLES).max(1));
    Ok(Target { blends: work::blends(gl) && !colours.is_empty(), colours, depth, samples })
}
