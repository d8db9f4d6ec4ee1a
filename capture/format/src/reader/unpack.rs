//! From a stream's chunks to its bytes, on every core.

use super::Capture;
use super::windows::Window;
use crate::Error;
use crate::container::{Blob, Chunk};
use memmap2::{Advice, MmapMut};
use rayon::prelude::*;
use std::os::unix::fs::FileExt;

impl Capture {
    pub(super) fn stored(&self, chunk: &Chunk) -> Result<Vec<u8>, Error> {
        let mut stored = vec![0; chunk.stored as usize];
        self.file.read_exact_at(&mut stored, chunk.offset)?;
        if blake3::hash(&stored).to_hex().as_str() != chunk.hash {
            return Err(Error::damaged(format!("the chunk at byte {} fails its checksum", chunk.offset)));
        }
        Ok(stored)
    }

    pub(super) fn unpack(&self, stream: &str, chunks: &[Chunk]) -> Result<MmapMut, Error> {
        let mut bytes = MmapMut::map_anon(chunks.iter().map(|chunk| chunk.raw as usize).sum())
            .map_err(|_| Error::TooLarge(format!("its {stream} do not fit in memory")))?;
        // Faulting in small pages takes longer than decompressing into them. A kernel may decline.
        bytes.advise(Advice::HugePage).ok();

        let mut rest = &mut bytes[..];
        let chunks = chunks.iter().filter_map(|chunk| Some((chunk, rest.split_off_mut(..chunk.raw as usize)?)));
        each(chunks.collect(), |(chunk, raw)| match zstd::bulk::decompress_to_buffer(&self.stored(chunk)?, raw) {
            Ok(length) if length == raw.len() => Ok(()),
            _ => Err(Error::damaged(format!("the chunk at byte {} does not unpack", chunk.offset))),
        })?;
        Ok(bytes)
    }

    pub(super) fn unpack_window(&self, window: &Window) -> Result<MmapMut, Error> {
        let stream = &self.index.streams[window.stream];
        let mut bytes = self.unpack(&stream.name, &stream.chunks[window.chunks.clone()])?;
        let (mut rest, mut end, mut bands) = (&mut bytes[..], window.start, Vec::new());
        for &Blob(_, offset, length, filter) in &window.blobs {
            let blob;
            (blob, rest) = rest[(offset - end) as usize..].split_at_mut(length as usize);
            end = offset + length;
            if let Some(filter) = filter {
                bands.extend(blob.chunks_mut(filter.band_bytes()).map(|band| (filter, band)));
            }
        }
        each(bands, |(filter, band)| {
            filter.undo(band);
            Ok(())
        })?;
        Ok(bytes)
    }
}

/// A single piece of work starts no threads.
fn each<T: Send>(pieces: Vec<T>, work: impl Fn(T) -> Result<(), Error> + Send + Sync) -> Result<(), Error> {
    if pieces.len() > 1 { pieces.into_par_iter().try_for_each(work) } else { pieces.into_iter().try_for_each(work) }
}
