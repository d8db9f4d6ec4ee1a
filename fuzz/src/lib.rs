//! Turns a fuzzer's bytes into a capture whose checksums hold, and a capture into such bytes.
//!
//! The bytes are parts with [`SEPARATOR`] between them: the index as JSON, then each of its streams, unpacked.

use serde_json::{Value, json};

const SEPARATOR: &[u8] = b"\xfe\xfd\xfc\xfb";
const MAGIC: &[u8] = b"\x89RETAKE\n";
const TRAILER_BYTES: usize = 48;

fn parts(mut input: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(end) = input.windows(SEPARATOR.len()).position(|window| window == SEPARATOR) {
        parts.push(&input[..end]);
        input = &input[end + SEPARATOR.len()..];
    }
    parts.push(input);
    parts
}

/// A chunk's fields that the input's index gives are kept, so that they can be wrong too.
pub fn seal(input: &[u8]) -> Option<Vec<u8>> {
    let parts = parts(input);
    let mut index: Value = serde_json::from_slice(parts[0]).ok()?;
    let mut file = [MAGIC, &retake_format::VERSION.to_le_bytes()].concat();
    for (stream, raw) in index.get_mut("streams")?.as_array_mut()?.iter_mut().zip(&parts[1..]) {
        let stored = zstd::bulk::compress(raw, -5).ok()?;
        let hash = blake3::hash(&stored).to_string();
        let chunk = stream.pointer_mut("/chunks/0")?.as_object_mut()?;
        let truth = [
            ("offset", json!(file.len())),
            ("stored", json!(stored.len())),
            ("raw", json!(raw.len())),
            ("hash", json!(hash)),
        ];
        truth.into_iter().for_each(|(name, value)| _ = chunk.entry(name).or_insert(value));
        file.extend(stored);
    }
    let stored = zstd::bulk::compress(index.to_string().as_bytes(), -5).ok()?;
    Some([&file[..], &stored, &(stored.len() as u64).to_le_bytes(), blake3::hash(&stored).as_bytes(), MAGIC].concat())
}

/// The input that seals to this capture, less its pictures, which would only slow the fuzzer down.
pub fn unseal(file: &[u8]) -> Option<Vec<u8>> {
    let trailer = file.len().checked_sub(TRAILER_BYTES).filter(|_| file.starts_with(MAGIC))?;
    let length = u64::from_le_bytes(*file[trailer..].first_chunk()?) as usize;
    let mut index: Value =
        serde_json::from_slice(&zstd::decode_all(&file[trailer.checked_sub(length)?..trailer]).ok()?).ok()?;
    let (mut streams, mut pictures) = (Vec::new(), None);
    for (position, stream) in index["streams"].as_array_mut()?.iter_mut().enumerate() {
        let mut raw = Vec::new();
        for chunk in stream["chunks"].as_array()? {
            let stored = file.get(chunk["offset"].as_u64()? as usize..)?.get(..chunk["stored"].as_u64()? as usize)?;
            raw.extend(zstd::decode_all(stored).ok()?);
        }
        if stream["name"] == "pictures" {
            (raw, pictures) = (vec![0; 3], Some(position));
        }
        stream["chunks"] = json!([{}]);
        streams.push(raw);
    }
    index["blobs"]
        .as_array_mut()?
        .iter_mut()
        .filter(|blob| blob[0] == json!(pictures))
        .for_each(|blob| *blob = json!([pictures, 0, 3]));
    for picture in index["frames"]
        .as_array_mut()?
        .iter_mut()
        .map(|frame| &mut frame["picture"])
        .filter(|picture| picture.is_object())
    {
        (picture["width"], picture["height"]) = (json!(1), json!(1));
    }
    index["description"]["notes"] = json!([]);
    index["schema"]["enumerants"] = json!({});
    streams.insert(0, index.to_string().into_bytes());
    Some(streams.join(SEPARATOR))
}
