//! Finds the draws and other work among a capture's calls, with no GPU.

use crate::constants::*;
use crate::{Args, Command, Role, Value, id, size};
use retake_format::{Call, Capture, Error, Event, EventKind, Outline, Range, RangeKind, Section};
use std::collections::{HashMap, HashSet};

/// A capture's setup calls and then its frame calls, each with its row of this build's tables.
pub struct Stream<'a> {
    pub capture: &'a Capture,
    pub calls: Vec<(Args<'a>, &'a Value)>,
    pub first_frame_call: usize,
}

/// The outline, and for each of its events the position of its last call: `glEnd`, for a `glBegin`.
#[derive(Default)]
pub struct Work {
    pub outline: Outline,
    pub last_calls: Vec<usize>,
}

/// Keeps no call, since the launcher only counts the draws.
pub fn outline(capture: &Capture) -> Result<Outline, Error> {
    let (commands, mut walk, mut positions) = (commands_of(capture)?, Walk::default(), 0..);
    for section in [Section::Setup, Section::Frames] {
        capture.each_call(section, |call| {
            let args = Args { command: commands[call.command as usize], values: &call.args };
            walk.step(capture, args, positions.next().expect("they have no end"), section == Section::Frames)
        })?;
    }
    Ok(walk.finish().outline)
}

fn commands_of(capture: &Capture) -> Result<Vec<&'static Command>, Error> {
    let resolve = |signature: &retake_format::Signature| {
        let command = Command::named(signature.name.as_bytes());
        command.filter(|command| command.params.len() == signature.fields.len()).ok_or_else(|| {
            Error::Damaged(format!("this Retake knows no OpenGL command {:?}; a newer one may", signature.name))
        })
    };
    capture.schema().commands.iter().map(resolve).collect()
}

impl<'a> Stream<'a> {
    pub fn new(capture: &'a Capture) -> Result<Self, Error> {
        let commands = commands_of(capture)?;
        let (setup, frames) = (capture.calls(Section::Setup)?, capture.calls(Section::Frames)?);
        let resolved =
            |call: &'a Call| (Args { command: commands[call.command as usize], values: &call.args }, &call.result);
        Ok(Self { capture, calls: setup.iter().chain(frames).map(resolved).collect(), first_frame_call: setup.len() })
    }

    pub fn work(&self) -> Result<Work, Error> {
        let mut walk = Walk::default();
        for (position, (args, _)) in self.calls.iter().enumerate() {
            walk.step(self.capture, *args, position, position >= self.first_frame_call)?;
        }
        Ok(walk.finish())
    }
}

#[derive(Default)]
struct List {
    kind: Option<EventKind>,
    callees: Vec<u32>,
}

#[derive(Default)]
struct Context {
    group: u32,
    /// The list being compiled, and whether its calls also run.
    compiling: Option<(u32, bool)>,
    list_base: u32,
    framebuffer: u32,
    /// The event of an open `glBegin`.
    primitive: Option<usize>,
    /// Positions in the outline's ranges.
    markers: Vec<usize>,
}

#[derive(Default)]
struct Walk {
    work: Work,
    events: usize,
    contexts: HashMap<u32, Context>,
    current: u32,
    lists: HashMap<(u32, u32), List>,
    /// The context and framebuffer of the latest pass, and its position in the ranges. Dispatches have no framebuffer.
    pass: Option<((u32, Option<u32>), usize)>,
}

impl Walk {
    fn step(&mut self, capture: &Capture, args: Args, position: usize, in_frame: bool) -> Result<(), Error> {
        match args.command.canonical {
            id::retakeContext => self.contexts.entry(args.uint(0)).or_default().group = args.uint(1),
            id::retakeMakeCurrent => self.current = args.uint(0),
            id::retakePresent => self.pass = None,
            _ => {}
        }
        let context = self.contexts.entry(self.current).or_default();
        let callees = match args.command.canonical {
            id::glCallList => vec![args.uint(0)],
            id::glCallLists => {
                let names = size::list_names(args.uint(1), capture.bytes(&args.values[2])?.unwrap_or_default());
                names.into_iter().map(|name| name.wrapping_add(context.list_base)).collect()
            }
            _ => Vec::new(),
        };
        let kind = match args.command.role {
            Role::Draw | Role::Begin => Some(EventKind::Draw),
            Role::Dispatch => Some(EventKind::Dispatch),
            Role::Clear => Some(EventKind::Clear),
            Role::Transfer => Some(EventKind::Transfer),
            _ => None,
        };
        if let Some((name, executes)) = context.compiling.filter(|_| args.command.listed) {
            let list = self.lists.entry((context.group, name)).or_default();
            list.kind = weightier(list.kind, kind);
            list.callees.extend(&callees);
            if !executes {
                return Ok(());
            }
        }

        let ranges = &mut self.work.outline.ranges;
        match args.command.canonical {
            id::glNewList => {
                context.compiling = Some((args.uint(0), args.uint(1) == GL_COMPILE_AND_EXECUTE));
                self.lists.insert((context.group, args.uint(0)), List::default());
            }
            id::glEndList => context.compiling = None,
            id::glListBase => context.list_base = args.uint(0),
            id::glBindFramebuffer if args.uint(0) != GL_READ_FRAMEBUFFER => context.framebuffer = args.uint(1),
            id::glPushDebugGroup | id::glPushGroupMarkerEXT => {
                self.pass.take_if(|((_, framebuffer), _)| framebuffer.is_none());
                let name = String::from_utf8_lossy(args.text(args.values.len() - 1)).into_owned();
                context.markers.push(ranges.len());
                ranges.push(Range { kind: RangeKind::Marker, name, events: self.events..usize::MAX });
            }
            id::glPopDebugGroup | id::glPopGroupMarkerEXT => {
                self.pass.take_if(|((_, framebuffer), _)| framebuffer.is_none());
                if let Some(marker) = context.markers.pop() {
                    ranges[marker].events.end = self.events;
                }
            }
            id::glEnd => {
                if let Some(event) = context.primitive.take() {
                    self.work.last_calls[event] = position;
                }
            }
            _ => {}
        }
        if in_frame
            && context.primitive.is_none()
            && let Some(kind) = kind.or_else(|| kind_of_lists(&self.lists, context.group, callees))
        {
            context.primitive = (args.command.role == Role::Begin).then_some(self.events);
            let target = (self.current, Some(context.framebuffer).filter(|_| kind != EventKind::Dispatch));
            self.add_event(Event { kind, command: args.command.name.to_owned(), call: position }, target);
        }
        Ok(())
    }

    fn finish(self) -> Work {
        let (mut work, end) = (self.work, self.events);
        work.outline.ranges.iter_mut().for_each(|range| range.events.end = range.events.end.min(end));
        work.outline.ranges.retain(|range| !range.events.is_empty());
        work
    }

    fn add_event(&mut self, event: Event, target: (u32, Option<u32>)) {
        let ranges = &mut self.work.outline.ranges;
        match (event.kind, self.pass) {
            (EventKind::Transfer, _) => {}
            (_, Some((known, range))) if known == target => ranges[range].events.end = self.events + 1,
            _ => {
                let name = match target.1 {
                    None => Range::DISPATCHES.to_owned(),
                    Some(0) => "window".to_owned(),
                    Some(framebuffer) => format!("framebuffer {framebuffer}"),
                };
                self.pass = Some((target, ranges.len()));
                ranges.push(Range { kind: RangeKind::Pass, name, events: self.events..self.events + 1 });
            }
        }
        self.work.last_calls.push(event.call);
        self.work.outline.events.push(event);
        self.events += 1;
    }
}

fn weightier(one: Option<EventKind>, other: Option<EventKind>) -> Option<EventKind> {
    if other == Some(EventKind::Draw) { other } else { one.or(other) }
}

/// What calling these lists does, through any depth of nesting.
fn kind_of_lists(lists: &HashMap<(u32, u32), List>, group: u32, mut pending: Vec<u32>) -> Option<EventKind> {
    let (mut kind, mut seen) = (None, HashSet::new());
    while kind != Some(EventKind::Draw)
        && let Some(name) = pending.pop()
    {
        if let Some(list) = lists.get(&(group, name)).filter(|_| seen.insert(name)) {
            kind = weightier(kind, list.kind);
            pending.extend(&list.callees);
        }
    }
    kind
}
