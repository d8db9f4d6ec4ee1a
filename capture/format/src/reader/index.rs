//! Finds a file's index, and checks that everything it points to lies inside the file.

use crate::Error;
use crate::container::{BLOB_ALIGNMENT, Blob, HEADER_BYTES, Index, MAGIC, TRAILER_BYTES, VERSION};
use crate::limits::{MAX_CHUNK_BYTES, MAX_DATA_BYTES, MAX_INDEX_BYTES, MAX_PICTURE_SIDE};
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;

/// The file's format version, and its index.
pub fn read(file: &File, file_bytes: u64) -> Result<(u32, Index), Error> {
    let field = |offset: u64, bytes: &mut [u8]| file.read_exact_at(bytes, offset);
    let (mut magic, mut version) = ([0; 8], [0; 4]);
    if field(0, &mut magic).is_err() || &magic != MAGIC {
        return Err(Error::Foreign);
    }
    let cut_short = || Error::damaged("the file is cut short");
    let trailer = file_bytes.checked_sub(TRAILER_BYTES).filter(|start| *start >= HEADER_BYTES).ok_or_else(cut_short)?;
    field(8, &mut version)?;
    let version = match u32::from_le_bytes(version) {
        0 => return Err(Error::damaged("there is no format version 0")),
        found if found > VERSION => return Err(Error::TooNew { found, supported: VERSION }),
        found => found,
    };

    let (mut length, mut hash) = ([0; 8], [0; 32]);
    field(trailer, &mut length)?;
    field(trailer + 8, &mut hash)?;
    field(trailer + 40, &mut magic)?;
    if &magic != MAGIC {
        return Err(cut_short());
    }
    let length = u64::from_le_bytes(length);
    let start = trailer.checked_sub(length).filter(|_| length <= MAX_INDEX_BYTES as u64);
    let start = start.ok_or_else(|| Error::damaged("the index lies outside the file"))?;
    let mut stored = vec![0; length as usize];
    field(start, &mut stored)?;
    if blake3::hash(&stored) != hash {
        return Err(Error::damaged("the index fails its checksum"));
    }

    let mut json = Vec::new();
    let mut unpacker = zstd::Decoder::with_buffer(&stored[..])?.take(MAX_INDEX_BYTES as u64 + 1);
    unpacker.read_to_end(&mut json).map_err(|_| Error::damaged("the index does not unpack"))?;
    if json.len() > MAX_INDEX_BYTES {
        return Err(Error::TooLarge(format!("an index of more than {} MiB", MAX_INDEX_BYTES >> 20)));
    }
    let index = serde_json::from_slice(&json).map_err(|error| Error::damaged(format!("in the index, {error}")))?;
    check(&index, start)?;
    Ok((version, index))
}

fn check(index: &Index, chunks_end: u64) -> Result<(), Error> {
    let require = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(Error::damaged(fault)) };

    // Chunks must tile the file, so that every byte is under a checksum and none is unpacked twice.
    let mut chunks: Vec<_> = index.streams.iter().flat_map(|stream| &stream.chunks).collect();
    chunks.sort_by_key(|chunk| chunk.offset);
    let mut end = HEADER_BYTES;
    for chunk in chunks {
        require(chunk.offset == end, "the chunks overlap or leave a gap")?;
        let fits = chunk.raw as usize <= MAX_CHUNK_BYTES && chunk.stored as usize <= 2 * MAX_CHUNK_BYTES;
        require(fits, "a chunk is larger than the format allows")?;
        end += u64::from(chunk.stored);
    }
    require(end == chunks_end, "the chunks do not end where the index begins")?;

    let lengths: Vec<u64> = index.streams.iter().map(|stream| stream.raw_bytes()).collect();
    if lengths.iter().sum::<u64>() > MAX_DATA_BYTES {
        return Err(Error::TooLarge(format!("more than {} GiB of data", MAX_DATA_BYTES >> 30)));
    }
    // Blobs of a stream follow one another, so that no byte is unfiltered twice.
    let mut ends = vec![0; lengths.len()];
    for &Blob(stream, offset, length, filter) in &index.blobs {
        let inside = lengths.get(stream).is_some_and(|end| offset.saturating_add(length) <= *end);
        require(inside && offset % BLOB_ALIGNMENT == 0, "a blob lies outside its stream")?;
        require(offset >= std::mem::replace(&mut ends[stream], offset + length), "two blobs overlap")?;
        require(filter.is_none_or(|filter| filter.suits(length)), "a blob's filter does not suit it")?;
    }
    require(index.frames.is_sorted_by_key(|frame| frame.calls_end), "the frames are out of order")?;
    for picture in index.frames.iter().filter_map(|frame| frame.picture) {
        let sides = [picture.width, picture.height];
        require(sides.iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side)), "a picture has an impossible size")?;
        let expected = u64::from(picture.width) * u64::from(picture.height) * 3;
        let stored = index.blobs.get(picture.rgb.0 as usize).map(|blob| blob.2);
        require(stored == Some(expected), "a picture's size disagrees with its pixels")?;
    }
    Ok(())
}
