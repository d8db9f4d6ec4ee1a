//! The user's private folder, and the session folders inside it.
//!
//! Its path depends only on the user, so that an ssh login finds the sessions of the desktop.

use anyhow::{Context, ensure};
use std::fs::{DirBuilder, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::PathBuf;
use tempfile::TempDir;

const FOLDER_VARIABLE: &str = "RETAKE_RUNTIME_DIR";
pub const SESSION_PREFIX: &str = "run-";

/// Creates the folder if need be, and refuses one that another user could write to or read.
pub fn private() -> anyhow::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let parent = std::env::var_os(FOLDER_VARIABLE).filter(|chosen| !chosen.is_empty()).unwrap_or("/tmp".into());
    let path = std::path::absolute(parent)?.join(format!("retake-{user}"));
    let checked = (|| {
        match DirBuilder::new().mode(0o700).create(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            other => other?,
        }
        let found = path.symlink_metadata()?;
        ensure!(found.is_dir() && found.uid() == user, "it is not a folder that belongs to you");
        ensure!(found.mode() & 0o077 == 0, "other users have access to it");
        Ok(())
    })();
    checked
        .with_context(|| format!("cannot use {} (set {FOLDER_VARIABLE} to choose another place)", path.display()))?;
    Ok(path)
}

pub fn create_session() -> anyhow::Result<TempDir> {
    let parent = private()?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(SESSION_PREFIX).permissions(Permissions::from_mode(0o700));
    builder.tempdir_in(&parent).with_context(|| format!("cannot write to {}", parent.display()))
}
