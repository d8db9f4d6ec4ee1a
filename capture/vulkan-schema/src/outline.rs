//! The draws, passes and markers of a Vulkan capture.

use crate::generated::operation_of;
use crate::passes::render_area;
use crate::schedule::{Work, schedule};
use crate::translators::{Label, Translator};
use crate::view::{
    VkDebugMarkerMarkerInfoEXT, VkDebugUtilsLabelEXT, VkDebugUtilsObjectNameInfoEXT, VkRenderPassBeginInfo,
    VkRenderingAttachmentInfo, VkRenderingInfo,
};
use crate::{COMMANDS, Operation, Script, View, cmd, operation};
use ash::vk::{AttachmentLoadOp, RenderingFlags};
use retake_format::{Call, Capture, Error, Event, EventKind, Outline, Range, RangeKind};
use std::collections::{HashMap, HashSet, VecDeque};

pub fn outline(capture: &Capture) -> Result<Outline, Error> {
    let script = Script::read(capture)?;
    Ok(outline_of(&script, &schedule(&script)?))
}

/// The draws and dispatches of a capture that the layer has written, with the memory of one call.
pub fn count_draws(capture: &Capture) -> Result<usize, Error> {
    let is_draw = |name: &str| {
        crate::command_named(name).is_some_and(|id| matches!(operation(id), Operation::Draw | Operation::Dispatch))
    };
    let draws: Vec<bool> = capture.schema().commands.iter().map(|command| is_draw(&command.name)).collect();
    let mut count = 0;
    capture.each_call(retake_format::Section::Frames, |call| {
        count += usize::from(draws[call.command as usize]);
        Ok(())
    })?;
    Ok(count)
}

pub fn outline_of(script: &Script, frames: &[Vec<Work>]) -> Outline {
    let names = script.setup().iter().filter_map(VkDebugUtilsObjectNameInfoEXT::of);
    let names = names.filter_map(|info| Some((info.objectHandle(), info.pObjectName()?.into_owned()))).collect();
    let translator = Translator::of(script);
    let blits = translator.map(|translator| translator.blits(script, frames)).unwrap_or_default();
    let mut builder = Builder { names, translator, blits, ..Builder::default() };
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
    if let Some(translator) = translator {
        outline.translator = Some(translator.name.to_owned());
        outline.ranges.retain(|range| range.kind == RangeKind::Pass || !range.events.is_empty());
    }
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
    /// Those that are open. Labels on queues nest apart from those in command buffers.
    labels: Vec<OpenLabel>,
    queue_labels: Vec<OpenLabel>,
    /// A position in the outline's ranges.
    pass: Option<usize>,
    passes: usize,
    /// The same of the latest run of dispatches, until a pass or a label ends it.
    dispatches: Option<usize>,
    translator: Option<&'static Translator>,
    /// The positions of the calls that begin the translator's blits, and the marker of an unlabelled one that is open.
    blits: HashSet<usize>,
    blit: Option<usize>,
    /// The latest marker inside each other marker, or inside none.
    latest_marker: HashMap<Option<usize>, usize>,
}

struct OpenLabel {
    whose: Label,
    name: String,
    /// Its position in the outline's ranges, if it is shown.
    range: Option<usize>,
}

impl Builder {
    fn add(&mut self, call: &Call, position: usize, kind: Option<EventKind>) {
        let begins_label = matches!(
            call.command,
            cmd::vkCmdBeginDebugUtilsLabelEXT | cmd::vkCmdDebugMarkerBeginEXT | cmd::vkQueueBeginDebugUtilsLabelEXT
        );
        if self.blits.contains(&position) && !self.is_translators_own() {
            self.blit = self.translator.map(|by| self.open(RangeKind::Marker, format!("{}: swapchain blit", by.name)));
        }
        if begins_label && let Some(name) = label(call) {
            let label = self.open_label(name);
            let is_on_queue = call.command == cmd::vkQueueBeginDebugUtilsLabelEXT;
            if is_on_queue { &mut self.queue_labels } else { &mut self.labels }.push(label);
        } else if let Some(extent) = render_area(call).map(|area| area.extent()) {
            let numbered = || format!("pass {} ({}×{})", self.passes, extent.width(), extent.height());
            let own = VkRenderPassBeginInfo::of(call).and_then(|begin| self.names.get(&begin.renderPass().0));
            let own = own.or_else(|| Some(&self.labels.iter().rfind(|label| label.whose == Label::Pass)?.name));
            self.pass = Some(self.open(RangeKind::Pass, own.cloned().unwrap_or_else(numbered)));
            self.passes += 1;
        }
        self.dispatches.take_if(|_| begins_label || self.pass.is_some());
        if kind == Some(EventKind::Dispatch) {
            let run = self.dispatches.unwrap_or_else(|| self.open(RangeKind::Pass, Range::DISPATCHES.to_owned()));
            (self.dispatches, self.outline.ranges[run].events.end) = (Some(run), self.outline.events.len() + 1);
        }
        if kind.is_some() && self.is_translators_own() {
            self.outline.translators_own.push(self.outline.events.len());
        }
        let command = COMMANDS[call.command as usize].name;
        self.outline.events.extend(kind.map(|kind| Event { kind, command: command.to_owned(), call: position }));
        let closed = match call.command {
            cmd::vkCmdEndDebugUtilsLabelEXT | cmd::vkCmdDebugMarkerEndEXT => {
                self.labels.pop().and_then(|label| label.range)
            }
            cmd::vkQueueEndDebugUtilsLabelEXT => self.queue_labels.pop().and_then(|label| label.range),
            _ if operation(call.command) == Operation::EndPass => self.pass.take(),
            _ => None,
        };
        self.dispatches.take_if(|_| closed.is_some());
        for range in closed.into_iter().chain(self.blit.take_if(|_| self.pass.is_none())) {
            self.outline.ranges[range].events.end = self.outline.events.len();
        }
    }

    fn is_translators_own(&self) -> bool {
        self.translator.is_some() && (self.blit.is_some() || self.labels.iter().any(|label| label.whose == Label::Own))
    }

    fn open_label(&mut self, name: String) -> OpenLabel {
        let whose = self.translator.map_or(Label::Games, |translator| translator.classify(&name));
        let range = match (whose, self.translator) {
            (Label::Own, Some(by)) => Some(self.open(RangeKind::Marker, format!("{}: {name}", by.name))),
            (Label::Games, Some(by)) if by.splits_markers() => Some(self.open_or_resume(&name)),
            (Label::Games | Label::Own, _) => Some(self.open(RangeKind::Marker, name.clone())),
            (Label::Scaffolding | Label::Pass, _) => None,
        };
        OpenLabel { whose, name, range }
    }

    /// Takes up the marker that has just ended in the same place, if it has this name.
    fn open_or_resume(&mut self, name: &str) -> usize {
        let (outer, now) = (self.labels.iter().rev().find_map(|label| label.range), self.outline.events.len());
        let is_same = |range: &Range| range.name == name && range.events.end == now;
        let resumed = self.latest_marker.get(&outer).copied().filter(|latest| is_same(&self.outline.ranges[*latest]));
        let range = resumed.unwrap_or_else(|| self.open(RangeKind::Marker, name.to_owned()));
        self.outline.ranges[range].events.end = usize::MAX;
        self.latest_marker.insert(outer, range);
        range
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
