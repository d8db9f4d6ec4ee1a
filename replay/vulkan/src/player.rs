//! Makes passes over a plan. An [`Observer`] adds what it wants to see: timestamps, queries or read-backs.

use crate::addresses::Holder;
use crate::checked_script::CheckedScript;
use crate::device::Device;
use crate::failed;
use crate::objects::Objects;
use crate::plan::{self, HostOp, Layouts, Op, Plan, Step, Unit, track_layouts};
use crate::reference::Reference;
use crate::sparse::{self, SparseOp};
use crate::targets::ImageSlice;
use ash::vk::{self, Handle, ImageLayout};
use retake_format::{Call, Note, NoteKind, Picture};
use retake_replay::{Error, Progress};
use retake_vulkan_schema::handle::VkImage;
use retake_vulkan_schema::images::Part;
use retake_vulkan_schema::sparse::TexelBox;
use retake_vulkan_schema::{Class, Fields, texels};
use retake_vulkan_transfer::{JOB_BYTES, Job, Region};
use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

pub trait Observer {
    /// Whether to read the presented pictures.
    fn presents(&self) -> bool {
        false
    }

    /// Records a batch. Its start and end are outside any render pass.
    fn batch(&mut self, recorder: &mut CommandRecorder, units: &[Unit]) -> Result<(), Error> {
        units.iter().for_each(|unit| recorder.run(unit));
        Ok(())
    }

    /// The batch has run, and what was read can be taken from its job.
    fn finished(&mut self, _job: &Job) -> Result<(), Error> {
        Ok(())
    }
}

pub struct Presenting;

impl Observer for Presenting {
    fn presents(&self) -> bool {
        true
    }
}

/// A command buffer that is being recorded.
pub struct CommandRecorder<'s, 'a> {
    pub objects: &'s mut Objects<'a>,
    pub job: Job,
    layouts: &'s mut Layouts,
    progress: &'s Progress,
}

impl CommandRecorder<'_, '_> {
    pub fn run(&mut self, steps: &[Rc<Step>]) {
        steps.iter().for_each(|step| self.step(step));
    }

    /// The same without the draws and dispatches after `last_event`, or the builds that may need what they write. The
    /// rest runs on, so that what was begun is ended.
    pub fn run_until(&mut self, steps: &[Rc<Step>], last_event: usize) {
        let events = &self.objects.source.outline.events;
        let is_spare = |step: &Step| {
            let is_build = step.prepares.is_some() || crate::rays::work(&step.call).is_some();
            step.event
                .or(step.prepares)
                .is_some_and(|event| event > last_event && (events[event].kind.is_draw() || is_build))
        };
        steps.iter().filter(|step| !is_spare(step)).for_each(|step| self.step(step));
    }

    pub fn step(&mut self, step: &Step) {
        self.progress.enter_call(step.position);
        track_layouts(self.objects, &step.call, self.layouts, drop);
        // SAFETY: the step was checked, its objects are live, and the command buffer is recording.
        unsafe { step.prepared.call(step.function, self.job.commands.as_raw()) };
        if step.ends_piece {
            self.job.barrier();
        }
    }

    /// Records a command of the observer's own, on behalf of the captured call at `position`.
    pub fn call(&mut self, call: Call, position: usize) -> Result<(), Error> {
        Step::new(self.objects, call, position, None).map(|step| self.step(&step))
    }

    pub fn layout(&self, id: u64, part: Part) -> Option<ImageLayout> {
        Some(self.layouts.get(&id)?[VkImage(id).shape(self.objects)?.index(part)?])
    }

    /// Reads one part of an image as it is now, outside a render pass. `None` if its contents are undefined.
    pub fn read(&mut self, id: u64, part: Part) -> Result<Option<Region>, Error> {
        let (image, device) = (self.objects.image(id)?, self.objects.device);
        let is_defined =
            |layouts: &&Vec<_>| image.shape.index(part).is_some_and(|index| layouts[index] != ImageLayout::UNDEFINED);
        let Some(layouts) = self.layouts.get(&id).filter(is_defined) else { return Ok(None) };
        sparse::check_readable(self.objects.source, id, &image.shape, part)?;
        if image.shape.samples > 1
            && !VkImage(id).info(self.objects).is_some_and(|info| info.usage().contains(vk::ImageUsageFlags::SAMPLED))
        {
            return Err(device.lacks(format!("a way to read the samples of {}", image.shape.format.name)));
        }
        // SAFETY: the image is live, has the usage, and is in these layouts.
        let regions = unsafe { self.job.read_image(&device.gpu, &image, layouts, &[part]) };
        Ok(regions.map_err(failed("reading an image"))?.pop())
    }

    /// The same for one texel of an image with one sample and no blocks.
    pub fn read_pixel(&mut self, image: &ImageSlice, [x, y]: [u32; 2]) -> Option<Region> {
        let (shape, [width, height, depth]) = (image.shape, image.shape.part_extent(image.part));
        let is_readable =
            shape.samples == 1 && shape.format.block == [1; 3] && x < width && y < height && image.slice < depth;
        self.layout(image.image, image.part).filter(|layout| is_readable && *layout != ImageLayout::UNDEFINED)?;
        let texel = TexelBox { part: image.part, offset: [x, y, image.slice], extent: [1; 3] };
        // SAFETY: the image is live, has the usage, is in these layouts and holds the texel.
        unsafe { self.job.read_boxes(&self.objects.image(image.image).ok()?, &self.layouts[&image.image], &[texel]) }
            .ok()?
            .pop()
    }

    /// `written` is the buffer and the end of the last write.
    fn write_buffer(&mut self, id: u64, offset: u64, bytes: &[u8], written: &mut (u64, u64)) -> Result<(), Error> {
        let end = offset + bytes.len() as u64;
        // Writes need ordering only if they may overlap, which those that climb through one buffer do not.
        if std::mem::replace(written, (id, end)) > (id, offset) || self.objects.aliased.contains(&(Class::Buffer, id)) {
            self.job.barrier();
        }
        for part in self.objects.source.descriptors.unreserved(id, offset..end) {
            let bytes = &bytes[(part.start - offset) as usize..(part.end - offset) as usize];
            for (id, offset, bytes) in self.objects.parted.writes(id, part.start, bytes) {
                // SAFETY: the range was checked against the buffer.
                unsafe { self.job.write_buffer(self.objects.vk(Class::Buffer, id)?, offset, bytes) }
                    .map_err(failed("filling a buffer"))?;
            }
        }
        Ok(())
    }

    fn host_op(&mut self, host_op: &HostOp, written: &mut (u64, u64)) -> Result<(), Error> {
        let (device, source) = (self.objects.device, self.objects.source);
        match host_op {
            HostOp::Buffer { id, offset, data } => {
                let loan = source.lend(data)?;
                self.write_buffer(
                    *id,
                    *offset,
                    &self.objects.addresses.relocate(Holder::Buffer(*id), &loan, *offset),
                    written,
                )
            }
            HostOp::Descriptors { id, offset, bytes } => self.write_buffer(*id, *offset, bytes, written),
            HostOp::Image { id, layouts, parts } => {
                self.layouts.insert(*id, layouts.clone());
                let loans = parts.iter().map(|(_, data)| source.lend(data)).collect::<Result<Vec<_>, _>>()?;
                let parts: Vec<_> = parts.iter().zip(&loans).map(|((part, _), loan)| (*part, &**loan)).collect();
                // SAFETY: the layouts and the parts were checked against the image.
                unsafe { self.job.write_image(&device.gpu, &self.objects.image(*id)?, layouts, &parts) }
                    .map_err(failed("filling an image"))
            }
            HostOp::UpdateSets { position, .. } if !self.objects.in_sets.is_empty() => {
                crate::adapt::adapt(&source.script.calls[*position]).into_iter().try_for_each(|mut call| {
                    call.map_handles(|_, class, id| self.objects.in_sets.get(&(class, id)).copied().unwrap_or(id));
                    device.call(&self.objects.prepare(&call)?).map(drop)
                })
            }
            HostOp::UpdateSets { prepared, .. } | HostOp::OnDevice(prepared) => device.call(prepared).map(drop),
            HostOp::Sparse(op) => op.run(self.objects, &mut self.job, self.layouts),
            HostOp::Structure(restoration) => restoration.record(self),
            HostOp::Command(step) => {
                self.step(step);
                Ok(())
            }
        }
    }
}

pub struct Player<'a> {
    pub objects: Objects<'a>,
    pub progress: &'a Progress,
    /// Once measuring has needed it.
    pub reference: Option<Box<Reference<'a>>>,
    plan: Rc<Plan<'a>>,
    layouts: Layouts,
    has_played: bool,
    /// The last pass was a whole one, with nothing changed.
    has_presented: bool,
    /// The next pass must write every descriptor set again.
    has_stale_sets: bool,
    /// Images that need no restoring after all.
    intact: HashSet<u64>,
}

impl<'a> Player<'a> {
    pub fn new(device: &'a Device, source: &'a CheckedScript<'a>, progress: &'a Progress) -> Result<Self, Error> {
        let mut objects = Objects::new(device, source);
        let plan = Rc::new(plan::build(&mut objects, progress)?);
        Ok(Self::with_plan(objects, plan, progress))
    }

    fn with_plan(objects: Objects<'a>, plan: Rc<Plan<'a>>, progress: &'a Progress) -> Self {
        let (reference, layouts, has_played, has_presented, has_stale_sets, intact) = Default::default();
        Self { objects, progress, reference, plan, layouts, has_played, has_presented, has_stale_sets, intact }
    }

    /// One with no objects yet, on the same device.
    pub fn without_frames(beside: &Objects<'a>, progress: &'a Progress) -> Self {
        Self::with_plan(Objects::new(beside.device, beside.source), Rc::default(), progress)
    }

    /// The frames as they were captured.
    pub fn plan(&self) -> Rc<Plan<'a>> {
        Rc::clone(&self.plan)
    }

    /// Plays another plan of the same setup from now on, with these in its descriptor sets.
    pub fn switch_to(&mut self, plan: Rc<Plan<'a>>, in_sets: crate::edits::Substitutes) {
        self.has_stale_sets |= self.objects.in_sets != in_sets;
        // What an edited pass leaves alone says nothing of the frame itself.
        (self.plan, self.objects.in_sets, self.has_presented) = (plan, in_sets, false);
    }

    /// The same work, but every event that is `wanted` has a render pass of its own.
    pub fn isolated(&mut self, wanted: impl Fn(Range<usize>) -> bool) -> Result<Rc<Plan<'a>>, Error> {
        let mut plan = Plan::clone(&self.plan);
        for op in plan.frames.iter_mut().flatten() {
            if let Op::Batch(units) = op {
                self.progress.report("isolating draws", 0, 0);
                *units = crate::isolate::isolate(&mut self.objects, units, &wanted)?;
            }
        }
        Ok(Rc::new(plan))
    }

    /// Restores what the last pass changed, and runs the frames. Returns what each presented, if that was asked for.
    pub fn play(&mut self, plan: &Plan, observer: &mut dyn Observer) -> Result<Vec<Option<Picture>>, Error> {
        self.play_stretches(plan, observer.presents(), |player, batches| {
            batches.iter().try_for_each(|units| {
                let job = player.record(|recorder| observer.batch(recorder, units))?.0;
                observer.finished(&job)
            })
        })
    }

    /// The same, where `run_batches` runs each stretch of batches between two things that the host does.
    pub fn play_stretches(
        &mut self,
        plan: &Plan,
        presents: bool,
        mut run_batches: impl FnMut(&mut Self, &[&[Unit]]) -> Result<(), Error>,
    ) -> Result<Vec<Option<Picture>>, Error> {
        if std::mem::replace(&mut self.has_presented, presents) {
            let intact = crate::sharing::intact_images(self, plan)?;
            self.intact.extend(intact);
        }
        let is_first = !std::mem::replace(&mut self.has_played, true);
        let is_intact = |host_op: &HostOp| matches!(host_op, HostOp::Image { id, .. } if self.intact.contains(id));
        let has_stale_sets = std::mem::take(&mut self.has_stale_sets);
        let is_stale = |host_op: &HostOp| has_stale_sets && matches!(host_op, HostOp::UpdateSets { .. });
        let restored = plan
            .setup
            .iter()
            .filter(|(host_op, is_undone)| is_first || is_stale(host_op) || (*is_undone && !is_intact(host_op)));
        self.host_ops(restored.map(|(host_op, _)| host_op).collect::<Vec<_>>().into_iter())?;
        let mut pictures = Vec::new();
        for frame in &plan.frames {
            let mut picture = None;
            for run in frame
                .chunk_by(|one, next| matches!((one, next), (Op::Host(_), Op::Host(_)) | (Op::Batch(_), Op::Batch(_))))
            {
                match &run[0] {
                    Op::Host(_) => self.host_ops(
                        run.iter().filter_map(|op| if let Op::Host(host_op) = op { Some(&**host_op) } else { None }),
                    )?,
                    Op::Batch(_) => {
                        let batches =
                            run.iter().filter_map(|op| if let Op::Batch(units) = op { Some(&units[..]) } else { None });
                        run_batches(self, &batches.collect::<Vec<_>>())?
                    }
                    Op::Present(image) if presents => picture = self.picture(*image)?,
                    Op::Present(_) => {}
                }
            }
            pictures.push(picture);
        }
        Ok(pictures)
    }

    /// Records a command buffer and runs it to its end.
    pub fn record<T>(
        &mut self,
        record: impl FnOnce(&mut CommandRecorder) -> Result<T, Error>,
    ) -> Result<(Job, T), Error> {
        let device = self.objects.device;
        let (mut job, recorded) = self.record_for(device.family, record)?;
        let recorded = recorded?;
        self.at_full_clock(|| device.run(&mut job)).map(|()| (job, recorded))
    }

    /// Records a command buffer, and leaves it to the caller to run.
    pub fn record_for<T>(
        &mut self,
        family: u32,
        record: impl FnOnce(&mut CommandRecorder) -> T,
    ) -> Result<(Job, T), Error> {
        let job = self.objects.device.job(family)?;
        let mut recorder =
            CommandRecorder { objects: &mut self.objects, job, layouts: &mut self.layouts, progress: self.progress };
        let recorded = record(&mut recorder);
        // The last command that was recorded is not to blame for what happens when they run.
        self.progress.enter_call(Progress::OWN_CALL);
        Ok((recorder.job, recorded))
    }

    pub fn at_full_clock(&mut self, run: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        match &mut self.reference {
            Some(reference) => reference.at_full_clock(|_| run()),
            None => run(),
        }
    }

    fn host_ops<'c>(&mut self, host_ops: impl Iterator<Item = &'c HostOp<'c>>) -> Result<(), Error> {
        let mut host_ops = host_ops.peekable();
        while host_ops.peek().is_some() {
            self.record(|recorder| {
                let (mut written, mut has_copies) = ((0, 0), false);
                // A bind runs at once, and must not overtake the copies that are being recorded.
                let is_bind = |host_op: &HostOp| matches!(host_op, HostOp::Sparse(SparseOp::Bind { .. }));
                while let Some(host_op) =
                    host_ops.next_if(|next| recorder.job.staged_bytes() < JOB_BYTES && !(has_copies && is_bind(next)))
                {
                    has_copies |= !is_bind(host_op);
                    recorder.host_op(host_op, &mut written)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn picture(&mut self, id: u64) -> Result<Option<Picture>, Error> {
        let shape = self.objects.image(id)?.shape;
        let part = Part { aspect: shape.format.aspects()[0], mip: 0, layer: 0 };
        let (job, region) = self.record(|recorder| recorder.read(id, part))?;
        let picture = region.and_then(|region| texels::picture(&shape, part, 0, job.bytes(region)));
        if picture.is_none() {
            let why = if region.is_some() {
                format!("{} has no picture", shape.format.name)
            } else {
                "nothing has been drawn to it".to_owned()
            };
            self.objects.notes.insert(Note::new(NoteKind::Remark, "presented picture", why));
        }
        Ok(picture)
    }

    /// What this replay does differently from the program.
    pub fn notes(&self) -> Vec<Note> {
        let device = self.objects.device;
        let mut notes: Vec<_> = self.objects.notes.iter().cloned().collect();
        let lacking = device.captured.features_beyond(&device.offers);
        if !lacking.is_empty() {
            let detail = format!(
                "the program enabled {}; this device lacks that, and no use of it was found in the frame",
                lacking.join(", ")
            );
            notes.push(Note::new(NoteKind::Remark, "device features", detail));
        }
        notes
    }
}
