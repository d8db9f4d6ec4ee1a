//! The draws, passes and markers of a Vulkan capture.

use crate::generated::operation_of;
use crate::passes::render_area;
use crate::schedule::{Work, schedule};
use crate::view::{
    VkDebugMarkerMarkerInfoEXT, VkDebugUtilsLabelEXT, VkDebugUtilsObjectNameInfoEXT, VkRenderPassBeginInfo,
    VkRenderingAttachmentInfo, VkRenderingInfo,
};
use crate::{COMMANDS, Operation, Script, View, cmd, operation};
use ash::vk::{AttachmentLoadOp, RenderingFlags};
use retake_format::{Call, Capture, Error, Event, EventKind, Outline, Range, RangeKind};
use std::collections::{HashMap, VecDeque};

pub fn outline(capture: &Capture) -> Result<Outline, Error> {
    let script = Script::read(capture)?;
    Ok(outline_of(&script, &schedule(&script)?))
}

pub fn outline_of(script: &Script, frames: &[Vec<Work>]) -> Outline {
    let names = script.setup().iter().filter_map(VkDebugUtilsObjectNameInfoEXT::of);
    let names = names.filter_map(|info| Some((info.objectHandle(), info.pObjectName()?.into_owned()))).collect();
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
    // Whether each of the pass's remaining subpasses resolves.
    let mut resolves = VecDeque::new();
    commands.iter().map(move |position| {
        let call = &script.calls[*position];
        match operation_of(call) {
            Operation::BeginPass => {
                let clears;
                (clears, resolves) = clears_and_resolves(script, call)?;
                clears.then_some(EventKind::Clear)
            }
            Operation::NextSubpass | Operation::EndPass => resolves.pop_front()?.then_some(EventKind::Transfer),
            Operation::Draw => Some(EventKind::Draw),
            Operation::Dispatch => Some(EventKind::Dispatch),
            Operation::Clear => Some(EventKind::Clear),
            Operation::Transfer => Some(EventKind::Transfer),
            _ => None,
        }
    })
}

/// Whether a pass clears as it begins, and whether each of its subpasses resolves. `None` if the pass does not exist.
fn clears_and_resolves(script: &Script, begin: &Call) -> Option<(bool, VecDeque<bool>)> {
    if let Some(info) = VkRenderingInfo::of(begin) {
        let all = info.nested::<VkRenderingAttachmentInfo>();
        let clears = all.iter().any(|attachment| attachment.loadOp() == AttachmentLoadOp::CLEAR);
        let resolves = all.iter().any(|attachment| !attachment.resolveMode().is_empty());
        let [resumes, suspends] =
            [RenderingFlags::RESUMING, RenderingFlags::SUSPENDING].map(|bit| info.flags().contains(bit));
        return Some((clears && !resumes, [resolves && !suspends].into()));
    }
    let pass = VkRenderPassBeginInfo::of(begin)?.renderPass().info(script)?;
    let mut loads = pass.pAttachments().flat_map(|attachment| [attachment.loadOp(), attachment.stencilLoadOp()]);
    Some((
        loads.any(|load| load == AttachmentLoadOp::CLEAR),
        pass.pSubpasses().map(|subpass| subpass.resolves()).collect(),
    ))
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
        let begins_label = matches!(
            call.command,
            cmd::vkCmdBeginDebugUtilsLabelEXT | cmd::vkCmdDebugMarkerBeginEXT | cmd::vkQueueBeginDebugUtilsLabelEXT
        );
        if begins_label && let Some(name) = label(call) {
            let range = self.open(RangeKind::Marker, name);
            let is_on_queue = call.command == cmd::vkQueueBeginDebugUtilsLabelEXT;
            if is_on_queue { &mut self.queue_labels } else { &mut self.labels }.push(range);
        } else if let Some(extent) = render_area(call).map(|area| area.extent()) {
            let numbered = || format!("pass {} ({}×{})", self.passes, extent.width(), extent.height());
            let own = VkRenderPassBeginInfo::of(call).and_then(|begin| self.names.get(&begin.renderPass().0));
            self.pass = Some(self.open(RangeKind::Pass, own.cloned().unwrap_or_else(numbered)));
            self.passes += 1;
        }
        let command = COMMANDS[call.command as usize].name;
        self.outline.events.extend(kind.map(|kind| Event { kind, command: command.to_owned(), call: position }));
        let closed = match call.command {
            cmd::vkCmdEndDebugUtilsLabelEXT | cmd::vkCmdDebugMarkerEndEXT => self.labels.pop(),
            cmd::vkQueueEndDebugUtilsLabelEXT => self.queue_labels.pop(),
            _ if operation(call.command) == Operation::EndPass => self.pass.take(),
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

fn label(call: &Call) -> Option<String> {
    let name = VkDebugUtilsLabelEXT::of(call).map(|label| label.pLabelName());
    Some(name.or_else(|| Some(VkDebugMarkerMarkerInfoEXT::of(call)?.pMarkerName()))?.into_owned())
}
