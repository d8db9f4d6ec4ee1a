//! Writes a capture as its calls arrive, holding one chunk a stream in memory.

mod choose_filter;
mod renumber;
mod streams;

use crate::container::{Index, MAGIC, VERSION, stream_name};
use crate::limits::MAX_VALUES;
use crate::{
    BlobId, Call, Catalog, DataKind, Description, Error, Frame, Picture, Section, StoredPicture, Value, codec,
};
use renumber::Renumbering;
use std::collections::BTreeMap;
use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use streams::Streams;
use tempfile::NamedTempFile;

/// Bytes up to this size stay inside their call: a row in the blob table would cost more.
const MAX_INLINE_BYTES: usize = 256;

pub struct Writer<'a> {
    catalog: &'a dyn Catalog,
    renumbering: Renumbering<'a>,
    streams: Streams<NamedTempFile>,
    frames: Vec<Frame>,
    frame_calls: usize,
    /// In each section.
    values: [usize; 2],
    attachments: BTreeMap<String, BlobId>,
    encoded: Vec<u8>,
}

impl<'a> Writer<'a> {
    /// Starts a hidden file in `folder`. It is removed if the writer is dropped unfinished.
    pub fn create(folder: &Path, catalog: &'a dyn Catalog) -> Result<Self, Error> {
        let mut file = tempfile::Builder::new()
            .prefix(".retake-")
            .suffix(".partial")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        file.write_all(MAGIC)?;
        file.write_all(&VERSION.to_le_bytes())?;
        Ok(Self {
            catalog,
            renumbering: Renumbering::new(catalog),
            streams: Streams::new(file),
            frames: Vec::new(),
            frame_calls: 0,
            values: [0; 2],
            attachments: BTreeMap::new(),
            encoded: Vec::new(),
        })
    }

    /// Adds a call whose command and structure ids are the catalog's. After [`Error::TooLarge`], the capture can still be
    /// finished without it.
    pub fn call(&mut self, section: Section, mut call: Call) -> Result<(), Error> {
        let (kind, values) = (self.catalog.data_kind(call.command), codec::values_in(&call));
        if values > self.values_left(section) {
            return Err(Error::TooLarge(format!("more than {MAX_VALUES} values")));
        }
        self.values[section as usize] += values;
        self.renumbering.apply(&mut call)?;
        for value in &mut call.args {
            self.move_bytes_to_blobs(value, kind)?;
        }
        self.encoded.clear();
        codec::encode_call(&call, &mut self.encoded);
        self.frame_calls += usize::from(section == Section::Frames);
        self.streams.append(stream_name(section), &self.encoded)
    }

    pub fn values_left(&self, section: Section) -> usize {
        MAX_VALUES - self.values[section as usize]
    }

    fn move_bytes_to_blobs(&mut self, value: &mut Value, kind: DataKind) -> Result<(), Error> {
        match value {
            Value::Bytes(bytes) if bytes.len() > MAX_INLINE_BYTES => {
                *value = Value::Blob(self.streams.blob(kind, bytes)?);
            }
            Value::Array(values) | Value::Struct(_, values) => {
                values.iter_mut().try_for_each(|value| self.move_bytes_to_blobs(value, kind))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends a frame after the calls so far.
    pub fn end_frame(&mut self, number: u64, presented: Option<&Picture>) -> Result<(), Error> {
        let picture = match presented {
            Some(Picture { width, height, rgb }) => {
                Some(StoredPicture { width: *width, height: *height, rgb: self.streams.blob(DataKind::Pictures, rgb)? })
            }
            None => None,
        };
        self.frames.push(Frame { number, calls_end: self.frame_calls, picture });
        Ok(())
    }

    /// Stores a named document beside the calls, such as the live timeline.
    pub fn attach(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.attachments.insert(name.to_owned(), self.streams.blob(DataKind::Other, bytes)?);
        Ok(())
    }

    /// Completes the file on disk. The caller gives it its final name.
    pub fn finish(self, description: Description) -> Result<NamedTempFile, Error> {
        let (mut file, streams, blobs) = self.streams.finish()?;
        let schema = self.renumbering.into_schema();
        let index = Index { description, schema, frames: self.frames, attachments: self.attachments, streams, blobs };
        let json = serde_json::to_vec(&index).map_err(std::io::Error::from)?;
        let stored = zstd::bulk::compress(&json, streams::COMPRESSION_LEVEL)?;
        file.write_all(&stored)?;
        file.write_all(&(stored.len() as u64).to_le_bytes())?;
        file.write_all(blake3::hash(&stored).as_bytes())?;
        file.write_all(MAGIC)?;
        file.as_file().sync_all()?;
        Ok(file)
    }
}
