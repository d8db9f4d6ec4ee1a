use serde::{Deserialize, Serialize};

/// A row of the file's blob table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlobId(pub u32);

/// One argument, result or structure field, free of C layouts and pointer widths.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// A null pointer, or nothing.
    #[default]
    Null,
    Int(i64),
    /// Also enumerants, flags and booleans.
    Uint(u64),
    F32(f32),
    F64(f64),
    /// The name that the captured program knew an object by.
    Handle(u64),
    /// A pointer argument that is really an offset into a bound buffer.
    Offset(u64),
    /// A pointer that was not null, and whose target is not recorded: an output or a callback.
    Opaque,
    /// A string, without its terminator. Not necessarily UTF-8.
    Text(Vec<u8>),
    /// Little-endian data. The writer turns all but the smallest into [`Value::Blob`].
    Bytes(Vec<u8>),
    Blob(BlobId),
    Array(Vec<Value>),
    /// An index into [`Schema::structures`](crate::Schema), and a value for each of its fields.
    Struct(u32, Vec<Value>),
}

impl Value {
    /// Any whole number, as the bits of a `u64`.
    pub fn as_u64(&self) -> Option<u64> {
        match *self {
            Self::Int(number) => Some(number as u64),
            Self::Uint(number) | Self::Handle(number) | Self::Offset(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&[u8]> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// An array's elements or a structure's fields; empty for anything else.
    pub fn children(&self) -> &[Value] {
        match self {
            Self::Array(values) | Self::Struct(_, values) => values,
            _ => &[],
        }
    }
}

/// One API call.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// In a file, an index into [`Schema::commands`](crate::Schema). Before it is written, an id of a
    /// [`Catalog`](crate::Catalog).
    pub command: u32,
    /// The calling thread, numbered from 0.
    pub thread: u32,
    pub args: Vec<Value>,
    pub result: Value,
}

impl Call {
    /// A call on thread 0 that returns nothing.
    pub fn new(command: u32, args: Vec<Value>) -> Self {
        Self { command, thread: 0, args, result: Value::Null }
    }
}

/// Which of a capture's two call lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// Calls made up at the trigger, which rebuild what the frames use.
    Setup,
    /// The calls that the program made.
    Frames,
}

/// What a blob holds. Each kind is compressed as a stream of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DataKind {
    Images,
    Buffers,
    Shaders,
    /// The pictures that were presented.
    Pictures,
    Other,
}

impl DataKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Images => "images",
            Self::Buffers => "buffers",
            Self::Shaders => "shaders",
            Self::Pictures => "pictures",
            Self::Other => "other",
        }
    }
}
