//! Where captures go, and what they are called. No file is replaced unless the user asked for that.

use crate::error::Error;
use retake_host::{folder_of, with_suffix};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tempfile::NamedTempFile;

/// A file, or a folder for files named after program, time and frame.
pub struct Destination {
    folder: PathBuf,
    /// Later captures of the run add a number to it.
    file: Option<PathBuf>,
    overwrite: AtomicBool,
}

impl Destination {
    /// A path is a folder if it is one, ends in a slash, or is new and has no extension. The default is the
    /// current folder.
    ///
    /// Refuses now what could not be written later, when the frame is gone.
    pub fn new(path: Option<PathBuf>, overwrite: bool) -> Result<Self, Error> {
        let mut path = path.unwrap_or(".".into());
        // A shell leaves the tilde in `--output=~/captures`.
        if let (Ok(rest), Some(home)) = (path.strip_prefix("~"), std::env::home_dir()) {
            path = home.join(rest);
        }
        let is_folder = path.is_dir()
            || path.as_os_str().as_bytes().ends_with(b"/")
            || (!path.exists() && path.extension().is_none());
        if !is_folder && let Ok(found) = path.symlink_metadata() {
            if !found.is_file() && !path.is_file() {
                return Err(Error::NotAFile(path));
            } else if !overwrite {
                return Err(Error::Exists(path));
            }
        }
        let folder = if is_folder { &path } else { folder_of(&path) }.to_owned();
        let created = if is_folder { std::fs::create_dir_all(&folder) } else { Ok(()) };
        created.and_then(|()| tempfile::tempfile_in(&folder)).map_err(Error::file("write captures to", &folder))?;
        Ok(Self { folder, file: (!is_folder).then_some(path), overwrite: overwrite.into() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Gives a finished file its name.
    pub(crate) fn keep(&self, mut file: NamedTempFile, program: &str, frame: u64) -> io::Result<PathBuf> {
        let wanted = self.file.clone().unwrap_or_else(|| self.folder.join(automatic_name(program, frame)));
        if self.file.is_some() && self.overwrite.swap(false, Relaxed) {
            return Ok(file.persist(&wanted).map(|_| wanted)?);
        }
        let (mut path, mut number) = (wanted.clone(), 1);
        loop {
            match file.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => file = failure.file,
                Err(failure) => return Err(failure.error),
            }
            number += 1;
            path = with_suffix(&wanted, &format!("-{number}"));
        }
    }
}

fn automatic_name(program: &str, frame: u64) -> String {
    let plain = |letter: char| if letter.is_alphanumeric() || "-_.".contains(letter) { letter } else { '_' };
    let program: String = program.trim_start_matches(['.', '-']).chars().take(48).map(plain).collect();
    format!("{program}-{}-frame{frame}.rtk", jiff::ZonedDateTime::now().strftime("%Y%m%d-%H%M%S"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keep(destination: &Destination) -> PathBuf {
        destination.keep(NamedTempFile::new_in(destination.folder()).unwrap(), "../a game", 7).unwrap()
    }

    #[test]
    fn only_the_named_file_is_ever_replaced_and_only_when_asked() {
        let folder = tempfile::tempdir().unwrap();
        let [named, second, third] = ["a.b.rtk", "a.b-2.rtk", "a.b-3.rtk"].map(|name| folder.path().join(name));
        std::fs::write(&named, "old").unwrap();
        std::fs::write(&second, "old").unwrap();
        assert!(Destination::new(Some(named.clone()), false).is_err());
        let destination = Destination::new(Some(named.clone()), true).unwrap();
        assert_eq!([keep(&destination), keep(&destination)], [named, third]);
        assert_eq!(std::fs::read(second).unwrap(), b"old");
    }

    #[test]
    fn a_program_cannot_name_its_way_out_of_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        let path = keep(&Destination::new(Some(folder.path().join("new")), false).unwrap());
        assert_eq!(path.parent(), Some(&*folder.path().join("new")));
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name.starts_with("_a_game-") && name.ends_with("-frame7.rtk"), "{name}");
    }
}
