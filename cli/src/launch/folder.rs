//! The user's private folder, and the session folders inside it.
//!
//! Its path depends only on the user, so that an ssh login finds the sessions of the desktop.

use anyhow::{Context, ensure};
use retake_runtime::journal;
use std::fs::{DirBuilder, File, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const FOLDER_VARIABLE: &str = "RETAKE_RUNTIME_DIR";
const SESSION_PREFIX: &str = "run-";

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

/// One launcher's folder, which is removed when this is dropped.
pub struct Session {
    folder: TempDir,
    /// Held for as long as the launcher lives.
    _lock: File,
}

impl Session {
    pub fn create() -> anyhow::Result<Self> {
        live_sessions()?;
        let parent = private()?;
        let created = (|| {
            let mut builder = tempfile::Builder::new();
            let folder =
                builder.prefix(SESSION_PREFIX).permissions(Permissions::from_mode(0o700)).tempdir_in(&parent)?;
            let lock = File::open(folder.path())?;
            lock.lock()?;
            File::create(folder.path().join(journal::FILE_NAME))?;
            std::io::Result::Ok(Self { folder, _lock: lock })
        })();
        created.with_context(|| format!("cannot write to {}", parent.display()))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// The folders of running launchers. Those that killed ones left behind are removed.
pub fn live_sessions() -> anyhow::Result<Vec<PathBuf>> {
    let entries = private()?.read_dir()?.flatten();
    let sessions = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(SESSION_PREFIX));
    // The journal is made after the lock is taken, so a folder without one may be a launcher that is starting.
    let started = sessions.map(|entry| entry.path()).filter(|path| path.join(journal::FILE_NAME).exists());
    let (dead, live): (Vec<_>, _) =
        started.partition(|path| File::open(path).is_ok_and(|folder| folder.try_lock_shared().is_ok()));
    dead.iter().for_each(|path| _ = std::fs::remove_dir_all(path));
    Ok(live)
}
