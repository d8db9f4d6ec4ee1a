//! Counts each event's work, in a pass of its own, and costs its shaders.

use crate::drawing::{Drawing, STAGES};
use crate::player::{Observer, Player};
use retake_format::EventKind;
use retake_gl_driver::images::Level;
use retake_gl_driver::subroutines::program_at;
use retake_gl_driver::{Gl, framebuffers};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Value, call, id};
use retake_replay::player::Counted;
use retake_replay::{Error, Shader, ShaderCost, Work, glsl, identity};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// In the order of their fields in [`Work`].
const COUNTERS: [u32; 6] = [
    GL_VERTEX_SHADER_INVOCATIONS,
    GL_PRIMITIVES_SUBMITTED,
    GL_CLIPPING_OUTPUT_PRIMITIVES,
    GL_FRAGMENT_SHADER_INVOCATIONS,
    GL_SAMPLES_PASSED,
    GL_COMPUTE_SHADER_INVOCATIONS,
];
/// What tells draws apart, beside their shaders.
const STATE: [u32; 7] =
    [GL_BLEND, GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_DEPTH_TEST, GL_DEPTH_FUNC, GL_DEPTH_WRITEMASK, GL_CULL_FACE];
/// Fixed function, as the operations of an equal shader.
const TRANSFORM: f64 = 32.0;
const LIGHT: f64 = 60.0;
const COMBINER: f64 = 4.0;

pub fn count(player: &mut Player) -> Result<Vec<Counted>, Error> {
    let mut counter = Counter::default();
    player.pass(&mut counter)?;
    Ok(counter.work)
}

/// A cost, with the uniforms that went into it.
type Costed = (ShaderCost, Vec<(String, Option<f64>)>);

#[derive(Default)]
struct Counter {
    work: Vec<Counted>,
    /// By context; 0 for a counter that the driver lacks.
    queries: HashMap<u32, [u32; 6]>,
    /// False too where the program has a query of its own running.
    running: [bool; 6],
    costs: HashMap<u64, Costed>,
    repeatable: HashMap<Rc<str>, bool>,
}

impl Observer for Counter {
    fn before(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        let gl = player.contexts.gl()?;
        let kind = player.script.work.outline.events[event].kind;
        let queries = self
            .queries
            .entry(player.contexts.binding().context)
            .or_insert_with(|| COUNTERS.map(|_| gl.generate(id::glGenQueries)));
        gl.take_error();
        for (at, counter) in COUNTERS.into_iter().enumerate() {
            let wanted = if counter == GL_COMPUTE_SHADER_INVOCATIONS { EventKind::Dispatch } else { EventKind::Draw };
            self.running[at] = kind == wanted && gl.succeeds(&call!(glBeginQuery(counter, queries[at])));
        }
        Ok(())
    }

    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        let (gl, calls_lists) = (player.contexts.gl()?, player.script.calls_lists(event));
        let (event, mut is_repeatable) = (&player.script.work.outline.events[event], false);
        let args = player.script.args(event.call);
        let [vertices, primitives, primitives_in_view, fragments, samples_passed, invocations] =
            self.counts(gl, player.contexts.binding().context);
        let mut work = Work {
            vertices,
            primitives,
            primitives_in_view,
            fragments,
            samples_passed,
            invocations,
            ..Work::default()
        };
        match event.kind {
            EventKind::Draw => {
                let (drawing, (pixels, bytes)) = (Drawing::current(player)?, target(player)?);
                (work.target_pixels, work.target_bytes_per_sample) = (pixels, bytes);
                work.vertices = vertices.or_else(|| vertices_of(args));
                work.blending = blends(gl);
                is_repeatable = !calls_lists && leaves_only_colour(gl) && self.has_repeatable_shaders(gl, &drawing);
                work.vertex_shader = self.shader(&drawing, GL_VERTEX_SHADER).or_else(|| fixed_vertex(gl));
                work.fragment_shader =
                    self.shader(&drawing, GL_FRAGMENT_SHADER).or_else(|| fixed_fragment(gl, &drawing));
                let targets: Vec<u32> = drawing.textures.iter().map(|texture| texture.target).collect();
                work.state = identity(
                    format!("{:?}", (STATE.map(|pname| gl.uint(pname)), targets, args.named(&["mode"]), pixels))
                        .as_bytes(),
                );
            }
            EventKind::Dispatch => {
                let drawing = Drawing::current(player)?;
                work.compute_shader = self.shader(&drawing, GL_COMPUTE_SHADER);
                is_repeatable = self.has_repeatable_shaders(gl, &drawing);
            }
            EventKind::Clear | EventKind::Transfer => {
                work.bytes = args.named(&["size"]).and_then(|size| size.try_into().ok())
            }
        }
        self.work.push(Counted { work, is_repeatable });
        Ok(())
    }
}

impl Counter {
    fn counts(&self, gl: &Gl, context: u32) -> [Option<u64>; 6] {
        let running = || (0..COUNTERS.len()).filter(|at| self.running[*at]);
        running().for_each(|at| gl.run_all([&call!(glEndQuery(COUNTERS[at]))]));
        // With a buffer bound there, the answer's address would be taken for an offset into it.
        let (buffer, mut counts) = (gl.uint(GL_QUERY_BUFFER_BINDING), [None; 6]);
        gl.run_all([&call!(glBindBuffer(GL_QUERY_BUFFER, 0))]);
        for at in running() {
            let query = [self.queries[&context][at], GL_QUERY_RESULT];
            let wide = gl.get::<u64>(id::glGetQueryObjectui64v, &query).map(|answer| answer[0]);
            counts[at] = wide.or_else(|| gl.get::<u32>(id::glGetQueryObjectuiv, &query).map(|answer| answer[0].into()));
        }
        gl.run_all([&call!(glBindBuffer(GL_QUERY_BUFFER, buffer))]);
        counts
    }

    fn has_repeatable_shaders(&mut self, gl: &Gl, drawing: &Drawing) -> bool {
        // A program that came as a binary has no known stages.
        let is_known = !drawing.stages.is_empty() || STAGES.iter().all(|(kind, _)| program_at(gl, *kind) == 0);
        let mut sources = drawing.stages.iter().flat_map(|stage| &stage.sources);
        is_known
            && sources.all(|text| *self.repeatable.entry(Rc::clone(text)).or_insert_with(|| glsl::is_repeatable(text)))
    }

    fn shader(&mut self, drawing: &Drawing, kind: u32) -> Option<Shader> {
        let source = drawing.stages.iter().find(|stage| stage.kind == kind)?.source();
        let id = identity(source.as_bytes());
        let holds = |(_, asked): &&Costed| asked.iter().all(|(name, value)| drawing.scalar(name) == *value);
        if self.costs.get(&id).filter(holds).is_none() {
            let asked = RefCell::new(HashMap::new());
            let cost = glsl::estimate(&source, &|name| {
                *asked.borrow_mut().entry(name.to_owned()).or_insert_with(|| drawing.scalar(name))
            });
            self.costs.insert(id, (cost, asked.into_inner().into_iter().collect()));
        }
        // A shader that was given as SPIR-V has no text.
        Some(Shader { id, cost: Some(self.costs[&id].0).filter(|_| !source.is_empty()) })
    }
}

/// Whether any of the targets that are drawn to is blended.
pub fn blends(gl: &Gl) -> bool {
    let is_blended = |target: u32| gl.is(&call!(glIsEnabledi(GL_BLEND, target))) == Some(true);
    gl.is_enabled(GL_BLEND) || (1..framebuffers::draw_buffers(gl).len() as u32).any(is_blended)
}

/// Whether a draw writes no depth, stencil or transform feedback.
fn leaves_only_colour(gl: &Gl) -> bool {
    let writes_depth = gl.is_enabled(GL_DEPTH_TEST) && gl.uint(GL_DEPTH_WRITEMASK) != 0;
    let may_write_stencil = gl.is_enabled(GL_STENCIL_TEST)
        && [GL_STENCIL_WRITEMASK, GL_STENCIL_BACK_WRITEMASK].iter().any(|mask| gl.int(*mask) != Some(0));
    let feeds_back = gl.uint(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING) != 0 || gl.uint(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0;
    !writes_depth && !may_write_stencil && !feeds_back
}

fn vertices_of(args: Args) -> Option<u64> {
    let count = args.value(&["count"]).and_then(Value::as_u64)?;
    count.checked_mul(args.value(&["instancecount"]).and_then(Value::as_u64).unwrap_or(1))
}

/// The framebuffer's pixels, and the bytes that a sample writes.
fn target(player: &Player) -> Result<(u64, u32), Error> {
    let gl = player.contexts.gl()?;
    let depth_bytes = if gl.is_enabled(GL_DEPTH_TEST) { 4 } else { 0 };
    if gl.uint(GL_DRAW_FRAMEBUFFER_BINDING) == 0 {
        let (width, height) = player.contexts.surface_size(player.contexts.binding().draw);
        return Ok((u64::from(width) * u64::from(height), 4 + depth_bytes));
    }
    let bits = |buffer: u32| {
        let channels = GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE..=GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE;
        channels.map(move |pname| {
            gl.uint_of(id::glGetFramebufferAttachmentParameteriv, &[framebuffers::draw_target(gl), buffer, pname])
        })
    };
    let colour_bits: u32 = framebuffers::draw_buffers(gl).into_iter().flat_map(bits).sum();
    let shape = framebuffers::first_target(gl).and_then(|(image, _)| Level::of_image(gl, image));
    Ok((shape.map_or(0, |shape| shape.pixels() as u64), colour_bits / 8 + depth_bytes))
}

/// The identity of what stands for a stage of this kind, if the draw has no shader for it.
pub fn fixed_function_shader(gl: &Gl, drawing: &Drawing, kind: u32) -> Option<u64> {
    match kind {
        GL_VERTEX_SHADER => Some(fixed_vertex(gl)?.id),
        GL_FRAGMENT_SHADER => Some(fixed_fragment(gl, drawing)?.id),
        _ => None,
    }
}

/// An assembly program's cost is not counted.
fn fixed(gl: &Gl, assembly: u32, arithmetic: f64, fetches: f64) -> Option<Shader> {
    let cost = ShaderCost { arithmetic, fetches, unknown_loops: false };
    let is_fixed = gl.profile.fixed_function() && !gl.is_enabled(assembly);
    is_fixed.then(|| Shader { id: identity(format!("{assembly} {arithmetic} {fetches}").as_bytes()), cost: Some(cost) })
}

pub fn fixed_vertex(gl: &Gl) -> Option<Shader> {
    let is_on = |switch: &u32| gl.is_enabled(*switch);
    let lights = if is_on(&GL_LIGHTING) { (GL_LIGHT0..=GL_LIGHT7).filter(is_on).count() } else { 0 };
    fixed(gl, GL_VERTEX_PROGRAM_ARB, TRANSFORM + LIGHT * lights as f64, 0.0)
}

fn fixed_fragment(gl: &Gl, drawing: &Drawing) -> Option<Shader> {
    let units = drawing.textures.len() as f64;
    fixed(gl, GL_FRAGMENT_PROGRAM_ARB, COMBINER * units, units)
}
