//! Each launcher's folder, inside the user's private one. It holds the sockets, the journal and the shims' pages.

use crate::error::Error;
use retake_host::{PrivateFolderError, private_folder};
use retake_runtime::journal;
use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const PREFIX: &str = "run-";
/// A socket's path may have 107 bytes.
const MAX_PARENT_BYTES: usize = 107 - "/run-123456/control.socket".len();

/// Removed when this is dropped.
pub struct SessionFolder {
    folder: TempDir,
    /// Held for as long as the launcher lives.
    _lock: File,
}

impl SessionFolder {
    pub fn create() -> Result<Self, Error> {
        list_live()?;
        let parent = private_folder()?;
        let unusable = |source: io::Error| Error::from(PrivateFolderError { path: parent.clone(), source });
        if parent.as_os_str().len() > MAX_PARENT_BYTES {
            return Err(unusable(io::Error::other(format!(
                "a path of over {MAX_PARENT_BYTES} bytes leaves no room for a socket's name"
            ))));
        }
        Self::create_in(&parent).map_err(unusable)
    }

    fn create_in(parent: &Path) -> io::Result<Self> {
        let folder =
            tempfile::Builder::new().prefix(PREFIX).permissions(Permissions::from_mode(0o700)).tempdir_in(parent)?;
        let lock = File::open(folder.path())?;
        lock.lock()?;
        // Each shim needs room for one of these, and could tell nobody if there were none.
        let trial = folder.path().join("trial.page");
        retake_runtime::Page::create(&trial).and_then(|_| std::fs::remove_file(&trial))?;
        File::create(folder.path().join(journal::FILE_NAME))?;
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// The folders of running launchers. Those that killed ones left behind are removed.
pub fn list_live() -> Result<Vec<PathBuf>, Error> {
    let parent = private_folder()?;
    let entries = parent.read_dir().map_err(Error::file("read", &parent))?.flatten();
    let sessions = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
    // The journal is made after the lock is taken, so a folder without one may be a launcher that is starting.
    let started = sessions.map(|entry| entry.path()).filter(|path| path.join(journal::FILE_NAME).exists());
    let (dead, live): (Vec<_>, _) =
        started.partition(|path| File::open(path).is_ok_and(|folder| folder.try_lock_shared().is_ok()));
    for folder in dead {
        let removed = std::fs::remove_dir_all(&folder);
        tracing::debug!(?folder, ?removed, "a killed launcher left its folder behind");
    }
    Ok(live)
}
