//! Follows one pixel through a pass. Each draw is first run on that pixel alone, writing nothing, with ever more of its
//! tests; a query tells whether anything got through.

use super::{images, keys, usage};
use crate::drawing::Drawing;
use crate::player::{Observer, Player};
use crate::switches::{restore_scissors, restore_switch, restore_writes, switch};
use crate::variants::Variants;
use retake_format::EventKind;
use retake_gl_driver::framebuffers::{self, Image};
use retake_gl_driver::{Gl, state};
use retake_gl_schema::constants::*;
use retake_gl_schema::{Args, Call, Class, Trait, call, id};
use retake_replay::inspect::{Fate, History, Pixel, Sample, Touch};
use retake_replay::{Error, glsl};
use std::collections::HashMap;

/// The switches of each test but the scissor's, which is worked out.
const SWITCHES: [(Fate, &[u32]); 4] = [
    (Fate::Culled, &[GL_CULL_FACE]),
    (
        Fate::Discarded,
        &[
            GL_ALPHA_TEST,
            GL_SAMPLE_ALPHA_TO_COVERAGE,
            GL_SAMPLE_COVERAGE,
            GL_SAMPLE_MASK,
            GL_POLYGON_STIPPLE,
            GL_FRAGMENT_PROGRAM_ARB,
        ],
    ),
    (Fate::StencilFailed, &[GL_STENCIL_TEST]),
    (Fate::DepthFailed, &[GL_DEPTH_TEST, GL_DEPTH_BOUNDS_TEST_EXT]),
];
const OCCLUSION: [u32; 3] = [GL_ANY_SAMPLES_PASSED, GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE];

pub fn follow(player: &mut Player, variants: &mut Variants, pixel: &Pixel) -> Result<History, Error> {
    let history = History { slice: pixel.slice, ..History::default() };
    let at = [pixel.at[0], pixel.size[1] - 1 - pixel.at[1]];
    let mut follower = Follower { pixel, at, variants, history, open: None, untested: 0, queries: HashMap::new() };
    player.pass(&mut follower)?;
    for (context, query) in follower.queries {
        player.contexts.switch_to_context(context)?;
        player.contexts.gl()?.delete(id::glDeleteQueries, query);
    }
    let why = "the program's own query or transform feedback is running, or the driver has no occlusion queries";
    follower.history.note_untested(follower.untested, why);
    Ok(follower.history)
}

struct Follower<'a> {
    pixel: &'a Pixel,
    /// From the bottom left.
    at: [u32; 2],
    variants: &'a mut Variants,
    history: History,
    /// The running event's fate, if that is known, and what it found.
    open: Option<(Option<Fate>, Sample)>,
    untested: usize,
    /// By context.
    queries: HashMap<u32, u32>,
}

impl Observer for Follower<'_> {
    fn last_event(&self) -> usize {
        self.pixel.events.last().copied().unwrap_or(0)
    }

    fn before(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if self.pixel.events.binary_search(&event).is_err() || player.progress.is_cancelled() {
            return Ok(());
        }
        let (kind, call) =
            (player.script.work.outline.events[event].kind, player.script.work.outline.events[event].call);
        let fate = match kind {
            EventKind::Draw => match self.test(player, event)? {
                Tested::Missed => return Ok(()),
                Tested::Met(fate) => Some(fate),
                Tested::Unknown => {
                    self.untested += 1;
                    None
                }
            },
            // Only its shader knows where a dispatch writes.
            EventKind::Dispatch => None,
            EventKind::Clear | EventKind::Transfer => {
                self.fate_of_fill(player.contexts.gl()?, player.script.args(call))
            }
        };
        self.open = Some((fate, self.sample(player, event)?));
        Ok(())
    }

    fn after(&mut self, player: &mut Player, event: usize) -> Result<(), Error> {
        if let Some((fate, before)) = self.open.take() {
            let after = self.sample(player, event)?;
            let fate = fate.or(after.differs(&before).then_some(Fate::Written));
            self.history.touches.extend(fate.map(|fate| Touch { event, fate, before, after }));
        }
        Ok(())
    }
}

enum Tested {
    Missed,
    Met(Fate),
    Unknown,
}

impl Follower<'_> {
    fn is_within(&self, [x, y, width, height]: [i64; 4]) -> bool {
        (x..x + width).contains(&self.at[0].into()) && (y..y + height).contains(&self.at[1].into())
    }

    fn is_scissored(&self, gl: &Gl) -> bool {
        let area = gl.get::<i32>(id::glGetIntegerv, &[GL_SCISSOR_BOX]).filter(|_| gl.is_enabled(GL_SCISSOR_TEST));
        area.is_some_and(|area| !self.is_within([0, 1, 2, 3].map(|at| area[at].into())))
    }

    /// `None` where only a change can tell.
    fn fate_of_fill(&self, gl: &Gl, args: Args) -> Option<Fate> {
        let numbers = |names: [&[&str]; 4]| {
            Some([args.named(names[0])?, args.named(names[1])?, args.named(names[2])?, args.named(names[3])?])
        };
        let blit = numbers([&["dstX0"], &["dstY0"], &["dstX1"], &["dstY1"]]);
        let area = blit.map(|[x0, y0, x1, y1]| [x0.min(x1), y0.min(y1), (x1 - x0).abs(), (y1 - y0).abs()]);
        let area = area.or(numbers([
            &["xoffset", "dstX"],
            &["yoffset", "dstY"],
            &["width", "srcWidth"],
            &["height", "srcHeight"],
        ]));
        let is_elsewhere =
            args.named(&["level", "dstLevel"]).is_some_and(|level| level != i64::from(self.pixel.slice.level));
        if args.command.change.is_none() || args.command.has(Trait::WritesTarget) {
            area.is_none_or(|area| self.is_within(area))
                .then(|| if self.is_scissored(gl) { Fate::Scissored } else { Fate::Written })
        } else {
            area.filter(|area| self.is_within(*area) && !is_elsewhere && self.pixel.slice.layer == 0)
                .map(|_| Fate::Written)
        }
    }

    fn test(&mut self, player: &mut Player, event: usize) -> Result<Tested, Error> {
        let gl = player.contexts.gl()?;
        let is_counting = state::active_queries(gl).iter().any(|(target, _)| OCCLUSION.contains(target));
        if is_counting || gl.uint(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 {
            return Ok(Tested::Unknown);
        }
        let is_scissored = self.is_scissored(gl);
        match self.gets_through(player, event, 0)? {
            None => return Ok(Tested::Unknown),
            Some(false) => return Ok(Tested::Missed),
            Some(true) => {}
        }
        if !is_scissored && self.gets_through(player, event, Fate::TESTS.len())? == Some(true) {
            return Ok(Tested::Met(Fate::Written));
        }
        for (tests, fate) in (1..).zip(Fate::TESTS) {
            let fails = match fate {
                Fate::Scissored => is_scissored,
                Fate::DepthFailed => true,
                _ => self.gets_through(player, event, tests)? == Some(false),
            };
            if fails {
                return Ok(Tested::Met(fate));
            }
        }
        Ok(Tested::Unknown)
    }

    /// With the first so many of the tests. `None` if the driver cannot tell.
    fn gets_through(&mut self, player: &mut Player, event: usize, tests: usize) -> Result<Option<bool>, Error> {
        let (gl, context) = (player.contexts.gl()?, player.contexts.binding().context);
        let Some(mut undo) = restore_scissors(gl) else { return Ok(None) };
        undo.extend([restore_switch(gl, GL_SCISSOR_TEST, GL_MAX_VIEWPORTS), restore_writes(gl)].concat());
        let mut change = vec![
            call!(glScissor(self.at[0], self.at[1], 1, 1)),
            switch(GL_SCISSOR_TEST, true),
            call!(glColorMask(false, false, false, false)),
            call!(glDepthMask(false)),
            call!(glStencilMask(0)),
        ];
        let unwanted = SWITCHES.iter().filter(|(fate, _)| !fate.is_among(tests)).flat_map(|(_, switches)| *switches);
        for capability in unwanted.filter(|capability| gl.is_enabled(**capability)) {
            change.push(switch(*capability, false));
            undo.push(switch(*capability, true));
        }
        if !Fate::Discarded.is_among(tests) {
            undo.extend(self.without_discards(player, event)?);
        }
        let query = *self.queries.entry(context).or_insert_with(|| gl.generate(id::glGenQueries));
        gl.run_all(&change);
        let target = OCCLUSION.into_iter().find(|target| gl.succeeds(&call!(glBeginQuery(*target, query))));
        player.rehearse_event(event)?;
        let gl = player.contexts.gl()?;
        // With a buffer bound there, the answer's address would be taken for an offset into it.
        undo.push(call!(glBindBuffer(GL_QUERY_BUFFER, gl.uint(GL_QUERY_BUFFER_BINDING))));
        let samples = target.and_then(|target| {
            gl.run_all(&[call!(glEndQuery(target)), call!(glBindBuffer(GL_QUERY_BUFFER, 0))]);
            gl.get::<u32>(id::glGetQueryObjectuiv, &[query, GL_QUERY_RESULT])
        });
        gl.run_all(&undo);
        Ok(samples.map(|samples| samples[0] > 0))
    }

    /// Returns the calls that undo it.
    fn without_discards(&mut self, player: &Player, event: usize) -> Result<Vec<Call>, Error> {
        let (gl, stages) = (player.contexts.gl()?, Drawing::stages_of(player, event)?);
        let may_discard =
            |source: &str| ["discard", "demote", "gl_SampleMask"].iter().any(|word| source.contains(word));
        if !stages
            .iter()
            .any(|stage| stage.kind == GL_FRAGMENT_SHADER && stage.sources.iter().any(|it| may_discard(it)))
        {
            return Ok(Vec::new());
        }
        let texts = stages.iter().map(|stage| match stage.kind {
            GL_FRAGMENT_SHADER => vec![glsl::constant_fragment(&stage.sources[0], 1)],
            _ => stage.sources.iter().map(ToString::to_string).collect(),
        });
        let (texts, drawing) = (texts.collect(), Drawing { stages, uniforms: Vec::new(), textures: Vec::new() });
        Ok(self.variants.switch_to(gl, player.contexts.binding().context, &drawing, texts).unwrap_or_else(|why| {
            let gap = format!("a draw that discarded the pixel may be missing, because {why}");
            self.history.gaps.extend((!self.history.gaps.contains(&gap)).then_some(gap));
            Vec::new()
        }))
    }

    fn sample(&self, player: &mut Player, event: usize) -> Result<Sample, Error> {
        let (gl, event) = (player.contexts.gl()?, &player.script.work.outline.events[event]);
        let args = player.script.args(event.call);
        let own = usage::framebuffer(player, args, &["drawFramebuffer", "framebuffer"], GL_DRAW_FRAMEBUFFER_BINDING)?;
        let has_targets = event.kind != EventKind::Dispatch
            && args.command.change.is_none()
            && own == gl.uint(GL_DRAW_FRAMEBUFFER_BINDING);
        let surface = player.contexts.binding().draw;
        let window = player.script.surfaces.get(&surface).map(|(shape, _)| *shape).unwrap_or_default();
        let [depth, stencil] = [(GL_DEPTH_ATTACHMENT, window.depth_bits), (GL_STENCIL_ATTACHMENT, window.stencil_bits)]
            .map(|(point, bits)| match own {
                _ if !has_targets => None,
                0 => (bits > 0).then_some(Image::Surface),
                _ => framebuffers::attached(gl, point),
            });
        let image = keys::image(player, self.pixel.slice);
        let is_windows_depth = matches!(keys::unpack(self.pixel.slice.resource), Some((Class::Surface, 1, _)));
        let ([width, height], [x, y]) = (self.pixel.size, self.at);
        player.contexts.in_twin(surface, |copier| {
            let aspect = image.filter(|_| !is_windows_depth).map_or(GL_DEPTH, |image| copier.first_aspect(image));
            let mut read = |image: Option<Image>, aspect| {
                copier
                    .pixel(image?, aspect, [x, y], [width, height])
                    .and_then(|plane| images::texels(&plane).rgba.pop())
            };
            Sample {
                value: read(image, aspect),
                depth: read(depth, GL_DEPTH).map(|texel| texel[0]),
                stencil: read(stencil, GL_STENCIL).map(|texel| texel[0] as u32),
            }
        })
    }
}
