//! Takes one thing away from the coming draw, and knows the calls that put it back.

use super::trace_buffer::{self, TraceBuffers};
use crate::drawing::{Drawing, STAGES, ShaderStage, Texture};
use crate::player::Player;
use crate::switches::{restore_scissors, restore_switch, switch};
use crate::variants::{Texts, Variants};
use retake_format::EventKind;
use retake_gl_driver::state::pixels;
use retake_gl_driver::subroutines::program_at;
use retake_gl_driver::{Gl, framebuffers};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};
use retake_replay::Error;
use retake_replay::experiments::{Experiment, fewer_groups};
use retake_replay::glsl::{self, Dialect};
use retake_replay::listing::Stage;
use retake_replay::player::{Outcome, Trial};
use std::collections::HashMap;

/// A change that has been made.
pub struct Change {
    /// What runs in place of the event's own calls.
    pub instead: Option<Call>,
    pub undo: Vec<Call>,
}

/// Where it was not made, the trial's outcome.
pub type Changed = Result<Change, Outcome>;

/// Keeps what changes are made of from pass to pass.
#[derive(Default)]
pub struct Changer {
    pub variants: Variants,
    trace_buffers: TraceBuffers,
    /// By context.
    tiny_textures: HashMap<u32, u32>,
}

impl Changer {
    pub fn apply(&mut self, player: &Player, Trial { event, experiment }: Trial) -> Result<Changed, Error> {
        let (gl, context) = (player.contexts.gl()?, player.contexts.binding().context);
        gl.take_error();
        if player.script.work.outline.events[event].kind == EventKind::Dispatch && experiment != Experiment::Unchanged {
            return Ok(self.change_dispatch(
                player,
                gl,
                &Drawing::of_event(player, event)?,
                Trial { event, experiment },
            ));
        }
        let (change, undo): (Vec<Call>, Vec<Call>) = match experiment {
            Experiment::Unchanged => Default::default(),
            Experiment::NoWrites | Experiment::NoReads | Experiment::NoBarriers | Experiment::FewerGroups => {
                return Ok(Err(Outcome::NotApplicable));
            }
            Experiment::NoPixels => {
                let Some(mut undo) = restore_scissors(gl) else {
                    return Ok(Err(Outcome::Failed("the driver does not tell its scissor".into())));
                };
                undo.extend(restore_switch(gl, GL_SCISSOR_TEST, GL_MAX_VIEWPORTS));
                (vec![call!(glScissor(0, 0, 1, 1)), switch(GL_SCISSOR_TEST, true)], undo)
            }
            Experiment::NoBlending => {
                (vec![switch(GL_BLEND, false)], restore_switch(gl, GL_BLEND, GL_MAX_DRAW_BUFFERS))
            }
            Experiment::TinyTextures => {
                let mut textures = Drawing::of_event(player, event)?.textures;
                textures.retain(|texture| texture.target == GL_TEXTURE_2D && texture.is_plain);
                if textures.is_empty() {
                    return Ok(Err(Outcome::NotApplicable));
                }
                let tiny = *self.tiny_textures.entry(context).or_insert_with(|| tiny_texture(gl));
                let bind = |name: fn(&Texture, u32) -> u32| {
                    on_units(gl, &textures, |texture| call!(glBindTexture(texture.target, name(texture, tiny))))
                };
                (bind(|_, tiny| tiny), bind(|texture, _| texture.name))
            }
            Experiment::ConstantFragment | Experiment::NoFetches => {
                let drawing = Drawing::of_event(player, event)?;
                if drawing.stages.iter().any(|stage| stage.kind == GL_FRAGMENT_SHADER) {
                    let texts = drawing.stages.iter().map(|stage| rewritten(gl, &drawing, stage, experiment)).collect();
                    let undo = self.variants.switch_to(gl, context, &drawing, texts);
                    return Ok(undo.map(|undo| Change { instead: None, undo }).map_err(Outcome::Failed));
                }
                if drawing.stages.is_empty() && STAGES.iter().any(|(kind, _)| program_at(gl, *kind) != 0) {
                    return Ok(Err(Outcome::Failed("the program came as a binary, with no source to rewrite".into())));
                }
                if gl.is_enabled(GL_FRAGMENT_PROGRAM_ARB) {
                    return Ok(Err(Outcome::Failed("Retake cannot rewrite an assembly program".into())));
                }
                if !gl.profile.fixed_function() {
                    return Ok(Err(Outcome::NotApplicable));
                }
                let [mut off, mut on] =
                    [false, true].map(|on| on_units(gl, &drawing.textures, |texture| switch(texture.target, on)));
                if experiment == Experiment::ConstantFragment && gl.is_enabled(GL_FOG) {
                    off.push(switch(GL_FOG, false));
                    on.push(switch(GL_FOG, true));
                }
                (off, on)
            }
        };
        gl.run_all(&change);
        Ok(Ok(Change { instead: None, undo }))
    }

    fn change_dispatch(&mut self, player: &Player, gl: &Gl, drawing: &Drawing, trial: Trial) -> Changed {
        let text = match drawing.stages.first().map(|stage| &stage.sources[..]) {
            Some([text]) if !text.trim().is_empty() => text,
            _ => return Err(Outcome::Failed("its shader is not one text of GLSL".into())),
        };
        let shader = drawing.read(gl, text, Stage::Compute);
        trial.experiment.refusal(&shader.listing).map_or(Ok(()), Err)?;
        let mut instead = None;
        if trial.experiment == Experiment::FewerGroups {
            let args = player.script.args(player.script.work.outline.events[trial.event].call);
            let groups = (args.command.canonical == id::glDispatchCompute).then(|| [0, 1, 2].map(|at| args.uint(at)));
            let [x, y, z] = groups.and_then(fewer_groups).ok_or(Outcome::NotApplicable)?;
            instead = Some(call!(glDispatchCompute(x, y, z)));
        }
        let switched = trace_buffer::dialect(gl).and_then(|dialect| {
            let text = shader.changed_dispatch(dialect, trial.experiment, &|name| fetch_stays(drawing, name))?;
            self.switch_with_buffer(gl, player.contexts.binding().context, drawing, vec![vec![text]], dialect)
        });
        switched.map(|(_, undo)| Change { instead, undo }).map_err(Outcome::Failed)
    }

    /// To shaders that write to the trace buffer. Returns that, and the calls that undo the switch.
    pub fn switch_with_buffer(
        &mut self,
        gl: &Gl,
        context: u32,
        drawing: &Drawing,
        texts: Texts,
        dialect: Dialect,
    ) -> Result<(u32, Vec<Call>), String> {
        let (buffer, unbind) = self.trace_buffers.bind(gl, context, dialect)?;
        let undo = self.variants.switch_to(gl, context, drawing, texts).inspect_err(|_| gl.run_all(&unbind))?;
        Ok((buffer, [undo, unbind].concat()))
    }
}

/// One stage's shaders, for an experiment on the fragment shader.
fn rewritten(gl: &Gl, drawing: &Drawing, stage: &ShaderStage, experiment: Experiment) -> Vec<String> {
    let sources = stage.sources.iter();
    match (stage.kind, experiment) {
        (GL_FRAGMENT_SHADER, Experiment::ConstantFragment) => {
            vec![glsl::constant_fragment(&stage.sources[0], framebuffers::draw_buffers(gl).len().max(1))]
        }
        (GL_FRAGMENT_SHADER, _) => {
            sources.map(|it| glsl::without_fetches(it, &|name| fetch_stays(drawing, name))).collect()
        }
        _ => sources.map(ToString::to_string).collect(),
    }
}

/// Shadow and integer samplers give something other than a vec4.
fn fetch_stays(drawing: &Drawing, sampler: &str) -> bool {
    drawing.uniforms.iter().any(|it| it.name.split('[').next() == Some(sampler) && !it.is_plain_sampler())
}

/// A call on each texture's unit, leaving the active unit as it is now.
fn on_units(gl: &Gl, textures: &[Texture], each: impl Fn(&Texture) -> Call) -> Vec<Call> {
    let calls = textures.iter().flat_map(|texture| [call!(glActiveTexture(GL_TEXTURE0 + texture.unit)), each(texture)]);
    calls.chain([call!(glActiveTexture(gl.uint(GL_ACTIVE_TEXTURE)))]).collect()
}

/// Opaque, so that no alpha test drops it; with both levels, so that it is complete under any sampler.
fn tiny_texture(gl: &Gl) -> u32 {
    let (texture, bound) = (gl.generate(id::glGenTextures), gl.uint(GL_TEXTURE_BINDING_2D));
    let level = |level: u32, side: u32| {
        let texels = Value::Bytes([128, 128, 128, 255].repeat((side * side) as usize));
        call!(glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels))
    };
    pixels::with_neutral_state(gl, || {
        gl.run_all(&[
            call!(glBindTexture(GL_TEXTURE_2D, texture)),
            level(0, 2),
            level(1, 1),
            call!(glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR)),
            call!(glBindTexture(GL_TEXTURE_2D, bound)),
        ]);
    });
    texture
}
