//! What draws send to the rasteriser, caught by transform feedback.

use super::{blocks, images};
use crate::drawing::{Drawing, STAGES, ShaderStage};
use crate::player::{Observer, Player};
use crate::switches::{restore_switch, switch};
use crate::variants::{Output, Variants, use_in_place};
use retake_gl_driver::images::Level;
use retake_gl_driver::subroutines::program_at;
use retake_gl_driver::{Gl, buffers, framebuffers};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Call, Value, call, id};
use retake_replay::Error;
use retake_replay::inspect::mesh::{MAX_VERTICES, too_many_vertices};
use retake_replay::inspect::{DepthTest, Primitives, Screen};
use retake_replay::player::OnPrimitives;
use std::collections::HashMap;

const POSITION_BYTES: usize = size_of::<[f32; 4]>();
const FIXED_FUNCTION: &str = "void main() { gl_Position = ftransform(); }";
/// Which of them a draw gives depends on its mode, its shaders and its lists. The driver refuses the others.
const MODES: [(u32, usize); 3] = [(GL_TRIANGLES, 3), (GL_LINES, 2), (GL_POINTS, 1)];

pub fn catch(
    player: &mut Player,
    variants: &mut Variants,
    events: &[usize],
    with_depths: bool,
    each: &mut OnPrimitives,
) -> Result<(), Error> {
    let mut catcher = Catcher { variants, events, done: 0, with_depths, each, own: HashMap::new() };
    player.pass(&mut catcher)?;
    for (context, [buffer, query]) in catcher.own {
        player.contexts.switch_to_context(context)?;
        player.contexts.gl()?.delete(id::glDeleteBuffers, buffer);
        player.contexts.gl()?.delete(id::glDeleteQueries, query);
    }
    Ok(())
}

struct Catcher<'a, 'b> {
    variants: &'a mut Variants,
    events: &'a [usize],
    done: usize,
    with_depths: bool,
    each: &'a mut OnPrimitives<'b>,
    /// For each context, a buffer and a query.
    own: HashMap<u32, [u32; 2]>,
}

impl Observer for Catcher<'_, '_> {
    fn last_event(&self) -> usize {
        self.events.last().copied().unwrap_or(0)
    }

    fn before(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if self.events.get(self.done) != Some(&event) || player.progress.is_cancelled() {
            return Ok(());
        }
        player.progress.report("finding what draws cover", self.done, self.events.len());
        self.done += 1;
        let caught = match self.switch_program(player, event)? {
            Ok(undo) => {
                let caught = self.feed_back(player, event)?;
                player.contexts.gl()?.run_all(&undo);
                caught
            }
            Err(why) => Err(why),
        };
        let screen = screen(player, self.with_depths)?;
        (self.each)(caught.map(|(corners, positions)| Primitives { corners, positions, screen }));
        Ok(())
    }
}

type Caught = Result<(usize, Vec<[f32; 4]>), String>;

impl Catcher<'_, '_> {
    /// Returns the calls that undo it.
    fn switch_program(&mut self, player: &Player, event: usize) -> Result<Result<Vec<Call>, String>, Error> {
        let (gl, mut stages) = (player.contexts.gl()?, Drawing::stages_of(player, event)?);
        let refusal = if !gl.has(id::glBeginTransformFeedback) {
            Some("its context has no transform feedback")
        } else if gl.is_enabled(GL_VERTEX_PROGRAM_ARB) {
            Some("its vertices go through an assembly program")
        } else if stages.is_empty() && STAGES.iter().any(|(kind, _)| program_at(gl, *kind) != 0) {
            Some("its program came as a binary")
        } else {
            stages
                .iter()
                .any(|stage| stage.source().contains("xfb_"))
                .then_some("its shaders lay out transform feedback themselves")
        };
        if let Some(refusal) = refusal {
            return Ok(Err(refusal.into()));
        }
        if stages.iter().all(|stage| stage.kind == GL_FRAGMENT_SHADER) {
            stages = vec![ShaderStage { kind: GL_VERTEX_SHADER, program: 0, sources: vec![FIXED_FUNCTION.into()] }];
        }
        let texts = stages.iter().map(|stage| stage.sources.iter().map(ToString::to_string).collect()).collect();
        let drawing = Drawing { stages, uniforms: Vec::new(), textures: Vec::new() };
        let variant = self.variants.linked(gl, player.contexts.binding().context, &drawing, texts, Output::Feedback);
        Ok(variant.map_err(String::from).and_then(|variant| use_in_place(gl, &drawing, variant)))
    }

    fn feed_back(&mut self, player: &mut Player, event: usize) -> Result<Caught, Error> {
        let (gl, target) = (player.contexts.gl()?, GL_TRANSFORM_FEEDBACK_BUFFER);
        let mut undo = [restore_switch(gl, GL_RASTERIZER_DISCARD, 0), restore_buffers(gl)].concat();
        undo.push(call!(glBindBuffer(GL_QUERY_BUFFER, gl.uint(GL_QUERY_BUFFER_BINDING))));
        let [buffer, query] = *self.own.entry(player.contexts.binding().context).or_insert_with(|| {
            let own = [id::glGenBuffers, id::glGenQueries].map(|generator| gl.generate(generator));
            let size = MAX_VERTICES * POSITION_BYTES;
            gl.run_all(&[
                call!(glBindBuffer(target, own[0])),
                call!(glBufferData(target, size, Value::Null, GL_STREAM_READ)),
            ]);
            own
        });
        gl.run_all(&[
            call!(glBindBufferBase(target, 0, buffer)),
            call!(glBindBuffer(GL_QUERY_BUFFER, 0)),
            switch(GL_RASTERIZER_DISCARD, true),
        ]);
        let mut caught = Err("the driver refuses transform feedback for it".to_owned());
        for (mode, corners) in MODES {
            let gl = player.contexts.gl()?;
            if !gl.succeeds(&call!(glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query))) {
                break;
            }
            let has_begun = gl.succeeds(&call!(glBeginTransformFeedback(mode)));
            let has_run = has_begun && player.rehearse_event(event)?;
            let gl = player.contexts.gl()?;
            gl.run_all(
                has_begun
                    .then(|| call!(glEndTransformFeedback()))
                    .iter()
                    .chain([&call!(glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN))]),
            );
            let count = gl.uint_of(id::glGetQueryObjectuiv, &[query, GL_QUERY_RESULT]) as usize * corners;
            if count + corners > MAX_VERTICES {
                caught = Err(too_many_vertices());
                break;
            } else if has_run || count > 0 {
                let bytes = buffers::read(gl, buffer, 0, count * POSITION_BYTES);
                caught = bytes
                    .map(|bytes| (corners, bytemuck::pod_collect_to_vec(&bytes)))
                    .ok_or("the driver would not read them back".into());
                break;
            }
        }
        player.contexts.gl()?.run_all(&undo);
        Ok(caught)
    }
}

fn restore_buffers(gl: &Gl) -> Vec<Call> {
    let target = GL_TRANSFORM_FEEDBACK_BUFFER;
    let queries =
        [GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_SIZE];
    let first = match queries.map(|pname| blocks::indexed(gl, pname, 0)) {
        [buffer, _, 0] => call!(glBindBufferBase(target, 0, buffer as u32)),
        [buffer, start, size] => call!(glBindBufferRange(target, 0, buffer as u32, start, size)),
    };
    vec![first, call!(glBindBuffer(target, gl.uint(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING)))]
}

fn screen(player: &mut Player, with_depths: bool) -> Result<Screen, Error> {
    let gl = player.contexts.gl()?;
    let attached = framebuffers::first_target(gl).and_then(|(image, _)| Level::of_image(gl, image));
    let (width, height) =
        attached.map_or(player.contexts.surface_size(player.contexts.binding().draw), |it| (it.width, it.height));
    let floats =
        |pname: u32| gl.get::<f32>(id::glGetFloatv, &[pname]).map_or([0.0; 4], |it| [it[0], it[1], it[2], it[3]]);
    let ([left, bottom, wide, high], [near, far, ..]) = (floats(GL_VIEWPORT), floats(GL_DEPTH_RANGE));
    let (is_flipped, from_zero) =
        (gl.uint(GL_CLIP_ORIGIN) == GL_UPPER_LEFT, gl.uint(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE);
    let [x, y, across, down] =
        if gl.is_enabled(GL_SCISSOR_TEST) { floats(GL_SCISSOR_BOX) } else { [0.0, 0.0, width as f32, height as f32] };
    let is_culled =
        |face: u32| gl.is_enabled(GL_CULL_FACE) && [face, GL_FRONT_AND_BACK].contains(&gl.uint(GL_CULL_FACE_MODE));
    let mut culls = [GL_BACK, GL_FRONT].map(is_culled);
    if (gl.uint(GL_FRONT_FACE) == GL_CW) != is_flipped {
        culls.reverse();
    }
    let comparison = (with_depths && gl.is_enabled(GL_DEPTH_TEST)).then(|| gl.uint(GL_DEPTH_FUNC) - GL_NEVER);
    let target = images::targets(player)?.pop().filter(|it| comparison.is_some() && it.aspect == Some(GL_DEPTH));
    let stored = target.map(|target| target.read_to_compare(player)).transpose()?.flatten();
    let stored = stored
        .filter(|it| (it.width, it.height) == (width, height))
        .map(|it| bytemuck::pod_collect_to_vec(&images::top_down(&it)));
    Ok(Screen {
        size: [width, height],
        scale: [
            wide / 2.0,
            if is_flipped { high } else { -high } / 2.0,
            (far - near) / if from_zero { 1.0 } else { 2.0 },
        ],
        offset: [
            left + wide / 2.0,
            height as f32 - bottom - high / 2.0,
            if from_zero { near } else { (near + far) / 2.0 },
        ],
        near: if from_zero { 0.0 } else { -1.0 },
        scissor: [x as u32..(x + across) as u32, (height as f32 - y - down) as u32..(height as f32 - y) as u32],
        culls,
        depth: comparison.zip(stored).map(|(comparison, stored)| DepthTest { comparison, stored }),
    })
}
