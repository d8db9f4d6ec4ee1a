//! Answers the viewer's questions about draws: from the calls where it can, and by reading back after the draw.

mod details;
mod pixels;

use crate::bound::Bound;
use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::plan::{Step, Unit};
use crate::player::{CommandRecorder, Observer, Player};
use crate::targets::{ImageSlice, targets};
use retake_format::Capture;
use retake_replay::inspect::{BUFFER_HEAD_BYTES, Buffer, Coverage, DrawDetails, Image, Query};
use retake_replay::{Error, InspectRequest, Inspection, Progress};
use retake_vulkan_schema::layouts::Creations;
use retake_vulkan_schema::{Class, Fields, Script};
use retake_vulkan_transfer::{Job, Region};

/// Each keeps two copies of two targets in memory until its batch has run.
const DRAWS_A_PASS: usize = 12;

pub fn inspect(capture: &Capture, request: &InspectRequest, progress: &Progress) -> Result<Inspection, Error> {
    let script = Script::read(capture)?;
    let source = CheckedScript::new(&script, Some(capture))?;
    let events: Vec<usize> =
        request.query.draws().iter().map(|draw| source.event_of_draw(*draw)).collect::<Result<_, _>>()?;
    let device = Device::new(&script, request.device.as_deref())?;
    let mut player = Player::new(&device, &source, progress)?;
    match request.query {
        Query::Coverage(_) => coverage(&mut player, &events).map(Inspection::Coverage),
        Query::Draw(_) => draw(&mut player, &Bound::at(&source, events[0]), events[0]).map(Inspection::Draw),
        Query::Image { id, level, layer, .. } => {
            let (bound, mut wanted) = (Bound::at(&source, events[0]), None);
            let read = watch(&mut player, &events, |stage, moment| {
                let images = images(stage, &bound, moment.targets);
                let found =
                    images.get(id as usize).ok_or_else(|| Error::Request("the draw has no such image".into()))?;
                let target = *wanted.insert(pixels::within(found.1, level, layer));
                Ok(if moment.is_after { vec![stage.read(target.image, target.part)?] } else { Vec::new() })
            })?;
            let (target, bytes) = wanted
                .zip(read.into_iter().flatten().next())
                .ok_or_else(|| Error::Request("its contents are undefined here".into()))?;
            pixels::decode(&target, &bytes).map(Inspection::Image)
        }
    }
}

fn coverage(player: &mut Player, events: &[usize]) -> Result<Vec<Option<Coverage>>, Error> {
    let mut covered = Vec::new();
    for chunk in events.chunks(DRAWS_A_PASS) {
        player.progress.report("finding changed pixels", covered.len(), events.len());
        let mut watched = Vec::new();
        let read = watch(player, chunk, |stage, moment| {
            // The last is the depth, if there is one.
            let outer =
                [moment.targets.first(), moment.targets.iter().skip(1).next_back()].map(|target| target.copied());
            watched.extend(moment.is_after.then_some(outer));
            Ok(outer
                .map(|target| target.and_then(|target| stage.read(target.image, target.part).ok().flatten()))
                .into())
        })?;
        let changes = |target: ImageSlice, before: &[u8], after: &[u8]| {
            let [width, height, _] = target.shape.part_extent(target.part);
            Some(Coverage::of_changes(width, height, pixels::slice(&target, before)?, pixels::slice(&target, after)?))
        };
        for (targets, read) in watched.into_iter().zip(read.chunks(4)) {
            let of_target = |at: usize| changes(targets[at]?, read[at].as_ref()?, read[2 + at].as_ref()?);
            covered.push((0..2).filter_map(of_target).reduce(Coverage::union));
        }
    }
    Ok(covered)
}

fn draw(player: &mut Player, bound: &Bound, event: usize) -> Result<DrawDetails, Error> {
    let (mut described, mut buffers) = (Vec::new(), Vec::new());
    let heads = watch(player, &[event], |stage, moment| {
        if !moment.is_after {
            return Ok(Vec::new());
        }
        let describe = |(id, (binding, target)): (u64, (String, ImageSlice))| {
            pixels::describe(id, binding, &target, (id as usize) < moment.targets.len())
        };
        described = (0..).zip(images(stage, bound, moment.targets)).map(describe).collect::<Vec<Image>>();
        let read = |(binding, id, offset): (String, u64, u64)| {
            let bytes = stage.objects.info(Class::Buffer, id).u64("size");
            buffers.push(Buffer { binding, bytes, head: Vec::new() });
            let length = bytes.saturating_sub(offset).min(BUFFER_HEAD_BYTES as u64);
            let buffer = stage.objects.vk(Class::Buffer, id).ok().filter(|_| length > 0)?;
            // SAFETY: the buffer is live, every buffer can be copied from, and the range is inside it.
            unsafe { stage.job.read_buffer(buffer, offset, length) }.ok()
        };
        Ok(bound.buffers().into_iter().map(read).collect())
    })?;
    buffers.iter_mut().zip(heads).for_each(|(buffer, head)| buffer.head = head.unwrap_or_default());
    let (state, shaders) = (details::state(&player.objects, bound), details::shaders(&player.objects, bound)?);
    Ok(DrawDetails { state, shaders, images: described, buffers })
}

/// The targets, and then what the bound sets hold.
fn images(stage: &CommandRecorder, bound: &Bound, targets: &[ImageSlice]) -> Vec<(String, ImageSlice)> {
    let name = |at: usize, target: &ImageSlice| match target.part.aspect {
        ash::vk::ImageAspectFlags::COLOR => format!("colour {at}"),
        _ => "depth".to_owned(),
    };
    let viewed = |(binding, view): (String, u64)| {
        let image = stage.objects.info(Class::ImageView, view).u64("image");
        let shape = stage.objects.image(image).ok()?.shape;
        Some((binding, ImageSlice { image, shape, part: shape.parts().next()?, slice: 0 }))
    };
    let targets = targets.iter().enumerate().map(|(at, target)| (name(at, target), *target));
    targets.chain(bound.views().into_iter().filter_map(viewed)).collect()
}

/// Just before or just after a watched event, outside any render pass.
struct Moment<'a> {
    is_after: bool,
    /// None for a dispatch.
    targets: &'a [ImageSlice],
}

struct Watcher<'a, F> {
    events: &'a [usize],
    visit: F,
    pending: Vec<Option<Region>>,
    read: Vec<Option<Vec<u8>>>,
}

/// Makes a pass with these events isolated, and returns the bytes of whatever `visit` reads around them.
fn watch(
    player: &mut Player,
    events: &[usize],
    visit: impl FnMut(&mut CommandRecorder, Moment) -> Result<Vec<Option<Region>>, Error>,
) -> Result<Vec<Option<Vec<u8>>>, Error> {
    let plan = player.isolated(|range| events.iter().any(|event| range.contains(event)))?;
    let mut watcher = Watcher { events, visit, pending: Vec::new(), read: Vec::new() };
    player.play(&plan, &mut watcher)?;
    Ok(watcher.read)
}

impl<F: FnMut(&mut CommandRecorder, Moment) -> Result<Vec<Option<Region>>, Error>> Observer for Watcher<'_, F> {
    fn batch(&mut self, stage: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        for unit in units {
            let is_watched = |step: &&std::rc::Rc<Step>| step.event.is_some_and(|event| self.events.contains(&event));
            let watched = unit.iter().filter(is_watched).count();
            let begin = unit.iter().find(|step| watched > 0 && step.begins_pass());
            let targets = begin.map(|begin| targets(stage.objects, &begin.call, 0)).unwrap_or_default();
            let before = (0..watched).map(|_| (self.visit)(stage, Moment { is_after: false, targets: &targets }));
            let before = before.collect::<Result<Vec<_>, _>>()?;
            stage.run(unit);
            for before in before {
                stage.job.barrier();
                self.pending.extend(
                    before.into_iter().chain((self.visit)(stage, Moment { is_after: true, targets: &targets })?),
                );
            }
        }
        Ok(())
    }

    fn finished(&mut self, job: &Job) -> Result<(), Error> {
        self.read.extend(self.pending.drain(..).map(|region| region.map(|region| job.bytes(region).to_vec())));
        Ok(())
    }
}
