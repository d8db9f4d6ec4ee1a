//! A capture's calls, checked for their kinds and sorted into what replay does with them. Needs no GPU.

use retake_format::Capture;
use retake_format::limits::MAX_PICTURE_SIDE;
use retake_gl_driver::Profile;
use retake_gl_driver::images::Level;
use retake_gl_schema::lower::check_kinds;
use retake_gl_schema::{Args, Class, Part, Stream, Work, id};
use retake_replay::Error;
use std::collections::BTreeMap;
use std::ops::Range;

const MAX_CONTEXTS: usize = 256;
const MAX_SURFACES: usize = 256;

/// A context and its surfaces, by the capture's ids. Surface 0 is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    pub context: u32,
    pub draw: u32,
    pub read: u32,
}

/// An object: its share group or context, its class, and its name in the capture.
pub type Key = (u32, Class, u64);

pub struct ContextSpec {
    pub group: u32,
    pub profile: Profile,
}

/// The setup calls that rebuild one part of one object.
pub struct Section {
    pub object: Key,
    pub part: Part,
    pub binding: Binding,
    pub calls: Range<usize>,
}

pub struct Script<'a> {
    pub stream: Stream<'a>,
    pub work: Work,
    pub contexts: BTreeMap<u32, ContextSpec>,
    /// With whether each is sRGB.
    pub surfaces: BTreeMap<u32, (Level, bool)>,
    pub sections: Vec<Section>,
}

impl Binding {
    pub fn of(args: Args) -> Self {
        Self { context: args.uint(0), draw: args.uint(1), read: args.uint(2) }
    }
}

impl<'a> Script<'a> {
    pub fn load(capture: &'a Capture) -> Result<Self, Error> {
        let stream = Stream::new(capture)?;
        let (work, contexts, surfaces, sections) = Default::default();
        let mut script = Self { stream, work, contexts, surfaces, sections };
        let mut binding = Binding::default();
        for position in 0..script.stream.calls.len() {
            let args = script.stream.calls[position].0;
            let kinds = check_kinds(args.command, args.values);
            kinds
                .and_then(|()| script.take_in(args, position, &mut binding))
                .map_err(|fault| script.invalid(position, &fault))?;
        }
        script.work = script.stream.work()?;
        Ok(script)
    }

    fn take_in(&mut self, args: Args, position: usize, binding: &mut Binding) -> Result<(), String> {
        let in_setup = position < self.stream.first_frame_call;
        match args.command.id {
            id::retakeContext if self.contexts.len() < MAX_CONTEXTS => {
                let [version, extensions] = [4, 5].map(|position| String::from_utf8_lossy(args.text(position)));
                let profile = Profile::parse(&version, args.uint(2), args.uint(3), &extensions);
                self.contexts.insert(args.uint(0), ContextSpec { group: args.uint(1), profile });
            }
            id::retakeSurface
                if self.surfaces.len() < MAX_SURFACES && args.uint(1).max(args.uint(2)) <= MAX_PICTURE_SIDE =>
            {
                let (shape, srgb) = self.surfaces.entry(args.uint(0)).or_default();
                (shape.width, shape.height) = (shape.width.max(args.uint(1)), shape.height.max(args.uint(2)));
                shape.colour = [3, 4, 5, 6].map(|position| args.uint(position));
                (shape.depth_bits, shape.stencil_bits, shape.samples, *srgb) =
                    (args.uint(7), args.uint(8), args.uint(9), args.uint(10) != 0);
            }
            id::retakeContext | id::retakeSurface => {
                return Err("there are too many of these, or it is too large".into());
            }
            id::retakeMakeCurrent => {
                *binding = Binding::of(args);
                let surfaces_exist =
                    [binding.draw, binding.read].iter().all(|id| *id == 0 || self.surfaces.contains_key(id));
                if !surfaces_exist || !self.contexts.contains_key(&binding.context) {
                    return Err("it names a context or a surface that is not declared".into());
                }
            }
            _ if !self.contexts.contains_key(&binding.context) => return Err("no context is current".into()),
            id::retakePart if in_setup => {
                let (class, part) =
                    Class::named(args.text(0)).zip(Part::named(args.text(2))).ok_or("it names no class or part")?;
                let object = self.key(binding.context, class, args.uint(1).into());
                self.sections.push(Section { object, part, binding: *binding, calls: position + 1..position + 1 });
            }
            _ if in_setup => {
                let section = self.sections.last_mut().filter(|section| section.calls.end == position);
                section.ok_or("it belongs to no object")?.calls.end += 1;
            }
            _ => {}
        }
        Ok(())
    }

    pub fn key(&self, context: u32, class: Class, name: u64) -> Key {
        let group = || self.contexts.get(&context).map_or(0, |spec| spec.group);
        (if class.is_shared() { group() } else { context }, class, name)
    }

    pub fn args(&self, position: usize) -> Args<'a> {
        self.stream.calls[position].0
    }

    pub fn frame_calls(&self) -> Range<usize> {
        self.stream.first_frame_call..self.stream.calls.len()
    }

    /// Whether the call raised an error in the program.
    pub fn failed(&self, position: usize) -> bool {
        self.stream.calls.get(position + 1).is_some_and(|next| next.0.command.id == id::retakeError)
    }

    pub fn invalid(&self, position: usize, fault: &str) -> Error {
        Error::Invalid(format!("call {position}, {}: {fault}", self.args(position).command.name))
    }

    /// Whether the event is a call of display lists, which may change any state.
    pub(crate) fn calls_lists(&self, event: usize) -> bool {
        matches!(self.args(self.work.outline.events[event].call).command.canonical, id::glCallList | id::glCallLists)
    }

    pub fn event_of_draw(&self, draw: usize) -> Result<usize, Error> {
        retake_replay::event_of_draw(&self.work.outline, draw)
    }
}
