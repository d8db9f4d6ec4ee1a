//! An index whose checksum holds may still lie about where things are. Each lie is refused when the file is opened.

use retake_format::{Capture, Error};
use serde_json::{Value, json};

const GOLDEN: &[u8] = include_bytes!("../../../test-apps/harness/tests/golden/v1-opengl.rtk");
/// The index's stored size, its hash and the magic.
const TRAILER_BYTES: usize = 8 + 32 + 8;

/// Opens the golden capture with an edited index.
fn open_edited(edit: impl FnOnce(&mut Value)) -> Result<Capture, Error> {
    let (body, trailer) = GOLDEN.split_at(GOLDEN.len() - TRAILER_BYTES);
    let (chunks, stored) = body.split_at(body.len() - u64::from_le_bytes(*trailer.first_chunk().unwrap()) as usize);
    let mut index = serde_json::from_slice(&zstd::decode_all(stored).unwrap()).unwrap();
    edit(&mut index);
    let stored = zstd::bulk::compress(index.to_string().as_bytes(), 1).unwrap();
    let (length, hash, magic) = ((stored.len() as u64).to_le_bytes(), blake3::hash(&stored), &trailer[40..]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [chunks, &stored, &length, hash.as_bytes(), magic].concat()).unwrap();
    Capture::open(file.path())
}

#[track_caller]
fn assert_refused(fault: &str, edit: impl FnOnce(&mut Value)) {
    let refusal = open_edited(edit).err().expect("the forged file opened").to_string();
    assert!(refusal.contains(fault), "{refusal}");
}

#[test]
fn the_unedited_index_opens() {
    open_edited(|_| {}).unwrap().verify_checksums().unwrap();
}

#[test]
fn blobs_lie_inside_their_streams_and_apart() {
    assert_refused("outside its stream", |index| index["blobs"][0][0] = json!(99));
    assert_refused("outside its stream", |index| index["blobs"][0][1] = json!(1));
    assert_refused("outside its stream", |index| index["blobs"][0][2] = json!(u64::MAX));
    assert_refused("two blobs overlap", |index| {
        let blobs = index["blobs"].as_array_mut().unwrap();
        blobs.push(blobs[0].clone());
    });
}

#[test]
fn chunks_tile_the_file_and_are_small() {
    assert_refused("overlap or leave a gap", |index| index["streams"][0]["chunks"][0]["offset"] = json!(0));
    assert_refused("larger than the format allows", |index| index["streams"][0]["chunks"][0]["raw"] = json!(u32::MAX));
}

#[test]
fn a_picture_has_the_size_of_its_pixels() {
    assert_refused("impossible size", |index| index["frames"][0]["picture"]["width"] = json!(0));
    assert_refused("disagrees with its pixels", |index| index["frames"][0]["picture"]["width"] = json!(1));
}
