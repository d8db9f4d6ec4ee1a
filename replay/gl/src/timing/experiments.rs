//! Times chosen draws with one thing taken away, and puts it back after each.

use super::Clock;
use super::variants::Variants;
use crate::drawing::{Drawing, Texture};
use crate::player::{Observer, Player};
use retake_gl_driver::Gl;
use retake_gl_driver::state::pixels;
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};
use retake_replay::Error;
use retake_replay::experiments::Experiment;
use std::collections::HashMap;

/// What outlasts a pass.
pub struct Laboratory {
    clock: Clock,
    variants: Variants,
    /// By context.
    tiny_textures: HashMap<u32, u32>,
}

struct Pass<'a> {
    laboratory: &'a mut Laboratory,
    experiment: Experiment,
    events: &'a [usize],
    /// While a changed draw is under way.
    undo: Option<Vec<Call>>,
    /// Whether the change could be made, for each of the events.
    made: Vec<bool>,
}

impl Laboratory {
    pub fn new(clock: Clock) -> Self {
        Self { clock, variants: Variants::default(), tiny_textures: HashMap::new() }
    }

    pub fn pass(
        &mut self,
        player: &mut Player,
        experiment: Experiment,
        events: &[usize],
    ) -> Result<Vec<Option<u64>>, Error> {
        let mut pass = Pass { laboratory: self, experiment, events, undo: None, made: Vec::new() };
        player.pass(&mut pass)?;
        let mut readings = pass.laboratory.clock.intervals(player)?.into_iter();
        Ok(pass.made.into_iter().map(|made| made.then(|| readings.next()).flatten()).collect())
    }

    /// Makes the change, and returns the calls that undo it.
    fn change(&mut self, player: &Player, experiment: Experiment) -> Result<Option<Vec<Call>>, Error> {
        let gl = player.stage.gl()?;
        gl.take_error();
        let switch = |switch: u32, on: bool| if on { call!(glEnable(switch)) } else { call!(glDisable(switch)) };
        let (change, undo): (Vec<Call>, Vec<Call>) = match experiment {
            Experiment::Unchanged => Default::default(),
            Experiment::NoPixels => {
                let [x, y, width, height, ..] = gl.get::<i32>(id::glGetIntegerv, &[GL_SCISSOR_BOX]).unwrap_or_default();
                let undo = vec![
                    call!(glScissor(x, y, width, height)),
                    switch(GL_SCISSOR_TEST, gl.is_enabled(GL_SCISSOR_TEST)),
                ];
                (vec![call!(glScissor(0, 0, 1, 1)), switch(GL_SCISSOR_TEST, true)], undo)
            }
            Experiment::NoBlending => (vec![switch(GL_BLEND, false)], vec![switch(GL_BLEND, gl.is_enabled(GL_BLEND))]),
            Experiment::TinyTextures => {
                let tiny =
                    *self.tiny_textures.entry(player.stage.binding().context).or_insert_with(|| tiny_texture(gl));
                let mut textures = Drawing::current(player)?.textures;
                textures.retain(|texture| texture.target == GL_TEXTURE_2D && texture.is_plain);
                if textures.is_empty() {
                    return Ok(None);
                }
                let bind = |name: fn(&Texture, u32) -> u32| {
                    on_units(gl, &textures, |texture| call!(glBindTexture(texture.target, name(texture, tiny))))
                };
                (bind(|_, tiny| tiny), bind(|texture, _| texture.name))
            }
            Experiment::ConstantFragment | Experiment::NoFetches => {
                let drawing = Drawing::current(player)?;
                if drawing.stages.iter().any(|stage| stage.kind == GL_FRAGMENT_SHADER) {
                    return Ok(self.variants.switch_to(gl, player.stage.binding().context, &drawing, experiment));
                }
                if !gl.profile.fixed_function() || gl.is_enabled(GL_FRAGMENT_PROGRAM_ARB) {
                    return Ok(None);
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
        Ok(Some(undo))
    }
}

impl Observer for Pass<'_> {
    fn before(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if self.events.binary_search(&event).is_ok() {
            self.undo = self.laboratory.change(player, self.experiment)?;
            self.made.push(self.undo.is_some());
        }
        if self.undo.is_some() { self.laboratory.clock.mark(player) } else { Ok(()) }
    }

    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        let Some(undo) = self.undo.take() else { return Ok(()) };
        self.laboratory.clock.mark(player)?;
        player.stage.gl()?.run_all(&undo);
        let calls = player.script.work.outline.events[event].call..=player.script.work.last_calls[event];
        // A display list may move the matrices, which must happen once.
        let is_list = matches!(player.script.args(*calls.start()).command.canonical, id::glCallList | id::glCallLists);
        if self.experiment == Experiment::NoPixels && !is_list {
            calls.into_iter().try_for_each(|position| player.execute(position))?;
        }
        Ok(())
    }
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
