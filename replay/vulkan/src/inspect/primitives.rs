//! What draws send to the rasteriser, caught by transform feedback.

use super::pixels;
use super::rehearsal::Rehearsal;
use super::watch::read_image;
use crate::bound::{Bound, fixed};
use crate::objects::Objects;
use crate::pipelines::StageShader;
use crate::plan::Unit;
use crate::player::{CommandRecorder, Observer, Player};
use crate::targets::{ImageSlice, targets};
use crate::timers::sole_event;
use crate::{failed, resources};
use ash::vk::{self, BufferUsageFlags as Usage, ShaderStageFlags as Stage};
use retake_replay::Error;
use retake_replay::inspect::mesh::{MAX_VERTICES, too_many_vertices};
use retake_replay::inspect::{DepthTest, Primitives};
use retake_replay::player::OnPrimitives;
use retake_vulkan_schema::{Class, cmd, field, make};
use retake_vulkan_transfer::{Job, Region};

const POSITION_BYTES: u64 = size_of::<[f32; 4]>() as u64;
const CAPACITY: u64 = MAX_VERTICES as u64 * POSITION_BYTES;
/// Each keeps a copy of its depths until its pass has ended.
const DRAWS_A_PASS: usize = 16;
/// The last of these that a draw has gives its positions.
const STAGES: [Stage; 3] = [Stage::VERTEX, Stage::TESSELLATION_EVALUATION, Stage::GEOMETRY];

pub fn catch(player: &mut Player, events: &[usize], with_depths: bool, each: &mut OnPrimitives) -> Result<(), Error> {
    let device = player.objects.device;
    if !device.offers.has(field::transformFeedback) {
        events.iter().for_each(|_| each(Err(format!("{} has no transform feedback", device.driver().device))));
        return Ok(());
    }
    let buffers = [
        own_buffer(&mut player.objects, CAPACITY, Usage::TRANSFORM_FEEDBACK_BUFFER_EXT)?,
        own_buffer(&mut player.objects, 4 * DRAWS_A_PASS as u64, Usage::TRANSFORM_FEEDBACK_COUNTER_BUFFER_EXT)?,
    ];
    let mut done = 0;
    while done < events.len() {
        player.progress.step("finding what draws cover", done, events.len())?;
        let events = &events[done..events.len().min(done + DRAWS_A_PASS)];
        let plan = player.isolated(|range| events.iter().any(|event| range.contains(event)))?;
        let mut catcher = Catcher { events, with_depths, buffers, runs: 0, caught: Vec::new(), pending: Vec::new() };
        player.play(&plan, &mut catcher)?;
        let ends: Vec<u32> = bytemuck::pod_collect_to_vec(&read(player, buffers[1], 4 * catcher.runs)?);
        let all = read(player, buffers[0], ends.iter().copied().max().map_or(0, u64::from).min(CAPACITY))?;
        let (mut ends, mut start) = (ends.into_iter().map(|end| end as usize), 0);
        catcher.caught.resize(events.len(), Err("the replay did not reach that draw".into()));
        for caught in catcher.caught {
            let end = if caught.is_ok() { ends.next().unwrap_or(start) } else { start };
            let is_full = caught.is_ok() && end as u64 + 3 * POSITION_BYTES > CAPACITY;
            // It gets the whole buffer in the next pass.
            if is_full && start > 0 {
                break;
            }
            let positions = all
                .get(start..end)
                .filter(|_| !is_full)
                .map(bytemuck::pod_collect_to_vec)
                .ok_or_else(too_many_vertices);
            each(caught.and_then(|primitives| Ok(Primitives { positions: positions?, ..primitives })));
            (start, done) = (end, done + 1);
        }
    }
    Ok(())
}

fn own_buffer(objects: &mut Objects, size: u64, usage: Usage) -> Result<u64, Error> {
    objects.cached(format!("buffer for {usage:?}"), |objects| {
        let info = make!(VkBufferCreateInfo { size: size, usage: usage | Usage::TRANSFER_SRC });
        let buffer = objects.create_own(make!(vkCreateBuffer(pCreateInfo: info)))?;
        resources::give_memory(objects, &[(Class::Buffer, buffer)]).map(|()| buffer)
    })
}

fn read(player: &mut Player, buffer: u64, bytes: u64) -> Result<Vec<u8>, Error> {
    if bytes == 0 {
        return Ok(Vec::new());
    }
    let (job, region) = player.record(|recorder| {
        // SAFETY: the buffer is live, can be copied from, and is that long.
        unsafe { recorder.job.read_buffer(recorder.objects.vk(Class::Buffer, buffer)?, 0, bytes) }
            .map_err(failed("reading a buffer"))
    })?;
    Ok(job.bytes(region).to_vec())
}

struct Catcher<'e> {
    events: &'e [usize],
    with_depths: bool,
    /// For the positions, and for where each draw's end.
    buffers: [u64; 2],
    runs: u64,
    /// With no positions yet.
    caught: Vec<Result<Primitives, String>>,
    /// Each a position among those, its comparison, and its depths.
    pending: Vec<(usize, u32, ImageSlice, Region)>,
}

impl Catcher<'_> {
    fn run(&mut self, recorder: &mut CommandRecorder, bound: &Bound, unit: &Unit) -> Result<Primitives, Error> {
        let refusal = |why: &str| Error::Request(why.into());
        let objects = &*recorder.objects;
        let own_feedback = unit.iter().any(|step| step.call.command == cmd::vkCmdBeginTransformFeedbackEXT);
        if own_feedback || sole_event(unit).is_none() {
            return Err(refusal("the program uses transform feedback itself"));
        } else if bound.pipeline().is_none() || bound.is_generated() {
            return Err(refusal("it has shader objects or generated commands"));
        } else if crate::timed::is_multiview(objects, &unit[0].call) {
            return Err(refusal("its pass has several views"));
        }
        let shaders = bound.shaders(objects)?;
        let last = STAGES.iter().rev().find_map(|stage| shaders.iter().find(|it| it.stage == *stage));
        let last = last.ok_or_else(|| refusal("it has a mesh shader"))?;
        let modes = shaders.iter().filter(|it| {
            it.stage == last.stage || (it.stage == Stage::TESSELLATION_CONTROL && last.stage != Stage::GEOMETRY)
        });
        let stated = modes
            .filter(|it| it.stage != Stage::VERTEX)
            .filter_map(|it| it.parse(objects).ok()?.output_corners())
            .min();
        let (stage, corners) = (last.stage, stated.unwrap_or(bound.topology(objects).corners()));
        let targets = targets(objects, &unit[0].call, 0);
        let size =
            targets.first().map(|it| it.shape.part_extent(it.part)).ok_or_else(|| refusal("it has no target"))?;
        let screen = bound.screen(objects, [size[0], size[1]]).ok_or_else(|| refusal("it has no viewport"))?;
        let depth = targets.last().filter(|it| {
            self.with_depths && it.part.aspect == vk::ImageAspectFlags::DEPTH && bound.tests_depth(objects)
        });
        let comparison = bound.number(objects, fixed::COMPARISON);

        let feed = |objects: &Objects, shader: &StageShader| match shader.stage == stage {
            true => shader
                .parse(objects)?
                .with_position_feedback(&shader.entry)
                .map(Some)
                .ok_or_else(|| refusal("its shader gives no position, or has transform feedback of its own")),
            false => Ok(None),
        };
        let change =
            Rehearsal { tests: 0, pixel: None, shaders: ("feedback", &feed) }.change(recorder.objects, bound)?;
        if let Some(depth) = depth.filter(|it| it.shape.part_extent(it.part)[..2] == size[..2])
            && let Ok(region) = read_image(recorder, depth)
        {
            self.pending.push((self.caught.len(), comparison, *depth, region));
        }
        let ([positions, ends], position) = (self.buffers, unit[0].position);
        change.begin(recorder, position)?;
        recorder.call(
            make!(vkCmdBindTransformFeedbackBuffersEXT(pBuffers: [positions], pOffsets: [0_u64], pSizes: [CAPACITY])),
            position,
        )?;
        for step in unit {
            if step.event.is_none() {
                recorder.step(step);
                continue;
            }
            let begin = match self.runs.checked_sub(1) {
                Some(last) => {
                    make!(vkCmdBeginTransformFeedbackEXT(pCounterBuffers: [ends], pCounterBufferOffsets: [4 * last]))
                }
                None => make!(vkCmdBeginTransformFeedbackEXT()),
            };
            recorder.call(begin, position)?;
            recorder.step(step);
            recorder.call(
                make!(vkCmdEndTransformFeedbackEXT(pCounterBuffers: [ends], pCounterBufferOffsets: [4 * self.runs])),
                position,
            )?;
        }
        self.runs += 1;
        change
            .undo
            .into_iter()
            .chain(bound.feedback_buffers().cloned())
            .try_for_each(|call| recorder.call(call, position))?;
        Ok(Primitives { corners, positions: Vec::new(), screen })
    }
}

impl Observer for Catcher<'_> {
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        let (mut bound, last) = (Bound::default(), self.events.last().copied().unwrap_or(0));
        for unit in units {
            unit.iter().for_each(|step| bound.follow(&step.call));
            for _ in unit.iter().filter(|step| step.event.is_some_and(|event| self.events.contains(&event))) {
                let caught = match self.run(recorder, &bound, unit) {
                    Err(Error::Request(why)) => Err(why),
                    caught => Ok(caught?),
                };
                self.caught.push(caught);
            }
            recorder.run_until(unit, last);
        }
        Ok(())
    }

    fn finished(&mut self, job: &Job) -> Result<(), Error> {
        for (position, comparison, image, region) in self.pending.drain(..) {
            let stored = pixels::depths(&image, job.bytes(region));
            if let Some(Ok(primitives)) = self.caught.get_mut(position) {
                primitives.screen.depth = stored.map(|stored| DepthTest { comparison, stored });
            }
        }
        Ok(())
    }
}
