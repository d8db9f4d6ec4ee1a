//! The shapes of the generated tables, and the tables themselves. Each is sorted by its first column.

use retake_format::{Scalar, Value};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// Any Vulkan entry point.
pub type Function = unsafe extern "system" fn();

pub struct Command {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub role: Role,
    /// The versions and extensions of which any one brings it; empty if every device has it.
    pub providers: &'static [&'static str],
    /// How many C arguments it takes. They are handled as an array of 64-bit slots.
    pub slots: usize,
    pub returns_status: bool,
    pub only_inside_pass: bool,
    /// Its arrays, if copying their bytes copies all of its arguments.
    pub plain_arrays: Option<&'static [PlainArray]>,
    /// Calls an entry point of this command's type, which must be given valid arguments.
    pub call: unsafe fn(Function, &[u64]) -> u64,
    pub fields: &'static [Field],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Makes objects that are kept as this call.
    Create,
    Destroy,
    /// Goes into a command buffer.
    Record,
    /// Appears in captures, by rules of its own.
    Stored,
    /// Is seen by the layer and never stored, so its parameters are not described.
    Watched,
}

/// What a command does, where several commands do the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Draw,
    /// Also traces rays.
    Dispatch,
    /// Also fills a buffer.
    Clear,
    /// Copies, blits or resolves on the device, or builds acceleration structures.
    Transfer,
    /// Begins a render pass, or dynamic rendering.
    BeginPass,
    NextSubpass,
    EndPass,
    BeginQuery,
    EndQuery,
    /// Sets dynamic state.
    SetState,
    /// Sets or resets an event in a command buffer.
    Event,
    /// Begins, ends or inserts a debug label.
    Label,
    Submit,
    /// Presents, or waits for the window.
    Present,
    /// Makes pipelines or shaders.
    Compile,
    /// May keep the host waiting for the device.
    Wait,
    /// The host resets fences, an event or queries.
    Reset,
    /// Gets memory or contents ready for the device.
    Upload,
    Other,
}

pub const fn operation(command: u32) -> Operation {
    OPERATIONS[command as usize]
}

#[derive(Clone, Copy)]
pub struct PlainArray {
    pub slot: usize,
    pub count_slot: usize,
    pub element_bytes: usize,
}

pub struct Structure {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub size: usize,
    /// Its `sType`.
    pub tag: Option<u32>,
    /// The structures whose chain it may join.
    pub extends: &'static [u32],
    pub providers: &'static [&'static str],
    pub fields: &'static [Field],
}

/// A command or a structure: something that has fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Command(u32),
    Structure(u32),
}

impl Owner {
    pub const fn fields(self) -> &'static [Field] {
        match self {
            Self::Command(id) => COMMANDS[id as usize].fields,
            Self::Structure(id) => STRUCTURES[id as usize].fields,
        }
    }
}

pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub kind: Kind,
    pub shape: Shape,
    pub when: When,
    /// The pointer may be null.
    pub optional: bool,
    /// The handle, or each of them, may be null.
    pub nullable: bool,
    /// It may legally hold garbage.
    pub lax: bool,
    /// Written by the driver. A stored call has one object for each output.
    pub output: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number(Scalar),
    /// A `VkDeviceAddress`. The layer saves what it points into, and the writer asks where that lies in the replay.
    Address,
    Enum(u32),
    /// A group of bits, if any are defined, and a size in bytes.
    Flags(Option<u32>, usize),
    Handle(Class),
    Struct(u32),
    ClearValue,
    /// A pointer to a string.
    Text,
    /// A `pNext` pointer.
    Next,
    /// One byte of an array that is stored whole.
    Data,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    One,
    Inline(usize),
    /// A pointer to one element.
    Pointer,
    Array(Len),
    /// Pointers to one element each. The elements are stored in the field before, which is the plain form of the same.
    Gathered(Len),
    /// A pointer to an array for each structure in the sibling at the first position. The second is the position of its
    /// length in that structure. The arrays are stored as one, end to end.
    Lists(usize, usize),
}

/// Numbers other than a fixed count are positions of sibling fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Len {
    Fixed(usize),
    Field(usize),
    /// Enough 32-bit words for that many bits.
    Bits(usize),
    /// A count and a stride. Stored arrays are packed tightly.
    Strided(usize, usize),
}

/// When a field is read; at other times it is stored as null.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Always,
    OneOf(usize, &'static [u64]),
    Without(usize, u64),
    /// None of these states is dynamic.
    Static(&'static [u64]),
    /// Unless the reader was told to ignore it.
    Asked,
    Never,
}

pub struct Extension {
    pub name: &'static str,
    /// Why programs are not told of it.
    pub hidden: Option<&'static str>,
    /// The tables hold its commands and structures. If not, a frame that uses it is reported as unsupported.
    pub tracked: bool,
    /// It can be enabled with no instance extension.
    pub headless: bool,
}

pub struct Group {
    pub name: &'static str,
    pub members: &'static [Enumerant],
}

pub struct Enumerant {
    pub value: u64,
    pub name: &'static str,
    pub providers: &'static [&'static str],
}

pub struct Format {
    pub value: u32,
    pub name: &'static str,
    pub block_bytes: u32,
    pub block: [u32; 3],
    /// Its components share one integer, most significant first.
    pub packed: bool,
    pub components: &'static [Component],
    pub planes: &'static [Plane],
}

pub struct Component {
    pub name: u8,
    /// 0 if compressed.
    pub bits: u32,
    pub numeric: &'static str,
}

pub struct Plane {
    pub format: u32,
    pub divisors: [u32; 2],
}

pub struct Capability {
    pub number: u32,
    pub name: &'static str,
    /// Features, extensions, versions and properties, of which any one is enough.
    pub enablers: &'static [&'static str],
}

impl Kind {
    /// The size of one element.
    pub fn size(self) -> usize {
        match self {
            Self::Number(scalar) => scalar.size(),
            Self::Enum(_) => 4,
            Self::Flags(_, size) => size,
            Self::Handle(_) | Self::Address | Self::Text | Self::Next => 8,
            Self::Struct(id) => STRUCTURES[id as usize].size,
            Self::ClearValue => 16,
            Self::Data => 1,
        }
    }
}

impl Len {
    pub(crate) fn count(self, sibling: impl Fn(usize) -> u64) -> u64 {
        match self {
            Self::Fixed(count) => count as u64,
            Self::Field(field) | Self::Strided(field, _) => sibling(field),
            Self::Bits(field) => sibling(field).div_ceil(32),
        }
    }
}

/// The length of each array of a [`Shape::Lists`].
pub(crate) fn list_lengths(infos: &Value, count: usize) -> impl Iterator<Item = usize> {
    infos.children().iter().map(move |info| info.children().get(count).and_then(Value::as_u64).unwrap_or(0) as usize)
}

impl When {
    /// Whether a field is read, as far as its siblings tell.
    pub(crate) fn holds(self, sibling: impl Fn(usize) -> u64) -> bool {
        match self {
            Self::OneOf(field, values) => values.contains(&sibling(field)),
            Self::Without(field, bit) => sibling(field) & bit == 0,
            Self::Never => false,
            Self::Always | Self::Static(_) | Self::Asked => true,
        }
    }
}

pub fn command_named(name: &str) -> Option<u32> {
    let exact = COMMANDS.binary_search_by_key(&name, |command| command.name).ok();
    exact.or_else(|| COMMANDS.iter().position(|command| command.aliases.contains(&name))).map(|id| id as u32)
}

pub fn structure_named(name: &str) -> Option<u32> {
    let exact = STRUCTURES.binary_search_by_key(&name, |structure| structure.name).ok();
    exact.or_else(|| STRUCTURES.iter().position(|structure| structure.aliases.contains(&name))).map(|id| id as u32)
}

pub fn extension_named(name: &str) -> Option<&'static Extension> {
    EXTENSIONS.binary_search_by_key(&name, |extension| extension.name).ok().map(|position| &EXTENSIONS[position])
}

pub fn enumerant(group: u32, value: u64) -> Option<&'static Enumerant> {
    let members = GROUPS[group as usize].members;
    members.binary_search_by_key(&value, |member| member.value).ok().map(|position| &members[position])
}

/// An enumerant's name, or its number if it has none.
pub fn enumerant_name(group: u32, value: u64) -> String {
    enumerant(group, value).map_or_else(|| value.to_string(), |member| member.name.to_owned())
}

pub fn format(value: u32) -> Option<&'static Format> {
    FORMATS.binary_search_by_key(&value, |format| format.value).ok().map(|position| &FORMATS[position])
}

/// A C argument or result, as it lies in a 64-bit slot.
pub trait Slot {
    fn from_slot(slot: u64) -> Self;
    fn into_slot(self) -> u64;
}

macro_rules! slots {
    ($($kind:ty: $from:expr, $into:expr;)*) => {$(
        impl Slot for $kind {
            #[inline(always)]
            fn from_slot(slot: u64) -> Self {
                $from(slot)
            }

            #[inline(always)]
            fn into_slot(self) -> u64 {
                $into(self)
            }
        }
    )*};
}

slots! {
    (): |_| (), |()| 0;
    u16: |slot| slot as u16, u64::from;
    u32: |slot| slot as u32, u64::from;
    i32: |slot| slot as i32, |number| number as u64;
    u64: u64::from, u64::from;
    f32: |slot| f32::from_bits(slot as u32), |number: f32| number.to_bits().into();
}
