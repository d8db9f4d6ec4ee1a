//! The draws, passes and markers of a Vulkan capture.

use crate::layouts::{Creations, begins_render_pass};
use crate::schedule::{Work, schedule};
use crate::{COMMANDS, Class, Fields, NULL, Script, cmd, st};
use ash::vk;
use retake_format::{Call, Capture, Error, Event, EventKind, Outline, Range, RangeKind, Value};
use std::collections::HashMap;

pub fn outline(capture: &Capture) -> Result<Outline, Error> {
    let script = Script::read(capture)?;
    Ok(outline_of(&script, &schedule(&script)?))
}

pub fn outline_of(script: &Script, frames: &[Vec<Work>]) -> Outline {
    let names = script.setup().iter().filter(|call| call.command == cmd::vkSetDebugUtilsObjectNameEXT);
    let names = names.map(|call| (call.info().u64("objectHandle"), call.info().text("pObjectName"))).collect();
    let mut builder = Builder { names, ..Builder::default() };
    for work in frames.iter().flatten() {
        match work {
            Work::Host(position) => builder.add(&script.calls[*position], *position, None),
            Work::Batch(commands) => {
                for (position, kind) in commands.iter().zip(event_kinds(script, commands)) {
                    builder.add(&script.calls[*position], *position, kind);
                }
            }
        }
    }
    let mut outline = builder.outline;
    let end = outline.events.len();
    outline.ranges.iter_mut().for_each(|range| range.events.end = range.events.end.min(end));
    outline
}

/// What each command of a batch counts as. Beginning a pass is a clear if it clears, and ending a subpass is a
/// transfer if it resolves.
pub fn event_kinds<'a>(script: &'a Script, commands: &'a [usize]) -> impl Iterator<Item = Option<EventKind>> + 'a {
    let mut subpasses: &[Value] = &[];
    let mut rendering = &NULL;
    commands.iter().map(move |position| {
        let call = &script.calls[*position];
        let name = &COMMANDS[call.command as usize].name["vkCmd".len()..];
        let begins = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        if begins_render_pass(call.command) {
            let pass = script.info(Class::RenderPass, call.info().u64("renderPass"));
            subpasses = pass.items("pSubpasses");
            clears(pass).then_some(EventKind::Clear)
        } else if call.command == cmd::vkCmdBeginRendering {
            rendering = call.info();
            (clears(rendering) && !rendering.has_bits("flags", vk::RenderingFlags::RESUMING))
                .then_some(EventKind::Clear)
        } else if begins(&["NextSubpass", "EndRenderPass"]) {
            subpasses.split_off_first().is_some_and(subpass_resolves).then_some(EventKind::Transfer)
        } else if begins(&["EndRendering"]) {
            let mut resolves = false;
            rendering.visit(&mut |field, value| resolves |= field.name == "resolveMode" && value.as_u64() != Some(0));
            (resolves && !rendering.has_bits("flags", vk::RenderingFlags::SUSPENDING)).then_some(EventKind::Transfer)
        } else if begins(&["Draw"]) {
            Some(EventKind::Draw)
        } else if begins(&["Dispatch"]) {
            Some(EventKind::Dispatch)
        } else if begins(&["Clear", "Fill"]) {
            Some(EventKind::Clear)
        } else {
            begins(&["Copy", "Blit", "Resolve", "Update"]).then_some(EventKind::Transfer)
        }
    })
}

fn clears(pass: &Value) -> bool {
    let clear = Some(vk::AttachmentLoadOp::CLEAR.as_raw() as u64);
    let mut clears = false;
    pass.visit(&mut |field, value| {
        clears |= matches!(field.name, "loadOp" | "stencilLoadOp") && value.as_u64() == clear
    });
    clears
}

fn subpass_resolves(subpass: &Value) -> bool {
    let depth = subpass.chained(st::VkSubpassDescriptionDepthStencilResolve).get("pDepthStencilResolveAttachment");
    let mut targets = subpass.items("pResolveAttachments").iter().chain([depth]);
    targets.any(|target| target.has("attachment") && target.u32("attachment") != vk::ATTACHMENT_UNUSED)
}

#[derive(Default)]
struct Builder {
    outline: Outline,
    names: HashMap<u64, String>,
    /// Positions in the outline's ranges. Labels on queues nest apart from those in command buffers.
    labels: Vec<usize>,
    queue_labels: Vec<usize>,
    pass: Option<usize>,
    passes: usize,
}

impl Builder {
    fn add(&mut self, call: &Call, position: usize, kind: Option<EventKind>) {
        let info = call.info();
        match call.command {
            cmd::vkCmdBeginDebugUtilsLabelEXT | cmd::vkCmdDebugMarkerBeginEXT => {
                let range = self.open(RangeKind::Marker, info.text("pLabelName") + &info.text("pMarkerName"));
                self.labels.push(range);
            }
            cmd::vkQueueBeginDebugUtilsLabelEXT => {
                let range = self.open(RangeKind::Marker, info.text("pLabelName"));
                self.queue_labels.push(range);
            }
            cmd::vkCmdBeginRenderPass | cmd::vkCmdBeginRenderPass2 | cmd::vkCmdBeginRendering => {
                let extent = info.get("renderArea").get("extent");
                let numbered = || format!("pass {} ({}×{})", self.passes, extent.u32("width"), extent.u32("height"));
                let name = self.names.get(&info.u64("renderPass")).cloned().unwrap_or_else(numbered);
                self.pass = Some(self.open(RangeKind::Pass, name));
                self.passes += 1;
            }
            _ => {}
        }
        let command = COMMANDS[call.command as usize].name;
        self.outline.events.extend(kind.map(|kind| Event { kind, command: command.to_owned(), call: position }));
        let closed = match call.command {
            cmd::vkCmdEndDebugUtilsLabelEXT | cmd::vkCmdDebugMarkerEndEXT => self.labels.pop(),
            cmd::vkQueueEndDebugUtilsLabelEXT => self.queue_labels.pop(),
            _ if command.starts_with("vkCmdEndRender") => self.pass.take(),
            _ => None,
        };
        if let Some(range) = closed {
            self.outline.ranges[range].events.end = self.outline.events.len();
        }
    }

    fn open(&mut self, kind: RangeKind, name: String) -> usize {
        self.outline.ranges.push(Range { kind, name, events: self.outline.events.len()..usize::MAX });
        self.outline.ranges.len() - 1
    }
}
