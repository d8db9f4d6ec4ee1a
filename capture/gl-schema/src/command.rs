//! The types of the generated tables.

use crate::constants::*;
use crate::size::Size;
use crate::{COMMANDS, Call, Class, Part, Value};
use retake_format::Scalar;

#[derive(Debug)]
pub struct Command {
    pub id: u32,
    /// The id of the command that this is an alias of, or its own. Match on this.
    pub canonical: u32,
    pub name: &'static str,
    pub params: &'static [Param],
    pub result: Kind,
    pub role: Role,
    /// What it alters of the object that it names, or of the one bound to its target.
    pub change: Option<(Class, Part)>,
    /// Whether a display list compiles it, rather than running it at once.
    pub listed: bool,
    pub traits: &'static [Trait],
    /// The versions and extensions that have it.
    pub providers: &'static [&'static str],
}

#[derive(Debug)]
pub struct Param {
    pub name: &'static str,
    pub kind: Kind,
}

/// A `u8` is the position of the parameter that holds a count or a length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Void,
    Number(Scalar),
    Enum(&'static str),
    Flags(&'static str),
    Object(Class),
    /// A texture, a renderbuffer or a surface, by the target that follows or precedes it.
    ImageName,
    Location,
    BlockIndex,
    Objects(Class, u8),
    /// Names that the call generates.
    NewObjects(Class, u8),
    Text(Option<u8>),
    /// Strings, with their count and their lengths.
    Texts(u8, Option<u8>),
    Data(Scalar, Size, PointerBase),
    /// A vertex array's address: an offset into the array buffer, or client memory that draws read later.
    ArrayPointer,
    IndexLists,
    /// Memory that the driver writes.
    Output(PointerBase),
    /// A pointer that is not followed, and is null in replay.
    Opaque,
}

/// Which buffer, if one is bound, turns a pointer into an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerBase {
    Client,
    Vertices,
    Indices,
    Indirect,
    Unpack,
    Pack,
    QueryResult,
}

impl PointerBase {
    pub fn binding(self) -> Option<u32> {
        Some(match self {
            Self::Client => return None,
            Self::Vertices => GL_ARRAY_BUFFER_BINDING,
            Self::Indices => GL_ELEMENT_ARRAY_BUFFER_BINDING,
            Self::Indirect => GL_DRAW_INDIRECT_BUFFER_BINDING,
            Self::Unpack => GL_PIXEL_UNPACK_BUFFER_BINDING,
            Self::Pack => GL_PIXEL_PACK_BUFFER_BINDING,
            Self::QueryResult => GL_QUERY_BUFFER_BINDING,
        })
    }
}

impl Kind {
    pub fn source(self) -> PointerBase {
        match self {
            Self::Data(_, _, source) | Self::Output(source) => source,
            Self::ArrayPointer => PointerBase::Vertices,
            Self::IndexLists => PointerBase::Indices,
            _ => PointerBase::Client,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Number(Scalar::F32 | Scalar::F64))
    }

    pub fn is_pointer(self) -> bool {
        use Kind::*;
        !matches!(self, Void | Number(_) | Enum(_) | Flags(_) | Object(_) | ImageName | Location | BlockIndex)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Changes nothing, and is not replayed.
    Query,
    /// Changes no result, and is not replayed.
    Hint,
    /// Allowed between `glBegin` and `glEnd`.
    Vertex,
    Begin,
    End,
    CallList,
    Draw,
    Dispatch,
    Clear,
    Transfer,
    Delete,
    /// One of Retake's own commands.
    Pseudo,
    Unsupported(&'static str),
}

/// What else capture and replay must know of a command. The override table gives the reason for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    ReadsArrays,
    ManyDraws,
    DrawsFeedback,
    ReadsTarget,
    WritesTarget,
    NamesTarget,
    Attaches,
    OpensToWrites,
    BindsBuffers,
    Compressed,
    Maps,
    FlushesMap,
}

impl Role {
    /// Whether the GPU may read or write memory because of it.
    pub fn is_work(self) -> bool {
        matches!(self, Self::Begin | Self::CallList | Self::Draw | Self::Dispatch | Self::Clear | Self::Transfer)
    }
}

impl Command {
    pub fn get(id: u32) -> &'static Self {
        &COMMANDS[id as usize]
    }

    pub fn named(name: &[u8]) -> Option<&'static Self> {
        COMMANDS.binary_search_by(|command| command.name.as_bytes().cmp(name)).ok().map(|id| &COMMANDS[id])
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn position(&self, param: &str) -> Option<usize> {
        self.params.iter().position(|known| known.name == param)
    }

    /// Itself, and then the other names of the same command.
    pub fn with_aliases(&'static self) -> impl Iterator<Item = &'static Self> {
        let aliases = COMMANDS.iter().filter(|other| other.canonical == self.canonical && other.id != self.id);
        std::iter::once(self).chain(aliases)
    }
}

/// A call's values, reached by position or by the registry's names for them.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub command: &'static Command,
    pub values: &'a [Value],
}

impl<'a> Args<'a> {
    /// For a call whose command is an id of the tables, not of a file.
    pub fn of(call: &'a Call) -> Self {
        Self { command: Command::get(call.command), values: &call.args }
    }

    pub fn int(&self, position: usize) -> i64 {
        self.values.get(position).and_then(Value::as_u64).unwrap_or(0) as i64
    }

    pub fn uint(&self, position: usize) -> u32 {
        self.int(position) as u32
    }

    /// A count or a size. A negative one is an error to OpenGL, which then reads nothing.
    pub fn count(&self, position: usize) -> usize {
        self.int(position).max(0) as usize
    }

    pub fn text(&self, position: usize) -> &'a [u8] {
        self.values.get(position).and_then(Value::as_text).unwrap_or_default()
    }

    /// The first of these parameters that the command has.
    pub fn value(&self, names: &[&str]) -> Option<&'a Value> {
        names.iter().find_map(|name| self.values.get(self.command.position(name)?))
    }

    pub fn named(&self, names: &[&str]) -> Option<i64> {
        Some(self.value(names)?.as_u64()? as i64)
    }

    /// The class of the object, or objects, at this position.
    pub fn class(&self, position: usize) -> Option<Class> {
        let param = &self.command.params[position];
        match param.kind {
            Kind::Object(class) | Kind::Objects(class, _) | Kind::NewObjects(class, _) => Some(class),
            Kind::ImageName => {
                let target = self.named(&[if param.name == "srcName" { "srcTarget" } else { "dstTarget" }])?;
                Some(match target as u32 {
                    GL_RENDERBUFFER => Class::Renderbuffer,
                    GL_FRAMEBUFFER => Class::Surface,
                    _ => Class::Texture,
                })
            }
            _ => None,
        }
    }

    /// The existing objects that the call names, apart from object 0.
    pub fn objects(self) -> impl Iterator<Item = (Class, u64)> {
        let existing = move |position: &usize| !matches!(self.command.params[*position].kind, Kind::NewObjects(..));
        (0..self.values.len()).filter(existing).flat_map(move |position| {
            let (class, value) = (self.class(position), &self.values[position]);
            let names = class.into_iter().flat_map(move |_| std::iter::once(value).chain(value.children()));
            names.filter_map(move |name| Some((class?, name.as_u64().filter(|name| *name != 0)?)))
        })
    }
}
