//! Cuts render passes so that each draw has one to itself, without changing the picture.
//!
//! A subpass becomes an opening piece that does its loads and clears, a piece for each draw that only loads and stores,
//! and a closing piece that resolves. Everything else, such as state and queries, is legal between the pieces.

use crate::objects::Objects;
use crate::plan::{Step, Unit};
use ash::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store, PipelineBindPoint, RenderingFlags};
use retake_format::{Call, Value};
use retake_replay::Error;
use retake_vulkan_schema::layouts::{Creations, attached_views, is_barrier};
use retake_vulkan_schema::{COMMANDS, Class, Fields, NULL, cmd, make, st};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Piece {
    Opening,
    Drawing,
    Closing,
}

pub fn isolate(
    objects: &mut Objects,
    units: &[Unit],
    wanted: &dyn Fn(Range<usize>) -> bool,
) -> Result<Vec<Unit>, Error> {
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
                out: &mut isolated,
            };
            splitter.cut(taken)?;
        } else {
            isolated.extend(taken.iter().map(|step| vec![Rc::clone(step)]));
        }
        pipeline = taken.iter().rfind(|step| step.binds(PipelineBindPoint::GRAPHICS).is_some()).cloned().or(pipeline);
        rest = later;
    }
    Ok(isolated)
}

/// A pass that is suspended goes on until its last resumption ends.
fn pass_length(steps: &[Rc<Step>]) -> usize {
    let mut is_suspended = false;
    let is_last = |step: &Rc<Step>| {
        if step.call.command == cmd::vkCmdBeginRendering {
            is_suspended = step.call.info().has_bits("flags", RenderingFlags::SUSPENDING);
        }
        step.ends_pass() && !is_suspended
    };
    steps.iter().position(is_last).map_or(steps.len(), |last| last + 1)
}

struct PassSplitter<'c, 'a> {
    objects: &'c mut Objects<'a>,
    begin: &'c Rc<Step>,
    subpass: usize,
    /// The step that bound the current graphics pipeline.
    pipeline: Option<Rc<Step>>,
    /// State that lasts only as long as a pass, and so is set again in each piece.
    inside: Vec<Rc<Step>>,
    out: &'c mut Vec<Unit>,
}

impl<'c> PassSplitter<'c, '_> {
    fn cut(&mut self, mut steps: &'c [Rc<Step>]) -> Result<(), Error> {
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
            let is_next = step.name().starts_with("vkCmdNextSubpass");
            if step.ends_pass() || is_next {
                let closing = self.piece(Piece::Closing, step.position, step.event)?;
                self.out.push(closing.into());
                self.subpass += usize::from(is_next);
            }
            if step.begins_pass() || is_next {
                self.begin = if is_next { self.begin } else { step };
                let opening = self.piece(Piece::Opening, step.position, step.event.filter(|_| !is_next))?;
                self.out.push(opening.into());
                drawing = self.piece(Piece::Drawing, step.position, None)?;
                self.inside.clear();
            } else if step.ends_pass() {
                self.out.extend(self.pipeline.clone().filter(|_| self.subpass > 0).map(|bind| vec![bind]));
            } else if step.event.is_some() || is_feedback {
                self.draw(&drawing, taken)?;
            } else if COMMANDS[step.call.command as usize].only_inside_pass {
                self.inside.retain(|earlier| earlier.call.command != step.call.command);
                self.inside.push(Rc::clone(step));
            } else {
                self.pipeline =
                    step.binds(PipelineBindPoint::GRAPHICS).map_or(self.pipeline.take(), |_| Some(Rc::clone(step)));
                self.out.push(vec![Rc::clone(step)]);
            }
        }
        Ok(())
    }

    fn draw(&mut self, [begin, end]: &[Rc<Step>; 2], steps: &[Rc<Step>]) -> Result<(), Error> {
        // A pipeline is made for one subpass, which is now the only one of another render pass.
        let draws = steps.iter().any(|step| step.name().starts_with("vkCmdDraw"));
        if let Some(bind) = self.pipeline.as_ref().filter(|_| draws && self.captured_pass().u64("subpassCount") > 1) {
            let pass = begin.call.info().u64("renderPass");
            let variant = self.objects.pipeline_variant(
                bind.call.u64("pipeline"),
                &format!("in pass {pass}"),
                &mut |_, info| {
                    if info.u64("renderPass") != 0 {
                        info.set("renderPass", pass);
                        info.set("subpass", 0);
                    }
                    Ok(())
                },
            )?;
            self.out.push(vec![Rc::new(Step::new(
                self.objects,
                bind.call.clone().with("pipeline", variant),
                bind.position,
                None,
            )?)]);
        }
        let steps = steps.iter().filter(|step| !is_barrier(step.call.command));
        self.out.push([begin].into_iter().chain(&self.inside).chain(steps).chain([end]).cloned().collect());
        Ok(())
    }

    fn captured_pass(&self) -> &Value {
        self.objects.info(Class::RenderPass, self.begin.call.info().u64("renderPass"))
    }

    /// The steps that begin and end a piece.
    fn piece(&mut self, piece: Piece, position: usize, event: Option<usize>) -> Result<[Rc<Step>; 2], Error> {
        let (begin, end) = if self.begin.call.command == cmd::vkCmdBeginRendering {
            (
                make!(vkCmdBeginRendering(pRenderingInfo: rendering_piece(self.begin.call.info(), piece))),
                make!(vkCmdEndRendering()),
            )
        } else {
            (self.begin_render_pass(piece)?, make!(vkCmdEndRenderPass()))
        };
        Ok([
            Rc::new(Step::new(self.objects, begin, position, event)?),
            Rc::new(Step { ends_piece: true, ..Step::new(self.objects, end, position, None)? }),
        ])
    }

    fn begin_render_pass(&mut self, piece: Piece) -> Result<Call, Error> {
        let (begin, subpass) = (self.begin.call.info(), self.subpass);
        let captured = begin.u64("renderPass");
        let pass = self.objects.cached(format!("render pass {captured}: {piece:?} {subpass}"), |objects| {
            let call = objects.creation(Class::RenderPass, captured).cloned();
            let call = call.ok_or_else(|| Error::Invalid(format!("VkRenderPass {captured} does not exist")))?;
            let info = render_pass_piece(call.info(), subpass, piece);
            objects.create_own(call.with("pCreateInfo", info))
        })?;
        let (views, size) = (
            attached_views(begin, self.objects),
            self.objects.info(Class::Framebuffer, begin.u64("framebuffer")).clone(),
        );
        let framebuffer = self.objects.framebuffer(pass, &views, &size)?;
        Ok(
            make!(vkCmdBeginRenderPass(pRenderPassBegin: begin.clone().with("renderPass", pass).with("framebuffer", framebuffer))),
        )
    }
}

fn rendering_piece(captured: &Value, piece: Piece) -> Value {
    let mut info = captured.clone();
    info.change_bits("flags", RenderingFlags::SUSPENDING | RenderingFlags::RESUMING, 0);
    let loads = piece == Piece::Opening && !captured.has_bits("flags", RenderingFlags::RESUMING);
    let resolves = piece == Piece::Closing && !captured.has_bits("flags", RenderingFlags::SUSPENDING);
    info.visit_mut(&mut |_, attachment| {
        if !matches!(attachment, Value::Struct(st::VkRenderingAttachmentInfo, _)) {
            return;
        }
        attachment.set("storeOp", Store::STORE);
        if !loads {
            attachment.set("loadOp", Load::LOAD);
        }
        if !resolves {
            attachment.set("resolveMode", 0);
            attachment.set("resolveImageView", 0);
        }
    });
    info
}

/// The reference through which a subpass uses an attachment, or null.
fn reference(subpass: &Value, attachment: usize) -> &Value {
    let mut found = &NULL;
    subpass.visit(&mut |_, value| {
        if value.is("attachment", attachment) {
            found = value;
        }
    });
    found
}

/// The layouts, main and stencil, under these names in an attachment's description or in a reference to it.
fn layouts(holder: &Value, name: &str, stencil_name: &str) -> [u64; 2] {
    let separate =
        [st::VkAttachmentDescriptionStencilLayout, st::VkAttachmentReferenceStencilLayout].map(|id| holder.chained(id));
    let stencil = separate.iter().find_map(|own| own.get(stencil_name).as_u64());
    [holder.u64(name), stencil.unwrap_or(holder.u64(name))]
}

/// A render pass with all of the captured one's attachments, and one of its subpasses.
fn render_pass_piece(captured: &Value, index: usize, piece: Piece) -> Value {
    let (mut info, subpasses) = (captured.clone(), captured.items("pSubpasses"));
    for (position, attachment) in info.items_mut("pAttachments").iter_mut().enumerate() {
        let uses: Vec<_> =
            (0..subpasses.len()).filter(|subpass| *reference(&subpasses[*subpass], position) != Value::Null).collect();
        let (initial, last) = (
            layouts(attachment, "initialLayout", "stencilInitialLayout"),
            layouts(attachment, "finalLayout", "stencilFinalLayout"),
        );
        // Between its uses, an attachment stays in the layout of the latest; before them, it waits in that of the first.
        let during = |subpass: usize| {
            let latest = uses.iter().rfind(|used| **used <= subpass).or(uses.first());
            latest.map_or(last, |used| layouts(reference(&subpasses[*used], position), "layout", "stencilLayout"))
        };
        let (from, to) = match piece {
            Piece::Opening => (index.checked_sub(1).map_or(initial, during), during(index)),
            Piece::Closing if index + 1 == subpasses.len() => (during(index), last),
            _ => (during(index), during(index)),
        };
        if piece != Piece::Opening || uses.first() != Some(&index) {
            let is_undefined = from[0] == vk::ImageLayout::UNDEFINED.as_raw() as u64;
            ["loadOp", "stencilLoadOp"]
                .iter()
                .for_each(|name| attachment.set(name, if is_undefined { Load::DONT_CARE } else { Load::LOAD }));
        }
        ["storeOp", "stencilStoreOp"].iter().for_each(|name| attachment.set(name, Store::STORE));
        attachment.set("initialLayout", from[0]);
        attachment.set("finalLayout", to[0]);
        if attachment.unchain(st::VkAttachmentDescriptionStencilLayout) != Value::Null
            || from[0] != from[1]
            || to[0] != to[1]
        {
            attachment.chain(make!(VkAttachmentDescriptionStencilLayout {
                stencilInitialLayout: from[1],
                stencilFinalLayout: to[1]
            }));
        }
    }

    let mut subpass = subpasses[index].clone();
    if piece != Piece::Closing {
        subpass.set("pResolveAttachments", Value::Null);
        subpass.unchain(st::VkSubpassDescriptionDepthStencilResolve);
    }
    // With one subpass the rest stays as it is, so that the captured pipelines are still compatible.
    if subpasses.len() > 1 {
        subpass.set("pPreserveAttachments", Vec::<Value>::new());
        info.set("pDependencies", Vec::<Value>::new());
        info.unchain(st::VkRenderPassInputAttachmentAspectCreateInfo);
        if let Some(mask) = info.unchain(st::VkRenderPassMultiviewCreateInfo).items("pViewMasks").get(index) {
            info.chain(make!(VkRenderPassMultiviewCreateInfo { pViewMasks: [mask] }));
        }
    }
    info.with("pSubpasses", [subpass])
}
