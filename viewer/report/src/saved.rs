//! Profiles on disk (`.rtp`): the measurements as JSON, with no judgement, so that newer rules apply to old files.

use retake_analysis::Profile;
use retake_analysis::live::SystemLoad;
use retake_format::{Capture, Note, NoteKind, live};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

pub const EXTENSION: &str = "rtp";
const VERSION: u32 = 1;
/// A profile of 100,000 draws takes about 50 MB.
const MAX_BYTES: u64 = 2 << 30;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a whole saved profile: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("this JSON is not a saved profile; make one with `retake profile --save`, rather than --json")]
    Foreign,
    #[error("a saved profile of version {0}, which needs a newer Retake")]
    Newer(u32),
    #[error("a saved profile may take 2 GiB at most")]
    TooLarge,
}

#[derive(Serialize)]
struct Saved<'a> {
    retake_profile: u32,
    #[serde(flatten)]
    profile: &'a Profile,
}

#[derive(Deserialize)]
struct Header {
    retake_profile: Option<u32>,
}

pub fn write(profile: &Profile, out: impl Write) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &Saved { retake_profile: VERSION, profile })?)
}

/// Whether the file begins as a saved profile does, rather than as a capture.
pub fn is_json(path: &Path) -> bool {
    let mut head = Vec::new();
    // Opening a pipe could block, and looking at one would use up its bytes.
    path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut head)).is_ok()
        && head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&head).trim_ascii_start().starts_with(b"{")
}

/// `None` if the file is no JSON, and so may be a capture.
pub fn read(path: &Path) -> Result<Option<Profile>, Error> {
    if !is_json(path) {
        return Ok(None);
    }
    if path.metadata()?.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    parse(&std::fs::read(path)?).map(Some)
}

pub fn parse(json: &[u8]) -> Result<Profile, Error> {
    let json = json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json);
    match serde_json::from_slice::<Header>(json)?.retake_profile {
        None => Err(Error::Foreign),
        Some(version) if version > VERSION => Err(Error::Newer(version)),
        Some(_) => Ok(serde_json::from_slice(json)?),
    }
}

/// What a capture holds of its profile: everything but the replay's measurements.
pub fn unmeasured(capture: &Capture) -> Result<Profile, retake_format::Error> {
    let mut description = capture.description().clone();
    let timeline = attachment(capture, live::ATTACHMENT, &mut description.notes)?;
    let system = attachment(capture, SystemLoad::ATTACHMENT, &mut description.notes)?.unwrap_or_default();
    Ok(Profile {
        capture: description,
        frames: capture.frames().len(),
        timeline,
        system,
        measurements: None,
        run: None,
    })
}

/// Empty unless the capture was made with `--stacks`.
pub fn draw_stacks(capture: &Capture) -> Result<live::DrawStacks, retake_format::Error> {
    let parsed = capture.attachment(live::DrawStacks::ATTACHMENT)?.map(serde_json::from_slice).transpose();
    Ok(parsed.map_err(io::Error::from)?.unwrap_or_default())
}

fn attachment<T: DeserializeOwned>(
    capture: &Capture,
    name: &str,
    notes: &mut Vec<Note>,
) -> Result<Option<T>, retake_format::Error> {
    let unreadable = |error| notes.push(Note::new(NoteKind::Unsupported, name, format!("unreadable: {error}")));
    Ok(capture.attachment(name)?.map(serde_json::from_slice).and_then(|parsed| parsed.map_err(unreadable).ok()))
}
