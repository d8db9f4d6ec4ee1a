//! A list of what has been started under the launcher, from which it explains a run that gave no capture.
//!
//! Each entry is a tag, a path and a zero, appended by one write.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "journal";
/// A process is about to execute this file, which may be a bare name to be found on `PATH`.
pub const STARTING: u8 = b'x';
/// The same, where the process is the one that the launcher started, and so becomes that file.
pub const BECOMING: u8 = b'b';
/// The program of this [name](crate::names) has loaded the shims.
pub const LOADED: u8 = b'l';

/// The distinct paths with `tag`, in order of first appearance.
pub fn read(folder: &Path, tag: u8) -> Vec<PathBuf> {
    let mut seen = std::collections::HashSet::new();
    let paths = entries(folder).into_iter().filter_map(|(found, path)| (found == tag).then_some(path));
    paths.filter(|path| seen.insert(path.clone())).collect()
}

/// Every tag and path, in order.
pub fn entries(folder: &Path) -> Vec<(u8, PathBuf)> {
    let bytes = std::fs::read(folder.join(FILE_NAME)).unwrap_or_default();
    let entries = bytes.split(|byte| *byte == 0).filter_map(<[u8]>::split_first);
    entries.map(|(tag, path)| (*tag, OsStr::from_bytes(path).into())).collect()
}
