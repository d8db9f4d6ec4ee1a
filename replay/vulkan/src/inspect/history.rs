//! Follows one pixel in two passes. The first finds the draws that reach it. The second gives each of those a render pass
//! of its own, runs it on that pixel with ever more of its tests, and reads the pixel before it and after it.

use super::pixels;
use super::rehearsal::Rehearsal;
use crate::bound::{Bound, fixed};
use crate::objects::Objects;
use crate::pipelines::StageShader;
use crate::plan::Unit;
use crate::player::{CommandRecorder, Observer, Player};
use crate::targets::{ImageSlice, targets};
use crate::timers::Queries;
use crate::until;
use ash::vk::{self, ImageAspectFlags as Aspect, QueryType};
use retake_format::{Call, EventKind};
use retake_replay::Error;
use retake_replay::experiments::Experiment;
use retake_replay::inspect::{Fate, History, Pixel, Sample, Slice, Touch};
use retake_vulkan_schema::images::{ImageShape, Part};
use retake_vulkan_schema::passes::render_area;
use retake_vulkan_schema::view::{
    BlitImage, ClearImage, CopyBufferToImage, CopyImage, VkImageSubresourceLayers, VkRect2D,
};
use retake_vulkan_schema::{Fields, Operation, View, cmd, operation};
use retake_vulkan_transfer::{Job, Region};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

/// The numbers of tests that the second pass runs a draw with. The scissor is worked out.
const RUNS: [(usize, Fate); 4] =
    [(1, Fate::Culled), (3, Fate::Discarded), (4, Fate::StencilFailed), (5, Fate::DepthFailed)];

pub fn follow(player: &mut Player, pixel: &Pixel) -> Result<History, Error> {
    let mut first = Follower::new(player, pixel, pixel.events.clone(), false)?;
    player.play(&player.plan(), &mut first)?;
    let (counts, mut history) =
        (first.queries.results::<1>(&player.objects)?, History { slice: pixel.slice, ..History::default() });
    let is_untested = |found: &&Found| found.is_draw && found.queries.is_empty();
    let why = "the program's own query or transform feedback is running, or the pass has several views";
    history.note_untested(first.found.values().filter(is_untested).count(), why);
    history.gaps.extend(first.gap.map(String::from));
    first.found.retain(|_, found| found.may_reach && found.queries.iter().all(|query| counts[*query as usize] != [0]));

    player.progress.step("following the pixel", 1, 2)?;
    let reached = Vec::from_iter(first.found.into_keys());
    let plan = player.isolated(|range| reached.iter().any(|event| range.contains(event)))?;
    let mut second = Follower::new(player, pixel, reached, true)?;
    player.play(&plan, &mut second)?;
    let counts = second.queries.results::<1>(&player.objects)?;
    for (event, found) in second.found {
        let [before, after] = found.samples;
        let mut runs = found.queries.iter().zip(RUNS);
        let failed = runs.find(|(query, _)| counts[**query as usize] == [0]).map(|(_, (_, fate))| fate);
        let fate = match failed {
            _ if found.is_scissored && failed != Some(Fate::Culled) => Fate::Scissored,
            Some(fate) => fate,
            None if found.is_sure || after.differs(&before) => Fate::Written,
            None => continue,
        };
        history.touches.push(Touch { event, fate, before, after });
    }
    Ok(history)
}

#[derive(Default)]
struct Found {
    is_draw: bool,
    may_reach: bool,
    /// That it reaches the pixel, if its queries say so.
    is_sure: bool,
    is_scissored: bool,
    queries: Vec<u32>,
    samples: [Sample; 2],
}

struct Follower<'p> {
    pixel: &'p Pixel,
    events: Vec<usize>,
    is_second: bool,
    queries: Queries,
    found: BTreeMap<usize, Found>,
    /// Each an event, whether it is after it, and what was read.
    pending: Vec<(usize, bool, Option<Aspect>, ImageSlice, Region)>,
    has_views: bool,
    /// Whether each fragment shader may discard, by the address of its code.
    discards: HashMap<usize, bool>,
    gap: Option<&'static str>,
}

impl<'p> Follower<'p> {
    fn new(player: &mut Player, pixel: &'p Pixel, events: Vec<usize>, is_second: bool) -> Result<Self, Error> {
        let room = (events.len() * if is_second { RUNS.len() } else { 1 }).next_power_of_two();
        let queries = Queries::new(&mut player.objects, QueryType::OCCLUSION, 0, room)?;
        let has_views = !is_second && crate::timed::has_views(player.objects.source.script);
        let (found, pending, discards) = Default::default();
        Ok(Self { pixel, events, is_second, queries, found, pending, has_views, discards, gap: None })
    }

    fn examine(
        &mut self,
        recorder: &mut CommandRecorder,
        bound: &Bound,
        unit: &Unit,
        event: usize,
        feeds_back: bool,
    ) -> Result<Found, Error> {
        let source = recorder.objects.source;
        let (kind, call) = (source.outline.events[event].kind, &source.script.calls[source.outline.events[event].call]);
        if kind != EventKind::Draw {
            let is_sure = kind != EventKind::Dispatch;
            return Ok(Found { may_reach: !is_sure || fills(call, bound, self.pixel), is_sure, ..Found::default() });
        }
        let mut found = Found { is_draw: true, may_reach: true, ..Found::default() };
        if feeds_back
            || self.has_views
            || bound.is_generated()
            || bound.has_active_query(recorder.objects, QueryType::OCCLUSION)
        {
            return Ok(found);
        }
        (found.is_sure, found.is_scissored) = (true, !is_within(&bound.scissor(recorder.objects), self.pixel));
        let (may_discard, api) = (self.may_discard(recorder.objects, bound)?, &recorder.objects.device.api);
        if may_discard && bound.pipeline().is_none() {
            self.gap = Some("a draw with shader objects that discarded the pixel is not listed");
        }
        let constant = |objects: &Objects, shader: &StageShader| match shader.stage {
            vk::ShaderStageFlags::FRAGMENT => {
                Ok(shader.parse(objects)?.variant(&shader.entry, Experiment::ConstantFragment))
            }
            _ => Ok(None),
        };
        for tests in if self.is_second { RUNS.map(|run| run.0).to_vec() } else { vec![0] } {
            let shaders: (&str, &crate::pipelines::Rewrite) = if may_discard && !Fate::Discarded.is_among(tests) {
                ("constant", &constant)
            } else {
                ("as it is", &|_, _| Ok(None))
            };
            let change = Rehearsal { tests, pixel: Some(self.pixel.at), shaders }.change(recorder.objects, bound)?;
            change.begin(recorder, unit[0].position)?;
            let query = self.queries.take();
            // SAFETY: the command buffer is recording, the query has been reset, and no other of its type is active.
            unsafe { api.cmd_begin_query(recorder.job.commands, self.queries.pool, query, Default::default()) };
            recorder.run(unit);
            // SAFETY: it is active.
            unsafe { api.cmd_end_query(recorder.job.commands, self.queries.pool, query) };
            change.undo.into_iter().try_for_each(|call| recorder.call(call, unit[0].position))?;
            found.queries.push(query);
        }
        Ok(found)
    }

    fn may_discard(&mut self, objects: &Objects, bound: &Bound) -> Result<bool, Error> {
        let shaders = bound.shaders(objects)?;
        let Some(shader) = shaders.iter().find(|it| it.stage == vk::ShaderStageFlags::FRAGMENT) else {
            return Ok(false);
        };
        let key = objects.source.bytes(shader.code)?.as_ptr() as usize;
        Ok(*self.discards.entry(key).or_insert_with(|| shader.parse(objects).is_ok_and(|module| module.may_discard())))
    }

    /// What cannot be read stays unknown.
    fn read(&mut self, recorder: &mut CommandRecorder, unit: &Unit, event: usize, is_after: bool) {
        let begin = unit.iter().find(|step| step.begins_pass());
        let depth = begin
            .and_then(|begin| targets(recorder.objects, &begin.call, 0).pop())
            .filter(|it| it.part.aspect != Aspect::COLOR);
        let aspects = depth.iter().flat_map(|depth| {
            depth.shape.format.aspects().iter().map(move |aspect| {
                (Some(*aspect), ImageSlice { part: Part { aspect: *aspect, ..depth.part }, ..*depth })
            })
        });
        let own = image_slice(recorder.objects, self.pixel.slice).map(|image| (None, image));
        for (role, image) in own.into_iter().chain(aspects) {
            if let Ok(image) = until::resolved(recorder, image, unit[0].position)
                && let Some(region) = recorder.read_pixel(&image, self.pixel.at)
            {
                self.pending.push((event, is_after, role, image, region));
            }
        }
    }
}

impl Observer for Follower<'_> {
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let (mut bound, last, mut feeds_back) = (Bound::default(), self.events.last().copied().unwrap_or(0), false);
        self.queries.prepare(recorder);
        for unit in units {
            let has = |command: u32| unit.iter().any(|step| step.call.command == command);
            feeds_back |= has(cmd::vkCmdBeginTransformFeedbackEXT);
            unit.iter().for_each(|step| bound.follow(&step.call));
            let events: Vec<usize> =
                unit.iter().filter_map(|step| step.event).filter(|it| self.events.binary_search(it).is_ok()).collect();
            for &event in &events {
                let found = self.examine(recorder, &bound, unit, event, feeds_back)?;
                self.found.insert(event, found);
            }
            let read = if self.is_second { &events[..] } else { &[] };
            read.iter().for_each(|event| self.read(recorder, unit, *event, false));
            recorder.run_until(unit, last);
            for &event in read {
                recorder.job.barrier();
                self.read(recorder, unit, event, true);
            }
            feeds_back &= !has(cmd::vkCmdEndTransformFeedbackEXT);
        }
        Ok(())
    }

    fn finished(&mut self, job: &Job) -> Result<(), Error> {
        for (event, is_after, role, image, region) in self.pending.drain(..) {
            let shape = ImageShape { extent: [1; 3], ..image.shape };
            let texel = pixels::decode(&ImageSlice { shape, slice: 0, ..image }, job.bytes(region))
                .ok()
                .and_then(|mut it| it.rgba.pop());
            let sample = &mut self.found.entry(event).or_default().samples[usize::from(is_after)];
            match role {
                None => sample.value = texel,
                Some(Aspect::DEPTH) => sample.depth = texel.map(|texel| texel[0]),
                Some(_) => sample.stencil = texel.map(|texel| texel[0].round() as u32),
            }
        }
        Ok(())
    }
}

fn image_slice(objects: &Objects, Slice { resource: image, level: mip, layer }: Slice) -> Option<ImageSlice> {
    let shape = objects.image(image).ok()?.shape;
    let (layer, slice) = if shape.is_volume { (0, layer) } else { (layer, 0) };
    Some(ImageSlice { image, shape, part: Part { aspect: shape.format.aspects()[0], mip, layer }, slice })
}

fn is_within(sides: &[Range<u32>; 2], pixel: &Pixel) -> bool {
    sides[0].contains(&pixel.at[0]) && sides[1].contains(&pixel.at[1])
}

/// Whether a clear or a transfer of the pixel's image takes in the pixel.
fn fills(call: &Call, bound: &Bound, pixel: &Pixel) -> bool {
    let Slice { level, layer, .. } = pixel.slice;
    let in_box = |layers: VkImageSubresourceLayers, from: [i32; 3], to: [i32; 3]| {
        let [across, down, deep] =
            [0, 1, 2].map(|axis| from[axis].min(to[axis]).max(0) as u32..from[axis].max(to[axis]).max(0) as u32);
        let is_layer = layer.checked_sub(layers.baseArrayLayer()).is_some_and(|it| it < layers.layerCount())
            || (layer > 0 && deep.contains(&layer));
        layers.mipLevel() == level && is_layer && is_within(&[across, down], pixel)
    };
    let end = |from: [i32; 3], extent: [u32; 3]| [0, 1, 2].map(|axis| from[axis].saturating_add_unsigned(extent[axis]));
    if let Some(copy) = CopyImage::of(call) {
        copy.pRegions().any(|it| {
            in_box(
                it.dstSubresource(),
                it.dstOffset().coordinates(),
                end(it.dstOffset().coordinates(), it.extent().sides()),
            )
        })
    } else if let Some(copy) = CopyBufferToImage::of(call) {
        copy.pRegions().any(|it| {
            in_box(
                it.imageSubresource(),
                it.imageOffset().coordinates(),
                end(it.imageOffset().coordinates(), it.imageExtent().sides()),
            )
        })
    } else if let Some(blit) = BlitImage::of(call) {
        blit.pRegions().any(|it| {
            it.dstOffsets()
                .get(0)
                .zip(it.dstOffsets().get(1))
                .is_some_and(|(from, to)| in_box(it.dstSubresource(), from.coordinates(), to.coordinates()))
        })
    } else if let Some(clear) = ClearImage::of(call) {
        let has = |wanted: u32, first: u32, count: u32| wanted.checked_sub(first).is_some_and(|it| it < count);
        clear.pRanges().any(|it| {
            has(level, it.baseMipLevel(), it.levelCount()) && has(layer, it.baseArrayLayer(), it.layerCount())
        })
    } else if call.command == cmd::vkCmdClearAttachments {
        let mut is_reached = false;
        call.visit(&mut |_, value| {
            is_reached |= VkRect2D::of(value).is_some_and(|area| is_within(&fixed::sides_of(area), pixel))
        });
        is_reached
    } else {
        let begin =
            if operation(call.command) == Operation::BeginPass { Some(call) } else { bound.pass().map(|pass| pass.0) };
        begin.and_then(render_area).is_none_or(|area| is_within(&fixed::sides_of(area), pixel))
    }
}
