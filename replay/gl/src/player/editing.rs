//! Makes a user's edits around the events that they touch, in every pass.
//!
//! Both sides of a comparison make the same calls, one of them with the captured shaders and values. So what those calls
//! cost is in neither's favour.

use super::Player;
use crate::drawing::{Drawing, Texture, stage_kind};
use crate::inspect::{keys, shader_text};
use crate::switches::{restore_switch, switch};
use crate::variants::{CANNOT_SWITCH, Output, Texts, Unlinked, Variants};
use retake_gl_driver::images::Level;
use retake_gl_driver::{Gl, subroutines, uniforms};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Class, call, id};
use retake_replay::Error;
use retake_replay::edits::{Change, Code, Message, Refusal, ScopedEdit, Side, without_line_directives};
use retake_replay::inspect::NEXT_SHADER;
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Default)]
pub struct Editing {
    pub side: Option<Side>,
    edits: Vec<ScopedEdit>,
    /// The positions of the edits that touch each event.
    by_event: HashMap<usize, Vec<usize>>,
    variants: Variants,
    /// For each side, what its first pass found at each event.
    learnt: [HashMap<usize, Learnt>; 2],
    /// The uniforms that each variant has been given so far in that pass.
    given: HashMap<u32, Vec<Call>>,
    /// The textures and samplers that this pass has changed, and for each a context and the calls that put it back.
    limited: HashSet<(u32, Class, u32, u32)>,
    restoring: Vec<(u32, Vec<Call>)>,
    refusal: Option<Refusal>,
    notes: BTreeSet<String>,
}

#[derive(Default)]
struct Learnt {
    /// With the calls that set those of its uniforms that differ from its last use.
    variant: Option<(u32, Vec<Call>)>,
    textures: Vec<Texture>,
}

/// What is to be done about an event.
#[derive(Default)]
pub struct Edited {
    pub is_skipped: bool,
    pub undo: Vec<Call>,
    /// The edit to blame if this, its first run, raises an error.
    on_trial: Option<usize>,
}

impl Player<'_> {
    pub fn take_edits(&mut self, edits: &[ScopedEdit]) -> Result<Result<Vec<String>, Refusal>, Error> {
        self.undo_limits()?;
        let mut by_event = HashMap::<usize, Vec<usize>>::new();
        for (position, edit) in edits.iter().enumerate() {
            edit.events.iter().for_each(|event| by_event.entry(*event).or_default().push(position));
        }
        let variants = std::mem::take(&mut self.editing.variants);
        self.editing = Editing { edits: edits.to_vec(), by_event, variants, ..Editing::default() };
        for side in [Side::After, Side::Before] {
            (self.editing.side, self.editing.given) = (Some(side), HashMap::new());
            self.pass(&mut ())?;
            self.editing.side = None;
            if let Some(refusal) = self.editing.refusal.take() {
                return Ok(Err(refusal));
            }
        }
        Ok(Ok(self.editing.notes.iter().cloned().collect()))
    }

    /// Limits last for a whole pass, since a driver may do much work for each change of a texture.
    pub(super) fn undo_limits(&mut self) -> Result<(), Error> {
        self.editing.limited.clear();
        for (context, calls) in std::mem::take(&mut self.editing.restoring) {
            self.contexts.switch_to_context(context)?;
            self.contexts.gl()?.run_all(&calls);
        }
        Ok(())
    }

    pub(super) fn begin_edits(&mut self, event: usize) -> Result<Edited, Error> {
        let Some(side) = self.editing.side.filter(|_| self.editing.by_event.contains_key(&event)) else {
            return Ok(Edited::default());
        };
        let mut editing = std::mem::take(&mut self.editing);
        let edited = editing.begin(self, event, side);
        self.editing = editing;
        edited
    }

    pub(super) fn end_edits(&mut self, edited: Edited) -> Result<(), Error> {
        if let Some(edit) = edited.on_trial
            && let Some(error) = self.contexts.gl()?.take_error()
        {
            let text = format!("the driver refuses to draw with it, with error {error:#x}");
            self.editing.refusal.get_or_insert(Refusal { edit, messages: vec![Message::plain(text)] });
        }
        edited.undo.iter().for_each(|call| _ = self.contexts.run(call));
        Ok(())
    }
}

impl Editing {
    fn begin(&mut self, player: &Player, event: usize, side: Side) -> Result<Edited, Error> {
        let (gl, own, mut edited) = (player.contexts.gl()?, self.by_event[&event].clone(), Edited::default());
        let learnt = match self.learnt[side as usize].remove(&event) {
            Some(learnt) => learnt,
            None => {
                let learnt = self.learn(player, event, side)?;
                edited.on_trial =
                    own.iter().copied().find(|edit| matches!(self.edits[*edit].change, Change::Shader { .. }));
                edited.on_trial.take_if(|_| player.script.failed(player.script.work.outline.events[event].call));
                learnt
            }
        };
        if let Some((variant, values)) = &learnt.variant {
            let choices = subroutines::choices(gl);
            edited.undo = subroutines::restore_program(gl);
            gl.run(&call!(glUseProgram(*variant)));
            gl.run_all(values);
            subroutines::choose(gl, &choices);
        }
        for edit in own {
            match (&self.edits[edit].change, side) {
                (Change::Skip, Side::After) if player.script.calls_lists(event) => {
                    self.notes.insert("a display list may also change state, so only its pixels are skipped".into());
                    edited.undo.extend(restore_switch(gl, GL_RASTERIZER_DISCARD, 0));
                    gl.run_all([&switch(GL_RASTERIZER_DISCARD, true)]);
                }
                (Change::Skip, Side::After) => edited.is_skipped = true,
                (Change::NoBlending, _) => {
                    let undo = restore_switch(gl, GL_BLEND, GL_MAX_DRAW_BUFFERS);
                    gl.run_all(&if side == Side::After { vec![switch(GL_BLEND, false)] } else { undo.clone() });
                    edited.undo.splice(0..0, undo);
                }
                (Change::TextureSize(_) | Change::Anisotropy(_), _) => {
                    learnt.textures.iter().for_each(|texture| self.limit(player, gl, (edit, side), texture))
                }
                (Change::Skip | Change::Shader { .. }, _) => {}
            }
        }
        self.learnt[side as usize].insert(event, learnt);
        Ok(edited)
    }

    fn learn(&mut self, player: &Player, event: usize, side: Side) -> Result<Learnt, Error> {
        let (gl, drawing) = (player.contexts.gl()?, Drawing::of_event(player, event)?);
        let mut texts: Texts =
            drawing.stages.iter().map(|it| it.sources.iter().map(ToString::to_string).collect()).collect();
        let mut replaced = Vec::new();
        for &edit in &self.by_event[&event] {
            let Change::Shader { stage, code } = &self.edits[edit].change else { continue };
            let Some(position) = drawing.stages.iter().position(|own| Some(own.kind) == stage_kind(*stage)) else {
                continue;
            };
            let refusal = match code {
                Code::Spirv(_) => "an OpenGL capture takes GLSL, and this is SPIR-V",
                _ if drawing.stages.iter().any(|own| shader_text(own).trim().is_empty()) => {
                    "the draw's program came as SPIR-V, which cannot be linked with GLSL"
                }
                Code::Glsl(text) => {
                    if side == Side::After {
                        texts[position] = shader_objects(text);
                    }
                    replaced.push((drawing.stages[position].kind, edit));
                    continue;
                }
            };
            self.refusal.get_or_insert(Refusal { edit, messages: vec![Message::plain(refusal)] });
        }
        let mut learnt = Learnt { variant: None, textures: drawing.textures.clone() };
        if let Some(&(_, first)) = replaced.first().filter(|_| self.refusal.is_none()) {
            match self.prepare_variant(gl, player.contexts.binding().context, &drawing, texts) {
                Ok(variant) => learnt.variant = Some(variant),
                Err(Unlinked { kind, log }) => {
                    let edit = replaced.iter().find(|(own, _)| Some(*own) == kind).map_or(first, |(_, edit)| *edit);
                    self.refusal = Some(Refusal { edit, messages: Message::of_log(&log) });
                }
            }
        }
        gl.take_error();
        Ok(learnt)
    }

    fn prepare_variant(
        &mut self,
        gl: &Gl,
        context: u32,
        drawing: &Drawing,
        texts: Texts,
    ) -> Result<(u32, Vec<Call>), Unlinked> {
        let variant = self.variants.linked(gl, context, drawing, texts, Output::Rasteriser)?;
        let refused = |log: String| Unlinked { kind: None, log };
        if !self.given.contains_key(&variant) {
            self.check_inputs(gl, drawing, variant).map_err(refused)?;
        }
        let undo = subroutines::restore_program(gl);
        if !gl.succeeds(&call!(glUseProgram(variant))) {
            return Err(refused(CANNOT_SWITCH.into()));
        }
        gl.run_all(&undo);
        let all: Vec<Call> = drawing.programs().into_iter().flat_map(|own| uniforms::copy(gl, own, variant)).collect();
        let earlier = self.given.insert(variant, all.clone()).unwrap_or_default();
        let new = all.into_iter().enumerate().filter(|(position, call)| earlier.get(*position) != Some(call));
        Ok((variant, new.map(|(_, call)| call).collect()))
    }

    /// The capture has values only for what the program's own shaders used.
    fn check_inputs(&mut self, gl: &Gl, drawing: &Drawing, variant: u32) -> Result<(), String> {
        let had: Vec<_> = drawing.programs().into_iter().flat_map(|own| uniforms::inputs(gl, own)).collect();
        for (kind, name) in uniforms::inputs(gl, variant).into_iter().filter(|input| !had.contains(input)) {
            if kind != uniforms::Input::Value {
                return Err(format!("it uses the {} \"{name}\", which the draw does not have", kind.name()));
            }
            self.notes
                .insert(format!("the uniform \"{name}\" has no value in the capture, so it is 0 or its initial value"));
        }
        Ok(())
    }

    fn limit(&mut self, player: &Player, gl: &Gl, (edit, side): (usize, Side), texture: &Texture) {
        let (active, context, target) = (gl.uint(GL_ACTIVE_TEXTURE), player.contexts.binding().context, texture.target);
        gl.run(&call!(glActiveTexture(GL_TEXTURE0 + texture.unit)));
        let (name, sampler) = (retake_gl_driver::bindings::bound_texture(gl, target), gl.uint(GL_SAMPLER_BINDING));
        let of_texture = |pname: u32| gl.uint_of(id::glGetTexParameteriv, &[target, pname]);
        let (pname, holder) = match self.edits[edit].change {
            Change::Anisotropy(_) if sampler != 0 => (GL_TEXTURE_MAX_ANISOTROPY, (Class::Sampler, sampler)),
            Change::Anisotropy(_) => (GL_TEXTURE_MAX_ANISOTROPY, (Class::Texture, name)),
            _ => (GL_TEXTURE_BASE_LEVEL, (Class::Texture, name)),
        };
        if self.limited.insert((player.script.key(context, holder.0, 0).0, holder.0, holder.1, pname)) {
            let old = match holder.0 {
                Class::Sampler => gl.uint_of(id::glGetSamplerParameteriv, &[sampler, pname]),
                _ => of_texture(pname),
            };
            let new = match &self.edits[edit] {
                _ if side == Side::Before => old,
                ScopedEdit { change: Change::Anisotropy(most), .. } => old.min(*most),
                ScopedEdit { change: Change::TextureSize(most), textures, .. }
                    if textures.contains(&keys::of(player, Class::Texture, name)) =>
                {
                    first_level_within(gl, target, old..=of_texture(GL_TEXTURE_MAX_LEVEL), *most)
                }
                _ => old,
            };
            let set = |value: u32| match holder.0 {
                Class::Sampler => vec![call!(glSamplerParameteri(sampler, pname, value))],
                _ => vec![call!(glBindTexture(target, name)), call!(glTexParameteri(target, pname, value))],
            };
            gl.run_all(&set(new));
            self.restoring.push((context, set(old)));
        }
        gl.run_all([&call!(glActiveTexture(active))]);
    }
}

/// Of the bound texture: the first of these levels that is no larger than `side`, or else the last that it has.
fn first_level_within(gl: &Gl, target: u32, levels: std::ops::RangeInclusive<u32>, side: u32) -> u32 {
    let (face, mut chosen) =
        (if target == GL_TEXTURE_CUBE_MAP { GL_TEXTURE_CUBE_MAP_POSITIVE_X } else { target }, *levels.start());
    for (level, shape) in levels.map_while(|level| Some((level, Level::of_texture(gl, face, level)?))) {
        chosen = level;
        if shape.width.max(shape.height) <= side {
            break;
        }
    }
    chosen
}

/// Each begins with empty lines, so that an error has the number of its line in the whole text.
fn shader_objects(text: &str) -> Vec<String> {
    let (text, mut before) = (without_line_directives(text), 0);
    let padded = |object: &str| {
        let padded = "\n".repeat(before) + object;
        before += object.matches('\n').count();
        padded
    };
    text.split(NEXT_SHADER).map(padded).collect()
}
