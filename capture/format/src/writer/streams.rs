//! Cuts streams into compressed chunks, and stores each distinct blob once.

use super::choose_filter::choose_filter;
use crate::container::{BLOB_ALIGNMENT, Blob, Chunk, HEADER_BYTES, Stream};
use crate::limits::{MAX_CHUNK_BYTES, MAX_DATA_BYTES};
use crate::{BlobId, DataKind, Error};
use std::collections::HashMap;
use std::io::Write;

pub const COMPRESSION_LEVEL: i32 = 6;

struct OpenStream {
    written: Stream,
    pending: Vec<u8>,
    length: u64,
}

pub struct Streams<W> {
    file: W,
    file_bytes: u64,
    raw_bytes: u64,
    open: Vec<OpenStream>,
    blobs: Vec<Blob>,
    known: HashMap<blake3::Hash, BlobId>,
}

impl<W: Write> Streams<W> {
    /// `file` stands just past the header.
    pub fn new(file: W) -> Self {
        Self {
            file,
            file_bytes: HEADER_BYTES,
            raw_bytes: 0,
            open: Vec::new(),
            blobs: Vec::new(),
            known: HashMap::new(),
        }
    }

    fn position(&mut self, name: &str) -> usize {
        self.open.iter().position(|stream| stream.written.name == name).unwrap_or_else(|| {
            let written = Stream { name: name.to_owned(), chunks: Vec::new() };
            self.open.push(OpenStream { written, pending: Vec::new(), length: 0 });
            self.open.len() - 1
        })
    }

    pub fn append(&mut self, name: &str, mut bytes: &[u8]) -> Result<(), Error> {
        self.raw_bytes += bytes.len() as u64;
        if self.raw_bytes > MAX_DATA_BYTES {
            return Err(Error::TooLarge(format!("more than {} GiB of data", MAX_DATA_BYTES >> 30)));
        }
        let position = self.position(name);
        self.open[position].length += bytes.len() as u64;
        while !bytes.is_empty() {
            let pending = &mut self.open[position].pending;
            let (now, later) = bytes.split_at(bytes.len().min(MAX_CHUNK_BYTES - pending.len()));
            pending.extend_from_slice(now);
            bytes = later;
            if pending.len() == MAX_CHUNK_BYTES {
                self.write_chunk(position)?;
            }
        }
        Ok(())
    }

    pub fn blob(&mut self, kind: DataKind, bytes: &[u8]) -> Result<BlobId, Error> {
        let hash = blake3::hash(bytes);
        if let Some(id) = self.known.get(&hash) {
            return Ok(*id);
        }
        let position = self.position(kind.name());
        let length = self.open[position].length;
        let start = length.next_multiple_of(BLOB_ALIGNMENT);
        self.append(kind.name(), &[0; BLOB_ALIGNMENT as usize][..(start - length) as usize])?;
        let filter = choose_filter(bytes)?;
        match filter {
            Some(filter) => {
                bytes.chunks(filter.band_bytes()).try_for_each(|band| self.append(kind.name(), &filter.apply(band)))?;
            }
            None => self.append(kind.name(), bytes)?,
        }
        let id = BlobId(self.blobs.len() as u32);
        self.blobs.push(Blob(position, start, bytes.len() as u64, filter));
        self.known.insert(hash, id);
        Ok(id)
    }

    fn write_chunk(&mut self, position: usize) -> Result<(), Error> {
        let stream = &mut self.open[position];
        let stored = zstd::bulk::compress(&stream.pending, COMPRESSION_LEVEL)?;
        self.file.write_all(&stored)?;
        stream.written.chunks.push(Chunk {
            offset: self.file_bytes,
            stored: stored.len() as u32,
            raw: stream.pending.len() as u32,
            hash: blake3::hash(&stored).to_string(),
        });
        self.file_bytes += stored.len() as u64;
        stream.pending.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<(W, Vec<Stream>, Vec<Blob>), Error> {
        for position in 0..self.open.len() {
            if !self.open[position].pending.is_empty() {
                self.write_chunk(position)?;
            }
        }
        Ok((self.file, self.open.into_iter().map(|stream| stream.written).collect(), self.blobs))
    }
}
