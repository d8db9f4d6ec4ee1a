//! Opens a capture. Only the index is read at first; calls and blobs are read and checked when first asked for.

mod index;
mod unpack;
mod windows;

pub use windows::Loan;

use crate::codec::{Decoder, check_count};
use crate::container::{Blob, Index, stream_name};
use crate::{BlobId, Call, Description, Error, Frame, Picture, Schema, Section, Value};
use std::fs::File;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use windows::Windows;

pub struct Capture {
    file: File,
    file_bytes: u64,
    version: u32,
    index: Index,
    windows: Windows,
    calls: [Lazy<Vec<Call>>; 2],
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
        Ok(Self { file, file_bytes, version, windows: Windows::new(&index), index, calls: Default::default() })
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
        self.calls[section as usize].get(|| self.decode(section)).map(Vec::as_slice)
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

    /// As [`Self::bytes`], for data that is used once. Any other value gives no bytes.
    pub fn lend_bytes<'a>(&'a self, value: &'a Value) -> Result<Loan<'a>, Error> {
        match value {
            Value::Blob(id) => self.lend(*id),
            _ => Ok(Loan::Kept(self.bytes(value)?.unwrap_or_default())),
        }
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

    pub fn attachment_names(&self) -> impl Iterator<Item = &str> {
        self.index.attachments.keys().map(String::as_str)
    }

    fn blob_row(&self, id: BlobId) -> Result<Blob, Error> {
        self.index.blobs.get(id.0 as usize).copied().ok_or_else(|| Error::damaged(format!("blob {} is missing", id.0)))
    }

    fn decode(&self, section: Section) -> Result<Vec<Call>, Error> {
        let mut calls = Vec::new();
        self.each_call(section, |call| {
            calls.push(call);
            Ok(())
        })?;
        Ok(calls)
    }

    /// Hands over a section's calls one by one, and keeps none.
    pub fn each_call(&self, section: Section, mut take: impl FnMut(Call) -> Result<(), Error>) -> Result<(), Error> {
        let stream = self.index.streams.iter().find(|stream| stream.name == stream_name(section));
        let bytes = stream.map(|stream| self.unpack(&stream.name, &stream.chunks)).transpose()?;
        let bytes = bytes.as_deref().unwrap_or_default();
        check_count(bytes)?;
        let (mut decoder, mut count) = (Decoder::new(bytes), 0);
        while !decoder.is_finished() {
            let call = decoder.call()?;
            let signature = self.index.schema.commands.get(call.command as usize);
            signature.ok_or_else(|| Error::damaged("a call names no command"))?.check_count(call.args.len())?;
            call.args.iter().chain([&call.result]).try_for_each(|value| self.check(value))?;
            take(call)?;
            count += 1;
        }
        if section == Section::Frames && self.frames().last().is_some_and(|frame| frame.calls_end > count) {
            return Err(Error::damaged("a frame ends after the last call"));
        }
        Ok(())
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

/// Loaded once, by the first thread to ask. A failure is not kept.
struct Lazy<T> {
    value: OnceLock<T>,
    loading: Mutex<()>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), loading: Mutex::default() }
    }
}

impl<T> Lazy<T> {
    fn get(&self, load: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
        let _turn = self.value.get().is_none().then(|| self.loading.lock());
        if let Some(loaded) = self.value.get() {
            return Ok(loaded);
        }
        let loaded = load()?;
        Ok(self.value.get_or_init(|| loaded))
    }
}
