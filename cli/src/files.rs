//! Reading captures and writing results, with errors that name the file.

use crate::status::bad_input;
use anyhow::Context;
use retake_files::images::Format;
use retake_format::{Capture, Error, Picture};
use retake_host::{Output, folder_of, write_whole};
use retake_report::saved;
use std::path::{Path, PathBuf};

/// Opens a capture and checks all of its checksums.
pub fn open_capture(path: &Path) -> anyhow::Result<Capture> {
    let checked = Capture::open(path).and_then(|capture| capture.verify_checksums().map(|()| capture));
    checked.with_context(|| path.display().to_string())
}

/// The last picture that a capture holds.
pub fn presented(path: &Path) -> anyhow::Result<Option<Picture>> {
    let last = |capture: Capture| {
        capture.frames().iter().rev().find_map(|frame| capture.picture(frame).transpose()).transpose()
    };
    Capture::open(path).and_then(last).with_context(|| path.display().to_string())
}

pub const NO_SAMPLES: &str = "there is no flame graph, because no stack was sampled; the report's notes say why";

/// `-` is standard output.
fn resolved(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("/dev/stdout") } else { path }
}

/// Refuses, before any work is done, a path that a result could not or must not be written to.
pub fn check_output(path: &Path) -> anyhow::Result<()> {
    let path = resolved(path);
    let fault = if path.is_dir() {
        "it is a folder".into()
    } else if !folder_of(path).is_dir() {
        "its folder does not exist".into()
    } else if path.exists() && !path.is_file() {
        return Ok(());
    } else if !matches!(Capture::open(path), Err(Error::Foreign | Error::Io(_))) {
        "it is a capture".into()
    } else if let Err(error) = Output::create(path) {
        error.to_string()
    } else {
        return Ok(());
    };
    Err(bad_input(format!("cannot write {}: {fault}", path.display())))
}

/// The same for several, none of which may be another or an input.
pub fn check_outputs<'a>(paths: impl IntoIterator<Item = &'a PathBuf>, inputs: &[PathBuf]) -> anyhow::Result<()> {
    let place = |path: &Path| {
        let unmade = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(unmade)
    };
    let mut taken: Vec<_> = inputs.iter().map(|path| place(path)).collect();
    for path in paths {
        check_output(path)?;
        if taken.contains(&place(path)) {
            return Err(bad_input(format!("cannot write {}: it is named twice", path.display())));
        }
        taken.push(place(path));
    }
    Ok(())
}

/// For a report that is no saved profile, and so must not take one's place.
pub fn check_not_profiles<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let profile = paths.into_iter().find(|path| matches!(saved::read(path), Ok(Some(_)) | Err(saved::Error::Newer(_))));
    profile.map_or(Ok(()), |path| Err(bad_input(format!("cannot write {}: it is a saved profile", path.display()))))
}

pub fn create(path: &Path) -> anyhow::Result<Output> {
    Output::create(resolved(path)).with_context(|| format!("cannot write {}", path.display()))
}

/// Does nothing with no path.
pub fn write_with(path: Option<&Path>, make: impl FnOnce(&mut Vec<u8>) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    let mut bytes = Vec::new();
    make(&mut bytes)?;
    write(path, &bytes)
}

/// For a picture, whose extension must name a format.
pub fn check_picture_output(path: &Path) -> anyhow::Result<()> {
    Format::of(path).map_err(|error| bad_input(format!("cannot write {}: {error}", path.display())))?;
    check_output(path)?;
    check_not_profiles([&path.to_owned()])
}

pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_whole(resolved(path), bytes).with_context(|| format!("cannot write {}", path.display()))
}

pub fn write_picture(path: &Path, picture: &Picture) -> anyhow::Result<()> {
    write(path, &Format::of(path)?.picture(picture)?)
}
