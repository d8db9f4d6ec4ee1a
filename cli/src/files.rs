//! Reading captures and writing results, with errors that name the file.

use crate::status::bad_input;
use anyhow::Context;
use retake_files::images::Format;
use retake_format::{Capture, Error, Picture};
use retake_host::{folder_of, write_whole};
use std::path::Path;

/// Opens a capture and checks all of its checksums.
pub fn open_capture(path: &Path) -> anyhow::Result<Capture> {
    let checked = Capture::open(path).and_then(|capture| capture.verify_checksums().map(|()| capture));
    checked.with_context(|| path.display().to_string())
}

/// Refuses, before any work is done, a path that a result could not or must not be written to.
pub fn check_output(path: &Path) -> anyhow::Result<()> {
    let fault = if path.is_dir() {
        "it is a folder"
    } else if !folder_of(path).is_dir() {
        "its folder does not exist"
    } else if !matches!(Capture::open(path), Err(Error::Foreign | Error::Io(_))) {
        "it is a capture"
    } else {
        return Ok(());
    };
    Err(bad_input(format!("cannot write {}: {fault}", path.display())))
}

/// The same, and that its extension names a format.
pub fn check_picture_output(path: &Path) -> anyhow::Result<()> {
    Format::of(path).map_err(|error| bad_input(format!("cannot write {}: {error}", path.display())))?;
    check_output(path)
}

pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_whole(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

pub fn write_picture(path: &Path, picture: &Picture) -> anyhow::Result<()> {
    write(path, &Format::of(path)?.picture(picture)?)
}
