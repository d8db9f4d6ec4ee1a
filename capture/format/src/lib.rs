//! The capture file, `.rtk`: setup calls, frame calls and blobs, with the schema that names them.
//!
//! Nothing here knows OpenGL or Vulkan. `docs/format.md` describes the bytes.
#![forbid(unsafe_code)]

pub mod codec;
mod description;
mod error;
pub mod limits;
pub mod live;
mod outline;
mod picture;
mod schema;
mod value;

#[cfg(feature = "file")]
mod container;
#[cfg(feature = "file")]
mod filter;
#[cfg(feature = "file")]
mod reader;
#[cfg(feature = "file")]
mod writer;

pub use description::{Api, Description, Driver, Frame, Incomplete, Note, NoteKind, StoredPicture};
pub use error::Error;
pub use outline::{Event, EventKind, Outline, Range, RangeKind};
pub use picture::Picture;
pub use schema::{Catalog, Field, Meaning, Scalar, Schema, Signature};
pub use value::{BlobId, Call, DataKind, Section, Value};

#[cfg(feature = "file")]
pub use {container::VERSION, reader::Capture, reader::Loan, reader::StreamSize, writer::Writer};
