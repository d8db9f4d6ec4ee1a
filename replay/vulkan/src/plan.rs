//! Turns a source into objects and a list of things to do, with every argument written out once.

use crate::adapt::{self, adapt};
use crate::bounds::{dynamic_descriptors, part_of};
use crate::needs::SupportCheck;
use crate::objects::Objects;
use crate::order::Order;
use crate::resources;
use ash::vk::{self, ImageLayout as Layout};
use retake_format::{Call, Value};
use retake_replay::{Error, Progress};
use retake_vulkan_schema::images::Part;
use retake_vulkan_schema::layouts::{Creations, attached_views, begins_render_pass, is_barrier, layout, transitions};
use retake_vulkan_schema::schedule::Work;
use retake_vulkan_schema::{COMMANDS, Class, Fields, Function, Prepared, Role, cmd, event_kinds, make};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Replay makes its own of these, or does without.
const NOT_MADE: [Class; 8] = [
    Class::DeviceMemory,
    Class::CommandPool,
    Class::DescriptorPool,
    Class::DescriptorUpdateTemplate,
    Class::Framebuffer,
    Class::Fence,
    Class::Semaphore,
    Class::Event,
];

/// One command, ready to be recorded.
pub struct Step {
    pub call: Call,
    pub prepared: Prepared,
    pub function: Function,
    /// Of the captured call that it stands for.
    pub position: usize,
    /// Its position among the outline's events.
    pub event: Option<usize>,
    /// It ends a piece of a pass that was cut, and a barrier must take the place of the pass's own ordering.
    pub ends_piece: bool,
}

/// Steps that nothing may come between. A draw that is isolated has its own render pass around it.
pub type Unit = Vec<Rc<Step>>;

#[derive(Clone)]
pub enum Op<'a> {
    Host(Rc<HostOp<'a>>),
    Batch(Vec<Unit>),
    Present(u64),
}

/// What the host does. It is never timed.
pub enum HostOp<'a> {
    Buffer { id: u64, offset: u64, data: &'a Value },
    Image { id: u64, layouts: Vec<Layout>, parts: Vec<(Part, &'a Value)> },
    UpdateSets { prepared: Prepared, set: u64 },
    Command(Step),
}

#[derive(Clone, Default)]
pub struct Plan<'a> {
    /// Each with whether the frames undo it, so that it must be done before every pass.
    pub setup: Rc<Vec<(HostOp<'a>, bool)>>,
    pub frames: Vec<Vec<Op<'a>>>,
}

pub type Layouts = HashMap<u64, Vec<Layout>>;

impl Step {
    pub fn new(objects: &Objects, call: Call, position: usize, event: Option<usize>) -> Result<Self, Error> {
        let prepared = objects.prepare(&call).map_err(|error| at(position, error))?;
        Ok(Self {
            prepared,
            function: objects.device.function(call.command)?,
            call,
            position,
            event,
            ends_piece: false,
        })
    }

    pub fn name(&self) -> &'static str {
        COMMANDS[self.call.command as usize].name
    }

    pub fn begins_pass(&self) -> bool {
        self.name().starts_with("vkCmdBeginRender")
    }

    pub fn ends_pass(&self) -> bool {
        self.name().starts_with("vkCmdEndRender")
    }

    /// The pipeline that it binds at this point, if it does.
    pub fn binds(&self, point: vk::PipelineBindPoint) -> Option<u64> {
        (self.call.command == cmd::vkCmdBindPipeline && self.call.is("pipelineBindPoint", point))
            .then(|| self.call.u64("pipeline"))
    }
}

fn at(position: usize, error: Error) -> Error {
    match error {
        Error::Invalid(problem) => Error::Invalid(format!("in call {position}, {problem}")),
        other => other,
    }
}

/// Follows a command's changes of layout, and reports each image that it may write as an attachment or in a barrier.
pub fn track_layouts(objects: &Objects, call: &Call, layouts: &mut Layouts, mut touched: impl FnMut(u64)) {
    transitions(call, objects, &mut |transition| {
        if let Ok(image) = objects.image(transition.image) {
            touched(transition.image);
            transition.apply(
                &image.shape,
                layouts.entry(transition.image).or_insert_with(|| vec![Layout::UNDEFINED; image.shape.part_count()]),
            );
        }
    });
}

pub fn build<'a>(objects: &mut Objects<'a>, progress: &Progress) -> Result<Plan<'a>, Error> {
    let source = objects.source;
    let mut adapted = adapt_and_check(objects)?;
    make_objects(objects, &mut adapted, progress)?;
    let mut planner = Planner { objects, adapted, layouts: Layouts::new(), written: HashSet::new(), events: 0 };
    let mut setup = Vec::new();
    planner.add_host_ops(0..source.script.setup_calls, &mut setup)?;
    let mut frames = Vec::new();
    for frame in &source.frames {
        let mut ops = Vec::new();
        let is_host = |work: &Work| matches!(work, Work::Host(position) if source.script.calls[*position].command != cmd::retakePresentedImage);
        for run in frame.chunk_by(|one, next| is_host(one) && is_host(next)) {
            progress.report("preparing commands", planner.events, source.outline.events.len());
            match &run[0] {
                Work::Batch(commands) => ops.push(Op::Batch(planner.batch(commands)?)),
                Work::Host(position) if !is_host(&run[0]) => {
                    ops.push(Op::Present(source.script.calls[*position].u64("image")))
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
    // Zeroing an image must not wipe what was just written through its alias.
    setup.sort_by_key(|host_op| !matches!(host_op, HostOp::Image { parts, .. } if parts.is_empty()));
    let setup = setup.into_iter().map(|host_op| {
        let is_undone = host_op.target().is_none_or(|target| planner.is_written(target));
        (host_op, is_undone)
    });
    Ok(Plan { setup: Rc::new(setup.collect()), frames })
}

/// The calls that stand for each of the script's, of those that reach the driver as they are.
fn adapt_and_check(objects: &Objects) -> Result<Vec<Vec<Call>>, Error> {
    let (script, mut needs) = (objects.source.script, SupportCheck::new(objects.device, objects.source));
    let adapt_one = |call: &Call| {
        let is_made = match COMMANDS[call.command as usize].role {
            Role::Create => call.created().is_some_and(|(class, _)| !NOT_MADE.contains(&class)),
            role => {
                role == Role::Record
                    || matches!(
                        call.command,
                        cmd::vkAllocateDescriptorSets | cmd::vkUpdateDescriptorSets | cmd::vkResetQueryPool
                    )
            }
        };
        let mut calls = if is_made && call.command != cmd::vkCmdExecuteCommands { adapt(call) } else { Vec::new() };
        for call in &mut calls {
            if let (cmd::vkCreateImage, Some(info)) = (call.command, call.info_mut()) {
                resources::fit_image(objects.device, info);
                needs.image(info);
            }
            needs.add(call);
            let offsets = call.numbers("pDynamicOffsets").zip(dynamic_descriptors(script, call));
            let inner = call.info().numbers("pDynamicOffsets").zip(dynamic_descriptors(script, call.info()));
            offsets.chain(inner).for_each(|(offset, kind)| needs.aligned(kind, offset, "vkCmdBindDescriptorSets"));
        }
        calls
    };
    let adapted = script.calls.iter().map(adapt_one).collect();
    needs.check().map(|()| adapted)
}

/// Resources come first, since the data that others are made with may hold their addresses.
fn make_objects(objects: &mut Objects, adapted: &mut [Vec<Call>], progress: &Progress) -> Result<(), Error> {
    let setup = adapted[..objects.source.script.setup_calls].iter_mut().enumerate();
    let made = setup.flat_map(|(position, calls)| {
        calls.extract_if(.., |call| call.created().is_some()).map(move |call| (position, call))
    });
    let (resources, others): (Vec<_>, Vec<_>) =
        made.partition(|(_, call)| matches!(call.command, cmd::vkCreateBuffer | cmd::vkCreateImage));
    let (keys, total): (Vec<_>, _) = (resources.iter().filter_map(|(_, call)| call.created()).collect(), others.len());
    for (position, call) in resources {
        progress.enter_call(position);
        objects.create(call).map_err(|error| at(position, error))?;
    }
    resources::give_memory(objects, &keys)?;
    resources::find_addresses(objects)?;
    others.into_iter().enumerate().try_for_each(|(done, (position, call))| {
        progress.report("making objects", done, total);
        progress.enter_call(position);
        let made = if call.command == cmd::vkAllocateDescriptorSets {
            objects.allocate_set(call)
        } else {
            objects.create(call).map(drop)
        };
        made.map_err(|error| at(position, error))
    })
}

impl HostOp<'_> {
    fn target(&self) -> Option<(Class, u64)> {
        match self {
            Self::Buffer { id, .. } => Some((Class::Buffer, *id)),
            Self::Image { id, .. } => Some((Class::Image, *id)),
            Self::UpdateSets { set, .. } => Some((Class::DescriptorSet, *set)),
            Self::Command(_) => None,
        }
    }
}

struct Planner<'p, 'a> {
    objects: &'p mut Objects<'a>,
    adapted: Vec<Vec<Call>>,
    layouts: Layouts,
    written: HashSet<(Class, u64)>,
    events: usize,
}

impl<'a> Planner<'_, 'a> {
    fn is_written(&self, key: (Class, u64)) -> bool {
        use vk::BufferUsageFlags as Usage;
        let info = self.objects.info(key.0, key.1);
        let read_only = Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::UNIFORM_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::INDIRECT_BUFFER;
        let shaders_may_write = match key.0 {
            Class::Buffer => info.has("pNext") || info.has_bits("usage", !read_only),
            _ => info.has_bits("usage", vk::ImageUsageFlags::STORAGE),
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
            match call.command {
                cmd::retakeBufferContents if call.u64("dataSize") > 0 => {
                    let (id, offset) = (call.u64("buffer"), call.u64("offset"));
                    host_ops.push(HostOp::Buffer { id, offset, data: call.get("pData") });
                }
                cmd::retakeImageLayouts => {
                    let (id, layouts): (_, Vec<_>) =
                        (call.u64("image"), call.numbers("pLayouts").map(adapt::layout).collect());
                    self.layouts.insert(id, layouts.clone());
                    let is_only_an_alias = self.objects.aliased.contains(&(Class::Image, id))
                        && layouts.iter().all(|layout| *layout == Layout::UNDEFINED);
                    if !is_only_an_alias {
                        images.insert(id, host_ops.len());
                        host_ops.push(HostOp::Image { id, layouts, parts: Vec::new() });
                    }
                }
                cmd::retakeImageContents => {
                    let (id, part) = (call.u64("image"), (part_of(call), call.get("pData")));
                    // Contents that were copied behind a blocked queue arrive late, when the frame has used the image.
                    if let Some(HostOp::Image { parts, .. }) = images.get(&id).map(|host_op| &mut host_ops[*host_op]) {
                        parts.push(part);
                    } else {
                        let detail = "the host changed it while its queue was waiting, and the change is not replayed";
                        self.objects.notes.insert(retake_format::Note::new(
                            retake_format::NoteKind::Unsupported,
                            format!("VkImage {id}"),
                            detail,
                        ));
                    }
                }
                cmd::vkCreateQueryPool => {
                    let reset = make!(vkCmdResetQueryPool(queryPool: call.get("pQueryPool"), queryCount: call.info().get("queryCount")));
                    host_ops.push(HostOp::Command(Step::new(self.objects, reset, position, None)?));
                }
                cmd::vkResetQueryPool | cmd::vkUpdateDescriptorSets => {
                    for call in std::mem::take(&mut self.adapted[position]) {
                        let (set, step) = (call.info().u64("dstSet"), Step::new(self.objects, call, position, None)?);
                        let is_update = step.call.command == cmd::vkUpdateDescriptorSets;
                        host_ops.push(if is_update {
                            HostOp::UpdateSets { prepared: step.prepared, set }
                        } else {
                            HostOp::Command(step)
                        });
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn batch(&mut self, commands: &[usize]) -> Result<Vec<Unit>, Error> {
        let source = self.objects.source;
        let (mut units, mut order) = (Vec::new(), Order::default());
        for (&position, kind) in commands.iter().zip(event_kinds(source.script, commands)) {
            let event = kind.map(|_| self.events);
            self.events += usize::from(kind.is_some());
            for mut call in self.adapted[position].clone() {
                if begins_render_pass(call.command) {
                    self.give_framebuffer(&mut call).map_err(|error| at(position, error))?;
                } else if is_barrier(call.command) {
                    self.skip_repeated_transitions(&mut call);
                }
                track_layouts(self.objects, &call, &mut self.layouts, |image| {
                    _ = self.written.insert((Class::Image, image))
                });
                call.visit_handles(|field, class, id| match (class, field.name) {
                    (Class::Image, _) | (Class::Buffer, "dstBuffer") => _ = self.written.insert((class, id)),
                    (Class::ImageView, "resolveImageView") => {
                        _ = self.written.insert((Class::Image, self.objects.info(class, id).u64("image")))
                    }
                    _ => {}
                });
                let step = Step::new(self.objects, call, position, event)?;
                order.follow(self.objects, &step).map_err(|problem| source.invalid(position, problem))?;
                units.push(vec![Rc::new(step)]);
            }
        }
        match commands.last().filter(|_| order.is_inside_pass()) {
            Some(last) => Err(source.invalid(*last, "its command buffer ends inside a render pass")),
            None => Ok(units),
        }
    }

    fn give_framebuffer(&mut self, call: &mut Call) -> Result<(), Error> {
        let script = self.objects.source.script;
        let Some(begin) = call.info_mut() else { return Ok(()) };
        let (views, captured) =
            (attached_views(begin, script), script.info(Class::Framebuffer, begin.u64("framebuffer")));
        if *captured == Value::Null {
            return Err(Error::Invalid("the framebuffer does not exist".into()));
        }
        begin.set("framebuffer", self.objects.framebuffer(begin.u64("renderPass"), &views, captured)?);
        begin.unchain(retake_vulkan_schema::st::VkRenderPassAttachmentBeginInfo);
        Ok(())
    }

    /// A transfer between queue families states its transition twice, and on one queue it must happen once.
    fn skip_repeated_transitions(&self, call: &mut Call) {
        call.visit_mut(&mut |field, barrier| {
            let Some(transition) = retake_vulkan_schema::layouts::barrier(barrier)
                .filter(|found| field.name == "pImageMemoryBarriers" && !found.discards)
            else {
                return;
            };
            let (Ok(image), Some(layouts)) =
                (self.objects.image(transition.image), self.layouts.get(&transition.image))
            else {
                return;
            };
            let new = layout(barrier, "newLayout");
            if image
                .shape
                .parts_in(transition.range)
                .all(|part| image.shape.index(part).is_some_and(|index| layouts[index] == new))
            {
                barrier.set("oldLayout", new);
            }
        });
    }
}
