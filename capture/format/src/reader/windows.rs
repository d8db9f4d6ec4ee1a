//! Blobs are unpacked a window at a time. A small stream is one window, and is kept. A large one is many, and those
//! that are only lent are let go, so that a replay does not hold a copy of all that it has given its driver.

use super::{Capture, Lazy};
use crate::container::{Blob, Index};
use crate::limits::{KEPT_STREAM_BYTES, WINDOW_BYTES};
use crate::{BlobId, Error};
use memmap2::MmapMut;
use std::collections::HashMap;
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

pub struct Window {
    pub stream: usize,
    /// Those of the stream's chunks that hold its blobs.
    pub chunks: Range<usize>,
    /// The offset in the stream at which the first of them starts.
    pub start: u64,
    pub blobs: Vec<Blob>,
    /// It is small, or it has been let go once and may be wanted many times more.
    is_kept: AtomicBool,
    kept: Lazy<MmapMut>,
}

pub struct Windows {
    all: Vec<Window>,
    of_blob: Vec<usize>,
    /// For each stream, the window that was last lent from.
    lent: Mutex<HashMap<usize, (usize, Arc<MmapMut>)>>,
}

/// A blob's bytes, for a while.
pub enum Loan<'a> {
    Kept(&'a [u8]),
    Passing(Arc<MmapMut>, Range<usize>),
}

impl Deref for Loan<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Kept(bytes) => bytes,
            Self::Passing(window, range) => &window[range.clone()],
        }
    }
}

impl Windows {
    /// The index has been checked: a stream's blobs lie inside it, in order.
    pub fn new(index: &Index) -> Self {
        let add = |end: &mut u64, bytes: u32| Some(std::mem::replace(end, *end + u64::from(bytes)));
        let starts: Vec<Vec<u64>> = index
            .streams
            .iter()
            .map(|stream| stream.chunks.iter().map(|chunk| chunk.raw).scan(0, add).collect())
            .collect();
        let is_small: Vec<bool> = index.streams.iter().map(|stream| stream.raw_bytes() <= KEPT_STREAM_BYTES).collect();
        let (mut all, mut positions) = (Vec::new(), HashMap::new());
        let place = |blob: &Blob| {
            let (Blob(stream, offset, length, _), starts) = (*blob, &starts[blob.0]);
            let key = (stream, if is_small[stream] { 0 } else { offset / WINDOW_BYTES });
            let position = *positions.entry(key).or_insert_with(|| {
                let first = starts.partition_point(|start| *start <= offset).saturating_sub(1);
                let (start, is_kept) = (starts.get(first).copied().unwrap_or(0), is_small[stream].into());
                all.push(Window {
                    stream,
                    chunks: first..first,
                    start,
                    blobs: Vec::new(),
                    is_kept,
                    kept: Lazy::default(),
                });
                all.len() - 1
            });
            let window: &mut Window = &mut all[position];
            window.chunks.end = starts.partition_point(|start| *start < offset + length).max(window.chunks.end);
            window.blobs.push(*blob);
            position
        };
        Self { of_blob: index.blobs.iter().map(place).collect(), all, lent: Mutex::default() }
    }
}

impl Capture {
    /// A blob's window, and its place there.
    fn locate(&self, id: BlobId) -> Result<(usize, Range<usize>), Error> {
        let (Blob(_, offset, length, _), position) = (self.blob_row(id)?, self.windows.of_blob[id.0 as usize]);
        let start = (offset - self.windows.all[position].start) as usize;
        Ok((position, start..start + length as usize))
    }

    fn keep(&self, position: usize) -> Result<&MmapMut, Error> {
        let window = &self.windows.all[position];
        window.is_kept.store(true, Relaxed);
        window.kept.get(|| self.unpack_window(window))
    }

    pub fn blob(&self, id: BlobId) -> Result<&[u8], Error> {
        let (position, range) = self.locate(id)?;
        Ok(&self.keep(position)?[range])
    }

    /// For blobs that are used once, in about the order of their ids. No window is unpacked more than twice.
    pub fn lend(&self, id: BlobId) -> Result<Loan<'_>, Error> {
        let (position, range) = self.locate(id)?;
        let window = &self.windows.all[position];
        if window.is_kept.load(Relaxed) {
            return self.blob(id).map(Loan::Kept);
        }
        let mut lent = self.windows.lent.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = match lent.remove(&window.stream) {
            Some((last, bytes)) if last == position => bytes,
            other => {
                other.into_iter().for_each(|(last, _)| self.windows.all[last].is_kept.store(true, Relaxed));
                Arc::new(self.unpack_window(window)?)
            }
        };
        lent.insert(window.stream, (position, Arc::clone(&bytes)));
        Ok(Loan::Passing(bytes, range))
    }

    /// Unpacks every blob now, rather than when it is first asked for.
    pub fn unpack_blobs(&self) -> Result<(), Error> {
        (0..self.windows.all.len()).try_for_each(|position| self.keep(position).map(drop))
    }

    /// The same, for the streams that are small enough to be kept whole.
    pub fn unpack_small_streams(&self) -> Result<(), Error> {
        let mut small = self.windows.all.iter().enumerate().filter(|(_, window)| window.is_kept.load(Relaxed));
        small.try_for_each(|(position, _)| self.keep(position).map(drop))
    }
}
