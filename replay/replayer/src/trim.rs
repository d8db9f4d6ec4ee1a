//! Makes a capture smaller by the contents of buffers and images that its frames do not read.
//!
//! The smaller file is written beside the capture, and takes its place only once it has replayed exactly.

use crate::protocol::{Question, ReplayOptions, replied};
use crate::{Error, Machine, Replayer, Watch};
use retake_format::{Api, Capture, DataKind, Note, NoteKind, Writer};
use retake_replay::picture::Check;
use retake_replay::{Activity, PictureCheck};
use retake_replay_vulkan::trim::Trim;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use tempfile::NamedTempFile;

/// Trimming takes two replays and a compression, so it is worth it only for this much, and for this share of a capture.
const WORTHWHILE_BYTES: u64 = 2 << 20;
const WORTHWHILE_SHARE: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrimWhen {
    AnythingIsSpare,
    Worthwhile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trimmed {
    /// Before compression.
    pub dropped_bytes: u64,
    pub file_bytes_before: u64,
    pub file_bytes: u64,
}

/// `None` if there is too little to drop, as in any OpenGL capture. After that or an error, the file is as it was.
pub fn trim(machine: &Machine, path: &Path, when: TrimWhen, watch: &mut Watch) -> Result<Option<Trimmed>, Error> {
    let capture = Capture::open(path)?;
    let unusable = || Error::failed(path.display());
    let (path, found) = (path.canonicalize().map_err(unusable())?, path.metadata().map_err(unusable())?);
    let Some(least_bytes) = least_bytes(&capture, when) else { return Ok(None) };
    let mut trim = Trim::new(&capture)?;
    if trim.spare_bytes() < least_bytes {
        return Ok(None);
    }
    check_whole(&capture)?;
    if trim.needs_reads() {
        let answer = Replayer::open(machine, &path, None)?.ask(&Question::WatchedReads, watch)?;
        let reads = replied!(answer, WatchedReads)?;
        check_exact(&reads.picture, "the replay that finds what is read")?;
        trim.keep(reads.value)?;
    }
    let dropped_bytes = trim.spare_bytes();
    if dropped_bytes < least_bytes {
        return Ok(None);
    }

    let smaller = write(&capture, &trim, retake_host::folder_of(&path), watch)?;
    // The second pass starts from what the first left in the bytes that are no longer put back.
    let options = ReplayOptions { passes: 2, until_draw: None };
    let played = Replayer::open(machine, smaller.path(), None)?.replay(&options, watch)?;
    check_exact(&played.picture, "a replay without what it does not read")?;
    let file_bytes = replace(&path, &found, smaller).map_err(Error::failed("cannot replace it"))?;
    Ok(Some(Trimmed { dropped_bytes, file_bytes_before: capture.file_bytes(), file_bytes }))
}

/// How much there must be to drop. `None` if there cannot be enough.
fn least_bytes(capture: &Capture, when: TrimWhen) -> Option<u64> {
    let sizes = capture.sizes();
    if capture.description().api != Api::Vulkan {
        return None;
    } else if when == TrimWhen::AnythingIsSpare {
        return Some(1);
    }
    let kinds = [DataKind::Buffers, DataKind::Images].map(DataKind::name);
    let stored_bytes: u64 =
        sizes.iter().filter(|size| kinds.contains(&&*size.kind)).map(|size| size.stored_bytes).sum();
    let least = |all: u64| WORTHWHILE_BYTES.max(all / WORTHWHILE_SHARE);
    (stored_bytes >= least(capture.file_bytes())).then(|| least(sizes.iter().map(|size| size.raw_bytes).sum()))
}

/// A replay that lacks some of the frame cannot tell what the frame reads, whatever its picture.
fn check_whole(capture: &Capture) -> Result<(), Error> {
    let description = capture.description();
    let unsupported = description.notes.iter().find(|note| note.kind == NoteKind::Unsupported);
    Err(Error::Failed(match unsupported {
        Some(note) => format!("the replay would lack what is unsupported: {}", note.subject),
        None if description.incomplete.is_some() => "the capture is partial".to_owned(),
        None if capture.frames().iter().any(|frame| frame.picture.is_none()) => {
            "a frame has no picture to check the replay against".to_owned()
        }
        None => return Ok(()),
    }))
}

fn check_exact(picture: &PictureCheck, replay: &str) -> Result<(), Error> {
    match picture.check {
        Check::Exact => Ok(()),
        _ => Err(Error::Failed(format!("{replay} does not give the captured picture: {}", picture.detail))),
    }
}

fn write(capture: &Capture, trim: &Trim, folder: &Path, watch: &mut Watch) -> Result<NamedTempFile, Error> {
    let unwritable = || Error::failed(format!("cannot write to {}", folder.display()));
    let mut writer = Writer::create(folder, &retake_vulkan_schema::CATALOG).map_err(unwritable())?;
    let mut is_cancelled = false;
    let written = trim.write(&mut writer, &mut |done, total| {
        // In hundredths, since a watch may draw each change.
        let activity = Activity { name: "writing".into(), done: (100 * done / total) as u64, total: 100 };
        is_cancelled = watch(&activity).is_break();
        if is_cancelled { Err(retake_replay::Error::Request("cancelled".into())) } else { Ok(()) }
    });
    written.map_err(|error| if is_cancelled { Error::Cancelled } else { error.into() })?;
    let mut description = capture.description().clone();
    let detail = format!(
        "{:.1} MB of buffers and images are left out, since the frames do not read them; the picture is the same",
        trim.spare_bytes() as f64 / 1e6
    );
    description.notes.push(Note::new(NoteKind::Remark, "trimmed", detail));
    writer.finish(description).map_err(unwritable())
}

/// Returns the new size. `found` is how the file was when it was read.
fn replace(path: &Path, found: &Metadata, smaller: NamedTempFile) -> std::io::Result<u64> {
    let now = path.metadata()?;
    if (now.dev(), now.ino(), now.modified()?) != (found.dev(), found.ino(), found.modified()?) {
        return Err(std::io::Error::other("the file has changed meanwhile"));
    }
    smaller.as_file().set_permissions(now.permissions())?;
    Ok(smaller.persist(path)?.metadata()?.len())
}
