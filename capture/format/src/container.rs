//! The layout that the writer and the reader share: header, chunks, index, trailer.

use crate::filter::Filter;
use crate::{BlobId, Description, Frame, Schema, Section};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The format version that this build writes, and the newest that it reads.
pub const VERSION: u32 = 1;
pub const MAGIC: &[u8; 8] = b"\x89RETAKE\n";
pub const HEADER_BYTES: u64 = 12;
/// The index's stored size, its hash, and the magic again.
pub const TRAILER_BYTES: u64 = 8 + 32 + 8;
/// Blobs start on multiples of this, so that drivers can be handed them in place.
pub const BLOB_ALIGNMENT: u64 = 16;

#[derive(Serialize, Deserialize)]
pub struct Index {
    pub description: Description,
    pub schema: Schema,
    pub frames: Vec<Frame>,
    pub attachments: BTreeMap<String, BlobId>,
    pub streams: Vec<Stream>,
    pub blobs: Vec<Blob>,
}

/// A run of bytes, cut into chunks that are compressed apart.
#[derive(Serialize, Deserialize)]
pub struct Stream {
    pub name: String,
    pub chunks: Vec<Chunk>,
}

#[derive(Serialize, Deserialize)]
pub struct Chunk {
    pub offset: u64,
    pub stored: u32,
    pub raw: u32,
    /// BLAKE3 of the stored bytes, in hexadecimal.
    pub hash: String,
}

/// A stream's position in [`Index::streams`], an offset into it, a length, and how the bytes there are filtered.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Blob(pub usize, pub u64, pub u64, #[serde(default)] pub Option<Filter>);

impl Stream {
    pub fn raw_bytes(&self) -> u64 {
        self.chunks.iter().map(|chunk| u64::from(chunk.raw)).sum()
    }
}

pub fn stream_name(section: Section) -> &'static str {
    match section {
        Section::Setup => "setup calls",
        Section::Frames => "frame calls",
    }
}
