//! Why a program could not be launched, or a frame could not be captured.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("no program was named")]
    NoProgram,
    #[error("cannot start {}: {}", program.display(), why_not_started(program.as_ref(), error))]
    Start { program: OsString, error: io::Error },
    #[error("{} is not a regular file", .0.display())]
    NotAFile(PathBuf),
    #[error("{} exists: choose another name, or pass --overwrite", .0.display())]
    Exists(PathBuf),
    #[error(transparent)]
    PrivateFolder(#[from] retake_host::PrivateFolderError),
    #[error(
        "set RETAKE_RUNTIME_DIR to a folder that is not mounted noexec, with no space, colon or dollar in its path"
    )]
    NoLoadableFolder,
    #[error("cannot {action} {}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    #[error("cannot take charge of the program's processes")]
    Supervise(#[source] io::Error),
    #[error("the shim's measurements")]
    Measurements(#[source] serde_json::Error),
}

impl Error {
    /// Whether the caller's arguments are to blame, rather than the machine.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Start { .. } | Self::NotAFile(_) | Self::Exists(_))
    }

    /// For `map_err`. `action` stands between "cannot" and the path.
    pub(crate) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { action, path: path.to_owned(), source }
    }
}

fn why_not_started(program: &Path, error: &io::Error) -> String {
    match (error.kind(), program.is_file(), program.as_os_str().as_bytes().contains(&b'/')) {
        (ErrorKind::NotFound, true, true) => "the interpreter or loader that it names is missing".to_owned(),
        (ErrorKind::NotFound, true, false) => format!("it is not on PATH; write ./{}", program.display()),
        (ErrorKind::NotFound, false, _) => "no such program".to_owned(),
        _ => error.to_string(),
    }
}

/// Each message includes its cause, since it is also sent to whoever asked for the capture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CaptureError {
    #[error("cannot write to {}: {error}", folder.display())]
    Unwritable { folder: PathBuf, error: retake_format::Error },
    #[error("{} was written, but cannot be read back: {error}", path.display())]
    Unreadable { path: PathBuf, error: retake_format::Error },
    /// The shim gave up, for this reason.
    #[error("{0}")]
    Abandoned(String),
    /// What the shim sent could not be read, or made no sense.
    #[error(transparent)]
    Connection(#[from] io::Error),
}
