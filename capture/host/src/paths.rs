//! Paths made from other paths.

use std::path::{Path, PathBuf};

/// `path` with `suffix` before its extension.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(suffix);
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path for a person to read. One that is not UTF-8 is written as a shell takes it, so that it can be pasted.
pub fn shown(path: &Path) -> String {
    path.to_str().map_or_else(|| format!("$'{}'", path.as_os_str().as_encoded_bytes().escape_ascii()), str::to_owned)
}
