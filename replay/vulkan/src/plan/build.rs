//! Turns a script's work into a plan, and finds which of the setup the frames undo.

use super::layouts::{Layouts, skip_repeated_transitions, track_layouts};
use super::ops::{HostOp, Op, Plan};
use super::order::Order;
use super::setup::{adapt_and_check, make_objects};
use super::step::{Step, Unit, at};
use super::updated::{Updated, UpdatedInFrames};
use crate::adapt;
use crate::descriptor_memory::{self, Substitution};
use crate::objects::{Attachments, Objects};
use crate::rays::{Restoration, Translator};
use crate::sparse::{self, SparseOp};
use ash::vk::{self, ImageLayout as Layout};
use retake_format::{Call, Note, NoteKind};
use retake_replay::{Error, Progress};
use retake_vulkan_schema::handle::{VkBuffer, VkImage, VkImageView};
use retake_vulkan_schema::layouts::is_barrier;
use retake_vulkan_schema::schedule::Work;
use retake_vulkan_schema::view::{
    UpdateExecutionSet, VkBufferUsageFlags2CreateInfo, VkQueryPoolCreateInfo, VkRenderPassBeginInfo,
    retakeBufferContents, retakeImageContents, retakeImageLayouts, retakePresentedImage,
};
use retake_vulkan_schema::{Class, Fields, View, cmd, event_kinds, field, make, set, st};
use smallvec::smallvec;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub fn build<'a>(objects: &mut Objects<'a>, progress: &Progress) -> Result<Plan<'a>, Error> {
    let source = objects.source;
    let (mut adapted, is_as_captured) = adapt_and_check(objects)?;
    descriptor_memory::prepare_device(objects)?;
    make_objects(objects, &mut adapted, progress)?;
    crate::generated::make_room(objects, &mut adapted)?;
    let structures = Restoration::all(objects)?.into_iter().map(|(it, is_undone)| (HostOp::Structure(it), is_undone));
    let descriptors = Substitution::new(objects)?;
    let mut uses = vec![0; adapted.len()];
    for work in source.frames.iter().flatten() {
        if let Work::Batch(commands) = work {
            commands.iter().for_each(|position| uses[*position] += 1);
        }
    }
    let (layouts, written) = Default::default();
    let mut planner = Planner { objects, adapted, is_as_captured, uses, descriptors, layouts, written, events: 0 };
    let mut setup = sparse::undo_binds(source);
    planner.add_host_ops(0..source.script.setup_calls, &mut setup)?;
    let mut frames = Vec::new();
    for frame in &source.frames {
        let mut ops = Vec::new();
        let is_host = |work: &Work| matches!(work, Work::Host(position) if source.script.calls[*position].command != cmd::retakePresentedImage);
        for run in frame.chunk_by(|one, next| is_host(one) && is_host(next)) {
            progress.report("preparing commands", planner.events, source.outline.events.len());
            match &run[0] {
                Work::Batch(commands) => ops.push(Op::Batch(planner.batch(commands)?)),
                Work::Host(position)
                    if let Some(presented) = retakePresentedImage::of(&source.script.calls[*position]) =>
                {
                    ops.push(Op::Present(presented.image().0))
                }
                Work::Host(_) => {
                    let mut host_ops = Vec::new();
                    planner.add_host_ops(
                        run.iter()
                            .filter_map(|work| if let Work::Host(position) = work { Some(*position) } else { None }),
                        &mut host_ops,
                    )?;
                    planner.written.extend(host_ops.iter().filter_map(HostOp::target));
                    ops.extend(host_ops.into_iter().map(|host_op| Op::Host(Rc::new(host_op))));
                }
            }
        }
        frames.push(ops);
    }
    // Zeroing an image must not wipe what was just written through its alias, nor a buffer spoil the blocks under it.
    setup.sort_by_key(|host_op| match host_op {
        HostOp::Sparse(SparseOp::Bind { .. }) => 0,
        HostOp::Sparse(SparseOp::Start { .. }) => 1,
        HostOp::Image { parts, .. } if parts.is_empty() => 1,
        HostOp::Sparse(SparseOp::Fill { .. }) => 3,
        _ => 2,
    });
    let is_storage =
        |id| VkImage(id).info(source.script).is_some_and(|info| info.usage().contains(vk::ImageUsageFlags::STORAGE));
    planner.objects.covered.retain(|id| !planner.written.contains(&(Class::Image, *id)) && !is_storage(*id));
    let in_frames = UpdatedInFrames::of(&source.script.calls[source.script.setup_calls..]);
    let setup = setup.into_iter().map(|host_op| {
        let is_undone = match &host_op {
            HostOp::UpdateSets { updated, .. } => in_frames.undo(updated),
            other => other.target().is_none_or(|target| planner.is_written(target)),
        };
        (host_op, is_undone)
    });
    Ok(Plan { setup: Rc::new(setup.chain(structures).collect()), frames })
}

struct Planner<'p, 'a> {
    objects: &'p mut Objects<'a>,
    adapted: Vec<Vec<Call>>,
    is_as_captured: Vec<bool>,
    /// How many batches have yet to run each of the script's calls.
    uses: Vec<u32>,
    descriptors: Substitution,
    layouts: Layouts,
    written: HashSet<(Class, u64)>,
    events: usize,
}

impl<'a> Planner<'_, 'a> {
    fn is_written(&self, key: (Class, u64)) -> bool {
        use vk::BufferUsageFlags as Usage;

        let read_only = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::UNIFORM_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::INDIRECT_BUFFER;
        let shaders_may_write = match key.0 {
            Class::Buffer => VkBuffer(key.1).info(self.objects).is_some_and(|info| {
                let wide = info.chained::<VkBufferUsageFlags2CreateInfo>().map(|wide| wide.usage().as_raw());
                wide.unwrap_or(info.usage().as_raw().into()) & !u64::from(read_only.as_raw()) != 0
            }),
            Class::Image => VkImage(key.1)
                .info(self.objects)
                .is_some_and(|info| info.usage().contains(vk::ImageUsageFlags::STORAGE)),
            _ => false,
        };
        shaders_may_write || self.written.contains(&key) || self.objects.aliased.contains(&key)
    }

    fn add_host_ops(
        &mut self,
        positions: impl Iterator<Item = usize>,
        host_ops: &mut Vec<HostOp<'a>>,
    ) -> Result<(), Error> {
        let source = self.objects.source;
        let mut images = HashMap::new();
        for position in positions {
            let call = &source.script.calls[position];
            if sparse::add_op(source, position, &mut self.layouts, host_ops) {
                continue;
            }
            self.descriptors.follow(self.objects, call)?;
            if let Some(contents) = retakeBufferContents::of(call).filter(|contents| contents.dataSize() > 0) {
                host_ops.push(HostOp::Buffer {
                    id: contents.buffer().0,
                    offset: contents.offset(),
                    data: contents.pData(),
                });
            } else if let Some(start) = retakeImageLayouts::of(call) {
                let (id, layouts): (_, Vec<_>) = (start.image().0, start.pLayouts().map(adapt::layout).collect());
                self.layouts.insert(id, layouts.clone());
                let is_only_an_alias = self.objects.aliased.contains(&(Class::Image, id))
                    && layouts.iter().all(|layout| *layout == Layout::UNDEFINED);
                if !is_only_an_alias {
                    images.insert(id, host_ops.len());
                    host_ops.push(HostOp::Image { id, layouts, parts: Vec::new() });
                }
            } else if let Some(contents) = retakeImageContents::of(call) {
                let id = contents.image().0;
                // Contents that were copied behind a blocked queue arrive late, when the frame has used the image.
                if let Some(HostOp::Image { parts, .. }) = images.get(&id).map(|op| &mut host_ops[*op]) {
                    parts.push((contents.part(), contents.pData()));
                } else {
                    let detail = "the host changed it while its queue was waiting, and the change is not replayed";
                    self.objects.notes.insert(Note::new(NoteKind::Unsupported, format!("VkImage {id}"), detail));
                }
            } else if let Some((info, (_, pool))) = VkQueryPoolCreateInfo::of(call).zip(call.created()) {
                let reset = make!(vkCmdResetQueryPool(queryPool: pool, queryCount: info.queryCount()));
                host_ops.push(HostOp::Command(Step::new(self.objects, reset, position, None)?));
            } else if UpdateExecutionSet::of(call).is_some() {
                host_ops.push(HostOp::OnDevice(self.objects.prepare(call)?));
            } else if matches!(call.command, cmd::vkResetQueryPool | cmd::vkUpdateDescriptorSets) {
                for call in std::mem::take(&mut self.adapted[position]) {
                    let step = Step::new(self.objects, call, position, None)?;
                    match Updated::by(&step.call) {
                        Some(updated) => {
                            host_ops.push(HostOp::UpdateSets { prepared: step.prepared, updated, position })
                        }
                        None if step.call.command == cmd::vkUpdateDescriptorSets => {}
                        None => host_ops.push(HostOp::Command(step)),
                    }
                }
            }
        }
        host_ops.extend(self.descriptors.finish());
        Ok(())
    }

    fn batch(&mut self, commands: &[usize]) -> Result<Vec<Unit<'a>>, Error> {
        let source = self.objects.source;
        let (mut units, mut order) = (Vec::with_capacity(commands.len()), Order::default());
        let mut translator = Translator::default();
        for (&position, kind) in commands.iter().zip(event_kinds(source.script, commands)) {
            let event = kind.map(|_| self.events);
            self.events += usize::from(kind.is_some());
            // A command buffer that is submitted again needs its calls again.
            self.uses[position] -= 1;
            let (captured, adapted) = (&source.script.calls[position], &mut self.adapted[position]);
            let calls = match self.uses[position] {
                _ if self.is_as_captured[position] => vec![captured.clone()],
                0 => std::mem::take(adapted),
                _ => adapted.clone(),
            };
            for mut call in calls {
                self.give_framebuffer(&mut call).map_err(|error| at(position, error))?;
                if is_barrier(call.command) {
                    skip_repeated_transitions(self.objects, &mut call, &self.layouts);
                }
                track_layouts(self.objects, &call, &mut self.layouts, |image| {
                    _ = self.written.insert((Class::Image, image))
                });
                call.visit_handles(|field, class, id| match (class, field.name) {
                    (Class::Image, _) | (Class::Buffer, field::dstBuffer) => _ = self.written.insert((class, id)),
                    (Class::ImageView, field::resolveImageView) => {
                        self.written
                            .extend(VkImageView(id).info(self.objects).map(|view| (Class::Image, view.image().0)));
                    }
                    _ => {}
                });
                let is_moved = self.descriptors.update(self.objects, position, &mut call)?;
                let mut step = if is_moved { Step::unmoved } else { Step::new }(self.objects, call, position, event)?;
                if *step.call == *captured {
                    step.call = super::step::StepCall::Captured(captured);
                }
                order.follow(self.objects, &step).map_err(|problem| source.invalid(position, problem))?;
                units.extend(translator.steps(self.objects, step)?.into_iter().map(|step| smallvec![step]));
            }
        }
        match commands.last().filter(|_| order.is_inside_pass()) {
            Some(last) => Err(source.invalid(*last, "its command buffer ends inside a render pass")),
            None => Ok(units),
        }
    }

    /// Other calls than those that begin a render pass stay as they are.
    fn give_framebuffer(&mut self, call: &mut Call) -> Result<(), Error> {
        let Some(begin) = VkRenderPassBeginInfo::of(call) else { return Ok(()) };
        let attachments = Attachments::of(self.objects.source.script, begin)?;
        let framebuffer = self.objects.framebuffer(begin.renderPass().0, attachments)?;
        set!(call, VkRenderPassBeginInfo { framebuffer: framebuffer });
        if let Some(begin) = call.info_mut() {
            begin.unchain(st::VkRenderPassAttachmentBeginInfo);
        }
        Ok(())
    }
}
