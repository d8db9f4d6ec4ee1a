//! Opens a capture. Only the index is read at first; calls and blobs are read and checked when first asked for.

mod index;

use crate::codec::Decoder;
use crate::container::{Blob, Chunk, Index, stream_name};
use crate::{BlobId, Call, Description, Error, Frame, Picture, Schema, Section, Value};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::OnceLock;

pub struct Capture {
    file: File,
    file_bytes: u64,
    version: u32,
    index: Index,
    streams: Vec<OnceLock<Vec<u8>>>,
    calls: [OnceLock<Vec<Call>>; 2],
}

/// What one kind of content takes, in the file and unpacked.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct StreamSize {
    pub kind: String,
    pub stored_bytes: u64,
    pub raw_bytes: u64,
}

impl Capture {
    pub fn open(path: &Path) -> Result<Self, Error> {
        // Opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(Error::Foreign);
        }
        let file = File::open(path)?;
        let file_bytes = file.metadata()?.len();
        let (version, index) = index::read(&file, file_bytes)?;
        let streams = index.streams.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { file, file_bytes, version, index, streams, calls: Default::default() })
    }

    pub fn description(&self) -> &Description {
        &self.index.description
    }

    pub fn schema(&self) -> &Schema {
        &self.index.schema
    }

    pub fn frames(&self) -> &[Frame] {
        &self.index.frames
    }

    pub fn format_version(&self) -> u32 {
        self.version
    }

    pub fn file_bytes(&self) -> u64 {
        self.file_bytes
    }

    pub fn sizes(&self) -> Vec<StreamSize> {
        let streams = self.index.streams.iter();
        streams
            .map(|stream| StreamSize {
                kind: stream.name.clone(),
                stored_bytes: stream.chunks.iter().map(|chunk| u64::from(chunk.stored)).sum(),
                raw_bytes: stream.raw_bytes(),
            })
            .collect()
    }

    /// Checks every chunk against its hash, without unpacking any.
    pub fn verify_checksums(&self) -> Result<(), Error> {
        self.index.streams.iter().flat_map(|stream| &stream.chunks).try_for_each(|chunk| self.stored(chunk).map(drop))
    }

    /// A section's calls. Their commands, structures and blobs all exist, and each has a value for every field.
    pub fn calls(&self, section: Section) -> Result<&[Call], Error> {
        cached(&self.calls[section as usize], || self.decode(section))
    }

    /// The name of a command of this capture.
    pub fn command_name(&self, call: &Call) -> &str {
        &self.index.schema.commands[call.command as usize].name
    }

    /// The data of a [`Value::Bytes`] or a [`Value::Blob`], and `None` for any other value.
    pub fn bytes<'a>(&'a self, value: &'a Value) -> Result<Option<&'a [u8]>, Error> {
        match value {
            Value::Bytes(bytes) => Ok(Some(bytes)),
            Value::Blob(id) => self.blob(*id).map(Some),
            _ => Ok(None),
        }
    }

    pub fn blob(&self, id: BlobId) -> Result<&[u8], Error> {
        let Blob(stream, offset, length, _) = self.blob_row(id)?;
        Ok(&cached(&self.streams[stream], || self.unpack(stream))?[offset as usize..][..length as usize])
    }

    /// A blob's length, without reading it.
    pub fn blob_len(&self, id: BlobId) -> Result<u64, Error> {
        Ok(self.blob_row(id)?.2)
    }

    /// What the program presented at the end of a frame.
    pub fn picture(&self, frame: &Frame) -> Result<Option<Picture>, Error> {
        let Some(stored) = frame.picture else { return Ok(None) };
        Ok(Some(Picture { width: stored.width, height: stored.height, rgb: self.blob(stored.rgb)?.to_vec() }))
    }

    pub fn attachment(&self, name: &str) -> Result<Option<&[u8]>, Error> {
        self.index.attachments.get(name).map(|id| self.blob(*id)).transpose()
    }

    fn blob_row(&self, id: BlobId) -> Result<Blob, Error> {
        self.index.blobs.get(id.0 as usize).copied().ok_or_else(|| Error::damaged(format!("blob {} is missing", id.0)))
    }

    fn stored(&self, chunk: &Chunk) -> Result<Vec<u8>, Error> {
        let mut stored = vec![0; chunk.stored as usize];
        self.file.read_exact_at(&mut stored, chunk.offset)?;
        if blake3::hash(&stored).to_hex().as_str() != chunk.hash {
            return Err(Error::damaged(format!("the chunk at byte {} fails its checksum", chunk.offset)));
        }
        Ok(stored)
    }

    fn unpack(&self, position: usize) -> Result<Vec<u8>, Error> {
        let stream = &self.index.streams[position];
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(stream.raw_bytes() as usize)
            .map_err(|_| Error::TooLarge(format!("its {} do not fit in memory", stream.name)))?;
        for chunk in &stream.chunks {
            let start = bytes.len();
            bytes.resize(start + chunk.raw as usize, 0);
            let unpacked = zstd::bulk::decompress_to_buffer(&self.stored(chunk)?, &mut bytes[start..]);
            if unpacked.ok() != Some(chunk.raw as usize) {
                return Err(Error::damaged(format!("the chunk at byte {} does not unpack", chunk.offset)));
            }
        }
        for &Blob(_, offset, length, filter) in self.index.blobs.iter().filter(|blob| blob.0 == position) {
            if let Some(filter) = filter {
                filter.undo(&mut bytes[offset as usize..][..length as usize]);
            }
        }
        Ok(bytes)
    }

    fn decode(&self, section: Section) -> Result<Vec<Call>, Error> {
        let stream = self.index.streams.iter().position(|stream| stream.name == stream_name(section));
        let bytes = stream.map(|stream| self.unpack(stream)).transpose()?.unwrap_or_default();
        let mut decoder = Decoder::new(&bytes);
        let mut calls = Vec::new();
        while !decoder.is_finished() {
            let call = decoder.call()?;
            let signature = self.index.schema.commands.get(call.command as usize);
            signature.ok_or_else(|| Error::damaged("a call names no command"))?.check_count(call.args.len())?;
            call.args.iter().chain([&call.result]).try_for_each(|value| self.check(value))?;
            calls.push(call);
        }
        if section == Section::Frames && self.frames().last().is_some_and(|frame| frame.calls_end > calls.len()) {
            return Err(Error::damaged("a frame ends after the last call"));
        }
        Ok(calls)
    }

    fn check(&self, value: &Value) -> Result<(), Error> {
        match value {
            Value::Blob(id) => return self.blob_row(*id).map(drop),
            Value::Struct(structure, values) => {
                let signature = self.index.schema.structures.get(*structure as usize);
                signature.ok_or_else(|| Error::damaged("a value names no structure"))?.check_count(values.len())?;
            }
            _ => {}
        }
        value.children().iter().try_for_each(|value| self.check(value))
    }
}

fn cached<T>(cell: &OnceLock<Vec<T>>, load: impl FnOnce() -> Result<Vec<T>, Error>) -> Result<&[T], Error> {
    if let Some(loaded) = cell.get() {
        return Ok(loaded);
    }
    let loaded = load()?;
    Ok(cell.get_or_init(|| loaded))
}
