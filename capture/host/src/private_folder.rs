//! The user's private folder. Its path depends only on the user, so that an ssh login finds the desktop's sessions.

use std::fs::DirBuilder;
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

const FOLDER_VARIABLE: &str = "RETAKE_RUNTIME_DIR";

#[derive(Debug, thiserror::Error)]
#[error("cannot use {} (set {FOLDER_VARIABLE} to choose another place)", path.display())]
pub struct PrivateFolderError {
    pub path: PathBuf,
    pub source: io::Error,
}

/// Creates the folder if need be, and refuses one that another user could write to or read.
pub fn private_folder() -> Result<PathBuf, PrivateFolderError> {
    let user = rustix::process::geteuid().as_raw();
    let parent = std::env::var_os(FOLDER_VARIABLE).filter(|chosen| !chosen.is_empty()).unwrap_or("/tmp".into());
    let path = Path::new(&parent).join(format!("retake-{user}"));
    let path = std::path::absolute(&path).map_err(|source| PrivateFolderError { path, source })?;
    match create_for(user, &path) {
        Ok(()) => Ok(path),
        Err(source) => Err(PrivateFolderError { path, source }),
    }
}

fn create_for(user: u32, path: &Path) -> io::Result<()> {
    match DirBuilder::new().mode(0o700).create(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
        other => other?,
    }
    let found = path.symlink_metadata()?;
    if !found.is_dir() || found.uid() != user {
        Err(io::Error::other("it is not a folder that belongs to you"))
    } else if found.mode() & 0o077 != 0 {
        Err(io::Error::other("other users have access to it"))
    } else {
        Ok(())
    }
}
