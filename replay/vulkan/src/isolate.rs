//! Cuts render passes so that each wanted draw has one to itself, without changing the picture.
//!
//! A subpass becomes an opening piece that does its loads and clears, a piece for each draw that only loads and stores,
//! and a closing piece that resolves. Everything else, such as state and queries, is legal between the pieces.

use crate::objects::{Attachments, Objects};
use crate::plan::{Step, Unit};
use ash::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store, PipelineBindPoint, RenderingFlags};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::layouts::is_barrier;
use retake_vulkan_schema::view::{
    AttachmentDescription, AttachmentReference, RenderPassCreateInfo, SubpassDescription, VkGraphicsPipelineCreateInfo,
    VkRenderPassBeginInfo, VkRenderPassMultiviewCreateInfo, VkRenderingInfo,
};
use retake_vulkan_schema::{COMMANDS, Class, Fields, Operation, View, cmd, field_mut, make, set, st};
use smallvec::smallvec;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Piece {
    Opening,
    Drawing,
    Closing,
}

pub fn isolate<'a>(
    objects: &mut Objects<'a>,
    units: &[Unit<'a>],
    wanted: &dyn Fn(Range<usize>) -> bool,
) -> Result<Vec<Unit<'a>>, Error> {
    let steps: Vec<_> = units.iter().flatten().cloned().collect();
    let (mut isolated, mut rest, mut pipeline) = (Vec::new(), &steps[..], None);
    while let Some(first) = rest.first() {
        let length = if first.begins_pass() { pass_length(rest) } else { 1 };
        let (taken, later) = rest.split_at(length);
        let mut events = taken.iter().filter_map(|step| step.event);
        let events = events.next().map_or(0..0, |first| first..events.next_back().unwrap_or(first) + 1);
        if first.begins_pass() && wanted(events) {
            let mut splitter = PassSplitter {
                objects,
                begin: first,
                subpass: 0,
                pipeline: pipeline.clone(),
                inside: Vec::new(),
                wanted,
                shared: None,
                out: &mut isolated,
            };
            splitter.cut(taken)?;
        } else {
            isolated.extend(taken.iter().map(|step| smallvec![Rc::clone(step)]));
        }
        pipeline = taken.iter().rfind(|step| step.binds(PipelineBindPoint::GRAPHICS).is_some()).cloned().or(pipeline);
        rest = later;
    }
    Ok(isolated)
}

/// Whether a step must stand between pieces: it orders them, or begins or ends something that may not cross their edges.
fn ends_sharing(step: &Step) -> bool {
    use Operation::{BeginPass, BeginQuery, EndPass, EndQuery, Event, NextSubpass};
    let command = step.call.command;
    matches!(step.operation(), BeginPass | NextSubpass | EndPass | BeginQuery | EndQuery | Event)
        || matches!(command, cmd::vkCmdBeginConditionalRenderingEXT | cmd::vkCmdEndConditionalRenderingEXT)
        || command == cmd::vkCmdBeginTransformFeedbackEXT
        || is_barrier(command)
}

/// A pass that is suspended goes on until its last resumption ends.
fn pass_length(steps: &[Rc<Step>]) -> usize {
    let mut is_suspended = false;
    let is_last = |step: &Rc<Step>| {
        if let Some(info) = VkRenderingInfo::of(&*step.call) {
            is_suspended = info.flags().contains(RenderingFlags::SUSPENDING);
        }
        step.ends_pass() && !is_suspended
    };
    steps.iter().position(is_last).map_or(steps.len(), |last| last + 1)
}

struct PassSplitter<'c, 'a> {
    objects: &'c mut Objects<'a>,
    begin: &'c Rc<Step<'a>>,
    subpass: usize,
    /// The step that bound the current graphics pipeline.
    pipeline: Option<Rc<Step<'a>>>,
    /// State that lasts only as long as a pass, and so is set again in each piece.
    inside: Vec<Rc<Step<'a>>>,
    wanted: &'c dyn Fn(Range<usize>) -> bool,
    /// Where in `out` the piece is that the next draw may join, if it is not wanted alone.
    shared: Option<usize>,
    out: &'c mut Vec<Unit<'a>>,
}

impl<'c, 'a> PassSplitter<'c, 'a> {
    fn cut(&mut self, mut steps: &'c [Rc<Step<'a>>]) -> Result<(), Error> {
        let mut drawing = [Rc::clone(self.begin), Rc::clone(self.begin)];
        while let Some(step) = steps.first() {
            // Transform feedback cannot outlast a pass, so its draws stay together.
            let is_feedback = step.call.command == cmd::vkCmdBeginTransformFeedbackEXT;
            let ends_feedback = steps
                .iter()
                .take_while(|step| is_feedback && !step.ends_pass())
                .position(|step| step.call.command == cmd::vkCmdEndTransformFeedbackEXT);
            let (taken, later) = steps.split_at(ends_feedback.map_or(1, |last| last + 1));
            steps = later;
            let is_next = step.operation() == Operation::NextSubpass;
            let is_spare = step.event.is_some_and(|event| !(self.wanted)(event..event + 1));
            self.shared.take_if(|_| !(is_spare || step.event.is_none()) || ends_sharing(step));
            if step.ends_pass() || is_next {
                let closing = self.piece(Piece::Closing, step.position, step.event)?;
                self.out.push(Unit::from_iter(closing));
                self.subpass += usize::from(is_next);
            }
            if step.begins_pass() || is_next {
                self.begin = if is_next { self.begin } else { step };
                let opening = self.piece(Piece::Opening, step.position, step.event.filter(|_| !is_next))?;
                self.out.push(Unit::from_iter(opening));
                drawing = self.piece(Piece::Drawing, step.position, None)?;
                self.inside.clear();
            } else if step.ends_pass() {
                self.out.extend(self.pipeline.clone().filter(|_| self.subpass > 0).map(|bind| smallvec![bind]));
            } else if step.event.is_some() || is_feedback {
                self.draw(&drawing, taken)?;
                if is_spare {
                    self.share();
                }
            } else if COMMANDS[step.call.command as usize].only_inside_pass {
                self.inside.retain(|earlier| earlier.call.command != step.call.command);
                self.inside.push(Rc::clone(step));
            } else {
                self.pipeline =
                    step.binds(PipelineBindPoint::GRAPHICS).map_or(self.pipeline.take(), |_| Some(Rc::clone(step)));
                self.out.push(smallvec![Rc::clone(step)]);
            }
        }
        Ok(())
    }

    /// Joins the piece that was just made to the shared one, with the state that was set between them. A look at one
    /// of thousands of draws then costs three pieces.
    fn share(&mut self) {
        let at = *self.shared.get_or_insert(self.out.len() - 1);
        let mut later = self.out.split_off(at + 1);
        if let Some(piece) = later.pop() {
            let shared = &mut self.out[at];
            shared.pop();
            shared.extend(later.into_iter().flatten().chain(piece.into_iter().skip(1)));
        }
    }

    fn draw(&mut self, [begin, end]: &[Rc<Step<'a>>; 2], steps: &[Rc<Step<'a>>]) -> Result<(), Error> {
        // A pipeline is made for one subpass, which is now the only one of another render pass.
        let draws = steps.iter().any(|step| step.operation() == Operation::Draw);
        let captured =
            VkRenderPassBeginInfo::of(&*self.begin.call).and_then(|begin| begin.renderPass().info(self.objects));
        if draws
            && captured.is_some_and(|pass| pass.subpassCount() > 1)
            && let Some(bind) = &self.pipeline
            && let Some(pipeline) = bind.binds(PipelineBindPoint::GRAPHICS)
            && let Some(pass) = VkRenderPassBeginInfo::of(&*begin.call).map(|piece| piece.renderPass().0)
        {
            let variant = self.objects.pipeline_variant(pipeline, &format!("in pass {pass}"), &mut |_, info| {
                if VkGraphicsPipelineCreateInfo::of(info).is_some_and(|info| info.renderPass().0 != 0) {
                    set!(info, VkGraphicsPipelineCreateInfo { renderPass: pass, subpass: 0 });
                }
                Ok(())
            })?;
            let call = make!(vkCmdBindPipeline(pipelineBindPoint: PipelineBindPoint::GRAPHICS, pipeline: variant));
            self.out.push(smallvec![Rc::new(Step::new(self.objects, call, bind.position, None)?)]);
        }
        let steps = steps.iter().filter(|step| !is_barrier(step.call.command));
        self.out.push([begin].into_iter().chain(&self.inside).chain(steps).chain([end]).cloned().collect());
        Ok(())
    }

    /// The steps that begin and end a piece.
    fn piece(&mut self, piece: Piece, position: usize, event: Option<usize>) -> Result<[Rc<Step<'a>>; 2], Error> {
        let (begin, end) = if let Some(info) = VkRenderingInfo::of(&*self.begin.call) {
            (make!(vkCmdBeginRendering(pRenderingInfo: rendering_piece(info, piece))), make!(vkCmdEndRendering()))
        } else {
            (self.begin_render_pass(piece)?, make!(vkCmdEndRenderPass()))
        };
        Ok([
            Rc::new(Step::new(self.objects, begin, position, event)?),
            Rc::new(Step { ends_piece: true, ..Step::new(self.objects, end, position, None)? }),
        ])
    }

    fn begin_render_pass(&mut self, piece: Piece) -> Result<Call, Error> {
        let begin = VkRenderPassBeginInfo::of(&*self.begin.call).expect("a pass that is not dynamic has one");
        let (captured, subpass) = (begin.renderPass().0, self.subpass);
        let pass = self.objects.cached(format!("render pass {captured}: {piece:?} {subpass}"), |objects| {
            let missing = || Error::Invalid(format!("VkRenderPass {captured} does not exist"));
            let mut call = objects.creation(Class::RenderPass, captured).ok_or_else(missing)?.clone();
            let info = render_pass_piece(RenderPassCreateInfo::of(&call).ok_or_else(missing)?, subpass, piece);
            set!(&mut call, CreateRenderPass { pCreateInfo: info });
            objects.create_own(call)
        })?;
        let (mut info, attachments) = (begin.to_value(), Attachments::of(self.objects, begin)?);
        set!(
            &mut info,
            VkRenderPassBeginInfo { renderPass: pass, framebuffer: self.objects.framebuffer(pass, attachments)? }
        );
        Ok(make!(vkCmdBeginRenderPass(pRenderPassBegin: info)))
    }
}

fn rendering_piece(captured: VkRenderingInfo, piece: Piece) -> Value {
    let mut info = captured.to_value();
    field_mut!(&mut info, VkRenderingInfo.flags).remove(RenderingFlags::SUSPENDING | RenderingFlags::RESUMING);
    let loads = piece == Piece::Opening && !captured.flags().contains(RenderingFlags::RESUMING);
    let resolves = piece == Piece::Closing && !captured.flags().contains(RenderingFlags::SUSPENDING);
    info.visit_mut(&mut |_, attachment| {
        if !matches!(attachment, Value::Struct(st::VkRenderingAttachmentInfo, _)) {
            return;
        }
        set!(attachment, VkRenderingAttachmentInfo { storeOp: Store::STORE });
        if !loads {
            set!(attachment, VkRenderingAttachmentInfo { loadOp: Load::LOAD });
        }
        if !resolves {
            set!(attachment, VkRenderingAttachmentInfo { resolveMode: 0, resolveImageView: 0 });
        }
    });
    info
}

/// The reference through which a subpass uses an attachment.
fn reference(subpass: SubpassDescription<'_>, attachment: usize) -> Option<AttachmentReference<'_>> {
    subpass.nested::<AttachmentReference>().into_iter().rfind(|reference| reference.used() == Some(attachment))
}

/// An attachment of a render pass, as one piece of the subpass at `index` must describe it.
fn attachment_piece(
    pass: RenderPassCreateInfo,
    (position, captured): (usize, AttachmentDescription),
    index: usize,
    piece: Piece,
) -> Value {
    let used = |(subpass, description)| Some((subpass, reference(description, position)?.layouts()));
    let uses: Vec<_> = pass.pSubpasses().enumerate().filter_map(used).collect();
    let (initial, last) = (captured.initial_layouts(), captured.final_layouts());
    // Between its uses, an attachment stays in the layout of the latest; before them, it waits in that of the first.
    let during =
        |subpass: usize| uses.iter().rfind(|used| used.0 <= subpass).or(uses.first()).map_or(last, |used| used.1);
    let (from, to) = match piece {
        Piece::Opening => (index.checked_sub(1).map_or(initial, during), during(index)),
        Piece::Closing if index + 1 == pass.pSubpasses().len() => (during(index), last),
        _ => (during(index), during(index)),
    };
    let mut attachment = captured.to_value();
    if piece != Piece::Opening || uses.first().is_none_or(|first| first.0 != index) {
        let load = if from[0] == vk::ImageLayout::UNDEFINED { Load::DONT_CARE } else { Load::LOAD };
        set!(&mut attachment, AttachmentDescription { loadOp: load, stencilLoadOp: load });
    }
    set!(&mut attachment, AttachmentDescription { storeOp: Store::STORE, stencilStoreOp: Store::STORE });
    set!(&mut attachment, AttachmentDescription { initialLayout: from[0], finalLayout: to[0] });
    let had_own = attachment.unchain(st::VkAttachmentDescriptionStencilLayout) != Value::Null;
    if had_own || from[0] != from[1] || to[0] != to[1] {
        attachment.chain(make!(VkAttachmentDescriptionStencilLayout {
            stencilInitialLayout: from[1],
            stencilFinalLayout: to[1]
        }));
    }
    attachment
}

/// A render pass with all of the captured one's attachments, and one of its subpasses.
fn render_pass_piece(captured: RenderPassCreateInfo, index: usize, piece: Piece) -> Value {
    let mut info = captured.to_value();
    let mut subpass = captured.pSubpasses().get(index).expect("the order of commands was checked").to_value();
    if piece != Piece::Closing {
        set!(&mut subpass, SubpassDescription { pResolveAttachments: Value::Null });
        subpass.unchain(st::VkSubpassDescriptionDepthStencilResolve);
    }
    // With one subpass the rest stays as it is, so that the captured pipelines are still compatible.
    if captured.subpassCount() > 1 {
        set!(&mut subpass, SubpassDescription { pPreserveAttachments: Vec::<Value>::new() });
        set!(&mut info, RenderPassCreateInfo { pDependencies: Vec::<Value>::new() });
        info.unchain(st::VkRenderPassInputAttachmentAspectCreateInfo);
        info.unchain(st::VkRenderPassMultiviewCreateInfo);
        let views = captured.chained::<VkRenderPassMultiviewCreateInfo>();
        if let Some(mask) = views.and_then(|views| views.pViewMasks().get(index)) {
            info.chain(make!(VkRenderPassMultiviewCreateInfo { pViewMasks: [mask] }));
        }
    }
    let attachments = captured.pAttachments().enumerate().map(|each| attachment_piece(captured, each, index, piece));
    set!(&mut info, RenderPassCreateInfo { pAttachments: attachments.collect::<Vec<_>>(), pSubpasses: [subpass] });
    info
}
